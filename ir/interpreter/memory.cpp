#include "ir/interpreter/memory.h"

#include <algorithm>

namespace brisk::interpreter {

namespace {

constexpr unsigned usualStackTop = 0xc000, highestStackTop = 0xfff0;
/// What the heap leaves for the stack to grow into.
constexpr unsigned stackReserve = 0x800;

} // namespace

Memory::Memory(const Module& module) {
  bytes_.fill(0xff);
  for (const Global* global : module.globals())
    place(*global);
  if (zeroPageEnd_ > 0x100 || dataEnd_ > highestStackTop)
    throw Stop{"the program's variables do not fit in memory"};
  stackTop_ = dataEnd_ + 2 * stackReserve <= usualStackTop ? usualStackTop : highestStackTop;
  stackPointer = stackTop_;
  for (const Variable* variable : module.variables())
    initialise(*variable);
}

void Memory::place(const Global& global) {
  std::uint64_t& end = global.isZeroPage() ? zeroPageEnd_ : dataEnd_;
  addresses_[&global] = end;
  if (const auto* function = global.as<Function>())
    functions_[end] = function;
  end += std::max<std::uint64_t>(global.valueType().size(), 1);
}

void Memory::initialise(const Variable& variable) {
  const Pointer start = addresses_[&variable];
  for (unsigned offset = 0; offset < variable.valueType().size(); ++offset)
    bytes_[start + offset] = variable.byteAt(offset);
  for (unsigned index = 0; index < variable.relocations().size(); ++index) {
    const Relocation& relocation = variable.relocations()[index];
    const Bits address = valueOf(variable.operand(index));
    store(start + relocation.offset, relocation.size(),
          relocation.part == AddressPart::High ? address >> 8 : address);
  }
}

std::string Memory::read(Pointer address, std::size_t size) const {
  std::string bytes;
  while (bytes.size() < size)
    bytes += static_cast<char>(bytes_[address++]);
  return bytes;
}

std::string Memory::string(Pointer address, std::size_t limit) const {
  std::size_t length = 0;
  while (length < limit && bytes_[Pointer(address + length)] != 0)
    ++length;
  return read(address, length);
}

void Memory::write(Pointer address, std::string_view bytes) {
  for (const char byte : bytes)
    write(address++, byte);
}

void Memory::writeString(Pointer address, const std::string& text) {
  write(address, {text.c_str(), text.size() + 1});
}

Bits Memory::valueOf(const Value* constant) const {
  if (const auto address = asGlobalOffset(constant))
    return Pointer(addresses_[address->global] + address->offset);
  const auto* number = constant->as<Number>();
  return number != nullptr ? number->toUnsigned() : 0;
}

const Function* Memory::functionAt(Pointer address) const {
  const auto found = functions_.find(address);
  return found != functions_.end() ? found->second : nullptr;
}

Pointer Memory::push(std::uint64_t size) {
  if (heapEnd() + size > stackPointer)
    throw Stop{"the stack overflowed"};
  return stackPointer -= size;
}

Pointer Memory::allocate(std::uint64_t size) {
  std::uint64_t start = dataEnd_;
  for (const auto& [address, taken] : heapBlocks_) {
    if (start + size <= address)
      break;
    start = address + taken;
  }
  if (size == 0 || start + size + stackReserve > stackPointer)
    return 0;
  heapBlocks_[start] = size;
  return start;
}

unsigned Memory::release(Pointer block) {
  const auto released = heapBlocks_.extract(block);
  if (!released && block != 0)
    throw Stop{"it frees memory that is not allocated"};
  return released ? released.mapped() : 0;
}

unsigned Memory::heapEnd() const {
  return heapBlocks_.empty() ? dataEnd_
                             : heapBlocks_.rbegin()->first + heapBlocks_.rbegin()->second;
}

void Memory::record(Bits event) {
  constexpr std::uint64_t fnvPrime = 0x100000001b3;
  trace_ = (trace_ ^ (event + 1)) * fnvPrime;
}

} // namespace brisk::interpreter
