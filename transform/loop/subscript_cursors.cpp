/// Turns a 16-bit subscript that a loop moves by irregular amounts, as in `out[length++]`, into a
/// pointer. Each access then saves adding the array's address, and shifting for wider elements.
#include "ir/address.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace brisk {

namespace {

using namespace loop;

constexpr std::size_t largestWeb = 200;
constexpr double cyclesToAddBase = 11, cyclesToSubtractBase = 13, cyclesToStep = 9;
/// No object reaches the 6502's vectors, so an address this far past its end does not wrap.
constexpr long harmlessOvershoot = 5;

/// Where element zero lies, and the size of each.
struct Array {
  Value* base;
  std::int64_t start, scale;
};

/// The values that one subscript takes in a loop: phis that feed each other, and sums of them.
class Web {
public:
  Web(Nest& nest, const Loop& loop, Instruction& seed) : nest_(nest), loop_(loop) {
    admit(&seed);
    for (std::size_t next = 0; next < members_.size() && next < largestWeb; ++next)
      for (const Use use : members_[next]->uses())
        if (continuesWeb(use))
          admit(use.user->as<Instruction>());
  }

  bool isWorthConverting() {
    const auto isSumOfTwo = [&](const Instruction* member) {
      return member->op() != Op::Phi && contains(member->operand(0)) &&
             contains(member->operand(1));
    };
    return members_.size() < largestWeb && std::ranges::none_of(members_, isSumOfTwo) &&
           chooseArray() && gain() > 0;
  }

  void convert() {
    std::vector<std::pair<Use, Role>> uses;
    for (const Instruction* member : members_)
      for (const Use use : member->uses())
        uses.emplace_back(use, roleOf(use));
    buildPointers();
    for (const auto& [use, role] : uses)
      redirect(use, role);
  }

private:
  enum class Role : std::uint8_t { Member, Subscript, Test, Other };

  [[nodiscard]] bool contains(const Value* value) const { return pointers_.contains(value); }

  void admit(Instruction* member) {
    if (pointers_.try_emplace(member).second)
      members_.push_back(member);
  }

  [[nodiscard]] bool continuesWeb(Use use) const {
    const Op op = use.user->as<Instruction>()->op();
    return !loop_.isInvariant(use.user) &&
           (op == Op::Phi || op == Op::Add || (op == Op::Sub && use.index == 0));
  }

  /// The array that the instruction subscripts with a member and nothing else that varies.
  [[nodiscard]] std::optional<Array> arrayOf(Instruction& user) const {
    if (user.op() != Op::Gep || loop_.isInvariant(&user))
      return std::nullopt;
    const SplitAddress address = splitAddress(&user);
    if (address.terms.size() != 1 || offsetOf(user).terms.empty() ||
        !loop_.isInvariant(address.base))
      return std::nullopt;
    return Array{address.base, address.constant, address.terms[0].scale};
  }

  /// Takes the busiest, starting at the lowest offset, since Y reaches only upwards.
  bool chooseArray() {
    std::vector<Array> arrays;
    double mostRuns = 0;
    for (const Instruction* member : members_) {
      for (const Use use : member->uses()) {
        auto& user = *use.user->as<Instruction>();
        const auto array = arrayOf(user);
        if (!array)
          continue;
        arrays.push_back(*array);
        if (const double runs = nest_.runs(user.block()); runs > mostRuns)
          std::tie(array_, mostRuns) = std::pair(*array, runs);
      }
    }
    for (const Array& other : arrays)
      if (isChosen(other) && array_.start - other.start <= array_.scale)
        array_.start = std::min(array_.start, other.start);
    // A byte reaches all of a small array from a fixed address.
    return !arrays.empty() && !fitsInPage(array_.base);
  }

  [[nodiscard]] bool isChosen(const Array& array) const {
    return array.base == array_.base && array.scale == array_.scale;
  }

  /// Whether addresses made from the value are in the same order as it is.
  bool staysNearArray(Value* value, const Block* block) {
    const auto size = sizeOfObject(array_.base);
    if (!size || *size > 0x7f00 || array_.start < 0)
      return false;
    scev::Evolution& evolution = nest_.evolution();
    const mpz_class most = evolution.bounds(evolution.leaf(value), block).read(16).high;
    return array_.start + most * array_.scale <= *size + harmlessOvershoot;
  }

  Role roleOf(Use use) {
    auto& user = *use.user->as<Instruction>();
    if (contains(&user))
      return Role::Member;
    if (const auto array = arrayOf(user); array && isChosen(*array))
      return Role::Subscript;
    const bool isTest = isComparison(user.op()) && !loop_.isInvariant(&user) &&
                        loop_.isInvariant(user.operand(1 - use.index)) &&
                        std::ranges::all_of(user.operands(), [&](Value* side) {
                          return staysNearArray(side, user.block());
                        });
    return isTest ? Role::Test : Role::Other;
  }

