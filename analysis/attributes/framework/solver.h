/// The optimistic fixpoint solver.
///
/// An attribute is a claim about one position. It is created when something first asks for it,
/// and starts by assuming the best. Its `update` asks for other attributes and weakens its own
/// state to fit theirs; it runs again whenever one of those changes. An attribute may also `tell`
/// another what it contributes, which keeps a fact with many sources (the callers of a function,
/// the stores to a field) from rereading them all at each change.
///
/// When nothing is left to update, every assumption holds and is settled. When an attribute needs
/// more updates than the step limit, all that is unsettled falls back on what is known.
#pragma once

#include "analysis/attributes/framework/lattices.h"
#include "analysis/attributes/framework/position.h"

#include <deque>
#include <memory>
#include <memory_resource>

namespace brisk::facts {

class Solver;
struct Program;

enum class Dependence : std::uint8_t {
  Optional,
  /// The asker can prove nothing once the other proves nothing, so it fails without an update.
  Required,
};

/// A kind of attribute derives from `Deduction` or from this, and has a `static constexpr
/// std::string_view name`.
class Attribute {
public:
  explicit Attribute(const Position& position) : position_(position) {}
  virtual ~Attribute() = default;

  [[nodiscard]] const Position& position() const { return position_; }
  /// Records what is known without assuming anything. It asks for no other attribute.
  virtual void initialise(const Program& /*program*/) {}
  /// Runs once after creation, and after each change to what it asked for or was told.
  virtual void update(Solver& /*solver*/) {}
  /// Retreats to what is known, and tells whether that is a change.
  virtual bool giveUp() { return false; }
  /// Whether it claims nothing at all.
  [[nodiscard]] virtual bool isInvalid() const { return false; }
  /// The state in words; empty when there is nothing worth printing.
  [[nodiscard]] virtual std::string describe(const Program& /*program*/) const { return {}; }

private:
  friend class Solver;
  struct Dependent {
    Attribute* attribute;
    Dependence dependence;
  };

  Position position_;
  const std::string_view* kind_ = nullptr; ///< The kind's `name`.
  unsigned number_ = 0;                    ///< In order of creation.
  unsigned updates_ = 0;
  bool isQueued_ = false;
  bool isSettled_ = false;
  /// All that ever asked. Those from `firstWaiting_` on have not heard of the latest change.
  SmallVector<Dependent, 1> dependents_;
  std::size_t firstWaiting_ = 0;
};

/// An attribute whose state is a pair of lattice elements: `assumed` moves towards `known`.
template <Lattice L>
class Deduction : public Attribute {
public:
  using State = L;
  using Attribute::Attribute;

  [[nodiscard]] const L& assumed() const { return assumed_; }
  bool giveUp() final { return assumed_.join(known_); }
  [[nodiscard]] bool isInvalid() const final { return assumed_ == L::worst(); }

protected:
  /// Holds whatever else is assumed.
  void know(L bound) { known_ = std::move(bound); }
  /// Assumes less from the start.
  void startFrom(const L& state) { assumed_.join(state); }
  void weaken(Solver& solver, const L& state);

private:
  friend class Solver;
  L assumed_;
  L known_ = L::worst();
};

class Solver {
public:
  Solver(const Program& program, unsigned stepLimit);
  ~Solver();

  [[nodiscard]] const Program& program() const { return *program_; }

  /// Makes sure that the attribute exists, without depending on it.
  template <class A>
  A& seed(const Position& position) {
    Attribute* found = lookUp(&A::name, position);
    return static_cast<A&>(found != nullptr ? *found : enter(launch<A>(position)));
  }
  /// Adds one that only tells others, and so never has to be found.
  template <class A>
  Attribute& launch(const Position& position) {
    return adopt(*std::pmr::polymorphic_allocator<>(&memory_).new_object<A>(position), &A::name);
  }

  /// The current assumption. The attribute being updated will run again if it changes.
  template <class A>
  const typename A::State& ask(const Position& position,
                               Dependence dependence = Dependence::Optional) {
    A& attribute = seed<A>(position);
    recordDependence(attribute, dependence);
    return attribute.assumed();
  }
  /// Weakens another attribute to cover `state`.
  template <class A>
  void tell(const Position& position, const typename A::State& state) {
    A& attribute = seed<A>(position);
    if (attribute.assumed_.join(state))
      recordContribution(attribute);
  }
  /// Null when nothing asked for the attribute.
  template <class A>
  [[nodiscard]] const A* find(const Position& position) const {
    return static_cast<const A*>(lookUp(&A::name, position));
  }
  /// The outcome after `solve`: the worst, where nothing asked for the attribute.
  template <class A>
  [[nodiscard]] const typename A::State& settled(const Position& position) const {
    static const auto worst = A::State::worst();
    const A* attribute = find<A>(position);
    return attribute != nullptr ? attribute->assumed() : worst;
  }

  /// Settles every attribute. More may then be seeded, and build on these.
  void solve();
  /// Whether the step limit was ever reached.
  [[nodiscard]] bool gaveUp() const { return gaveUp_; }
  /// Wakes those who asked for the attribute.
  void announceChange(Attribute& changed);

  /// One line for each attribute that has something to say, grouped by position.
  [[nodiscard]] std::string print() const;
  /// The dependence graph, for Graphviz.
  [[nodiscard]] std::string printGraph() const;
  /// How many attributes there are of each kind, and how many updates they took.
  [[nodiscard]] std::map<std::string, long> statistics() const;

private:
  struct Index;

  [[nodiscard]] Attribute* lookUp(const std::string_view* kind, const Position& position) const;
  /// Lets `lookUp` find it.
  Attribute& enter(Attribute& attribute);
  Attribute& adopt(Attribute& attribute, const std::string_view* kind);
  void enqueue(Attribute& attribute);
  void recordDependence(Attribute& asked, Dependence dependence);
  void recordContribution(Attribute& told);

  const Program* program_;
  unsigned stepLimit_;
  /// Attributes are mostly updated in order of creation, so they lie in that order.
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Attribute*> attributes_;
  std::size_t settledCount_ = 0;
  std::unique_ptr<Index> index_;
  std::deque<Attribute*> queue_;
  Attribute* current_ = nullptr;
  std::vector<std::pair<unsigned, unsigned>> contributions_;
  bool gaveUp_ = false;
};

template <Lattice L>
void Deduction<L>::weaken(Solver& solver, const L& state) {
  if (assumed_.join(state))
    solver.announceChange(*this);
}

} // namespace brisk::facts
