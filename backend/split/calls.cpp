#include "backend/split/splitter.h"

#include "backend/conventions.h"
#include "backend/prepare/exits.h"
#include "backend/prepare/locals.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

/// The start-up code pushes both of main's arguments, and does not need them taken off again.
bool lastArrivesInRegisters(const Function& function) {
  return passesLastInRegisters(function.valueType()) && !isMain(function);
}

/// How many of its arguments cc65's convention pushes.
unsigned stackedCount(const Instruction& call) {
  return call.arguments().size() - (passesLastInRegisters(call.elementType()) ? 1 : 0);
}

/// The bytes that those take, from `first` on.
unsigned sizeOfStacked(const Instruction& call, unsigned first) {
  unsigned size = 0;
  for (unsigned index = first; index < stackedCount(call); ++index)
    size += byteCount(call.arguments()[index]->type());
  return size;
}

} // namespace

void Splitter::receiveArguments() {
  const NodeId firstNew = function_.nodeCount();
  Bytes all;
  if (plan_.usesStandardConvention) {
    all = receiveStandardArguments();
  } else if (plan_.isRecursive) {
    for (const Place& place : program_.functions[&source_].interface.arguments)
      all.push_back(access({Addressing::Direct, place.location}, 0));
  } else {
    for (const Argument* argument : source_.arguments())
      for (unsigned index = 0; index < byteCount(argument->type()); ++index)
        all.push_back(addParameter(std::nullopt));
    function_.parameters = all;
  }
  if (!isStacked())
    stack_.reserve(stackFrameSize_ - (framesArguments() ? all.size() : 0));
  else if (!plan_.usesStandardConvention)
    stackFrame_.enter(all, stackFrameSize_, bytesStayingInPlace(0));
  auto next = all.begin();
  for (const Argument* argument : source_.arguments()) {
    const auto end = next + byteCount(argument->type());
    define(*argument, {next, end}, firstNew);
    if (staysInPlace(*argument)) {
      FrameContents& contents = stackFrame_.contents;
      stackLocals_[homingStoreOf(*argument)->pointer()] = contents.offsets.at(*next);
      for (const NodeId byte : std::span(next, end))
        contents.loads.try_emplace(contents.offsets.at(byte));
    }
    next = end;
  }
}

/// Whether its place in the frame can serve the local that it is stored in.
bool Splitter::staysInPlace(const Argument& argument) const {
  const Instruction* store = homingStoreOf(argument);
  if (!isStacked() || store == nullptr || source_.valueType().isVariadic())
    return false;
  const bool isPartlyInScratch = plan_.usesStandardConvention && lastArrivesInRegisters(source_) &&
                                 &argument == source_.arguments().back() &&
                                 byteCount(argument.type()) > 2;
  return !isPartlyInScratch && (argument.hasOneUse() || isStoredOnce(*store->pointer()));
}

/// Whether the function has cc65's own frame for its inline assembly, and makes it as cc65 does:
/// by pushing the last argument and the locals onto the others.
bool Splitter::framesArguments() const {
  return !isMain(source_) && !source_.valueType().isVariadic() &&
         !storesIntoFrame(source_, stackFrameSize_).empty();
}

/// Counted from the start of that argument.
std::set<unsigned> Splitter::bytesStayingInPlace(unsigned firstArgument) const {
  std::set<unsigned> staying;
  unsigned start = 0;
  for (const Argument* argument : source_.arguments() | std::views::drop(firstArgument)) {
    const unsigned end = start + byteCount(argument->type());
    if (staysInPlace(*argument))
      staying.insert_range(std::views::iota(start, end));
    start = end;
  }
  return staying;
}

/// `localsSize` is what a function outside the stacked region has put on the stack so far.
Bytes Splitter::findLastNamedParameter(unsigned localsSize) {
  const NodeId extras =
      builder_.subtract(pushedByCaller_, stackedArgumentSize(source_.valueType()), 1).value;
  const unsigned depth = pushedBytes_ + (isStacked() ? stackFrame_.size() + 1 : localsSize);
  const Bytes bottom = addWords(builder_, stack_.pointer(), bytesOf(depth, 2));
  return addWords(builder_, bottom, {extras, 0});
}

