#include "transform/layout/accesses.h"

#include "transform/utils/data.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace brisk::layout {
namespace {

/// Some bytes, either in columns or still side by side at `pointer.base`.
struct Place {
  Columns* columns;
  Pointer pointer;

  [[nodiscard]] Place plus(const Sum& bytes) const { return {columns, pointer.plus(bytes)}; }
  [[nodiscard]] int stride() const { return columns != nullptr ? columns->plan().stride() : 1; }
  /// Two for a pointer that stays whole, and otherwise one, unless `wanted` is less.
  [[nodiscard]] int piece(int wanted) const {
    return std::min({wanted, 2, columns != nullptr ? columns->extentAt(pointer) : 2});
  }

  Value* address(Builder& builder) const {
    return columns != nullptr ? columns->addressOf(builder, pointer)
                              : builder.offset(pointer.base, pointer.offset.emit(builder, 16));
  }
  Instruction* load(Builder& builder, Type type) const {
    return loadPrivate(builder, type, address(builder));
  }
  void store(Builder& builder, Value* value) const {
    storePrivate(builder, address(builder), value);
  }
};

/// The low bytes of a load that decide the rest, by what is known of the values it can see.
struct Significance {
  int size;
  bool isSigned = false;
};

Significance significanceOf(const Instruction& load) {
  for (int size = 1; load.bounds() && size < std::min<int>(load.type().size(), 8); ++size) {
    const std::int64_t limit = std::int64_t{1} << (8 * size);
    if (load.bounds()->min >= 0 && load.bounds()->max < limit)
      return {size};
    if (load.bounds()->min >= -limit / 2 && load.bounds()->max < limit / 2)
      return {size, true};
  }
  return {static_cast<int>(load.type().size())};
}

Value* splitLoad(Instruction& load, const Place& place) {
  Builder builder(load);
  const unsigned bits = load.type().bits();
  const auto [size, isSigned] = significanceOf(load);
  Value* whole = nullptr;
  for (int offset = 0, width = 0; offset < size; offset += width) {
    const Place from = place.plus({offset});
    width = from.piece(size - offset);
    Instruction* part = from.load(builder, builder.integerType(8 * width));
    const bool isTop = offset + width == size;
    if (isTop && load.bounds() && offset < 8)
      part->setBounds(
          Bounds{load.bounds()->min >> (8 * offset), load.bounds()->max >> (8 * offset)});
    Value* piece = builder.resize(part, bits, isSigned && isTop);
    whole = offset == 0
                ? piece
                : builder.binary(Op::Or, whole, builder.binaryWith(Op::Shl, piece, 8 * offset));
  }
  if (load.type().isInteger())
    return whole;
  return builder.cast(load.type().isFloat() ? Op::Bitcast : Op::IntToPtr, whole, load.type());
}

void splitStore(Instruction& store, const Place& place) {
  Builder builder(store);
  Value* whole = store.storedValue();
  const int size = whole->type().size();
  if (!whole->type().isInteger())
    whole = builder.cast(whole->type().isFloat() ? Op::Bitcast : Op::PtrToInt, whole,
                         builder.integerType(8 * size));
  for (int offset = 0, width = 0; offset < size; offset += width) {
    const Place to = place.plus({offset});
    width = to.piece(size - offset);
    Value* shifted = offset == 0 ? whole : builder.binaryWith(Op::LShr, whole, 8 * offset);
    to.store(builder, builder.resize(shifted, 8 * width));
  }
  store.erase();
}

void copyPieces(Builder& builder, const Place& to, const Place& from, int size) {
  for (int offset = 0, width = 0; offset < size; offset += width) {
    const Place target = to.plus({offset});
    const Place source = from.plus({offset});
    width = target.piece(source.piece(size - offset));
    target.store(builder, source.load(builder, width == 2 ? builder.context().bytePointer()
                                                          : builder.integerType(8)));
  }
}

/// Fills the band that starts at `to`, if that is best done by blocks. Returns the bytes done.
int fillBand(Builder& builder, const Place& to, Value* byte, int size) {
  const Plan& plan = to.columns->plan();
  const Band& band = *plan.positionOf(to.pointer).band;
  if (!band.isBlock() || plan.phasesOf(to.pointer).last != band.begin ||
      size < band.end - band.begin)
    return 0;
  for (int offset = 0, width = 0; offset < band.step; offset += width) {
    const Place column = to.plus({offset});
    width = to.columns->extentAt(column.pointer);
    builder.memSet(column.address(builder), byte, builder.integer(16, width * band.fields()))
        ->set(Flag::Private);
  }
  return band.end - band.begin;
}

void fillPieces(Builder& builder, const Place& to, Value* byte, int size) {
  for (int offset = 0, width = 0; offset < size; offset += width) {
    const Place target = to.plus({offset});
    if (width = fillBand(builder, target, byte, size - offset); width != 0)
      continue;
    width = 1;
    target.store(builder, byte);
  }
}

/// Runs `body` before `position`, with a term that counts from 0 up to `count`.
template <class Body>
void emitLoop(Instruction& position, const Sum& count, std::int64_t most, Body body) {
  Block* before = position.block();
  Block* after = before->splitBefore(position);
  Block* loop = before->function().addBlock("rows");
  before->terminator()->erase();

  const unsigned bits = most <= 256 ? 8 : 16;
  Builder entry(*before, position.location);
  Value* limit = count.emit(entry, 16);
  Value* end = entry.resize(limit, bits);
  entry.branch(entry.binaryWith(Op::Ne, limit, 0), loop, after);

  Builder builder(*loop, position.location);
  Instruction* counter = builder.phi(builder.integerType(bits));
  body(builder, Term{counter, 1, 0, most - 1});
  Value* next = builder.binaryWith(Op::Add, counter, 1);
  builder.branch(builder.binary(Op::Ne, next, end), loop, after);
  counter->addPair(builder.integer(bits, 0), before);
  counter->addPair(next, loop);
}

/// A memcopy or memset. Its places are its operands, in order.
struct Bulk {
  Instruction* instruction;
  Sum size;
  std::vector<Place> places;
  std::int64_t room = INT16_MAX; ///< The most bytes that it can cover.
};

void rewrite(const Bulk& bulk) {
  Instruction& instruction = *bulk.instruction;
  const Place& to = bulk.places.front();
  const Place& from = bulk.places.back();
  const auto emit = [&](Builder& builder, const Sum& offset, int size) {
    if (instruction.op() == Op::MemCopy)
      copyPieces(builder, to.plus(offset), from.plus(offset), size);
    else
      fillPieces(builder, to.plus(offset), instruction.operand(1), size);
  };
  const int stride = std::lcm(to.stride(), from.stride());
  const bool isShort = bulk.size.terms.empty() && (bulk.size.constant <= std::max(stride, 8) ||
                                                   !bulk.size.isMultipleOf(stride));
  if (isShort) {
    Builder builder(instruction);
    emit(builder, {}, bulk.size.constant);
  } else {
    emitLoop(instruction, bulk.size.dividedBy(stride),
             std::min(bulk.size.high(), bulk.room) / stride, [&](Builder& builder, Term row) {
               row.scale = stride;
               emit(builder, {0, {row}}, stride);
             });
  }
  instruction.erase();
}

class Rewriter {
public:
  void add(Columns& columns, const Access& access) {
    Instruction& instruction = *access.instruction;
    const Place place{&columns, access.pointer};
    const bool staysWhole = access.isBulk() || access.isLoan()
                                ? place.stride() == 1 || access.isLoan()
                                : std::cmp_greater_equal(columns.extentAt(access.pointer),
                                                         instruction.accessType().size());
    if (staysWhole) {
      Builder builder(instruction);
      instruction.setOperand(access.operand, place.address(builder));
    } else if (access.isBulk()) {
      addBulk(place, access);
    } else if (instruction.op() == Op::Load) {
      loads_.emplace_back(&instruction, splitLoad(instruction, place));
    } else {
      splitStore(instruction, place);
    }
  }

