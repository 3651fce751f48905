#include "analysis/program_facts.h"
#include "analysis/type_tree/inference.h"
#include "analysis/type_tree/text.h"
#include "transform/layout/accesses.h"
#include "transform/layout/indices.h"
#include "transform/layout/passes.h"
#include "transform/layout/saving.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace brisk {
namespace {

using namespace layout;

/// In bytes. The second is for constants that join variables, and so come to take up RAM.
constexpr std::int64_t largestRegion = 0x4000;
constexpr std::int64_t largestMixedRegion = 0x200;

/// Any stride gives a correct plan or none, so declared types can serve as hints.
std::set<int> stridesFor(const Region& region, Pointers pointers) {
  std::set<int> strides;
  for (const Value* object : region.objects) {
    Type type = typeOfObject(object);
    if (!type.isArray())
      strides.insert(type.size());
    for (; type.isArray(); type = type.element())
      strides.insert(type.element().size());
  }
  const auto addScales = [&](const Pointer& pointer) {
    for (const Term& term : pointer.offset.terms)
      strides.insert(std::min(std::abs(term.scale), largestRegion));
    if (pointer.holder && pointer.offset.terms.empty())
      strides.insert(std::abs(pointer.offset.constant));
  };
  for (const Transfer& transfer : region.transfers)
    addScales(transfer.pointer);
  for (const Access& access : region.accesses)
    if (!access.pointer.offset.terms.empty())
      addScales(access.pointer);
  strides.erase(0);
  // Rows of one byte leave the layout as it is, and only make pointers indices.
  if (region.holders.empty() ||
      (pointers == Pointers::Whole && std::ranges::any_of(region.accesses, &Access::movesPointer)))
    strides.erase(1);
  else
    strides.insert(1);
  return strides;
}

/// Whether there is anything to split, or any pointer to shrink.
bool isCandidate(const Region& region) {
  if (std::ranges::any_of(region.objects, [](const Value* object) {
        return object->is<Function>() || !typeOfObject(object).isSized();
      }))
    return false;
  const auto isScaled = [](const Access& access) {
    return std::ranges::any_of(access.pointer.offset.terms,
                               [](const Term& term) { return term.scale != 1; });
  };
  const Value* first = region.objects.front();
  const Type type = typeOfObject(first);
  // As by `*((unsigned char*)&word + 1)`. A variable for each byte can live in a register.
  const auto takesPartOfInteger = [&](const Access& access) {
    return type.isInteger() && !access.isLoan() && std::cmp_less(access.size.high(), type.size());
  };
  const bool hasParts = type.isStruct() || std::ranges::any_of(region.accesses, takesPartOfInteger);
  return !region.holders.empty() || (first->is<Variable>() && hasParts) ||
         std::ranges::any_of(region.accesses, isScaled);
}

/// `variants` keeps the regions that plans are made for in place of the one given.
std::expected<Plan, Obstacle> choosePlan(const Region& region, const std::set<int>& strides,
                                         const Profile& profile, std::deque<Region>& variants) {
  if (region.obstacle)
    return std::unexpected(*region.obstacle);
  const SourceLocation where = locationOf(region.objects.front());
  std::int64_t size = 0;
  for (const Value* object : region.objects)
    size += typeOfObject(object).size();
  const int natural =
      innermostElement(typeOfObject(std::ranges::max(region.objects, {}, [](const Value* object) {
        return typeOfObject(object).size();
      }))).size();
  std::expected<Plan, Obstacle> best = std::unexpected(
      Obstacle{where, size < mostRowsInByte * natural
                          ? "no other layout would be faster"
                          : "its pointers and subscripts reach too many elements for a byte"});

  const bool isMixed = std::ranges::any_of(region.objects, isConstant) &&
                       !std::ranges::all_of(region.objects, isConstant);
  if (size == 0 || size > (isMixed ? largestMixedRegion : largestRegion))
    return best;
  double mostSaved = 0;
  for (const int stride : strides) {
    if (stride > size)
      break;
    std::expected<Plan, Obstacle> outcome = Plan::make(region, stride);
    if (!outcome && stride == natural)
      if (std::optional<Region> spread = spreadOut(region, stride))
        outcome = Plan::make(variants.emplace_back(std::move(*spread)), stride);
    const double saved = outcome ? savingOf(*outcome, profile) : 0;
    if (saved > mostSaved || (!outcome && mostSaved == 0 && stride == natural)) {
      best = std::move(outcome);
      mostSaved = saved;
    }
  }
  return best;
}

std::optional<Obstacle> conflictIn(const Region& region, const TypeInference& inference) {
  for (const Value* object : region.objects)
    if (const std::optional<TypeConflict> conflict = inference.conflictIn(object)) {
      const auto& [first, second] = *conflict;
      return Obstacle{
          first.where,
          fmt::format("some bytes of '{}' are used as {} here", object->name(), nameOf(first.kind)),
          {{second.where, fmt::format("and as {} here", nameOf(second.kind))}}};
    }
  return std::nullopt;
}

/// Whether the user would know the object by its name.
bool isNamed(const Value* object) {
  return !object->name().empty() && !object->name().starts_with("string.");
}

void explain(const Region& region, const Obstacle& obstacle, Diagnostics& diagnostics) {
  for (const Value* object : region.objects) {
    if (typeOfObject(object).isScalar() || !isNamed(object))
      continue;
    Diagnostic& remark =
        diagnostics.remark(locationOf(object), "'{}' keeps its layout", object->name());
    remark.note(obstacle.where, "{}", obstacle.reason);
    if (obstacle.other)
      remark.notes.push_back(*obstacle.other);
  }
}

void report(const Columns& columns, PassContext& context) {
  const Plan& plan = columns.plan();
  const Region& region = plan.region();
  std::vector<std::string> changes;
  if (columns.variables().size() > 1)
    changes.push_back(fmt::format("is split into {} arrays", columns.variables().size()));
  if (!region.holders.empty())
    changes.push_back(fmt::format("has its pointers turned into {}-bit indices", plan.rowBits()));
  for (const Value* object : region.objects)
    if (isNamed(object) && !changes.empty())
      context.diagnostics.remark(locationOf(object), "'{}' {}", object->name(),
                                 fmt::join(changes, " and "));
  context.count("arrays laid out anew", region.objects.size());
  context.count("pointers made indices", region.holders.size());
}

/// Whether all that the region's own pointer fields can address passes the test.
template <class Test>
bool pointsOnlyTo(const Region& region, const ProgramFacts& facts, Test test) {
  return std::ranges::all_of(region.accesses, [&](const Access& access) {
    if (!access.movesPointer())
      return true;
    const Instruction& instruction = *access.instruction;
    const facts::Pointees held =
        facts.pointees(instruction.op() == Op::Load ? &instruction : instruction.storedValue());
    return !held.isUnknown && std::ranges::all_of(held.targets, test, &facts::Pointee::object);
  });
}

struct Choice {
  Plan plan;
  Pointers pointers;
};

/// Carries out the plans, and calls `review` with each before the old objects go.
template <class Review>
Changed apply(const std::vector<Choice>& choices, Module& module, Review review) {
  if (choices.empty())
    return Changed::No;
  IndexWriter indices(module);
  for (const Choice& choice : choices)
    indices.respell(choice.plan);
  indices.finish();
  std::deque<Columns> layouts;
  for (const auto& [plan, pointers] : choices)
    layouts.emplace_back(plan, pointers, module);
  rewriteAccesses(layouts);

  std::vector<Global*> replaced;
  for (const Columns& columns : layouts) {
    review(columns);
    for (Value* object : columns.plan().region().objects)
      if (auto* variable = object->as<Variable>())
        replaced.push_back(variable);
  }
  eraseDeadAddresses(module);
  module.erase(replaced);
  return Changed::Yes;
}

bool isAddressTable(const Value* object) {
  const Type type = typeOfObject(object);
  return object->is<Variable>() && type.isArray() && type.element().isPointer();
}

} // namespace

