#include "backend/select/select.h"

#include "backend/select/block_search.h"
#include "backend/select/choice_solver.h"
#include "backend/select/edges.h"
#include "backend/select/exits.h"
#include "backend/select/order_search.h"
#include "backend/select/seeds.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace brisk::codegen {

namespace {

/// Hot code earns a wider search. Estimates are often out by a factor of a hundred, so -O3, which
/// may take its time, counts much more as hot.
Effort effortFor(const Program& program, double frequency) {
  if (program.level == Level::O0)
    return {2, 1, 1, 2};
  constexpr Effort middling{8, 5, 3, 2.5F, 16};
  if (program.level == Level::Oz)
    return middling;
  const bool isPatient = program.level == Level::O3;
  const double share = frequency / program.heat.hottest * (isPatient ? 50 : 1);
  if (share < 0.002 || frequency < 4 || frequency <= program.heat.crowdedOut)
    return {4, 3, 2, 2};
  if (share < 0.03)
    return middling;
  return {14, 10, 4, 3, isPatient ? 32U : 16};
}

class Selector {
public:
  Selector(const Program& program, ByteFunction& function, const Frame& frame,
           const Liveness& liveness)
      : program_(program), function_(function), liveness_(liveness),
        scene_(program, function, frame), plans_(function.blocks.size()) {
    const Graph graph = function.controlFlow();
    const LoopForest loops = findNaturalLoops(graph, DominatorTree(graph));
    wishes_ = wishedConstants(function, loops);
    for (const BlockId block : liveness.order())
      prepare(block);
    for (const NaturalLoop& loop : loops.loops) {
      Plan& header = plans_[loop.nodes[0]];
      header.seeds = loopSeeds(function, liveness, loop, (header.effort.contracts + 2) / 4);
    }
    plans_[0].seeds = entrySeeds(function, liveness, plans_[0].effort.contracts > 3 ? 3 : 2);
    sweeps_ = loops.loops.empty() || program.level == Level::O0 ? 1 : 2;
  }

  Selection run() {
    // The second sweep lets states from the back edges reach the loop headers.
    for (unsigned sweep = 0; sweep < sweeps_; ++sweep)
      for (const BlockId block : liveness_.order())
        if (sweep == 0 || isStale(block))
          visit(block);
    choose();
    const MemoryOrder memory(program_, function_);
    bool isReordered = false;
    for (const BlockId block : liveness_.order())
      isReordered |= !function_.keepsOrder && reorder(block, memory);
    if (isReordered)
      choose();
    return {write(), plans_[0].contracts[plans_[0].chosenContract]};
  }

private:
  struct Plan {
    Tariff tariff;
    Effort effort;
    Demand demand;
    std::optional<BlockSearch> search;
    std::vector<EdgeRepair> incoming;
    std::vector<CpuState> seeds;
    std::vector<CpuState> contracts;
    std::vector<CpuState> exits;
    std::vector<std::vector<std::pair<unsigned, double>>> endings; ///< For each contract.
    /// How much worse each contract and each exit looks than the best, given the way here, in the
    /// tariff's units.
    std::vector<double> entryHandicaps, handicaps;
    unsigned chosenContract = 0, chosenExit = 0;
  };
  struct Candidate {
    CpuState state;
    double handicap = 0;
    unsigned arrival = 0; ///< Its index, if it is one.
    double score = 0;     ///< Once it has been ranked.
  };

  void prepare(BlockId id) {
    const ByteBlock& block = function_.blocks[id];
    Plan& plan = plans_[id];
    plan.tariff = {block.frequency, program_.bytePrice()};
    plan.effort = effortFor(program_, block.frequency);
    plan.demand.liveOut = liveness_.liveOut(id);
    for (const BlockId successor : block.successors())
      plan.demand.wishes.append_range(wishes_[successor]);
    plan.search.emplace(scene_, id, plan.demand, plan.tariff, plan.effort);
    for (const BlockId from : block.predecessors)
      plan.incoming.emplace_back(scene_, liveness_, from, id, wishes_[id]);
  }

  [[nodiscard]] bool isStale(BlockId block) const {
    return std::ranges::any_of(plans_[block].incoming, [&](const EdgeRepair& edge) {
      return edge.arrivalOf().size() != plans_[edge.source()].exits.size();
    });
  }

