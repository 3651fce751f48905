/// Builds SSA for one variable that has several definitions, adding phis only where different
/// ones meet. The work is proportional to the blocks in which the variable is live.
#pragma once

#include "ir/function.h"

#include <deque>
#include <utility>

namespace brisk {

/// Give every definition before asking for a value, and leave the control flow alone meanwhile.
class SsaUpdater {
public:
  explicit SsaUpdater(Type type, std::string name = {}) : type_(type), name_(std::move(name)) {}

  /// The variable holds `value` when `block` ends.
  void define(const Block* block, Value* value) { entryOf(block).definition = value; }

  /// It is `undef` where no definition reaches.
  Value* atStart(Block* block);
  Value* atEnd(Block* block);
  /// Points the operand at the value that reaches it. Unless its user is a phi, the use is taken
  /// to come before any definition in its own block.
  void rewrite(Use use);

private:
  struct Entry;
  /// What a block starts with: a known value, the same as another block, or else a phi.
  struct Start {
    Value* value = nullptr;
    Entry* sameAs = nullptr;

    bool operator==(const Start&) const = default;
  };
  struct Entry {
    Value* definition = nullptr;
    Block* block = nullptr; ///< Once it is discovered.
    Start start;
  };

  Entry& entryOf(const Block* block);
  std::vector<Entry*> discover(Block* block);
  static Entry* representative(Entry* entry);
  bool tryToAvoidPhi(Entry& entry);

  Type type_;
  std::string name_;
  SideTable<Block, unsigned> numbers_; ///< In `entries_`, from 1.
  std::deque<Entry> entries_;
};

/// Where a use needs its value: the user's block, or for a phi the end of that predecessor.
Block* blockOfUse(Use use);
/// The instruction there before which the value must be ready.
Instruction& siteOfUse(Use use);

/// `original` has gained stand-ins, each holding at the end of its block. Points each use outside
/// its own block at whichever reaches it.
void mergeDefinitions(Instruction& original, std::span<const std::pair<Block*, Value*>> standIns);

} // namespace brisk