Changed splitPlanes(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  std::vector<Region> regions = findRegions(module, context.analyses);
  std::erase_if(regions, std::not_fn(isCandidate));
  if (regions.empty())
    return Changed::No;
  const TypeInference inference(module, facts);
  const Profile profile(module, context);
  const auto isShared = [&](const facts::Object* object) { return facts.isShared(object->value); };
  std::deque<Region> variants;
  std::vector<Choice> choices;
  for (const Region& region : regions) {
    const std::optional<Obstacle> conflict = conflictIn(region, inference);
    const Pointers pointers =
        pointsOnlyTo(region, facts, isShared) ? Pointers::Split : Pointers::Whole;
    std::set<int> strides = stridesFor(region, pointers);
    // An array of unions keeps its layout, but the pointers into it may still become indices.
    std::erase_if(strides, [&](int stride) { return conflict && stride != 1; });
    std::expected<Plan, Obstacle> outcome = choosePlan(region, strides, profile, variants);
    if (conflict || !outcome)
      explain(region, conflict ? *conflict : outcome.error(), context.diagnostics);
    if (outcome)
      choices.push_back({std::move(*outcome), pointers});
  }
  return apply(choices, module, [&](const Columns& columns) { report(columns, context); });
}

Changed splitAddressTables(Module& module, PassContext& context) {
  if (std::ranges::none_of(module.variables(), isAddressTable))
    return Changed::No;
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const Profile profile(module, context);
  const std::vector<Region> regions = findRegions(module, context.analyses);
  // Sharing code, or data that leads to code, would make it seem to run in interrupts.
  const auto isPlainData = [&](const facts::Object* object) {
    return facts.isShared(object->value) ||
           (!object->value->is<Function>() &&
            !facts.mayHoldPointer(facts::Pointees::into(*object), facts::anySize));
  };
  std::deque<Region> variants;
  std::vector<Choice> choices;
  for (const Region& region : regions) {
    if (!std::ranges::all_of(region.objects, isAddressTable) ||
        !pointsOnlyTo(region, facts, isPlainData))
      continue;
    if (std::expected<Plan, Obstacle> outcome =
            choosePlan(region, stridesFor(region, Pointers::Whole), profile, variants);
        outcome)
      choices.push_back({std::move(*outcome), Pointers::Split});
  }
  return apply(choices, module, [&](const Columns&) { context.count("address tables split"); });
}

} // namespace brisk
