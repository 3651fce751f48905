#include "analysis/attributes/framework/solver.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/core.h>

#include <set>

namespace brisk::facts {

/// It holds only pointers, which keeps it in the cache: each attribute has its own key.
struct Solver::Index {
  struct Key {
    Key(const std::string_view* kind, const Position& position) : kind(kind), position(position) {}
    Key(const Attribute* attribute) : Key(attribute->kind_, attribute->position_) {}

    const std::string_view* kind;
    const Position& position;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const Key& key) const {
      const std::hash<const void*> hash;
      const Position& position = key.position;
      return ((hash(position.anchor) * 31 + hash(key.kind)) * 31 + hash(position.context)) * 31 +
             position.index;
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Key& a, const Key& b) const {
      return a.kind == b.kind && a.position == b.position;
    }
  };

  boost::unordered_flat_set<Attribute*, Hash, Equal> attributes; ///< Never iterated.
};

Solver::Solver(const Program& program, unsigned stepLimit)
    : program_(&program), stepLimit_(stepLimit), index_(std::make_unique<Index>()) {}

Solver::~Solver() {
  for (Attribute* attribute : attributes_)
    std::destroy_at(attribute);
}

Attribute* Solver::lookUp(const std::string_view* kind, const Position& position) const {
  const auto found = index_->attributes.find(Index::Key(kind, position));
  return found != index_->attributes.end() ? *found : nullptr;
}

Attribute& Solver::enter(Attribute& attribute) {
  index_->attributes.insert(&attribute);
  return attribute;
}

Attribute& Solver::adopt(Attribute& attribute, const std::string_view* kind) {
  attribute.kind_ = kind;
  attribute.number_ = attributes_.size();
  attributes_.push_back(&attribute);
  attribute.initialise(*program_);
  enqueue(attribute);
  return attribute;
}

void Solver::enqueue(Attribute& attribute) {
  if (!attribute.isQueued_) {
    attribute.isQueued_ = true;
    queue_.push_back(&attribute);
  }
}

void Solver::recordDependence(Attribute& asked, Dependence dependence) {
  if (asked.isSettled_ || current_ == nullptr)
    return;
  const bool isWaiting = asked.dependents_.size() > asked.firstWaiting_ &&
                         asked.dependents_.back().attribute == current_;
  if (!isWaiting)
    asked.dependents_.push_back({current_, dependence});
}

void Solver::recordContribution(Attribute& told) {
  assert(!told.isSettled_);
  if (current_ != nullptr)
    contributions_.emplace_back(current_->number_, told.number_);
  enqueue(told);
  announceChange(told);
}

void Solver::announceChange(Attribute& changed) {
  SmallVector<Attribute*, 4> pending{&changed};
  while (!pending.empty()) {
    Attribute& source = *pending.back();
    pending.pop_back();
    for (; source.firstWaiting_ < source.dependents_.size(); ++source.firstWaiting_) {
      const auto [dependent, dependence] = source.dependents_[source.firstWaiting_];
      if (dependence == Dependence::Optional || !source.isInvalid())
        enqueue(*dependent);
      else if (dependent->giveUp())
        pending.push_back(dependent);
    }
  }
}

void Solver::solve() {
  while (!queue_.empty() && queue_.front()->updates_ < stepLimit_) {
    current_ = queue_.front();
    queue_.pop_front();
    current_->isQueued_ = false;
    ++current_->updates_;
    current_->update(*this);
  }
  current_ = nullptr;

  // An update that is still due could tell any attribute anything, so none can be trusted.
  const bool isCutShort = !queue_.empty();
  gaveUp_ |= isCutShort;
  queue_.clear();
  for (; settledCount_ < attributes_.size(); ++settledCount_) {
    Attribute& attribute = *attributes_[settledCount_];
    if (isCutShort)
      attribute.giveUp();
    attribute.isSettled_ = true;
  }
}

std::string Solver::print() const {
  std::map<std::string, std::set<std::string>> byPosition;
  for (const Attribute* attribute : attributes_)
    if (const std::string state = attribute->describe(*program_); !state.empty())
      byPosition[describe(attribute->position())].insert(
          fmt::format("  {}: {}\n", *attribute->kind_, state));
  std::string text;
  for (const auto& [position, lines] : byPosition) {
    text += position + '\n';
    for (const std::string& line : lines)
      text += line;
  }
  return text;
}

std::string Solver::printGraph() const {
  std::string text = "digraph attributes {\n  node [shape=box];\n";
  std::map<std::pair<unsigned, unsigned>, std::string_view> edgeStyles;
  for (const Attribute* attribute : attributes_) {
    text += fmt::format("  a{} [label=\"{}\\n{}\\n{}\"];\n", attribute->number_, *attribute->kind_,
                        describe(attribute->position()), attribute->describe(*program_));
    for (const auto& [dependent, dependence] : attribute->dependents_)
      edgeStyles[{attribute->number_, dependent->number_}] =
          dependence == Dependence::Required ? "bold" : "solid";
  }
  for (const auto& edge : contributions_)
    edgeStyles[edge] = "dashed";
  for (const auto& [edge, style] : edgeStyles)
    text += fmt::format("  a{} -> a{} [style={}];\n", edge.first, edge.second, style);
  return text + "}\n";
}

std::map<std::string, long> Solver::statistics() const {
  std::map<std::string_view, long> kinds;
  long updates = 0;
  for (const Attribute* attribute : attributes_) {
    ++kinds[*attribute->kind_];
    updates += attribute->updates_;
  }
  std::map<std::string, long> counts{{"attribute updates", updates}};
  for (const auto& [name, count] : kinds)
    counts[fmt::format("attributes: {}", name)] = count;
  return counts;
}

} // namespace brisk::facts
