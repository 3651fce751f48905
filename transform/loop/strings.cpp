/// The library's string and memory routines, folded where their arguments are known and written
/// in line where they are called often. In line they pass no arguments on cc65's stack, and their
/// loops get indices like any other.
#include "analysis/attributes/calls/library.h"
#include "analysis/constant_memory.h"
#include "ir/address.h"
#include "transform/loop/counted_loop.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>
#include <array>

namespace brisk {

namespace {

using namespace loop;

/// A loop, in place of a call, that reads on from index 0 until one of its tests stops it.
class Scan {
public:
  explicit Scan(Instruction& call)
      : before_(call.block()), after_(before_->splitBefore(call)),
        header_(call.function().addBlock("scan")), builder(*header_, call.location),
        index(builder.phi(builder.integerType(16))) {
    before_->terminator()->replaceBlock(after_, header_);
    index->addPair(builder.integer(16, 0), before_);
  }

  Value* read(Value* text) {
    return builder.load(builder.integerType(8), builder.offset(text, index));
  }

  /// Returns a builder for the way out, on which to work out the result.
  Builder stopIf(Value* condition) {
    Block* stopped = builder.function().addBlock();
    Block* going = builder.function().addBlock();
    builder.branch(condition, stopped, going);
    builder = Builder(*going, builder.location);
    return Builder(*Builder(*stopped, builder.location).jump(after_));
  }

