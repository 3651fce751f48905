/// <string.h> and <ctype.h>.
#include "ir/interpreter/library.h"

#include <algorithm>
#include <cctype>

namespace brisk::interpreter {

namespace {

Bits orderOf(const std::string& a, const std::string& b) { return std::clamp(a.compare(b), -1, 1); }

/// The address at `position` from the first argument, or null if nothing was found.
Bits foundAt(const Call& call, std::size_t position) {
  return position == std::string::npos ? 0 : call[0] + position;
}

/// Writes `offset` bytes on from the first argument, and returns that argument.
Bits put(const Call& call, const std::string& bytes, std::size_t offset = 0) {
  call.memory.write(call[0] + offset, bytes);
  return call[0];
}

std::string bytes(const Call& call, unsigned index) {
  return call.memory.read(call[index], Pointer(call[2]));
}

std::string prefix(const Call& call, unsigned index) {
  return call.memory.string(call[index], Pointer(call[2]));
}

std::string terminated(const Call& call, unsigned index) { return call.string(index) + '\0'; }

Bits copyBytes(const Call& call) { return put(call, bytes(call, 1)); }

Bits copyPadded(const Call& call) {
  std::string text = prefix(call, 1);
  text.resize(Pointer(call[2]));
  return put(call, text);
}

Bits duplicate(const Call& call) {
  const std::string text = terminated(call, 0);
  const Pointer block = call.memory.allocate(text.size());
  if (block != 0)
    call.memory.write(block, text);
  return block;
}

template <int (*test)(int)>
Bits classify(const Call& call) {
  return call[0] < 0x80 && test(call[0]) != 0;
}

template <int (*convert)(int)>
Bits changeCase(const Call& call) {
  return call[0] < 0x80 ? convert(call[0]) : call[0];
}

constexpr LibraryEntry stringEntries[] = {
    {"memcpy", copyBytes},
    {"memmove", copyBytes},
    {"memset", [](C c) { return put(c, std::string(Pointer(c[2]), c[1])); }},
    {"bzero", [](C c) { return put(c, std::string(Pointer(c[1]), '\0')); }},
    {"memcmp", [](C c) { return orderOf(bytes(c, 0), bytes(c, 1)); }},
    {"memchr", [](C c) { return foundAt(c, bytes(c, 0).find(char(c[1]))); }},
    {"strlen", [](C c) -> Bits { return c.string(0).size(); }},
    {"strcpy", [](C c) { return put(c, terminated(c, 1)); }},
    {"strncpy", copyPadded},
    {"strcat", [](C c) { return put(c, terminated(c, 1), c.string(0).size()); }},
    {"strncat", [](C c) { return put(c, prefix(c, 1) + '\0', c.string(0).size()); }},
    {"strdup", duplicate},
    {"strcmp", [](C c) { return orderOf(c.string(0), c.string(1)); }},
    {"strncmp", [](C c) { return orderOf(prefix(c, 0), prefix(c, 1)); }},
    {"strchr", [](C c) { return foundAt(c, terminated(c, 0).find(char(c[1]))); }},
    {"strrchr", [](C c) { return foundAt(c, terminated(c, 0).rfind(char(c[1]))); }},
    {"strstr", [](C c) { return foundAt(c, c.string(0).find(c.string(1))); }},
    {"strpbrk", [](C c) { return foundAt(c, c.string(0).find_first_of(c.string(1))); }},
    {"strspn", [](C c) -> Bits { return terminated(c, 0).find_first_not_of(c.string(1)); }},
    {"strcspn", [](C c) -> Bits { return terminated(c, 0).find_first_of(terminated(c, 1)); }},
    {"isalnum", classify<std::isalnum>},
    {"isalpha", classify<std::isalpha>},
    {"isblank", classify<std::isblank>},
    {"iscntrl", classify<std::iscntrl>},
    {"isdigit", classify<std::isdigit>},
    {"isgraph", classify<std::isgraph>},
    {"islower", classify<std::islower>},
    {"isprint", classify<std::isprint>},
    {"ispunct", classify<std::ispunct>},
    {"isspace", classify<std::isspace>},
    {"isupper", classify<std::isupper>},
    {"isxdigit", classify<std::isxdigit>},
    {"tolower", changeCase<std::tolower>},
    {"toupper", changeCase<std::toupper>},
};

} // namespace

std::span<const LibraryEntry> stringRoutines() { return stringEntries; }

} // namespace brisk::interpreter
