#include "ir/text/printer.h"
#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>

namespace brisk {

namespace {

using Catch::Contains;

std::string lowered(const std::string& source) {
  const Compiled compiled(source);
  INFO(compiled.messages());
  REQUIRE(compiled.module != nullptr);
  return printModule(*compiled.module);
}

unsigned countFlagged(const std::string& source, Flag flag) {
  const Compiled compiled(source);
  REQUIRE(compiled.module != nullptr);
  return std::ranges::count_if(
      compiled.module->find("f")->as<Function>()->instructions(),
      [&](const Instruction* instruction) { return instruction->has(flag); });
}

} // namespace

TEST_CASE("instructions carry what only the source knows") {
  const auto [body, flag, count] = GENERATE(table<std::string, Flag, unsigned>({
      {"p->inner[i] = 0;", Flag::Inside, 1},
      {"p->trailing[i] = 0;", Flag::Inside, 0},
      {"*(p->inner + i) = 0;", Flag::Inside, 0},
      {"++i; i--; i += 1;", Flag::Increment, 2},
      {"port; port = i; port |= 1;", Flag::Volatile, 4},
      {"*p = *(volatile struct S *)p;", Flag::Volatile, 1},
      {"while (--i);", Flag::Delay, 1},
      {"for (i = 0; i < 9; ++i) {} i = 0; port = i;", Flag::Delay, 1},
      {"for (i = 0; i < 9; ++i) {} port = i;", Flag::Delay, 0},
      {"while (port) --i;", Flag::Delay, 0},
  }));
  CAPTURE(body);
  CHECK(countFlagged("struct S { char inner[4], trailing[4]; }; volatile char port;"
                     "void f(struct S *p, int i) {" +
                         body + "}",
                     flag) == count);
}

TEST_CASE("a bit-field's access touches only its own bytes") {
  const std::string text =
      lowered("struct { unsigned low : 8, mode : 3; } r; void f(void) { r.mode = 1; }");
  CHECK_THAT(text, Contains("load i8, @r+1") && Contains("store @r+1, i8"));
}

TEST_CASE("small structs travel as integers, and large ones through pointers") {
  const std::string text = lowered("struct S { char c[3]; }; struct L { char c[5]; };"
                                   "struct S small(struct S s) { return s; }"
                                   "struct L large(struct L l) { return l; }");
  CHECK_THAT(text, Contains("i24 @small(i24 %s)") && Contains("void @large(%L* %result, %L* %l)"));
}

TEST_CASE("an inline definition stays in its file unless it is declared extern") {
  const Compiled compiled("inline int a(void) { return 1; } inline int b(void) { return a(); }"
                          "extern int b(void);");
  CHECK(compiled.module->find("a")->linkage == Linkage::Internal);
  CHECK(compiled.module->find("b")->linkage == Linkage::Exported);
}

TEST_CASE("neighbouring asm statements and their labels become one text") {
  const Compiled compiled(
      R"(char x; void f(void) { asm("ldx #%b", 2); a: asm("dec %v,x ; c", x); asm("bne %g", a); })");
  CHECK(compiled.module->find("f.asm")->as<Function>()->assembly ==
        "ldx #$02\n@label1_%=:\ndec %{0},x \nbne @label1_%=\n");
  CHECK(compiled.module->find("f")->as<Function>()->has(Trait::Assembly));
}

TEST_CASE("assembly cannot take the address of a label beyond C code") {
  const Compiled compiled(
      R"(char x; void f(void) { asm("inc patch+1"); ++x; asm("patch: lda #0"); })");
  CHECK(compiled.module == nullptr);
  CHECK_THAT(compiled.messages(), Contains("so it can only jump there"));
}

} // namespace brisk
