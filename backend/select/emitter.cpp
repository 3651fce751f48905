#include "backend/select/emitter.h"

#include "backend/homes/schedule.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace brisk::codegen {

using enum Mnemonic;

Scene::Scene(const Program& program, const ByteFunction& function, const Frame& frame)
    : program(program), function(function), frame(frame), carries(function.carries()),
      results(function.nodeCount()), hasRoomInZeroPage(program.hasRoomInZeroPage()) {
  usage.reserve(function.nodeCount());
  for (NodeId id = 0; id < function.nodeCount(); ++id) {
    const Node& node = function[id];
    Scene::Relation relation{function.original(id)};
    if (isNumber(relation.base))
      relation = {0, static_cast<int>(relation.base)};
    else if (const auto step = smallStepOf(node); step && node.isFolded)
      relation = {function.original(node.operands[0]), *step};
    usage.push_back(
        {&node, function.original(id), relation, node.home && isLikelyInZeroPage(*node.home)});
  }
  for (const ByteBlock& block : function.blocks)
    for (const NodeId id : block.nodes)
      if (function[id].op == ByteOp::Result)
        results[function[id].operands[0]].push_back(id);
}

bool Scene::isLikelyInZeroPage(SymbolOffset location) const {
  if (location.symbol == SymbolId::None)
    return program.symbols.isZeroPage(location);
  const Symbol& symbol = program.symbols[location.symbol];
  if (symbol.isZeroPage || symbol.kind == SymbolKind::Home || symbol.kind == SymbolKind::Transfer)
    return true;
  return hasRoomInZeroPage && symbol.size != 0 && symbol.size <= 4;
}

void Emitter::expect(NodeId node) {
  scene_->function.forEachInput(node,
                                [&](NodeId input) { expected_.at(expectedCount_++) = input; });
}

void Emitter::consume(NodeId value) {
  auto* const end = expected_.begin() + expectedCount_;
  if (auto* const found = std::find(expected_.begin(), end, value); found != end)
    *found = expected_[--expectedCount_];
}

bool Emitter::isNeeded(NodeId value) const {
  const auto* const end = expected_.begin() + expectedCount_;
  return isOnEdge_ || scene_->isLive(value) || std::find(expected_.begin(), end, value) != end;
}

bool Emitter::fetch(Register reg, NodeId value) {
  const Node& wanted = node(value);
  if (wanted.isFolded && wanted.op == ByteOp::Add) {
    if (!count(reg, {wanted.operands[0], scene_->usage[value].relation.offset}))
      return false;
    if (state.held[reg] == noNode)
      label(reg, value);
  } else if (!scene_->areEqual(state.held[reg], value)) {
    if ((pinned_ & partOf(reg)) != 0 || !load(reg, value))
      return false;
  }
  consume(value);
  pinned_ |= partOf(reg);
  return true;
}

bool Emitter::load(Register reg, NodeId value) {
  for (const Register from : registers) {
    if ((from == A) == (reg == A) || !scene_->areEqual(state.held[from], value))
      continue;
    const NodeId held = state.held[from];
    if (!run(reg == A ? (from == X ? Txa : Tya) : (reg == X ? Tax : Tay)))
      return false;
    label(reg, held);
    return true;
  }
  if (state.carry == value && state.isCarryUnsaved())
    return reg == A && moveCarryToA();

  const Scene::Relation target = scene_->usage[value].relation;
  const bool isOneAway =
      reg != A && state.held[reg] != noNode &&
      scene_->usage[state.held[reg]].relation.base == target.base &&
      std::abs(scene_->usage[state.held[reg]].relation.offset - target.offset) == 1;
  if (!(isOneAway ? stepTo(reg, target) : runWith(loadInto[reg], value)))
    return false;
  label(reg, value);
  return true;
}

bool Emitter::count(Register reg, Scene::Relation target) {
  const NodeId held = state.held[reg];
  const Scene::Relation wanted{scene_->usage[target.base].original, target.offset};
  const bool isNear =
      held != noNode && scene_->usage[held].relation.base == wanted.base &&
      std::abs(scene_->usage[held].relation.offset - wanted.offset) <= std::abs(wanted.offset) + 1;
  if (isNear)
    consume(target.base);
  else if (!fetch(reg, target.base) || scene_->usage[state.held[reg]].relation.base != wanted.base)
    return false;
  return stepTo(reg, wanted);
}

