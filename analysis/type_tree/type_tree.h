/// What each byte of a value or an object holds. A path of offsets names a byte: the first is an
/// offset into the thing itself, and each further one goes through the pointer found there.
///
/// A tree is a finite graph of shapes, so strides and recursion are exact at any size and depth.
/// Trees share the shapes below their roots. Looking up costs a search for each offset, moving
/// bytes touches only the root, and joining stops wherever both sides share a shape.
#pragma once

#include "analysis/type_tree/shape.h"
#include "ir/opcode.h"

#include <deque>
#include <memory>
#include <optional>

namespace brisk {

/// Whether a byte used both as an integer and as a pointer is in conflict, or just a pointer.
enum class Mixing : bool { Strict, PointersAsIntegers };

struct JoinResult {
  bool changed = false;
  /// Two different kinds met in one byte, which now holds `Anything`.
  bool conflict = false;
};

class TypeTree {
public:
  using Path = std::vector<ByteSet>;

  /// One statement in a system of equations, whose unknowns are numbered shapes.
  struct Entry {
    ByteSet bytes;
    ByteKind kind;
    std::optional<unsigned> pointee;
  };
  using Equations = std::vector<std::vector<Entry>>;

  TypeTree() = default;
  TypeTree(ByteSet bytes, ByteKind kind) : root_(bytes, {kind}) {}
  /// Of a shape whose cells point to nothing.
  explicit TypeTree(Shape flat) : root_(std::move(flat)) {}
  /// The least tree for shape 0. Entries may overlap, and may form cycles.
  static TypeTree solve(const Equations& equations);

  [[nodiscard]] const Shape& root() const { return root_; }
  [[nodiscard]] bool isEmpty() const { return root_.runs().empty(); }
  /// What all the bytes that the path names have in common.
  [[nodiscard]] ByteKind at(const Path& path) const;
  /// The join of the root's bytes in the set.
  [[nodiscard]] ByteKind anyOf(ByteSet bytes) const;
  /// Whether each of the first `size` bytes is known, and something of what each pointer reaches.
  [[nodiscard]] bool isFullyDetermined(int size) const;
  /// Whether this says all that `other` does.
  [[nodiscard]] bool subsumes(const TypeTree& other) const;
  bool operator==(const TypeTree& other) const { return subsumes(other) && other.subsumes(*this); }

  /// The bytes that the path passes through become pointers.
  JoinResult insert(const Path& path, ByteKind kind, Mixing mixing = Mixing::Strict);
  JoinResult join(const TypeTree& other, Mixing mixing = Mixing::Strict);
  [[nodiscard]] TypeTree meet(const TypeTree& other) const;

  /// A tree in which `bytes` are a pointer to this one.
  [[nodiscard]] TypeTree nestedUnder(ByteSet bytes) const;
  /// What the pointer at offset 0 points to.
  [[nodiscard]] TypeTree pointee() const;
  /// Bytes that would fall below offset 0 are lost.
  [[nodiscard]] TypeTree shifted(int distance) const;
  /// `length` bytes from `first` on, moved to offset 0.
  [[nodiscard]] TypeTree slice(int first, int length) const;
  [[nodiscard]] TypeTree cleared(int first, int length) const;
  /// The one form of all the trees that agree on their first `size` bytes: equal shapes are
  /// shared, and a pattern that fills the size is stated for every offset.
  [[nodiscard]] TypeTree canonical(int size) const;
  [[nodiscard]] TypeTree withoutAnything() const;
  /// Keeps only `Anything`, and the pointers that lead to it.
  [[nodiscard]] TypeTree onlyAnything() const;

private:
  class Maker;
  using Pool = std::deque<Shape>;

  [[nodiscard]] TypeTree withRoot(Shape root) const;
  [[nodiscard]] TypeTree rewritten(const std::function<Shape::Cell(Shape::Cell)>& change) const;
  [[nodiscard]] TypeTree product(const TypeTree& other, bool keepsEither,
                                 const std::function<ByteKind(ByteKind, ByteKind)>& combine) const;

  Shape root_;
  std::vector<std::shared_ptr<const Pool>> pools_; ///< They own every shape below the root.
};

/// Every shape that `root` reaches, in breadth-first order, starting with itself.
std::vector<const Shape*> shapesBelow(const Shape& root);

/// The tree of `a op b`, for integer arithmetic on values that may be addresses. `mask` is the
/// second operand, read as signed, when it is a constant.
TypeTree resultOf(Op op, const TypeTree& a, const TypeTree& b, std::optional<std::int64_t> mask);

} // namespace brisk
