#include "driver/link/overflow.h"

#include "backend/symbols.h"
#include "driver/assembler.h"
#include "driver/words.h"

#include <algorithm>
#include <set>

namespace brisk {
namespace {

/// A function, a variable, or all that a foreign object puts into one segment.
struct Occupant {
  std::string name, segment;
  long size = 0;
  SourceLocation location;
};

/// Measures the outermost labels, procedures and scopes of a ca65 listing. Each of its lines
/// starts with the offset that the segment had reached before it.
std::vector<Occupant> measureListing(std::string_view listing) {
  constexpr std::size_t offsetDigits = 6, sourceColumn = 24;
  std::vector<Occupant> occupants(1);
  std::string segment;
  std::optional<long> previous;
  unsigned depth = 0;
  for (const std::string& line : split(listing, "\n")) {
    const auto offset = parseNumber("$" + line.substr(0, offsetDigits));
    if (!offset)
      continue;
    occupants.back().size += *offset - previous.value_or(*offset);
    previous = offset;
    const auto words = split(line.substr(std::min(sourceColumn, line.size())), " \t\"");
    if (words.empty())
      continue;
    if (words[0] == ".segment") {
      segment = words.at(1);
      occupants.push_back({occupants.back().name, segment});
      previous.reset();
    } else if (words[0] == ".proc" || words[0] == ".scope") {
      if (depth++ == 0)
        occupants.push_back({words.at(1), segment});
    } else if (words[0] == ".endproc" || words[0] == ".endscope") {
      --depth;
    } else if (depth == 0 && words[0].ends_with(':')) {
      occupants.push_back({words[0].substr(0, words[0].size() - 1), segment});
    }
  }
  return occupants;
}

/// The foreign code that ld65 takes beside the module's object. The libraries were searched for the
/// unoptimised program, which wants more.
ForeignCode linkedWith(const std::string& object, const Program& program) {
  const std::string bytes = readInput(object);
  std::set<std::string> wanted(std::from_range, ObjectFile(object, bytes).imports());
  wanted.insert_range(program.config().names);
  wanted.insert_range(program.command().forcedImports);
  ForeignCode linked, others = program.foreignCode();
  const auto take = [&](const Contribution* foreign) {
    const auto isWanted = [&](const std::string& symbol) { return wanted.contains(symbol); };
    if (foreign->isMember && std::ranges::none_of(foreign->exports, isWanted))
      return false;
    wanted.insert_range(foreign->imports);
    linked.push_back(foreign);
    return true;
  };
  while (std::erase_if(others, take) != 0) {
  }
  return linked;
}

std::vector<Occupant> findOccupants(const Program& program, const Module& module,
                                    std::string_view assembly, Session& session) {
  Settings settings = program.settings();
  const std::string listing = session.scratch().newPath("program.lst");
  const std::string object = session.scratch().newPath("program.o");
  settings.assemblerArguments += {"-l", listing};
  // One more line shows where the last label's bytes end.
  assembleText(std::string(assembly) + "\n; end\n", object, settings, session);
  std::vector<Occupant> occupants = measureListing(readInput(listing));

  std::map<std::string, const Global*> byLabel;
  for (const Global* global : module.globals())
    byLabel[codegen::labelOf(*global)] = byLabel[codegen::bodyLabelOf(*global)] = global;
  for (Occupant& occupant : occupants)
    if (const Global* global = byLabel[occupant.name]) {
      occupant.name = global->name();
      occupant.location = global->location;
    }

  for (const Contribution* foreign : linkedWith(object, program))
    for (const ObjectSegment& segment : foreign->segments)
      occupants.push_back({foreign->name, segment.name, static_cast<long>(segment.size)});
  std::ranges::stable_sort(occupants, std::greater(), &Occupant::size);
  return occupants;
}

} // namespace

std::vector<Overflow> findOverflows(std::string_view messages) {
  std::vector<Overflow> overflows;
  for (const std::string& line : split(messages, "\n")) {
    // Segment 'S' overflows memory area 'A' by N bytes. Versions differ in their quotes.
    const std::vector<std::string> words = split(line, " '`\u2018\u2019");
    const auto verb = std::ranges::find(words, "overflows");
    if (verb != words.begin() && words.end() - verb > 5)
      if (const auto bytes = parseNumber(verb[5]))
        overflows.push_back({verb[-1], verb[3], *bytes});
  }
  return overflows;
}

void reportOverflows(std::span<const Overflow> overflows, const Program& program,
                     const Module& module, std::string_view assembly, Session& session) {
  constexpr std::size_t shownCount = 5;
  const std::vector<Occupant> occupants = findOccupants(program, module, assembly, session);
  Diagnostics diagnostics;
  for (const Overflow& overflow : overflows) {
    Diagnostic& error = diagnostics.error(
        {}, "segment '{}' overflows memory area '{}' by {} byte{}", overflow.segment, overflow.area,
        overflow.bytes, overflow.bytes == 1 ? "" : "s");
    // The segment that ld65 names is only the last to go into the area.
    for (const Occupant& occupant : occupants) {
      const LinkerConfig::Segment* segment = program.config().findSegment(occupant.segment);
      const bool isInArea = occupant.segment == overflow.segment ||
                            (segment != nullptr && segment->area == overflow.area);
      if (isInArea && occupant.size > 1 && error.notes.size() < shownCount)
        error.note(occupant.location, "'{}' takes {} bytes of {}", occupant.name, occupant.size,
                   occupant.segment);
    }
  }
  session.report(diagnostics, program.settings());
}

} // namespace brisk
