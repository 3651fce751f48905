/// Block operations as straight-line bytes, loops or library calls, whichever costs least.
#include "ir/address.h"
#include "transform/loop/counted_loop.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;

constexpr long shortestHalvedStrip = 8;
constexpr long longestSpelledOut = 16;
constexpr Cost loopOverhead{6, 6}; ///< For each iteration.

bool isCopy(const Instruction& operation) { return operation.op() == Op::MemCopy; }

bool isStatic(Value* pointer) {
  const SplitAddress split = splitAddress(pointer);
  return split.terms.empty() && hasStaticBase(split);
}

bool hasStaticAddresses(const Instruction& operation) {
  return isStatic(operation.operand(0)) && (!isCopy(operation) || isStatic(operation.operand(1)));
}

void moveByte(Builder& builder, const Instruction& operation, long offset, Value* index) {
  const auto place = [&](unsigned operand) {
    return builder.offset(advance(builder, operation.operand(operand), offset), index);
  };
  Value* byte = operation.operand(1);
  if (isCopy(operation)) {
    Instruction* load = builder.load(builder.integerType(8), place(1));
    load->copyFlagsFrom(operation);
    byte = load;
  }
  builder.store(place(0), byte)->copyFlagsFrom(operation);
}

/// Private bytes may move in any order, and even twice. One index then serves several strips of
/// equal length at once, of which the last may overlap the one before.
void moveInStrips(Instruction& operation, long size, long strips) {
  const long length = (size + strips - 1) / strips;
  buildCountedLoop(operation, Builder(operation).integer(16, length),
                   length == pageSize ? Direction::Up : Direction::Down,
                   [&](Builder& builder, Value* index) {
                     for (long strip = 0; strip < strips; ++strip)
                       moveByte(builder, operation, std::min(strip * length, size - length), index);
                   });
}

/// The number of strips that pays, or none when a walk by pages is better.
long stripsFor(const Instruction& operation, long size, double runs, PassContext& context) {
  if (!operation.has(Flag::Private))
    return 0;
  if (!hasStaticAddresses(operation))
    return size <= pageSize ? 1 : 0;
  const long stripBytes = isCopy(operation) ? 6 : 3;
  const long pagedBytes = isCopy(operation) ? 30 : 18;
  const auto overhead = [&](long strips) { return runs * size * 5 / strips; };
  long strips = (size + pageSize - 1) / pageSize;
  if (strips > 1 && !spend(context, strips * stripBytes - pagedBytes, runs * size * 6))
    return 0;
  while (size / strips >= shortestHalvedStrip &&
         spend(context, strips * stripBytes, overhead(strips) - overhead(strips * 2)))
    strips *= 2;
  return strips;
}

/// Null when the program has its own function of that name.
Function* libraryRoutine(const Instruction& operation) {
  Module& module = operation.function().module();
  TypeGraph& types = module.context().types;
  const Type pointer = module.context().bytePointer();
  const Type word = types.integer(16);
  const std::string name = isCopy(operation) ? "memcpy" : "memset";
  if (Global* existing = module.find(name))
    return existing->isDefined() ? nullptr : existing->as<Function>();
  Function* routine = module.addFunction(
      name, types.function(pointer, {pointer, isCopy(operation) ? pointer : word, word}));
  routine->linkage = Linkage::Exported;
  return routine;
}

bool callLibrary(Instruction& operation) {
  Function* routine = libraryRoutine(operation);
  if (routine == nullptr || routine->valueType().parameters().size() != 3)
    return false;
  Builder builder(operation);
  Value* second = operation.operand(1);
  builder.call(routine->valueType(), routine,
               {operation.operand(0), isCopy(operation) ? second : builder.resize(second, 16),
                operation.operand(2)});
  return true;
}

class Lowering {
public:
  Lowering(PassContext& context, const std::vector<Instruction*>& operations) : context_(context) {
    for (const Instruction* operation : operations)
      longWalks_[operation->op()] += isLongWalk(*operation) ? 1 : 0;
  }

  void lower(Instruction& operation, double runs) {
    const auto* known = operation.operand(2)->as<Number>();
    const long size = known != nullptr ? static_cast<long>(known->toUnsigned()) : -1;
    if (known != nullptr && isWorthSpellingOut(operation, size, runs)) {
      Builder builder(operation);
      for (long offset = 0; offset < size; ++offset)
        moveByte(builder, operation, offset, builder.integer(16, 0));
    } else if (const long strips = size > 0 ? stripsFor(operation, size, runs, context_) : 0) {
      moveInStrips(operation, size, strips);
    } else if (!prefersLibrary(operation, runs) || !callLibrary(operation)) {
      buildCountedLoop(
          operation, operation.operand(2), Direction::Up,
          [&](Builder& builder, Value* index) { moveByte(builder, operation, 0, index); });
    }
    operation.erase();
  }

private:
  static bool isLongWalk(const Instruction& operation) {
    const Value* size = operation.operand(2);
    return size->is<Number>() ? size->as<Number>()->value() > pageSize : !match(size, Op::ZExt);
  }

  bool isWorthSpellingOut(const Instruction& operation, long size, double runs) {
    const bool isDirect = hasStaticAddresses(operation);
    const long each = (isCopy(operation) ? 2 : 1) * (isDirect ? 3 : 2) + (isDirect ? 0 : 1);
    const long growth = each * (size - 1) - loopOverhead.bytes;
    const double saved = runs * size * (loopOverhead.cycles - (isDirect ? 0 : 2));
    return growth <= 0 || (size <= longestSpelledOut && spend(context_, growth, saved));
  }

  /// A call is some twenty bytes shorter than a walk by pages, once a few have paid for the
  /// routine, and some hundred cycles slower.
  bool prefersLibrary(const Instruction& operation, double runs) {
    if (!isLongWalk(operation) || operation.has(Flag::Volatile))
      return false;
    return context_.level == Level::O0 ||
           (longWalks_[operation.op()] >= 3 && !spend(context_, 20, runs * 100));
  }

  PassContext& context_;
  std::map<Op, unsigned> longWalks_;
};

} // namespace

Changed lowerBlockOperations(Module& module, PassContext& context) {
  std::vector<Instruction*> operations;
  std::vector<double> runs;
  for (Function* function : module.definedFunctions()) {
    std::optional<Nest> nest;
    for (Instruction* instruction : function->instructions()) {
      if (instruction->op() != Op::MemCopy && instruction->op() != Op::MemSet)
        continue;
      if (!nest)
        nest.emplace(*function, context);
      operations.push_back(instruction);
      runs.push_back(nest->runs(instruction->block()));
    }
  }
  Lowering lowering(context, operations);
  for (std::size_t index = 0; index < operations.size(); ++index)
    lowering.lower(*operations[index], runs[index]);
  context.count("block operations lowered", operations.size());
  return operations.empty() ? Changed::No : Changed::Yes;
}

} // namespace brisk
