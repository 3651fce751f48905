/// The variables worth trying: the loop's own, one for each need, byte indices and counters.
#include "transform/loop/induction/problem.h"

#include <algorithm>

namespace brisk::loop {

namespace {

using scev::Expr;

constexpr std::size_t mostOptionalCandidates = 24;

class CandidateFinder {
public:
  explicit CandidateFinder(Problem& problem)
      : problem_(problem), loop_(problem.loop), evolution_(problem.nest.evolution()),
        trips_(evolution_.tripCount(loop_)) {}

  void run() {
    for (Instruction* phi : loop_.header()->phis())
      if (std::ranges::contains(problem_.moving, phi))
        add({evolution_.of(phi), phi->type().isPointer() ? evolution_.baseOf(phi) : nullptr});
    problem_.originals = problem_.candidates.size();

    // Of needs that differ by a constant, the lowest can supply the rest.
    std::vector<const Need*> lowest;
    for (const Need& need : problem_.needs) {
      const auto found = std::ranges::find_if(lowest, [&](const Need* other) {
        return other->expr->variablePart == need.expr->variablePart &&
               (other->base == nullptr) == (need.base == nullptr);
      });
      if (found == lowest.end())
        lowest.push_back(&need);
      else if (constantDifference(need.expr, (*found)->expr) < 0)
        *found = &need;
    }
    for (const Need* need : lowest)
      add({need->expr, need->base});
    limit_ = problem_.candidates.size() + mostOptionalCandidates;
    for (const Need* need : lowest)
      if (need->base != nullptr && need->expr->step()->isConstant())
        addIndices(*need);
    for (const Need& need : problem_.needs) {
      if (need.role == Need::Role::Test)
        addCounter(need.count);
      else if (need.role != Need::Role::Result)
        add({need.expr, need.base});
    }
  }

private:
  void add(const Candidate& candidate) {
    std::vector<Candidate>& all = problem_.candidates;
    if (all.size() < limit_ && candidate.expr->recursIn(loop_) &&
        !std::ranges::contains(all, candidate))
      all.push_back(candidate);
  }

  /// Only a byte that never wraps can index memory.
  void addIndex(Expr start, const mpz_class& stride) {
    const Expr index =
        evolution_.recurrence(evolution_.resize(start, 8), evolution_.constant(8, stride), loop_);
    if (index->recursIn(loop_) && evolution_.staysInType(index, false))
      add({index, nullptr});
  }

  void addIndices(const Need& need) {
    const mpz_class stride = need.expr->step()->signedConstant();
    if (!trips_.most || abs(stride) * *trips_.most > 255)
      return;
    addIndex(evolution_.constant(8, stride > 0 ? 0 : mpz_class(-stride * *trips_.most)), stride);

    // The offset from the base needs no pointer of its own.
    const Expr offset = need.expr->start() - evolution_.leaf(need.base);
    if (!offset->hasPointer) {
      addIndex(offset, stride);
      addIndex(offset->variablePart, stride);
    }
    // One that ends at zero needs no comparison.
    for (const scev::ExitCount& exit : trips_.exits) {
      if (!exit.exact || abs(stride) * *exit.most > 255)
        continue;
      const Expr travel = evolution_.resize(exit.exact, 8) * stride;
      addIndex(travel * -1 - stride, stride);
      if (stride < 0)
        addIndex(travel * -1, stride);
    }
  }

  void addCounter(const scev::Count& count) {
    const unsigned bits = *count.most < 256 ? 8 : count.exact->bits;
    const Expr iterations = evolution_.resize(count.exact, bits) + 1;
    add({evolution_.recurrence(iterations, evolution_.constant(bits, -1), loop_), nullptr});
  }

  Problem& problem_;
  const Loop& loop_;
  scev::Evolution& evolution_;
  scev::TripCount trips_;
  std::size_t limit_ = SIZE_MAX;
};

} // namespace

void findCandidates(Problem& problem) { CandidateFinder(problem).run(); }

} // namespace brisk::loop
