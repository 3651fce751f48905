#include "analysis/type_tree/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

namespace brisk {
namespace {

using Cell = Shape::Cell;

constexpr auto kindNames =
    std::to_array<std::string_view>({"Unknown", "Integer", "Float", "Pointer", "Anything"});

std::string spell(ByteSet bytes) {
  if (bytes.length == ByteSet::endless)
    return bytes.first == 0 ? "-1" : fmt::format("{}..", bytes.first);
  std::string text = std::to_string(bytes.first);
  if (bytes.length > 1)
    text += fmt::format("..{}", bytes.first + bytes.length - 1);
  if (bytes.count > 1)
    text += fmt::format("+{}*", bytes.stride);
  return bytes.count > 1 && bytes.count != ByteSet::endless ? text + std::to_string(bytes.count)
                                                            : text;
}

using Field = std::pair<ByteSet, Cell>;

/// Adds the repetitions of `length` equal cells that first occur at `first`.
void addField(std::vector<Field>& fields, const Shape::Run& run, int first, int length) {
  const Cell cell = run.at(first);
  const int stride = run.pattern.size();
  if (stride == 1) {
    fields.push_back(
        {{first, run.end == ByteSet::endless ? ByteSet::endless : run.end - first}, cell});
  } else if (run.end == ByteSet::endless) {
    fields.push_back({{first, length, stride, ByteSet::endless}, cell});
  } else {
    const int whole = (run.end - first - length) / stride + 1;
    fields.push_back({{first, length, stride, whole}, cell});
    if (const int last = first + whole * stride; last < run.end)
      fields.push_back({{last, run.end - last}, cell});
  }
}

std::vector<Field> fieldsOf(const Shape& shape) {
  std::vector<Field> fields;
  for (const Shape::Run& run : shape.runs())
    for (auto from = run.pattern.begin(), to = from; from != run.pattern.end(); from = to) {
      to = std::find_if(from, run.pattern.end(), [&](Cell cell) { return cell != *from; });
      if (from->kind != ByteKind::Unknown)
        addField(fields, run, run.begin + (from - run.pattern.begin()), to - from);
    }
  return fields;
}

/// A shape that several fields point to is named. Every cycle has one, so the rest go in line.
class Printer {
public:
  explicit Printer(const Shape& root) {
    for (const Shape* shape : shapesBelow(root))
      for (const Field& field : fieldsOf(*shape))
        ++references_[field.second.pointee];
    text = print(root);
    for (std::size_t i = 0; i < named_.size(); ++i)
      text += fmt::format(" #{}={}", i + 1, print(*named_[i]));
  }

  std::string text;

private:
  std::string print(const Shape& shape) {
    std::vector<std::string> entries;
    addEntries(entries, shape, "");
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }

  void addEntries(std::vector<std::string>& entries, const Shape& shape,
                  const std::string& prefix) {
    for (const auto& [bytes, cell] : fieldsOf(shape)) {
      const std::string path = prefix + spell(bytes);
      entries.push_back(fmt::format("[{}]:{}", path, nameOf(cell.kind)));
      if (cell.pointee == nullptr || cell.pointee->runs().empty())
        continue;
      if (references_[cell.pointee] > 1)
        entries.back() += fmt::format("#{}", numberOf(cell.pointee));
      else
        addEntries(entries, *cell.pointee, path + ",");
    }
  }

  std::size_t numberOf(const Shape* shape) {
    if (!std::ranges::contains(named_, shape))
      named_.push_back(shape);
    return std::ranges::find(named_, shape) - named_.begin() + 1;
  }

  std::map<const Shape*, int> references_;
  std::vector<const Shape*> named_;
};

class Parser {
public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::optional<TypeTree> parseTree() {
    parseShape(addShape());
    while (isValid_ && accept("#")) {
      const unsigned shape = parseName();
      expect("=");
      parseShape(shape);
    }
    skipSpaces();
    return isValid_ && rest_.empty() ? std::optional(TypeTree::solve(equations_)) : std::nullopt;
  }

private:
  void parseShape(unsigned shape) {
    expect("{");
    if (accept("}"))
      return;
    do
      parseEntry(shape);
    while (accept(","));
    expect("}");
  }

  void parseEntry(unsigned shape) {
    expect("[");
    ByteSet bytes = parseBytes();
    for (; accept(","); bytes = parseBytes()) {
      const unsigned below = addShape();
      equations_[std::exchange(shape, below)].push_back({bytes, ByteKind::Pointer, below});
    }
    expect("]");
    expect(":");
    const auto* name = std::ranges::find_if(kindNames, [&](auto word) { return accept(word); });
    TypeTree::Entry entry{bytes, static_cast<ByteKind>(name - kindNames.begin())};
    if (accept("#"))
      entry.pointee = parseName();
    isValid_ =
        isValid_ && name != kindNames.end() && (!entry.pointee || entry.kind >= ByteKind::Pointer);
    equations_[shape].push_back(entry);
  }

  ByteSet parseBytes() {
    if (accept("-1"))
      return -1;
    ByteSet bytes(expectNumber());
    if (accept("..")) {
      const std::optional<int> last = acceptNumber();
      bytes.length = last ? *last - bytes.first + 1 : ByteSet::endless;
    }
    if (accept("+")) {
      bytes.stride = expectNumber();
      expect("*");
      bytes.count = acceptNumber().value_or(ByteSet::endless);
    }
    isValid_ = isValid_ && bytes.length > 0;
    return bytes;
  }

  unsigned parseName() {
    const auto [place, isNew] = named_.try_emplace(expectNumber());
    return isNew ? place->second = addShape() : place->second;
  }

  unsigned addShape() {
    equations_.emplace_back();
    return equations_.size() - 1;
  }

  std::optional<int> acceptNumber() {
    std::uint16_t number = 0;
    skipSpaces();
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc{})
      return std::nullopt;
    rest_.remove_prefix(end - rest_.begin());
    return number;
  }

  int expectNumber() {
    const std::optional<int> number = acceptNumber();
    isValid_ = isValid_ && number;
    return number.value_or(0);
  }

  bool accept(std::string_view token) {
    skipSpaces();
    const bool isNext = rest_.starts_with(token);
    rest_.remove_prefix(isNext ? token.size() : 0);
    return isNext;
  }

  void expect(std::string_view token) { isValid_ = accept(token) && isValid_; }
  void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view rest_;
  bool isValid_ = true;
  TypeTree::Equations equations_;
  std::map<int, unsigned> named_;
};

} // namespace

std::string_view nameOf(ByteKind kind) { return kindNames[static_cast<std::size_t>(kind)]; }

std::string printTypeTree(const TypeTree& tree) { return Printer(tree.root()).text; }

std::optional<TypeTree> parseTypeTree(std::string_view text) { return Parser(text).parseTree(); }

} // namespace brisk
