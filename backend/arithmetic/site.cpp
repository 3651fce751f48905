#include "backend/arithmetic/site.h"

#include <algorithm>

namespace brisk {

namespace {

Op posedAs(Op op) { return op == Op::URem ? Op::UDiv : op == Op::SRem ? Op::SDiv : op; }

Site siteAt(Instruction& operation, const Ranges& ranges) {
  const auto rangeOf = [&](const Value* operand) {
    const Range range = ranges.at(operand, operation.block());
    return range.isEmpty() ? Range::constant(range.bits(), 0) : range;
  };
  Site site{.position = &operation,
            .problem = {.op = posedAs(operation.op()),
                        .a = rangeOf(operation.operand(0)),
                        .b = rangeOf(operation.operand(1)),
                        .wantsResult = false}};
  if (operation.op() == Op::Mul) {
    site.problem.isSquare = operation.operand(0) == operation.operand(1);
    site.swapsOperands = site.problem.a.onlyValue().has_value();
    if (site.swapsOperands)
      std::swap(site.problem.a, site.problem.b);
  }
  return site;
}

void enrol(Site& site, Instruction& operation) {
  const bool isRemainder = operation.op() != site.problem.op;
  (isRemainder ? site.remainders : site.results).push_back(&operation);
  (isRemainder ? site.problem.wantsRemainder : site.problem.wantsResult) = true;
}

} // namespace

std::vector<Site> findSites(FunctionAnalyses& analyses, double calls,
                            const std::function<bool(const Instruction&)>& isWanted) {
  const Dominators& dominators = analyses.dominators();
  std::vector<Site> sites;
  // Only looked up, never walked, so the order of host addresses cannot show.
  std::map<std::tuple<Op, const Value*, const Value*>, std::size_t> latest;
  for (const Block* block : dominators.order())
    for (Instruction& operation : *block) {
      if (!isWanted(operation))
        continue;
      const auto [found, isNew] = latest.try_emplace(
          {posedAs(operation.op()), operation.operand(0), operation.operand(1)}, sites.size());
      if (isNew || !dominators.dominates(sites[found->second].position->block(), block)) {
        found->second = sites.size();
        sites.push_back(siteAt(operation, analyses.ranges()));
        sites.back().runs = calls * analyses.frequencies().of(block);
      }
      enrol(sites[found->second], operation);
    }
  return sites;
}

Answer solve(const Problem& problem, const Strategy& strategy, Emitter& emitter, Value* a,
             Value* b) {
  const auto termOf = [&](Value* value, const Range& range) {
    const std::optional<std::uint64_t> known = range.onlyValue();
    return known ? emitter.constant(range.bits() / 8, *known) : Term{value, range};
  };
  const Answer answer = strategy.emit(emitter, termOf(a, problem.a), termOf(b, problem.b));
  // Spelling out the zero bytes keeps them known, which the result of a call would not.
  const auto kept = [&](bool isWanted, const Term& term, Op op) {
    if (!isWanted)
      return Term{};
    const unsigned bytes = unsignedBytes(binaryRange(op, problem.a, problem.b));
    return emitter.resize(emitter.resize(term, bytes), problem.bytes());
  };
  return {kept(problem.wantsResult, answer.result, problem.op),
          kept(problem.wantsRemainder, answer.remainder, problem.remainderOp())};
}

void lowerSite(const Site& site, const Strategy& strategy, Library& library) {
  emitBefore(*site.position, library, [&](Emitter& emitter) {
    const Answer answer = solve(site.problem, strategy, emitter, site.operand(0), site.operand(1));
    for (Instruction* result : site.results)
      result->replaceWith(answer.result.value);
    for (Instruction* remainder : site.remainders)
      remainder->replaceWith(answer.remainder.value);
  });
}

} // namespace brisk
