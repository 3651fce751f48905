/// Proves that the linked code of generated functions gives C's result for every input. Each
/// expression is made together with its meaning, which owes nothing to the compiler.
#include "backend/core/simulator.h"
#include "tests/support/workspace.h"
#include "tests/symbolic/symbolic_core.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include <random>

namespace brisk::test {

namespace {

constexpr int variableCount = 3, widest = 32;
/// Each variable has four bytes of input, and four of output.
constexpr unsigned inputAddress = 0xc000, outputAddress = 0xc100, doneAddress = 0xc200;

struct IntegerType {
  const char* name;
  int bits;
  bool isSigned;
};
/// In the order in which the usual arithmetic conversions prefer them.
constexpr auto integerTypes = std::to_array<IntegerType>({{"unsigned char", 8, false},
                                                          {"signed char", 8, true},
                                                          {"int", 16, true},
                                                          {"unsigned", 16, false},
                                                          {"long", 32, true},
                                                          {"unsigned long", 32, false}});
constexpr const IntegerType* intType = &integerTypes[2];

/// C text and its value. That has the widest width, extended as its type says.
struct Term {
  Term(std::string text, const IntegerType* type, const bvec& whole)
      : text(std::move(text)), type(type), value(whole) {
    for (int bit = type->bits; bit < widest; ++bit)
      value.set(bit, type->isSigned ? whole[type->bits - 1] : bddfalse);
  }
  [[nodiscard]] bdd isTrue() const { return value != bvec(widest, 0); }
  [[nodiscard]] const IntegerType* promoted() const { return std::max(type, intType); }
  [[nodiscard]] Term as(const IntegerType* other) const { return {text, other, value}; }

  std::string text;
  const IntegerType* type;
  bvec value;
};

Term truthValue(std::string text, const bdd& holds) {
  return {std::move(text), intType, bvec_ite(holds, bvec(widest, 1), bvec(widest, 0))};
}

bdd isLess(const Term& a, const Term& b) {
  const bvec bias = bvec(widest, a.type->isSigned ? 1 : 0) << (widest - 1);
  return (a.value ^ bias) < (b.value ^ bias);
}

/// BuDDy's own product with a constant miscounts its references.
bvec multiple(const bvec& value, int count) {
  return count == 1 ? value : value + multiple(value, count - 1);
}

/// Bits of equal weight are neighbours, which keeps the diagrams of sums small.
bvec inputOf(int variable) { return bvec_var(widest, variable, variableCount); }
bvec byteAt(const bvec& value, int index) { return bvec_coerce(8, value >> 8 * index); }

class Subject {
public:
  explicit Subject(unsigned seed) : random_(seed), typeCount_(2 + 2 * below(3)) {
    for (int index = 0; index < variableCount; ++index) {
      const Term& variable =
          variables.emplace_back(fmt::format("v{}", index), anyType(), inputOf(index));
      source += fmt::format("  {0} {1} = *(volatile {0} *){2}U;\n", variable.type->name,
                            variable.text, inputAddress + 4 * index);
    }
    for (unsigned count = 1 + below(2); count != 0; --count)
      addStatement();
    for (int index = 0; index < variableCount; ++index)
      source += fmt::format("  *(volatile {} *){}U = v{};\n", variables[index].type->name,
                            outputAddress + 4 * index, index);
    source = fmt::format("int main(void) {{\n{}  *(volatile char *){}U = 0;\n  return 0;\n}}\n",
                         source, doneAddress);
  }

  std::string source;
  std::vector<Term> variables; ///< With their final values.

private:
  unsigned below(std::size_t limit) { return random_() % limit; }
  const IntegerType* anyType() { return &integerTypes[below(typeCount_)]; }

  Term constant() {
    constexpr std::array edges{0, 1, 1, 2, 3, 7, 15, 127, 128, 254, 255, 256, 1000, -1, -128, -256};
    const int value = edges[below(edges.size())];
    return {fmt::format("({})", value), intType,
            value < 0 ? !bvec(widest, ~value) : bvec(widest, value)};
  }

  Term unary(const Term& a) {
    const int count = 1 + static_cast<int>(below(8));
    const auto with = [&](const char* op) { return fmt::format("({} {} {})", a.text, op, count); };
    const bdd sign = a.type->isSigned ? a.value[widest - 1] : bddfalse;
    const IntegerType* other = anyType();
    switch (below(7)) {
    case 0: return {with("<<"), a.promoted(), a.value << count};
    case 1: return {with(">>"), a.promoted(), bvec_shrfixed(a.value, count, sign)};
    case 2: return {with("*"), a.promoted(), multiple(a.value, count)};
    case 3: return {"(-" + a.text + ")", a.promoted(), bvec(widest, 0) - a.value};
    case 4: return {"~" + a.text, a.promoted(), !a.value};
    case 5: return truthValue("!" + a.text, !a.isTrue());
    default: return {fmt::format("({}){}", other->name, a.text), other, a.value};
    }
  }

