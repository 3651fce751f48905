#include "frontend/preprocessor/preprocessor.h"
#include "ir/diagnostic_printer.h"
#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>

#include <random>

using namespace brisk;
using Catch::Contains;

namespace {

struct Outcome {
  std::string tokens; ///< With one space between them.
  std::string printed;
  std::string messages;
  std::string predefinedMacros, userMacros;
};

Outcome run(const std::string& source, const LanguageOptions& language = {},
            PreprocessorOptions options = {}) {
  Sources sources;
  Diagnostics diagnostics;
  options.includePaths = {"tests/frontend/headers/first"};
  options.systemPaths = {"tests/frontend/headers/second"};
  const FileId file = sources.add("test.c", normaliseSource(source));
  const Preprocessed result = preprocess(file, options, language, sources, diagnostics);
  Outcome outcome{.printed = printTokens(result.tokens),
                  .messages = DiagnosticPrinter(sources).render(diagnostics, {}),
                  .predefinedMacros = result.predefinedMacros,
                  .userMacros = result.userMacros};
  for (const Token& token : result.tokens)
    if (!token.text.empty())
      outcome.tokens.append(outcome.tokens.empty() ? "" : " ").append(token.text);
  return outcome;
}

std::string tokensOf(const std::string& source) {
  const Outcome outcome = run(source);
  CHECK(outcome.messages.empty());
  return outcome.tokens;
}

bool holds(const std::string& condition, const std::string& before = "") {
  return tokensOf(before + "\n#if " + condition + "\nyes\n#endif\n") == "yes";
}

} // namespace

TEST_CASE("tokens are as long as they can be", "[preprocessor]") {
  CHECK(tokensOf("a+++++b<<=1.e+x..5 L'a' L\"\\\"\"") == "a ++ ++ + b <<= 1.e+x..5 L'a' L\"\\\"\"");
  CHECK(tokensOf("<: :> <% %> a/**/b /*/ c */ d // e") == "[ ] { } a b d");
  CHECK(tokensOf("$@ 'x") == "$ @ ' x");
}

TEST_CASE("files from any editor read alike", "[preprocessor]") {
  const std::string source =
      GENERATE(as<std::string>(), "#define A \\\n 1\nA\n", "#define A \\\r\n 1\r\nA\r\n",
               "#define A \\\r 1\rA\r", "\xEF\xBB\xBF#define A 1\nA",
               "#define A 1\r\nA\r\n\x1A\x1A", "#de\\\nfine A \\ \n1 /* \xE9\n */\nA // \\\n2");
  CHECK(tokensOf(source) == "1");
}

TEST_CASE("the macros that stand at the end can be listed", "[preprocessor]") {
  const std::string listed =
      "#define A \n#define B(x,...) #x ## x + __VA_ARGS__\n#define C(rest...) rest\n";
  const Outcome outcome = run("#define Z 1\n" + listed + "#undef Z", {},
                              {.prelude = "#define GIVEN 2\n", .listsMacros = true});
  CHECK(outcome.userMacros == listed);
  CHECK_THAT(outcome.predefinedMacros,
             Catch::StartsWith("#define GIVEN 2\n#define __BRISK65__ 1\n"));
}

TEST_CASE("a device is no header", "[preprocessor]") {
  CHECK_THAT(run("#include \"/dev/null\"").messages, Contains("cannot find the header"));
}

TEST_CASE("trigraphs are replaced only on request", "[preprocessor]") {
  const std::string source = "\"?"
                             "?!\" a?"
                             "?/\nb";
  CHECK(run(source, {}, {.trigraphs = true}).tokens == "\"|\" ab");
  CHECK_THAT(run(source).tokens, Contains("?"
                                          "?!"));
}

