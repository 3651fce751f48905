/// A local is first cut into scalars that every access covers whole, and each then becomes SSA.
#include "analysis/attributes/calls/library.h"
#include "ir/address.h"
#include "ir/builder.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <set>

namespace brisk {

namespace {

/// Past these, separate values cost more bytes than the loop that copies or clears the whole.
constexpr std::int64_t largestSplitCopy = 16;
constexpr std::int64_t largestLocal = 64;

struct Access {
  Instruction* instruction;
  unsigned operand; ///< Which one addresses the local.
  std::int64_t begin, end;

  [[nodiscard]] bool isScalar() const {
    return instruction->op() == Op::Load || instruction->op() == Op::Store;
  }
};

/// A run of bytes that every access covers wholly or not at all.
struct Slice {
  std::int64_t begin, end;
  Type type;
};

std::optional<std::int64_t> sizeAccessed(const Instruction& user, unsigned operand) {
  if (user.has(Flag::Volatile))
    return std::nullopt;
  if ((user.op() == Op::Load || user.op() == Op::Store) && operand == 0)
    return user.accessType().size();
  if (user.op() != Op::MemCopy && user.op() != Op::MemSet)
    return std::nullopt;
  const auto* size = user.operand(2)->as<Number>();
  if (size == nullptr || size->isZero() || size->toUnsigned() > largestSplitCopy)
    return std::nullopt;
  return size->toSigned();
}

/// Nothing if the address escapes, is indexed by a variable or leaves the local.
std::optional<std::vector<Access>> accessesOf(Instruction& local) {
  const auto size = static_cast<std::int64_t>(local.elementType().size());
  std::vector<Access> accesses;
  std::vector<std::pair<const Instruction*, std::int64_t>> pointers{{&local, 0}};
  while (!pointers.empty()) {
    const auto [pointer, offset] = pointers.back();
    pointers.pop_back();
    for (const Use use : pointer->uses()) {
      auto* user = use.user->as<Instruction>();
      if (user->op() == Op::Gep && offsetOf(*user).terms.empty()) {
        pointers.emplace_back(user, offset + offsetOf(*user).constant);
        continue;
      }
      const auto bytes = sizeAccessed(*user, use.index);
      const bool copiesWithin =
          user->op() == Op::MemCopy && splitAddress(user->operand(1 - use.index)).base == &local;
      if (!bytes || copiesWithin || offset < 0 || offset + *bytes > size)
        return std::nullopt;
      accesses.push_back({user, use.index, offset, offset + *bytes});
    }
  }
  return accesses;
}

/// The scalar member that starts at `offset`, if there is one.
Type memberAt(Type type, std::int64_t offset) {
  while (type.isArray() || type.isStruct()) {
    if (type.isArray()) {
      type = type.element();
      offset %= std::max<std::int64_t>(type.size(), 1);
      continue;
    }
    std::int64_t index = 0;
    while (type.isValidIndex(index + 1) && type.offsetOf(index + 1) <= offset)
      ++index;
    offset -= type.offsetOf(index);
    type = type.typeAt(index);
  }
  return offset == 0 ? type : Type();
}

/// Cuts at the ends of every access, and between the members of what is copied.
std::vector<Slice> slicesOf(const Instruction& local, const std::vector<Access>& accesses) {
  std::set<std::int64_t> cuts;
  std::map<std::pair<std::int64_t, std::int64_t>, Type> accessTypes;
  for (const Access& access : accesses) {
    cuts.insert({access.begin, access.end});
    if (access.isScalar()) {
      // A pointer that passed through an integer would be shared, so pointers win.
      Type& type = accessTypes[{access.begin, access.end}];
      if (!type || (access.instruction->accessType().isPointer() && !type.isPointer()))
        type = access.instruction->accessType();
    } else {
      for (std::int64_t offset = access.begin; offset < access.end; ++offset)
        if (memberAt(local.elementType(), offset))
          cuts.insert(offset);
    }
  }
  std::vector<Slice> slices;
  for (auto cut = cuts.begin(); cut != cuts.end() && std::next(cut) != cuts.end(); ++cut) {
    const std::int64_t size = *std::next(cut) - *cut;
    Type type = accessTypes[{*cut, *cut + size}];
    if (!type)
      type = memberAt(local.elementType(), *cut);
    if (!type || static_cast<std::int64_t>(type.size()) != size)
      type = local.function().context().types.integer(8 * size);
    slices.push_back({*cut, *cut + size, type});
  }
  return slices;
}

/// The same bytes as another scalar type of the same size.
Value* reinterpret(Builder& builder, Value* value, Type to) {
  const Type from = value->type();
  if (from.agreesWith(to))
    return value;
  if (!from.isInteger())
    value = builder.cast(from.isPointer() ? Op::PtrToInt : Op::Bitcast, value,
                         builder.integerType(from.bits()));
  value = builder.resize(value, to.bits());
  return to.isInteger() ? value
                        : builder.cast(to.isPointer() ? Op::IntToPtr : Op::Bitcast, value, to);
}

/// Rewrites the accesses of one local as accesses of a new local for each slice.
class Splitter {
public:
  Splitter(Instruction& local, std::vector<Slice> slices) : slices_(std::move(slices)) {
    for (const Slice& slice : slices_) {
      parts_.push_back(Builder(local).local(slice.type));
      parts_.back()->setName(slices_.size() == 1 || local.name().empty()
                                 ? local.name()
                                 : fmt::format("{}_{}", local.name(), slice.begin));
    }
  }