  /// The subscript of a byte is its pointer's distance from the array. Other subscripts go on
  /// being stepped beside the pointer, if anything else needs them.
  double gain() {
    const double scaling = scalingCost(2, array_.scale).cycles;
    double total = 0;
    double stepping = 0;
    bool hasOtherUses = false;
    for (const Instruction* member : members_) {
      for (const Use use : member->uses()) {
        const Role role = roleOf(use);
        const double runs = nest_.runs(blockOfUse(use));
        hasOtherUses = hasOtherUses || role == Role::Other;
        if (role == Role::Subscript)
          total += (cyclesToAddBase + scaling) * runs + 6 * priceOfByte(nest_.context);
        else if (role == Role::Other && array_.scale == 1)
          total -= cyclesToSubtractBase * runs + 10 * priceOfByte(nest_.context);
      }
      for (const auto [index, input] : std::views::enumerate(member->operands())) {
        if (contains(input) || (input->isConstant() && array_.base->isConstant()))
          continue;
        total -= member->op() == Op::Phi
                     ? nest_.weigh(additionCost(2) + scalingCost(2, array_.scale),
                                   member->blocks()[index])
                     : scaling * nest_.runs(member->block());
      }
      if (member->op() != Op::Phi)
        stepping += cyclesToStep * nest_.runs(member->block()) + 8 * priceOfByte(nest_.context);
    }
    return hasOtherUses && array_.scale != 1 ? total - stepping : total;
  }

  Value* addressOf(Value* subscript, Instruction& position) const {
    Builder builder(position);
    return advance(builder, advance(builder, array_.base, array_.start),
                   scale(builder, subscript, array_.scale));
  }

  /// A sum comes later in the list than the member that it adds to.
  void buildPointers() {
    for (Instruction* member : members_) {
      Builder builder(*member);
      if (member->op() == Op::Phi) {
        pointers_[member] = builder.phi(builder.context().bytePointer());
        pointers_[member]->setName(member->name());
        continue;
      }
      const unsigned own = contains(member->operand(0)) ? 0 : 1;
      Value* distance = scale(builder, member->operand(1 - own), array_.scale);
      if (member->op() == Op::Sub)
        distance = builder.binary(Op::Sub, builder.integer(16, 0), distance);
      pointers_[member] = advance(builder, pointers_[member->operand(own)], distance);
    }
    for (const Instruction* phi : members_)
      if (phi->op() == Op::Phi)
        for (const auto [input, from] : std::views::zip(phi->operands(), phi->blocks()))
          pointers_[phi]->as<Instruction>()->addPair(
              contains(input) ? pointers_[input] : addressOf(input, *from->terminator()), from);
  }

  void redirect(Use use, Role role) {
    auto& user = *use.user->as<Instruction>();
    Value* pointer = pointers_[user.operand(use.index)];
    Builder builder(user.op() == Op::Phi ? *blockOfUse(use)->terminator() : user);
    if (role == Role::Subscript) {
      user.replaceWith(advance(builder, pointer, splitAddress(&user).constant - array_.start));
    } else if (role == Role::Test) {
      Value* limit = addressOf(user.operand(1 - use.index), *loop_.preheader()->terminator());
      const Op order = toUnsigned(use.index == 0 ? user.op() : swapped(user.op()));
      user.replaceWith(builder.binary(order, pointer, limit));
    } else if (role == Role::Other && array_.scale == 1) {
      user.setOperand(use.index, builder.binary(Op::PtrDiff, pointer,
                                                advance(builder, array_.base, array_.start)));
    }
  }

  Nest& nest_;
  const Loop& loop_;
  std::vector<Instruction*> members_;
  std::unordered_map<const Value*, Value*> pointers_; ///< By member.
  Array array_{};
};

Changed convertSubscripts(Nest& nest, const Loop& loop) {
  auto changed = Changed::No;
  for (Instruction* phi : loop.header()->phis()) {
    if (!phi->type().isInteger() || phi->type().bits() != 16 ||
        nest.evolution().of(phi)->recursIn(loop))
      continue;
    Web web(nest, loop, *phi);
    if (!web.isWorthConverting())
      continue;
    nest.did(loop, "subscripts made pointers",
             "a subscript that this loop moves irregularly becomes a pointer");
    web.convert();
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace

Changed makeSubscriptsCursors(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::OuterFirst, convertSubscripts);
}

} // namespace brisk
