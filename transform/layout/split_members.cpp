/// The pointer facts describe a struct as one object, in which a pointer that walks one member
/// array may be anywhere. So the members are first made variables of their own, and the facts about
/// those then show whether any use reached from one to the next. If so, they are put back together.
#include "analysis/attributes/calls/library.h"
#include "analysis/program_facts.h"
#include "ir/address.h"
#include "ir/builder.h"
#include "transform/layout/passes.h"
#include "transform/layout/region.h"
#include "transform/pipeline.h"

#include <algorithm>
#include <set>

namespace brisk {
namespace {

using layout::innermostElement;

bool isArrayOfStructs(Type type) { return type.isArray() && innermostElement(type).isStruct(); }

/// Every use of the variable's address, with its offset.
std::vector<std::pair<Use, int>> usesOf(const Variable& variable) {
  std::vector<std::pair<Use, int>> uses;
  for (const Use use : variable.uses()) {
    const auto* address = use.user->as<Address>();
    if (address == nullptr)
      uses.emplace_back(use, 0);
    else
      for (const Use inner : address->uses())
        uses.emplace_back(inner, address->offset());
  }
  return uses;
}

/// Where a struct may be cut: between its members, unless a pointer could walk from one to the next
/// in steps of one size.
std::set<int> boundariesOf(Type type) {
  std::set<int> cuts{0};
  const auto members = type.members();
  for (std::size_t i = 1; i < members.size(); ++i) {
    const Type before = innermostElement(members[i - 1]);
    const Type after = innermostElement(members[i]);
    const bool runsOn = members[i - 1].isArray() && members[i].isArray() && before.isStruct() &&
                        before.size() == after.size();
    if (!runsOn && members[i].size() != 0)
      cuts.insert(type.offsetOf(i));
  }
  return cuts;
}

bool holdsAggregates(Type type) {
  return type.isStruct() && type.size() <= INT16_MAX &&
         !std::ranges::all_of(type.members(), &Type::isScalar);
}

/// The locals of `main` last as long as the program does.
Changed makeLocalsVariables(Module& module, PassContext& context) {
  Global* main = module.find("main");
  auto changed = Changed::No;
  if (main == nullptr || !main->is<Function>() || !main->isDefined() || main->isReferenced())
    return changed;
  for (Instruction& local : *main->as<Function>()->entry())
    if (local.op() == Op::Alloca && !local.has(Flag::OnStack) &&
        holdsAggregates(local.elementType)) {
      Variable* variable =
          module.addVariable(local.name().empty() ? "local" : local.name(), local.elementType);
      variable->location = local.location;
      variable->define();
      local.replaceWith(variable);
      changed = Changed::Yes;
    }
  if (changed == Changed::Yes)
    cleanUp(*main->as<Function>(), context);
  return changed;
}

bool isWorthCutting(const Variable& variable) {
  const Type type = variable.valueType();
  return variable.isDefined() && variable.linkage == Linkage::Internal && !variable.isVolatile &&
         variable.segment.empty() && !variable.isZeroPage() && holdsAggregates(type) &&
         variable.bytes().size() <= type.size();
}

/// A struct, and the variables that stand in for runs of its members.
class Division {
public:
  explicit Division(Variable& whole) : whole_(&whole), cuts_(boundariesOf(whole.valueType())) {}

  [[nodiscard]] Variable& whole() const { return *whole_; }
  [[nodiscard]] bool hasCuts() const { return cuts_.size() > 1; }
  [[nodiscard]] const std::map<int, Variable*>& pieces() const { return pieces_; }
  void keepTogetherFrom(int start) { cuts_.erase(cuts_.upper_bound(start), cuts_.end()); }

  void makePieces() {
    for (const int start : cuts_) {
      const int end = endOf(start);
      Variable* piece = whole_->module().addVariable(nameOf(start), typeBetween(start, end));
      piece->location = whole_->location;
      piece->isReadOnly = whole_->isReadOnly;
      std::vector<std::uint8_t> bytes;
      for (int offset = start; offset < std::min<int>(end, whole_->bytes().size()); ++offset)
        bytes.push_back(whole_->byteAt(offset));
      piece->define(std::move(bytes));
      for (unsigned i = 0; i < whole_->operandCount(); ++i) {
        Relocation relocation = whole_->relocations()[i];
        relocation.offset -= start;
        if (std::cmp_less(relocation.offset, end - start))
          piece->addRelocation(relocation, whole_->operand(i));
      }
      pieces_[start] = piece;
    }
  }

  void usePieces() {
    for (const auto& [use, offset] : usesOf(*whole_))
      if (auto* instruction = use.user->as<Instruction>())
        cutBlockOperation(*instruction, use.index, offset);
    for (const auto& [use, offset] : usesOf(*whole_)) {
      const auto [start, piece] = *std::prev(pieces_.upper_bound(std::max(offset, 0)));
      use.user->setOperand(use.index, piece->at(offset - start));
    }
  }

