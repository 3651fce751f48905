#include "tests/symbolic/symbolic_core.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace brisk::test {

namespace {

using enum Mnemonic;

bvec byteOf(unsigned value) { return {8, static_cast<int>(value & 255)}; }
bvec wordOf(unsigned value) { return {16, static_cast<int>(value)}; }
bvec joined(const bvec& low, const bvec& high) {
  return bvec_coerce(16, low) | bvec_coerce(16, high) << 8;
}
bool isPossible(const bdd& condition) { return condition.id() != bddfalse.id(); }

/// A value that some of these inputs give.
unsigned exampleOf(const bvec& value, bdd inputs) {
  unsigned example = 0;
  for (int bit = 0; bit < value.bitnum(); ++bit) {
    const bool isSet = isPossible(inputs & value[bit]);
    inputs &= isSet ? value[bit] : !value[bit];
    example |= (isSet ? 1U : 0) << bit;
  }
  return example;
}

/// An instruction that needs a definite value picks one, and leaves a copy of the processor to run
/// it again for the other inputs. So it must pick before it changes anything.
class SymbolicCore {
public:
  SymbolicCore(const Core& start, SymbolicMemory inputs, std::vector<SymbolicCore>& pending)
      : path{bddtrue, std::move(inputs)}, image_(&start.memory), pending_(&pending),
        pc_(start.registers.pc), s_(start.registers.s) {}

  void step() {
    const unsigned opcode = pick(at(pc_));
    const auto form = std::ranges::find(instructionForms(), opcode, &InstructionForm::opcode);
    if (form == instructionForms().end())
      throw std::runtime_error(fmt::format("opcode {:#x} at {:#x}", opcode, pc_));
    const unsigned next = pc_ + sizeOf(form->mode);
    if (const auto target = transfer(*form, next)) {
      pc_ = *target & 0xffff;
      return;
    }
    if (form->mode == Mode::Implied)
      executeImplied(form->mnemonic);
    else if (form->mode == Mode::Accumulator)
      a_ = modified(form->mnemonic, a_);
    else if (form->access == MemoryAccess::Write || form->access == MemoryAccess::Modify)
      executeWrite(form->mnemonic, pick(operandAddress(form->mode)));
    else
      executeRead(form->mnemonic, read(operandAddress(form->mode)));
    pc_ = next;
  }

  Path path;

private:
  unsigned pick(const bvec& value) {
    const unsigned example = exampleOf(value, path.condition);
    const bdd isExample = value == bvec(value.bitnum(), static_cast<int>(example));
    if (const bdd rest = path.condition & !isExample; isPossible(rest)) {
      pending_->push_back(*this);
      pending_->back().path.condition = rest;
      path.condition &= isExample;
    }
    return example;
  }

  [[nodiscard]] bvec at(unsigned address) const {
    const auto written = path.written.find(address);
    return written != path.written.end() ? written->second : byteOf(image_->at(address));
  }
  [[nodiscard]] bvec wordAt(unsigned address) const { return joined(at(address), at(address + 1)); }

  [[nodiscard]] bvec read(const bvec& address) const {
    bvec value = byteOf(0);
    for (bdd rest = path.condition; isPossible(rest);) {
      const unsigned example = exampleOf(address, rest);
      const bdd isExample = address == wordOf(example);
      value = bvec_ite(isExample, at(example), value);
      rest &= !isExample;
    }
    return value;
  }

  bvec operandAddress(Mode mode) {
    switch (mode) {
    case Mode::Immediate: return wordOf(pc_ + 1);
    case Mode::ZeroPage: return bvec_coerce(16, at(pc_ + 1));
    case Mode::ZeroPageX: return bvec_coerce(16, at(pc_ + 1) + x_);
    case Mode::ZeroPageY: return bvec_coerce(16, at(pc_ + 1) + y_);
    case Mode::Absolute: return wordAt(pc_ + 1);
    case Mode::AbsoluteX: return wordAt(pc_ + 1) + bvec_coerce(16, x_);
    case Mode::AbsoluteY: return wordAt(pc_ + 1) + bvec_coerce(16, y_);
    case Mode::Indirect: return wordAt(pick(wordAt(pc_ + 1)));
    case Mode::IndirectX: return wordAt(pick(at(pc_ + 1) + x_));
    case Mode::IndirectY: return wordAt(pick(at(pc_ + 1))) + bvec_coerce(16, y_);
    default: throw std::runtime_error("this mode has no operand in memory");
    }
  }

  [[nodiscard]] bdd takes(Mnemonic branch) const {
    switch (branch) {
    case Bcs: return carry_;
    case Beq: return zero_;
    case Bmi: return negative_;
    case Bvs: return overflow_;
    default: return !takes(oppositeBranch(branch));
    }
  }

