/// The program as the back end builds it, one function at a time, callees first.
#pragma once

#include "analysis/program_facts.h"
#include "backend/backend.h"
#include "backend/live_range.h"
#include "backend/machine.h"
#include "backend/prepare/call_plan.h"
#include "backend/runtime/routines.h"
#include "backend/stack_layout.h"

#include <set>

namespace brisk::codegen {

/// Static memory that one function needs. Its address is chosen last, for the whole program.
struct Slot {
  SymbolId symbol;
  LiveRange range;
  bool isInterface = false; ///< Callers read or write it.
  /// Of a runtime unit's frame, the only bytes that callers touch. Empty stands for all.
  std::set<unsigned> interfaceBytes;
};

struct Frame;

struct CallSite {
  unsigned position = 0; ///< In the numbering of live ranges.
  /// Whose slots the call may overwrite. There are none for cc65's stack routines.
  std::vector<Frame*> entered;
  unsigned pushCount = 0; ///< The calls before it that put its arguments on the C stack.
  bool mayRunForeignCode = false;
  bool isRecursive = false; ///< The caller's frame may be overwritten before the call returns.
};

/// The static memory of a function or of a runtime unit.
struct Frame {
  unsigned index = 0;
  Region region = Region::Main;
  std::string name; ///< Goes before the names of its slots.
  std::vector<Slot> slots;
  std::vector<CallSite> calls;
  /// By frame index, where the function is using the arguments or results of that callee.
  /// `noNode` stands for those that cc65's convention puts in zero page.
  std::map<unsigned, LiveRange> transfers;
};

struct CompiledFunction {
  Frame* frame = nullptr;
  Interface interface;
  MachineFunction code;
  StackLayout needs; ///< What it turned out to need of its frame on the C stack.
};

/// One copy of a runtime unit. Each region that calls it has its own.
struct UnitCopy {
  const RuntimeUnit* unit;
  Frame* frame;
  std::string scope;
  std::vector<SymbolId> tables;
};

/// Instructions that several places in a segment call.
struct SharedRun {
  SymbolId label;
  std::string segment;
  Code code;
};

/// Frequencies of the program's blocks, to judge others by.
struct Heat {
  double hottest = 1;
  double crowdedOut = 0; ///< In a large program, too much code runs more often than this.
};

struct Program {
  const Module& module;
  const Target& target;
  Level level;
  const ProgramFacts& facts;
  const CallPlan& plan;
  const SideTable<Global, double>& callCounts;
  const SideTable<Global, StackLayout>& layouts;
  AnalysisCache& analyses;
  Diagnostics& diagnostics;
  Heat heat;
  bool pointsIntoZeroPage = false; ///< Whether the program has variables of its own there.

  Symbols symbols{};
  std::deque<Frame> frames;
  SideTable<Global, CompiledFunction> functions{CompiledFunction{}};
  std::deque<UnitCopy> units;
  /// Pages that shadow the hardware stack, where recursive functions save their values.
  std::vector<SymbolId> shadowPages;
  unsigned pagedSize = 0; ///< Of the block that holds the arrays with a `pageOffset`.
  std::deque<SharedRun> sharedRuns;

  Frame& addFrame(Region region, std::string name);
  /// Adds a slot that is live throughout the frame's function.
  SymbolId addSlot(Frame& frame, Symbol symbol, bool isInterface);
  UnitCopy& copyOf(const RuntimeUnit& unit, Region region);
  SymbolOffset stackPointer() { return {symbols.libraryVariable(target.stackPointer)}; }
  [[nodiscard]] unsigned spareZeroPage() const;
  /// Whether nothing would notice, given that `main` sets its first value.
  [[nodiscard]] bool mayMoveToZeroPage(const Variable& variable) const;
  [[nodiscard]] bool hasRoomInZeroPage() const { return spareZeroPage() >= 64; }
  /// Whether code that runs so often may be made faster by bytes that the growth budget has not
  /// counted. Below -O3, only the hottest may.
  [[nodiscard]] bool mayAddBytesAt(double frequency) const {
    return level == Level::O3 || (target.isWholeProgram && 16 * frequency > heat.hottest);
  }
  /// The cycles that one byte of code must save, over a whole run, to be worth having.
  [[nodiscard]] double bytePrice() const;
  /// Whether gaps may keep loops and tables within a page. It takes a link to size them.
  [[nodiscard]] bool mayHaveGaps() const { return level == Level::O3 && target.isWholeProgram; }
  /// As `bytePrice`, for a gap. It rises with the estimates, so that gaps stay few.
  [[nodiscard]] double gapBytePrice() const { return std::max(bytePrice(), heat.hottest / 2000); }
};

} // namespace brisk::codegen
