#include "analysis/attributes/pointers/compared.h"

#include "analysis/attributes/calls/callees.h"

#include <algorithm>

namespace brisk::facts {

namespace {

constexpr std::size_t mostValuesFollowed = 48;

/// The values that a use hands its operand on to, or nothing if it may keep it in another way.
std::optional<std::vector<const Value*>> heirsOf(Use use) {
  const auto& user = *use.user->as<Instruction>();
  const Op op = user.op();
  std::vector<const Value*> heirs;
  if (isComparison(op) || op == Op::Switch)
    return heirs;
  if (op == Op::Return && hasOnlyDirectCalls(user.function())) {
    for (const Use call : user.function().uses())
      heirs.push_back(call.user);
  } else if (op == Op::Call) {
    const Function* callee = user.directCallee();
    if (callee == nullptr || !entersAsDeclared(user, *callee) || callee->valueType().isVariadic())
      return std::nullopt;
    heirs.push_back(callee->argument(use.index - 1));
  } else if (user.type().isInteger() && (isPure(op) || op == Op::Phi)) {
    heirs.push_back(&user);
  } else {
    return std::nullopt;
  }
  return heirs;
}

} // namespace

bool isOnlyCompared(const Value& value) {
  std::vector reached{&value};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Use use : reached[next]->uses()) {
      const auto heirs = heirsOf(use);
      if (!heirs || reached.size() + heirs->size() > mostValuesFollowed)
        return false;
      for (const Value* heir : *heirs)
        if (!std::ranges::contains(reached, heir))
          reached.push_back(heir);
    }
  }
  return true;
}

} // namespace brisk::facts
