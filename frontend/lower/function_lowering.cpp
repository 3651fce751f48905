#include "frontend/lower/function_lowering.h"

#include "frontend/lower/flow.h"
#include "frontend/lower/uninitialized.h"

namespace brisk::c {

FunctionLowering::FunctionLowering(const Symbol& symbol, const FunctionDefinition& definition,
                                   Globals& globals, Diagnostics& diagnostics)
    : symbol_(symbol), definition_(definition), globals_(globals), types_(globals.types),
      diagnostics_(diagnostics), function_(*globals[symbol].as<Function>()),
      builder_(*function_.addBlock("entry"), symbol.where) {}

void FunctionLowering::run() {
  if (definition_.needsFrame) {
    function_.set(Trait::Assembly);
    layOutFrame();
  }
  saveRegisterVariables();
  receiveParameters();
  execute(*definition_.body);
  Block& last = builder_.block();
  fallOffEnd();
  eraseUnreachableBlocks(function_);

  const CType result = definition_.signature.result;
  if (!last.isErased() && !result.isVoid() && symbol_.name != "main" && !leavesResultInRegisters())
    diagnostics_.warning("return-type", definition_.end, "'{}' can end without returning a value",
                         symbol_.name);
  for (const CountingLoop& loop : countingLoops_)
    markIfDelay(loop, diagnostics_);
  if (definition_.hasStaticLocals)
    makeLocalsStatic();
  function_.compact();
  warnOfUninitializedReads(function_, diagnostics_);
}

void FunctionLowering::receiveParameters() {
  const Signature& signature = definition_.signature;
  const std::vector<Symbol*>& parameters = definition_.parameters;
  const unsigned first = returnsThroughPointer(signature) ? 1 : 0;
  if (first != 0)
    function_.argument(0)->setName("result");
  for (unsigned index = 0; index < parameters.size(); ++index) {
    const bool isLast = index + 1 == parameters.size();
    if (isLast && signature.isVariadic) {
      locals_[parameters[index]] = builder_.add(Op::VarArgs, function_.context().bytePointer(), {});
      break;
    }
    Argument& argument = *function_.argument(first + index);
    argument.setName(std::string(parameters[index]->name));
    receive(*parameters[index], argument, signature.parameters[index]);
    if (isLast && definition_.hasAssembly && signature.convention == Convention::Fastcall)
      setRegisters(&argument, signature.parameters[index]);
  }
}

void FunctionLowering::receive(const Symbol& parameter, Argument& argument, CType arriving) {
  const CType type = parameter.type;
  if (!type.isRecord())
    store({storageOf(parameter), type}, converted(&argument, arriving, type));
  else if (travelsAsInteger(type))
    builder_.store(storageOf(parameter), &argument);
  else if (definition_.hasAssembly)
    builder_.memCopy(storageOf(parameter), &argument, word(type.size()));
  else
    locals_[&parameter] = &argument;
}

void FunctionLowering::fallOffEnd() {
  const Located located(builder_, definition_.end);
  const Type result = function_.valueType().result();
  if (result.isVoid())
    leaveFunction(nullptr);
  else if (symbol_.name == "main")
    leaveFunction(function_.context().number(result, 0));
  else if (leavesResultInRegisters())
    leaveFunction(getRegisters(result));
  else
    leaveFunction(function_.context().undefined(result));
}

bool FunctionLowering::leavesResultInRegisters() const {
  return definition_.hasAssembly || registers_[InA] != nullptr;
}

void FunctionLowering::leaveFunction(Value* result) {
  for (const auto& [variable, saved] : savedVariables_)
    builder_.memCopy(storageOf(*variable), saved, word(variable->type.size()));
  builder_.ret(result);
}

/// Under `static-locals`, only those whose storage could be seen to outlast a call need be static.
void FunctionLowering::makeLocalsStatic() {
  for (const Symbol* symbol : definition_.locals) {
    Instruction* local = locals_.contains(symbol) ? match(locals_[symbol], Op::Alloca) : nullptr;
    if (local != nullptr && local != frame_ && !symbol->isRegister &&
        (isAddressed(*local) || mayReadBeforeWriting(*function_.entry(), local)))
      local->replaceWith(&globals_[*symbol]);
  }
}

void FunctionLowering::enter(Block* block) {
  if (builder_.block().terminator() == nullptr)
    builder_.jump(block);
  builder_ = Builder(*block, builder_.location);
}

Block* FunctionLowering::blockOf(const Label& label) {
  Block*& block = labels_[&label];
  if (block == nullptr)
    block = function_.addBlock(label.name);
  return block;
}

} // namespace brisk::c
