#include "transform/layout/region.h"

#include "analysis/program_facts.h"
#include "ir/graph.h"

#include <algorithm>

namespace brisk::layout {
namespace {

/// Numbers the connected components of a graph whose edges all go both ways.
std::vector<unsigned> componentsOf(const Graph& graph) {
  std::vector<unsigned> numbers(graph.size());
  for (const std::vector<unsigned>& component : stronglyConnectedComponents(graph))
    for (const unsigned node : component)
      numbers[node] = std::ranges::min(component);
  return numbers;
}

void connect(Graph& graph, unsigned a, unsigned b) {
  graph[a].push_back(b);
  graph[b].push_back(a);
}

/// Gathers the whole program's pointers as nodes, links those that must agree, and then deals
/// everything out to regions. Until then, pointers and transfers name nodes rather than holders.
class RegionFinder {
public:
  RegionFinder(const Module& module, AnalysisCache& analyses)
      : facts_(analyses.factsOf(module)), sums_(analyses) {
    for (Variable* variable : module.variables())
      for (unsigned i = 0; i < variable->operandCount(); ++i)
        addTransfer({variable, i}, nullptr, nodeOf(Role::Relocation, variable, i));
    for (Function* function : module.definedFunctions()) {
      addSignature(*function);
      for (Instruction* instruction : function->instructions())
        add(*instruction);
    }
    for (const facts::Object& object : facts_.objects().all())
      linkThroughMemory(object);
  }

  std::vector<Region> regions();

private:
  /// A store or a copy is a node too, which stands for the bytes that it writes.
  enum class Role : std::uint8_t { Object, Value, Result, Write, Relocation };

  struct Node {
    Role role;
    Value* value;
    std::optional<Obstacle> obstacle;
  };

  unsigned nodeOf(Role role, Value* value, unsigned relocation = 0) {
    const auto [place, isNew] = numbers_.try_emplace({value, role, relocation}, nodes_.size());
    if (isNew) {
      nodes_.push_back({role, value});
      alike_.emplace_back();
      related_.emplace_back();
    }
    return place->second;
  }

  void spellAlike(unsigned a, unsigned b) {
    connect(alike_, a, b);
    connect(related_, a, b);
  }

  void block(std::optional<unsigned> node, const Value* culprit, std::string reason) {
    if (node && !nodes_[*node].obstacle)
      nodes_[*node].obstacle = {locationOf(culprit), std::move(reason)};
  }

  static std::optional<unsigned> nodeOf(const Pointer& pointer) {
    return pointer.object ? pointer.object : pointer.holder;
  }

  Pointer pointerAt(Use use, const Block* where, bool isAccessed = false) {
    Pointer pointer{sums_.routeOf(use.user->operand(use.index), where, isAccessed)};
    Value* base = pointer.base;
    const auto* number = base->as<Number>();
    if (base->is<Global>() || match(base, Op::Alloca) != nullptr) {
      pointer.object = nodeOf(Role::Object, base);
    } else if (!base->isConstant()) {
      pointer.holder = nodeOf(Role::Value, base);
    } else if (number != nullptr && (!number->isZero() || !pointer.offset.isZero())) {
      pointer.holder = nodeOf(Role::Value, base);
      block(pointer.holder, use.user, "a pointer to it may also hold a fixed address");
    }
    return pointer;
  }

  void addTransfer(Use use, const Block* where, unsigned to) {
    transfers_.push_back({use, pointerAt(use, where), to});
    if (const auto from = nodeOf(transfers_.back().pointer))
      connect(related_, *from, to);
  }

  void addAccess(Instruction& instruction, unsigned operand, Sum size) {
    const Pointer pointer = pointerAt({&instruction, operand}, instruction.block(), true);
    if (instruction.op() != Op::Call && !instruction.has(Flag::Private))
      block(nodeOf(pointer), &instruction, "this access may touch shared memory");
    if (!pointer.isNull())
      accesses_.push_back({&instruction, operand, pointer, std::move(size)});
  }

  void addSignature(Function& function) {
    if (!facts_.hasForeignCallers(function) && !function.valueType().isVariadic())
      return;
    const std::string reason =
        fmt::format("a pointer to it passes through '{}', which keeps cc65's calling convention",
                    function.name());
    block(nodeOf(Role::Result, &function), &function, reason);
    for (Argument* argument : function.arguments())
      block(nodeOf(Role::Value, argument), &function, reason);
  }