  Term binary(const Term& left, const Term& right) {
    const IntegerType* type = std::max(left.promoted(), right.promoted());
    const Term a = left.as(type);
    const Term b = right.as(type);
    const auto with = [&](const char* op) { return fmt::format("({} {} {})", a.text, op, b.text); };
    switch (below(16)) {
    case 0: return {with("&"), type, a.value & b.value};
    case 1: return {with("|"), type, a.value | b.value};
    case 2: return {with("^"), type, a.value ^ b.value};
    case 3: return truthValue(with("<"), isLess(a, b));
    case 4: return truthValue(with(">"), isLess(b, a));
    case 5: return truthValue(with("<="), !isLess(b, a));
    case 6: return truthValue(with(">="), !isLess(a, b));
    case 7: return truthValue(with("=="), a.value == b.value);
    case 8: return truthValue(with("!="), a.value != b.value);
    case 9: return truthValue(with("&&"), a.isTrue() & b.isTrue());
    case 10: return truthValue(with("||"), a.isTrue() | b.isTrue());
    case 11:
    case 12: return {with("-"), type, a.value - b.value};
    default: return {with("+"), type, a.value + b.value};
    }
  }

  Term expression(unsigned depth) {
    if (depth == 0)
      return variables[below(variableCount)];
    const Term left = expression(depth - 1);
    if (below(3) == 0)
      return unary(left);
    return binary(left, below(3) == 0 ? constant() : expression(below(depth)));
  }

  void addStatement() {
    const Term test = below(2) == 0 ? expression(1) : truthValue("1", bddtrue);
    const Term value = expression(1 + below(3));
    Term& target = variables[below(variableCount)];
    source += fmt::format("  if ({}) {} = {};\n", test.text, target.text, value.text);
    target.value = bvec_ite(test.isTrue(), value.as(target.type).value, target.value);
  }

  std::mt19937 random_;
  unsigned typeCount_;
};

/// The inputs for which compiling `source` does not give the subject's results.
bdd faultsOf(const Subject& subject, const std::string& source, const std::string& level) {
  Workspace workspace({{"main.c", source}});
  workspace.succeed("brisk65 -w -t sim6502 -o image main.c " + level);
  SymbolicMemory inputs;
  for (int byte = 0; byte < 4 * variableCount; ++byte)
    inputs[inputAddress + byte] = byteAt(inputOf(byte / 4), byte % 4);

  bdd right = bddfalse;
  const Simulator simulator(workspace.read("image"));
  for (const Path& path : runSymbolically(simulator.core, inputs, doneAddress)) {
    bdd agrees = path.condition;
    for (int index = 0; index < variableCount; ++index)
      for (int byte = 0; byte < subject.variables[index].type->bits / 8; ++byte)
        agrees &= path.written.at(outputAddress + 4 * index + byte) ==
                  byteAt(subject.variables[index].value, byte);
    right |= agrees;
  }
  return !right;
}

struct Diagrams {
  Diagrams() {
    bdd_init(1'000'000, 100'000);
    bdd_gbc_hook(nullptr);
    bdd_setvarnum(widest * variableCount);
  }
  Diagrams(const Diagrams&) = delete;
  Diagrams& operator=(const Diagrams&) = delete;
  ~Diagrams() { bdd_done(); }
};

void prove(unsigned firstSeed, unsigned count) {
  for (unsigned seed = firstSeed; seed < firstSeed + count; ++seed) {
    const Subject subject(seed);
    for (const std::string level : {"-O0", "-O2", "-O3", "-Oz"}) {
      CAPTURE(seed, level, subject.source);
      CHECK_NOTHROW([&] { CHECK(bdd_satcount(faultsOf(subject, subject.source, level)) == 0); }());
    }
  }
}

} // namespace

TEST_CASE_METHOD(Diagrams, "linked code gives C's result for every input") { prove(1, 25); }

TEST_CASE_METHOD(Diagrams, "so do many more functions, from --rng-seed on", "[.long]") {
  prove(Catch::rngSeed(), 250);
}

TEST_CASE_METHOD(Diagrams, "a fault on one input in four billion is found") {
  const Subject subject(1);
  std::string source = subject.source;
  source.insert(source.find("  *(volatile char *)"),
                fmt::format("if (*(volatile long *){}U == 0x12345678) ++*(char *){}U;\n",
                            inputAddress, outputAddress));
  CHECK(faultsOf(subject, source, "-O2").id() == (inputOf(0) == bvec(widest, 0x12345678)).id());
}

} // namespace brisk::test
