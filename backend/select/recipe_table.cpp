#include "backend/select/recipes.h"

#include "backend/homes/schedule.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

using enum Mnemonic;

Step fetch(Register reg, unsigned operand) { return {Action::Fetch, reg, operand}; }
Step carry(unsigned operand) { return {Action::FetchCarry, A, operand}; }
Step test(Register reg, unsigned operand) { return {Action::Test, reg, operand}; }
Step prepare(Register reg) { return {Action::Prepare, reg}; }
Step implied(Mnemonic mnemonic) { return {Action::Implied, A, 0, mnemonic}; }
Step onA(Mnemonic mnemonic) { return {Action::OnAccumulator, A, 0, mnemonic}; }
Step with(Mnemonic mnemonic, unsigned operand) {
  return {Action::WithOperand, A, operand, mnemonic};
}
Step with(Mnemonic mnemonic, unsigned (*number)(const Node&)) {
  return {Action::WithNumber, A, 0, mnemonic, number};
}
Step atAddress(Mnemonic mnemonic) { return {Action::AtAddress, A, 0, mnemonic}; }
Step inPlace(Mnemonic mnemonic) { return {Action::InPlace, A, 0, mnemonic}; }
Step result(Register reg) { return {Action::Result, reg}; }
Step unless(Mnemonic branch, float chance, Step step) {
  step.skippedBy = branch;
  step.chance = chance;
  return step;
}
const Step resultInPlace{Action::ResultInPlace};
const Step carryOut{Action::CarryOut};

template <unsigned Value>
unsigned number(const Node& /*node*/) {
  return Value;
}
unsigned oneLess(const Node& node) { return node.operands[1] - 1; }
unsigned negated(const Node& node) { return 256 - node.operands[1]; }

bool always(const Node& /*node*/) { return true; }
bool hasTwoVariables(const Node& node) { return !isNumber(node.operands[1]); }
bool addsNumber(const Node& node) { return isNumber(node.operands[1]) && node.operands[2] == 0; }
bool isSmallStep(const Node& node) { return smallStepOf(node).has_value(); }
template <int Amount>
bool stepsBy(const Node& node) {
  return smallStepOf(node) == Amount;
}
template <unsigned Addend>
bool addsCarryTo(const Node& node) {
  return node.operands[1] == Addend && !isNumber(node.operands[2]);
}
bool hasNoBorrow(const Node& node) { return node.operands[2] == 1; }
bool shiftsInZero(const Node& node) { return node.operands[1] == 0; }
bool shiftsInCarry(const Node& node) { return node.operands[1] != 0; }
bool isAgainstZero(const Node& node) { return node.operands[1] == 0; }
bool isAgainstOther(const Node& node) { return node.operands[1] != 0; }
bool isDirect(const Node& node) { return node.addressing == Addressing::Direct; }
bool isNotDirect(const Node& node) { return !isDirect(node); }

bool storesZeroIndexed(const Node& node) { return node.operands[0] == 0 && !isDirect(node); }
bool isPatched(const Node& node) { return node.patchCycles.has_value(); }
bool isNotPatched(const Node& node) { return !isPatched(node); }

constexpr float rarely = 0.01F;
constexpr float sometimes = 0.3F;

