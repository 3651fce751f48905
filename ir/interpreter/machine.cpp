#include "ir/interpreter/machine.h"

#include "ir/interpreter/arithmetic.h"
#include "ir/interpreter/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace brisk::interpreter {

namespace {

/// Recursion that needs no stack in the program's memory still has to end somewhere.
constexpr std::size_t mostSlots = 1 << 24, mostCallbacks = 100;

void checkBounds(const Value& value, Bits bits) {
  if (!value.bounds())
    return;
  const auto [min, max, zeros] = *value.bounds();
  if (((bits - min) & maskOf(value.type())) > Bits(max) - min || (bits & zeros) != 0)
    throw Stop{fmt::format("the value {} is outside its bounds({}, {}, zeros {:#x})", bits, min,
                           max, zeros)};
}

} // namespace

Machine::Machine(const Module& module, const Environment& environment)
    : environment(environment), memory(module), module_(module) {
  for (const Function* function : module.functions())
    if (!function->isDefined() && function->assembly.empty())
      routines_[function] = routineNamed(function->name());
  openStandardStreams(module, memory);
}

void Machine::noteRangeError() {
  constexpr Bits rangeError = 15;
  // Versions of cc65 differ in the name.
  for (const char* name : {"_errno", "__errno"})
    if (const Global* global = module_.find(name))
      memory.store(memory.valueOf(global), 2, rangeError);
}

Bits Machine::call(Pointer function, const std::vector<Bits>& arguments) {
  if (++callbackDepth_ > mostCallbacks)
    throw Stop{"callbacks are nested too deeply"};
  const std::size_t depth = frames_.size();
  arguments_ = arguments;
  std::optional<Bits> result = enter(function, memory.stackPointer, 0);
  while (!result) {
    if (const Step& step = advance(); step.op == Op::Call) {
      perform(step);
    } else {
      const Frame finished = frames_.back();
      frames_.pop_back();
      memory.stackPointer = finished.callerStack;
      if (frames_.size() == depth)
        result = slots_[finished.firstSlot + step.a];
      else
        deliver(slots_[finished.firstSlot + step.a]);
    }
  }
  --callbackDepth_;
  return *result;
}

const Step& Machine::advance() {
  Frame& frame = frames_.back();
  const Code& code = *frame.code;
  Bits* const slots = &slots_[frame.firstSlot];
  const Step* next = frame.next;
  const auto settle = [&] {
    steps += next - std::exchange(frame.next, next);
    if (steps > environment.stepLimit)
      throw Stop{"it runs for too long"};
  };
  const auto jump = [&](std::uint32_t target) {
    settle();
    frame.next = next = &code.steps[target];
  };

  for (;;) {
    const Step& step = *next++;
    const Bits a = slots[step.a];
    switch (step.op) {
    case Op::Select: slots[step.result] = slots[a != 0 ? step.b : step.c]; break;
    case Op::Alloca: slots[step.result] = frame.locals + step.amount; break;
    case Op::VarArgs: slots[step.result] = frame.extras; break;
    case Op::Load: slots[step.result] = memory.load(a, step.bits / 8) & step.mask; break;
    case Op::Store: memory.store(a, step.bits / 8, slots[step.b]); break;
    case Op::MemCopy: memory.write(a, memory.read(slots[step.b], slots[step.c])); break;
    case Op::MemSet: memory.write(a, std::string(slots[step.c], slots[step.b])); break;
    case Op::Jump: jump(step.b); break;
    case Op::Branch: jump(a != 0 ? step.b : step.c); break;
    case Op::Switch: {
      const auto found = code.caseTables[step.b].find(a);
      jump(found != code.caseTables[step.b].end() ? found->second : step.c);
      break;
    }
    case Op::Call:
    case Op::Return: settle(); return step;
    case Op::Unreachable: settle(); throw Stop{"it reaches code that is marked unreachable"};
    default: slots[step.result] = compute(step, a, slots[step.b]) & step.mask;
    }
    if (step.isWatched) [[unlikely]] {
      settle();
      watch(step, slots[step.result]);
    }
  }
}

