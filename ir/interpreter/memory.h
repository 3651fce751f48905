/// The interpreter's 64 KB. Globals start at $0200, as under sim65, with the heap above them. The
/// stack grows down towards it from $C000 where there is room, since programs put screens and
/// registers above that.
#pragma once

#include "ir/module.h"

#include <array>

namespace brisk::interpreter {

using Bits = std::uint64_t;
using Pointer = std::uint16_t;

/// Thrown when the program cannot go on.
struct Stop {
  std::string reason;
};

class Memory {
public:
  /// Places the module's globals and gives them their initial content.
  explicit Memory(const Module& module);

  std::uint8_t& operator[](Pointer address) { return bytes_[address]; }
  [[nodiscard]] Bits load(Pointer address, unsigned size) const {
    Bits value = 0;
    while (size-- > 0)
      value = value << 8 | bytes_[Pointer(address + size)];
    return value;
  }
  void store(Pointer address, unsigned size, Bits value) {
    for (; size > 0; --size, value >>= 8)
      write(address++, value);
  }
  void write(Pointer address, std::uint8_t byte) {
    bytes_[address] = byte;
    if (address >= stackTop_ || (address >= zeroPageEnd_ && address < dataStart)) [[unlikely]]
      record(address << 8 | byte);
  }

  [[nodiscard]] std::string read(Pointer address, std::size_t size) const;
  /// Up to its terminator, or `limit` bytes.
  [[nodiscard]] std::string string(Pointer address, std::size_t limit = UINT16_MAX) const;
  void write(Pointer address, std::string_view bytes);
  void writeString(Pointer address, const std::string& text);

  /// The bits of a constant of up to 64 bits.
  [[nodiscard]] Bits valueOf(const Value* constant) const;
  /// Null if no function starts there.
  [[nodiscard]] const Function* functionAt(Pointer address) const;

  /// Makes room on the stack, and returns its address.
  Pointer push(std::uint64_t size);
  Pointer stackPointer = 0;

  /// Null when the heap is full.
  Pointer allocate(std::uint64_t size);
  /// Returns the size that the block had.
  unsigned release(Pointer block);

  void record(Bits event);
  [[nodiscard]] std::uint64_t trace() const { return trace_; }

private:
  static constexpr unsigned dataStart = 0x200;

  void place(const Global& global);
  void initialise(const Variable& variable);
  [[nodiscard]] unsigned heapEnd() const;

  std::array<std::uint8_t, 0x10000> bytes_{};
  SideTable<Global, Pointer> addresses_;
  std::map<Pointer, const Function*> functions_;
  std::map<unsigned, unsigned> heapBlocks_; ///< Their sizes, by address.
  std::uint64_t zeroPageEnd_ = 2, dataEnd_ = dataStart, stackTop_ = 0;
  std::uint64_t trace_ = 0;
};

} // namespace brisk::interpreter
