#include "ir/types/refinement.h"

#include "ir/types/partition.h"
#include "ir/types/paths.h"

#include <algorithm>
#include <map>
#include <utility>

namespace brisk {

namespace {

/// Stands for a part that lies within the cycles being compared.
constexpr std::uint64_t innerPart = ~std::uint64_t{0} - 1;

std::uint64_t labelOf(const Type& part, const Cycle* a, const Cycle* b) {
  const Cycle* cycle = nodeOf(part).cycle;
  return cycle == a || cycle == b ? innerPart : part.id();
}

/// A hash of what is known of a node without looking into its own cycle or `other`.
std::uint64_t shapeOf(const TableNode& node, const Cycle& other) {
  std::uint64_t shape = hashOf(node.head);
  for (const Type& part : node.parts)
    shape = combineHashes(shape, labelOf(part, node.cycle, &other));
  return shape;
}

/// Whether `node`, which points from another cycle into `cycle`, could equal a node there.
bool mayUnroll(const TableNode& node, const Cycle& cycle) {
  return node.cycle != nullptr && node.cycle != &cycle &&
         std::ranges::binary_search(cycle.shapes, shapeOf(node, cycle));
}

void dropRetiredNodes(Cycle& cycle) {
  std::erase_if(cycle.nodes, [&](const TableNode* node) { return node->cycle != &cycle; });
}

/// The class of each of `nodes`, which make up `a` and `b`. Other types count as all different.
std::vector<unsigned> bisimilarityOf(const std::vector<TableNode*>& nodes, const Cycle& a,
                                     const Cycle& b) {
  std::unordered_map<std::uint32_t, unsigned> indexOf;
  for (const TableNode* node : nodes)
    indexOf.emplace(node->id, indexOf.size());

  std::map<std::pair<TypeHead, std::vector<std::uint64_t>>, unsigned> classOfLabels;
  std::vector<unsigned> classes;
  Graph graph;
  for (const TableNode* node : nodes) {
    std::vector<std::uint64_t> labels;
    NodeList& successors = graph.emplace_back();
    for (const Type& part : node->parts)
      if (labels.emplace_back(labelOf(part, &a, &b)) == innerPart)
        successors.push_back(indexOf.at(part.id()));
    const auto entry = classOfLabels.try_emplace({node->head, labels}, classOfLabels.size()).first;
    classes.push_back(entry->second);
  }
  return coarsestStablePartition(graph, std::move(classes));
}

class Refinement {
public:
  explicit Refinement(TypeTable& table) : table_(table) {}

  std::vector<TableNode*> run(TableNode& opaque, TableNode& definition) {
    if (const auto closed = nodesBetween(definition, opaque, Containment::Any); !closed.empty())
      formCycle(closed);
    merge(opaque, definition);
    // Nodes first: they are cheap, and each merge among them may change a cycle again.
    while (!changedNodes_.empty() || !changedCycles_.empty()) {
      if (!changedNodes_.empty())
        settle(take(changedNodes_));
      else
        settle(take(changedCycles_));
    }
    return std::move(retired_);
  }

private:
  template <class T>
  static void enqueue(std::vector<T*>& queue, T* item) {
    if (item != nullptr && !std::exchange(item->isQueued, true))
      queue.push_back(item);
  }

  template <class T>
  static T& take(std::vector<T*>& queue) {
    T& item = *queue.back();
    queue.pop_back();
    item.isQueued = false;
    return item;
  }

  void formCycle(const std::vector<TableNode*>& nodes) {
    Cycle& cycle = table_.addCycle();
    cycle.nodes = nodes;
    for (TableNode* node : nodes)
      if (Cycle* absorbed = std::exchange(node->cycle, &cycle))
        dissolve(*absorbed);
    enqueue(changedCycles_, &cycle);
  }