void Machine::perform(const Step& call) {
  const Frame& caller = frames_.back();
  const Bits* const slots = &slots_[caller.firstSlot];
  arguments_.clear();
  for (const std::uint32_t slot : caller.code->argumentLists[call.b])
    arguments_.push_back(slots[slot]);

  // cc65 pushes every argument of a variadic call, from left to right, each at its own size.
  const Pointer callerStack = memory.stackPointer;
  Pointer extras = callerStack;
  if (const Type type = call.source->elementType(); type.isVariadic()) {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const unsigned size = call.source->arguments()[index]->type().size();
      memory.store(memory.push(size), size, arguments_[index]);
      extras = index < type.parameters().size() ? memory.stackPointer : extras;
    }
  }
  if (const auto result = enter(slots[call.a], callerStack, extras)) {
    memory.stackPointer = frames_.back().locals;
    deliver(*result);
  }
}

std::optional<Bits> Machine::enter(Pointer address, Pointer callerStack, Pointer extras) {
  const Function* function = memory.functionAt(address);
  if (function == nullptr)
    throw Stop{fmt::format("it calls {:#06x}, where there is no function", address)};
  if (function->isDefined()) {
    pushFrame(*function, callerStack, extras);
    return std::nullopt;
  }
  if (const Routine routine = routines_[function])
    return routine({*this, memory, std::vector(arguments_), extras});
  throw Stop{function->assembly.empty()
                 ? fmt::format("'{}' is not in the interpreter's library", function->name())
                 : "inline assembly cannot be interpreted"};
}

void Machine::pushFrame(const Function& function, Pointer callerStack, Pointer extras) {
  if (!code_[&function])
    code_[&function] = std::make_shared<Code>(flatten(function, memory));
  const Code& code = *code_[&function];
  const auto sizeOf = [](const Code& of) { return of.firstConstant + of.constants.size(); };
  const std::size_t first =
      frames_.empty() ? 0 : frames_.back().firstSlot + sizeOf(*frames_.back().code);
  if (first > mostSlots)
    throw Stop{"the stack overflowed"};
  slots_.resize(std::max(slots_.size(), first + sizeOf(code)));
  std::ranges::copy(code.constants, slots_.begin() + first + code.firstConstant);

  arguments_.resize(function.valueType().parameters().size());
  for (unsigned index = 0; index < arguments_.size(); ++index) {
    const Argument& argument = *function.argument(index);
    checkBounds(argument,
                slots_[first + argument.id()] = arguments_[index] & maskOf(argument.type()));
  }
  frames_.push_back(
      {&code, code.steps.data(), first, callerStack, extras, memory.push(code.frameSize)});
}

/// Completes the call that the top frame is waiting at.
void Machine::deliver(Bits result) {
  const Step& call = frames_.back().next[-1];
  slots_[frames_.back().firstSlot + call.result] = result & call.mask;
  if (call.isWatched)
    watch(call, result & call.mask);
}

void Machine::watch(const Step& step, Bits result) {
  checkBounds(*step.source, result);
  // Neither address nor value is recorded: both may depend on where the globals lie.
  if (step.source->has(Flag::Volatile))
    memory.record(static_cast<Bits>(step.op) << 32 | step.bits);
}

void Machine::savePosition(Pointer key) {
  if (frames_.empty())
    throw Stop{"'setjmp' has no caller"};
  positions_.insert_or_assign(key, Position{frames_.size(), callbackDepth_, frames_.back()});
}

void Machine::restorePosition(Pointer key) {
  const auto saved = positions_.find(key);
  if (saved == positions_.end() || saved->second.depth > frames_.size() ||
      frames_[saved->second.depth - 1].code != saved->second.frame.code)
    throw Stop{"'longjmp' has no active 'setjmp' to return to"};
  if (saved->second.callbackDepth != callbackDepth_)
    throw Stop{"a 'longjmp' out of a callback cannot be interpreted"};
  frames_.resize(saved->second.depth);
  frames_.back().next = saved->second.frame.next;
}

const Instruction* Machine::position() const {
  if (frames_.empty())
    return nullptr;
  const Frame& frame = frames_.back();
  return (frame.next == frame.code->steps.data() ? frame.next : frame.next - 1)->source;
}

} // namespace brisk::interpreter
