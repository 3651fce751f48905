#include "ir/types/paths.h"

#include <unordered_set>

namespace brisk {

namespace {

enum class Direction : std::uint8_t { ToParts, ToUsers };

/// A breadth-first search that follows one edge at a time.
class Search {
public:
  Search(TableNode& start, Direction direction, Containment containment)
      : direction_(direction), containment_(containment) {
    visit(start);
  }

  [[nodiscard]] bool isOver() const { return current_ == reached_.size(); }
  [[nodiscard]] bool hasReached(const TableNode& node) const { return seen_.contains(node.id); }
  [[nodiscard]] const std::vector<TableNode*>& reached() const { return reached_; }

  void step() {
    const TableNode& node = *reached_[current_];
    const bool descends = direction_ == Direction::ToParts;
    if (edge_ == (descends ? node.parts.size() : node.users.size())) {
      ++current_;
      edge_ = 0;
    } else {
      visit(descends ? nodeOf(node.parts[edge_++]) : *node.users[edge_++]);
    }
  }

  /// The nodes that a finished search reached and that lead on to `goal`.
  [[nodiscard]] std::vector<TableNode*> nodesLeadingTo(TableNode& goal) const;

private:
  void visit(TableNode& node) {
    const bool isBarred = containment_ == Containment::ByValue && node.isSized;
    if (node.forward == nullptr && !node.isKnownConcrete && !isBarred &&
        seen_.insert(node.id).second)
      reached_.push_back(&node);
  }

  Direction direction_;
  Containment containment_;
  std::vector<TableNode*> reached_;
  std::unordered_set<std::uint32_t> seen_;
  std::size_t current_ = 0, edge_ = 0;
};

std::vector<TableNode*> Search::nodesLeadingTo(TableNode& goal) const {
  if (!hasReached(goal))
    return {};
  std::unordered_map<std::uint32_t, std::vector<TableNode*>> cameFrom;
  for (TableNode* user : reached_) {
    for (const Type& part : user->parts) {
      if (direction_ == Direction::ToParts)
        cameFrom[part.id()].push_back(user);
      else if (hasReached(nodeOf(part)))
        cameFrom[user->id].push_back(&nodeOf(part));
    }
  }
  std::vector<TableNode*> found{&goal};
  std::unordered_set<std::uint32_t> seen{goal.id};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (TableNode* earlier : cameFrom[found[next]->id])
      if (seen.insert(earlier->id).second)
        found.push_back(earlier);
  return found;
}

} // namespace

std::vector<TableNode*> nodesBetween(TableNode& from, TableNode& opaque, Containment containment) {
  Search down(from, Direction::ToParts, containment);
  Search up(opaque, Direction::ToUsers, containment);
  while (!down.isOver() && !up.isOver()) {
    down.step();
    up.step();
  }
  return down.isOver() ? down.nodesLeadingTo(opaque) : up.nodesLeadingTo(from);
}

} // namespace brisk