  /// The arrivals over an edge that look best, with their handicaps.
  std::vector<Candidate> bestArrivals(EdgeRepair& edge, std::size_t limit) {
    edge.noteExits(plans_[edge.source()].exits);
    std::vector<Candidate> best;
    best.reserve(edge.arrivals().size());
    for (const CpuState& arrival : edge.arrivals())
      best.push_back({arrival, HUGE_VAL, static_cast<unsigned>(best.size())});
    for (std::size_t exit = 0; exit < edge.arrivalOf().size(); ++exit) {
      double& handicap = best[edge.arrivalOf()[exit]].handicap;
      handicap = std::min(handicap, plans_[edge.source()].handicaps[exit]);
    }
    rank(best, limit, HUGE_VAL);
    return best;
  }

  static void rank(std::vector<Candidate>& candidates, std::size_t limit, double margin) {
    double cutoff = HUGE_VAL;
    for (Candidate& item : candidates) {
      item.score = item.handicap + outlookOf(item.state);
      cutoff = std::min(cutoff, item.score + margin);
    }
    std::erase_if(candidates, [&](const Candidate& item) { return item.score > cutoff; });
    std::ranges::stable_sort(candidates, {}, &Candidate::score);
    keepVaried(candidates, limit,
               [](const Candidate& item) -> const CpuState& { return item.state; });
  }

  /// Where paths meet, what they have in common is likelier than all that any one of them has.
  static void addWeakenings(std::vector<CpuState>& states, CpuState state) {
    state.holdCarry(state.isCarryUnsaved() ? noNode : state.carry, false);
    for (const bool keepsCarry : {true, false})
      for (const cpu::Parts dropped : {0, +cpu::a, cpu::a | cpu::x, cpu::a | cpu::y}) {
        CpuState weaker = state;
        for (const Register reg : registers)
          if ((dropped & partOf(reg)) != 0)
            weaker.hold(reg, noNode, false);
        if (!keepsCarry)
          weaker.holdCarry(noNode, false);
        indexIn(states, weaker);
      }
  }

  /// Every state that might be a contract, the present ones first, each with its handicap.
  std::vector<Candidate> candidatesFor(Plan& plan) {
    std::vector<EdgeRepair*> edges;
    for (EdgeRepair& edge : plan.incoming)
      if (!plans_[edge.source()].exits.empty())
        edges.push_back(&edge);
    std::ranges::stable_sort(edges, std::greater(),
                             [](const EdgeRepair* edge) { return edge->frequency(); });
    constexpr std::size_t mostEdges = 3;
    edges.erase(std::ranges::next(edges.begin(), mostEdges, edges.end()), edges.end());

    std::vector<CpuState> states = plan.contracts;
    std::vector<std::vector<Candidate>> arrivals;
    for (EdgeRepair* edge : edges)
      for (const Candidate& arrival :
           arrivals.emplace_back(bestArrivals(*edge, plan.effort.contracts)))
        if (plan.incoming.size() == 1)
          indexIn(states, arrival.state);
        else
          addWeakenings(states, arrival.state);

    std::vector<Candidate> candidates;
    for (const CpuState& state : states) {
      Candidate& candidate = candidates.emplace_back(
          Candidate{state, edges.empty() ? parameterCost(state) / plan.tariff.unit() : 0});
      for (std::size_t index = 0; index < edges.size(); ++index) {
        EdgeRepair& repair = *edges[index];
        const double unit = Tariff{repair.frequency(), program_.bytePrice()}.unit();
        double least = HUGE_VAL;
        for (const Candidate& arrival : arrivals[index])
          if (arrival.handicap * unit + repair.leastCost(arrival.state, state) < least)
            least = std::min(
                least, arrival.handicap * unit +
                           (arrival.state == state ? 0 : repair.cost(arrival.arrival, state)));
        candidate.handicap += least / plan.tariff.unit();
      }
    }
    return candidates;
  }

  /// What callers pay to store the parameters that the state has no register for.
  [[nodiscard]] double parameterCost(const CpuState& state) const {
    constexpr double inA = 1.05, inIndex = 0.8; // An index must often be loaded specially.
    double stores = 0;
    for (const Register reg : registers)
      if (state.held[reg] != noNode && function_[state.held[reg]].op == ByteOp::Parameter)
        stores -= reg == A ? inA : inIndex;
    return stores * plans_[0].tariff.unit();
  }