  void finish() {
    for (Bulk& bulk : bulks_) {
      for (unsigned i = 0; i < bulk.places.size(); ++i)
        if (bulk.places[i].columns == nullptr)
          bulk.places[i].pointer.base = bulk.instruction->operand(i);
      rewrite(bulk);
    }
    for (const auto& [load, whole] : loads_)
      load->replaceWith(whole);
  }

private:
  void addBulk(const Place& place, const Access& access) {
    const auto [number, isNew] = numbers_.try_emplace(access.instruction, bulks_.size());
    if (isNew)
      bulks_.push_back({access.instruction, access.size,
                        std::vector<Place>(access.instruction->op() == Op::MemCopy ? 2 : 1)});
    Bulk& bulk = bulks_[number->second];
    bulk.places[access.operand] = place;
    bulk.room = std::min<std::int64_t>(bulk.room, place.stride() * place.columns->plan().rows());
  }

  std::vector<std::pair<Instruction*, Value*>> loads_;
  std::vector<Bulk> bulks_;
  std::unordered_map<const Instruction*, std::size_t> numbers_;
};

} // namespace

void rewriteAccesses(std::deque<Columns>& regions) {
  Rewriter rewriter;
  for (Columns& columns : regions)
    for (const Access& access : columns.plan().region().accesses)
      rewriter.add(columns, access);
  rewriter.finish();
}

} // namespace brisk::layout