/// For operations that only the accumulator can do.
void addAccumulatorRecipes(std::vector<Recipe>& table) {
  using enum ByteOp;
  for (const auto& [op, mnemonic] :
       {std::pair(ByteOp::And, Mnemonic::And), {Or, Ora}, {Xor, Eor}}) {
    table.push_back({op, always, {fetch(A, 0), with(mnemonic, 1), result(A)}});
    table.push_back({op, hasTwoVariables, {fetch(A, 1), with(mnemonic, 0U), result(A)}});
  }
  for (const auto& [op, shift, rotate] :
       {std::tuple(RotateLeft, Asl, Rol), {RotateRight, Lsr, Ror}}) {
    table.push_back({op, shiftsInZero, {fetch(A, 0), onA(shift), result(A), carryOut}});
    table.push_back({op, shiftsInCarry, {carry(1), fetch(A, 0), onA(rotate), result(A), carryOut}});
    for (const Register reg : registers) {
      table.push_back({op, shiftsInZero, {prepare(reg), inPlace(shift), resultInPlace, carryOut}});
      table.push_back(
          {op, shiftsInCarry, {carry(1), prepare(reg), inPlace(rotate), resultInPlace, carryOut}});
    }
  }
  const Step carrySet{Action::NeedCarrySet};
  const Step flipSign = unless(Bvc, 0.05F, with(Eor, number<128>));
  table.insert(
      table.end(),
      {
          {Add, always, {carry(2), fetch(A, 0), with(Adc, 1), result(A), carryOut}},
          {Add, hasTwoVariables, {carry(2), fetch(A, 1), with(Adc, 0U), result(A), carryOut}},
          {Add, addsNumber, {carrySet, fetch(A, 0), with(Adc, oneLess), result(A), carryOut}},
          {Subtract, always, {carry(2), fetch(A, 0), with(Sbc, 1), result(A), carryOut}},
          {Subtract,
           always,
           {carry(2), fetch(A, 1), with(Eor, number<255>), with(Adc, 0U), result(A), carryOut}},
          {SignedLess, always, {carry(2), fetch(A, 0), with(Sbc, 1), flipSign, result(A)}},
          {SignedLess,
           always,
           {carry(2), fetch(A, 1), with(Eor, number<255>), with(Adc, 0U), flipSign, result(A)}},
          {Compare, isAgainstOther, {{Action::NeedCarryKept}, fetch(A, 0), with(Eor, 1)}},
          {SignFill,
           always,
           {fetch(A, 0), with(Ora, number<127>), unless(Bmi, 0.5F, with(Lda, number<0>)),
            result(A)}},
      });
}

/// For what any register can do.
void addRegisterRecipes(std::vector<Recipe>& table, Register reg) {
  using enum ByteOp;
  const Mnemonic compare = compareWith[reg];
  const Step deliver{Action::Deliver, reg};
  table.insert(table.end(),
               {
                   {Add, addsNumber, {fetch(reg, 0), with(compare, negated), carryOut}},
                   {Subtract, hasNoBorrow, {fetch(reg, 0), with(compare, 1), carryOut}},
                   {RotateLeft, always, {fetch(reg, 0), with(compare, number<128>), carryOut}},
                   {Add, stepsBy<1>, {prepare(reg), inPlace(Inc), resultInPlace}},
                   {Add, stepsBy<-1>, {prepare(reg), inPlace(Dec), resultInPlace}},
                   {Add,
                    addsCarryTo<0>,
                    {carry(2), prepare(reg), unless(Bcc, sometimes, inPlace(Inc)), resultInPlace}},
                   {Add,
                    addsCarryTo<255>,
                    {carry(2), prepare(reg), unless(Bcs, sometimes, inPlace(Dec)), resultInPlace}},
                   {IncrementIfZero,
                    always,
                    {prepare(A), test(reg, 1), unless(Bne, rarely, inPlace(Inc)), resultInPlace}},
                   {DecrementIfZero,
                    always,
                    {prepare(A), test(reg, 1), unless(Bne, rarely, inPlace(Dec)), resultInPlace}},
                   {Copy, always, {fetch(reg, 0), result(reg)}},
                   {Copy, always, {deliver, resultInPlace}},
                   {Load, always, {atAddress(loadInto[reg]), result(reg)}},
                   {Restore, always, {atAddress(loadInto[reg]), result(reg)}},
                   {Store, isDirect, {deliver}},
                   {Store, isNotDirect, {fetch(reg, 0), atAddress(storeFrom[reg])}},
                   {Compare, isAgainstZero, {test(reg, 0)}},
                   {Compare, isAgainstOther, {fetch(reg, 0), with(compare, 1), carryOut}},
                   {Compare, hasTwoVariables, {fetch(reg, 1), with(compare, 0U)}},
                   {IfSign, always, {test(reg, 0)}},
               });
}

