#include "driver/link/zero_page.h"

#include <algorithm>

namespace brisk {
namespace {

/// A pointer here would have its high byte outside zero page, which processors disagree about.
constexpr long lastAddress = 0xFF;

ZeroPageSet span(long first, long count) {
  ZeroPageSet set;
  for (long address = std::max(first, 0L); address < first + count && address < zeroPageSize;
       ++address)
    set.set(address);
  return set;
}

std::vector<ZeroPageRange> rangesOf(const ZeroPageSet& set) {
  std::vector<ZeroPageRange> ranges;
  for (unsigned address = 0; address < zeroPageSize; ++address)
    if (set[address] && address != 0 && set[address - 1])
      ++ranges.back().count;
    else if (set[address])
      ranges.push_back({address, 1});
  return ranges;
}

/// The room that the ZEROPAGE segment can grow into, before something else gets in the way.
unsigned freeInConfig(const LinkerConfig& config, const std::map<std::string, long>& sizes,
                      const ZeroPageSet& avoided) {
  const LinkerConfig::Segment* home = config.findSegment("ZEROPAGE");
  if (home == nullptr)
    return 0;
  const LinkerConfig::Area& area = config.areas.at(home->area);
  if (!area.start || !area.size)
    return 0;

  long next = *area.start;
  long end = std::min(*area.start + *area.size, lastAddress);
  bool isPastHome = false;
  for (const LinkerConfig::Segment& segment : config.segments) {
    if (segment.area != home->area)
      continue;
    if (segment.isPinned && !segment.pinnedAddress)
      return 0;
    if (segment.isPinned && isPastHome) {
      end = std::min(end, *segment.pinnedAddress);
      break;
    }
    next = segment.pinnedAddress.value_or(next);
    if (const auto size = sizes.find(segment.name); size != sizes.end())
      next += size->second;
    isPastHome |= &segment == home;
  }
  unsigned free = 0;
  while (next >= 0 && next + free < end && !avoided[next + free])
    ++free;
  return free;
}

/// Every byte of each area that holds variables.
ZeroPageSet claimedByConfig(const LinkerConfig& config) {
  ZeroPageSet claimed;
  for (const LinkerConfig::Segment& segment : config.segments) {
    const LinkerConfig::Area& area = config.areas.at(segment.area);
    // Cartridge headers and character ROMs also start at 0, but in an address space of their own.
    const bool isElsewhere = area.start == 0 && area.size > zeroPageSize;
    if (segment.name == "ZEROPAGE" && (!area.start || !area.size))
      claimed.set();
    else if (segment.name == "ZEROPAGE" || (segment.isWritable && area.start && !isElsewhere))
      claimed |= span(*area.start, area.size.value_or(zeroPageSize));
  }
  return claimed;
}

} // namespace

ZeroPagePlan planZeroPage(const Program& program, const Module& module, const FixedAddresses& fixed,
                          const ZeroPageOptions& options) {
  ZeroPageSet avoided = options.reserved;
  for (const auto& [address, extent] : fixed.extents)
    avoided |= span(address, extent);
  // ROM routines that are called by address may be BASIC's, and need its zero page.
  bool mayBorrow = options.borrows && !fixed.isAnyCalled;
  // Without cc65's start-up code, as in a module or a raw binary, the machine is someone else's.
  mayBorrow &= std::ranges::any_of(program.foreignCode(), [](const Contribution* foreign) {
    return std::ranges::contains(foreign->exports, "__STARTUP__");
  });
  ZeroPageSet usedByLibrary;
  std::map<std::string, long> sizes;
  for (const ObjectSegment& segment : interfaceOf(module).segments)
    sizes[segment.name] += segment.size;
  for (const Contribution* foreign : program.foreignCode()) {
    mayBorrow &= foreign->isStock && !std::ranges::contains(foreign->exports, "__sys");
    for (const ObjectSegment& segment : foreign->segments) {
      sizes[segment.name] += segment.size;
      usedByLibrary |= segment.fixedAccesses;
      avoided |= segment.fixedStores;
    }
  }

  const Platform& platform = *program.settings().code.platform;
  const ZeroPageSet outside = ~claimedByConfig(program.config()).set(lastAddress);
  const ZeroPageSet granted = options.granted & outside & ~options.reserved;
  const ZeroPageSet borrowed = parseZeroPageSet(mayBorrow ? platform.spareZeroPage : "") & outside &
                               ~(avoided | usedByLibrary | granted);
  ZeroPagePlan plan{options.fillsConfig ? freeInConfig(program.config(), sizes, avoided) : 0,
                    rangesOf(granted)};
  plan.granted.append_range(rangesOf(borrowed));
  if (platform.restoresZeroPage)
    plan.restored = borrowed;
  return plan;
}

std::string restoringCode(const ZeroPagePlan& plan, unsigned usedCount) {
  ZeroPageSet used;
  for (const ZeroPageRange& range : plan.granted)
    used |= span(range.first, std::min<long>(range.count, usedCount - used.count()));
  used &= plan.restored;
  if (used.none())
    return {};

  std::string loops;
  unsigned offset = 0;
  for (const ZeroPageRange& range : rangesOf(used)) {
    loops += fmt::format("        ldx #{0}\n"
                         ":       lda ${1:02X}-1,x\n"
                         "        ldy saved+{2}-1,x\n"
                         "        sta saved+{2}-1,x\n"
                         "        sty ${1:02X}-1,x\n"
                         "        dex\n"
                         "        bne :-\n",
                         range.count, range.first, offset);
    offset += range.count;
  }
  // BSS would not do for the copy: some targets clear it after the constructors have run.
  return fmt::format(
      "\n; Exchanges borrowed zero page with a copy, first at start-up and last on exit.\n"
      ".constructor brisk65_swap_zero_page, 32\n"
      ".destructor brisk65_swap_zero_page, 1\n"
      ".segment \"CODE\"\n"
      ".proc brisk65_swap_zero_page\n{}"
      "        rts\n"
      ".segment \"DATA\"\n"
      "saved:  .res {}\n"
      ".endproc\n",
      loops, offset);
}

} // namespace brisk