  void add(Instruction& instruction) {
    const Block* where = instruction.block();
    const bool givesPointer = instruction.type().isPointer();
    switch (instruction.op()) {
    case Op::Gep:
    case Op::Alloca: return;
    case Op::Phi:
    case Op::Select:
      for (unsigned i = 0; givesPointer && i < instruction.operandCount(); ++i)
        if (instruction.operand(i)->type().isPointer())
          addTransfer({&instruction, i},
                      instruction.op() == Op::Phi ? instruction.blocks()[i] : where,
                      nodeOf(Role::Value, &instruction));
      return;
    case Op::Return:
      if (instruction.operandCount() != 0 && instruction.operand(0)->type().isPointer())
        addTransfer({&instruction, 0}, where, nodeOf(Role::Result, &instruction.function()));
      return;
    case Op::Load:
    case Op::Store: return addLoadOrStore(instruction);
    case Op::MemCopy:
      addAccess(instruction, 1, sums_.sumOf(instruction.operand(2), where));
      [[fallthrough]];
    case Op::MemSet: return addAccess(instruction, 0, sums_.sumOf(instruction.operand(2), where));
    case Op::Call: return addCall(instruction);
    default: return addOther(instruction);
    }
  }

  unsigned memoryNodeOf(Instruction& access) {
    return nodeOf(access.op() == Op::Load ? Role::Value : Role::Write, &access);
  }

  void addLoadOrStore(Instruction& access) {
    addAccess(access, 0, {static_cast<std::int64_t>(access.accessType().size())});
    if (!access.accessType().isPointer())
      return;
    const unsigned node = memoryNodeOf(access);
    if (!access.has(Flag::Private))
      block(node, &access, "a pointer to it may be kept in shared memory");
    if (access.op() == Op::Store)
      return addTransfer({&access, 1}, access.block(), node);
    // Stores to shared memory are not followed, so what they hand on must be found this way.
    const facts::Pointees loaded = facts_.pointees(&access);
    if (loaded.mayBeOutside ||
        std::ranges::any_of(loaded.targets, [&](const facts::Pointee& target) {
          return facts_.isShared(target.object->value);
        }))
      block(node, &access, "this pointer may also address shared memory");
  }

  /// Whether the call is of the library, and only reads or writes plain bytes through its pointers.
  bool addLoans(Instruction& call) {
    using facts::Content;
    const facts::Accesses loans = facts::accessesOf(call);
    if (loans.empty() || (call.type().isPointer() && !call.isUnused()) ||
        std::ranges::any_of(loans, [](const facts::Access& loan) {
          return loan.content != Content::Text && loan.content != Content::Integer;
        }))
      return false;
    for (unsigned i = 1; i < call.operandCount(); ++i) {
      if (!call.operand(i)->type().isPointer())
        continue;
      const auto loan = std::ranges::find(loans, call.operand(i), &facts::Access::pointer);
      if (loan != loans.end())
        addAccess(call, i, {loan->content == Content::Text ? 0 : loan->size});
      else
        block(nodeOf(pointerAt({&call, i}, call.block())), &call, reasonFor(call));
    }
    return true;
  }

  void addCall(Instruction& call) {
    if (!call.callee()->is<Function>())
      addAccess(call, 0, {});
    const std::vector<Function*> callees = facts_.callees(call).value_or(std::vector<Function*>{});
    const auto fits = [&](const Function* callee) {
      return callee->isDefined() && !facts_.hasForeignCallers(*callee) &&
             !callee->valueType().isVariadic();
    };
    if (addLoans(call))
      return;
    if (callees.empty() || !std::ranges::all_of(callees, fits))
      return blockPointersOf(call, reasonFor(call));
    if (call.type().isPointer())
      for (Function* callee : callees)
        spellAlike(nodeOf(Role::Value, &call), nodeOf(Role::Result, callee));
    for (unsigned i = 0; i < call.arguments().size(); ++i) {
      if (!call.arguments()[i]->type().isPointer())
        continue;
      const unsigned parameter = nodeOf(Role::Value, callees.front()->argument(i));
      addTransfer({&call, i + 1}, call.block(), parameter);
      for (Function* callee : callees)
        spellAlike(parameter, nodeOf(Role::Value, callee->argument(i)));
    }
  }

