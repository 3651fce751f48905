#include "analysis/type_tree/type_tree.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace brisk {
namespace {

using Cell = Shape::Cell;
using ShapePair = std::pair<const Shape*, const Shape*>;
using enum ByteKind;

const Shape& orEmpty(const Shape* shape) {
  static const Shape empty;
  return shape != nullptr ? *shape : empty;
}

template <class Predicate>
bool hasCell(const Shape& shape, Predicate holds) {
  return std::ranges::any_of(
      shape.runs(), [&](const Shape::Run& run) { return std::ranges::any_of(run.pattern, holds); });
}

/// A simulation: a pair that is met again is taken to hold, which is what ends cycles.
bool subsumes(const Shape& larger, const Shape& smaller) {
  std::set<ShapePair> seen;
  std::vector<ShapePair> pending{{&larger, &smaller}};
  bool holds = true;
  while (holds && !pending.empty()) {
    const ShapePair pair = pending.back();
    pending.pop_back();
    Shape::zip(orEmpty(pair.first), *pair.second, [&](Cell a, Cell b) {
      holds = holds && join(a.kind, b.kind) == a.kind;
      if (b.pointee != nullptr && a.pointee != b.pointee &&
          seen.emplace(a.pointee, b.pointee).second)
        pending.emplace_back(a.pointee, b.pointee);
      return Cell{};
    });
  }
  return holds;
}

} // namespace

/// Builds graphs with cycles: a shape has its address, by key, before it has its content.
class TypeTree::Maker {
public:
  /// `make(key, shapeFor)` returns the content for a key, and calls `shapeFor` for its pointees.
  template <class Key, class Make>
  static TypeTree build(const Key& rootKey, Make make) {
    auto pool = std::make_shared<Pool>();
    std::map<Key, const Shape*> shapes;
    std::deque<Key> keys;
    const auto shapeFor = [&](const Key& key) {
      const auto [place, isNew] = shapes.try_emplace(key);
      if (isNew) {
        place->second = &pool->emplace_back();
        keys.push_back(key);
      }
      return place->second;
    };
    TypeTree tree;
    tree.root_ = make(rootKey, shapeFor);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      Shape content = make(keys[i], shapeFor);
      (*pool)[i] = std::move(content);
    }
    if (!pool->empty())
      tree.pools_.push_back(std::move(pool));
    return tree;
  }
};

std::vector<const Shape*> shapesBelow(const Shape& root) {
  std::vector<const Shape*> order{&root};
  std::set<const Shape*> seen{&root};
  for (std::size_t i = 0; i < order.size(); ++i)
    for (const Shape::Run& run : order[i]->runs())
      for (const Cell& cell : run.pattern)
        if (cell.pointee != nullptr && seen.insert(cell.pointee).second)
          order.push_back(cell.pointee);
  return order;
}

/// The subset construction: a shape of the result stands for a set of the unknowns.
TypeTree TypeTree::solve(const Equations& equations) {
  using Unknowns = std::set<unsigned>;
  return Maker::build(Unknowns{0}, [&](const Unknowns& unknowns, const auto& shapeFor) {
    // Until all entries are in, a cell's pointee is only a token for a set.
    Pool tokens;
    std::map<Unknowns, const Shape*> tokenOf{{{}, nullptr}};
    std::map<const Shape*, Unknowns> meaningOf;
    Shape sum;
    for (const unsigned unknown : unknowns)
      for (const Entry& entry : equations[unknown])
        sum = Shape::zip(sum, {entry.bytes, {entry.kind}}, [&](Cell known, Cell added) {
          known.kind = brisk::join(known.kind, added.kind);
          if (added.kind == Unknown || !entry.pointee)
            return known;
          Unknowns pointees = meaningOf[known.pointee];
          pointees.insert(*entry.pointee);
          const auto [token, isNew] = tokenOf.try_emplace(pointees);
          if (isNew)
            meaningOf[token->second = &tokens.emplace_back()] = pointees;
          return Cell{known.kind, token->second};
        });
    return sum.map([&](Cell cell) {
      return cell.pointee != nullptr ? Cell{cell.kind, shapeFor(meaningOf[cell.pointee])} : cell;
    });
  });
}