bool Emitter::stepTo(Register reg, Scene::Relation target) {
  const int distance = target.offset - scene_->usage[state.held[reg]].relation.offset;
  const Mnemonic step = distance > 0 ? (reg == X ? Inx : Iny) : (reg == X ? Dex : Dey);
  for (int left = std::abs(distance); left > 0; --left)
    if (!run(step))
      return false;
  return true;
}

bool Emitter::fetchCarry(NodeId value) {
  if (state.carry != value) {
    if (isNumber(value)) {
      if (!run(value == 0 ? Clc : Sec))
        return false;
    } else {
      const auto* holder = std::ranges::find(state.held, value);
      const Register reg = holder == state.held.end() ? A : registers[holder - state.held.begin()];
      if ((holder == state.held.end() && !load(A, value)) || !runWithNumber(compareWith[reg], 1))
        return false;
    }
    state.holdCarry(value, false);
  }
  consume(value);
  pinned_ |= cpu::carry;
  return true;
}

bool Emitter::arrange(std::span<const NodeId> wanted) {
  std::array<Register, 3> order{};
  std::size_t missing = 0;
  for (const Register reg : registers) {
    if (wanted[reg] == undefinedByte)
      continue;
    if (scene_->areEqual(state.held[reg], wanted[reg]))
      fetch(reg, wanted[reg]);
    else
      order[missing++] = reg;
  }
  const auto follow = [&](Emitter& emitter, const std::array<Register, 3>& sequence) {
    return std::all_of(sequence.begin(), sequence.begin() + missing,
                       [&](Register reg) { return emitter.fetch(reg, wanted[reg]); });
  };
  std::array<Register, 3> best = order;
  std::optional<Emitter> outcome;
  const auto total = [](const Emitter& each) { return each.price.cycles + each.price.bytes; };
  for (bool hasMore = mayShareLoads(wanted, std::span(order).first(missing)); hasMore;
       hasMore = std::next_permutation(order.begin(), order.begin() + missing)) {
    Emitter trial = *this;
    trial.code_ = nullptr;
    if (follow(trial, order) && (!outcome || total(trial) < total(*outcome))) {
      outcome = trial;
      best = order;
    }
  }
  if (!outcome || code_ != nullptr)
    return follow(*this, best);
  *this = *outcome;
  return true;
}

/// Otherwise no load can help or hinder another, and their order makes no difference.
bool Emitter::mayShareLoads(std::span<const NodeId> wanted,
                            std::span<const Register> missing) const {
  if (missing.size() < 2)
    return false;
  for (const Register reg : missing) {
    const Scene::Usage& usage = scene_->usage[wanted[reg]];
    if (state.carry == wanted[reg] ||
        (usage.relation.base != usage.original && !isNumber(usage.original)))
      return true;
    for (const Register other : missing)
      if (other != reg && (scene_->areEqual(state.held[other], wanted[reg]) ||
                           scene_->areEqual(wanted[other], wanted[reg])))
        return true;
  }
  return false;
}

bool Emitter::test(Register reg, NodeId value) {
  if (scene_->areEqual(state.flags, value)) {
    consume(value);
    return true;
  }
  if (!fetch(reg, value))
    return false;
  if (scene_->areEqual(state.flags, value))
    return true;
  if (!runWithNumber(compareWith[reg], 0))
    return false;
  state.flags = value;
  state.holdCarry(1, false);
  flagsFrom_ = partOf(reg);
  return true;
}

bool Emitter::park(Register reg) { return load(reg, state.held[A]); }

bool Emitter::moveCarryToA() {
  if ((pinned_ & cpu::carry) != 0)
    return false;
  const NodeId value = state.carry;
  state.holdCarry(noNode, false);
  if ((state.held[A] != 0 && !runWithNumber(Lda, 0)) || !run(Rol, Mode::Accumulator))
    return false;
  state.holdCarry(0, false);
  return define(A, value);
}

