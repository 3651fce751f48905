#include "analysis/cost.h"
#include "ir/segments.h"
#include "transform/inline/forecast.h"
#include "transform/interprocedural/passes.h"
#include "transform/interprocedural/signature.h"
#include "transform/pipeline.h"
#include "transform/utils/clone.h"
#include "transform/utils/profile.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr long largestCopied = 1500;
constexpr std::size_t mostVersionsWeighed = 24;
/// A copy hands its constants to its callees, which the next round copies.
constexpr unsigned mostRounds = 3;
/// Known addresses and counts also let later passes narrow, unroll and lay out.
constexpr double unforeseenGain = 4;

/// For each parameter, a constant or the parameter itself.
using Bindings = std::vector<Value*>;

struct Version {
  Function* original;
  Bindings bindings;
  long growth = 0;
  double cyclesPerCall = 0;
  double cyclesSaved = 0; ///< In a run of the program.
  Function* copy = nullptr;

  [[nodiscard]] double yield() const { return yieldOf(cyclesSaved, growth); }
  [[nodiscard]] bool serves(const Instruction& call) const {
    return std::ranges::equal(bindings, call.arguments(),
                              [](const Value* bound, const Value* given) {
                                return !bound->isConstant() || bound == given;
                              });
  }
};

/// A second copy would change the layout of the user's segment, or might not fit it.
bool canCopy(const Function& function) {
  return !function.valueType().isVariadic() && !function.has(Trait::Assembly) &&
         !function.has(Trait::ReturnsTwice) && !isNamedSegment(function.segment);
}

/// Weighs the versions that the calls of one function could use.
class Appraiser {
public:
  Appraiser(Function& function, const Profile& profile)
      : function_(&function), profile_(&profile), unbound_(std::from_range, function.arguments()) {}

  std::vector<Version> run() {
    const std::vector<Instruction*> calls = callsOf(*function_);
    std::size_t served = 0;
    for (const Instruction* call : calls) {
      if (Version* version = versionFor(*call)) {
        version->cyclesSaved += version->cyclesPerCall * profile_->runsOf(call->block());
        ++served;
      }
    }
    // When every call has a copy to go to, the original goes away.
    if (served == calls.size() && hasFreeSignature(*function_))
      for (Version& version : versions_)
        version.growth -= sizeOf(*function_) / static_cast<long>(versions_.size());
    return std::move(versions_);
  }

private:
  [[nodiscard]] Forecast forecast(const Bindings& bindings) const {
    return forecastSpecialising(*function_, bindings,
                                [&](const Block* block) { return profile_->runsPerCall(block); });
  }

  Version* versionFor(const Instruction& call) {
    Bindings bindings = unbound_;
    for (unsigned index = 0; index < bindings.size(); ++index)
      if (Value* given = call.arguments()[index]; given->isConstant() && !given->is<Undefined>())
        bindings[index] = given;
    if (bindings == unbound_)
      return nullptr;
    if (Version* known = find(bindings); known != nullptr || ++weighed_ > mostVersionsWeighed)
      return known;

    // A constant that gains nothing stays a parameter, so that more calls can use the same copy.
    const double whole = forecast(bindings).cyclesSaved;
    for (unsigned index = 0; index < bindings.size(); ++index) {
      Value* given = std::exchange(bindings[index], unbound_[index]);
      if (given->isConstant() && forecast(bindings).cyclesSaved < whole)
        bindings[index] = given;
    }
    if (Version* known = find(bindings); known != nullptr || bindings == unbound_)
      return known;
    const Forecast kept = forecast(bindings);
    return &versions_.emplace_back(Version{function_, bindings, kept.growth, kept.cyclesSaved});
  }

  Version* find(const Bindings& bindings) {
    const auto found = std::ranges::find(versions_, bindings, &Version::bindings);
    return found == versions_.end() ? nullptr : &*found;
  }

  Function* function_;
  const Profile* profile_;
  Bindings unbound_;
  std::vector<Version> versions_;
  std::size_t weighed_ = 0;
};

/// Those that are worth their bytes, best first.
std::vector<Version> findVersions(const Module& module, PassContext& context) {
  const Profile profile(module, context);
  std::vector<Version> versions;
  for (Function* function : module.definedFunctions())
    if (canCopy(*function) && sizeOf(*function) <= largestCopied)
      versions.append_range(Appraiser(*function, profile).run());
  const double leastYield =
      profile.leastYield() / (context.level == Level::O3 ? unforeseenGain : 1);
  std::erase_if(versions, [&](const Version& each) { return each.yield() < leastYield; });
  std::ranges::stable_sort(versions, std::greater{}, &Version::yield);
  return versions;
}

void makeCopy(Version& version, PassContext& context) {
  const Function& original = *version.original;
  CloneMap map;
  for (const Argument* argument : original.arguments())
    if (Value* bound = version.bindings[argument->index()]; bound->isConstant())
      map.set(argument, bound);
  version.copy = cloneFunction(original, original.name(), map);
  cleanUp(*version.copy, context);
  context.diagnostics.remark(original.location, "'{}' is a copy of '{}' for constant arguments",
                             version.copy->name(), original.name());
  context.count("functions specialised");
}

void redirectCalls(const Version& version) {
  for (Instruction* call : callsOf(*version.original)) {
    if (!version.serves(*call))
      continue;
    for (unsigned index = version.bindings.size(); index-- != 0;)
      if (version.bindings[index]->isConstant())
        call->removeOperand(1 + index);
    call->setOperand(0, version.copy);
    call->setElementType(version.copy->valueType());
  }
}

Changed specialiseBest(Module& module, long allowance, PassContext& context) {
  std::vector<Version> versions = findVersions(module, context);
  for (Version& version : versions) {
    if (version.growth > allowance) {
      context.diagnostics.remark(version.original->location,
                                 "'{}' is not specialised: a copy's {} bytes exceed the budget",
                                 version.original->name(), version.growth);
      continue;
    }
    allowance -= version.growth;
    makeCopy(version, context);
  }
  std::erase_if(versions, [](const Version& version) { return version.copy == nullptr; });
  // The copies' own calls are redirected too, and each to the version that knows the most.
  std::ranges::stable_sort(versions, std::greater{}, &Version::cyclesPerCall);
  std::ranges::for_each(versions, redirectCalls);
  return versions.empty() ? Changed::No : Changed::Yes;
}

} // namespace

Changed specialiseFunctions(Module& module, PassContext& context) {
  const long before = context.analyses.sizeOf(module);
  const long limit = before + context.growthBudget / 2;
  unsigned rounds = 0;
  for (; rounds < mostRounds; ++rounds) {
    if (specialiseBest(module, limit - context.analyses.sizeOf(module), context) == Changed::No)
      break;
    removeDeadGlobals(module, context);
  }
  context.growthBudget -= context.analyses.sizeOf(module) - before;
  return rounds == 0 ? Changed::No : Changed::Yes;
}

} // namespace brisk
