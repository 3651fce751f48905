#include "backend/finish/zero_page.h"

#include "backend/conventions.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <set>

namespace brisk::codegen {

namespace {

using ByteSet = std::bitset<scratchSize + 256>;

ByteSet firstScratch(unsigned count) { return {(1ULL << count) - 1}; }

/// What the code does with one symbol.
struct Traffic {
  double saving = 0; ///< If it were in zero page.
  bool mustStay = false;
};

std::map<SymbolId, Traffic> measureTraffic(const Program& program) {
  std::map<SymbolId, Traffic> traffic;
  for (const Function* function : program.plan.calleesFirst())
    for (const MachineBlock& block : program.functions[function].code.blocks)
      for (const MachineInstruction& instruction : block.code) {
        const SymbolOffset operand = instruction.operand;
        if (operand.symbol == SymbolId::None)
          continue;
        Traffic& use = traffic[operand.symbol];
        const Symbol& symbol = program.symbols[operand.symbol];
        const Mode mode = shortestMode(instruction, true);
        const int cycles = findForm(instruction.mnemonic, instruction.mode)->cycles -
                           findForm(instruction.mnemonic, mode)->cycles;
        use.saving +=
            block.frequency * cycles + (mode != instruction.mode ? program.bytePrice() : 0);
        // Pointers and indices may start from below an object, and sim65 does not wrap past zero.
        // Code that can run before `main` would find a variable without its first value.
        use.mustStay |= instruction.mode == Mode::Immediate || operand.offset < 0 ||
                        operand.offset >= static_cast<int>(symbol.size) ||
                        (symbol.global != nullptr && program.plan[function].region != Region::Main);
      }
  return traffic;
}

class Planner {
public:
  explicit Planner(const Program& program) : program_(program), frames_(program.frames.size()) {
    for (unsigned offset = 0; offset < scratchSize; ++offset)
      bytes_.push_back({ZeroPageByte::Scratch, offset});
    for (unsigned offset = 0; offset < program.target.freeZeroPage; ++offset)
      bytes_.push_back({ZeroPageByte::Segment, offset});
    for (const ZeroPageRange& range : program.target.grantedZeroPage)
      for (unsigned offset = 0; offset < range.count; ++offset)
        bytes_.push_back({ZeroPageByte::Granted, range.first + offset});

    for (const Frame& frame : program.frames)
      for (const CallSite& call : frame.calls)
        for (const Frame* callee : call.entered) {
          frames_[frame.index].callees.insert(callee->index);
          frames_[callee->index].callers.insert(frame.index);
        }
    for (const Frame& frame : program.frames)
      if (std::ranges::any_of(frame.calls, &CallSite::mayRunForeignCode) ||
          frame.transfers.contains(noNode))
        spread(frame.index, scratch_, &FrameUse::below, &FrameUse::callers);
    // A division that gives both its results needs more room than any type of C does.
    for (const Function* function : program.plan.calleesFirst())
      if (const FunctionPlan& plan = program.plan[function];
          plan.usesStandardConvention && !plan.isGuarded) {
        const ByteSet result =
            firstScratch(std::max(byteCount(function->valueType().result()), 2U) - 2);
        convention_ |= result;
        spread(program.functions[function].frame->index, result, &FrameUse::reached,
               &FrameUse::callers);
      }
  }

  ZeroPagePlan run() {
    std::vector<Claim> claims = gatherClaims();
    // Variables and then large slots that must be here go first, while there are still long runs of
    // free bytes. The stacked region has only the scratch bytes, and so has first call on those.
    std::ranges::stable_sort(claims, std::greater(), [](const Claim& claim) {
      return std::tuple(claim.isRequired && claim.slot == nullptr, claim.isStacked(),
                        claim.isRequired ? claim.size : 0, claim.saving / claim.size);
    });
    for (const Claim& claim : claims) {
      if (claim.slot == nullptr) {
        placeVariable(claim);
      } else if (!placeSlot(claim) && claim.isRequired) {
        plan_.starved.push_back(claim.frame);
      }
    }
    for (unsigned index = 0; index < bytes_.size(); ++index)
      if (ofRegion_[std::to_underlying(Region::Reentrant)][index])
        plan_.reentrantBytes.push_back(bytes_[index]);
    for (const FrameUse& frame : frames_)
      plan_.scratchReached.push_back(std::bit_width((frame.reached & scratch_).to_ulong()));
    return std::move(plan_);
  }

private:
  struct Claim {
    SymbolId symbol;
    unsigned size;
    double saving;
    bool isRequired = false;
    const Frame* frame = nullptr;
    const Slot* slot = nullptr;

