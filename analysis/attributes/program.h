/// What every attribute may consult besides other attributes.
#pragma once

#include "analysis/attributes/calls/call_graph.h"
#include "analysis/attributes/pointers/objects.h"
#include "analysis/attributes/values/fields.h"

namespace brisk::facts {

struct Program {
  explicit Program(const Module& module);

  const Module* module;
  /// The calls in each function, in order.
  SideTable<Global, std::vector<Instruction*>> callsIn;
  Objects objects;
  /// Whether any function can run in an interrupt, to judge by linkage and uses alone.
  bool mayHaveInterrupts = true;
  /// There once the pointers are settled.
  std::optional<CallGraph> calls;
  /// There for the attributes that build on those of `ProgramFacts`.
  std::optional<Fields> fields;
};

} // namespace brisk::facts
