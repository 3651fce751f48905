#include "analysis/demanded_bits.h"
#include "analysis/program_facts.h"
#include "analysis/range.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace brisk {

namespace {

/// Fewer whole bytes, from which extension gives back every bit that matters.
struct Narrowing {
  unsigned bits;
  bool isSigned;
};

/// How the values that stand for one result or variable can all be narrowed.
class Survey {
public:
  std::optional<Narrowing> narrowing(std::span<Value* const> values) {
    if (values.empty() || !values.front()->type().isInteger() || values.front()->type().bits() > 64)
      return std::nullopt;
    const unsigned width = values.front()->type().bits();
    unsigned asUnsigned = 1;
    unsigned asSigned = 1;
    for (const Value* value : values) {
      const Range range =
          value->bounds() ? Range::from(width, *value->bounds()) : Range::full(width);
      const auto wanted = static_cast<unsigned>(std::bit_width(demandedOf(*value)));
      asUnsigned = std::max(asUnsigned, std::min(range.unsignedBits(), wanted));
      asSigned = std::max(asSigned, std::min(range.signedBits(), wanted));
    }
    // Extending a sign costs more than passing the byte would.
    if (const unsigned bits = wholeBytes(asUnsigned); bits < width && bits <= wholeBytes(asSigned))
      return Narrowing{bits, false};
    if (const unsigned bits = wholeBytes(asSigned); bits + 8 < width)
      return Narrowing{bits, true};
    return std::nullopt;
  }

private:
  static unsigned wholeBytes(unsigned bits) { return std::max(std::bit_ceil(bits), 8U); }

  std::uint64_t demandedOf(const Value& value) {
    const auto* argument = value.as<Argument>();
    const Function& function =
        argument ? argument->function() : value.as<Instruction>()->function();
    return demanded_.try_emplace(function.id(), function).first->second.of(&value);
  }

  std::map<unsigned, DemandedBits> demanded_;
};

/// The value keeps its meaning for its users, which see it extended again.
void narrowDefinition(Value& value, Builder builder, Narrowing to) {
  const Type wide = value.type();
  wrapUses(value, [&] {
    if (value.bounds())
      value.setBounds(
          castRange(Op::Trunc, Range::from(wide.bits(), *value.bounds()), to.bits).toBounds());
    value.setType(builder.integerType(to.bits));
    return builder.cast(to.isSigned ? Op::SExt : Op::ZExt, &value, wide);
  });
}

void narrowDefinition(Instruction& instruction, Narrowing to) {
  narrowDefinition(instruction, Builder(*instruction.next()), to);
}

void narrowOperand(Instruction& user, unsigned index, Narrowing to) {
  user.setOperand(index, Builder(user).resize(user.operand(index), to.bits));
}

using Edit = std::function<void()>;

void planArguments(Function& function, Survey& survey, std::vector<Edit>& edits) {
  for (Value* argument : function.arguments()) {
    if (const std::optional<Narrowing> to = survey.narrowing({&argument, 1})) {
      edits.emplace_back([&function, argument, to] {
        for (Instruction* call : callsOf(function))
          narrowOperand(*call, 1 + argument->as<Argument>()->index(), *to);
        narrowDefinition(*argument, atEntry(function), *to);
        retypeCalls(function);
      });
    }
  }
}

void planResult(Function& function, Survey& survey, std::vector<Edit>& edits) {
  const std::vector<Instruction*> calls = callsOf(function);
  const std::optional<Narrowing> to =
      survey.narrowing(std::vector<Value*>(calls.begin(), calls.end()));
  if (!to)
    return;
  edits.emplace_back([&function, calls, to] {
    for (const Block* block : function.blocks())
      if (block->last()->op() == Op::Return)
        narrowOperand(*block->last(), 0, *to);
    for (Instruction* call : calls)
      narrowDefinition(*call, *to);
    function.setResultType(function.context().types.integer(to->bits));
    retypeCalls(function);
  });
}

/// Only a variable that is used by name alone can change its size.
void planVariable(Variable& variable, Survey& survey, std::vector<Edit>& edits) {
  std::vector<Value*> loads;
  for (const Use use : variable.uses()) {
    auto* access = use.user->as<Instruction>();
    if (access == nullptr && use.user->is<Address>() && use.user->isUnused())
      continue;
    if (access == nullptr || use.index != 0 || !access->has(Flag::Private) ||
        (access->op() != Op::Load && access->op() != Op::Store) ||
        access->accessType() != variable.valueType())
      return;
    if (access->op() == Op::Load)
      loads.push_back(access);
  }
  const std::optional<Narrowing> to = survey.narrowing(loads);
  if (!to || !variable.relocations().empty())
    return;
  edits.emplace_back([&variable, to] {
    for (const Use use : std::ranges::to<std::vector>(variable.uses())) {
      if (Instruction* store = match(use.user, Op::Store))
        narrowOperand(*store, 1, *to);
      else if (Instruction* load = match(use.user, Op::Load))
        narrowDefinition(*load, *to);
    }
    TypeGraph& types = variable.module().context().types;
    variable.setType(types.pointer(types.integer(to->bits), variable.type().addressSpace()));
    const auto kept =
        variable.bytes().first(std::min<std::size_t>(variable.bytes().size(), to->bits / 8));
    variable.define({kept.begin(), kept.end()});
  });
}

} // namespace

Changed narrowInterfaces(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  Survey survey;
  std::vector<Edit> edits;
  for (Function* function : module.definedFunctions()) {
    if (hasFreeSignature(*function)) {
      planArguments(*function, survey, edits);
      planResult(*function, survey, edits);
    }
  }
  for (Variable* variable : module.variables())
    if (!facts.isShared(variable))
      planVariable(*variable, survey, edits);
  if (edits.empty())
    return Changed::No;
  for (const Edit& edit : edits)
    edit();
  context.count("arguments, results and variables narrowed", static_cast<long>(edits.size()));
  return Changed::Yes;
}

} // namespace brisk