    [[nodiscard]] bool isStacked() const {
      return frame != nullptr && frame->region == Region::Stacked;
    }
  };
  struct FrameUse {
    std::set<unsigned> callers, callees;
    std::map<unsigned, LiveRange> own; ///< By byte.
    ByteSet held;                      ///< Used by this frame.
    ByteSet below;                     ///< Used by this frame, or by any that it may call.
    ByteSet reached;                   ///< The same, leaving out what foreign code uses.
    ByteSet above;                     ///< Live in some caller while this frame runs.
    ByteSet interface;                 ///< Holds its arguments or results.
    ByteSet besideInterface;           ///< Live in some caller while that uses them.
  };

  [[nodiscard]] std::vector<Claim> gatherClaims() const {
    std::map<SymbolId, Traffic> traffic = measureTraffic(program_);
    std::vector<Claim> claims;
    for (const Frame& frame : program_.frames)
      for (const Slot& slot : frame.slots) {
        const Symbol& symbol = program_.symbols[slot.symbol];
        const Traffic& use = traffic[slot.symbol];
        const bool isRequired = symbol.isZeroPage || frame.region == Region::Stacked;
        if (symbol.size != 0 && (isRequired || (use.saving > 0 && !use.mustStay)))
          claims.push_back({slot.symbol, symbol.size, use.saving, isRequired, &frame, &slot});
      }
    for (const auto& [id, use] : traffic) {
      const Symbol& symbol = program_.symbols[id];
      const Variable* variable = symbol.global != nullptr ? symbol.global->as<Variable>() : nullptr;
      constexpr double bytesToInitialise = 2.5;
      const double saving = use.saving - program_.bytePrice() * bytesToInitialise * symbol.size;
      if (variable != nullptr && program_.mayMoveToZeroPage(*variable) &&
          (symbol.isPointerVariable || (saving > 0 && !use.mustStay)))
        claims.push_back({id, symbol.size, saving, symbol.isPointerVariable});
    }
    return claims;
  }

  /// The first run of adjacent bytes that are all free, taken from `first` on.
  std::optional<unsigned> findRoom(unsigned size, unsigned first, auto&& isFree) const {
    unsigned length = 0;
    for (unsigned index = first; index < bytes_.size(); ++index) {
      const bool continues = index > 0 && bytes_[index].source == bytes_[index - 1].source &&
                             bytes_[index].offset == bytes_[index - 1].offset + 1;
      length = isFree(index) ? (continues ? length + 1 : 1) : 0;
      if (length == size)
        return index + 1 - size;
    }
    return std::nullopt;
  }

  ByteSet give(const Claim& claim, unsigned first) {
    plan_.addresses[claim.symbol] = bytes_[first];
    ByteSet given;
    for (unsigned index = first; index < first + claim.size; ++index)
      given.set(index);
    const unsigned end = first + claim.size;
    if (bytes_[first].source == ZeroPageByte::Segment)
      plan_.segmentSize = std::max(plan_.segmentSize, end - scratchSize);
    if (bytes_[first].source == ZeroPageByte::Granted)
      plan_.grantedCount =
          std::max(plan_.grantedCount, end - scratchSize - program_.target.freeZeroPage);
    return given;
  }

  void placeVariable(const Claim& claim) {
    const ByteSet taken = ofVariables_ | ofFrames_;
    const auto first =
        findRoom(claim.size, scratchSize, [&](unsigned index) { return !taken[index]; });
    if (first) {
      ofVariables_ |= give(claim, *first);
      plan_.variables.push_back(claim.symbol);
    } else if (claim.isRequired) {
      throw InternalError("no zero page is left for a pointer variable");
    }
  }

