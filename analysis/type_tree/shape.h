/// One level of a type tree: what each byte holds, as sorted runs of repeating patterns. An array
/// of structs is one run however long it is, and a run may go on for ever.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace brisk {

/// A lattice: `Unknown` is its bottom, `Anything` its top, and the others are unordered.
enum class ByteKind : std::uint8_t { Unknown, Integer, Float, Pointer, Anything };

ByteKind join(ByteKind a, ByteKind b);
ByteKind meet(ByteKind a, ByteKind b);

/// A set of offsets: `length` from `first` on, and again every `stride` bytes, `count` times.
struct ByteSet {
  /// As a length, a count or an end.
  static constexpr int endless = std::numeric_limits<int>::max();

  /// One offset. -1 means every offset.
  ByteSet(int offset) : first(offset < 0 ? 0 : offset), length(offset < 0 ? endless : 1) {}
  ByteSet(int first, int length, int stride = 0, int count = 1)
      : first(first), length(length), stride(stride), count(count) {}

  [[nodiscard]] int end() const;

  int first, length, stride = 0, count = 1;
};

class Shape {
public:
  struct Cell {
    ByteKind kind = ByteKind::Unknown;
    /// What the pointer that this byte is part of points to. Null when nothing is known.
    const Shape* pointee = nullptr;

    bool operator==(const Cell&) const = default;
  };

  struct Run {
    int begin, end;
    std::vector<Cell> pattern; ///< Repeats from `begin`.

    [[nodiscard]] Cell at(int offset) const {
      const int size = pattern.size();
      return pattern[((offset - begin) % size + size) % size];
    }
  };

  Shape() = default;
  Shape(ByteSet bytes, Cell cell);
  /// The shape that repeats `cells` for ever, or holds them once if they have no period.
  static Shape extrapolate(const std::vector<Cell>& cells);

  /// In order, apart, and never wholly unknown.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] Cell at(int offset) const;
  /// The bytes from `begin` up to `end`, moved by `distance`. What falls below zero is lost.
  [[nodiscard]] Shape moved(int begin, int end, int distance) const;

  /// Combines two shapes byte by byte. `combine` sees every pair that occurs, but two unknowns.
  static Shape zip(const Shape& a, const Shape& b, const std::function<Cell(Cell, Cell)>& combine);
  [[nodiscard]] Shape map(const std::function<Cell(Cell)>& change) const;
  /// Calls `visit` with each cell that occurs among `bytes`, unknown ones included.
  void forEach(ByteSet bytes, const std::function<void(Cell)>& visit) const;

private:
  [[nodiscard]] std::vector<Run>::const_iterator firstEndingAfter(int offset) const;
  void append(Run run);
  void appendPeriodic(Run run);

  std::vector<Run> runs_;
};

} // namespace brisk
