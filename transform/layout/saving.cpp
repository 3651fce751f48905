#include "transform/layout/saving.h"

#include "transform/utils/counters.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <bit>
#include <set>

namespace brisk::layout {
namespace {

/// Cycles for each byte accessed.
constexpr int scalarAccess = 3;
constexpr int absoluteAccess = 4;
constexpr int indirectAccess = 7;
constexpr int planeAccess = 5;
/// A wide index needs a pointer for every plane, unless it is a counter that stays in Y.
constexpr int planePointer = 11;

/// Where it matters, the back end looks a product up.
constexpr int tableProduct = 16;

int cyclesToAdd(int bytes) { return bytes == 1 ? 4 : 16; }
int cyclesToMove(int bytes) { return bytes == 1 ? 2 : 10; }
int cyclesToCompare(int bytes) { return bytes == 1 ? 2 : 10; }

/// Totals one layout's cycles. A block computes each product of a value only once.
class Tally {
public:
  explicit Tally(const Profile& profile) : profile_(profile) {}

  void add(const Block* block, int cycles) { total += profile_.weightOf(block) * cycles; }

  /// The arithmetic of adding up `sum`, on top of a base if there is one.
  void addSum(const Block* block, const Sum& sum, int bytes, bool hasBase) {
    for (const Term& term : sum.terms) {
      if (computed_.emplace(block, term.value, term.scale).second)
        add(block, std::min(cyclesToScale(term.scale, bytes), tableProduct) +
                       (hasBase ? cyclesToAdd(bytes) : 0));
      hasBase = true;
    }
  }

  /// The same for a pointer or index that is wanted as a value.
  void addValue(const Block* block, const Sum& sum, int bytes, bool hasBase) {
    addSum(block, sum, bytes, hasBase);
    add(block, cyclesToMove(bytes));
    if (sum.constant != 0 && (hasBase || !sum.terms.empty()))
      add(block, std::abs(sum.constant) == 1 ? cyclesToMove(bytes) : cyclesToMove(bytes) + 6);
  }

  void addPlanePointer(const Block* block, const Value* index, int phase) {
    if (!isCounter(index) && pointers_.emplace(block, index, phase).second)
      add(block, planePointer);
  }

  double total = 0;

private:
  const Profile& profile_;
  std::set<std::tuple<const Block*, const Value*, std::int64_t>> computed_, pointers_;
};

void tallyAccess(const Access& access, const Plan& plan, Tally& before, Tally& after) {
  const Block* block = access.instruction->block();
  const Sum& offset = access.pointer.offset;
  const int size =
      access.isLoan() ? 0 : std::min<std::int64_t>(access.size.high(), plan.rows() * plan.stride());
  const bool isNear = offset.low() >= offset.constant && offset.high() - offset.constant < 256;
  before.addSum(block, offset, isNear ? 1 : 2, !isNear);
  before.add(block, size * (isNear && access.pointer.object ? absoluteAccess : indirectAccess));

  const Position position = plan.positionOf(access.pointer);
  const int entries = plan.entriesOf(*position.band);
  const Sum& entry = position.entry;
  const bool isByte =
      entries <= 256 || (entry.low() >= entry.constant && entry.high() - entry.constant < 256);
  const bool isPaged = position.band->fieldScale == 256;
  if (isByte || !isPaged)
    after.addSum(block, entry, isByte ? 1 : 2, !isByte && plan.stride() == 1);
  if (!isByte && plan.stride() != 1)
    for (int byte = 0; byte < std::min(size, plan.stride()); ++byte)
      after.addPlanePointer(block, entry.terms.front().value,
                            position.band->begin + position.byte + byte);
  const int wideAccess = plan.stride() == 1 ? indirectAccess : planeAccess;
  after.add(block, size * (entries == 1 ? scalarAccess : isByte ? absoluteAccess : wideAccess));
}

} // namespace

int cyclesToScale(std::int64_t scale, int bytes) {
  const auto factor = static_cast<std::uint64_t>(std::abs(scale));
  const int shifts = static_cast<int>(std::bit_width(factor)) - 1;
  return shifts % 8 * (bytes == 1 ? 2 : 7) + (std::popcount(factor) - 1) * cyclesToAdd(bytes);
}

double savingOf(const Plan& plan, const Profile& profile) {
  Tally before(profile);
  Tally after(profile);
  const Region& region = plan.region();
  for (const Access& access : region.accesses)
    tallyAccess(access, plan, before, after);
  for (const auto& [use, pointer, holder] : region.transfers) {
    if (!use.user->is<Instruction>())
      continue;
    const Block* block = blockOfUse(use);
    before.addValue(block, pointer.offset, 2, !pointer.offset.terms.empty() || pointer.holder);
    after.addValue(block, plan.indexFor(holder, pointer), plan.bitsOf(holder) / 8, false);
  }
  for (const Comparison& comparison : region.comparisons) {
    before.add(comparison.instruction->block(), cyclesToCompare(2));
    after.add(comparison.instruction->block(), cyclesToCompare(plan.rowBits() / 8));
  }
  return before.total - after.total;
}

} // namespace brisk::layout