  void addOther(Instruction& instruction) {
    const Op op = instruction.op();
    if ((op != Op::PtrDiff && (!isComparison(op) || isSignedComparison(op))) ||
        !instruction.operand(0)->type().isPointer())
      return blockPointersOf(instruction, "a pointer to it is made from or into an integer");
    const Comparison comparison{&instruction, pointerAt({&instruction, 0}, instruction.block()),
                                pointerAt({&instruction, 1}, instruction.block())};
    if (!comparison.a.isNull() && !comparison.b.isNull())
      connect(related_, *nodeOf(comparison.a), *nodeOf(comparison.b));
    else if (op == Op::PtrDiff)
      return blockPointersOf(instruction, "this difference reveals its address");
    if (!comparison.a.isNull() || !comparison.b.isNull())
      comparisons_.push_back(comparison);
  }

  void blockPointersOf(Instruction& instruction, const std::string& reason) {
    if (instruction.type().isPointer())
      block(nodeOf(Role::Value, &instruction), &instruction, reason);
    for (unsigned i = 0; i < instruction.operandCount(); ++i)
      if (instruction.operand(i)->type().isPointer() &&
          (i != 0 || instruction.op() != Op::Call || !instruction.callee()->is<Function>()))
        block(nodeOf(pointerAt({&instruction, i}, instruction.block())), &instruction, reason);
  }

  void linkThroughMemory(const facts::Object& object);
  [[nodiscard]] std::optional<Obstacle> obstacleOf(const Value& object) const;