Bytes Splitter::receiveStandardArguments() {
  const Type type = source_.valueType();
  std::vector<unsigned> sizes;
  for (const Type parameter : type.parameters())
    sizes.push_back(byteCount(parameter));
  Bytes last;
  std::vector<Place> places;
  if (lastArrivesInRegisters(source_)) {
    places = standardPlaces(program_, sizes.back());
    sizes.pop_back();
  }
  for (const Place& place : places)
    if (place.kind == Place::InRegister)
      last.push_back(addParameter(place.reg));
  if (isStacked())
    stackFrame_.enter(last, stackFrameSize_, bytesStayingInPlace(sizes.size()));
  for (const Place& place : places | std::views::drop(last.size()))
    last.push_back(access({Addressing::Direct, place.location}, 0));

  unsigned pushed = 0;
  for (const unsigned size : sizes)
    pushed += size;
  Operand named{Addressing::Through, program_.stackPointer()};
  if (type.isVariadic()) {
    pushedByCaller_ = isStacked() ? stackFrame_.callersByte(0) : addParameter(Y);
    lastNamedParameter_ = findLastNamedParameter(0);
    named = {Addressing::Indirect, {}, 0, 0, lastNamedParameter_};
  }
  Bytes all;
  unsigned offset = pushed;
  for (const unsigned size : sizes) {
    offset -= size;
    for (unsigned index = 0; index < size; ++index)
      all.push_back(isStacked() && !type.isVariadic() ? stackFrame_.callersByte(offset + index)
                                                      : access(named, offset + index));
  }
  if (framesArguments())
    stack_.push(last);
  else if (!type.isVariadic() && !isMain(source_) && !isStacked())
    stack_.release(pushed);
  all.append_range(last);
  return all;
}

NodeId Splitter::addParameter(std::optional<Register> reg) {
  const NodeId id = function_.add({.op = ByteOp::Parameter, .block = 0, .reg = reg});
  function_.blocks[0].phis.push_back(id);
  return id;
}

/// Stores the values that travel in memory, and returns what A, X and Y must hold.
Bytes Splitter::place(const Bytes& values, const std::vector<Place>& places) {
  Bytes held(registers.size(), undefinedByte);
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (places[index].kind == Place::InRegister)
      held[places[index].reg] = values[index];
    else if (places[index].kind == Place::InMemory)
      access({Addressing::Direct, places[index].location}, 0, values[index]);
  }
  return held;
}

Bytes Splitter::call(SymbolOffset target, const Interface& interface, const Bytes& arguments,
                     CallSite site) {
  frame_.calls.push_back(std::move(site));
  const NodeId call = builder_.append({.op = ByteOp::Call,
                                       .operands = place(arguments, interface.arguments),
                                       .location = target,
                                       .clobbers = interface.clobbers,
                                       .site = static_cast<unsigned>(frame_.calls.size() - 1)});
  Bytes results(interface.results.size());
  for (const Place::Kind kind : {Place::InRegister, Place::InMemory})
    for (std::size_t index = 0; index < results.size(); ++index)
      if (const Place& place = interface.results[index]; place.kind == kind)
        results[index] =
            kind == Place::InMemory
                ? access({Addressing::Direct, place.location}, 0)
                : builder_.append({.op = ByteOp::Result, .operands = {call}, .reg = place.reg});
  return results;
}

Bytes Splitter::splitCall(const Instruction& instruction) {
  CallSite site;
  const auto allArguments = [&] {
    Bytes all;
    for (const Value* argument : instruction.arguments())
      all.append_range(bytes(argument));
    return all;
  };
  if (const Function* routine = instruction.directCallee(); routine && routine->has(Trait::Runtime))
    return callRuntime(instruction, allArguments());

  for (const Function* entered : program_.plan.entered(instruction)) {
    const FunctionPlan& plan = program_.plan[entered];
    // A way into the stacked region saves what it uses.
    if (!plan.isGuarded || plan.region != Region::Stacked)
      site.entered.push_back(program_.functions[entered].frame);
    site.isRecursive |= plan.component == plan_.component;
  }
  site.isRecursive |= isStacked() && program_.plan.callsOut(instruction);
  if (const Function* run = instruction.directCallee(); run != nullptr && !run->assembly.empty())
    return callAssembly(instruction, std::move(site));
  if (isStandardCall(instruction))
    return callStandard(instruction, std::move(site));
  const Function* callee = definedCallee(instruction);
  return call({program_.symbols.of(*callee)}, program_.functions[callee].interface, allArguments(),
              std::move(site));
}

Bytes Splitter::callRuntime(const Instruction& instruction, const Bytes& arguments) {
  const RuntimeRoutine& routine = *findRuntimeRoutine(instruction.callee()->name());
  // The main program can use the stacked region's copy, though that has less zero page.
  const bool borrows = plan_.region == Region::Main && !program_.target.isWholeProgram &&
                       program_.plan.has(Region::Stacked);
  UnitCopy& unit = program_.copyOf(*routine.unit, borrows ? Region::Stacked : plan_.region);
  unit.tables.clear();
  for (const Value* table : instruction.arguments().last(routine.unit->tables.size()))
    unit.tables.push_back(program_.symbols.of(*table->as<Global>()));
  const SymbolId entry =
      program_.symbols.named({SymbolKind::Label, unit.scope + "::" + routine.name});
  return call({entry}, interfaceOf(routine, unit), arguments, {.entered = {unit.frame}});
}

