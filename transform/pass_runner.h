/// The one loop that runs passes: it times, counts, compacts and verifies, and does not run a
/// function pass again on a function that it has already left as it was.
#pragma once

#include "analysis/fingerprint.h"
#include "transform/pipeline.h"

#include <variant>

namespace brisk {

using FunctionPass = Changed (*)(Function&, PassContext&);
using ModulePass = Changed (*)(Module&, PassContext&);

/// Passes that run in turn until none has anything left to do, or `rounds` are up.
struct PassGroup {
  std::span<const std::string_view> members;
  unsigned rounds;
};

/// `run` is given a position in `members`.
Changed repeat(const PassGroup& group, const std::function<Changed(std::size_t)>& run);

struct Pass {
  std::string_view name;
  std::variant<FunctionPass, ModulePass, PassGroup> action;
};

class PassRunner {
public:
  PassRunner(std::span<const Pass> passes, Module& module, PassContext& context,
             const PipelineOptions& options);

  Changed run(std::string_view name);
  [[nodiscard]] std::vector<PassTime> times() const;

private:
  struct History {
    std::uint64_t revision = 0;
    Fingerprint fingerprint{}; ///< Of the body at that revision.
    /// For each pass, the fingerprint of the last body that it left alone.
    std::vector<Fingerprint> settledAt;
  };

  [[nodiscard]] std::size_t indexOf(std::string_view name) const;
  [[nodiscard]] bool isSkipped(std::string_view name) const;
  Changed runGroup(const PassGroup& group);
  Changed runOnFunction(std::size_t index, Function& function);
  Changed runOnModule(std::size_t index, ModulePass pass);
  /// `subject` is null for a pass over the module.
  Changed measured(std::size_t index, const Function* subject,
                   const std::function<Changed()>& work);
  void record(Function& function);

  std::span<const Pass> passes_;
  Module& module_;
  PassContext& context_;
  const PipelineOptions& options_;
  std::vector<PassTime> times_;
  SideTable<Global, History> histories_;
};

} // namespace brisk
