#include "transform/loop/counted_loop.h"

namespace brisk::loop {

void buildCountedLoop(Instruction& position, Value* count, Direction direction,
                      const std::function<void(Builder&, Value* index)>& body) {
  Block* before = position.block();
  Block* after = before->splitBefore(position);
  Block* repeated = before->function().addBlock("bytes");
  before->terminator()->erase();
  Builder entry(*before, position.location);
  Value* isNeeded = entry.binaryWith(Op::Ne, count, 0);
  if (const auto* known = isNeeded->as<Number>(); known != nullptr && known->isOne())
    entry.jump(repeated);
  else
    entry.branch(isNeeded, repeated, after);

  const bool rises = direction == Direction::Up;
  Builder builder(*repeated, position.location);
  Instruction* counter = builder.phi(count->type());
  Value* next = builder.binaryWith(Op::Add, counter, rises ? 1 : -1);
  body(builder, rises ? counter : next);
  Value* zero = builder.integer(16, 0);
  counter->addPair(rises ? zero : count, before);
  counter->addPair(next, repeated);
  builder.branch(builder.binary(Op::Ne, next, rises ? count : zero), repeated, after);
}

} // namespace brisk::loop