  void rewrite(const Access& access) const {
    Instruction& original = *access.instruction;
    Builder builder(original);
    Value* loaded = nullptr;
    for (std::size_t index = 0; index < slices_.size(); ++index) {
      const Slice& slice = slices_[index];
      if (slice.begin < access.begin || slice.end > access.end)
        continue;
      const std::int64_t offset = slice.begin - access.begin;
      if (original.op() == Op::Load) {
        Value* piece = builder.load(slice.type, parts_[index]);
        loaded = insert(builder, loaded, piece, offset, original.type());
      } else if (access.operand == 0) {
        builder.store(parts_[index], written(builder, original, offset, slice.type));
      } else {
        Value* to = builder.offset(original.operand(0), builder.integer(16, offset));
        builder.store(to, builder.load(slice.type, parts_[index]))->copyFlagsFrom(original);
      }
    }
    Value* pointer = original.operand(access.operand);
    if (loaded != nullptr)
      original.replaceWith(reinterpret(builder, loaded, original.type()));
    else
      original.erase();
    eraseIfDead(pointer);
  }

private:
  static Value* insert(Builder& builder, Value* lower, Value* piece, std::int64_t offset,
                       Type whole) {
    if (piece->type().size() == whole.size())
      return piece;
    Value* bits = reinterpret(builder, piece, builder.integerType(8 * whole.size()));
    return lower == nullptr
               ? bits
               : builder.binary(Op::Or, lower, builder.binaryWith(Op::Shl, bits, 8 * offset));
  }

  /// What a store, copy or fill puts `offset` bytes into its destination.
  static Value* written(Builder& builder, const Instruction& write, std::int64_t offset,
                        Type type) {
    Value* source = write.operand(1);
    if (write.op() == Op::MemCopy) {
      Instruction* load = builder.load(type, builder.offset(source, builder.integer(16, offset)));
      load->copyFlagsFrom(write);
      return load;
    }
    if (write.op() == Op::MemSet) {
      const mpz_class ones = (mpz_class(1) << (8 * type.size())) / 255;
      source = builder.binaryWith(Op::Mul, builder.resize(source, 8 * type.size()), ones);
    } else if (source->type().size() != type.size()) {
      source = reinterpret(builder, source, builder.integerType(source->type().bits()));
      source = builder.binaryWith(Op::LShr, source, 8 * offset);
    }
    return reinterpret(builder, source, type);
  }