  static void exploreNewContracts(Plan& plan) {
    for (const auto& endings :
         plan.search->explore(std::span(plan.contracts).subspan(plan.endings.size()))) {
      auto& known = plan.endings.emplace_back();
      for (const BlockSearch::Ending& ending : endings)
        known.emplace_back(indexIn(plan.exits, ending.state), ending.cost);
    }
    plan.handicaps.assign(plan.exits.size(), HUGE_VAL);
    for (const auto& [handicap, endings] : std::views::zip(plan.entryHandicaps, plan.endings))
      for (const auto& [exit, cost] : endings)
        plan.handicaps[exit] = std::min(plan.handicaps[exit], handicap + cost / plan.tariff.unit());
    const double least = std::ranges::min(plan.handicaps);
    for (auto* handicaps : {&plan.entryHandicaps, &plan.handicaps})
      for (double& handicap : *handicaps)
        handicap -= least;
  }

  /// Looks for a better order between the states that have been chosen around the block.
  bool reorder(BlockId id, const MemoryOrder& memory) {
    Plan& plan = plans_[id];
    if (plan.effort.orders == 0)
      return false;
    ByteBlock& block = function_.blocks[id];
    const auto exitCost = [&](const CpuState& exit) {
      double cost = 0;
      for (const BlockId successor : block.successors()) {
        const Plan& next = plans_[successor];
        cost += std::ranges::find(next.incoming, id, &EdgeRepair::source)
                    ->costFromExit(exit, next.contracts[next.chosenContract]);
      }
      return cost;
    };
    const auto ending = std::ranges::find(plan.endings[plan.chosenContract], plan.chosenExit,
                                          &std::pair<unsigned, double>::first);
    auto order = findBetterOrder(
        scene_, memory,
        {block, plan.demand, plan.tariff, plan.contracts[plan.chosenContract], exitCost,
         ending->second + exitCost(plan.exits[plan.chosenExit]), plan.effort.orders});
    if (!order)
      return false;
    block.nodes = std::move(*order);
    plan.search.emplace(scene_, id, plan.demand, plan.tariff, plan.effort);
    plan.endings.clear();
    exploreNewContracts(plan);
    return true;
  }

  void visit(BlockId block) {
    Plan& plan = plans_[block];
    for (const CpuState& seed : plan.seeds)
      indexIn(plan.contracts, seed);
    const std::vector<Candidate> candidates = candidatesFor(plan);
    std::vector<Candidate> best = candidates;
    rank(best, plan.effort.contracts, plan.effort.margin + 1);
    for (const Candidate& candidate : best)
      indexIn(plan.contracts, candidate.state);

    plan.entryHandicaps.clear();
    for (const CpuState& contract : plan.contracts)
      plan.entryHandicaps.push_back(
          std::ranges::find(candidates, contract, &Candidate::state)->handicap);
    exploreNewContracts(plan);
  }

  /// The contracts and exits that are left in the running.
  struct Shortlist {
    std::vector<unsigned> contracts, exits;
  };

  /// Pricing every edge between all of them would take longer than the searches did.
  [[nodiscard]] Shortlist shortlistOf(const Plan& plan) const {
    const double hopeless = program_.level == Level::O3 ? 4 : 1.5;
    Shortlist list;
    for (unsigned contract = 0; contract < plan.contracts.size(); ++contract)
      if (std::ranges::any_of(plan.endings[contract], [&](const auto& ending) {
            return plan.entryHandicaps[contract] + ending.second / plan.tariff.unit() <= hopeless;
          }))
        list.contracts.push_back(contract);
    for (unsigned exit = 0; exit < plan.exits.size(); ++exit)
      if (plan.handicaps[exit] <= hopeless)
        list.exits.push_back(exit);
    return list;
  }

