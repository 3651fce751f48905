#include "ir/interpreter/meaning.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace brisk {

Meaning::Meaning(const Module& module, std::uint64_t stepLimit) {
  std::istringstream input;
  std::ostringstream output;
  result_ = interpret(module, {input, output, output, {"program"}, stepLimit});
  output_ = output.str();
}

std::string Meaning::differenceFrom(const Module& changed) const {
  // A pass may lengthen a run, as by turning a library call into a loop, but not without end.
  constexpr std::uint64_t mostSlowdown = 20, spareSteps = 10'000'000;
  const Meaning now(changed, mostSlowdown * result_.steps + spareSteps);
  if (now.fault())
    return "the program now stops: " + now.fault()->message;
  if (now.output_ != output_) {
    const auto differs = std::ranges::mismatch(output_, now.output_).in1;
    return fmt::format("the output now differs from line {} on",
                       1 + std::count(output_.begin(), differs, '\n'));
  }
  if (now.status() != status())
    return fmt::format("the exit status is now {} rather than {}", now.status(), status());
  if (now.result_.trace != result_.trace)
    return "the volatile accesses, or the writes to fixed addresses, now differ";
  return {};
}

} // namespace brisk
