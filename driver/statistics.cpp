#include "driver/statistics.h"

#include <algorithm>

namespace brisk {

Statistics::Timer::~Timer() {
  Step& step = statistics_.step(step_);
  step.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  ++step.runs;
}

Statistics::Step& Statistics::step(std::string_view name) {
  const auto found = std::ranges::find(steps_, name, &Step::name);
  return found != steps_.end() ? *found : steps_.emplace_back(Step{std::string(name)});
}

void Statistics::add(std::span<const PassTime> passes) {
  for (const PassTime& pass : passes) {
    Step& sum = step(pass.pass);
    sum.seconds += pass.seconds;
    sum.runs += pass.runs;
    sum.changes = sum.changes.value_or(0) + pass.changes;
  }
}

void Statistics::add(const std::map<std::string, long>& counters) {
  for (const auto& [name, count] : counters)
    counters_[name] += count;
}

std::string Statistics::print() const {
  std::string text = fmt::format("{:>9} {:>6} {:>8}  step\n", "ms", "runs", "changes");
  double total = 0;
  for (const Step& step : steps_) {
    text += fmt::format("{:9.1f} {:6} {:>8}  {}\n", step.seconds * 1000, step.runs,
                        step.changes ? std::to_string(*step.changes) : "", step.name);
    total += step.seconds;
  }
  text += fmt::format("{:9.1f} {:15}  total\n\n", total * 1000, "");
  for (const auto& [name, count] : counters_)
    text += fmt::format("{:9}  {}\n", count, name);
  return text;
}

} // namespace brisk