  /// Block b has two variables: 2b is its contract, and 2b + 1 its exit.
  void choose() {
    std::vector<Shortlist> lists;
    ChoiceSolver solver;
    for (const Plan& plan : plans_) {
      const Shortlist& list = lists.emplace_back(shortlistOf(plan));
      solver.addVariable(std::max<std::size_t>(list.contracts.size(), 1));
      solver.addVariable(std::max<std::size_t>(list.exits.size(), 1));
    }
    for (const BlockId block : liveness_.order()) {
      solver.addCosts({2 * block, 2 * block + 1}, blockCosts(block, lists[block]));
      for (EdgeRepair& edge : plans_[block].incoming)
        solver.addCosts({2 * block, 2 * edge.source() + 1},
                        edgeCosts(block, edge, lists[block].contracts, lists[edge.source()].exits));
    }
    constexpr double mostWork = 15000;
    const std::vector<unsigned> choices = solver.solve(mostWork);
    for (const BlockId block : liveness_.order()) {
      Plan& plan = plans_[block];
      plan.chosenContract = lists[block].contracts[choices[2 * block]];
      plan.chosenExit = lists[block].exits[choices[2 * block + 1]];
      // Two guesses may have settled on an exit that the contract does not lead to.
      const auto& endings = plan.endings[plan.chosenContract];
      if (!std::ranges::contains(endings, plan.chosenExit, &std::pair<unsigned, double>::first))
        plan.chosenExit = endings[0].first;
    }
  }

  [[nodiscard]] std::vector<double> blockCosts(BlockId block, const Shortlist& list) const {
    const Plan& plan = plans_[block];
    std::vector<double> costs;
    for (const unsigned contract : list.contracts) {
      const auto& endings = plan.endings[contract];
      const double entry = block == 0 ? parameterCost(plan.contracts[contract]) : 0;
      for (const unsigned exit : list.exits) {
        const auto ending = std::ranges::find(endings, exit, &std::pair<unsigned, double>::first);
        costs.push_back(ending != endings.end() ? entry + ending->second : HUGE_VAL);
      }
    }
    return costs;
  }

  std::vector<double> edgeCosts(BlockId block, EdgeRepair& edge,
                                std::span<const unsigned> contracts,
                                std::span<const unsigned> exits) {
    edge.noteExits(plans_[edge.source()].exits);
    std::vector<double> costs;
    costs.reserve(contracts.size() * exits.size());
    for (const unsigned contract : contracts)
      for (const unsigned exit : exits)
        costs.push_back(edge.cost(edge.arrivalOf()[exit], plans_[block].contracts[contract]));
    return costs;
  }

  std::vector<MachineBlock> write() {
    std::vector<MachineBlock> blocks(plans_.size());
    std::vector<std::vector<unsigned>> targets(plans_.size());
    for (const BlockId id : liveness_.order()) {
      Plan& plan = plans_[id];
      blocks[id] = {.code = plan.search->write(plan.contracts[plan.chosenContract],
                                               plan.exits[plan.chosenExit]),
                    .frequency = function_.blocks[id].frequency,
                    .name = function_.blocks[id].name};
      targets[id] = function_.blocks[id].targets;
    }
    for (const BlockId id : liveness_.order())
      for (const EdgeRepair& edge : plans_[id].incoming) {
        Code code;
        const auto position = edge.write(plans_[edge.source()].chosenExit,
                                         plans_[id].contracts[plans_[id].chosenContract], code);
        if (position == EdgeRepair::Position::EndOfSource) {
          blocks[edge.source()].code.append_range(code);
        } else if (position == EdgeRepair::Position::StartOfTarget) {
          blocks[id].code.insert(blocks[id].code.begin(), code.begin(), code.end());
        } else {
          std::ranges::replace(targets[edge.source()], id, blocks.size());
          blocks.push_back({.code = code, .next = id, .frequency = edge.frequency()});
        }
      }
    for (const BlockId id : liveness_.order())
      connectExit(blocks, function_, id, targets[id]);
    return blocks;
  }

  const Program& program_;
  ByteFunction& function_;
  const Liveness& liveness_;
  Scene scene_;
  std::vector<std::vector<NodeId>> wishes_;
  std::vector<Plan> plans_;
  unsigned sweeps_;
};

} // namespace

Selection selectInstructions(const Program& program, ByteFunction& function, const Frame& frame,
                             const Liveness& liveness) {
  return Selector(program, function, frame, liveness).run();
}

} // namespace brisk::codegen
