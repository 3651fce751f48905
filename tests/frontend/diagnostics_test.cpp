#include "ir/diagnostic_printer.h"
#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>

#include <sstream>

namespace brisk {

namespace {

/// By line, what follows each `// error: ` or `// warning: `, severity included.
std::multimap<unsigned, std::string> expectationsIn(const std::string& source) {
  std::multimap<unsigned, std::string> expected;
  std::istringstream lines(source);
  unsigned number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    for (std::size_t start = line.find("// "); start != std::string::npos;) {
      const std::size_t end = line.find(" // ", start);
      const std::string comment = line.substr(start + 3, end - start - 3);
      if (comment.starts_with("error: ") || comment.starts_with("warning: "))
        expected.emplace(number, comment);
      start = end == std::string::npos ? end : end + 1;
    }
  }
  return expected;
}

} // namespace

TEST_CASE("each file draws the messages that its comments begin, and no others") {
  const std::string path = GENERATE(from_range(casesIn("tests/frontend/diagnostics")));
  const std::string source = readFile(path).value();
  auto expected = expectationsIn(source);
  const Compiled compiled(source, {.standsInForCc65 = true});
  for (const Diagnostic& diagnostic : compiled.diagnostics.all()) {
    const std::string text =
        (diagnostic.severity == Severity::Error ? "error: " : "warning: ") + diagnostic.message;
    const auto [first, last] = expected.equal_range(diagnostic.where.line);
    const auto match = std::find_if(
        first, last, [&](const auto& entry) { return text.starts_with(entry.second); });
    if (match == last)
      FAIL_CHECK(path << ":" << diagnostic.where.line << ": unexpected " << text);
    else
      expected.erase(match);
  }
  for (const auto& [line, text] : expected)
    FAIL_CHECK(path << ":" << line << ": missing " << text);
  CHECK((compiled.module == nullptr) == compiled.diagnostics.hasErrors());
}

TEST_CASE("a message about an operator underlines its operands") {
  const auto [statement, marks] = GENERATE(table<std::string, std::string>({
      {"i = (i + 1) * s;", "    ~~~~~~~ ^ ~"},
      {"f(i << 2 == s);", "  ~~~~~~ ^~ ~"},
      {"p = 300 * 300 && s.x;", "    ~~~ ^ ~~~"},
      {"p = i + 1;", "    ~ ^ ~"},
      {"i = i ? s : *p;", "      ^ ~   ~~"},
      {"s += i;", "~ ^~ ~"},
      {"(&s)->y = 0;", "~~~~  ^"},
  }));
  const Compiled compiled("struct { int x; } s; int i, *p; void f(int n) {\n" + statement + "\n}");
  CHECK_THAT(DiagnosticPrinter(compiled.context.sources).render(compiled.diagnostics, {}),
             Catch::Contains("| " + statement + "\n      | " + marks + "\n"));
}

TEST_CASE("a static sum that may carry out of an address is refused") {
  CHECK(Compiled("char a[4]; long x = (long)a + 0xC000;").module == nullptr);
}

TEST_CASE("nesting past a limit is one located error") {
  constexpr unsigned many = 20000;
  const std::string source =
      GENERATE("int x = " + repeated("(", many) + "1" + repeated(")", many) + ";",
               "int x = " + repeated("{", many) + "1" + repeated("}", many) + ";",
               "int " + repeated("*", many) + "x;", "int x" + repeated("[1]", many) + ";",
               "int f(int x) { return x" + repeated("+x", many) + "; }",
               "int f(int x) { return " + repeated("!", many) + "x; }",
               "void f(int x) { " + repeated("if (x) ; else ", many) + "; }",
               "void f(void) " + repeated("{", many) + repeated("}", many));
  const Compiled compiled(source);
  REQUIRE(compiled.diagnostics.all().size() == 1);
  CHECK_THAT(compiled.messages(), Catch::Contains("nest more than"));
  CHECK(compiled.diagnostics.all().front().where.isKnown());
}

TEST_CASE("types that double at each step take no time") {
  const auto doubled = [](std::string_view pattern, char name) {
    std::string source;
    for (unsigned step = 0; step < 60; ++step)
      source += fmt::format(fmt::runtime(pattern), name, step, step + 1);
    return source;
  };
  const auto* unions = "typedef union {{ {0}{1} a, b; }} {0}{2};";
  CHECK(Compiled("typedef int t0, u0;" + doubled(unions, 't') + doubled(unions, 'u') +
                 "t60 *p; u60 *q; void f(void) { p = q; }")
            .messages()
            .empty());
  CHECK(Compiled("typedef struct {} t0;" +
                 doubled("typedef struct {{ {0}{1} a, b; }} {0}{2};", 't') +
                 "struct { t60 empty; int x; } s = {1};")
            .module != nullptr);
  CHECK(Compiled("typedef int t0;" + doubled("typedef void {0}{2}({0}{1} *, {0}{1} *);", 't'))
            .messages() == "this type has more than 16384 parts\n");
}

TEST_CASE("long chains within the limits compile") {
  const std::string source = GENERATE("int f(int x) { return x" + repeated("+x", 2000) + "; }",
                                      "void f(int x) { " + repeated("if (x) ; else ", 2000) + "; }",
                                      "int x = 0" + repeated("+1", 20000) + ";");
  CHECK(Compiled(source).module != nullptr);
}

} // namespace brisk
