#include "transform/loop/nest.h"

#include "analysis/function_analyses.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk::loop {

Nest::Nest(Function& function, PassContext& context)
    : function(function), context(context), shape_(context.analyses.of(function)),
      estimates_(shape_), estimatedBlocks_(function.blockCount()) {}

const Dominators& Nest::dominators() const { return shape_->dominators(); }
const Loops& Nest::loops() const { return shape_->loops(); }

scev::Evolution& Nest::evolution() {
  if (estimates_ == shape_)
    return shape_->evolution();
  return evolution_ ? *evolution_
                    : evolution_.emplace(dominators(), loops(), &estimates_->ranges());
}

const Ranges& Nest::ranges() { return estimates_->ranges(); }

double Nest::runs(const Block* block) {
  return estimates_->frequencies().of(block) * std::max(context.callCounts[&function], 1.0);
}

double Nest::weigh(const Cost& cost, const Block* block) {
  return cost.cycles * runs(block) + cost.bytes * priceOfByte(context);
}

double Nest::cyclesPerIteration(const Loop& loop) {
  double cycles = 0;
  for (const Block* block : loop.blocks())
    cycles += static_cast<double>(costOf(*block).cycles) * runs(block);
  return cycles / runs(loop.header());
}

bool Nest::isSeldom(const Block* block, const Loop& loop) {
  const Loop* inner = loops().loopOf(block);
  while (inner != &loop && inner->parent() != &loop)
    inner = inner->parent();
  constexpr double seldom = 0.3;
  return runs(inner == &loop ? block : inner->preheader()) < seldom * runs(loop.header());
}

bool Nest::oftenEntersInnerLoop(const Loop& loop) {
  return std::ranges::any_of(loop.children(),
                             [&](const Loop* inner) { return !isSeldom(inner->header(), loop); });
}

void Nest::did(const Loop& loop, const std::string& event, const std::string& remark) {
  context.count(event);
  context.diagnostics.remark(locationOf(loop), "{}", remark);
}

void Nest::missed(const Loop& loop, const std::string& remark) {
  context.diagnostics.remark(locationOf(loop), "{}", remark);
}

bool Nest::hasZeroPageData() {
  if (!hasZeroPageData_)
    hasZeroPageData_ = std::ranges::any_of(function.module().variables(), &Variable::isZeroPage);
  return *hasZeroPageData_;
}

void Nest::refresh() {
  eraseUnreachableBlocks(function);
  makeCanonical(function);
  evolution_.reset();
  shape_ = context.analyses.of(function);
}

void Nest::focusOn(const std::vector<const Block*>& headers) {
  const auto isNew = [&](const Block* block) { return block->id() >= estimatedBlocks_; };
  const auto hasNewBlocks = [&](const Block* header) {
    const Loop* loop = loops().loopOf(header);
    return loop != nullptr &&
           (isNew(loop->preheader()) || std::ranges::any_of(loop->blocks(), isNew));
  };
  if (std::ranges::any_of(headers, hasNewBlocks)) {
    evolution_.reset();
    estimates_ = shape_;
    estimatedBlocks_ = function.blockCount();
  }
  std::ignore = runs(function.entry());
}

namespace {

/// The loops' headers, a sweep for each depth, the later in the function first.
std::vector<std::vector<const Block*>> sweepsOf(const Nest& nest, Order order) {
  std::vector<std::vector<const Block*>> sweeps;
  for (const Block* block : nest.dominators().order()) {
    const Loop* loop = nest.loops().loopOf(block);
    if (loop == nullptr || loop->header() != block)
      continue;
    sweeps.resize(std::max<std::size_t>(sweeps.size(), loop->depth()));
    sweeps[loop->depth() - 1].push_back(block);
  }
  for (std::vector<const Block*>& sweep : sweeps)
    std::ranges::reverse(sweep);
  if (order == Order::InnerFirst)
    std::ranges::reverse(sweeps);
  return sweeps;
}

/// Works out the loops around this one while their blocks are still as the analysis knows them.
void settleSurroundings(Nest& nest, const Loop& loop) {
  for (const Loop* outer = loop.parent(); outer != nullptr; outer = outer->parent())
    nest.evolution().settle(*outer);
}

} // namespace

/// What is known of a loop comes from the code that dominates it and from the loops around it.
/// Going backwards, a change to one loop spoils neither for the next of its depth, so the analyses
/// are renewed once a sweep rather than once a loop.
Changed visitLoops(Function& function, PassContext& context, Order order,
                   const LoopVisitor& visit) {
  Changed changed = eraseUnreachableBlocks(function);
  changed |= makeCanonical(function);
  Nest nest(function, context);
  for (const std::vector<const Block*>& sweep : sweepsOf(nest, order)) {
    nest.focusOn(sweep);
    auto isStale = Changed::No;
    for (const Block* header : sweep) {
      const Loop* loop = nest.loops().loopOf(header);
      if (loop == nullptr || loop->header() != header)
        continue;
      settleSurroundings(nest, *loop);
      isStale |= visit(nest, *loop);
    }
    if (isStale == Changed::Yes)
      nest.refresh();
    changed |= isStale;
  }
  return changed;
}

Changed visitLoops(Module& module, PassContext& context, Order order,
                   const std::function<Changed(Nest&, const Loop&, const ProgramFacts&)>& visit) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  auto changed = Changed::No;
  for (Function* function : module.definedFunctions())
    changed |= visitLoops(*function, context, order,
                          [&](Nest& nest, const Loop& loop) { return visit(nest, loop, facts); });
  return changed;
}

} // namespace brisk::loop
