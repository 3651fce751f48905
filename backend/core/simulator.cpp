#include "backend/core/simulator.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

enum Hook : std::uint16_t { Open = 0xfff4, Close, Read, Write, Arguments, Exit };

/// The magic, version 2 and the NMOS processor. Then come the address of `sp`, the load address
/// and the start address.
constexpr std::string_view headerStart{"sim65\2\0", 7};
constexpr std::size_t headerSize = 12;

/// Translates the flags of cc65's fcntl.h.
int hostOpenFlags(unsigned flags) {
  const unsigned direction = flags & 0x03;
  return (direction == 1   ? O_RDONLY
          : direction == 2 ? O_WRONLY
                           : O_RDWR) |
         ((flags & 0x10) != 0 ? O_CREAT : 0) | ((flags & 0x20) != 0 ? O_TRUNC : 0) |
         ((flags & 0x40) != 0 ? O_APPEND : 0) | ((flags & 0x80) != 0 ? O_EXCL : 0);
}

} // namespace

Simulator::Simulator(std::string_view image, std::vector<std::string> arguments)
    : arguments_(std::move(arguments)) {
  if (image.size() < headerSize || !image.starts_with(headerStart))
    throw SimulationError("not a program for the sim6502 target");
  const auto byte = [&](std::size_t offset) { return static_cast<std::uint8_t>(image[offset]); };
  const std::size_t load = byte(8) | byte(9) << 8;
  const std::string_view content = image.substr(headerSize);
  if (load + content.size() > Open)
    throw SimulationError("the program does not fit in memory");
  std::ranges::copy(content, core.memory.begin() + static_cast<std::ptrdiff_t>(load));
  stackPointer_ = byte(7);
  core.registers.pc = byte(10) | byte(11) << 8;
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    descriptors_.insert(descriptor);
}

Simulator::~Simulator() {
  for (const int descriptor : descriptors_)
    if (descriptor > STDERR_FILENO)
      ::close(descriptor);
}

const InstructionForm& Simulator::step() {
  const InstructionForm* form = core.step();
  const std::uint16_t pc = core.registers.pc;
  if (form == nullptr)
    throw SimulationError(fmt::format("illegal opcode ${:02X} at ${:04X}", core.memory[pc], pc));
  const bool jumps = form->mnemonic == Mnemonic::Jsr || form->mnemonic == Mnemonic::Jmp;
  if (jumps && pc == Exit) {
    exitStatus_ = core.registers.a;
    core.cycles -= form->cycles; // sim65 stops before it counts the jump.
  } else if (jumps && pc >= Open && pc < Exit) {
    serveHook();
  }
  return *form;
}

std::optional<int> Simulator::run(std::uint64_t cycleLimit) {
  while (!exitStatus_ && core.cycles < cycleLimit)
    step();
  return exitStatus_;
}

void Simulator::serveHook() {
  Registers& r = core.registers;
  int result = 0;
  switch (r.pc) {
  case Open: result = open(); break;
  case Close: result = close(); break;
  case Read: result = read(); break;
  case Write: result = write(); break;
  default: result = passArguments();
  }
  r.a = result;
  r.x = result >> 8;
  const std::uint8_t low = core.memory[0x100 | ++r.s];
  r.pc = (low | core.memory[0x100 | ++r.s] << 8) + 1;
}

int Simulator::open() {
  // The function is variadic, so Y counts the bytes pushed.
  popArgument(core.registers.y - 4);
  const unsigned flags = popArgument();
  std::string path;
  for (unsigned at = popArgument(); at < Core::memorySize && core.memory[at] != 0; ++at)
    path += static_cast<char>(core.memory[at]);
  const int descriptor = ::open(path.c_str(), hostOpenFlags(flags), S_IRUSR | S_IWUSR);
  if (descriptor >= 0)
    descriptors_.insert(descriptor);
  return descriptor;
}

int Simulator::close() {
  const int descriptor = lastArgument();
  if (descriptors_.erase(descriptor) == 0)
    return -1;
  return descriptor > STDERR_FILENO ? ::close(descriptor) : 0;
}

int Simulator::read() {
  const std::span<std::uint8_t> buffer = popBuffer();
  const int descriptor = popArgument();
  return descriptors_.contains(descriptor) ? ::read(descriptor, buffer.data(), buffer.size()) : -1;
}

int Simulator::write() {
  const std::span<std::uint8_t> buffer = popBuffer();
  const int descriptor = popArgument();
  if (!descriptors_.contains(descriptor))
    return -1;
  if (descriptor != STDOUT_FILENO || !capturedOutput)
    return ::write(descriptor, buffer.data(), buffer.size());
  capturedOutput->append(buffer.begin(), buffer.end());
  return buffer.size();
}

/// Builds `argv` on the C stack, stores its address where the program asks, and gives `argc`.
int Simulator::passArguments() {
  std::uint16_t top = core.wordAt(stackPointer_) - 2 * (arguments_.size() + 1);
  std::uint16_t slot = top;
  core.setWordAt(lastArgument(), slot);
  for (const std::string& argument : arguments_) {
    core.memory[--top] = 0;
    for (char letter : std::views::reverse(argument))
      core.memory[--top] = letter;
    core.setWordAt(slot, top);
    slot += 2;
  }
  core.setWordAt(slot, 0);
  core.setWordAt(stackPointer_, top);
  return arguments_.size();
}

std::uint16_t Simulator::lastArgument() const { return core.registers.a | core.registers.x << 8; }

std::uint16_t Simulator::popArgument(unsigned size) {
  const std::uint16_t top = core.wordAt(stackPointer_);
  core.setWordAt(stackPointer_, top + size);
  return core.wordAt(top);
}

std::span<std::uint8_t> Simulator::popBuffer() {
  const std::span<std::uint8_t> rest = std::span(core.memory).subspan(popArgument());
  return rest.first(std::min<std::size_t>(lastArgument(), rest.size()));
}

} // namespace brisk
