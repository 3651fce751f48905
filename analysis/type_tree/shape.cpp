#include "analysis/type_tree/shape.h"

#include <algorithm>
#include <numeric>

namespace brisk {
namespace {

using Cell = Shape::Cell;
using Run = Shape::Run;

constexpr int endless = ByteSet::endless;
/// No object is larger, so no longer pattern can be told from its first 64 KB.
constexpr std::int64_t addressSpace = 0x10000;

/// The length of the shortest pattern that `cells` repeats, its last repetition perhaps cut short.
int shortestPeriod(const std::vector<Cell>& cells) {
  std::vector<std::size_t> border(cells.size(), 0);
  for (std::size_t i = 1, length = 0; i < cells.size(); ++i) {
    while (length > 0 && cells[i] != cells[length])
      length = border[length - 1];
    border[i] = length += cells[i] == cells[length] ? 1 : 0;
  }
  return cells.size() - border.back();
}

template <class CellAt>
Run sample(int begin, int end, std::int64_t period, CellAt cellAt) {
  Run run{begin, end};
  const auto length = std::min<std::int64_t>({period, end - begin, addressSpace});
  for (int i = 0; i < length; ++i)
    run.pattern.push_back(cellAt(begin + i));
  return run;
}

/// Whether `model`, carried on in either direction, would hold just what `run` does.
bool follows(const Run& run, const Run& model) {
  const auto period = std::lcm(run.pattern.size(), model.pattern.size());
  const auto length = std::min<std::int64_t>(period, run.end - run.begin);
  for (int offset = run.begin; offset < run.begin + length; ++offset)
    if (run.at(offset) != model.at(offset))
      return false;
  return true;
}

/// Walks a shape as a sequence of runs that includes its gaps.
class Cursor {
public:
  explicit Cursor(const Shape& shape) : next_(shape.runs().begin()), last_(shape.runs().end()) {}

  const Run& runAt(int offset) {
    while (next_ != last_ && next_->end <= offset)
      ++next_;
    if (next_ != last_ && next_->begin <= offset)
      return *next_;
    gap_.end = next_ != last_ ? next_->begin : endless;
    return gap_;
  }

private:
  std::vector<Run>::const_iterator next_, last_;
  Run gap_{0, 0, {Cell{}}};
};

} // namespace

ByteKind join(ByteKind a, ByteKind b) {
  if (a == ByteKind::Unknown || b == ByteKind::Unknown)
    return std::max(a, b);
  return a == b ? a : ByteKind::Anything;
}

ByteKind meet(ByteKind a, ByteKind b) {
  if (a == ByteKind::Anything || b == ByteKind::Anything)
    return std::min(a, b);
  return a == b ? a : ByteKind::Unknown;
}

int ByteSet::end() const {
  const std::int64_t end = first + std::int64_t{stride} * (count - 1) + length;
  return std::min<std::int64_t>(end, endless);
}

Shape::Shape(ByteSet bytes, Cell cell) {
  if (bytes.length <= 0 || bytes.count <= 0)
    return;
  const bool isSolid = bytes.count == 1 || bytes.length >= bytes.stride;
  append(sample(bytes.first, bytes.end(), isSolid ? 1 : bytes.stride,
                [&](int offset) { return offset - bytes.first < bytes.length ? cell : Cell{}; }));
}

Shape Shape::extrapolate(const std::vector<Cell>& cells) {
  Shape shape;
  if (cells.empty())
    return shape;
  const int size = cells.size();
  const int period = shortestPeriod(cells);
  const bool repeats = period == 1 || (period < size && size % period == 0);
  shape.append({0, repeats ? endless : size, cells});
  return shape;
}

std::vector<Run>::const_iterator Shape::firstEndingAfter(int offset) const {
  return std::ranges::upper_bound(runs_, offset, {}, &Run::end);
}

Cell Shape::at(int offset) const {
  const auto run = firstEndingAfter(offset);
  return run != runs_.end() && run->begin <= offset ? run->at(offset) : Cell{};
}

Shape Shape::moved(int begin, int end, int distance) const {
  Shape result;
  begin = std::max(begin, -distance);
  for (auto run = firstEndingAfter(begin); run != runs_.end() && run->begin < end; ++run) {
    const int from = std::max(begin, run->begin);
    const int to = std::min(end, run->end);
    if (from < to)
      result.append(sample(from + distance, to == endless ? endless : to + distance,
                           run->pattern.size(), [&](int at) { return run->at(at - distance); }));
  }
  return result;
}

Shape Shape::zip(const Shape& a, const Shape& b, const std::function<Cell(Cell, Cell)>& combine) {
  Shape result;
  Cursor inA(a);
  Cursor inB(b);
  for (int begin = 0; begin != endless;) {
    const Run& x = inA.runAt(begin);
    const Run& y = inB.runAt(begin);
    const int end = std::min(x.end, y.end);
    result.append(sample(begin, end, std::lcm(x.pattern.size(), y.pattern.size()), [&](int at) {
      return x.at(at) == Cell{} && y.at(at) == Cell{} ? Cell{} : combine(x.at(at), y.at(at));
    }));
    begin = end;
  }
  return result;
}

Shape Shape::map(const std::function<Cell(Cell)>& change) const {
  return zip(*this, {}, [&](Cell cell, Cell) { return change(cell); });
}

void Shape::forEach(ByteSet bytes, const std::function<void(Cell)>& visit) const {
  if (bytes.end() - bytes.first == 1)
    return visit(at(bytes.first));
  const Shape mask(bytes, {ByteKind::Anything});
  zip(moved(bytes.first, bytes.end(), 0), mask, [&](Cell cell, Cell wanted) {
    if (wanted != Cell{})
      visit(cell);
    return Cell{};
  });
}

/// Keeps runs few and patterns short: a pattern that does not occur twice is not worth having.
void Shape::append(Run run) {
  const int length = run.end - run.begin;
  const int size = run.pattern.size();
  if (const int period = shortestPeriod(run.pattern); size == length || size % period == 0)
    run.pattern.resize(period);
  if (static_cast<int>(run.pattern.size()) <= std::max(length / 2, 1))
    return appendPeriodic(std::move(run));
  for (int offset = run.begin; offset < run.end; ++offset)
    appendPeriodic({offset, offset + 1, {run.at(offset)}});
}

void Shape::appendPeriodic(Run run) {
  if (run.pattern == std::vector{Cell{}})
    return;
  for (; !runs_.empty() && runs_.back().end == run.begin; runs_.pop_back()) {
    Run& last = runs_.back();
    if (follows(run, last)) {
      last.end = run.end;
      return;
    }
    if (!follows(last, run))
      break;
    run = sample(last.begin, run.end, run.pattern.size(), [&](int at) { return run.at(at); });
  }
  runs_.push_back(std::move(run));
}

} // namespace brisk
