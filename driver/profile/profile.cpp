#include "driver/profile/profile.h"

#include "driver/cc65/zero_page_set.h"

#include <algorithm>
#include <utility>

namespace brisk {
namespace {

unsigned zeroPageBytesNamed(Mode mode) {
  if (mode == Mode::IndirectX || mode == Mode::IndirectY)
    return 2;
  return mode >= Mode::ZeroPage && mode <= Mode::ZeroPageY ? 1 : 0;
}

std::span<const Trace::Counts> countsIn(const Trace& trace, const AddressRange& range) {
  const std::span<const Trace::Counts> all = trace.byAddress;
  const auto rest = all.subspan(std::min<std::size_t>(range.first, all.size()));
  return rest.first(std::min<std::size_t>(range.size, rest.size()));
}

std::uint64_t cyclesIn(const Trace& trace, const AddressRange& range) {
  std::uint64_t cycles = 0;
  for (const Trace::Counts& counts : countsIn(trace, range))
    cycles += counts.cycles;
  return cycles;
}

FunctionProfile profileOf(const DebugInfo::Symbol& symbol, const Trace& trace) {
  // C names have an underscore put before them, and the runtime's have two.
  const std::size_t underscores = std::min<std::size_t>(symbol.name.find_first_not_of('_'), 2);
  FunctionProfile function{.name = symbol.name.substr(underscores),
                           .cycles = cyclesIn(trace, symbol.addresses),
                           .bytes = symbol.addresses.size};
  ZeroPageSet zeroPage;
  for (const Trace::Counts& counts : countsIn(trace, symbol.addresses)) {
    function.calls += counts.calls;
    for (unsigned i = 0; i < counts.zeroPageSize; ++i)
      zeroPage.set((counts.zeroPageAddress + i) % zeroPage.size());
  }
  // A jump to its start from elsewhere is a tail call.
  if (const auto jumps = trace.jumps.find(symbol.addresses.first); jumps != trace.jumps.end())
    for (const auto& [from, count] : jumps->second)
      if (from < symbol.addresses.first || from >= symbol.addresses.end())
        function.calls += count;
  function.zeroPageBytes = zeroPage.count();
  return function;
}

void addRunOfCode(LineProfile& line, const AddressRange& range, const Trace& trace,
                  const DebugInfo& info) {
  line.cycles += cyclesIn(trace, range);
  line.bytes += range.size;
  const auto startOf = [](const DebugInfo::Line& each) { return each.addresses.first; };
  for (auto each = std::ranges::lower_bound(info.assemblyLines, range.first, {}, startOf);
       each != info.assemblyLines.end() && each->addresses.first < range.end(); ++each)
    line.instructions.push_back({each->addresses.first,
                                 {each->file, each->number},
                                 cyclesIn(trace, each->addresses),
                                 trace.byAddress[each->addresses.first % Core::memorySize].runs});
}

} // namespace

Trace traceRun(Simulator& simulator, std::uint64_t cycleLimit) {
  Trace trace;
  const Core& core = simulator.core;
  while (!simulator.exitStatus() && core.cycles < cycleLimit) {
    const std::uint16_t here = core.registers.pc;
    Trace::Counts& counts = trace.byAddress[here];
    counts.zeroPageAddress = core.wordAt(here) >> 8;
    const InstructionForm& form = simulator.step();
    counts.zeroPageSize = zeroPageBytesNamed(form.mode);
    counts.cycles += core.cycles - std::exchange(trace.cycles, core.cycles);
    ++counts.runs;
    // A call of one of the host's hooks has already returned.
    const std::uint16_t next = core.registers.pc;
    if (form.mnemonic == Mnemonic::Jsr && next != here + sizeOf(form.mode))
      ++trace.byAddress[next].calls;
    else if (form.mnemonic == Mnemonic::Jmp)
      ++trace.jumps[next][here];
  }
  return trace;
}

std::vector<LineKey> RunProfile::hottestLines(std::size_t count) const {
  std::vector<LineKey> keys;
  for (const auto& [key, line] : lines)
    if (line.cycles != 0)
      keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(),
                           [&](const LineKey& key) { return lines.at(key).cycles; });
  keys.resize(std::min(count, keys.size()));
  return keys;
}

RunProfile attribute(const Trace& trace, const DebugInfo& info) {
  RunProfile profile{.cycles = trace.cycles};
  std::uint64_t elsewhere = trace.cycles;
  for (const DebugInfo::Symbol& symbol : info.symbols)
    if (FunctionProfile function = profileOf(symbol, trace); function.cycles != 0) {
      elsewhere -= function.cycles;
      profile.functions.push_back(std::move(function));
    }
  if (elsewhere != 0)
    profile.functions.push_back({.name = "(outside the program)", .cycles = elsewhere});
  std::ranges::stable_sort(profile.functions, std::greater(), &FunctionProfile::cycles);

  for (const DebugInfo::Line& line : info.sourceLines)
    addRunOfCode(profile.lines[{line.file, line.number}], line.addresses, trace, info);
  return profile;
}

} // namespace brisk
