#include "transform/pass_runner.h"

#include "ir/verifier.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace brisk {

Changed repeat(const PassGroup& group, const std::function<Changed(std::size_t)>& run) {
  auto changed = Changed::No;
  std::size_t idle = 0;
  const std::size_t size = group.members.size();
  for (std::size_t step = 0; step < group.rounds * size && idle < size; ++step) {
    const Changed now = run(step % size);
    idle = now == Changed::Yes ? 0 : idle + 1;
    changed |= now;
  }
  return changed;
}

PassRunner::PassRunner(std::span<const Pass> passes, Module& module, PassContext& context,
                       const PipelineOptions& options)
    : passes_(passes), module_(module), context_(context), options_(options) {
  for (const Pass& pass : passes)
    times_.push_back({pass.name});
  for (Function* function : module.definedFunctions())
    record(*function);
}

Changed PassRunner::run(std::string_view name) {
  const std::size_t index = indexOf(name);
  const Pass& pass = passes_[index];
  if (isSkipped(name))
    return Changed::No;
  if (const auto* group = std::get_if<PassGroup>(&pass.action))
    return runGroup(*group);

  auto changed = Changed::No;
  if (const auto* onModule = std::get_if<ModulePass>(&pass.action))
    changed = runOnModule(index, *onModule);
  else
    for (Function* function : module_.definedFunctions())
      changed |= runOnFunction(index, *function);
  if (changed == Changed::Yes && options_.afterPass)
    options_.afterPass(pass.name, module_);
  return changed;
}

std::vector<PassTime> PassRunner::times() const {
  std::vector<PassTime> used = times_;
  std::erase_if(used, [](const PassTime& time) { return time.runs == 0; });
  return used;
}

std::size_t PassRunner::indexOf(std::string_view name) const {
  const auto pass = std::ranges::find(passes_, name, &Pass::name);
  if (pass == passes_.end())
    throw InternalError(fmt::format("there is no pass named '{}'", name));
  return pass - passes_.begin();
}

bool PassRunner::isSkipped(std::string_view name) const {
  return std::ranges::contains(options_.skipped, name);
}

/// Finishing each function before the next gives the same result, and keeps it in the processor's
/// cache. Whoever watches the passes sees them go over the whole module in turn.
Changed PassRunner::runGroup(const PassGroup& group) {
  std::vector<std::size_t> members;
  for (const std::string_view name : group.members)
    members.push_back(indexOf(name));
  const auto isLocal = [&](std::size_t index) {
    return std::holds_alternative<FunctionPass>(passes_[index].action);
  };
  if (options_.afterPass || !std::ranges::all_of(members, isLocal))
    return repeat(group, [&](std::size_t member) { return run(group.members[member]); });

  auto changed = Changed::No;
  for (Function* function : module_.definedFunctions())
    changed |= repeat(group, [&](std::size_t member) {
      return isSkipped(group.members[member]) ? Changed::No
                                              : runOnFunction(members[member], *function);
    });
  return changed;
}

Changed PassRunner::runOnFunction(std::size_t index, Function& function) {
  if (histories_[&function].settledAt.empty())
    record(function);
  if (histories_[&function].settledAt[index] == histories_[&function].fingerprint)
    return Changed::No;
  return measured(index, &function, [&] {
    const Changed changed = std::get<FunctionPass>(passes_[index].action)(function, context_);
    if (changed == Changed::Yes)
      record(function);
    else
      histories_[&function].settledAt[index] = histories_[&function].fingerprint;
    return changed;
  });
}

Changed PassRunner::runOnModule(std::size_t index, ModulePass pass) {
  return measured(index, nullptr, [&] {
    const Changed changed = pass(module_, context_);
    if (changed == Changed::Yes)
      for (Function* function : module_.definedFunctions())
        record(*function);
    if (const auto fault = options_.verify ? verify(module_) : std::nullopt)
      throw InternalError(fault->message);
    return changed;
  });
}

Changed PassRunner::measured(std::size_t index, const Function* subject,
                             const std::function<Changed()>& work) {
  PassTime& time = times_[index];
  const auto start = std::chrono::steady_clock::now();
  try {
    const Changed changed = work();
    time.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    ++time.runs;
    time.changes += changed == Changed::Yes ? 1 : 0;
    return changed;
  } catch (const std::logic_error& fault) {
    const std::string where =
        subject != nullptr ? fmt::format("function '{}'", subject->name()) : "the program";
    throw InternalError(fmt::format("pass '{}' failed on {}: {}", time.pass, where, fault.what()));
  }
}

void PassRunner::record(Function& function) {
  function.compact();
  if (const auto fault = options_.verify ? verify(function) : std::nullopt)
    throw InternalError(fault->message);
  History& history = histories_[&function];
  if (std::exchange(history.revision, function.revision()) != function.revision())
    history.fingerprint = fingerprintOf(function);
  history.settledAt.resize(passes_.size());
}

} // namespace brisk
