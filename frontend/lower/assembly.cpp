/// Inline assembly, and what it expects of the function around it. Between runs of assembly the
/// registers are kept in locals of their own, which `__A__`, `__AX__` and `__EAX__` also name.
#include "frontend/lower/function_lowering.h"

#include <algorithm>
#include <ranges>

namespace brisk::c {

namespace {

/// Calls a new function that stands for `text`. Registers that it does not read are null.
Instruction* callAssembly(Builder& builder, std::string text, RegisterValues registers,
                          const std::vector<Value*>& globals) {
  Context& context = builder.context();
  std::vector<Value*> arguments(registers.begin(), registers.end());
  std::ranges::replace(arguments, nullptr, context.undefined(builder.integerType(8)));
  std::vector<Type> parameters(arguments.size(), builder.integerType(8));
  arguments.append_range(globals);
  parameters.resize(arguments.size(), context.bytePointer());
  const Type type = context.types.function(builder.integerType(RegisterByteCount * 8), parameters);
  Function& callee =
      *builder.function().module().addFunction(builder.function().name() + ".asm", type);
  callee.assembly = std::move(text);
  callee.location = builder.location;
  return builder.call(type, &callee, arguments);
}

Value* byteOf(Builder& builder, Value* bits, unsigned index) {
  return builder.resize(index == 0 ? bits : builder.binaryWith(Op::LShr, bits, index * 8), 8);
}

} // namespace

/// Gives the parameters and locals their places in cc65's frame, which grows down.
void FunctionLowering::layOutFrame() {
  std::vector<const Symbol*> objects(definition_.parameters.begin(), definition_.parameters.end());
  if (definition_.signature.isVariadic)
    objects.clear();
  objects.append_range(definition_.locals);
  std::uint64_t size = 0;
  for (const auto& object : std::views::reverse(objects))
    if (object->kind == SymbolKind::Automatic)
      frameOffsets_[object] = std::exchange(size, size + object->type.size());
  if (size == 0)
    return;
  frame_ = builder_.local(types_.bytes(size));
  frame_->set(Flag::OnStack);
  for (const Symbol* object : objects)
    if (object->kind == SymbolKind::Automatic && !object->needsLabel)
      locals_[object] = builder_.offset(frame_, word(frameOffsets_[object]));
}

/// A register variable that assembly names has one address, so each call saves what it held.
void FunctionLowering::saveRegisterVariables() {
  const auto save = [&](const Symbol* object) {
    if (!object->needsLabel || !object->isRegister)
      return;
    Value* saved = builder_.local(types_(object->type));
    builder_.memCopy(saved, storageOf(*object), word(object->type.size()));
    savedVariables_.emplace_back(object, saved);
  };
  std::ranges::for_each(definition_.parameters, save);
  std::ranges::for_each(definition_.locals, save);
}

Value* FunctionLowering::registerLocal(unsigned index) {
  if (registers_[index] == nullptr)
    registers_[index] = builder_.local(builder_.integerType(8));
  return registers_[index];
}

void FunctionLowering::setRegister(unsigned index, Value* byte) {
  builder_.store(registerLocal(index), byte);
}

/// As cc65 holds a value: a byte is extended into X.
void FunctionLowering::setRegisters(Value* value, CType type) {
  if (!value->type().isInteger())
    value = builder_.cast(type.isFloat() ? Op::Bitcast : Op::PtrToInt, value,
                          builder_.integerType(value->type().bits()));
  const unsigned size = std::clamp<unsigned>(value->type().size(), 2, 4);
  value = builder_.resize(value, size * 8, type.isSigned());
  for (unsigned index = 0; index < size; ++index)
    setRegister(index, byteOf(builder_, value, index));
}

/// What sets it may stand later in the source, and jump back.
Value* FunctionLowering::getRegister(unsigned index) {
  return builder_.load(builder_.integerType(8), registerLocal(index));
}

/// A byte that nothing has touched so far reads as zero.
Value* FunctionLowering::getRegisters(Type type) {
  Value* bits = builder_.integer(type.bits(), 0);
  for (unsigned index = 0; index < std::min<unsigned>(type.size(), InY); ++index)
    if (registers_[index] != nullptr)
      bits = builder_.binary(Op::Or, bits,
                             builder_.binaryWith(Op::Shl,
                                                 builder_.resize(getRegister(index), type.bits()),
                                                 index * 8));
  return type.isInteger() ? bits
                          : builder_.cast(type.isFloat() ? Op::Bitcast : Op::IntToPtr, bits, type);
}

void FunctionLowering::executeAssembly(Run whole) {
  for (const Run run : splitAtEntries(whole)) {
    if (const auto* label = std::get_if<const Label*>(&run.front()))
      enter(blockOf(**label));
    if (std::ranges::any_of(
            run, [](RunPart part) { return std::holds_alternative<const AssemblyLine*>(part); }))
      executeRun(run);
  }
}

void FunctionLowering::executeRun(Run run) {
  const RunEffects effects = effectsOf(run);
  if (const Label* label = effects.unreachableLabel)
    diagnostics_
        .error(builder_.location,
               "C code lies between this assembly and '{}', so it can only jump there", label->name)
        .note(label->where, "the label is here");
  if (effects.writes.any())
    function_.set(Trait::Assembly);

  std::vector<Value*> globals;
  const auto operandFor = [&](Value* global) {
    if (!std::ranges::contains(globals, global))
      globals.push_back(global);
    return fmt::format("%{{{}}}", std::ranges::find(globals, global) - globals.begin());
  };
  const bool hasChoice = !effects.exits.empty() || (effects.mayReturn && effects.fallsThrough);
  Value* exitByte = hasChoice ? &globals_.addScratchByte(function_) : nullptr;
  std::string text = textOf(run, effects,
                            {[&](const Symbol& symbol) { return operandFor(storageOf(symbol)); },
                             [&](const Symbol& local) { return frameOffsets_.at(&local); },
                             hasChoice ? operandFor(exitByte) : ""});
  if (frame_ != nullptr)
    operandFor(frame_);

  RegisterValues inputs{};
  for (unsigned index = 0; index < RegisterByteCount; ++index)
    inputs[index] = effects.reads[index] ? getRegister(index) : nullptr;
  Value* outputs = callAssembly(builder_, std::move(text), inputs, globals);
  for (unsigned index = 0; index < RegisterByteCount; ++index)
    if (effects.writes[index])
      setRegister(index, byteOf(builder_, outputs, index));
  leaveRun(effects, exitByte);
}

/// Where the text returns by itself, the IR shows a return that never runs, so that no analysis
/// concludes too much about the function's result.
void FunctionLowering::leaveRun(const RunEffects& effects, Value* exitByte) {
  Block* after = function_.addBlock();
  if (exitByte != nullptr) {
    Block* returns = effects.mayReturn ? function_.addBlock() : after;
    Instruction* choice =
        builder_.switchOn(builder_.load(builder_.integerType(8), exitByte), returns);
    choice->addPair(builder_.integer(8, 0), after);
    for (std::size_t index = 0; index < effects.exits.size(); ++index)
      choice->addPair(builder_.integer(8, index + 1), blockOf(*effects.exits[index]));
    if (effects.mayReturn)
      enter(returns);
  }
  if (effects.mayReturn)
    fallOffEnd();
  enter(after);
}

/// Tells the trampoline what to call, keeping every register and both stacks as the caller left
/// them.
Function& FunctionLowering::thunkFor(const Symbol& callee, const Wrapper& wrapper) {
  Function*& thunk = thunks_[&callee];
  if (thunk != nullptr)
    return *thunk;
  TypeGraph& types = function_.context().types;
  thunk = function_.module().addFunction(std::string(callee.name) + ".wrapped",
                                         types.function(types.voidType(), {}));
  thunk->segment = function_.segment;
  thunk->location = builder_.location;
  thunk->set(Trait::Assembly);
  Builder builder(*thunk->addBlock("entry"), builder_.location);
  const std::string number = wrapper.number ? std::to_string(*wrapper.number) : "<.bank(%{0})";
  callAssembly(builder,
               "pha\nlda #" + number +
                   "\nsta tmp4\nlda #<%{0}\nsta ptr4\nlda #>%{0}\nsta ptr4+1\npla\njmp %{1}\n",
               {}, {&globals_[callee], &globals_[*wrapper.trampoline]});
  builder.ret();
  return *thunk;
}

} // namespace brisk::c