bool Splitter::isStandardCall(const Instruction& instruction) const {
  const Function* callee = instruction.directCallee();
  return callee == nullptr ||
         (callee->isDefined() ? program_.plan[callee].usesStandardConvention
                              : !callee->has(Trait::Runtime) && callee->assembly.empty());
}

/// An argument that is pushed before the next is worked out needs no home.
void Splitter::planEarlyPushes(const Instruction& call,
                               const std::set<const Value*>& sinceLastCall) {
  // Values that outlive a recursive call are saved just before its first push.
  if (!isStandardCall(call) || (plan_.isRecursive && !isStacked()) ||
      (!isStacked() && stack_.isBetterPushedInLine(sizeOfStacked(call, 0))))
    return;
  for (const auto [index, argument] : std::views::enumerate(call.arguments()))
    for (std::vector<const Value*> work{argument}; !work.empty();) {
      const Value* value = work.back();
      work.pop_back();
      if (sinceLastCall.contains(value) && value->hasOneUse()) {
        argumentServed_[value] = {&call, index};
        work.append_range(value->as<Instruction>()->operands());
      }
    }
}

void Splitter::pushEarlierArguments(const Instruction& next) {
  const auto served = argumentServed_.find(&next);
  if (served == argumentServed_.end() || served->second.second <= pushedArguments_)
    return;
  const auto [call, end] = served->second;
  const auto isKnown = [&](const Value* argument) {
    const auto* definition = argument->as<Instruction>();
    return definition == nullptr || definition->op() == Op::Alloca || !values_[argument].empty();
  };
  // Two odd bytes would take a call each.
  const unsigned rest = sizeOfStacked(*call, end);
  const bool splitsAPair = rest % 2 != 0 && sizeOfStacked(*call, pushedArguments_) % 2 == 0;
  if (splitsAPair || !std::ranges::all_of(call->arguments().first(end), isKnown))
    return;
  builder_.origin = call;
  pushThroughLastLocal(*call, end);
  pushArguments(*call, end);
}

void Splitter::pushArguments(const Instruction& call, unsigned end) {
  const Bytes stacked = stackedArguments(call, end);
  stack_.push(stacked);
  pushedArguments_ = end;
  pushedBytes_ += stacked.size();
}

/// How far into the frame the argument points, if cc65's routine is to work out its address. That
/// takes half the code, and leaves it in A and X just when it is wanted.
std::optional<unsigned> Splitter::offsetToFind(const Value* argument) {
  if (!isStacked() || program_.level == Level::O3 || !argument->type().isPointer())
    return std::nullopt;
  const SplitAddress address = splitAddress(const_cast<Value*>(argument));
  if (!address.terms.empty() || match(address.base, Op::Alloca) == nullptr)
    return std::nullopt;
  return stackLocals_[address.base].value() + address.constant;
}

/// Pushes the arguments before `end`, as far as the last that is such an address.
void Splitter::pushThroughLastLocal(const Instruction& call, unsigned end) {
  for (unsigned index = pushedArguments_; index < end; ++index)
    if (const auto offset = offsetToFind(call.arguments()[index])) {
      pushArguments(call, index);
      const Bytes address = stack_.addressAt(*offset + pushedBytes_);
      stack_.push(address);
      ++pushedArguments_;
      pushedBytes_ += address.size();
    }
}

/// Those before `end` that are not pushed yet, as they will lie on the stack.
Bytes Splitter::stackedArguments(const Instruction& call, unsigned end) {
  std::vector<Bytes> arguments;
  for (const Value* argument : call.arguments().first(end).subspan(pushedArguments_))
    arguments.push_back(bytes(argument));
  return {std::from_range, arguments | std::views::reverse | std::views::join};
}

