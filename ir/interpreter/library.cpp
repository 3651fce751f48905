/// <stdlib.h>, <assert.h> and <setjmp.h>.
#include "ir/interpreter/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

namespace brisk::interpreter {

namespace {

std::int16_t compare(const Call& call, Pointer comparison, Pointer a, Pointer b) {
  return static_cast<std::int16_t>(call.machine.call(comparison, {a, b}));
}

/// A Shell sort in place, since the program's comparison need not be a consistent order.
Bits sortArray(const Call& call) {
  const auto count = Pointer(call[1]), size = Pointer(call[2]);
  const auto at = [&](unsigned index) { return Pointer(call[0] + index * size); };
  for (unsigned gap = count / 2; gap > 0; gap /= 2) {
    for (unsigned next = gap; next < count; ++next) {
      for (unsigned index = next;
           index >= gap && compare(call, call[3], at(index - gap), at(index)) > 0; index -= gap) {
        const std::string moved = call.memory.read(at(index), size);
        call.memory.write(at(index), call.memory.read(at(index - gap), size));
        call.memory.write(at(index - gap), moved);
      }
    }
  }
  return 0;
}

Bits binarySearch(const Call& call) {
  Bits found = 0;
  for (unsigned low = 0, high = Pointer(call[2]); low < high;) {
    const unsigned middle = (low + high) / 2;
    const Pointer element = call[1] + middle * call[3];
    const int order = compare(call, call[4], call[0], element);
    found = order == 0 ? element : found;
    if (order > 0)
      low = middle + 1;
    else
      high = middle;
  }
  return found;
}

Bits allocateZeroed(const Call& call) {
  const Pointer block = call.memory.allocate(call[0] * call[1]);
  if (block != 0)
    call.memory.write(block, std::string(call[0] * call[1], '\0'));
  return block;
}

Bits reallocate(const Call& call) {
  const Pointer block = call.memory.allocate(call[1]);
  if (block != 0 || call[1] == 0)
    call.memory.write(
        block, call.memory.read(call[0], std::min<Bits>(call.memory.release(call[0]), call[1])));
  return block;
}

template <bool isSigned>
Bits parseInteger(const Call& call) {
  const std::string text = call.string(0);
  char* end = nullptr;
  const std::int64_t value = std::strtoll(text.c_str(), &end, static_cast<std::uint8_t>(call[2]));
  if (call[1] != 0)
    call.memory.store(call[1], 2, call[0] + (end - text.c_str()));
  const std::int64_t most = isSigned ? INT32_MAX : UINT32_MAX;
  if (value <= most && value >= (isSigned ? INT32_MIN : -most))
    return value;
  call.machine.noteRangeError();
  return isSigned && value < 0 ? INT32_MIN : most;
}

Bits parseDecimal(const Call& call) { return std::strtoll(call.string(0).c_str(), nullptr, 10); }

/// cc65's `div_t` holds the remainder first.
Bits divide(const Call& call) {
  const std::int64_t a = signExtend(call[0], 16), b = signExtend(call[1], 16);
  return b == 0 ? 0 : Pointer(a % b) | Bits(Pointer(a / b)) << 16;
}

/// This and the next exit with the status that cc65's library gives.
Bits abortProgram(const Call& call) {
  call.machine.environment.errors << "ABNORMAL PROGRAM TERMINATION\n";
  throw Exit{3};
}

Bits failAssertion(const Call& call) {
  call.machine.environment.errors << fmt::format("ASSERTION FAILED IN {}({})\n", call.string(0),
                                                 call[1]);
  throw Exit{2};
}

Bits setJump(const Call& call) {
  call.machine.savePosition(call[0]);
  return 0;
}

Bits longJump(const Call& call) {
  call.machine.restorePosition(call[0]);
  return call[1] != 0 ? call[1] : 1;
}

Bits release(const Call& call) { return call.memory.release(call[0]); }

Bits addExitHandler(const Call& call) {
  call.machine.exitHandlers.push_back(call[0]);
  return 0;
}

constexpr LibraryEntry generalRoutines[] = {
    {"malloc", [](const Call& call) -> Bits { return call.memory.allocate(call[0]); }},
    {"calloc", allocateZeroed},
    {"realloc", reallocate},
    {"free", release},
    {"qsort", sortArray},
    {"bsearch", binarySearch},
    {"abs", [](const Call& call) -> Bits { return std::abs(signExtend(call[0], 16)); }},
    {"labs", [](const Call& call) -> Bits { return std::abs(signExtend(call[0], 32)); }},
    {"div", divide},
    {"atoi", parseDecimal},
    {"atol", parseDecimal},
    {"strtol", parseInteger<true>},
    {"strtoul", parseInteger<false>},
    {"exit", [](const Call& call) -> Bits { throw Exit{static_cast<std::uint8_t>(call[0])}; }},
    {"atexit", addExitHandler},
    {"abort", abortProgram},
    {"afailed", failAssertion},
    {"setjmp", setJump},
    {"longjmp", longJump},
};

} // namespace

Routine routineNamed(std::string_view name) {
  // Versions of cc65 differ in how many underscores they put before their own names.
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  for (const auto table :
       {std::span<const LibraryEntry>(generalRoutines), stringRoutines(), streamRoutines()})
    if (const auto entry = std::ranges::find(table, name, &LibraryEntry::name);
        entry != table.end())
      return entry->routine;
  return nullptr;
}

} // namespace brisk::interpreter
