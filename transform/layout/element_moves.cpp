/// Programs open and close a gap in an array with memmove, and the library needs the bytes side by
/// side. A loop that copies one element at a time leaves the array free to be split.
#include "analysis/attributes/calls/library.h"
#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"
#include "analysis/scev/evolution.h"
#include "transform/layout/division.h"
#include "transform/layout/passes.h"
#include "transform/layout/plan.h"
#include "transform/utils/calls.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace layout;

/// In bytes. Each takes a load and a store in the loop.
constexpr std::int64_t largestElementMoved = 20;

struct ElementMove {
  Instruction* call;
  Type element;
  Sum count;
  bool startsAtEnd;
};

/// The member array of structs that holds the byte, or else the object's own type.
Type arrayAt(Type type, int offset) {
  for (std::size_t i = type.isStruct() ? type.members().size() : 0; i-- > 0;)
    if (type.offsetOf(i) <= offset)
      return isArrayOfStructs(type.members()[i]) ? type.members()[i] : type;
  return type;
}

/// That of the arrays which the pointer addresses, if they are alike and could be split.
std::optional<Type> elementAddressed(const Value* pointer, const ProgramFacts& facts) {
  std::optional<Type> element;
  for (const facts::Pointee& target : facts.pointees(pointer).targets) {
    const Value* object = target.object->value;
    if (!object->is<Variable>() && match(object, Op::Alloca) == nullptr)
      return std::nullopt;
    const Type type = arrayAt(typeOfObject(object), target.offsets.low);
    const Type own = innermostElement(type);
    if (!type.isArray() || own.size() < 2 || own.size() > largestElementMoved ||
        type.size() > mostRowsInByte * own.size() || own != element.value_or(own))
      return std::nullopt;
    element = own;
  }
  return element;
}

std::optional<ElementMove> asElementMove(Instruction& call, AnalysisCache& analyses,
                                         const ProgramFacts& facts) {
  const std::span<Value* const> arguments = call.arguments();
  if (facts::libraryCallee(call) == nullptr || !call.isUnused() ||
      !arguments[0]->type().isPointer() || !arguments[1]->type().isPointer() ||
      arguments[2]->type() != call.function().context().types.integer(16) || !facts.isPrivate(call))
    return std::nullopt;
  const std::optional<Type> element = elementAddressed(arguments[0], facts);
  if (!element)
    return std::nullopt;
  const auto stride = static_cast<std::int64_t>(element->size());
  const auto known = analyses.of(call.function());
  if (!known->dominators().isReachable(call.block()))
    return std::nullopt;
  const auto distance = scev::constantDifference(known->evolution().of(arguments[0], call.block()),
                                                 known->evolution().of(arguments[1], call.block()));
  const Sum size = SumFinder(analyses).sumOf(arguments[2], call.block());
  if (!distance || *distance == 0 || *distance % stride != 0 || !size.isMultipleOf(stride))
    return std::nullopt;
  return ElementMove{&call, *element, size.dividedBy(stride), *distance > 0};
}

void makeLoop(const ElementMove& move) {
  Instruction& call = *move.call;
  Block* before = call.block();
  Builder entry(call);
  Value* count = move.count.emit(entry, 16);
  Block* after = before->splitBefore(call);
  Block* test = call.function().addBlock("test");
  Block* body = call.function().addBlock("move");
  before->last()->setBlock(0, test);

  Builder tester(*test, call.location);
  Instruction* counter = tester.phi(count->type());
  Value* zero = tester.integer(16, 0);
  tester.branch(move.startsAtEnd ? tester.binary(Op::Ne, counter, zero)
                                 : tester.binary(Op::ULt, counter, count),
                body, after);

  Builder builder(*body, call.location);
  Value* next = builder.binaryWith(Op::Add, counter, move.startsAtEnd ? -1 : 1);
  const auto place = [&](unsigned argument) {
    return builder.gep(move.element, call.arguments()[argument],
                       {move.startsAtEnd ? next : counter});
  };
  Value* to = place(0);
  Value* from = place(1);
  builder.memCopy(to, from, builder.integer(16, move.element.size()))->set(Flag::Private);
  builder.jump(test);
  counter->addPair(move.startsAtEnd ? count : zero, before);
  counter->addPair(next, body);
  call.erase();
}

} // namespace

Changed loopElementMoves(Module& module, PassContext& context) {
  const Global* routine = module.find("memmove");
  if (routine == nullptr || !routine->is<Function>())
    return Changed::No;
  const ProgramFacts& facts = context.analyses.factsOf(module);
  std::vector<ElementMove> moves;
  for (Instruction* call : callsOf(*routine->as<Function>()))
    if (std::optional<ElementMove> move = asElementMove(*call, context.analyses, facts))
      moves.push_back(std::move(*move));
  for (const ElementMove& move : moves) {
    context.diagnostics.remark(move.call->location, "this memmove becomes a loop over elements");
    makeLoop(move);
  }
  return counted(context, "memmoves made loops", std::ssize(moves));
}

} // namespace brisk
