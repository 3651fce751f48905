/// Making private memory, and accesses to it.
#pragma once

#include "ir/builder.h"

namespace brisk {

inline Instruction* loadPrivate(Builder& builder, Type type, Value* pointer) {
  Instruction* load = builder.load(type, pointer);
  load->set(Flag::Private);
  return load;
}

inline void storePrivate(Builder& builder, Value* pointer, Value* value) {
  builder.store(pointer, value)->set(Flag::Private);
}

/// A variable without an initialiser.
Variable* addStorage(Module& module, const std::string& name, Type type, SourceLocation where = {});
Variable* addConstantBytes(Module& module, const std::string& name,
                           std::vector<std::uint8_t> bytes);
/// Replaces an alloca, whose function must never be active twice, with a variable.
void makeStatic(Instruction& local, const std::string& name);

} // namespace brisk
