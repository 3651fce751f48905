#include "ir/verifier.h"
#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>

#include <filesystem>
#include <random>
#include <sstream>

namespace brisk {

namespace {

std::vector<std::string> casesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".c")
      paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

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

std::string repeated(std::string_view text, unsigned count) {
  std::string all;
  while (count-- > 0)
    all += text;
  return all;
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

TEST_CASE("long chains within the limits compile") {
  const std::string source = GENERATE("int f(int x) { return x" + repeated("+x", 2000) + "; }",
                                      "void f(int x) { " + repeated("if (x) ; else ", 2000) + "; }",
                                      "int x = 0" + repeated("+1", 20000) + ";");
  CHECK(Compiled(source).module != nullptr);
}

TEST_CASE("damaged programs give either valid IR or an error") {
  std::vector<std::string> paths = casesIn("tests/frontend/diagnostics");
  std::ranges::copy(casesIn("tests/programs/language"), std::back_inserter(paths));
  std::mt19937 random(Catch::rngSeed());
  for (const std::string& path : paths) {
    Context context;
    Diagnostics ignored;
    std::string source = readFile(path).value();
    for (std::size_t at = 0; (at = source.find("#include <")) != std::string::npos;)
      source.replace(at, 2, "//");
    const FileId file = context.sources.add(path, source);
    const Preprocessed text = preprocess(file, {}, {}, context.sources, ignored);
    std::vector<std::size_t> plain;
    for (std::size_t index = 0; index < text.tokens.size(); ++index)
      if (text.tokens[index].kind < TokenKind::Pragma)
        plain.push_back(index);
    for (unsigned trial = 0; trial < 40; ++trial) {
      std::vector<Token> tokens = text.tokens;
      for (unsigned change = 0; change <= trial % 3; ++change)
        tokens[plain[random() % plain.size()]] = text.tokens[plain[random() % plain.size()]];
      CAPTURE(path, trial);
      Diagnostics diagnostics;
      const auto module = compileTokens(tokens, {}, context, diagnostics);
      CHECK((module == nullptr) == diagnostics.hasErrors());
      if (const auto fault = module ? verify(*module) : std::nullopt)
        FAIL(fault->message);
    }
  }
}

} // namespace brisk
