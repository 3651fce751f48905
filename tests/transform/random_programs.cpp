#include "ir/interpreter/interpreter.h"
#include "ir/verifier.h"
#include "tests/transform/random_program.h"
#include "transform/pipeline.h"

#include <catch2/catch.hpp>

#include <random>
#include <sstream>

using namespace brisk;

namespace {

std::string outcomeOf(const Module& module) {
  std::stringstream unused;
  const RunResult result = interpret(module, {unused, unused, unused, {}, 2'000'000});
  return result.fault ? result.fault->message
                      : fmt::format("status {}, trace {}", result.status, result.trace);
}

void checkMeaningIsKept(unsigned seed, Level level, PipelineOptions options = {}) {
  Context context;
  Module module(context);
  addRandomProgram(module, seed);
  REQUIRE(!verify(module));
  const std::string expected = outcomeOf(module);
  REQUIRE_THAT(expected, Catch::StartsWith("status"));

  Diagnostics diagnostics;
  PassContext passContext{level, diagnostics};
  std::string firstWrong;
  options.verify = true;
  options.afterPass = [&](std::string_view pass, const Module& changed) {
    if (firstWrong.empty() && outcomeOf(changed) != expected)
      firstWrong = pass;
  };
  CAPTURE(seed);
  CHECK_NOTHROW(optimise(module, passContext, options));
  CAPTURE(firstWrong);
  CHECK(firstWrong.empty());
}

void checkLevels(unsigned first, unsigned count) {
  for (unsigned seed = first; seed < first + count; ++seed)
    checkMeaningIsKept(seed, std::array{Level::O2, Level::O3, Level::Oz}[seed % 3]);
}

void checkShuffledPasses(unsigned first, unsigned count) {
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::vector<std::string> passes{"promote",      "simplify",     "simplify",         "simplify",
                                    "control-flow", "control-flow", "number-values",    "propagate",
                                    "propagate",    "dead-code",    "thread",           "thread",
                                    "narrow",       "narrow",       "bound-subscripts", "sink",
                                    "merge-tails",  "inline-small", "mark-private",     "clean-up"};
    std::shuffle(passes.begin() + seed % 2, passes.end(), std::mt19937(seed));
    checkMeaningIsKept(seed, Level::O3, {.passes = passes});
  }
}

} // namespace

TEST_CASE("each level keeps the meaning of random programs") { checkLevels(0, 45); }

TEST_CASE("scalar passes keep the meaning of random programs in any order") {
  checkShuffledPasses(0, 150);
}

TEST_CASE("many more random programs, chosen by --rng-seed", "[.long]") {
  checkLevels(Catch::rngSeed() * 10000, 500);
  checkShuffledPasses(Catch::rngSeed() * 10000, 2000);
}
