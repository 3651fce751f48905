/// <stdio.h>, `read` and `write`, on the standard streams. A `FILE*` is its descriptor plus one.
#include "ir/interpreter/library.h"

#include <istream>
#include <ostream>

namespace brisk::interpreter {

namespace {

constexpr Bits standardInput = 1, standardOutput = 2, standardError = 3;
constexpr Bits endOfFile = ~Bits{0};

std::istream& inputOf(const Call& call, Bits stream) {
  if (stream != standardInput)
    throw Stop{"it reads from a stream other than standard input"};
  return call.machine.environment.input;
}

/// Returns the number of bytes.
Bits emit(const Call& call, Bits stream, const std::string& text) {
  if (stream != standardOutput && stream != standardError)
    throw Stop{"it writes to a stream other than standard output and standard error"};
  const Environment& environment = call.machine.environment;
  (stream == standardOutput ? environment.output : environment.errors) << text;
  return text.size();
}

Bits emitCharacter(const Call& call, Bits stream) {
  emit(call, stream, std::string(1, call[0]));
  return call[0] & 0xff;
}

Bits receive(const Call& call, Bits stream, Pointer buffer, Pointer size) {
  std::string bytes(size, '\0');
  bytes.resize(inputOf(call, stream).read(bytes.data(), size).gcount());
  call.memory.write(buffer, bytes);
  return bytes.size();
}

Bits receiveLine(const Call& call) {
  std::string line;
  for (char next = 0;
       line.size() + 1 < call[1] && next != '\n' && inputOf(call, call[2]).get(next);)
    line += next;
  if (line.empty())
    return 0;
  call.memory.writeString(call[0], line);
  return call[0];
}

Bits pushBack(const Call& call) {
  std::istream& input = inputOf(call, call[1]);
  return Pointer(call[0]) != Pointer(endOfFile) && input.putback(call[0]) ? call[0] : endOfFile;
}

Bits flush(const Call& call) {
  call.machine.environment.output.flush();
  return 0;
}

/// The text for a call whose format is argument `index`. A `va_list` follows that, or `...` does.
template <bool takesList>
std::string textOf(const Call& call, unsigned index) {
  return formatted(call.memory, call.string(index), takesList ? call[index + 1] : call.extras);
}

Bits fill(const Call& call, Bits size, const std::string& text) {
  if (size > INT16_MAX || (call[0] == 0 && size != 0)) {
    call.machine.noteRangeError();
    return endOfFile;
  }
  if (size != 0)
    call.memory.writeString(call[0], text.substr(0, size - 1));
  return text.size();
}

Bits wholeItems(Bits bytes, Bits size) { return size != 0 ? bytes / size : 0; }

constexpr LibraryEntry streamEntries[] = {
    {"printf", [](C c) { return emit(c, standardOutput, textOf<false>(c, 0)); }},
    {"vprintf", [](C c) { return emit(c, standardOutput, textOf<true>(c, 0)); }},
    {"fprintf", [](C c) { return emit(c, c[0], textOf<false>(c, 1)); }},
    {"vfprintf", [](C c) { return emit(c, c[0], textOf<true>(c, 1)); }},
    {"sprintf", [](C c) { return fill(c, INT16_MAX, textOf<false>(c, 1)); }},
    {"vsprintf", [](C c) { return fill(c, INT16_MAX, textOf<true>(c, 1)); }},
    {"snprintf", [](C c) { return fill(c, c[1], textOf<false>(c, 2)); }},
    {"vsnprintf", [](C c) { return fill(c, c[1], textOf<true>(c, 2)); }},
    {"puts", [](C c) { return emit(c, standardOutput, c.string(0) + '\n'); }},
    {"fputs", [](C c) { return emit(c, c[1], c.string(0)); }},
    {"putchar", [](C c) { return emitCharacter(c, standardOutput); }},
    {"fputc", [](C c) { return emitCharacter(c, c[1]); }},
    {"fwrite",
     [](C c) {
       return wholeItems(emit(c, c[3], c.memory.read(c[0], Pointer(c[1] * c[2]))), c[1]);
     }},
    {"write", [](C c) { return emit(c, c[0] + 1, c.memory.read(c[1], Pointer(c[2]))); }},
    {"fflush", flush},
    {"getchar", [](C c) -> Bits { return inputOf(c, standardInput).get(); }},
    {"fgetc", [](C c) -> Bits { return inputOf(c, c[0]).get(); }},
    {"ungetc", pushBack},
    {"fgets", receiveLine},
    {"fread", [](C c) { return wholeItems(receive(c, c[3], c[0], c[1] * c[2]), c[1]); }},
    {"read", [](C c) { return receive(c, c[0] + 1, c[1], c[2]); }},
    {"feof", [](C c) -> Bits { return c[0] == standardInput && inputOf(c, c[0]).eof(); }},
    {"ferror", [](C c) -> Bits { return c[0] == standardInput && inputOf(c, c[0]).bad(); }},
};

} // namespace

std::span<const LibraryEntry> streamRoutines() { return streamEntries; }

void openStandardStreams(const Module& module, Memory& memory) {
  for (const auto& [name, stream] :
       {std::pair{"stdin", standardInput}, {"stdout", standardOutput}, {"stderr", standardError}})
    if (const Global* global = module.find(name); global != nullptr && !global->isDefined())
      memory.store(memory.valueOf(global), 2, stream);
}

} // namespace brisk::interpreter
