/// Every recipe for an arithmetic operation, from every placing of its operands, on the 6502 core
/// and for all operands. What the search then believes of the processor must be true.
#include "backend/core/core.h"
#include "backend/select/recipes.h"
#include "ir/context.h"

#include <catch2/catch.hpp>

#include <ranges>

namespace brisk::codegen {
namespace {

constexpr std::uint16_t codeStart = 0x200;

struct Inputs {
  unsigned a, b, carry;
};

/// What the operation stands for, with its carry out as bit 8.
unsigned meaningOf(ByteOp op, Inputs in) {
  const int difference = static_cast<std::int8_t>(in.a) - static_cast<std::int8_t>(in.b) - 1 +
                         static_cast<int>(in.carry);
  switch (op) {
  case ByteOp::And: return in.a & in.b;
  case ByteOp::Or: return in.a | in.b;
  case ByteOp::Xor: return in.a ^ in.b;
  case ByteOp::Add: return in.a + in.b + in.carry;
  case ByteOp::Subtract: return in.a + 255 - in.b + in.carry;
  case ByteOp::SignedLess: return (difference & 127) | (difference < 0 ? 128 : 0);
  case ByteOp::RotateLeft: return in.a << 1 | in.carry;
  case ByteOp::RotateRight: return in.a >> 1 | in.carry << 7 | (in.a & 1) << 8;
  case ByteOp::IncrementIfZero: return (in.a + (in.b == 0 ? 1 : 0)) & 255;
  case ByteOp::DecrementIfZero: return (in.a - (in.b == 0 ? 1 : 0)) & 255;
  case ByteOp::SignFill: return in.a < 128 ? 0 : 255;
  default: return in.a;
  }
}

/// One operation in a function of its own. A value's home is the zero page byte with its id.
class Bench {
public:
  static constexpr NodeId a = undefinedByte + 1, b = a + 1, carry = a + 2, result = a + 3,
                          carryOut = a + 4;

  Bench(ByteOp op, std::vector<NodeId> operands, bool needsValue)
      : op_(op), operands_(std::move(operands)), needsValue_(needsValue) {
    function_.addBlock(1);
    for (const NodeId id : {a, b, carry})
      function_.add({.op = ByteOp::Parameter, .block = 0, .home = homeOf(id)});
    function_.add({.op = op, .operands = operands_, .block = 0, .home = homeOf(result)});
    function_.blocks[0].nodes = {result};
    if (function_[result].takesCarry() && op != ByteOp::SignedLess && !needsValue) {
      function_.add(
          {.op = ByteOp::Carry, .operands = {result}, .block = 0, .home = homeOf(carryOut)});
      function_.blocks[0].nodes.push_back(carryOut);
    }
  }

  /// Returns the recipes that served.
  std::set<const Recipe*> tryAll() {
    Scene scene(program_, function_, frame_);
    scene.usage[result].lastUse = needsValue_ ? 1 : 0;
    scene.usage[a].lastUse = 1;
    std::set<const Recipe*> served;
    for (const Recipe* recipe : recipesFor(scene, result))
      for (const CpuState& start : startingStates()) {
        Code code;
        Emitter emitter(scene, start, &code);
        emitter.expect(result);
        if (!follow(*recipe, scene, result, emitter))
          continue;
        served.insert(recipe);
        check(assemble(code), start, emitter.state, *recipe);
      }
    return served;
  }

private:
  static SymbolOffset homeOf(NodeId id) {
    return {SymbolId::None, static_cast<int>(id - undefinedByte)};
  }

  static std::vector<CpuState> startingStates() {
    return {{},
            {.held = {a, noNode, b}, .carry = 1, .flags = a, .unsaved = cpu::a | cpu::y},
            {.held = {b, a, noNode}, .carry = carry, .unsaved = cpu::a | cpu::x | cpu::carry}};
  }

  static std::vector<std::uint8_t> assemble(const Code& code) {
    std::vector<std::uint8_t> bytes;
    for (const auto& [index, instruction] : std::views::enumerate(code)) {
      const Mode mode = shortestMode(instruction, true);
      bytes.push_back(findForm(instruction.mnemonic, mode)->opcode);
      if (sizeOf(mode) == 2)
        bytes.push_back(mode == Mode::Relative ? sizeOf(shortestMode(code[index + 1], true))
                                               : instruction.operand.offset);
    }
    return bytes;
  }

  [[nodiscard]] unsigned valueOf(NodeId id, Inputs in) const {
    if (id < result)
      return isNumber(id) ? id : std::array{in.a, in.b, in.carry}[id - a];
    const bool takesCarry = function_[result].takesCarry();
    const unsigned whole = meaningOf(op_, {valueOf(operands_[0], in),
                                           operands_.size() > 1 ? valueOf(operands_[1], in) : 0,
                                           takesCarry ? valueOf(operands_.back(), in) : 0});
    return id == result ? whole & 255 : whole >> 8;
  }

