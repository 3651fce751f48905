#include "backend/output/listing.h"

#include "backend/output/origin_mark.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

/// The user's text as plain ASCII on one line, so that it stays a comment or a string.
std::string inert(std::string_view text, std::string_view forbidden = {}) {
  constexpr std::size_t longest = 200;
  std::string plain(text.substr(0, longest));
  std::ranges::replace(plain, '\t', ' ');
  std::ranges::replace_if(
      plain,
      [&](char letter) { return letter < ' ' || letter > '~' || forbidden.contains(letter); }, '?');
  return plain.erase(0, plain.find_first_not_of(' '));
}

} // namespace

Listing::Listing(const Program& program, const ZeroPagePlan& zeroPage)
    : program_(program), zeroPage_(zeroPage) {
  std::map<std::string, unsigned> uses;
  for (const SymbolId id : program.symbols.all())
    if (const Symbol& symbol = program.symbols[id]; symbol.frame == noNode)
      ++uses[names_[id] = symbol.name];
  for (const Frame& frame : program.frames)
    for (const Slot& slot : frame.slots) {
      const std::string& own = program.symbols[slot.symbol].name;
      // A leading underscore could make it the name of something in another file.
      const std::string wanted = asIdentifier((frame.name.starts_with('_') ? "f" : "") +
                                              frame.name + "_" + (own.empty() ? "t" : own));
      std::string name = wanted;
      while (uses[name] != 0)
        name = wanted + std::to_string(++uses[wanted]);
      ++uses[names_[slot.symbol] = name];
    }
}

void Listing::statements(std::initializer_list<std::string_view> each) {
  for (const std::string_view one : each)
    one.ends_with(':') ? line("{}", one) : statement("{}", one);
}

void Listing::switchSegment(const std::string& name, bool isZeroPage) {
  if (std::exchange(segment_, name) != name)
    line("\n.segment \"{}\"{}", inert(name, "\""), isZeroPage ? ": zeropage" : "");
}

void Listing::offerGap(std::size_t position, std::size_t subject, const Crossings& crossings) {
  if (!program_.mayHaveGaps())
    return;
  // What a config leaves of the RAM may be the C stack's.
  const bool hasRoom = segment_ == "CODE" || segment_ == "RODATA" ||
                       ((segment_ == "DATA" || segment_ == "BSS") && program_.target.spareRam != 0);
  if (hasRoom && crossings.spread() > program_.gapBytePrice())
    gaps.push_back({position, subject, segment_, crossings});
}

void Listing::quote(SourceLocation where) {
  if (!where.isKnown() || (where.file == lastQuoted_.file && where.line == lastQuoted_.line))
    return;
  lastQuoted_ = where;
  const Sources& sources = program_.module.context().sources;
  if (const std::string source = inert(sources.line(where)); !source.empty())
    statement("; {}", source);
  if (!program_.target.debugInfo)
    return;
  const std::string file = inert(sources.name(where.file), "\"");
  if (declaredFiles_.insert(where.file).second)
    statement(".dbg file, \"{}\", {}, 0", file, sources.text(where.file).size());
  statement(".dbg line, \"{}\", {}", file, where.line);
}

void Listing::endQuotes() {
  if (std::exchange(lastQuoted_, {}).isKnown() && program_.target.debugInfo)
    statement(".dbg line");
}

std::string Listing::markFor(SourceLocation where) const {
  const std::string file =
      where.isKnown() ? program_.module.context().sources.name(where.file) : "";
  const bool fitsComment = !file.empty() && file.find_first_of("\n\r\xFF") == std::string::npos;
  return fitsComment ? fmt::format("{}{}:{}:{}", originMark, file, where.line, where.column) : "";
}

void Listing::inlineAssembly(std::string_view lines, SourceLocation where) {
  for (const auto piece : std::views::split(lines, '\n'))
    // Nothing may follow a backslash that continues its line.
    if (const std::string_view one(piece); !one.empty())
      line("{}{}", one, one.ends_with('\\') ? "" : markFor(where));
}

std::string withOffset(const std::string& label, int offset) {
  // Offsets are modulo 2^16, but ld65 refuses an address below zero. Nothing but zero page lies
  // below the end of the hardware stack.
  constexpr int lowestAddress = 0x200;
  const std::string sum = offset == 0 ? label : fmt::format("{}{:+}", label, offset);
  return offset < -lowestAddress ? fmt::format(".loword({})", sum) : sum;
}

std::string Listing::spell(SymbolOffset location) const {
  if (location.symbol == SymbolId::None)
    return fmt::format("${:02X}", location.offset & 0xffff);
  return withOffset(nameOf(location.symbol), location.offset);
}

std::string Listing::spell(ZeroPageByte byte) {
  if (byte.source == ZeroPageByte::Granted)
    return fmt::format("${:02X}", byte.offset);
  return fmt::format("{}+{}", byte.source == ZeroPageByte::Scratch ? "sreg" : zeroPageLabel,
                     byte.offset);
}

bool Listing::isInZeroPage(SymbolOffset location) const {
  return zeroPage_.holds(location, program_.symbols);
}

} // namespace brisk::codegen
