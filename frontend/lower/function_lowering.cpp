#include "frontend/lower/function_lowering.h"

#include "frontend/lower/flow.h"

namespace brisk::c {

FunctionLowering::FunctionLowering(const Symbol& symbol, const FunctionDefinition& definition,
                                   Globals& globals, Diagnostics& diagnostics)
    : symbol_(symbol), definition_(definition), globals_(globals), types_(globals.types),
      diagnostics_(diagnostics), function_(*globals[symbol].as<Function>()),
      builder_(*function_.addBlock("entry"), symbol.where) {}

void FunctionLowering::run() {
  receiveParameters();
  execute(*definition_.body);
  Block& last = builder_.block();
  fallOffEnd();
  eraseUnreachableBlocks(function_);

  const CType result = definition_.signature.result;
  if (!last.isErased() && !result.isVoid() && symbol_.name != "main")
    diagnostics_.warning("return-type", definition_.end, "'{}' can end without returning a value",
                         symbol_.name);
  for (const CountingLoop& loop : countingLoops_)
    markIfDelay(loop, diagnostics_);
  warnOfUninitializedReads(function_, diagnostics_);
  function_.compact();
}

void FunctionLowering::receiveParameters() {
  const Signature& signature = definition_.signature;
  const unsigned first = returnsThroughPointer(signature) ? 1 : 0;
  if (first != 0)
    function_.argument(0)->setName("result");
  for (unsigned index = 0; index < definition_.parameters.size(); ++index) {
    const Symbol& parameter = *definition_.parameters[index];
    Argument* argument = function_.argument(first + index);
    argument->setName(std::string(parameter.name));
    if (signature.isVariadic && index + 1 == definition_.parameters.size())
      locals_[&parameter] = builder_.add(Op::VarArgs, function_.context().bytePointer(), {});
    else if (!parameter.type.isRecord())
      store({storageOf(parameter), parameter.type},
            converted(argument, signature.parameters[index], parameter.type));
    else if (travelsAsInteger(parameter.type))
      builder_.store(storageOf(parameter), argument);
    else
      locals_[&parameter] = argument;
  }
}

void FunctionLowering::fallOffEnd() {
  const Located located(builder_, definition_.end);
  const Type result = function_.valueType().result();
  if (result.isVoid())
    builder_.ret();
  else if (symbol_.name == "main")
    builder_.ret(function_.context().number(result, 0));
  else
    builder_.ret(function_.context().undefined(result));
}

void FunctionLowering::enter(Block* block) {
  if (builder_.block().terminator() == nullptr)
    builder_.jump(block);
  builder_ = Builder(*block, builder_.location);
}

Block* FunctionLowering::blockOf(const Label& label) {
  Block*& block = labels_[&label];
  if (block == nullptr)
    block = function_.addBlock(std::string(label.name));
  return block;
}

} // namespace brisk::c
