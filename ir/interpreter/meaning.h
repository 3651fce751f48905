/// Checks that changes to a program keep its meaning: its exit status, its output, its volatile
/// accesses and its writes to fixed addresses, when it runs with no input.
#pragma once

#include "ir/interpreter/interpreter.h"

namespace brisk {

class Meaning {
public:
  /// Runs the program.
  explicit Meaning(const Module& module, std::uint64_t stepLimit = defaultStepLimit);

  /// Present if the program could not be run to its end, so that there is nothing to compare.
  [[nodiscard]] const std::optional<RunResult::Fault>& fault() const { return result_.fault; }
  [[nodiscard]] unsigned status() const { return result_.status; }
  [[nodiscard]] const std::string& output() const { return output_; }

  /// Runs the changed program, and says how it differs. Empty if it does not.
  [[nodiscard]] std::string differenceFrom(const Module& changed) const;

private:
  static constexpr std::uint64_t defaultStepLimit = 1'000'000'000;

  RunResult result_;
  std::string output_;
};

} // namespace brisk