  void prepare(const CpuState& start, Inputs in) {
    const auto content = [&](NodeId id) { return id == noNode ? 0xa5 : valueOf(id, in); };
    for (const NodeId id : {a, b, carry})
      core_.memory[homeOf(id).offset] =
          start.isUnsaved(id) || (start.carry == id && start.isCarryUnsaved()) ? 0x5a
                                                                               : valueOf(id, in);
    Registers& r = core_.registers;
    r = {.pc = codeStart,
         .carry = (content(start.carry) & 1) != 0,
         .zero = content(start.flags) == 0,
         .overflow = (in.a & 2) != 0,
         .negative = content(start.flags) >= 128};
    r.a = content(start.held[A]);
    r.x = content(start.held[X]);
    r.y = content(start.held[Y]);
  }

  [[nodiscard]] bool agrees(const CpuState& end, Inputs in, bool hasResult) const {
    const Registers& r = core_.registers;
    const auto holds = [&](NodeId id, unsigned content) {
      return id == noNode || valueOf(id, in) == content;
    };
    const auto isKept = [&](NodeId id) {
      return end.isUnsaved(id) || holds(id, core_.memory[homeOf(id).offset]);
    };
    return holds(end.held[A], r.a) && holds(end.held[X], r.x) && holds(end.held[Y], r.y) &&
           holds(end.carry, r.carry ? 1 : 0) && isKept(a) && (!hasResult || isKept(result)) &&
           (function_.nodeCount() <= carryOut || end.carry == carryOut) &&
           (end.flags == noNode || (r.zero == (valueOf(end.flags, in) == 0) &&
                                    r.negative == (valueOf(end.flags, in) >= 128)));
  }

  void check(const std::vector<std::uint8_t>& code, const CpuState& start, const CpuState& end,
             const Recipe& recipe) {
    std::ranges::copy(code, core_.memory.begin() + codeStart);
    const bool hasResult = recipe.has(Action::Result) || recipe.has(Action::ResultInPlace);
    const auto limit = [&](NodeId id, unsigned count) {
      return std::ranges::contains(operands_, id) ? count : 1;
    };
    unsigned faults = 0;
    for (Inputs in{}; in.a < 256; ++in.a)
      for (in.b = 0; in.b < limit(b, 256); ++in.b)
        for (in.carry = 0; in.carry < limit(carry, 2); ++in.carry) {
          prepare(start, in);
          while (core_.registers.pc < codeStart + code.size() && core_.step() != nullptr) {
          }
          faults += agrees(end, in, hasResult) ? 0 : 1;
        }
    CAPTURE(op_, operands_, code);
    CHECK(faults == 0);
  }

  ByteOp op_;
  std::vector<NodeId> operands_;
  bool needsValue_;
  Context context_;
  Module module_{context_};
  Target target_;
  Diagnostics diagnostics_;
  ProgramFacts facts_{module_};
  SideTable<Global, double> callCounts_;
  CallPlan plan_{module_,     facts_, Entries(),
                 callCounts_, true,   [](const Function&) { return false; }};
  SideTable<Global, StackLayout> layouts_{StackLayout{}};
  AnalysisCache analyses_;
  Program program_{module_,     target_,  Level::O3, facts_,      plan_,
                   callCounts_, layouts_, analyses_, diagnostics_};
  Frame frame_;
  ByteFunction function_;
  Core core_;
};

TEST_CASE("each recipe computes its operation, for all operands", "[recipes]") {
  using enum ByteOp;
  constexpr NodeId a = Bench::a, b = Bench::b, carry = Bench::carry;
  std::vector<std::pair<ByteOp, std::vector<NodeId>>> cases{
      {SignFill, {a}}, {Copy, {a}}, {Subtract, {a, b, 1}}};
  for (const ByteOp op : {And, Or, Xor, IncrementIfZero, DecrementIfZero})
    cases.push_back({op, {a, b}});
  for (const ByteOp op : {Add, Subtract, SignedLess})
    cases.push_back({op, {a, b, carry}});
  // A carry is a value like any other, so it may be an operand as well.
  cases.append_range(decltype(cases){
      {Add, {carry, b, carry}}, {Add, {a, carry, carry}}, {RotateLeft, {carry, carry}}});
  for (const ByteOp op : {RotateLeft, RotateRight})
    for (const NodeId in : {NodeId{0}, NodeId{1}, carry})
      cases.push_back({op, {a, in}});
  for (const NodeId number : {1, 2, 3, 4, 127, 128, 253, 254, 255})
    cases.push_back({Add, {a, number, 0}});
  for (const NodeId number : {0, 255})
    cases.push_back({Add, {a, number, carry}});

  std::set<const Recipe*> served;
  for (const auto& [op, operands] : cases)
    for (const bool needsValue : {true, false})
      if (needsValue || (op >= Add && op <= RotateRight && op != SignedLess))
        served.merge(Bench(op, operands, needsValue).tryAll());

  // The core does not model the CMOS processors, whose recipes the test programs cover.
  for (const Recipe& recipe : allRecipes())
    if (recipe.op >= And && recipe.op <= Copy && !recipe.needsCmos) {
      CAPTURE(recipe.op, &recipe - allRecipes().data());
      CHECK(served.contains(&recipe));
    }
}

} // namespace
} // namespace brisk::codegen