ByteKind TypeTree::at(const Path& path) const {
  std::set<const Shape*> level{&root_};
  ByteKind common = Unknown;
  for (const ByteSet& bytes : path) {
    std::set<const Shape*> below;
    common = Anything;
    for (const Shape* shape : level)
      orEmpty(shape).forEach(bytes, [&](Cell cell) {
        common = brisk::meet(common, cell.kind);
        below.insert(cell.pointee);
      });
    level = std::move(below);
  }
  return common;
}

ByteKind TypeTree::anyOf(ByteSet bytes) const {
  ByteKind sum = Unknown;
  root_.forEach(bytes, [&](Cell cell) { sum = brisk::join(sum, cell.kind); });
  return sum;
}

bool TypeTree::isFullyDetermined(int size) const {
  bool isKnown = true;
  root_.forEach({0, size}, [&](Cell cell) { isKnown = isKnown && cell.kind != Unknown; });
  const Shape top = root_.moved(0, size, 0);
  return isKnown && std::ranges::none_of(shapesBelow(top), [](const Shape* shape) {
           return hasCell(*shape, [](Cell cell) {
             return cell.kind == Pointer && orEmpty(cell.pointee).runs().empty();
           });
         });
}

bool TypeTree::subsumes(const TypeTree& other) const { return brisk::subsumes(root_, other.root_); }

JoinResult TypeTree::insert(const Path& path, ByteKind kind, Mixing mixing) {
  TypeTree added(path.back(), kind);
  for (std::size_t depth = path.size() - 1; depth-- > 0;)
    added = added.nestedUnder(path[depth]);
  return join(added, mixing);
}

JoinResult TypeTree::join(const TypeTree& other, Mixing mixing) {
  JoinResult result;
  if (subsumes(other))
    return result;
  TypeTree sum = product(other, true, [&](ByteKind a, ByteKind b) {
    const bool isMixed = std::min(a, b) == Integer && std::max(a, b) == Pointer;
    const ByteKind kind =
        isMixed && mixing == Mixing::PointersAsIntegers ? Pointer : brisk::join(a, b);
    result.conflict = result.conflict || (kind != a && kind != b);
    return kind;
  });
  result.changed = !subsumes(sum);
  if (result.changed)
    *this = std::move(sum);
  return result;
}

TypeTree TypeTree::meet(const TypeTree& other) const {
  return product(other, false, [](ByteKind a, ByteKind b) { return brisk::meet(a, b); });
}

/// `keepsEither` says what becomes of a pointee that only one side has.
TypeTree TypeTree::product(const TypeTree& other, bool keepsEither,
                           const std::function<ByteKind(ByteKind, ByteKind)>& combine) const {
  const auto make = [&](const ShapePair& pair, const auto& shapeFor) {
    return Shape::zip(*pair.first, *pair.second, [&](Cell a, Cell b) {
      const ByteKind kind = combine(a.kind, b.kind);
      if (a.pointee == b.pointee)
        return Cell{kind, a.pointee};
      if (a.pointee != nullptr && b.pointee != nullptr)
        return Cell{kind, shapeFor({a.pointee, b.pointee})};
      const Shape* only = a.pointee != nullptr ? a.pointee : b.pointee;
      return Cell{kind, keepsEither ? only : nullptr};
    });
  };
  TypeTree result = Maker::build(ShapePair{&root_, &other.root_}, make);
  result.pools_.append_range(pools_);
  for (const auto& pool : other.pools_)
    if (!std::ranges::contains(pools_, pool))
      result.pools_.push_back(pool);
  return result;
}

TypeTree TypeTree::withRoot(Shape root) const {
  TypeTree result;
  result.root_ = std::move(root);
  result.pools_ = pools_;
  return result;
}

