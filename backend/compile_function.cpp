#include "backend/compile_function.h"

#include "backend/bytes/simplify.h"
#include "backend/finish/flow.h"
#include "backend/finish/patches.h"
#include "backend/homes/copies.h"
#include "backend/homes/folding.h"
#include "backend/homes/frame.h"
#include "backend/homes/pointer_variables.h"
#include "backend/homes/recursion.h"
#include "backend/homes/reload.h"
#include "backend/homes/residence.h"
#include "backend/homes/schedule.h"
#include "backend/homes/sink.h"
#include "backend/homes/spills.h"
#include "backend/homes/webs.h"
#include "backend/select/selections.h"
#include "backend/split/splitter.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Whether the values that must be on the C stack have room there.
bool spill(Program& program, const Function& function, ByteFunction& bytes,
           const FrameContents& onStack, const Thrift& thrift) {
  CompiledFunction& compiled = program.functions[&function];
  compiled.needs = spillToStack(bytes, program, *compiled.frame, onStack, thrift);
  StackLayout grown = program.layouts[&function];
  grown.cover(compiled.needs);
  return grown == program.layouts[&function];
}

bool chooseHomes(Program& program, const Function& function, ByteFunction& bytes,
                 const FrameContents& onStack, const Thrift& thrift) {
  const Frame& frame = *program.functions[&function].frame;
  const MemoryOrder memory(program, bytes);
  if (!bytes.keepsOrder)
    sinkPastBranches(bytes, memory);
  goThroughVariables(bytes, memory, program.symbols);
  if (!bytes.keepsOrder)
    reloadFromMemory(bytes, memory, program.bytePrice());
  if (frame.region == Region::Stacked && !spill(program, function, bytes, onStack, thrift))
    return false;
  // A copy that outlasted a recursive call would have to be saved and restored.
  const bool recurses = std::ranges::any_of(frame.calls, &CallSite::isRecursive);
  copyPointers(bytes,
               recurses ? std::max(thrift.pointers, PointerThrift::BetweenCalls) : thrift.pointers);
  if (!bytes.keepsOrder)
    schedule(bytes, memory);
  foldOperands(bytes, memory);
  const std::vector<BlockId> edgeBlocks = isolatePhis(bytes);
  const Liveness liveness(bytes);
  if (!bytes.keepsOrder)
    assignResidences(bytes, liveness, memory, program.symbols);
  assignHomes(bytes, liveness, program.symbols, frame, thrift.pointers);
  rejoinEdges(bytes, edgeBlocks);
  return true;
}

void labelTables(Program& program, ByteFunction& bytes, bool mayPatch) {
  for (BlockId block = 0; block < bytes.blocks.size(); ++block) {
    const std::vector<NodeId>& nodes = bytes.blocks[block].nodes;
    if (nodes.empty() || bytes[nodes.back()].op != ByteOp::Dispatch)
      continue;
    Node& dispatch = bytes[nodes.back()];
    const auto count = static_cast<int>(bytes.blocks[block].targets.size());
    constexpr double savedCycles = 7;
    const bool isPatched =
        mayPatch && count <= 64 && count - dispatch.location.offset <= 128 &&
        savedCycles * bytes.blocks[block].frequency > 2 * count * program.bytePrice();
    dispatch.location.symbol =
        program.symbols.add({SymbolKind::Label, "@table" + std::to_string(block)});
    if (isPatched)
      dispatch.patchCycles = 0;
  }
}

std::vector<Place> parameterPlaces(const ByteFunction& bytes, const CpuState& entry) {
  std::vector<Place> places;
  for (const NodeId parameter : bytes.parameters) {
    const auto* holder = std::ranges::find(entry.held, parameter);
    if (parameter == noNode)
      places.emplace_back();
    else if (holder != entry.held.end())
      places.push_back(Place::in(registers[holder - entry.held.begin()]));
    else
      places.push_back(Place::at(bytes[parameter].home.value()));
  }
  return places;
}

cpu::Parts clobbersOf(const ByteFunction& bytes, const std::vector<MachineBlock>& blocks) {
  cpu::Parts clobbers = cpu::nz | cpu::overflow;
  for (const MachineBlock& block : blocks)
    for (const MachineInstruction& instruction : block.code)
      clobbers |= findForm(instruction.mnemonic, instruction.mode)->writes;
  for (const ByteBlock& block : bytes.blocks)
    for (const NodeId id : block.nodes)
      clobbers |= bytes[id].clobbers;
  return clobbers;
}

} // namespace

bool compileFunction(Program& program, const Function& function, const Thrift& thrift,
                     Selections& selections) {
  const FunctionPlan& plan = program.plan[&function];
  Frame& frame = *program.functions[&function].frame;

  ByteFunction bytes;
  bytes.frame = frame.index;
  bytes.keepsOrder = thrift.pointers == PointerThrift::ApartFromArguments;
  bytes.isResumed = plan.setsJump;
  Splitter splitter(program, function, bytes);
  splitter.run();
  simplify(bytes);
  if (!chooseHomes(program, function, bytes, splitter.frameContents(), thrift)) {
    frame.calls.clear();
    return false;
  }
  if (plan.isRecursive && plan.region != Region::Stacked)
    saveAcrossRecursion(bytes, program, frame);
  labelTables(program, bytes, mayPatch(program, function));
  const Liveness liveness(bytes);
  if (mayPatch(program, function))
    pricePatches(program, bytes, liveness);
  Selection selection = selections.select(program, function, bytes, liveness);

  CompiledFunction& compiled = program.functions[&function];
  if (!plan.usesStandardConvention && !plan.isRecursive) {
    compiled.interface.arguments = parameterPlaces(bytes, selection.entry);
    compiled.interface.clobbers = clobbersOf(bytes, selection.blocks);
    // A result may be an argument that stayed where it came in.
    for (const Place& place : compiled.interface.results)
      compiled.interface.clobbers |= place.kind == Place::InRegister ? partOf(place.reg) : 0;
  }
  compiled.code.source = &function;
  compiled.code.blocks = std::move(selection.blocks);
  describeFrame(frame, bytes, Liveness(bytes), compiled, program.symbols);
  tidyFlow(compiled.code, program.symbols, program.bytePrice());
  if (mayPatch(program, function))
    patchOperands(program, compiled.code, frame);
  exposeSkips(compiled.code, program);
  return true;
}

} // namespace brisk::codegen