  /// Carries out a branch, jump, call or return, and gives the address that it leads to.
  std::optional<unsigned> transfer(const InstructionForm& form, unsigned next) {
    if (form.mode == Mode::Relative) {
      const auto distance = static_cast<std::int8_t>(pick(at(pc_ + 1)));
      return pick(bvec_ite(takes(form.mnemonic), wordOf(next + distance), wordOf(next)));
    }
    if (form.mnemonic == Rts) {
      const unsigned caller = pick(wordAt(0x101 + s_));
      s_ += 2;
      return caller + 1;
    }
    if (form.mnemonic != Jmp && form.mnemonic != Jsr)
      return std::nullopt;
    const unsigned target = pick(operandAddress(form.mode));
    if (form.mnemonic == Jsr) {
      push(byteOf((next - 1) >> 8));
      push(byteOf(next - 1));
    }
    return target;
  }

  void push(const bvec& value) { path.written[0x100 + s_--] = value; }

  bvec tested(const bvec& value) {
    zero_ = value == byteOf(0);
    negative_ = value[7];
    return value;
  }

  bvec added(const bvec& left, const bvec& right, const bdd& carry) {
    const bvec sum =
        bvec_coerce(9, left) + bvec_coerce(9, right) + bvec_ite(carry, bvec(9, 1), bvec(9, 0));
    carry_ = sum[8];
    return tested(bvec_coerce(8, sum));
  }

  void accumulate(const bvec& operand) {
    const bvec sum = added(a_, operand, bdd(carry_));
    overflow_ = (a_[7] ^ sum[7]) & (operand[7] ^ sum[7]);
    a_ = sum;
  }

  bvec modified(Mnemonic mnemonic, const bvec& value) {
    switch (mnemonic) {
    case Inc: return tested(value + byteOf(1));
    case Dec: return tested(value - byteOf(1));
    case Asl: carry_ = bddfalse; [[fallthrough]];
    case Rol: return tested(bvec_shlfixed(value, 1, std::exchange(carry_, value[7])));
    case Lsr: carry_ = bddfalse; [[fallthrough]];
    default: return tested(bvec_shrfixed(value, 1, std::exchange(carry_, value[0])));
    }
  }

  void executeWrite(Mnemonic mnemonic, unsigned address) {
    switch (mnemonic) {
    case Sta: path.written[address] = a_; break;
    case Stx: path.written[address] = x_; break;
    case Sty: path.written[address] = y_; break;
    default: path.written[address] = modified(mnemonic, at(address));
    }
  }

  void executeRead(Mnemonic mnemonic, const bvec& operand) {
    switch (mnemonic) {
    case Lda: a_ = tested(operand); break;
    case Ldx: x_ = tested(operand); break;
    case Ldy: y_ = tested(operand); break;
    case And: a_ = tested(a_ & operand); break;
    case Ora: a_ = tested(a_ | operand); break;
    case Eor: a_ = tested(a_ ^ operand); break;
    case Adc: accumulate(operand); break;
    case Sbc: accumulate(!operand); break;
    case Cmp: added(a_, !operand, bddtrue); break;
    case Cpx: added(x_, !operand, bddtrue); break;
    case Cpy: added(y_, !operand, bddtrue); break;
    default:
      tested(a_ & operand);
      negative_ = operand[7];
      overflow_ = operand[6];
    }
  }

  void executeImplied(Mnemonic mnemonic) {
    switch (mnemonic) {
    case Clc: carry_ = bddfalse; break;
    case Sec: carry_ = bddtrue; break;
    case Clv: overflow_ = bddfalse; break;
    case Inx: x_ = modified(Inc, x_); break;
    case Iny: y_ = modified(Inc, y_); break;
    case Dex: x_ = modified(Dec, x_); break;
    case Dey: y_ = modified(Dec, y_); break;
    case Tax: x_ = tested(a_); break;
    case Tay: y_ = tested(a_); break;
    case Txa: a_ = tested(x_); break;
    case Tya: a_ = tested(y_); break;
    case Tsx: x_ = tested(byteOf(s_)); break;
    case Txs: s_ = pick(x_); break;
    case Pha: push(a_); break;
    case Pla: a_ = tested(at(0x100 + ++s_)); break;
    case Cld:
    case Nop: break;
    default: throw std::runtime_error(fmt::format("'{}' is not modelled", nameOf(mnemonic)));
    }
  }

  const std::vector<std::uint8_t>* image_;
  std::vector<SymbolicCore>* pending_;
  unsigned pc_;
  std::uint8_t s_;
  bvec a_ = byteOf(0), x_ = a_, y_ = a_;
  bdd carry_, zero_, negative_, overflow_;
};

} // namespace

std::vector<Path> runSymbolically(const Core& start, SymbolicMemory inputs, unsigned stopAddress) {
  constexpr unsigned mostSteps = 1'000'000;
  std::vector<Path> paths;
  std::vector<SymbolicCore> pending;
  pending.emplace_back(start, std::move(inputs), pending);
  for (unsigned steps = 0; !pending.empty();) {
    SymbolicCore core = std::move(pending.back());
    pending.pop_back();
    while (!core.path.written.contains(stopAddress)) {
      if (++steps > mostSteps)
        throw std::runtime_error("the program takes too many steps");
      core.step();
    }
    paths.push_back(std::move(core.path));
  }
  return paths;
}

} // namespace brisk::test
