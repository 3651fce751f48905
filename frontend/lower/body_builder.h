/// Builds a function's blocks in the order of its source, where control falls from one to the next.
#pragma once

#include "frontend/syntax/unit.h"
#include "ir/builder.h"

#include <unordered_map>
#include <utility>

namespace brisk::c {

class BodyBuilder : public Builder {
public:
  using Builder::Builder;

  /// Jumps to `next`, unless the current block has ended, and carries on there.
  void enter(Block* next);
  /// Carries on after a terminator, in a block that nothing leads to.
  void enterDeadCode() { enter(function().addBlock()); }
  Block* blockOf(const Label& label);
  [[nodiscard]] Number* word(std::uint64_t number) const { return integer(16, number); }

private:
  std::unordered_map<const Label*, Block*> labels_;
};

/// Gives what is built during its life the location of one piece of source.
class Located {
public:
  Located(Builder& builder, SourceLocation where)
      : builder_(builder), outer_(std::exchange(builder.location, where)) {}
  ~Located() { builder_.location = outer_; }

private:
  Builder& builder_;
  SourceLocation outer_;
};

} // namespace brisk::c