void addIndexRecipes(std::vector<Recipe>& table, Register reg) {
  using enum ByteOp;
  const Step up = implied(reg == X ? Inx : Iny);
  const Step down = implied(reg == X ? Dex : Dey);
  table.insert(
      table.end(),
      {
          {Add, isSmallStep, {{Action::Count, reg}, result(reg)}},
          {Add, addsCarryTo<0>, {carry(2), fetch(reg, 0), unless(Bcc, sometimes, up), result(reg)}},
          {Add,
           addsCarryTo<255>,
           {carry(2), fetch(reg, 0), unless(Bcs, sometimes, down), result(reg)}},
          {IncrementIfZero,
           always,
           {fetch(reg, 0), test(A, 1), unless(Bne, rarely, up), result(reg)}},
          {DecrementIfZero,
           always,
           {fetch(reg, 0), test(A, 1), unless(Bne, rarely, down), result(reg)}},
          {SignFill,
           always,
           {{Action::Zero, reg}, test(A, 0), unless(Bpl, 0.5F, down), result(reg)}},
          {Dispatch, isNotPatched, {fetch(reg, 0), {Action::Dispatch, reg}}},
      });
}

void addCmosRecipes(std::vector<Recipe>& table) {
  using enum ByteOp;
  const std::size_t first = table.size();
  table.insert(table.end(), {
                                {Add, stepsBy<1>, {fetch(A, 0), onA(Inc), result(A)}},
                                {Add, stepsBy<-1>, {fetch(A, 0), onA(Dec), result(A)}},
                                {Store, storesZeroIndexed, {atAddress(Stz)}},
                            });
  for (Recipe& recipe : std::span(table).subspan(first))
    recipe.needsCmos = true;
}

std::vector<Recipe> makeTable() {
  using enum ByteOp;
  const Step arrange{Action::Arrange};
  std::vector<Recipe> table{
      {StackIndex, always, {implied(Tsx), result(X)}},
      {Call, always, {arrange, {Action::Call}}},
      {Jump, always, {}},
      {IfSign, always, {with(Bit, 0U)}},
      {IfCarry, always, {carry(0)}},
      {Dispatch, isPatched, {fetch(A, 0), onA(Asl), {Action::Dispatch, A}}},
      {Return, always, {arrange, implied(Rts)}},
      {Unreachable, always, {}},
  };
  addAccumulatorRecipes(table);
  addCmosRecipes(table);
  for (const Register reg : registers) {
    addRegisterRecipes(table, reg);
    if (reg != A)
      addIndexRecipes(table, reg);
  }
  return table;
}

} // namespace

bool Recipe::has(Action action) const {
  return std::ranges::any_of(steps, [&](const Step& step) { return step.action == action; });
}

std::span<const Recipe> allRecipes() {
  static const std::vector<Recipe> table = makeTable();
  return table;
}

std::vector<const Recipe*> recipesFor(const Scene& scene, NodeId id) {
  const Node& node = scene.function[id];
  const bool needsValue = node.hasValue() && scene.isLive(id);
  // Only a test of equality can do without the carry that its comparison gives.
  const std::vector<BlockId>& targets = scene.function.blocks[node.block].targets;
  const bool needsCarry =
      scene.carries[id] != noNode || (node.op == ByteOp::Compare && targets[0] != targets[2]);

  std::vector<const Recipe*> found;
  for (const Recipe& recipe : allRecipes()) {
    if (recipe.op != node.op || !recipe.suits(node) ||
        (recipe.needsCmos && !scene.program.target.isCmos) ||
        (needsCarry && !recipe.has(Action::CarryOut)))
      continue;
    const bool isInPlace = recipe.has(Action::ResultInPlace);
    if (node.writesBack ? isInPlace : !needsValue || isInPlace || recipe.has(Action::Result))
      found.push_back(&recipe);
  }
  return found;
}

} // namespace brisk::codegen
