/// What is true of the program as a whole: the settled results of the attribute fixpoint, and
/// the only source of cross-function facts for the passes and the back end.
///
/// The facts outlive changes that keep the meaning of every value and add no access to a function
/// that did not make it before. Questions about newer values get a safe answer. Compacting a
/// function loses what was known of its values.
#pragma once

#include "analysis/attributes/pointers/accesses.h"
#include "analysis/attributes/pointers/pointees.h"
#include "ir/module.h"

#include <memory>

namespace brisk {

namespace facts {
class Solver;
struct Effects;
struct Region;
} // namespace facts

/// Who may be running a function. Nobody runs a dead one.
struct Contexts {
  bool main = false;
  bool interrupt = false;
};

/// An access, with the part of one object that it may touch.
struct ObjectAccess : facts::Access {
  facts::Footprint footprint;
  bool isOnlyObject; ///< Whether the access can touch nothing else.
};

struct SharingReason {
  std::string_view text; ///< Completes "it is shared because".
  SourceLocation where;
};

class ProgramFacts {
public:
  /// `stepLimit` is how often the solver may update one attribute before it gives up.
  explicit ProgramFacts(const Module& module, std::optional<unsigned> stepLimit = {});
  ~ProgramFacts();

  [[nodiscard]] const Module& module() const;

  /// Every function, defined or foreign, that the call may name; nothing when its target may be
  /// any address.
  [[nodiscard]] std::optional<std::vector<Function*>> callees(const Instruction& call) const;
  /// The defined functions that may start while `call` is their caller's nearest frame in this
  /// module: its defined callees, and those that a foreign callee may call back.
  [[nodiscard]] std::vector<Function*> entered(const Instruction& call) const;
  /// Whether foreign code may call the function, and so needs cc65's convention. A call that does
  /// not fit the function's type counts as foreign.
  [[nodiscard]] bool hasForeignCallers(const Function& function) const;
  /// Whether the function may be entered again before it returns, interrupts aside.
  [[nodiscard]] bool isRecursive(const Function& function) const;
  [[nodiscard]] Contexts contexts(const Function& function) const;
  /// The defined functions, callees before their callers but for cycles.
  [[nodiscard]] const std::vector<Function*>& bottomUp() const;
  /// Whether the module calls setjmp, so that control can arrive by ways that no edge shows.
  [[nodiscard]] bool hasJumpTargets() const;

  /// Whether a variable, an alloca or an allocated block is shared, rather than private.
  [[nodiscard]] bool isShared(const Value* object) const;
  /// Nothing for a private object.
  [[nodiscard]] std::optional<SharingReason> whyShared(const Value* object) const;
  [[nodiscard]] const facts::Objects& objects() const;
  [[nodiscard]] facts::Pointees pointees(const Value* pointer,
                                         facts::Purpose purpose = facts::Purpose::Value) const;
  /// Every access that can touch a private object, those by library functions included. The
  /// first call walks the module, so make it before changing any access.
  [[nodiscard]] const std::vector<ObjectAccess>& accessesTo(const Value* object) const;
  /// Whether a load, store or block operation touches only memory that may be cached, moved or
  /// dropped.
  [[nodiscard]] bool isPrivate(const Instruction& access) const;
  /// Whether any of `size` bytes from there may be part of an object's address.
  [[nodiscard]] bool mayHoldPointer(const facts::Pointees& starts, int size) const;

  /// Whether two pointers may address the same object.
  [[nodiscard]] bool mayShareObject(const Value* a, const Value* b) const;
  /// Whether two pointers of one function, which may each address the same objects, never do so
  /// at once: they derive from two arguments, or two phis of a block, that are always distinct.
  [[nodiscard]] bool areKeptApart(const Value* a, const Value* b) const;
  /// Whether accesses of these sizes from these places may have a byte in common.
  [[nodiscard]] bool mayOverlap(const facts::Pointees& a, int sizeOfA, const facts::Pointees& b,
                                int sizeOfB) const;
  /// Whether the call may read or write an object that `pointer` can address.
  [[nodiscard]] bool mayRead(const Instruction& call, const Value* pointer) const;
  [[nodiscard]] bool mayWrite(const Instruction& call, const Value* pointer) const;
  [[nodiscard]] bool mayRead(const Instruction& call, const facts::Pointees& pointees) const;
  [[nodiscard]] bool mayWrite(const Instruction& call, const facts::Pointees& pointees) const;
  /// Whether some effects, those through arguments aside, reach any of these places.
  [[nodiscard]] bool touches(const facts::Region& region, const facts::Pointees& pointees) const;
  /// Whether the call must keep its place among shared accesses.
  [[nodiscard]] bool touchesShared(const Instruction& call) const;
  /// Those of a call, or of a function as its callers see them.
  [[nodiscard]] const facts::Effects& effects(const Value& callOrFunction) const;

  /// For deducing further attributes on top of these, before the module changes.
  [[nodiscard]] facts::Solver& solver();
  [[nodiscard]] std::map<std::string, long> statistics() const;

private:
  struct Solution;
  std::unique_ptr<Solution> solution_;
};

} // namespace brisk