  void dissolve(Cycle& cycle) {
    table_.remove(cycle);
    cycle.nodes = std::vector<TableNode*>();
    cycle.shapes = std::vector<std::uint64_t>();
  }

  void merge(TableNode& retired, TableNode& kept) {
    table_.remove(retired);
    retired.forward = &kept;
    retired_.push_back(&retired);
    if (Cycle* cycle = std::exchange(retired.cycle, nullptr); cycle && kept.cycle == nullptr) {
      kept.cycle = cycle;
      cycle->nodes.push_back(&kept);
    }
    // A union's name should not spread to every byte array of its size.
    if (kept.name.empty() && (Type(&kept).isStruct() || Type(&kept).isOpaque()))
      kept.name = retired.name;
    for (TableNode* user : std::exchange(retired.users, {})) {
      if (user->forward != nullptr)
        continue;
      kept.users.push_back(user);
      enqueue(changedNodes_, user);
      enqueue(changedCycles_, user->cycle);
    }
  }

  void settle(TableNode& node) {
    if (node.forward != nullptr)
      return;
    if (TableNode& equal = table_.refile(node); &equal != &node)
      merge(node, equal);
    else if (layOut(node))
      for (TableNode* user : node.users)
        enqueue(changedNodes_, user);
  }

  void settle(Cycle& cycle) {
    dropRetiredNodes(cycle);
    if (cycle.nodes.empty())
      return dissolve(cycle);
    refile(cycle);
    for (Cycle* other : possibleEqualsOf(cycle))
      if (mergeBisimilar(cycle, *other))
        return enqueue(changedCycles_, &cycle);
    for (const TableNode* node : cycle.nodes)
      for (const TableNode* user : node->users)
        if (mayUnroll(*user, cycle))
          enqueue(changedCycles_, user->cycle);
  }

  void refile(Cycle& cycle) {
    cycle.shapes.clear();
    for (const TableNode* node : cycle.nodes)
      cycle.shapes.push_back(shapeOf(*node, cycle));
    std::ranges::sort(cycle.shapes);
    cycle.shapes.erase(std::ranges::unique(cycle.shapes).begin(), cycle.shapes.end());
    table_.file(cycle);
  }

  /// The cycle itself is among them if two of its own nodes look alike.
  std::vector<Cycle*> possibleEqualsOf(Cycle& cycle) {
    std::vector<Cycle*> found = table_.lookalikesOf(cycle);
    for (const TableNode* node : cycle.nodes)
      for (const Type& part : node->parts)
        if (Cycle* below = nodeOf(part).cycle;
            below != nullptr && mayUnroll(*node, *below) && !std::ranges::contains(found, below))
          found.push_back(below);
    if (cycle.shapes.size() < cycle.nodes.size())
      found.push_back(&cycle);
    return found;
  }

  /// Says whether any nodes merged. Those of `kept` are the ones that stay.
  bool mergeBisimilar(const Cycle& changed, Cycle& kept) {
    dropRetiredNodes(kept);
    std::vector<TableNode*> nodes = kept.nodes;
    if (&changed != &kept)
      nodes.append_range(changed.nodes);
    const std::vector<unsigned> classes = bisimilarityOf(nodes, changed, kept);

    const std::size_t retiredBefore = retired_.size();
    std::vector<TableNode*> firstOfClass(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (TableNode*& first = firstOfClass[classes[index]]; first == nullptr)
        first = nodes[index];
      else
        merge(*nodes[index], *first);
    }
    return retired_.size() != retiredBefore;
  }

  TypeTable& table_;
  std::vector<TableNode*> changedNodes_, retired_;
  std::vector<Cycle*> changedCycles_;
};

} // namespace

std::vector<TableNode*> refineNode(TypeTable& table, TableNode& opaque, TableNode& definition) {
  if (!nodesBetween(definition, opaque, Containment::ByValue).empty())
    return {};
  return Refinement(table).run(opaque, definition);
}

} // namespace brisk