  /// Returns the pieces, which nothing else refers to any more.
  std::vector<Global*> useWhole() {
    std::vector<Global*> unused;
    for (const auto& [start, piece] : std::exchange(pieces_, {})) {
      for (const auto& [use, offset] : usesOf(*piece))
        use.user->setOperand(use.index, whole_->at(start + offset));
      unused.push_back(piece);
    }
    return unused;
  }

private:
  [[nodiscard]] int endOf(int offset) const {
    const auto next = cuts_.upper_bound(offset);
    return next != cuts_.end() ? *next : static_cast<int>(whole_->valueType().size());
  }

  [[nodiscard]] std::string nameOf(int start) const {
    return fmt::format("{}.from{}", whole_->name(), start);
  }

  [[nodiscard]] Type typeBetween(int start, int end) const {
    const Type type = whole_->valueType();
    std::vector<Type> members;
    for (std::size_t i = 0; i < type.members().size(); ++i)
      if (type.offsetOf(i) >= start && type.offsetOf(i) < end)
        members.push_back(type.members()[i]);
    if (members.size() == 1)
      return members[0];
    const Type element = innermostElement(members[0]);
    TypeGraph& types = whole_->module().context().types;
    const bool areAlike = std::ranges::all_of(members, [&](Type member) {
      return isArrayOfStructs(member) && innermostElement(member).size() == element.size();
    });
    return areAlike ? types.array(element, (end - start) / element.size())
                    : types.structure(members);
  }

  /// Makes one fill or copy for each piece. Those of other structs cut them further.
  void cutBlockOperation(Instruction& operation, unsigned operand, int offset) const {
    if ((operation.op() != Op::MemSet && operation.op() != Op::MemCopy) || operand > 1)
      return;
    const int size = facts::sizeFrom(operation.operand(2));
    const int first = endOf(offset) - offset;
    if (size == facts::anySize || size <= first || cuts_.upper_bound(offset) == cuts_.end())
      return;
    Builder builder(*operation.next());
    Instruction* rest = operation.function().duplicate(operation);
    for (unsigned i = 0; i < (operation.op() == Op::MemCopy ? 2 : 1); ++i)
      rest->setOperand(i, builder.offset(operation.operand(i), builder.integer(16, first)));
    rest->setOperand(2, builder.integer(16, size - first));
    operation.setOperand(2, builder.integer(16, first));
    cutBlockOperation(*builder.insert(rest), operand, offset + first);
  }

  Variable* whole_;
  std::set<int> cuts_;
  std::map<int, Variable*> pieces_; ///< By their offsets.
};

/// Finds the uses that may leave a piece, and joins it to all that they may reach.
class Inspector {
public:
  Inspector(const Module& module, std::vector<Division>& divisions) : facts_(module) {
    for (Division& division : divisions)
      for (const auto& [start, piece] : division.pieces())
        origins_[piece] = {&division, start};
    for (const Variable* variable : module.variables())
      if (origins_[variable].division != nullptr && facts_.isShared(variable))
        refuse(origins_[variable], 0);
    for (const Function* function : module.definedFunctions())
      for (Instruction* instruction : function->instructions())
        inspect(*instruction);
  }

  [[nodiscard]] bool hasRefused(const Division& division) const {
    return refused_.contains(&division);
  }

private:
  struct Origin {
    Division* division = nullptr;
    int start = 0;

    [[nodiscard]] bool isLast() const { return division->pieces().rbegin()->first == start; }
  };

  struct Target {
    Origin origin;
    Variable* piece;
    facts::Offsets offsets;
    int period;
  };

  std::vector<Target> targetsOf(const Value* pointer, facts::Purpose purpose) {
    std::vector<Target> targets;
    for (const auto& [object, offsets] : facts_.pointees(pointer, purpose).targets)
      if (auto* piece = object->value->as<Variable>(); piece && origins_[piece].division)
        targets.push_back({origins_[piece], piece, offsets, object->period});
    return targets;
  }

  void refuse(const Origin& origin, int from) {
    origin.division->keepTogetherFrom(from);
    refused_.insert(origin.division);
  }

  void mayRunOn(const Target& target) {
    if (!target.origin.isLast())
      refuse(target.origin, target.origin.start);
  }

  void inspect(Instruction& instruction) {
    const Op op = instruction.op();
    if (op == Op::Gep)
      for (const Target& target : targetsOf(instruction.operand(0), facts::Purpose::Dereference))
        inspectStep(instruction, target);
    if ((isComparison(op) || op == Op::PtrDiff) && instruction.operand(0)->type().isPointer())
      inspectComparison(instruction);
    for (const facts::Access& access : facts::accessesOf(instruction))
      for (const Target& target : targetsOf(access.pointer, facts::Purpose::Dereference))
        inspectAccess(access, target);
  }

