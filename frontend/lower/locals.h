/// Where a function's parameters and locals are kept. Each is an alloca, which a later pass
/// promotes, unless inline assembly expects it in cc65's frame or under a label.
#pragma once

#include "frontend/lower/body_builder.h"
#include "frontend/lower/globals.h"

#include <unordered_map>
#include <vector>

namespace brisk::c {

class Locals {
public:
  Locals(const FunctionDefinition& definition, Globals& globals, BodyBuilder& builder)
      : definition_(definition), globals_(globals), builder_(builder) {}

  /// Of any object, static ones included.
  Value* storageOf(const Symbol& object);
  /// For a parameter that arrives in storage of its own.
  void bind(const Symbol& parameter, Value* storage) { storage_[&parameter] = storage; }

  /// Gives the parameters and locals their places in cc65's frame, which grows down.
  void layOutFrame();
  /// Null when there is none.
  [[nodiscard]] Instruction* frame() const { return frame_; }
  [[nodiscard]] std::uint64_t offsetInFrame(const Symbol& local) const {
    return frameOffsets_.at(&local);
  }

  /// A register variable that assembly names has one address, so each call saves what it held.
  void saveRegisterVariables();
  void restoreRegisterVariables();

  /// Under `static-locals`, only those whose storage could be seen to outlast a call need be
  /// static.
  void makeStatic();

private:
  const FunctionDefinition& definition_;
  Globals& globals_;
  BodyBuilder& builder_;
  std::unordered_map<const Symbol*, Value*> storage_;
  Instruction* frame_ = nullptr;
  std::unordered_map<const Symbol*, std::uint64_t> frameOffsets_;
  std::vector<std::pair<const Symbol*, Value*>> savedVariables_;
};

} // namespace brisk::c
