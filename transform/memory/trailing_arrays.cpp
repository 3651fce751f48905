/// The front end promises nothing of a struct's last member, since a program may allocate more of
/// it than the type says. Where the struct is known to be a whole variable or local, that array
/// ends where its object does, and a subscript that is not negative stays inside it after all.
/// So does any subscript whose range is short enough.
#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"
#include "analysis/subscripts.h"
#include "ir/address.h"
#include "transform/memory/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

bool isUnconfinedSubscript(const Instruction& gep) {
  return gep.op() == Op::Gep && !gep.has(Flag::Inside) && gep.elementType().isArray() &&
         gep.operandCount() == 3 && isZero(gep.operand(1)) && !gep.operand(2)->isConstant();
}

bool stepsForwards(const Instruction& gep) {
  const AddressOffset offset = offsetOf(gep);
  return offset.terms.empty() && offset.constant >= 0;
}

bool isMember(const Instruction& gep) {
  const Instruction* outer = match(gep.operand(0), Op::Gep);
  return outer != nullptr && outer->elementType().isStruct();
}

bool endsItsObjects(const Instruction& gep, const ProgramFacts& facts) {
  const facts::Pointees starts = facts.pointees(gep.operand(0));
  return !starts.mayBeOutside && !starts.targets.empty() &&
         std::ranges::all_of(starts.targets, [&](const facts::Pointee& start) {
           const auto& [object, offsets] = start;
           return object->isOnePeriod && offsets.isSingle() && offsets.low != 0 &&
                  sizeOfObject(object->value) ==
                      offsets.low + static_cast<std::int64_t>(gep.elementType().size());
         });
}

} // namespace

Changed confineTrailingArrays(Module& module, PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  std::vector<Instruction*> confined;
  for (const Function* function : module.definedFunctions()) {
    std::shared_ptr<FunctionAnalyses> known;
    for (Instruction* gep : function->instructions()) {
      // A pointer that is kept or compared may lie well outside its object and do no harm.
      if (!isUnconfinedSubscript(*gep) || !isOnlyAccessed(*gep, stepsForwards))
        continue;
      if (known == nullptr)
        known = context.analyses.of(*function);
      const Range subscript = known->ranges().at(gep->operand(2), gep->block());
      if (subscript.isNonNegative() &&
          (endsItsObjects(*gep, facts) ||
           (isMember(*gep) && subscript.unsignedMax() < gep->elementType().count())))
        confined.push_back(gep);
    }
  }
  for (Instruction* gep : confined)
    gep->set(Flag::Inside);
  return counted(context, "subscripts of trailing arrays confined", std::ssize(confined));
}

} // namespace brisk
