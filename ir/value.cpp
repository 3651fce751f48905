#include "ir/value.h"

namespace brisk {

namespace {

/// Numbers are shared by every module of a context, and nothing asks who uses them.
bool recordsUses(const Value* value) { return value->kind() > ValueKind::Undefined; }

} // namespace

void Value::replaceAllUsesWith(Value* replacement) {
  assert(replacement != this);
  while (!uses_.empty())
    uses_.back().user->setOperand(uses_.back().index, replacement);
}

void User::setOperand(unsigned index, Value* value) {
  unlink(index);
  operands_[index] = value;
  link(index);
}

void User::addOperand(Value* value) {
  operands_.push_back(value);
  useSlots_.push_back(0);
  link(operands_.size() - 1);
}

void User::removeOperand(unsigned index) {
  for (; index + 1 < operands_.size(); ++index)
    setOperand(index, operands_[index + 1]);
  unlink(index);
  operands_.pop_back();
  useSlots_.pop_back();
}

void User::dropOperands() {
  while (!operands_.empty())
    removeOperand(operands_.size() - 1);
}

void User::link(unsigned index) {
  if (!recordsUses(operands_[index]))
    return;
  std::vector<Use>& uses = operands_[index]->uses_;
  useSlots_[index] = uses.size();
  uses.push_back({this, index});
}

void User::unlink(unsigned index) {
  if (!recordsUses(operands_[index]))
    return;
  std::vector<Use>& uses = operands_[index]->uses_;
  const Use last = uses.back();
  const unsigned slot = useSlots_[index];
  uses[slot] = last;
  last.user->useSlots_[last.index] = slot;
  uses.pop_back();
}

} // namespace brisk
