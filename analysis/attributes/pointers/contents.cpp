#include "analysis/attributes/pointers/contents.h"

#include "analysis/attributes/pointers/compared.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

#include <fmt/format.h>

namespace brisk::facts {

namespace {

constexpr int pointerSize = 2;

Position positionOf(const Object* object) { return Position::object(*object->value); }

/// Whether code that the compiler does not see may have written there.
bool mayHoldAnything(Solver& solver, const Object* object) {
  return !object->isConstant() && solver.ask<Sharing>(positionOf(object)).isShared();
}

void writeInteger(Solver& solver, const Pointees& starts, int size) {
  for (const auto& [object, offsets] : starts.targets)
    solver.tell<HeldIntegers>(positionOf(object), {{{{offsets, size}, {true}}}});
}

void writePointer(Solver& solver, const Pointees& starts, const Pointees& written,
                  const Instruction& site) {
  if (starts.mayBeOutside)
    share(solver, written, {"its address is stored in shared memory", site.location});
  for (const auto& [object, offsets] : starts.targets)
    solver.tell<HeldPointers>(positionOf(object), {{{{offsets, pointerSize}, written}}});
}

/// Shares the pointers that a read sees as anything other than themselves.
void exposePointers(Solver& solver, const Access& read, const Pointees& starts) {
  const auto isCompared = [&] {
    return read.instruction->op() == Op::Load && read.instruction->type().isInteger() &&
           isOnlyCompared(*read.instruction);
  };
  for (const auto& [object, offsets] : starts.targets) {
    const Footprint seen{offsets, read.size};
    for (const auto& [cell, held] : solver.ask<HeldPointers>(positionOf(object)).cells)
      if (read.content == Content::Pointer ? !coincideOrMiss(seen, cell, object->period)
                                           : overlap(seen, cell, object->period).has_value())
        if (!isCompared())
          share(solver, held, {"its address is read as an integer", read.instruction->location});
  }
}

/// Copying within one object, or to and fro, makes new cells out of the old for as long as they
/// are kept apart.
template <class L>
Cells<L> coarsened(const Cells<L>& source, int period) {
  constexpr std::size_t mostCellsCopied = 64;
  if (source.cells.size() <= mostCellsCopied)
    return source;
  Cells<L> coarse;
  int widest = 0;
  L all;
  for (const auto& [cell, held] : source.cells) {
    widest = std::max(widest, cell.size);
    all.join(held);
  }
  coarse.cells[{Offsets::multiples(1, period), widest}] = all;
  return coarse;
}

/// It walks a copy of the cells, because source and destination may be one object.
template <class L, class Write>
void forEachCopied(const Cells<L>& source, const Footprint& copied, int period, Write write) {
  const Cells<L> snapshot = coarsened(source, period);
  for (const auto& [cell, held] : snapshot.cells)
    if (const std::optional<Offsets> distances = overlap(copied, cell, period))
      write(*distances, cell.size, held);
}

void copyContents(Solver& solver, const Access& copy, const Pointees& to) {
  Access read = copy;
  read.pointer = copy.source;
  const Pointees from = askStarts(solver, read);
  if (from.mayBeOutside)
    writeInteger(solver, to, copy.size);
  for (const auto& [object, offsets] : from.targets) {
    if (mayHoldAnything(solver, object))
      writeInteger(solver, to, copy.size);
    const Footprint copied{offsets, copy.size};
    forEachCopied(solver.ask<HeldPointers>(positionOf(object)), copied, object->period,
                  [&](const Offsets& distances, int /*size*/, const Pointees& held) {
                    writePointer(solver, to.shiftedBy(distances), held, *copy.instruction);
                  });
    forEachCopied(solver.ask<HeldIntegers>(positionOf(object)), copied, object->period,
                  [&](const Offsets& distances, int size, Possibility /*held*/) {
                    if (size >= copy.size)
                      writeInteger(solver, to, copy.size);
                    else
                      writeInteger(solver, to.shiftedBy(distances), size);
                  });
  }
}

} // namespace

void HeldPointers::initialise(const Program& program) {
  const auto* variable = position().anchor->as<Variable>();
  if (variable == nullptr)
    return;
  const int period = program.objects.find(variable)->period;
  State initial;
  for (unsigned index = 0; index < variable->operandCount(); ++index) {
    const Offsets place = Offsets::at(variable->relocations()[index].offset).modulo(period);
    initial.cells[{place, pointerSize}].join(
        *evidentPointees(program.objects, variable->operand(index)));
  }
  startFrom(initial);
}

std::string HeldPointers::describe(const Program& /*program*/) const {
  std::vector<std::string> parts;
  for (const auto& [cell, held] : assumed().cells)
    parts.push_back(fmt::format("[{}] {}", facts::describe(cell.starts), facts::describe(held)));
  return fmt::format("{}", fmt::join(parts, "; "));
}

void HeldIntegers::initialise(const Program& program) {
  const auto* variable = position().anchor->as<Variable>();
  if (variable == nullptr || !variable->hasInitialiser())
    return;
  const int period = program.objects.find(variable)->period;
  std::vector<bool> isInteger(period);
  for (std::size_t offset = 0; offset < variable->bytes().size(); ++offset)
    if (variable->byteAt(offset) != 0)
      isInteger[offset % period] = true;
  for (const Relocation& relocation : variable->relocations())
    if (relocation.part != AddressPart::Whole)
      isInteger[relocation.offset % period] = true;

  State initial;
  for (auto run = isInteger.begin();
       (run = std::find(run, isInteger.end(), true)) != isInteger.end();) {
    const auto end = std::find(run, isInteger.end(), false);
    initial.cells[{Offsets::at(run - isInteger.begin()), static_cast<int>(end - run)}] = {true};
    run = end;
  }
  startFrom(initial);
}

Pointees loadPointer(Solver& solver, const Pointees& starts) {
  Pointees loaded = starts.mayBeOutside ? Pointees::outside() : Pointees::null();
  for (const auto& [object, offsets] : starts.targets) {
    const Footprint read{offsets, pointerSize};
    if (mayHoldAnything(solver, object)) {
      loaded.mayBeOutside = true;
      continue;
    }
    for (const auto& [cell, held] : solver.ask<HeldPointers>(positionOf(object)).cells) {
      if (overlap(read, cell, object->period)) {
        loaded.join(held);
        loaded.mayBeOutside |= !coincideOrMiss(read, cell, object->period);
      }
    }
    for (const auto& integer : solver.ask<HeldIntegers>(positionOf(object)).cells)
      loaded.mayBeOutside |= overlap(read, integer.first, object->period).has_value();
  }
  return loaded;
}

void applyAccess(Solver& solver, const Access& access, const Pointees& starts) {
  if (!access.writes) {
    if (access.content == Content::Integer || access.content == Content::Pointer)
      exposePointers(solver, access, starts);
    return;
  }
  if (access.content == Content::Integer) {
    writeInteger(solver, starts, access.size);
  } else if (access.content == Content::Copy) {
    copyContents(solver, access, starts);
  } else if (access.content == Content::Pointer) {
    // The library stores pointers to anywhere in the text that it was given.
    const int step = access.instruction->op() == Op::Call ? 1 : 0;
    writePointer(solver, starts, askPointees(solver, access.source).steppedBy(step),
                 *access.instruction);
  }
}

} // namespace brisk::facts
