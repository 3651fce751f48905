#include "backend/select/recipes.h"

#include "backend/homes/schedule.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

class Cook {
public:
  Cook(const Scene& scene, NodeId id, Emitter& emitter)
      : scene_(scene), id_(id), node_(scene.function[id]), emitter_(emitter) {}

  bool take(const Step& step) {
    switch (step.action) {
    case Action::Fetch: return emitter_.fetch(step.reg, operand(step));
    case Action::FetchCarry: return emitter_.fetchCarry(operand(step));
    case Action::NeedCarrySet: return emitter_.state.carry == 1;
    case Action::NeedCarryKept: return emitter_.state.isCarryUnsaved();
    case Action::Test: return emitter_.test(step.reg, operand(step));
    case Action::Count:
      return emitter_.count(step.reg, {node_.operands[0], smallStepOf(node_).value()});
    case Action::Zero: return emitter_.fetch(step.reg, 0);
    case Action::Arrange: return emitter_.arrange(node_.operands);
    case Action::Prepare: return prepare(step.reg);
    case Action::Deliver:
      return emitter_.storeAt(node_.operands[0],
                              node_.op == ByteOp::Store ? node_.location : node_.home.value(),
                              step.reg);
    case Action::Implied: return run(step, Mode::Implied, {});
    case Action::OnAccumulator: return run(step, Mode::Accumulator, {});
    case Action::WithOperand: return emitter_.runWith(step.mnemonic, operand(step));
    case Action::WithNumber:
      return run(step, Mode::Immediate,
                 {SymbolId::None, static_cast<int>(step.number(node_) & 255)});
    case Action::AtAddress: return emitter_.runAt(step.mnemonic, node_);
    case Action::InPlace: return modify(step);
    case Action::Call: return call();
    case Action::Dispatch: return step.reg == A ? dispatchByPatch() : dispatch(step.reg);
    case Action::Result:
      return emitter_.define(step.reg, node_.op == ByteOp::Restore ? node_.operands[0] : id_);
    case Action::ResultInPlace:
      emitter_.defineInMemory(node_.writesBack ? node_.reload : id_);
      return true;
    case Action::CarryOut: defineCarry(); return true;
    }
    return false;
  }

private:
  [[nodiscard]] NodeId operand(const Step& step) const { return node_.operands[step.operand]; }

  /// Adding a small number seldom carries, and adding a large one seldom fails to.
  [[nodiscard]] float chanceOf(const Step& step) const {
    const Node& carry = scene_.function[node_.operands.back()];
    if (node_.op != ByteOp::Add || carry.op != ByteOp::Carry)
      return step.chance;
    const Node& below = scene_.function[carry.operands[0]];
    if (below.op != ByteOp::Add)
      return step.chance;
    const ByteFacts addend = scene_.function[below.operands[1]].facts;
    const float carries = static_cast<float>(addend.min + addend.max) / 2 / pageSize;
    const float chance = step.skippedBy == Mnemonic::Bcc ? carries : 1 - carries;
    return addend.min == addend.max ? chance : std::min(chance, step.chance);
  }

  bool run(const Step& step, Mode mode, SymbolOffset operand) {
    return step.skippedBy
               ? emitter_.runUnless(*step.skippedBy, chanceOf(step), step.mnemonic, mode, operand)
               : emitter_.run(step.mnemonic, mode, operand);
  }

  bool prepare(Register through) {
    if (!node_.writesBack)
      return emitter_.storeAt(node_.operands[0], node_.home.value(), through);
    const Node& load = scene_.function[node_.operands[0]];
    return load.addressing == Addressing::Direct || emitter_.fetch(X, load.address()[0]);
  }

  bool modify(const Step& step) {
    if (!node_.writesBack)
      return run(step, Mode::Absolute, node_.home.value());
    const Node& load = scene_.function[node_.operands[0]];
    return run(step, load.addressing == Addressing::Direct ? Mode::Absolute : Mode::AbsoluteX,
               load.location);
  }

  bool call() {
    // What outlives a recursive call has been saved elsewhere, and will be restored.
    if (node_.site != noNode && scene_.frame.calls[node_.site].isRecursive)
      emitter_.state.unsaved = 0;
    if (!emitter_.vacate(node_.clobbers) ||
        !emitter_.run(Mnemonic::Jsr, Mode::Absolute, node_.location))
      return false;
    emitter_.forgetFlags();
    for (const NodeId result : scene_.results[id_])
      emitter_.define(scene_.function[result].reg.value(), result);
    return true;
  }

  /// Returns to the address in the table, which needs neither zero page nor writable code.
  bool dispatch(Register index) {
    const Mode mode = index == X ? Mode::AbsoluteX : Mode::AbsoluteY;
    const auto count = static_cast<int>(scene_.function.blocks[node_.block].targets.size());
    return emitter_.run(Mnemonic::Lda, mode, node_.location + count) &&
           emitter_.run(Mnemonic::Pha) && emitter_.run(Mnemonic::Lda, mode, node_.location) &&
           emitter_.run(Mnemonic::Pha) && emitter_.run(Mnemonic::Rts);
  }

  /// Puts the low byte of the entry's address into the jump that follows.
  bool dispatchByPatch() {
    const SymbolOffset table{node_.location.symbol};
    return emitter_.run(Mnemonic::Adc, Mode::Immediate, table + 2 * node_.location.offset,
                        AddressPart::Low) &&
           emitter_.run(Mnemonic::Sta, Mode::Absolute, {SymbolId::Here, 4}) &&
           emitter_.run(Mnemonic::Jmp, Mode::Indirect, table);
  }

  void defineCarry() {
    if (node_.op == ByteOp::Compare)
      emitter_.state.holdCarry(comparisonCarry, false);
    else if (scene_.carries[id_] != noNode)
      emitter_.state.holdCarry(scene_.carries[id_], true);
    else
      emitter_.state.holdCarry(node_.knownCarry, false);
  }

  const Scene& scene_;
  NodeId id_;
  const Node& node_;
  Emitter& emitter_;
};

} // namespace

bool follow(const Recipe& recipe, const Scene& scene, NodeId node, Emitter& emitter) {
  Cook cook(scene, node, emitter);
  return std::ranges::all_of(recipe.steps, [&](const Step& step) { return cook.take(step); });
}

} // namespace brisk::codegen