  bool placeSlot(const Claim& claim) {
    const Frame& frame = *claim.frame;
    const Slot& slot = *claim.slot;
    FrameUse& use = frames_[frame.index];
    const auto region = std::to_underlying(frame.region);
    const ByteSet& shareable = frame.region == Region::Bare ? use.held : ofRegion_[region];
    ByteSet taken = ofVariables_ | use.above | (ofFrames_ & ~shareable & ~scratch_);
    if (frame.region == Region::Stacked)
      taken |= ~scratch_;
    if (slot.isInterface)
      taken |= use.besideInterface;

    // What carries arguments or results holds nothing during any other call.
    const bool lasts = program_.symbols[slot.symbol].kind != SymbolKind::Transfer;
    std::set<unsigned> crossed;
    for (const CallSite& call : frame.calls)
      if (lasts && !call.isRecursive && slot.range.spans(call.position)) {
        taken |= call.mayRunForeignCode ? scratch_ : ByteSet();
        for (const Frame* callee : call.entered)
          crossed.insert(callee->index);
      }
    std::vector<unsigned> met;
    for (const auto& [callee, range] : frame.transfers)
      if (slot.range.conflictsWith(range)) {
        taken |= callee == noNode ? convention_ : frames_[callee].interface;
        met.push_back(callee);
      }
    std::erase(met, noNode);
    for (const unsigned callee : crossed)
      taken |= frames_[callee].below;

    const auto isFree = [&](unsigned index) {
      const auto own = use.own.find(index);
      return !taken[index] && (own == use.own.end() || !own->second.conflictsWith(slot.range));
    };
    // A guard must save the scratch bytes that its region uses, so those are a last resort.
    const bool prefersScratch = frame.region == Region::Main || frame.region == Region::Stacked;
    auto first = findRoom(claim.size, prefersScratch ? 0 : scratchSize, isFree);
    if (!first && claim.isRequired)
      first = findRoom(claim.size, 0, isFree);
    if (!first)
      return false;

    const ByteSet given = give(claim, *first);
    ofFrames_ |= given;
    ofRegion_[region] |= given;
    use.held |= given;
    for (unsigned index = *first; index < *first + claim.size; ++index)
      use.own[index].merge(slot.range);
    if (slot.isInterface && slot.interfaceBytes.empty())
      use.interface |= given;
    for (const unsigned offset : slot.interfaceBytes)
      use.interface.set(*first + offset);
    for (const unsigned callee : met)
      frames_[callee].besideInterface |= given;
    spread(frame.index, given, &FrameUse::below, &FrameUse::callers);
    spread(frame.index, given, &FrameUse::reached, &FrameUse::callers);
    for (const unsigned callee : crossed)
      spread(callee, given, &FrameUse::above, &FrameUse::callees);
    return true;
  }

  /// Adds the bytes to a set of this frame, and of every frame that `onward` leads to.
  void spread(unsigned start, const ByteSet& bytes, ByteSet FrameUse::* set,
              std::set<unsigned> FrameUse::* onward) {
    for (std::vector<unsigned> work{start}; !work.empty();) {
      FrameUse& frame = frames_[work.back()];
      work.pop_back();
      if ((bytes & ~(frame.*set)).none())
        continue;
      frame.*set |= bytes;
      work.append_range((frame.*onward));
    }
  }

  const Program& program_;
  std::vector<ZeroPageByte> bytes_;
  std::vector<FrameUse> frames_;
  const ByteSet scratch_ = firstScratch(scratchSize);
  ByteSet convention_ = firstScratch(conventionScratchSize); ///< Carries arguments and results.
  ByteSet ofVariables_;
  ByteSet ofFrames_;
  std::array<ByteSet, regionCount> ofRegion_;
  ZeroPagePlan plan_;
};

} // namespace

bool ZeroPagePlan::holds(SymbolOffset location, const Symbols& symbols) const {
  return location.offset >= 0 && location.offset < 256 &&
         (symbols.isZeroPage(location) || addresses.contains(location.symbol));
}

ZeroPagePlan planZeroPage(const Program& program) { return Planner(program).run(); }

} // namespace brisk::codegen
