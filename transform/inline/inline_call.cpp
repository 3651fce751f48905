#include "transform/inline/inline_call.h"

#include "analysis/attributes/calls/library.h"
#include "ir/builder.h"
#include "transform/utils/calls.h"
#include "transform/utils/clone.h"

#include <algorithm>

namespace brisk {

namespace {

/// Locals share memory with those of other functions only while they have a frame of their own.
constexpr std::uint64_t largestMergedFrame = 40;

std::uint64_t frameSizeOf(const Function& function) {
  std::uint64_t bytes = 0;
  for (const Instruction& instruction : *function.entry())
    bytes += instruction.op() == Op::Alloca ? instruction.elementType().size() : 0;
  return bytes;
}

bool canInline(const Instruction& call) {
  const Function& callee = *definedCallee(call);
  const Function& caller = call.function();
  // In a recursive function, locals would move to the C stack.
  const auto isInCaller = [&](const Instruction* each) { return &each->function() == &caller; };
  if (frameSizeOf(callee) != 0 && std::ranges::any_of(callsOf(caller), isInCaller))
    return false;
  // Segments that the user named may be banks.
  return &callee != &caller && callee.segment == caller.segment && !callee.has(Trait::Assembly);
}

} // namespace

bool isEmptied(const Function& function) { return function.entry()->first() == nullptr; }

Function* definedCallee(const Instruction& instruction) {
  Function* callee = instruction.directCallee();
  return callee != nullptr && callee->isDefined() ? callee : nullptr;
}

std::optional<std::vector<Instruction*>> allCallsOf(const Function& function) {
  std::vector<Instruction*> calls = callsOf(function);
  if (function.linkage == Linkage::Exported || !function.segment.empty() ||
      calls.size() != function.uses().size())
    return std::nullopt;
  return calls;
}

std::vector<Instruction*> inlinableCallsOf(const Function& function) {
  if (function.valueType().isVariadic() || facts::callsSetjmp(function) ||
      frameSizeOf(function) > largestMergedFrame)
    return {};
  std::vector<Instruction*> calls = callsOf(function);
  std::erase_if(calls, [](const Instruction* call) { return !canInline(*call); });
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
  const std::vector<Block*> body = cloneBlocks(std::vector<Block*>(callee.blocks()), caller, map);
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
