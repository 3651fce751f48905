#include "driver/cc65/object_file.h"

#include "backend/isa.h"
#include "driver/error.h"

#include <algorithm>
#include <cstdint>
#include <ranges>

namespace brisk {
namespace {

constexpr std::string_view objectMagic{"Uzna\x11\0", 6};
constexpr std::string_view libraryMagic = "naUz";
constexpr std::size_t headerSize = 8;

/// In the order of the header, which gives each an offset and a size.
enum class Table { Options, Files, Segments, Imports, Exports, DebugSymbols, Lines, Strings };

/// Where the header has the table's offset, which its size follows.
constexpr std::size_t entryOf(Table table) { return headerSize + 8 * std::to_underlying(table); }

/// ca65 gives each instruction a fragment of its own, so two literal bytes may well be one.
void noteFixedAccess(ObjectSegment& segment, std::string_view fragment) {
  if (fragment.size() != 2)
    return;
  const auto opcode = static_cast<std::uint8_t>(fragment[0]);
  const auto address = static_cast<std::uint8_t>(fragment[1]);
  const auto forms = instructionForms();
  const auto form = std::ranges::find(forms, opcode, &InstructionForm::opcode);
  if (form == forms.end() || sizeOf(form->mode) != 2 || form->mode == Mode::Immediate ||
      form->mode == Mode::Relative)
    return;
  segment.fixedAccesses.set(address);
  if (form->mode == Mode::IndirectX || form->mode == Mode::IndirectY)
    segment.fixedAccesses.set((address + 1) % zeroPageSize);
  else if (form->access == MemoryAccess::Write)
    segment.fixedStores.set(address);
}

/// Sound drivers keep variables at $0100, so an access alone proves nothing. And an interrupt
/// handler reads what it has pushed, but not both bytes on top.
bool indexesReturnAddress(std::span<const std::string_view> fragments) {
  constexpr std::string_view tsx = "\xBA", storeLow = "\x9D\x01\x01";
  constexpr std::string_view loadLow = "\xBD\x01\x01", loadHigh = "\xBD\x02\x01";
  constexpr std::size_t reach = 24;
  return std::ranges::any_of(std::views::enumerate(fragments), [&](const auto& entry) {
    const auto& [index, fragment] = entry;
    const auto follows = [&](std::string_view wanted) {
      return std::ranges::contains(fragments.subspan(index) | std::views::take(reach), wanted);
    };
    return fragment == tsx && (follows(storeLow) || (follows(loadLow) && follows(loadHigh)));
  });
}

/// Whether a routine pulls two bytes that it has not pushed, and keeps the first. The end of an
/// interrupt handler does so too, but then has an `rti`.
bool pullsReturnAddress(std::span<const std::string_view> fragments) {
  constexpr std::string_view pla = "\x68", pha = "\x48", rts = "\x60", rti = "\x40";
  constexpr std::string_view keepers = "\x85\x8D\x91\x95\x99\x9D\xA8\xAA"; // sta, tay and tax.
  constexpr std::size_t reach = 16;
  long pushed = 0;
  for (const auto [index, fragment] : std::views::enumerate(fragments)) {
    if (fragment == pha)
      ++pushed;
    if (fragment == rts || fragment == rti)
      pushed = 0;
    if (fragment != pla || pushed-- > 0)
      continue;
    pushed = 0;
    auto next = fragments.subspan(index + 1) | std::views::take(reach) |
                std::views::take_while([&](std::string_view each) { return each != rts; });
    if (!next.empty() && !next.front().empty() && keepers.contains(next.front()[0]) &&
        std::ranges::contains(next, pla) && !std::ranges::contains(next, rti) &&
        // Each byte of a table has a fragment of its own, but not each of code.
        std::ranges::any_of(next, [](std::string_view each) { return each.size() != 1; }))
      return true;
  }
  return false;
}

/// Start-up code loads a constant, or counts down to one, before its `txs`.
bool setsStackPointer(std::span<const std::string_view> fragments) {
  constexpr std::string_view txs = "\x9A", inx = "\xE8", dex = "\xCA";
  constexpr char loadConstant = '\xA2';
  return std::ranges::any_of(fragments | std::views::pairwise, [&](const auto& pair) {
    const auto& [before, fragment] = pair;
    return fragment == txs && before != inx && before != dex && !before.starts_with(loadConstant);
  });
}

std::string asFixed(std::size_t value) {
  std::string bytes;
  for (unsigned shift = 0; shift < 32; shift += 8)
    bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string asNumber(std::size_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7)
    bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

} // namespace

class ObjectFile::Reader {
public:
  Reader(const std::string& name, std::string_view bytes, std::size_t offset)
      : name_(name), rest_(bytes) {
    take(offset);
  }

