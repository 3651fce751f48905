#include "ir/interpreter/meaning.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"
#include "tests/transform/random_program.h"
#include "transform/pipeline.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <span>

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

/// Those named more than once have most to do after others.
constexpr std::array scalarPasses{
    "promote",      "simplify",      "simplify",    "simplify",     "control-flow",
    "control-flow", "number-values", "propagate",   "propagate",    "dead-code",
    "thread",       "thread",        "narrow",      "narrow",       "bound-subscripts",
    "sink",         "merge-tails",   "merge-heads", "inline-small", "mark-private",
    "clean-up"};
constexpr std::array memoryPasses{"mark-private",
                                  "promote",
                                  "clean-up",
                                  "clean-up",
                                  "block-operations",
                                  "forward-loads",
                                  "forward-loads",
                                  "overwritten-stores",
                                  "phi-cycles",
                                  "reuse-calls",
                                  "program-values",
                                  "program-values",
                                  "unneeded",
                                  "scratch",
                                  "unwanted-bytes",
                                  "narrow-interfaces",
                                  "narrow",
                                  "fixed-arguments",
                                  "static-locals",
                                  "specialise",
                                  "tables"};

/// In every other program the first pass stays first, since the rest do little without it.
void checkShuffled(std::span<const char* const> passes, unsigned first, unsigned count) {
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::vector<std::string> order(std::from_range, passes);
    std::shuffle(order.begin() + seed % 2, order.end(), std::mt19937(seed));
    CAPTURE(order);
    checkMeaningIsKept(seed, Level::O3, {.passes = order});
  }
}

std::string optimised(unsigned seed, const PipelineOptions& options) {
  Context context;
  Module module(context);
  addRandomProgram(module, seed);
  Diagnostics diagnostics;
  PassContext passContext{Level::O2, diagnostics};
  optimise(module, passContext, options);
  return printModule(module);
}

} // namespace

TEST_CASE("each level keeps the meaning of random programs") { checkLevels(0, 45); }

TEST_CASE("scalar passes keep the meaning of random programs in any order") {
  checkShuffled(scalarPasses, 0, 150);
}

TEST_CASE("memory and interprocedural passes keep the meaning in any order") {
  checkShuffled(memoryPasses, 0, 100);
}

TEST_CASE("watching the passes does not change their result") {
  const unsigned seed = GENERATE(range(0U, 6U));
  CHECK(optimised(seed, {}) == optimised(seed, {.afterPass = [](auto, const auto&) {}}));
}

TEST_CASE("many more random programs, chosen by --rng-seed", "[.long]") {
  checkLevels(Catch::rngSeed() * 10000, 500);
  checkShuffled(scalarPasses, Catch::rngSeed() * 10000, 2000);
  checkShuffled(memoryPasses, Catch::rngSeed() * 10000, 2000);
}
