/// Builds the plain loops that stand in for block operations and library routines. Later passes
/// give them byte indices and pages, as they do the program's own.
#pragma once

#include "ir/builder.h"

#include <functional>

namespace brisk::loop {

enum class Direction : std::uint8_t { Up, Down };

/// Inserts, before `position`, a loop that runs `body` with each i16 index below `count`.
void buildCountedLoop(Instruction& position, Value* count, Direction direction,
                      const std::function<void(Builder&, Value* index)>& body);

} // namespace brisk::loop
