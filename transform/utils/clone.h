/// Copies of blocks and functions, for inlining, specialising, threading and unrolling.
#pragma once

#include "ir/module.h"

#include <unordered_map>

namespace brisk {

/// From originals to their copies. What it does not hold stands for itself.
class CloneMap {
public:
  void set(const Value* original, Value* copy) { values_[original] = copy; }
  void set(const Block* original, Block* copy) { blocks_[original] = copy; }
  [[nodiscard]] bool contains(const Value* original) const { return values_.contains(original); }
  [[nodiscard]] bool contains(const Block* original) const { return blocks_.contains(original); }
  [[nodiscard]] Value* operator[](Value* original) const;
  [[nodiscard]] Block* operator[](Block* original) const;

  /// Points the instruction's operands and blocks at their copies.
  void remap(Instruction& instruction) const;

private:
  std::unordered_map<const Value*, Value*> values_;
  std::unordered_map<const Block*, Block*> blocks_;
};

/// Copies `blocks` into `into`, and records the copies in `map`. An instruction that the map
/// already holds (a phi whose value is known, say) is not copied. No edge leads to the copies yet,
/// their phis keep the inputs from blocks outside, and phis outside know nothing of them.
std::vector<Block*> cloneBlocks(std::span<Block* const> blocks, Function& into, CloneMap& map);

/// Gives the phis that `originals` lead out to their inputs from the copies of those blocks.
void addExitPhiInputs(std::span<Block* const> originals, const CloneMap& map);

/// Once every edge is in place, repairs the uses that now several copies of a value may reach.
void mergeCopies(std::span<Block* const> originals, std::span<const CloneMap> copies);

/// An internal copy of the function, in the same segment. Arguments that `map` holds are replaced
/// by those constants, and dropped from the parameters.
Function* cloneFunction(const Function& original, const std::string& name, CloneMap& map);

} // namespace brisk