Bytes Splitter::callStandard(const Instruction& instruction, CallSite site) {
  const Type type = instruction.elementType();
  pushThroughLastLocal(instruction, stackedCount(instruction));
  // Some arguments are addresses on the stack, so none of the rest is pushed until all are known.
  const Bytes stacked = stackedArguments(instruction, stackedCount(instruction));
  Interface interface{{}, standardPlaces(program_, byteCount(type.result()))};
  Bytes unpushed;
  if (passesLastInRegisters(type)) {
    unpushed = bytes(instruction.arguments().back());
    interface.arguments = standardPlaces(program_, unpushed.size());
  }
  const Bytes address = bytes(instruction.callee());

  const NodeId firstPush = function_.nodeCount();
  const unsigned pushed = sizeOfStacked(instruction, 0);
  if (!site.isRecursive && stack_.isBetterPushedInLine(pushed) && pushedBytes_ == 0)
    stack_.pushInLine(stacked);
  else
    stack_.push(stacked);
  if (const auto offset =
          unpushed.empty() ? std::nullopt : offsetToFind(instruction.arguments().back()))
    unpushed = stack_.addressAt(*offset + pushed);
  pushedArguments_ = pushedBytes_ = 0;
  if (type.isVariadic()) {
    if (pushed > 255)
      program_.diagnostics.error(instruction.location,
                                 "the arguments take {} bytes, and a variadic call can pass 255",
                                 pushed);
    unpushed = {pushed & 255};
    interface.arguments = {Place::in(Y)};
  }
  site.pushCount = function_.nodeCount() - firstPush;
  site.mayRunForeignCode = true;
  SymbolOffset target = callTarget(instruction.callee(), address);
  if (becomesJump(instruction)) {
    constexpr unsigned jumpSize = 3;
    stackFrame_.restoreReturnAddress();
    stackFrame_.leave(stackFrame_.size() != 0 ? unpushed : Bytes{});
    target = {program_.symbols.named(
        {SymbolKind::Assembly, "jmp " + labelOf(*instruction.directCallee()) + '\n', jumpSize})};
  }
  return call(target, interface, unpushed, std::move(site));
}

SymbolOffset Splitter::callTarget(const Value* callee, const Bytes& address) {
  // A call from inside the region has passed its guard already.
  if (const auto* function = callee->as<Function>();
      function != nullptr && function->isDefined() && program_.plan[function].isGuarded &&
      plan_.region == Region::Reentrant && definedCallee(*builder_.origin) != nullptr)
    return {program_.symbols.named(
        {.kind = SymbolKind::Label, .name = bodyLabelOf(*function), .global = function})};
  if (const auto target = staticAddress(callee))
    return *target;
  MachineFunction& code = program_.functions[&source_].code;
  if (code.trampoline == SymbolId::None) {
    code.trampoline = program_.symbols.add({SymbolKind::Label, "@call_indirect"});
    code.vector =
        program_.symbols.add({SymbolKind::Transfer, "callee", 2, true, nullptr, frame_.index});
  }
  place(address, {Place::at({code.vector, 0}), Place::at({code.vector, 1})});
  return {code.trampoline};
}

/// Where there is no frame and nothing to resume, the call becomes a jump later, like any other.
bool Splitter::becomesJump(const Instruction& call) const {
  if (!isStacked() || program_.target.isWholeProgram || !isTailExit(call) ||
      (plan_.setsJump && !source_.has(Trait::ReturnsTwice)))
    return false;
  return stackFrame_.size() != 0 ? leavesFrameFree(call)
                                 : plan_.setsJump && call.directCallee() != nullptr;
}

void Splitter::splitReturn(const Instruction& instruction) {
  Bytes result = instruction.operandCount() != 0 ? bytes(instruction.operand(0)) : Bytes{};
  if (!isStacked()) {
    stack_.release(stackFrameSize_);
    if (pushedByCaller_ != noNode)
      stack_.releaseCounted(pushedByCaller_);
  }
  if (plan_.usesStandardConvention && result.size() == 1)
    result.push_back(source_.has(Trait::SignedResult) ? builder_.signFill(result[0]) : 0);
  if (instruction.operandCount() != 0 && instruction.operand(0)->is<Undefined>())
    result.clear();
  std::vector<Place> places = plan_.usesStandardConvention
                                  ? standardPlaces(program_, result.size())
                                  : program_.functions[&source_].interface.results;
  places.resize(result.size());
  if (isStacked())
    return leaveStackFrame(std::move(result), std::move(places));
  builder_.terminate(ByteOp::Return, place(result, places));
}

void Splitter::leaveStackFrame(Bytes result, std::vector<Place> places) {
  stackFrame_.restoreReturnAddress();
  if (!plan_.usesStandardConvention) {
    stackFrame_.leave({});
    return builder_.terminate(ByteOp::Return, place(result, places));
  }
  for (unsigned index = Y; index < places.size(); ++index)
    if (stackFrame_.savesScratch(index - Y)) {
      stack_.access(index - Y, result[index]);
      places[index] = {};
    }
  const Bytes held = place(result, places);
  stackFrame_.leave(held);
  builder_.terminate(ByteOp::Return, held);
}

} // namespace brisk::codegen