  Reader(const ObjectFile& object, Table table)
      : Reader(object.name_, object.bytes_,
               Reader(object.name_, object.bytes_, entryOf(table)).fixed(4)) {
    strings_ = &object.strings_;
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size())
      fail();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint32_t fixed(unsigned size) {
    std::uint32_t value = 0;
    for (unsigned index = 0; index < size; ++index)
      value |= std::uint32_t{static_cast<std::uint8_t>(take(1).front())} << (8 * index);
    return value;
  }

  /// Seven bits at a time, low bits first.
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80)
        return value;
    }
    fail();
  }

  std::string_view countedString() { return take(number()); }

  std::string_view pooledString() {
    const std::uint64_t index = number();
    if (index >= strings_->size())
      fail();
    return (*strings_)[index];
  }

  /// A count, and then that many of what `read` reads.
  template <class Read>
  auto list(Read read) {
    std::vector<decltype(read())> items;
    for (auto count = number(); count != 0; --count)
      items.push_back(read());
    return items;
  }

  void skipLineList() {
    for (auto count = number(); count != 0; --count)
      number();
  }

  /// The bytes that `read` passes over.
  std::string_view spanOf(auto&& read) {
    const std::string_view start = rest_;
    read();
    return start.substr(0, start.size() - rest_.size());
  }

  void skipExpression() {
    constexpr unsigned classMask = 0xC0, leafClass = 0x80, literal = 0x81;
    for (std::size_t unread = 1; unread != 0; --unread) {
      const unsigned op = fixed(1);
      if (op == literal)
        take(4);
      else if ((op & classMask) == leafClass)
        number();
      else if (op != 0)
        unread += 2;
    }
  }

  /// Gives its bytes if they are literal.
  std::string_view fragment() {
    constexpr unsigned kindMask = 0x38, literal = 0x00, fill = 0x20;
    std::string_view bytes;
    switch (fixed(1) & kindMask) {
    case literal: bytes = countedString(); break;
    case fill: number(); break;
    default: skipExpression();
    }
    skipLineList();
    return bytes;
  }

private:
  [[noreturn]] void fail() const { throw DriverError("'{}' is cut short or damaged", name_); }

  const std::string& name_;
  std::string_view rest_;
  const std::vector<std::string_view>* strings_ = nullptr;
};

ObjectFile::ObjectFile(std::string name, std::string_view bytes)
    : name_(std::move(name)), bytes_(bytes) {
  if (!bytes.starts_with(objectMagic))
    throw DriverError("'{}' is not an object file from ca65 2.14 or later", name_);
  Reader reader(*this, Table::Strings);
  strings_ = reader.list([&] { return reader.countedString(); });
}

std::vector<std::string> ObjectFile::imports() const {
  Reader reader(*this, Table::Imports);
  return reader.list([&] {
    reader.take(1); // Address size.
    std::string name(reader.pooledString());
    reader.skipLineList();
    reader.skipLineList();
    return name;
  });
}

std::vector<std::string> ObjectFile::exports() const {
  constexpr unsigned constructorCountMask = 0x07, hasSize = 0x08, isExpression = 0x10;
  Reader reader(*this, Table::Exports);
  return reader.list([&] {
    const std::uint64_t flags = reader.number();
    reader.take(1 + (flags & constructorCountMask)); // Address size and priorities.
    std::string name(reader.pooledString());
    if ((flags & isExpression) != 0)
      reader.skipExpression();
    else
      reader.take(4);
    if ((flags & hasSize) != 0)
      reader.number();
    reader.skipLineList();
    reader.skipLineList();
    return name;
  });
}

std::vector<ObjectSegment> ObjectFile::segments() const {
  Reader reader(*this, Table::Segments);
  return reader.list([&] {
    reader.take(4); // Bytes in the file.
    ObjectSegment segment{.name = std::string(reader.pooledString())};
    reader.number(); // Flags.
    segment.size = reader.number();
    reader.number(); // Alignment.
    reader.take(1);  // Address size.
    const auto fragments = reader.list([&] { return reader.fragment(); });
    for (const std::string_view fragment : fragments)
      noteFixedAccess(segment, fragment);
    segment.usesReturnAddress = indexesReturnAddress(fragments) || pullsReturnAddress(fragments);
    segment.setsStackPointer = setsStackPointer(fragments);
    return segment;
  });
}