bool Emitter::save(NodeId value) {
  if (state.unsaved == 0)
    return true;
  if (state.carry == value && state.isCarryUnsaved() &&
      ((pinned_ & cpu::a) != 0 || !moveCarryToA()))
    return false;
  bool isStored = false;
  for (const Register reg : registers) {
    if (state.held[reg] != value || !state.isUnsavedIn(reg))
      continue;
    if (!std::exchange(isStored, true))
      runAtHome(storeFrom[reg], value);
    state.hold(reg, value, false);
  }
  return true;
}

bool Emitter::storeAt(NodeId value, SymbolOffset location, Register through) {
  if (node(value).home == location) {
    consume(value);
    return save(value);
  }
  if (value == 0 && through == A && scene_->program.target.isCmos)
    return run(Stz, Mode::Absolute, location);
  const bool succeeds = fetch(through, value) && run(storeFrom[through], Mode::Absolute, location);
  pinned_ &= ~partOf(through);
  return succeeds;
}

bool Emitter::vacate(cpu::Parts parts) {
  if ((parts & state.unsaved) != 0 && !rescue(parts & state.unsaved))
    return false;
  const auto drop = [&](NodeId& value, cpu::Parts part) {
    value = (parts & part) != 0 ? noNode : value;
  };
  drop(state.carry, cpu::carry);
  drop(state.held[A], cpu::a);
  drop(state.held[X], cpu::x);
  drop(state.held[Y], cpu::y);
  return true;
}

/// Empties parts whose values are unsaved, and stores the last copy of each that is still needed.
[[gnu::noinline]] bool Emitter::rescue(cpu::Parts parts) {
  if ((parts & cpu::carry) != 0) {
    if (isNeeded(state.carry))
      return false;
    state.holdCarry(noNode, false);
  }
  for (const Register reg : registers) {
    if ((parts & partOf(reg)) == 0)
      continue;
    const NodeId value = state.held[reg];
    if (std::ranges::count(state.held, value) == 1 && isNeeded(value))
      save(value);
    state.hold(reg, noNode, false);
  }
  return true;
}

/// This is the innermost step of every search.
[[gnu::flatten]] bool Emitter::run(Mnemonic mnemonic, Mode mode, SymbolOffset operand,
                                   AddressPart part) {
  const InstructionForm* form = findForm(mnemonic, mode);
  if (form == nullptr || !vacate(form->writes))
    return false;
  if ((form->writes & cpu::nz) != 0) {
    state.flags = noNode;
    flagsFrom_ = form->access == MemoryAccess::Modify ? flagsFromMemory
                                                      : form->writes & (cpu::a | cpu::x | cpu::y);
  }
  record({mnemonic, mode, operand, part, source}, *form, 1);
  return true;
}

bool Emitter::runWithNumber(Mnemonic mnemonic, unsigned number) {
  return run(mnemonic, Mode::Immediate, {SymbolId::None, static_cast<int>(number & 255)});
}

bool Emitter::runWith(Mnemonic mnemonic, NodeId value) {
  if (const NodeId original = scene_->usage[value].original; node(original).isImmediate()) {
    consume(value);
    if (original <= undefinedByte)
      return runWithNumber(mnemonic, original);
    const bool isLow = node(original).op == ByteOp::SymbolLow;
    return run(mnemonic, Mode::Immediate, node(original).location,
               isLow ? AddressPart::Low : AddressPart::High);
  }
  if (node(value).isFolded)
    return runAt(mnemonic, node(value));
  if (!save(value))
    return false;
  const bool isLoad = mnemonic == Lda || mnemonic == Ldx || mnemonic == Ldy;
  if (!isLoad)
    consume(value);
  return runAtHome(mnemonic, value);
}

/// Searches do this more than anything else, and only need its price.
bool Emitter::runAtHome(Mnemonic mnemonic, NodeId value) {
  if (code_ != nullptr)
    return run(mnemonic, Mode::Absolute, node(value).home.value());
  return run(mnemonic, scene_->usage[value].isHomeNear ? Mode::ZeroPage : Mode::Absolute,
             {SymbolId::None, pageSize});
}

