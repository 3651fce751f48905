#include "ir/value.h"

#include "ir/function.h"

#include <utility>

namespace brisk {

namespace {

/// Numbers are shared by every module of a context, and nothing asks who uses them.
bool recordsUses(const Value* value) { return value->kind() > ValueKind::Undefined; }

} // namespace

void Value::setType(Type type) {
  if (std::exchange(type_, type) != type)
    noteEdit();
}

const std::string& Value::name() const {
  static const std::string none;
  return name_ ? *name_ : none;
}

void Value::setName(std::string name) {
  if (name_)
    *name_ = std::move(name);
  else if (!name.empty())
    name_ = std::make_unique<std::string>(std::move(name));
}

void Value::setBounds(std::optional<Bounds> bounds) {
  if (bounds == this->bounds())
    return;
  bounds_ = bounds ? std::make_unique<Bounds>(*bounds) : nullptr;
  noteEdit();
}

void Value::noteEdit() const {
  if (const auto* instruction = as<Instruction>()) {
    if (!instruction->isErased())
      ++instruction->block()->function().revision_;
  } else if (const auto* argument = as<Argument>()) {
    ++argument->function().revision_;
  } else {
    for (const Use use : uses_)
      if (!use.user->is<Global>())
        use.user->noteEdit();
  }
}

void Value::replaceAllUsesWith(Value* replacement) {
  assert(replacement != this);
  while (!uses_.empty())
    uses_.back().user->setOperand(uses_.back().index, replacement);
}

void User::setOperand(unsigned index, Value* value) {
  if (is<Instruction>() && value != operands_[index])
    noteEdit();
  unlink(index);
  operands_[index] = value;
  link(index);
}

void User::addOperand(Value* value) {
  if (is<Instruction>())
    noteEdit();
  operands_.push_back(value);
  useSlots_.push_back(0);
  link(operands_.size() - 1);
}

void User::removeOperand(unsigned index) {
  if (is<Instruction>())
    noteEdit();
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
  auto& uses = operands_[index]->uses_;
  useSlots_[index] = uses.size();
  uses.push_back({this, index});
}

void User::unlink(unsigned index) {
  if (!recordsUses(operands_[index]))
    return;
  auto& uses = operands_[index]->uses_;
  const Use last = uses.back();
  const unsigned slot = useSlots_[index];
  uses[slot] = last;
  last.user->useSlots_[last.index] = slot;
  uses.pop_back();
}

} // namespace brisk
