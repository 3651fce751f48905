#include "analysis/type_tree/text.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>
#include <set>

using namespace brisk;
using enum ByteKind;

namespace {

using OffsetPath = std::vector<int>;

TypeTree tree(std::string_view text) { return parseTypeTree(text).value(); }

bool contains(ByteSet bytes, int offset) {
  for (int i = 0, first = bytes.first; i < bytes.count && first <= offset; ++i) {
    if (offset - first < bytes.length)
      return true;
    first += bytes.stride;
  }
  return false;
}

/// The naive model: follows the equations one byte at a time.
ByteKind modelAt(const TypeTree::Equations& equations, const OffsetPath& path) {
  std::set<unsigned> shapes{0};
  ByteKind kind = Unknown;
  for (const int offset : path) {
    std::set<unsigned> below;
    kind = Unknown;
    for (const unsigned shape : shapes)
      for (const TypeTree::Entry& entry : equations[shape])
        if (contains(entry.bytes, offset)) {
          kind = join(kind, entry.kind);
          if (entry.pointee)
            below.insert(*entry.pointee);
        }
    shapes = below;
  }
  return kind;
}

ByteKind lookUp(const TypeTree& tree, const OffsetPath& path) {
  return tree.at({path.begin(), path.end()});
}

/// Makes trees with wildcards, strides, overlaps and cycles.
class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  int below(int limit) { return random_() % limit; }

  TypeTree::Equations equations() {
    TypeTree::Equations result(1 + below(3));
    for (auto& shape : result)
      for (int entries = below(4); entries > 0; --entries) {
        if (below(2) == 0)
          shape.push_back({bytes(), Pointer, below(result.size())});
        else
          shape.push_back({bytes(), static_cast<ByteKind>(1 + below(4))});
      }
    return result;
  }

  TypeTree tree() { return TypeTree::solve(equations()); }

  /// Every path of one or two small offsets, and some that are longer and further out.
  std::vector<OffsetPath> paths() {
    std::vector<OffsetPath> result;
    for (int first = 0; first < 16; ++first) {
      result.push_back({first});
      result.push_back({below(60000), below(60000)});
      result.push_back({first, below(8), below(8), below(8)});
      for (int second = 0; second < 8; ++second)
        result.push_back({first, second});
    }
    return result;
  }

private:
  ByteSet bytes() {
    switch (below(5)) {
    case 0: return -1;
    case 1: return {below(6), 1 + below(2), 2 + below(4), ByteSet::endless};
    case 2: return {below(6), 1 + below(3), 2 + below(4), 1 + below(5)};
    default: return {below(10), 1 + below(4)};
    }
  }

  std::mt19937 random_;
};

TypeTree joined(TypeTree a, const TypeTree& b) {
  a.join(b);
  return a;
}

} // namespace

namespace Catch {
template <>
struct StringMaker<TypeTree> {
  static std::string convert(const TypeTree& tree) { return printTypeTree(tree); }
};
} // namespace Catch

TEST_CASE("join and meet of type trees obey the lattice laws", "[type-tree]") {
  Generator generate(GENERATE(range(0U, 300U)));
  const TypeTree a = generate.tree();
  const TypeTree b = generate.tree();
  const TypeTree c = generate.tree();

  CHECK(joined(a, a) == a);
  CHECK(a.meet(a) == a);
  CHECK(joined(a, b) == joined(b, a));
  CHECK(a.meet(b) == b.meet(a));
  CHECK(joined(joined(a, b), c) == joined(a, joined(b, c)));
  CHECK(a.meet(b).meet(c) == a.meet(b.meet(c)));
  CHECK(joined(a, a.meet(b)) == a);
  CHECK(a.meet(joined(a, b)) == a);
  CHECK(joined(a, {}) == a);
  CHECK(a.meet({}).isEmpty());
  CHECK(TypeTree(a).join(b).changed == !a.subsumes(b));
}

TEST_CASE("type trees agree with a model of single bytes", "[type-tree]") {
  Generator generate(GENERATE(range(0U, 150U)));
  const TypeTree::Equations x = generate.equations();
  const TypeTree::Equations y = generate.equations();
  const TypeTree a = TypeTree::solve(x);
  const TypeTree b = TypeTree::solve(y);
  const int first = generate.below(8);
  const int length = 1 + generate.below(12);
  CAPTURE(a, b, first, length);

  const auto agrees = [paths = generate.paths()](const TypeTree& tree, auto expected) {
    return std::ranges::all_of(
        paths, [&](const OffsetPath& path) { return lookUp(tree, path) == expected(path); });
  };
  const auto inA = [&](OffsetPath path, int distance = 0) {
    path[0] += distance;
    return modelAt(x, path);
  };
  CHECK(agrees(a, inA));
  CHECK(agrees(joined(a, b), [&](const auto& path) { return join(inA(path), modelAt(y, path)); }));
  CHECK(agrees(a.meet(b), [&](const auto& path) { return meet(inA(path), modelAt(y, path)); }));
  CHECK(agrees(a.shifted(first), [&](const auto& path) { return inA(path, -first); }));
  CHECK(agrees(a.shifted(-first), [&](const auto& path) { return inA(path, first); }));
  CHECK(agrees(a.slice(first, length),
               [&](const auto& path) { return path[0] < length ? inA(path, first) : Unknown; }));
  CHECK(agrees(a.cleared(first, length), [&](const auto& path) {
    return contains({first, length}, path[0]) ? Unknown : inA(path);
  }));
  CHECK(agrees(a.pointee(), [&](auto path) {
    path.insert(path.begin(), 0);
    return inA(path);
  }));
  CHECK(a.nestedUnder(-1).pointee() == a);
  CHECK(a.canonical(length).slice(0, length) == a.slice(0, length));
  CHECK(joined(a.withoutAnything(), a.onlyAnything()).withoutAnything() == a.withoutAnything());
  CHECK(tree(printTypeTree(a)) == a);
}

