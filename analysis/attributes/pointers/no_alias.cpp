#include "analysis/attributes/pointers/no_alias.h"

#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/program.h"

#include <fmt/format.h>

#include <functional>

namespace brisk::facts {

namespace {

constexpr std::size_t mostPairsAssumed = 8;

/// Looks through getelementptrs, and through the phis of loops that only step the pointer.
const Value* originOf(const Value* pointer) {
  const Value* base = baseOf(pointer);
  const Instruction* phi = match(base, Op::Phi);
  if (phi == nullptr || phi->operandCount() != 2)
    return base;
  for (const unsigned index : {0, 1})
    if (baseOf(phi->operand(index)) == phi && baseOf(phi->operand(1 - index)) != phi)
      return originOf(phi->operand(1 - index));
  return base;
}

bool haveNoObjectInCommon(const Pointees& a, const Pointees& b) {
  return !a.mayBeOutside && !b.mayBeOutside &&
         std::ranges::none_of(a.targets, [&](const Pointee& target) {
           return std::ranges::contains(b.targets, target.object, &Pointee::object);
         });
}

/// A proof by induction: a pair of phis is assumed apart while their inputs are examined.
class Prover {
public:
  using Lookup = std::function<const BitSet&(const Position&)>;
  Prover(const Solver& solver, Lookup lookup) : solver_(&solver), lookup_(std::move(lookup)) {}

  bool areApart(const Value* a, const Value* b) {
    return haveNoObjectInCommon(settledPointees(*solver_, a, Purpose::Dereference),
                                settledPointees(*solver_, b, Purpose::Dereference)) ||
           haveOriginsApart(a, b);
  }

  bool haveOriginsApart(const Value* first, const Value* second) {
    const Value* a = originOf(first);
    const Value* b = originOf(second);
    if (a == b || a->kind() != b->kind())
      return false;
    if (a->id() > b->id())
      std::swap(a, b);
    if (a->is<Argument>()) {
      const auto [earlier, later] =
          std::minmax({a->as<Argument>()->index(), b->as<Argument>()->index()});
      return !lookup_(Position::value(*a->as<Argument>()->function().argument(earlier))).has(later);
    }
    const Instruction* left = match(a, Op::Phi);
    const Instruction* right = match(b, Op::Phi);
    return left != nullptr && right != nullptr && !left->isErased() &&
           left->block() == right->block() && areInputsApart(*left, *right);
  }

private:
  bool areInputsApart(const Instruction& a, const Instruction& b) {
    if (std::ranges::contains(assumed_, std::pair(&a, &b)))
      return true;
    assumed_.emplace_back(&a, &b);
    return assumed_.size() <= mostPairsAssumed &&
           std::ranges::all_of(a.blocks(), [&](const Block* from) {
             return b.incoming(from) != nullptr && areApart(a.incoming(from), b.incoming(from));
           });
  }

  const Solver* solver_;
  Lookup lookup_;
  std::vector<std::pair<const Instruction*, const Instruction*>> assumed_;
};

std::vector<Argument*> laterPointers(const Argument& argument) {
  std::vector<Argument*> later = argument.function().arguments();
  std::erase_if(later, [&](const Argument* other) {
    return other->index() <= argument.index() || !other->type().isPointer();
  });
  return later;
}

} // namespace

void CoincidesWith::update(Solver& solver) {
  const auto& argument = position().as<Argument>();
  const auto ask = [&](const Position& other) -> const BitSet& {
    return solver.ask<CoincidesWith>(other);
  };
  BitSet coinciding;
  for (const Argument* other : laterPointers(argument)) {
    const auto keepsApart = [&](const Instruction* call) {
      return Prover(solver, ask)
          .areApart(call->arguments()[argument.index()], call->arguments()[other->index()]);
    };
    coinciding.set(
        other->index(),
        hasForeignEntry(solver, argument.function()) ||
            !std::ranges::all_of(solver.program().calls->callers(argument.function()), keepsApart));
  }
  weaken(solver, coinciding);
}

std::string CoincidesWith::describe(const Program& /*program*/) const {
  std::vector<std::string> apart;
  for (const Argument* other : laterPointers(position().as<Argument>()))
    if (!assumed().has(other->index()))
      apart.push_back(facts::describe(*other));
  return fmt::format("{}", fmt::join(apart, ", "));
}

void seedNoAlias(Solver& solver, const Function& function) {
  for (const Argument* argument : function.arguments())
    if (argument->type().isPointer() && !laterPointers(*argument).empty())
      solver.seed<CoincidesWith>(Position::value(*argument));
}

bool areKeptApart(const Solver& solver, const Value* a, const Value* b) {
  const auto settled = [&](const Position& at) -> const BitSet& {
    return solver.settled<CoincidesWith>(at);
  };
  return Prover(solver, settled).haveOriginsApart(a, b);
}

} // namespace brisk::facts
