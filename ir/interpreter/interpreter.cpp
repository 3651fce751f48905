#include "ir/interpreter/interpreter.h"

#include "ir/interpreter/machine.h"

#include <fmt/core.h>

namespace brisk {

namespace {

using namespace interpreter;

/// Puts `argv` on the stack.
Pointer pushArguments(const std::vector<std::string>& arguments, Memory& memory) {
  const Pointer table = memory.push(2 * (arguments.size() + 1));
  Pointer entry = table;
  for (const std::string& argument : arguments) {
    memory.writeString(memory.push(argument.size() + 1), argument);
    memory.store(entry, 2, memory.stackPointer);
    entry += 2;
  }
  memory.store(entry, 2, 0);
  return table;
}

std::uint8_t runMain(const Module& module, Machine& machine) {
  const Global* main = module.find("main");
  if (main == nullptr || !main->isDefined() || !main->is<Function>())
    throw Stop{"there is no function 'main'"};
  const std::vector<std::string>& arguments = machine.environment.arguments;
  const Pointer table = pushArguments(arguments, machine.memory);
  std::uint8_t status = 0;
  try {
    status = machine.call(machine.memory.valueOf(main), {arguments.size(), table});
  } catch (const Exit& exit) {
    status = exit.status;
  }
  while (!machine.exitHandlers.empty()) {
    const Pointer handler = machine.exitHandlers.back();
    machine.exitHandlers.pop_back();
    try {
      machine.call(handler, {});
    } catch (const Exit& exit) {
      status = exit.status;
    }
  }
  return status;
}

} // namespace

RunResult interpret(const Module& module, const Environment& environment) {
  RunResult result;
  std::unique_ptr<Machine> machine;
  try {
    machine = std::make_unique<Machine>(module, environment);
    result.status = runMain(module, *machine);
  } catch (const Stop& stop) {
    const Instruction* position = machine ? machine->position() : nullptr;
    result.fault = {{}, stop.reason};
    if (position != nullptr)
      result.fault = {position->location,
                      fmt::format("in '{}', {}", position->function().name(), stop.reason)};
  }
  if (machine) {
    result.trace = machine->memory.trace();
    result.steps = machine->steps;
  }
  return result;
}

} // namespace brisk