TEST_CASE("a wildcard subsumes the offsets that it covers", "[type-tree]") {
  TypeTree integers = tree("{[3]:Integer}");
  CHECK(integers.at({-1}) == Unknown);
  CHECK(integers.insert({-1}, Integer).changed);
  CHECK_FALSE(integers.insert({700}, Integer).changed);
  CHECK(printTypeTree(integers) == "{[-1]:Integer}");
  CHECK(tree("{[-1,0]:Integer}").meet(tree("{[2,-1]:Integer}")) == tree("{[2,0]:Integer}"));

  TypeTree pointer;
  pointer.insert({-1, 0}, Integer);
  CHECK(printTypeTree(pointer) == "{[-1]:Pointer, [-1,0]:Integer}");
}

TEST_CASE("a conflict is reported, unless pointers may be integers", "[type-tree]") {
  TypeTree strict = tree("{[0,-1]:Integer}");
  TypeTree lenient = strict;
  CHECK(strict.insert({0, 5}, Pointer).conflict);
  CHECK(strict.at({0, 5}) == Anything);
  CHECK_FALSE(strict.insert({0, 5}, Float).conflict);
  CHECK(strict.onlyAnything() == tree("{[0,5]:Anything}"));
  CHECK(strict.withoutAnything() == tree("{[0,0..4]:Integer, [0,6..]:Integer}"));
  CHECK_FALSE(lenient.insert({0, 5}, Pointer, Mixing::PointersAsIntegers).conflict);
  CHECK(lenient.at({0, 5}) == Pointer);
}

TEST_CASE("strides and recursion are exact at any size and depth", "[type-tree]") {
  const std::string text = "{[0..1+5*9000]:Pointer#1, [2..4+5*9000]:Integer} "
                           "#1={[0..1]:Pointer#1, [2..4]:Integer}";
  const TypeTree pool = tree(text);
  CHECK(printTypeTree(pool) == text);
  CHECK(pool.root().runs().size() == 1);
  OffsetPath path(500, 0);
  path.front() = 5 * 8999;
  path.back() = 3;
  CHECK(lookUp(pool, path) == Integer);
  CHECK(pool.at({45000}) == Unknown);
  CHECK(pool.isFullyDetermined(45000));
  CHECK_FALSE(pool.isFullyDetermined(45001));
  CHECK_FALSE(tree("{[-1]:Pointer}").isFullyDetermined(2));
}

TEST_CASE("the canonical form states what fills the size for every offset", "[type-tree]") {
  const auto canonical = [](std::string_view text, int size) {
    return printTypeTree(tree(text).canonical(size));
  };
  CHECK(canonical("{[0]:Float, [1..5]:Float}", 4) == "{[-1]:Float}");
  CHECK(canonical("{[0,0]:Integer, [1,0]:Integer}", 2) == "{[-1]:Pointer, [-1,0]:Integer}");
  CHECK(canonical("{[0]:Float, [3]:Float}", 6) == "{[0+3*]:Float}");
  CHECK(canonical("{[-1]:Pointer#1} #1={[0]:Pointer#2} #2={[0]:Pointer#1}", 2) ==
        "{[-1]:Pointer#1} #1={[0]:Pointer#1}");
}

TEST_CASE("arithmetic on addresses keeps track of pointers", "[type-tree]") {
  const TypeTree pointer = tree("{[-1,2]:Float}");
  const TypeTree integer(-1, Integer);
  CHECK(resultOf(Op::Add, pointer, integer, 2) == tree("{[-1,0]:Float}"));
  CHECK(resultOf(Op::Add, integer, pointer, {}) == tree("{[-1]:Pointer}"));
  CHECK(resultOf(Op::Sub, pointer, pointer, {}) == integer);
  CHECK(resultOf(Op::And, pointer, integer, -256) == tree("{[-1]:Pointer}"));
  CHECK(resultOf(Op::And, pointer, integer, 255) == integer);
  CHECK(resultOf(Op::Mul, integer, {}, {}).isEmpty());
}

TEST_CASE("malformed type trees are refused", "[type-tree]") {
  const auto* text = GENERATE("", "{", "{[]:Integer}", "{[0]:Word}", "{[5..2]:Float}", "{} x",
                              "{[0]:Integer#1}", "{[0+]:Float}", "{[99999]:Float}", "{} #1");
  CHECK_FALSE(parseTypeTree(text));
}
