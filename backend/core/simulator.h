/// Runs a program linked for sim6502 on the core, serving sim65's hooks for files, arguments and
/// exit. Unlike sim65, it lets its user watch each instruction and raise interrupts.
#pragma once

#include "backend/core/core.h"

#include <optional>
#include <set>
#include <stdexcept>
#include <string>

namespace brisk {

/// The image is not one for sim6502, or the program ran into an undocumented opcode.
struct SimulationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Simulator {
public:
  /// `image` is the content of the linked file. The first argument is the program's name.
  explicit Simulator(std::string_view image, std::vector<std::string> arguments = {});
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator();

  /// Runs one instruction, and the hook that it leads to, if any.
  const InstructionForm& step();
  /// The exit status, or nothing when the program is still running after `cycleLimit` cycles.
  std::optional<int> run(std::uint64_t cycleLimit);
  [[nodiscard]] std::optional<int> exitStatus() const { return exitStatus_; }

  Core core;
  /// When set, standard output is appended here rather than written to the host's.
  std::optional<std::string> capturedOutput;

private:
  void serveHook();
  int open();
  int close();
  int read();
  int write();
  int passArguments();

  [[nodiscard]] std::uint16_t lastArgument() const;
  std::uint16_t popArgument(unsigned size = 2);
  /// The memory that the last two arguments of `read` or `write` describe.
  std::span<std::uint8_t> popBuffer();

  std::vector<std::string> arguments_;
  std::set<int> descriptors_;     ///< The host's files that the program may use.
  std::uint8_t stackPointer_ = 0; ///< The zero page address of cc65's `sp`.
  std::optional<int> exitStatus_;
};

} // namespace brisk