TypeTree TypeTree::nestedUnder(ByteSet bytes) const {
  if (isEmpty())
    return {bytes, Pointer};
  const auto pool = std::make_shared<const Pool>(1, root_);
  TypeTree result = withRoot({bytes, {Pointer, &pool->front()}});
  result.pools_.push_back(pool);
  return result;
}

TypeTree TypeTree::pointee() const { return withRoot(orEmpty(root_.at(0).pointee)); }

TypeTree TypeTree::shifted(int distance) const {
  return withRoot(root_.moved(0, ByteSet::endless, distance));
}

TypeTree TypeTree::slice(int first, int length) const {
  return withRoot(root_.moved(first, ByteSet(first, length).end(), -first));
}

TypeTree TypeTree::cleared(int first, int length) const {
  return withRoot(Shape::zip(root_, {{first, length}, {Anything}},
                             [](Cell cell, Cell mask) { return mask == Cell{} ? cell : Cell{}; }));
}

/// Applies `change` to every cell at every depth. It sees and returns the old pointees.
TypeTree TypeTree::rewritten(const std::function<Cell(Cell)>& change) const {
  return Maker::build(&root_, [&](const Shape* shape, const auto& shapeFor) {
    return shape->map([&](Cell old) {
      const Cell cell = change(old);
      return cell.pointee != nullptr ? Cell{cell.kind, shapeFor(cell.pointee)} : cell;
    });
  });
}

TypeTree TypeTree::canonical(int size) const {
  const TypeTree top = slice(0, size);
  std::vector<const Shape*> distinct{nullptr};
  std::map<const Shape*, const Shape*> representative;
  for (const Shape* shape : shapesBelow(top.root_)) {
    if (shape == &top.root_)
      continue;
    const auto equal = std::ranges::find_if(distinct, [&](const Shape* other) {
      return brisk::subsumes(*shape, orEmpty(other)) && brisk::subsumes(orEmpty(other), *shape);
    });
    representative[shape] = equal != distinct.end() ? *equal : distinct.emplace_back(shape);
  }
  const TypeTree minimal =
      top.rewritten([&](Cell cell) { return Cell{cell.kind, representative[cell.pointee]}; });
  std::vector<Cell> cells(size);
  for (int offset = 0; offset < size; ++offset)
    cells[offset] = minimal.root_.at(offset);
  return minimal.withRoot(Shape::extrapolate(cells));
}

TypeTree TypeTree::withoutAnything() const {
  return rewritten([](Cell cell) { return cell.kind == Anything ? Cell{} : cell; });
}

TypeTree TypeTree::onlyAnything() const {
  std::set<const Shape*> leadToAnything;
  const auto isKept = [&](Cell cell) {
    return cell.kind == Anything || leadToAnything.contains(cell.pointee);
  };
  const std::vector<const Shape*> shapes = shapesBelow(root_);
  for (bool grew = true; grew;) {
    grew = false;
    for (auto shape : std::views::reverse(shapes))
      if (hasCell(*shape, isKept) && leadToAnything.insert(shape).second)
        grew = true;
  }
  return rewritten([&](Cell cell) { return isKept(cell) ? cell : Cell{}; });
}

TypeTree resultOf(Op op, const TypeTree& a, const TypeTree& b, std::optional<std::int64_t> mask) {
  const ByteKind x = a.at({0});
  const ByteKind y = b.at({0});
  if (x == Unknown || y == Unknown)
    return {};
  if (x == Anything || y == Anything)
    return {-1, Anything};
  const bool movesPointer = x == Pointer && y == Integer;
  switch (op) {
  case Op::Add:
    if (movesPointer && mask)
      return a.pointee().shifted(-*mask).nestedUnder(-1);
    return {-1, (x == Pointer) != (y == Pointer) ? Pointer : Integer};
  case Op::Sub:
  case Op::Or: return {-1, movesPointer ? Pointer : Integer};
  // A mask that keeps the top bit aligns an address. Any other takes a part of it.
  case Op::And: return {-1, movesPointer && mask && *mask < 0 ? Pointer : Integer};
  default: return {-1, Integer};
  }
}

} // namespace brisk