std::vector<std::string_view> ObjectFile::comments() const {
  constexpr unsigned commentOption = 0;
  Reader reader(*this, Table::Options);
  std::vector<std::string_view> comments;
  for (auto count = reader.number(); count != 0; --count)
    if (reader.fixed(1) == commentOption)
      comments.push_back(reader.pooledString());
    else
      reader.number();
  return comments;
}

std::vector<std::pair<std::string_view, std::size_t>> ObjectFile::sourceFiles() const {
  Reader reader(*this, Table::Files);
  return reader.list([&] {
    const std::string_view name = reader.pooledString();
    reader.take(4); // Time of last change.
    return std::pair<std::string_view, std::size_t>(name, reader.number());
  });
}

std::size_t ObjectFile::sourceSize() const {
  const auto files = sourceFiles();
  return files.empty() ? 0 : files.front().second;
}

std::string ObjectFile::withUses(const std::map<std::string, SourceLine>& uses) const {
  struct List {
    std::size_t count = 0;
    std::string items;

    std::size_t add(const std::string& item) {
      items += item;
      return count++;
    }
  };
  const auto copyOf = [&](Table table) {
    const std::size_t size = Reader(name_, bytes_, entryOf(table) + 4).fixed(4);
    Reader reader(*this, table);
    List list;
    const std::size_t head = reader.spanOf([&] { list.count = reader.number(); }).size();
    list.items = reader.take(size - head);
    return list;
  };
  List strings = copyOf(Table::Strings);
  List files = copyOf(Table::Files);
  List lines = copyOf(Table::Lines);
  List imports;

  std::vector<std::string_view> fileNames =
      sourceFiles() | std::views::keys | std::ranges::to<std::vector>();
  const auto addLine = [&](const SourceLine& place) {
    const std::size_t file = std::ranges::find(fileNames, place.file) - fileNames.begin();
    if (file == fileNames.size()) {
      fileNames.emplace_back(place.file);
      const std::size_t name = strings.add(asNumber(place.file.size()) + place.file);
      files.add(asNumber(name) + asFixed(0) + asNumber(0)); // With no time or size.
    }
    constexpr unsigned column = 0, isNotAssembly = 1, spanCount = 0;
    return lines.add(asNumber(place.line) + asNumber(column) + asNumber(file) +
                     asNumber(isNotAssembly) + asNumber(spanCount));
  };
  Reader reader(*this, Table::Imports);
  for (auto count = reader.number(); count != 0; --count) {
    std::string name;
    const std::string declaration(reader.spanOf([&] {
      reader.take(1); // Address size.
      name = reader.pooledString();
      reader.skipLineList();
    }));
    const std::string oldUses(reader.spanOf([&] { reader.skipLineList(); }));
    imports.add(declaration +
                (uses.contains(name) ? asNumber(1) + asNumber(addLine(uses.at(name))) : oldUses));
  }

  // A table may lie anywhere, so the new ones go at the end.
  std::string bytes(bytes_);
  for (const auto& [table, list] : {std::pair(Table::Strings, &strings),
                                    {Table::Files, &files},
                                    {Table::Lines, &lines},
                                    {Table::Imports, &imports}}) {
    const std::string content = asNumber(list->count) + list->items;
    const std::string entry = asFixed(bytes.size()) + asFixed(content.size());
    bytes.replace(entryOf(table), entry.size(), entry);
    bytes += content;
  }
  return bytes;
}

bool isLibrary(std::string_view bytes) { return bytes.starts_with(libraryMagic); }

std::vector<ObjectFile> readLibrary(const std::string& path, std::string_view bytes) {
  using Reader = ObjectFile::Reader;
  Reader index(path, bytes, Reader(path, bytes, headerSize).fixed(4));
  return index.list([&] {
    const std::string_view member = index.countedString();
    index.take(6); // Flags and time of last change.
    Reader content(path, bytes, index.fixed(4));
    return ObjectFile(fmt::format("{}({})", path, member), content.take(index.fixed(4)));
  });
}

} // namespace brisk