  std::int64_t sizeOf(const facts::Access& access) {
    Instruction& site = *access.instruction;
    const facts::LibraryFunction* library = facts::libraryCallee(site);
    Value* size =
        library != nullptr ? library->argument(site, facts::Role::Size) : site.operands().back();
    if (access.size != facts::anySize || size == nullptr)
      return access.size;
    const layout::Sum bytes = sums_.sumOf(size, site.block());
    return bytes.low() >= 0 ? bytes.high() : facts::anySize;
  }

  void inspectAccess(const facts::Access& access, const Target& target) {
    const Type type = target.piece->valueType();
    // A string, or a row of whole elements, ends within an array of structs.
    const bool isOpenEnded = access.content == facts::Content::Text || access.stride != 0;
    const auto place = asGlobalOffset(access.pointer);
    const int last = place ? place->offset : target.offsets.high;
    if (isOpenEnded ? !isArrayOfStructs(type)
                    : std::cmp_greater(last + sizeOf(access), type.size()))
      mayRunOn(target);
  }

  void inspectStep(const Instruction& gep, const Target& target) {
    const Type type = target.piece->valueType();
    const int size = static_cast<int>(type.size());
    const AddressOffset offset = offsetOf(gep);
    const int constant = static_cast<std::int16_t>(offset.constant);
    const bool isElement = isArrayOfStructs(type) && target.offsets == facts::Offsets::at(0) &&
                           target.period > 1 &&
                           (!gep.elementType.isScalar() || gep.elementType.size() == 1);
    if (target.offsets.low + constant < (isElement ? -size : 0))
      return refuse(target.origin, 0);
    if (offset.terms.empty()) {
      if (target.offsets.high + constant >= (isElement ? size : target.period))
        mayRunOn(target);
    } else if (gep.has(Flag::Inside)) {
      if (std::cmp_greater(target.offsets.high + gep.elementType.size(),
                           isElement ? size : target.period))
        mayRunOn(target);
    } else if (gep.elementType.isArray() && gep.operand(1)->isConstant()) {
      // A row may be walked flat, but only through the array that holds it.
      if (!type.isArray() || std::cmp_greater(gep.elementType.size(), target.period))
        mayRunOn(target);
    } else if (!isElement || !gep.elementType.isStruct() ||
               std::cmp_not_equal(gep.elementType.size(), target.period)) {
      mayRunOn(target);
    }
  }

  /// The end of one member has the address of the next, and a constant was taken for the latter.
  void inspectComparison(Instruction& test) {
    for (const unsigned side : {0, 1}) {
      const auto others = targetsOf(test.operand(1 - side), facts::Purpose::Value);
      for (const Target& target : targetsOf(test.operand(side), facts::Purpose::Value)) {
        const auto isSibling = [&](const Target& other) {
          return other.origin.division == target.origin.division && other.piece != target.piece;
        };
        const auto sibling = std::ranges::find_if(others, isSibling);
        if (sibling == others.end())
          continue;
        const int end =
            sibling->origin.start + static_cast<int>(sibling->piece->valueType().size());
        if (others.size() == 1 && test.operand(side) == target.piece &&
            end == target.origin.start) {
          test.setOperand(side, sibling->piece->at(end - sibling->origin.start));
          return;
        }
        const bool mayBeSame = std::ranges::contains(others, target.piece, &Target::piece);
        const bool isSettledLater = side == 0 && test.operand(1)->isConstant();
        if (!isSettledLater && (!isCommutative(test.op()) || !mayBeSame))
          refuse(target.origin, std::min(target.origin.start, sibling->origin.start));
      }
    }
  }

  ProgramFacts facts_;
  layout::SumFinder sums_;
  SideTable<Global, Origin> origins_;
  std::set<const Division*> refused_;
};

} // namespace

Changed splitMembers(Module& module, PassContext& context) {
  auto changed = makeLocalsVariables(module, context);
  std::vector<Division> divisions;
  for (Variable* variable : module.variables())
    if (isWorthCutting(*variable))
      divisions.emplace_back(*variable);
  // Each refusal takes cuts away.
  while (std::erase_if(divisions, std::not_fn(&Division::hasCuts)), !divisions.empty()) {
    changed = Changed::Yes;
    std::ranges::for_each(divisions, &Division::makePieces);
    std::ranges::for_each(divisions, &Division::usePieces);
    const Inspector inspector(module, divisions);
    std::vector<Global*> unused;
    std::vector<Division> refused;
    for (Division& division : divisions) {
      if (inspector.hasRefused(division)) {
        unused.append_range(division.useWhole());
        refused.push_back(division);
        continue;
      }
      context.diagnostics.remark(division.whole().location, "'{}' is split into {} variables",
                                 division.whole().name(), division.pieces().size());
      context.count("structs split into members");
      unused.push_back(&division.whole());
    }
    module.erase(unused);
    divisions = std::move(refused);
  }
  return changed;
}

} // namespace brisk
