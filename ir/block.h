/// A basic block: phis, then ordinary instructions, then one terminator.
#pragma once

#include "ir/instruction.h"

#include <cstddef>
#include <ranges>

namespace brisk {

class Block {
public:
  /// Survives erasing any instruction and moving the current one. It does not visit
  /// instructions that are inserted directly after the current one.
  class Iterator {
  public:
    using value_type = Instruction;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(Instruction* start) { settleOn(start); }
    Instruction& operator*() const { return *current_; }
    Instruction* operator->() const { return current_; }
    Iterator& operator++() {
      settleOn(following_);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return current_ == other.current_; }

  private:
    void settleOn(Instruction* instruction) {
      while (instruction != nullptr && instruction->isErased())
        instruction = instruction->next();
      current_ = instruction;
      following_ = instruction != nullptr ? instruction->next() : nullptr;
    }

    Instruction* current_ = nullptr;
    Instruction* following_ = nullptr;
  };

  explicit Block(Function& function) : function_(&function) {}

  [[nodiscard]] Function& function() const { return *function_; }
  /// Dense within the function.
  [[nodiscard]] unsigned id() const { return id_; }
  [[nodiscard]] bool isErased() const { return isErased_; }

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] static Iterator end() { return {}; }
  [[nodiscard]] Instruction* first() const { return first_; }
  [[nodiscard]] Instruction* last() const { return last_; }
  [[nodiscard]] Instruction* firstNonPhi() const;
  /// Null while the block is being built.
  [[nodiscard]] Instruction* terminator() const {
    return last_ != nullptr && last_->isTerminator() ? last_ : nullptr;
  }
  [[nodiscard]] std::vector<Instruction*> phis() const;

  /// Each appears once, however many edges there are. Changing an edge invalidates the view.
  [[nodiscard]] std::span<Block* const> predecessors() const { return predecessors_; }
  [[nodiscard]] SmallVector<Block*, 2> successors() const;

  /// Drops the phi inputs that come from `predecessor`.
  void removePhiInputs(const Block* predecessor) const;
  /// Makes the phi inputs that come from `from` come from `to`.
  void renamePhiInputs(const Block* from, Block* to) const;
  /// Moves `position` and all after it to a new block, to which this one then jumps.
  Block* splitBefore(Instruction& position);
  /// Puts a new block on the edges from here to `successor`.
  Block* splitEdgeTo(Block& successor);

  std::string name; ///< A hint for labels, not unique.

private:
  friend class Instruction;
  friend class Function;
  void addEdgeFrom(Block* predecessor);
  void removeEdgeFrom(const Block* predecessor);

  Function* function_;
  unsigned id_ = 0;
  bool isErased_ = false;
  Instruction* first_ = nullptr;
  Instruction* last_ = nullptr;
  SmallVector<Block*, 2> predecessors_;
  SmallVector<unsigned, 2> edgeCounts_; ///< From each predecessor.
};
static_assert(std::ranges::forward_range<Block>);

} // namespace brisk
