#include "frontend/lower/assembly.h"

#include "frontend/lower/returns.h"

#include <algorithm>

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

/// Where the text returns by itself, the IR shows a return that never runs, so that no analysis
/// concludes too much about the function's result.
void leaveRun(FunctionState& f, const RunEffects& effects, Value* exitByte) {
  Block* after = f.function.addBlock();
  if (exitByte != nullptr) {
    Block* returns = effects.mayReturn ? f.function.addBlock() : after;
    Instruction* choice =
        f.builder.switchOn(f.builder.load(f.builder.integerType(8), exitByte), returns);
    choice->addPair(f.builder.integer(8, 0), after);
    for (std::size_t index = 0; index < effects.exits.size(); ++index)
      choice->addPair(f.builder.integer(8, index + 1), f.builder.blockOf(*effects.exits[index]));
    if (effects.mayReturn)
      f.builder.enter(returns);
  }
  if (effects.mayReturn)
    fallOffEnd(f);
  f.builder.enter(after);
}

void lowerRun(FunctionState& f, Run run) {
  const RunEffects effects = effectsOf(run);
  if (const Label* label = effects.unreachableLabel)
    f.diagnostics
        .error(f.builder.location,
               "C code lies between this assembly and '{}', so it can only jump there", label->name)
        .note(label->where, "the label is here");
  if (effects.writes.any())
    f.function.set(Trait::Assembly);

  std::vector<Value*> globals;
  const auto operandFor = [&](Value* global) {
    if (!std::ranges::contains(globals, global))
      globals.push_back(global);
    return fmt::format("%{{{}}}", std::ranges::find(globals, global) - globals.begin());
  };
  const bool hasChoice = !effects.exits.empty() || (effects.mayReturn && effects.fallsThrough);
  Value* exitByte = hasChoice ? &f.globals.addScratchByte(f.function) : nullptr;
  std::string text =
      textOf(run, effects,
             {[&](const Symbol& symbol) { return operandFor(f.locals.storageOf(symbol)); },
              [&](const Symbol& local) { return f.locals.offsetInFrame(local); },
              hasChoice ? operandFor(exitByte) : ""});
  if (f.locals.frame() != nullptr)
    operandFor(f.locals.frame());

  RegisterValues inputs{};
  for (unsigned index = 0; index < RegisterByteCount; ++index)
    inputs[index] = effects.reads[index] ? f.registers.getByte(index) : nullptr;
  Value* outputs = callAssembly(f.builder, std::move(text), inputs, globals);
  for (unsigned index = 0; index < RegisterByteCount; ++index)
    if (effects.writes[index])
      f.registers.setByte(index, byteOf(f.builder, outputs, index));
  leaveRun(f, effects, exitByte);
}

} // namespace

void lowerAssembly(FunctionState& f, Run whole) {
  for (const Run run : splitAtEntries(whole)) {
    if (const auto* label = std::get_if<const Label*>(&run.front()))
      f.builder.enter(f.builder.blockOf(**label));
    if (std::ranges::any_of(
            run, [](RunPart part) { return std::holds_alternative<const AssemblyLine*>(part); }))
      lowerRun(f, run);
  }
}

Function& thunkFor(FunctionState& f, const Symbol& callee, const Wrapper& wrapper) {
  Function*& thunk = f.thunks[&callee];
  if (thunk != nullptr)
    return *thunk;
  TypeGraph& types = f.function.context().types;
  thunk = f.function.module().addFunction(std::string(callee.name) + ".wrapped",
                                          types.function(types.voidType(), {}));
  thunk->segment = f.function.segment;
  thunk->location = f.builder.location;
  thunk->set(Trait::Assembly);
  Builder builder(*thunk->addBlock("entry"), f.builder.location);
  const std::string number = wrapper.number ? std::to_string(*wrapper.number) : "<.bank(%{0})";
  callAssembly(builder,
               "pha\nlda #" + number +
                   "\nsta tmp4\nlda #<%{0}\nsta ptr4\nlda #>%{0}\nsta ptr4+1\npla\njmp %{1}\n",
               {}, {&f.globals[callee], &f.globals[*wrapper.trampoline]});
  builder.ret();
  return *thunk;
}

} // namespace brisk::c
