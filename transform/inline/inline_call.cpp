#include "transform/inline/inline_call.h"

#include "analysis/attributes/calls/library.h"
#include "ir/builder.h"
#include "transform/utils/clone.h"

#include <algorithm>
#include <array>

namespace brisk {

namespace {

/// Locals share memory with those of other functions only while they have a frame of their own.
constexpr std::uint64_t largestMergedFrame = 40;

std::uint64_t frameSizeOf(const Function& function) {
  std::uint64_t bytes = 0;
  for (const Instruction& instruction : *function.entry())
    bytes += instruction.op() == Op::Alloca ? instruction.elementType.size() : 0;
  return bytes;
}

/// A function that calls setjmp needs its frame as it is.
bool callsSetjmp(const Function& function) {
  const auto isHere = [&](Use use) {
    const auto* user = use.user->as<Instruction>();
    return user != nullptr && &user->function() == &function;
  };
  const auto isCalledHere = [&](const char* name) {
    const Global* routine = function.module().find(name);
    return routine != nullptr && std::ranges::any_of(routine->uses(), isHere);
  };
  // Only a function that is kept as written calls assembly that acts like setjmp.
  return std::ranges::any_of(std::array{"setjmp", "_setjmp", "__setjmp"}, isCalledHere) ||
         (function.has(Trait::Assembly) &&
          std::ranges::any_of(function.instructions(), [](const Instruction* instruction) {
            return facts::returnsTwice(*instruction);
          }));
}

bool canInline(const Instruction& call) {
  const Function& callee = *definedCallee(call);
  const Function& caller = call.function();
  // Segments that the user named may be banks.
  return &callee != &caller && callee.segment == caller.segment && !callsSetjmp(caller) &&
         !callee.has(Trait::Assembly);
}

} // namespace

bool isEmptied(const Function& function) { return function.entry()->first() == nullptr; }

Function* definedCallee(const Instruction& instruction) {
  Function* callee = instruction.directCallee();
  return callee != nullptr && callee->isDefined() ? callee : nullptr;
}

std::optional<std::vector<Instruction*>> allCallsOf(const Function& function) {
  if (function.linkage == Linkage::Exported || !function.segment.empty())
    return std::nullopt;
  std::vector<Instruction*> calls;
  for (const Use use : function.uses()) {
    auto* call = use.user->as<Instruction>();
    if (call == nullptr || use.index != 0 || call->directCallee() != &function)
      return std::nullopt;
    calls.push_back(call);
  }
  return calls;
}

std::vector<Instruction*> inlinableCallsOf(const Function& function) {
  if (function.valueType().isVariadic() || callsSetjmp(function) ||
      frameSizeOf(function) > largestMergedFrame)
    return {};
  std::vector<Instruction*> calls;
  for (const Use use : function.uses())
    if (auto* call = use.user->as<Instruction>();
        call != nullptr && use.index == 0 && call->directCallee() == &function && canInline(*call))
      calls.push_back(call);
  return calls;
}

void inlineCall(Instruction& call, PassContext& context) {
  Function& callee = *definedCallee(call);
  Function& caller = call.function();
  context.diagnostics.remark(call.location, "inlined '{}' into '{}'", callee.name(), caller.name());
  context.count("calls inlined");

  CloneMap map;
  for (const Argument* argument : callee.arguments())
    map.set(argument, call.arguments()[argument->index()]);
  const std::vector<Block*> body = cloneBlocks(callee.blocks(), caller, map);
  for (Instruction& instruction : *body.front())
    if (instruction.op() == Op::Alloca)
      instruction.moveBefore(*caller.entry()->first());

  Block* before = call.block();
  Block* after = before->splitBefore(call);
  before->terminator()->setBlock(0, body.front());
  Instruction* result = call.isUnused() ? nullptr : Builder(call).phi(call.type());
  for (Block* block : body) {
    Instruction* exit = block->terminator();
    if (exit->op() != Op::Return)
      continue;
    if (result != nullptr)
      result->addPair(exit->operand(0), block);
    Builder(*exit).jump(after);
    exit->erase();
  }
  if (result != nullptr)
    call.replaceWith(result);
  else
    call.erase();

  if (const auto calls = allCallsOf(callee); calls && calls->empty())
    for (Block* block : callee.blocks())
      for (Instruction& instruction : *block)
        instruction.erase();
}

void eraseInlinedFunctions(Module& module) {
  std::vector<Global*> emptied;
  for (Function* function : module.definedFunctions())
    if (isEmptied(*function))
      emptied.push_back(function);
  module.erase(emptied);
}

} // namespace brisk
