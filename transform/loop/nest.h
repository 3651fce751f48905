/// What a loop pass works with: one function's loops in canonical form, and their analyses.
/// `visitLoops` keeps all of it current.
#pragma once

#include "analysis/cost.h"
#include "analysis/frequency.h"
#include "analysis/scev/evolution.h"
#include "transform/loop/form.h"
#include "transform/loop/prices.h"

#include <functional>

namespace brisk::loop {

class Nest {
public:
  Nest(Function& function, PassContext& context);

  Function& function;
  PassContext& context;

  [[nodiscard]] const Dominators& dominators() const;
  [[nodiscard]] const Loops& loops() const;
  [[nodiscard]] scev::Evolution& evolution();
  /// As they were when the pass began. They hold where each value stood then.
  [[nodiscard]] const Ranges& ranges();
  /// Over a run of the program.
  [[nodiscard]] double runs(const Block* block);
  /// Cycles and bytes in one figure, for code that stands in `block`.
  [[nodiscard]] double weigh(const Cost& cost, const Block* block);
  /// Each time that the loop is entered.
  [[nodiscard]] double iterations(const Loop& loop) {
    return runs(loop.header()) / runs(loop.preheader());
  }
  /// Inner loops included.
  [[nodiscard]] double cyclesPerIteration(const Loop& loop);
  /// Whether most iterations of the loop pass the block by.
  [[nodiscard]] bool isSeldom(const Block* block, const Loop& loop);
  /// Otherwise the index registers are mostly this loop's own.
  [[nodiscard]] bool oftenEntersInnerLoop(const Loop& loop);

  /// Counts an event for `--stats`, and tells of it under `--remarks`.
  void did(const Loop& loop, const std::string& event, const std::string& remark);
  void missed(const Loop& loop, const std::string& remark);

  [[nodiscard]] bool hasZeroPageData();

  /// Renews the analyses after a change. No `Loop` or expression survives.
  void refresh();
  /// Makes sure that the estimates cover these loops. Those for the rest of the function take too
  /// long to renew after every change, and are not harmed by it.
  void focusOn(const std::vector<const Block*>& headers);

private:
  std::shared_ptr<FunctionAnalyses> shape_;
  /// The source of ranges and frequencies, which may be older than the shape.
  std::shared_ptr<FunctionAnalyses> estimates_;
  unsigned estimatedBlocks_ = 0;
  std::optional<scev::Evolution> evolution_; ///< Of a new shape with old ranges.
  std::optional<bool> hasZeroPageData_;
};

enum class Order : std::uint8_t { InnerFirst, OuterFirst };
using LoopVisitor = std::function<Changed(Nest&, const Loop&)>;

/// Visits each loop that the function has at the start and still has when its turn comes. The
/// visitor may change only that loop, its preheader and its exits, add values further up, and
/// rewrite the uses of its results.
Changed visitLoops(Function& function, PassContext& context, Order order, const LoopVisitor& visit);

/// The same for every function, and for a visitor that asks about memory.
Changed visitLoops(Module& module, PassContext& context, Order order,
                   const std::function<Changed(Nest&, const Loop&, const ProgramFacts&)>& visit);

} // namespace brisk::loop
