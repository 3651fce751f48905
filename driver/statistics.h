/// What `--stats` shows: where the time went, and what the passes counted.
#pragma once

#include "transform/pipeline.h"

#include <chrono>

namespace brisk {

class Statistics {
public:
  /// Charges the time until it is destroyed to one step.
  class Timer {
  public:
    Timer(Statistics& statistics, std::string step)
        : statistics_(statistics), step_(std::move(step)) {}
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

  private:
    Statistics& statistics_;
    std::string step_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

  [[nodiscard]] Timer time(std::string step) { return {*this, std::move(step)}; }
  void add(std::span<const PassTime> passes);
  void add(const std::map<std::string, long>& counters);

  [[nodiscard]] std::string print() const;

private:
  struct Step {
    std::string name;
    double seconds = 0;
    unsigned runs = 0;
    std::optional<unsigned> changes; ///< Of a pass.
  };
  Step& step(std::string_view name);

  std::vector<Step> steps_; ///< In the order that they first ran.
  std::map<std::string, long> counters_;
};

} // namespace brisk