  /// Closes the loop. Each result comes with the block that it leaves from.
  Value* finish(const std::vector<std::pair<Value*, Block*>>& results) {
    index->addPair(advance(builder, index, 1), &builder.block());
    builder.jump(header_);
    Instruction* result = Builder(*after_->first()).phi(results[0].first->type());
    for (const auto& [value, from] : results)
      result->addPair(value, from);
    return result;
  }

private:
  Block *before_, *after_, *header_;

public:
  Builder builder;
  Instruction* index;
};

Value* measure(Instruction& call) {
  Scan scan(call);
  const Builder ended = scan.stopIf(scan.builder.binaryWith(Op::Eq, scan.read(call.operand(1)), 0));
  return scan.finish({{scan.index, &ended.block()}});
}

Value* copyText(Instruction& call) {
  Scan scan(call);
  Value* character = scan.read(call.operand(2));
  scan.builder.store(scan.builder.offset(call.operand(1), scan.index), character);
  const Builder ended = scan.stopIf(scan.builder.binaryWith(Op::Eq, character, 0));
  return scan.finish({{call.operand(1), &ended.block()}});
}

Value* compareText(Instruction& call) {
  Scan scan(call);
  Value* left = scan.read(call.operand(1));
  Value* right = scan.read(call.operand(2));
  Builder differs = scan.stopIf(scan.builder.binary(Op::Ne, left, right));
  Value* order = differs.select(differs.binary(Op::ULt, left, right), differs.integer(16, -1),
                                differs.integer(16, 1));
  const Builder ended = scan.stopIf(scan.builder.binaryWith(Op::Eq, left, 0));
  return scan.finish({{order, &differs.block()}, {ended.integer(16, 0), &ended.block()}});
}

Value* findCharacter(Instruction& call) {
  Value* wanted = Builder(call).resize(call.operand(2), 8);
  Scan scan(call);
  Value* character = scan.read(call.operand(1));
  Builder found = scan.stopIf(scan.builder.binary(Op::Eq, character, wanted));
  Value* place = found.offset(call.operand(1), scan.index);
  const Builder ended = scan.stopIf(scan.builder.binaryWith(Op::Eq, character, 0));
  return scan.finish(
      {{place, &found.block()}, {ended.context().number(call.type(), 0), &ended.block()}});
}

Value* copyBytes(Instruction& call, Direction direction) {
  buildCountedLoop(call, call.operand(3), direction, [&](Builder& builder, Value* index) {
    Value* byte = builder.load(builder.integerType(8), builder.offset(call.operand(2), index));
    builder.store(builder.offset(call.operand(1), index), byte);
  });
  return call.operand(1);
}

/// Programs rely on cc65's memcpy working upwards when the two overlap.
Value* copyUpwards(Instruction& call) { return copyBytes(call, Direction::Up); }

/// Null unless the two addresses lie a known distance apart.
Value* moveBytes(Instruction& call) {
  const SplitAddress to = splitAddress(call.operand(1));
  const SplitAddress from = splitAddress(call.operand(2));
  const auto fixedPart = [](const SplitAddress& address) {
    return address.constant +
           (address.base->is<Number>() ? address.base->as<Number>()->toUnsigned() : 0);
  };
  const auto isSame = [](const ScaledIndex& a, const ScaledIndex& b) {
    return a.index == b.index && a.scale == b.scale;
  };
  if ((to.base != from.base && !(to.base->is<Number>() && from.base->is<Number>())) ||
      !std::ranges::equal(to.terms, from.terms, isSame))
    return nullptr;
  const auto distance = static_cast<std::int16_t>(fixedPart(to) - fixedPart(from));
  // Further apart, which comes first depends on where the linker puts them.
  return std::abs(distance) > 0x3fff
             ? nullptr
             : copyBytes(call, distance > 0 ? Direction::Down : Direction::Up);
}

struct Routine {
  std::string_view name;
  std::string_view signature; ///< Result, then parameters: pointers and 16-bit integers.
  Cost gain;                  ///< The bytes that writing it in line adds, and the cycles it saves.
  Value* (*write)(Instruction& call);
};

constexpr auto routines = std::to_array<Routine>({
    {"strlen", "ip", {12, 30}, measure},
    {"strcpy", "ppp", {10, 90}, copyText},
    {"strcmp", "ipp", {20, 100}, compareText},
    {"strchr", "ppi", {20, 80}, findCharacter},
    {"memcpy", "pppi", {16, 140}, copyUpwards},
    {"memmove", "pppi", {16, 180}, moveBytes},
});

const Routine* routineOf(const Instruction& call) {
  const facts::LibraryFunction* library = facts::libraryCallee(call);
  if (library == nullptr)
    return nullptr;
  const auto letter = [](Type type) {
    return type.isPointer() ? 'p' : type.isInteger() && type.bits() == 16 ? 'i' : '?';
  };
  std::string signature(1, letter(call.type()));
  for (const Value* argument : call.arguments())
    signature += letter(argument->type());
  const auto* found = std::ranges::find(routines, library->name, &Routine::name);
  return found != routines.end() && found->signature == signature ? found : nullptr;
}

/// The result of a call that a constant string makes simple, or null.
Value* foldText(Instruction& call, const Routine& routine) {
  const auto length = lengthOfText(call.arguments().back());
  Builder builder(call);
  if (length && routine.write == measure)
    return builder.integer(16, *length);
  if (!length || routine.write != copyText)
    return nullptr;
  builder.memCopy(call.operand(1), call.operand(2), builder.integer(16, *length + 1));
  return call.operand(1);
}

} // namespace

Changed foldStringCalls(Function& function, PassContext& context) {
  auto changed = Changed::No;
  for (Instruction* call : function.instructions()) {
    const Routine* routine = routineOf(*call);
    if (Value* result = routine != nullptr ? foldText(*call, *routine) : nullptr) {
      call->replaceWith(result);
      context.count("string calls folded");
      changed = Changed::Yes;
    }
  }
  return changed;
}

Changed inlineStringCalls(Function& function, PassContext& context) {
  std::vector<std::pair<Instruction*, double>> calls;
  std::optional<Nest> nest;
  for (Instruction* call : function.instructions()) {
    if (routineOf(*call) == nullptr)
      continue;
    if (!nest)
      nest.emplace(function, context);
    calls.emplace_back(call, nest->runs(call->block()));
  }
  auto changed = Changed::No;
  for (const auto& [call, runs] : calls) {
    const Routine& routine = *routineOf(*call);
    const bool isShort = routine.signature.size() == 4 && call->operand(3)->is<Number>() &&
                         call->operand(3)->as<Number>()->value() <= pageSize;
    if (!spend(context, isShort ? 0 : routine.gain.bytes, routine.gain.cycles * runs))
      continue;
    if (Value* result = routine.write(*call)) {
      context.diagnostics.remark(call->location, "'{}' is written in line", routine.name);
      context.count("library calls written in line");
      call->replaceWith(result);
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