TEST_CASE("the standard's examples of rescanning hold", "[preprocessor]") {
  const std::string macros = "#define x 3\n#define f(a) f(x * (a))\n#undef x\n#define x 2\n"
                             "#define g f\n#define z z[0]\n#define h g(~\n#define m(a) a(w)\n"
                             "#define w 0,1\n#define t(a) a\n#define p() int\n#define q(x) x\n"
                             "#define r(x,y) x ## y\n#define str(x) # x\n";
  CHECK(tokensOf(macros + "f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);") ==
        tokensOf("f(2 * (y+1)) + f(2 * (f(2 * (z[0])))) % f(2 * (0)) + t(1);"));
  CHECK(tokensOf(macros + "g(x+(3,4)-w) | h 5) & m\n(f)^m(m);") ==
        tokensOf("f(2 * (2+(3,4)-0,1)) | f(2 * (~ 5)) & f(2 * (0,1))^m(0,1);"));
  CHECK(tokensOf(macros + "p() i[q()] = { q(1), r(2,3), r(4,), r(,5), r(,) }; str(hello) str()") ==
        tokensOf("int i[] = { 1, 23, 4, 5, }; \"hello\" \"\""));
}

TEST_CASE("# and ## follow the standard", "[preprocessor]") {
  const std::string strings = "#define s(x) #x\n#define xs(x) s(x)\n";
  CHECK(tokensOf(strings + R"(s( f("a\0d",  '\4') /* c */ == 0) s(: @\n))") ==
        R"("f(\"a\\0d\", '\\4') == 0" ": @\n")");
  CHECK(tokensOf(strings + "#define hh # ## #\n#define join(c, d) xs(c hh d)\njoin(x, y)") ==
        "\"x ## y\"");
  CHECK(tokensOf(strings + "#define E\n#define B b\nxs(a E+B(B)) s(<: a\nb)") ==
        "\"a +b(b)\" \"<: a b\"");
  CHECK(tokensOf("#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(8,9,) t(,,) a t(,,b)") ==
        "123 45 67 89 a b");
  CHECK(tokensOf("#define AB 1\n#define A 2\n#define c(x,y) x##y\nc(A,B) c(A,) c(a b,c d)") ==
        "1 2 a bc d");
}

TEST_CASE("a variadic macro takes the remaining arguments", "[preprocessor]") {
  CHECK(tokensOf("#define v(a, ...) [a|__VA_ARGS__|#__VA_ARGS__]\nv(1,2, (3,4)) v(1)") ==
        "[ 1 | 2 , ( 3 , 4 ) | \"2, (3,4)\" ] [ 1 | | \"\" ]");
  CHECK(tokensOf("#define p(f, ...) q(f, ## __VA_ARGS__)\np(1) p(1,2)") == "q ( 1 ) q ( 1 , 2 )");
}

TEST_CASE("a macro does not expand within itself", "[preprocessor]") {
  CHECK(tokensOf("#define a b a\n#define b a b\n#define id(x) x\nid(id(a))") == "a b a");
  CHECK(tokensOf("#define f(x) x f\nf(1)(2) f") == "1 f ( 2 ) f");
}

TEST_CASE("directives may stand among arguments", "[preprocessor]") {
  CHECK(tokensOf("#define f(x) [x]\nf(\n#undef f\n#if 0\n1\n#else\n2\n#endif\n) f(3)") ==
        "[ 2 ] f ( 3 )");
}

TEST_CASE("conditions compute in 64 bits", "[preprocessor]") {
  CHECK(holds("1 + 2 * 3 == 7 && 7 / -2 == -3 && -7 % 2 == -1 && (6 ^ 3 | 8 & 12) == 13"));
  CHECK(holds("-1 < 0 && -1 > 0u && 0xFFFF > -1 && 0xFFFFFFFFFFFFFFFF == ~0u"));
  CHECK(holds("1 << 40 == 0x10000000000 && -8 >> 1 == -4 && 1 << 64 == 0 && 0b101 == 05L"));
  CHECK(holds("(1 ? -1 : 0u) > 0 && (0 ? 1 / 0 : 1) && (1 || 1 / 0) && !(0 && 1 % 0)"));
  CHECK(
      holds("defined A && defined(A) && !defined B && !B && D", "#define A\n#define D defined A"));
  CHECK(holds("__has_include(<once.h>) && !__has_include(\"absent.h\")"));
  CHECK(holds(R"('\n' == 10 && '\377' == 255 && L'a' == 97)"));
  CHECK_FALSE(holds("2 <= 1 || 1 >= 2 || 1 != 1"));
}

TEST_CASE("character constants in conditions are translated", "[preprocessor]") {
  LanguageOptions language;
  language.characterMap['a'] = 0x41;
  CHECK(run("#if 'a' == 0x41\nyes\n#endif", language).tokens == "yes");
  CHECK_THAT(tokensOf("#pragma charmap(0x61, 7)\n#if 'a' == 7\nyes\n#endif"), Contains("yes"));
}

TEST_CASE("one group of a conditional is kept", "[preprocessor]") {
  CHECK(tokensOf("#if 0\n#if (\ndon't\n#bad\n#else\na\n#endif\n#elif 1\nb\n#elif 1/0\nc\n"
                 "#else\nd\n#endif\n#ifndef X\ne\n#endif\n#\n") == "b e");
}

TEST_CASE("headers are searched in order", "[preprocessor]") {
  CHECK(tokensOf("#include <layered.h>") == "first second");
  CHECK(tokensOf("#define N <sub/outer.h>\n#include N") == "beside");
  CHECK(tokensOf("#include \"once.h\"\n#include <../second/once.h>") == "once");
}

TEST_CASE("a file in UTF-16 is named as such", "[preprocessor]") {
  CHECK_THAT(run("\xFF\xFE").messages, Contains("test.c:1:1: error: this file is in UTF-16"));
}

TEST_CASE("a file cannot include without end", "[preprocessor]") {
  CHECK_THAT(run(repeated("#include <float.h>\n", 40'000)).messages, Contains("more than 32 MiB"));
}

TEST_CASE("a macro can be saved and brought back", "[preprocessor]") {
  const std::string push = "#pragma push_macro(\"M\")\n";
  const std::string pop = "#pragma pop_macro(\"M\")\n";
  CHECK(tokensOf(push + "#define M 1\n" + push + "#undef M\n#define M 2\nM\n" + pop + "M\n" + pop +
                 "M\n" + pop + "M") == "2 1 M M");
}

TEST_CASE("built-in macros tell the place", "[preprocessor]") {
  CHECK(tokensOf("#define L __LINE__\n__FILE__ \\\nL\n#line 70 \"g.y\"\nL __FILE__") ==
        "\"test.c\" 3 70 \"g.y\"");
  CHECK(tokensOf("__COUNTER__ __COUNTER__ __CC65__") == "0 1 800");
  const std::tm time{.tm_sec = 5, .tm_min = 4, .tm_hour = 3, .tm_mday = 2, .tm_year = 82};
  CHECK(run("__DATE__ __TIME__", {}, {.startTime = time}).tokens == "\"Jan  2 1982\" \"03:04:05\"");
}

TEST_CASE("pragmas reach the parser", "[preprocessor]") {
  const std::string source = "#define S \"X\"\n#define P(x) _Pragma(#x)\n"
                             "#pragma code-name(S)\na P(bss-name(\"B\")) b";
  CHECK(run(source).printed == "#pragma code-name(S)\na\n#pragma bss-name(\"B\")\nb\n");
  CHECK_THAT(run(source, {.flavour = Flavour::Head}).printed, Contains("code-name(\"X\")"));
}

TEST_CASE("printed tokens read back the same", "[preprocessor]") {
  CHECK(run("#define P +\n#define E\nP+ -E- a E\n  b").printed == "+ + - - a\n  b\n");

  std::mt19937 random(1);
  const std::vector<std::string> pieces{"+", "-", "=", "<", ">", ".", "/",  "*",     "&",
                                        "%", ":", "1", "e", "L", "x", "1e", "\"s\"", "'c'"};
  for (int round = 0; round < 200; ++round) {
    std::string source = "#define I(x) x\n";
    for (int count = 0; count < 12; ++count)
      source += "I(" + pieces[random() % pieces.size()] + ")";
    const Outcome outcome = run(source);
    CAPTURE(source, outcome.printed);
    CHECK(tokensOf(outcome.printed) == outcome.tokens);
  }
}

TEST_CASE("bad input gets a located error", "[preprocessor]") {
  const auto [source, message] = GENERATE(table<std::string, std::string>({
      {"a\n /* b", "2:2: error: this comment is never closed"},
      {"#if 1\n", "1:2: error: this '#if' has no '#endif'"},
      {"#endif", "1:2: error: this '#endif' has no '#if'"},
      {"#if 1\n#else\n#elif 1\n#endif", "3:2: error: '#elif' cannot follow '#else'"},
      {"#if 1 +\n#endif", "1:7: error: expected a value"},
      {"#if (1\n#endif", "1:6: error: expected ')'"},
      {"#if 1 2\n#endif", "1:7: error: expected an operator"},
      {"#if 1 / 0\n#endif", "1:7: error: division by zero"},
      {"#if 1.5\n#endif", "1:5: error: '1.5' is not"},
      {"#ifdef\n#endif", "1:2: error: '#ifdef' needs the name of a macro"},
      {"#\\\n  frob", "2:3: error: there is no directive '#frob'"},
      {"#error can't  go on", "1:2: error: #error can't go on"},
      {"#line x", "1:2: error: '#line' takes a line number"},
      {"#include <absent.h>", "1:10: error: cannot find the header 'absent.h'"},
      {"#include <wchar.h>",
       "1:10: error: cannot find the header 'wchar.h', since wide characters are not supported"},
      {"#include <Math.H>", "1:10: error: cannot find the header 'Math.H'; did you mean 'math.h'?"},
      {"#include", "1:2: error: expected \"file\" or <file>"},
      {"#define f(a, a)", "1:14: error: the macro already has a parameter"},
      {"#define f(a", "1:11: error: expected ')'"},
      {"#define f(a) #b", "1:15: error: '#' must be followed by a parameter"},
      {"#define f a ##", "1:13: error: '##' needs a token on each side"},
      {"#define f __VA_ARGS__", "1:11: error: '__VA_ARGS__' needs '...'"},
      {"#define f(a) a\nf(1, 2)", "2:1: error: macro 'f' takes 1 argument, but is given 2"},
      {"#define f(a) a\nf(1", "2:1: error: the arguments of macro 'f' have no closing ')'"},
      {"#define f(a) a ## /\nf(/)", "2:1: error: '##' gives '//', which is not one token"},
      {"#define f(a) #a\nf(\\)", "2:1: error: '#' gives"},
      {"_Pragma(1)", "1:1: error: '_Pragma' takes one string"},
      {"#define A 1\n#define A 2", "2:9: warning: this changes the definition of 'A'"},
  }));
  CHECK_THAT(run(source).messages, Contains("test.c:" + message));
}

TEST_CASE("runaway input meets a limit", "[preprocessor]") {
  CHECK_THAT(run("#include <endless.h>").messages, Contains("nested more than 200 deep"));
  CHECK_THAT(run("#define f(x) x\n" + repeated("f(", 300) + repeated(")", 300)).messages,
             Contains("nested more than 256 deep"));
  CHECK_THAT(run(repeated("_Pragma(", 300)).messages, Contains("nested more than 256 deep"));
  CHECK_THAT(run("#if " + repeated("(-", 9000) + "\n#endif").messages,
             Contains("levels of nesting"));
  CHECK_THAT(
      run("#define c(x) x##x\n#define d(x) c(x)\n" + repeated("d(", 60) + "a" + repeated(")", 60))
          .messages,
      Contains("expand to more than"));
}

TEST_CASE("an error shows the includes and macros behind it", "[preprocessor]") {
  CHECK(run("#define INNER (1 / 0)\n#define OUTER 1 + INNER\n#include <faulty.h>").messages ==
        R"(In file included from test.c:3:
tests/frontend/headers/second/faulty.h:1:5: error: division by zero in this condition
    1 | #if OUTER
      |     ^~~~~
test.c:2:19: note: in the expansion of 'OUTER'
    2 | #define OUTER 1 + INNER
      |                   ^~~~~
test.c:1:18: note: in the expansion of 'INNER'
    1 | #define INNER (1 / 0)
      |                  ^
)");
}
