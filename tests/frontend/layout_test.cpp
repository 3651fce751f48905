#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>

namespace brisk {

namespace {

using Bytes = std::vector<std::uint8_t>;

/// The initial content of the variable `x`.
Bytes contentOf(const std::string& source, const LanguageOptions& options = {}) {
  const Compiled compiled(source, options);
  INFO(source << "\n" << compiled.messages());
  REQUIRE(compiled.module != nullptr);
  const auto bytes = compiled.module->find("x")->as<Variable>()->bytes();
  return {bytes.begin(), bytes.end()};
}

constexpr Flavour debian = Flavour::Debian;
constexpr Flavour head = Flavour::Head;

} // namespace

TEST_CASE("sizes follow each flavour of cc65") {
  const auto [type, inDebian, inHead] = GENERATE(table<std::string, int, int>({
      {"struct { unsigned a : 1; }", 1, 1},
      {"struct { unsigned a : 3; char c; }", 3, 2},
      {"struct { unsigned a : 12, b : 12; }", 4, 3},
      {"struct { unsigned a : 4, : 0, b : 4; }", 3, 2},
      {"struct { unsigned a : 7, b : 7, c : 7; }", 3, 3},
      {"struct { long a : 8, b : 24; }", 4, 4},
      {"struct { unsigned a : 3; long long b : 62, c : 2; }", 10, 9},
      {"struct { char c; long l; int i[]; }", 5, 5},
      {"union { char c[3]; int i; }", 3, 3},
      {"enum { a = 255 }", 2, 1},
      {"enum { a = -128, b = 127 }", 2, 1},
      {"enum { a = -1, b = 128 }", 2, 2},
      {"enum { a = 0xFFFF }", 2, 2},
      {"enum { a = 0x10000 }", 4, 4},
  }));
  const std::string source = "char x = sizeof(" + type + ");";
  CHECK(contentOf(source, {debian})[0] == inDebian);
  CHECK(contentOf(source, {head})[0] == inHead);
}

TEST_CASE("bit-fields straddle a word only in cc65's git head") {
  const std::string source = "struct { unsigned a : 7, b : 7, c : 7; } x = {1, 1, 1};";
  CHECK(contentOf(source, {debian}) == Bytes{0x81, 0x00, 0x01});
  CHECK(contentOf(source, {head}) == Bytes{0x81, 0x40, 0x00});
}

TEST_CASE("only Debian's cc65 translates numeric escapes") {
  const std::string source = "#pragma charmap(0x41, 0xC1)\nchar x[] = \"A\\x41\";";
  CHECK(contentOf(source, {debian}) == Bytes{0xC1, 0xC1, 0});
  CHECK(contentOf(source, {head}) == Bytes{0xC1, 0x41, 0});
}

TEST_CASE("a void object packs its values at their own sizes") {
  CHECK(contentOf("void x = {(char)1, 2, 3L};") == Bytes{1, 2, 0, 3, 0, 0, 0});
}

TEST_CASE("floats are rounded to binary32") {
  CHECK(contentOf("double x = 0.1;") == Bytes{0xCD, 0xCC, 0xCC, 0x3D});
  CHECK(contentOf("float x = -0x1.8p1 / 2;") == Bytes{0x00, 0x00, 0xC0, 0xBF});
}

TEST_CASE("pragmas choose segments") {
  const Compiled compiled(R"(
    #pragma bss-name(push, "ZEROPAGE")
    char fast, later;
    char later = 1;
    #pragma bss-name(pop)
    char plain;
    #pragma data-name("SAVED")
    #pragma rodata-name("BANK1")
    #pragma code-name(push, "BANK2")
    char saved = 0;
    const char table[] = {1};
    void banked(void) {}
    #pragma code-name("CODE")
    void fixed(void) {}
    extern char imported;
    #pragma zpsym("imported")
    char *use = &imported;
  )");
  REQUIRE(compiled.messages().empty());
  const auto segmentOf = [&](const char* name) { return compiled.module->find(name)->segment; };
  CHECK(segmentOf("fast") == "ZEROPAGE");
  CHECK(segmentOf("plain").empty());
  CHECK(segmentOf("saved") == "SAVED");
  CHECK(segmentOf("table") == "BANK1");
  CHECK(segmentOf("banked") == "BANK2");
  CHECK(segmentOf("fixed").empty());
  CHECK(compiled.module->find("fast")->isZeroPage());
  CHECK(compiled.module->find("imported")->isZeroPage());
  CHECK_FALSE(compiled.module->find("later")->isZeroPage());
  CHECK_FALSE(compiled.module->find("plain")->isZeroPage());
}

} // namespace brisk