  std::vector<Slice> slices_;
  std::vector<Instruction*> parts_;
};

/// Whether the local is simply loaded and stored, as one type.
bool isPlainScalar(const Instruction& local) {
  return std::ranges::all_of(local.uses(), [&](Use use) {
    const auto* user = use.user->as<Instruction>();
    return isAccessThrough(use) && !user->has(Flag::Volatile) &&
           user->accessType().agreesWith(local.elementType());
  });
}

/// Whether the plain scalar may be read after a call has returned twice. It then has the value
/// that it had at the jump, which no edge shows.
bool outlivesSecondReturn(const Instruction& local) {
  std::vector<const Instruction*> work;
  for (const Use use : local.uses())
    if (const Instruction* load = match(use.user, Op::Load))
      work.push_back(load);
  for (SideTable<Value, char> isSeen; !work.empty();) {
    const Instruction* earlier = work.back();
    work.pop_back();
    if (facts::returnsTwice(*earlier))
      return true;
    if (std::exchange(isSeen[earlier], 1) != 0 ||
        (earlier->op() == Op::Store && earlier->pointer() == &local))
      continue;
    if (earlier->previous() != nullptr)
      work.push_back(earlier->previous());
    else
      for (const Block* predecessor : earlier->block()->predecessors())
        work.push_back(predecessor->last());
  }
  return false;
}

/// Relies on ids that rise through each block.
void promote(Instruction& local) {
  std::vector<Instruction*> accesses;
  for (const Use use : local.uses())
    accesses.push_back(use.user->as<Instruction>());
  std::ranges::sort(accesses, {}, &Instruction::id);

  // A stored value may itself be a load of this local, so the loads go last.
  SsaUpdater updater(local.elementType(), local.name());
  std::vector<std::pair<Instruction*, Value*>> loads;
  const Instruction* lastStore = nullptr;
  for (Instruction* access : accesses) {
    if (access->op() == Op::Store) {
      lastStore = access;
      updater.define(access->block(), access->storedValue());
      if (access->storedValue()->is<Instruction>() && access->storedValue()->name().empty())
        access->storedValue()->setName(local.name());
    } else {
      const bool isLocal = lastStore != nullptr && lastStore->block() == access->block();
      loads.emplace_back(access, isLocal ? lastStore->storedValue() : nullptr);
    }
  }
  // Each load holds on to its replacement as its operand, so that replacing one updates the rest.
  for (const auto& [load, value] : loads)
    load->setOperand(0, value != nullptr ? value : updater.atStart(load->block()));
  for (Instruction* access : accesses) {
    if (access->op() == Op::Load)
      access->replaceAllUsesWith(access->operand(0));
    access->erase();
  }
  local.erase();
}

Changed split(Instruction& local) {
  if (local.elementType().size() > largestLocal)
    return Changed::No;
  const auto accesses = accessesOf(local);
  if (!accesses || accesses->empty())
    return Changed::No;
  const Splitter splitter(local, slicesOf(local, *accesses));
  for (const Access& access : *accesses)
    splitter.rewrite(access);
  return Changed::Yes;
}

std::vector<Instruction*> localsOf(const Function& function) {
  std::vector<Instruction*> locals;
  for (Instruction& instruction : *function.entry())
    if (instruction.op() == Op::Alloca && !instruction.has(Flag::OnStack))
      locals.push_back(&instruction);
  return locals;
}

} // namespace

Changed promoteLocals(Function& function, PassContext& context) {
  if (localsOf(function).empty())
    return Changed::No;
  auto changed = eraseUnreachableBlocks(function);
  for (Instruction* local : localsOf(function))
    if (!local->isErased() && !isPlainScalar(*local))
      changed |= split(*local);
  function.compact();
  const bool isResumed = facts::callsSetjmp(function);
  for (Instruction* local : localsOf(function)) {
    if (isPlainScalar(*local) && !(isResumed && outlivesSecondReturn(*local))) {
      promote(*local);
      context.count("locals promoted");
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
