#include "ir/fold.h"
#include "ir/interpreter/arithmetic.h"
#include "ir/interpreter/meaning.h"
#include "tests/support/ir_text.h"

#include <random>

using namespace brisk;

namespace {

std::string programOf(const std::string& body) {
  return "declare i16 @putchar(i16)\ndeclare void @elsewhere()\n@flag = global i8 7\n"
         "define i16 @main() {\nentry:\n" +
         body + "\n}";
}

std::string faultOf(const std::string& body) {
  Context context;
  const Meaning meaning(*parseText(context, programOf(body)), 10'000'000);
  return meaning.fault() ? meaning.fault()->message : "none";
}

} // namespace

TEST_CASE("host arithmetic agrees with exact folding", "[interpreter]") {
  const unsigned bits = GENERATE(1, 8, 16, 24, 32, 64);
  const interpreter::Bits mask = ~interpreter::Bits{0} >> (64 - bits);
  std::mt19937_64 random(bits);
  const auto operand = [&] {
    const interpreter::Bits edges[] = {0, 1, mask, mask / 2, mask / 2 + 1, random(), random() % 70};
    return edges[random() % std::size(edges)] & mask;
  };
  for (auto op = Op::Add; op <= Op::SGe; op = static_cast<Op>(static_cast<int>(op) + 1)) {
    const interpreter::Step step{
        .op = op, .bits = std::uint8_t(bits), .mask = isComparison(op) ? 1 : mask};
    for (int round = 0; round < 300; ++round) {
      const auto a = operand();
      const auto b = classOf(op) == OpClass::Shift ? operand() & 0xff : operand();
      CAPTURE(nameOf(op), bits, a, b);
      REQUIRE((compute(step, a, b) & step.mask) ==
              evaluateBinary(op, bits, a, b).value_or(0).get_ui());
    }
  }
}

TEST_CASE("phis take their inputs all at once", "[interpreter]") {
  Context context;
  const Meaning meaning(*parseText(context, programOf(R"(jump label %loop
    loop:
      %a = phi i16 [65, %entry], [%b, %loop]
      %b = phi i16 [66, %entry], [%a, %loop]
      %n = phi i8 [253, %entry], [%next, %loop]
      call i16 @putchar(%a)
      %next = add %n, 1
      switch %next, label %loop, [0, %done]
    done:
      return %b)")));
  CHECK(meaning.output() == "ABA");
  CHECK(meaning.status() == 66);
}

TEST_CASE("a program that cannot go on says why", "[interpreter]") {
  using Catch::Contains;
  CHECK_THAT(faultOf("unreachable"), Contains("marked unreachable"));
  CHECK_THAT(faultOf("jump label %a\na:\njump label %a"), Contains("too long"));
  CHECK_THAT(faultOf("call void @elsewhere()\nunreachable"), Contains("'elsewhere' is not in"));
  CHECK_THAT(faultOf("call void 0xffd2()\nunreachable"), Contains("no function"));
  CHECK_THAT(faultOf("alloca i16\ncall i16 @main()\nunreachable"), Contains("stack overflowed"));
  CHECK_THAT(faultOf("load i8, @flag bounds(-1, 6)\nreturn i16 0"), Contains("outside its bounds"));
  CHECK(faultOf("load i8, @flag bounds(-1, 7, zeros 8)\nreturn i16 0") == "none");
}

TEST_CASE("each kind of change in meaning is noticed", "[interpreter]") {
  const auto [before, after, difference] = GENERATE(table<std::string, std::string, std::string>({
      {"call i16 @putchar(i16 65)", "call i16 @putchar(i16 66)", "the output now differs"},
      {"", "return i16 1\nrest:", "the exit status is now 1"},
      {"store 0xd020, i8 1", "store 0xd020, i8 2", "writes to fixed addresses"},
      {"load volatile i8, @flag", "", "volatile accesses"},
      {"", "unreachable\nrest:", "the program now stops"},
  }));
  Context context;
  const auto original = parseText(context, programOf(before + "\nreturn i16 0"));
  const Meaning meaning(*original);
  CHECK(meaning.differenceFrom(*original).empty());
  CHECK_THAT(meaning.differenceFrom(*parseText(context, programOf(after + "\nreturn i16 0"))),
             Catch::Contains(difference));
}
