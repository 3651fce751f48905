#include "ir/interpreter/meaning.h"
#include "ir/verifier.h"
#include "tests/transform/random_program.h"
#include "transform/pipeline.h"

#include <catch2/catch.hpp>

#include <random>

using namespace brisk;

namespace {

void checkMeaningIsKept(unsigned seed, Level level, PipelineOptions options = {}) {
  Context context;
  Module module(context);
  addRandomProgram(module, seed);
  REQUIRE(!verify(module));
  const Meaning meaning(module);
  REQUIRE(!meaning.fault());

  Diagnostics diagnostics;
  PassContext passContext{level, diagnostics};
  std::string firstWrong;
  options.verify = true;
  options.afterPass = [&](std::string_view pass, const Module& changed) {
    if (firstWrong.empty() && !meaning.differenceFrom(changed).empty())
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
    std::vector<std::string> passes{
        "promote",      "simplify",      "simplify",    "simplify",     "control-flow",
        "control-flow", "number-values", "propagate",   "propagate",    "dead-code",
        "thread",       "thread",        "narrow",      "narrow",       "bound-subscripts",
        "sink",         "merge-tails",   "merge-heads", "inline-small", "mark-private",
        "clean-up"};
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
