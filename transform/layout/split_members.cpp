/// The pointer facts describe a struct as one object, in which a pointer that walks one member
/// array may be anywhere. So the members are first made variables of their own, and the facts about
/// those then show whether any use reached from one to the next. If so, they are put back together.
#include "analysis/attributes/calls/library.h"
#include "analysis/program_facts.h"
#include "ir/address.h"
#include "transform/layout/division.h"
#include "transform/layout/passes.h"
#include "transform/layout/sum.h"
#include "transform/pipeline.h"
#include "transform/utils/data.h"

#include <algorithm>

namespace brisk {
namespace {

using layout::Division;
using layout::isArrayOfStructs;

/// A list of structs would be refused one link a round. After these, a refusal covers its type.
constexpr unsigned patientRounds = 4;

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
        holdsAggregates(local.elementType())) {
      makeStatic(local, local.name().empty() ? "local" : local.name());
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

/// Finds the uses that may leave a piece, and joins it to all that they may reach.
class Inspector {
public:
  Inspector(const Module& module, std::vector<Division>& divisions, AnalysisCache& analyses)
      : facts_(analyses.factsOf(module)), sums_(analyses) {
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

  [[nodiscard]] std::vector<Type> refusedTypes() const { return refusedTypes_; }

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
        targets.push_back({origins_[piece], piece, offsets,
                           std::min<int>(object->period, piece->valueType().size())});
    return targets;
  }

  void refuse(const Origin& origin, int from) {
    origin.division->keepTogetherFrom(from);
    if (const Type type = origin.division->whole().valueType();
        !std::ranges::contains(refusedTypes_, type))
      refusedTypes_.push_back(type);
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

  /// Nothing confines the subscript of a struct's last array, in either direction.
  bool mayStepBack(const Instruction& gep, const AddressOffset& offset) {
    return !gep.has(Flag::Inside) &&
           std::ranges::any_of(offset.terms, [&](const ScaledIndex& term) {
             return sums_.sumOf(term.index, gep.block()).low() < 0;
           });
  }

  void inspectStep(const Instruction& gep, const Target& target) {
    const Type type = target.piece->valueType();
    const int size = static_cast<int>(type.size());
    const AddressOffset offset = offsetOf(gep);
    const int constant = static_cast<std::int16_t>(offset.constant);
    const bool isElement = isArrayOfStructs(type) && target.offsets == facts::Offsets::at(0) &&
                           target.period > 1 &&
                           (!gep.elementType().isScalar() || gep.elementType().size() == 1);
    if (target.offsets.low + constant < (isElement ? -size : 0))
      return refuse(target.origin, 0);
    if (target.origin.isLast() && mayStepBack(gep, offset))
      return refuse(target.origin, 0);
    if (offset.terms.empty()) {
      if (target.offsets.high + constant >= (isElement ? size : target.period))
        mayRunOn(target);
    } else if (gep.has(Flag::Inside)) {
      if (std::cmp_greater(target.offsets.high + gep.elementType().size(),
                           isElement ? size : target.period))
        mayRunOn(target);
    } else if (gep.elementType().isArray() && gep.operand(1)->isConstant()) {
      // A row may be walked flat, but only through the array that holds it.
      const bool stepsByElements = isElement && isArrayOfStructs(gep.elementType()) &&
                                   std::ranges::all_of(offset.terms, [&](const ScaledIndex& term) {
                                     return term.scale == target.period;
                                   });
      if (!stepsByElements &&
          (!type.isArray() || std::cmp_greater(gep.elementType().size(), target.period)))
        mayRunOn(target);
    } else if (!isElement || !gep.elementType().isStruct() ||
               std::cmp_not_equal(gep.elementType().size(), target.period)) {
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

  const ProgramFacts& facts_;
  layout::SumFinder sums_;
  SideTable<Global, Origin> origins_;
  std::vector<Type> refusedTypes_;
};

void keepPieces(Module& module, const std::vector<Division>& divisions, PassContext& context) {
  std::vector<Global*> wholes;
  for (const Division& division : divisions) {
    context.diagnostics.remark(division.whole().location, "'{}' is split into {} variables",
                               division.whole().name(), division.pieces().size());
    context.count("structs split into members");
    wholes.push_back(&division.whole());
  }
  module.erase(wholes);
}

} // namespace

Changed splitMembers(Module& module, PassContext& context) {
  auto changed = makeLocalsVariables(module, context);
  std::vector<Division> divisions;
  for (Variable* variable : module.variables())
    if (isWorthCutting(*variable))
      divisions.emplace_back(*variable);
  // Each refusal takes cuts away.
  for (unsigned round = 0;
       std::erase_if(divisions, std::not_fn(&Division::hasCuts)), !divisions.empty(); ++round) {
    changed = Changed::Yes;
    std::ranges::for_each(divisions, &Division::makePieces);
    std::ranges::for_each(divisions, &Division::usePieces);
    const std::vector<Type> refused = Inspector(module, divisions, context.analyses).refusedTypes();
    if (refused.empty()) {
      keepPieces(module, divisions, context);
      break;
    }
    // A pointer that is read from beyond a piece is lost to the facts, with all that it leads to.
    // So after any refusal, the rest are judged again.
    std::vector<Global*> unused;
    for (Division& division : divisions) {
      unused.append_range(division.useWhole());
      if (round >= patientRounds && std::ranges::contains(refused, division.whole().valueType()))
        division.keepTogetherFrom(0);
    }
    module.erase(unused);
  }
  return changed;
}

} // namespace brisk