bool Emitter::runAt(Mnemonic mnemonic, const Node& access) {
  if (access.addressing == Addressing::Direct)
    return run(mnemonic, Mode::Absolute, access.location);
  const std::span<const NodeId> address = access.address();
  Register index = Y;
  if (access.takesEitherIndex()) {
    index = (indexChoices_ & 1) != 0 ? Y : X;
    indexChoices_ >>= 1;
  }
  Mode mode = index == X ? Mode::AbsoluteX : Mode::AbsoluteY;
  if (access.addressing != Addressing::Indexed && index == Y)
    mode = Mode::IndirectY;
  SymbolOffset location = access.location;
  if (access.addressing == Addressing::Indirect) {
    for (const NodeId half : address.subspan(1)) {
      if (!save(half))
        return false;
      consume(half);
    }
    location = node(address[1]).home.value();
  }
  if (mode == Mode::IndirectY && address[0] == 0 && scene_->program.target.isCmos)
    return run(mnemonic, Mode::ZeroPageIndirect, location);
  // With nothing to add to the pointer, Y can stay as it is.
  if (access.addressing != Addressing::Indexed && index == X && address[0] == 0)
    mode = access.mayPatchPointer() ? Mode::Absolute : Mode::IndirectX;
  const cpu::Parts wasPinned = pinned_;
  if (findForm(mnemonic, mode) == nullptr || (mode != Mode::Absolute && !fetch(index, address[0])))
    return false;
  pinned_ = wasPinned;
  if (!access.patchCycles || mode == Mode::IndirectX)
    return run(mnemonic, mode, location);

  // With Y, whether to patch is settled later, and it is done if it pays.
  price.cycles += index == X ? *access.patchCycles : std::min(*access.patchCycles - 1, 0.0F);
  if (index == Y)
    return run(mnemonic, mode, location);
  if (!run(mnemonic, mode, {SymbolId::None, pageSize}))
    return false;
  if (code_ != nullptr) {
    code_->back().operand = location;
    code_->back().holdsPointer = true;
  }
  return true;
}

bool Emitter::runUnless(Mnemonic branch, float chance, Mnemonic mnemonic, Mode mode,
                        SymbolOffset operand) {
  const InstructionForm& form = *findForm(mnemonic, mode);
  if (!vacate(form.writes))
    return false;
  record({.mnemonic = branch, .mode = Mode::Relative, .source = source, .fallChance = chance},
         *findForm(branch, Mode::Relative), 1);
  price.cycles += 1 - chance;
  record({mnemonic, mode, operand, AddressPart::Whole, source}, form, chance);
  // The flags describe the result only if they do so both ways.
  if (flagsFrom_ != (form.writes & (cpu::a | cpu::x | cpu::y)))
    flagsFrom_ = 0;
  state.flags = noNode;
  return true;
}

bool Emitter::define(Register reg, NodeId value) {
  const NodeId old = state.held[reg];
  vacate(partOf(reg));
  state.hold(reg, value, true);
  if (flagsFrom_ == partOf(reg) || (old != noNode && state.flags == old))
    state.flags = value;
  return true;
}

void Emitter::defineInMemory(NodeId value) {
  if (flagsFrom_ == flagsFromMemory)
    state.flags = value;
}

void Emitter::label(Register reg, NodeId value) {
  state.hold(reg, value, state.isUnsaved(value));
  if (flagsFrom_ == partOf(reg))
    state.flags = value;
}

void Emitter::record(const MachineInstruction& instruction, const InstructionForm& form,
                     float chance) {
  Mode mode = instruction.mode;
  if (mode >= Mode::Absolute && mode <= Mode::AbsoluteY)
    mode = shortestMode(instruction, scene_->isLikelyInZeroPage(instruction.operand));
  const unsigned cycles = mode == form.mode ? form.cycles : findForm(form.mnemonic, mode)->cycles;
  price.cycles += chance * static_cast<float>(cycles);
  price.bytes += static_cast<float>(sizeOf(mode));
  if (code_ != nullptr)
    code_->push_back(instruction);
}

} // namespace brisk::codegen