  const ProgramFacts& facts_;
  SumFinder sums_;
  std::vector<Node> nodes_;
  std::map<std::tuple<const Value*, Role, unsigned>, unsigned> numbers_;
  Graph alike_;   ///< Its components are holders.
  Graph related_; ///< Its components are regions.
  std::vector<Transfer> transfers_;
  std::vector<Access> accesses_;
  std::vector<Comparison> comparisons_;
};

/// Whatever writes, copies or reads the same bytes as a pointer must agree on its spelling.
void RegionFinder::linkThroughMemory(const facts::Object& object) {
  using facts::Content;
  struct Cell {
    facts::Footprint footprint;
    bool isCopy;
    auto operator<=>(const Cell&) const = default;
  };
  std::map<Cell, unsigned> cells;
  std::map<facts::Footprint, const Instruction*> others;
  const auto addCell = [&](const Cell& cell, unsigned node) {
    spellAlike(cells.try_emplace(cell, node).first->second, node);
  };

  const bool isShared = facts_.isShared(object.value);
  if (auto* variable = object.value->as<Variable>()) {
    for (unsigned i = 0; i < variable->operandCount(); ++i) {
      const Relocation& relocation = variable->relocations()[i];
      const unsigned node = nodeOf(Role::Relocation, variable, i);
      addCell({{facts::Offsets::at(relocation.offset % object.period), 2}, false}, node);
      if (isShared || relocation.isInteger || relocation.part != AddressPart::Whole)
        block(node, variable, fmt::format("'{}' holds its address", variable->name()));
    }
  }
  if (isShared)
    return;
  for (const ObjectAccess& access : facts_.accessesTo(object.value)) {
    Instruction& instruction = *access.instruction;
    const bool isPlain = instruction.op() == Op::Load || instruction.op() == Op::Store;
    if (access.content == Content::Copy || (isPlain && instruction.accessType().isPointer()))
      addCell({access.footprint, access.content == Content::Copy}, memoryNodeOf(instruction));
    else if (access.content != Content::Zeros && access.content != Content::Text)
      others.try_emplace(access.footprint, &instruction);
  }

  for (const auto& [cell, node] : cells) {
    for (const auto& [other, otherNode] : cells) {
      if (!overlap(cell.footprint, other.footprint, object.period))
        continue;
      spellAlike(node, otherNode);
      if (!cell.isCopy && !other.isCopy &&
          !coincideOrMiss(cell.footprint, other.footprint, object.period))
        block(node, nodes_[node].value, "this pointer to it may overlap another");
    }
    for (const auto& [footprint, instruction] : others)
      if (!cell.isCopy && overlap(cell.footprint, footprint, object.period))
        block(node, instruction, "this may touch the bytes of a pointer to it");
  }
}

std::optional<Obstacle> RegionFinder::obstacleOf(const Value& object) const {
  const auto blame = [&](std::string_view why, SourceLocation where) {
    return Obstacle{where, fmt::format("'{}' {}", object.name(), why)};
  };
  const SourceLocation where = locationOf(&object);
  if (const std::optional<SharingReason> why = facts_.whyShared(&object))
    return blame(fmt::format("is shared because {}", why->text), why->where);
  if (const auto* global = object.as<Global>()) {
    if (!global->isDefined() || global->linkage == Linkage::Exported)
      return blame("is known to foreign code", where);
    if (global->is<Variable>() && (!global->segment.empty() || global->isZeroPage()))
      return blame("is in a segment that the source names", where);
    return std::nullopt;
  }
  const Function& function = object.as<Instruction>()->function();
  if (facts_.isRecursive(function) || facts_.contexts(function).interrupt)
    return blame("belongs to a function that may be re-entered", where);
  return std::nullopt;
}

std::vector<Region> RegionFinder::regions() {
  const std::vector<unsigned> regionOf = componentsOf(related_);
  const std::vector<unsigned> leaderOf = componentsOf(alike_);
  std::map<unsigned, Region> found;
  std::vector<unsigned> numberOf(nodes_.size());
  for (unsigned node = 0; node < nodes_.size(); ++node) {
    const auto& [role, value, obstacle] = nodes_[node];
    Region& region = found[regionOf[node]];
    if (!region.obstacle)
      region.obstacle = obstacle;
    if (role == Role::Object) {
      numberOf[node] = region.objects.size();
      region.objects.push_back(value);
      continue;
    }
    numberOf[node] = leaderOf[node] == node ? region.holders.size() : numberOf[leaderOf[node]];
    region.holders.resize(std::max<std::size_t>(region.holders.size(), numberOf[node] + 1));
    Holder& holder = region.holders[numberOf[node]];
    if (role == Role::Value)
      holder.values.push_back(value);
    else if (role == Role::Result)
      holder.functions.push_back(value->as<Function>());
    holder.isInMemory |= role >= Role::Write || match(value, Op::Load) != nullptr;
  }

  const auto renumber = [&](Pointer& pointer) {
    if (std::optional<unsigned>& node = pointer.object ? pointer.object : pointer.holder)
      node = numberOf[*node];
  };
  for (Transfer& transfer : transfers_) {
    Region& region = found[regionOf[transfer.holder]];
    renumber(transfer.pointer);
    transfer.holder = numberOf[transfer.holder];
    region.transfers.push_back(std::move(transfer));
  }
  for (Access& access : accesses_) {
    Region& region = found[regionOf[*nodeOf(access.pointer)]];
    renumber(access.pointer);
    region.accesses.push_back(std::move(access));
  }
  for (Comparison& comparison : comparisons_) {
    Region& region = found[regionOf[*nodeOf(comparison.a.isNull() ? comparison.b : comparison.a)]];
    renumber(comparison.a);
    renumber(comparison.b);
    region.comparisons.push_back(std::move(comparison));
  }

  std::vector<Region> result;
  for (auto& [number, region] : found) {
    if (region.objects.empty())
      continue;
    // What is wrong with an object explains more than what follows from it.
    for (auto object = region.objects.rbegin(); object != region.objects.rend(); ++object) {
      if (std::optional<Obstacle> obstacle = obstacleOf(**object))
        region.obstacle = std::move(obstacle);
      else if ((*object)->is<Function>() != region.holdsFunctions())
        region.obstacle = {locationOf(*object), "one pointer may address both code and data"};
    }
    result.push_back(std::move(region));
  }
  return result;
}

} // namespace

std::string reasonFor(const Instruction& call) {
  return "a pointer to it passes to or from " + (call.callee()->is<Function>()
                                                     ? "'" + call.callee()->name() + "'"
                                                     : "an unknown function");
}

std::vector<Region> findRegions(const Module& module, AnalysisCache& analyses) {
  return RegionFinder(module, analyses).regions();
}

} // namespace brisk::layout
