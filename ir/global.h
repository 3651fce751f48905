/// Things with a symbol. As a value, a global is its own address.
#pragma once

#include "ir/constant.h"
#include "ir/source.h"

#include <map>
#include <memory>

namespace brisk {

class Module;

/// Foreign code may name an exported global. Once it has linked a whole program, the driver
/// leaves exported only what foreign code really imports.
enum class Linkage : std::uint8_t { Internal, Exported };

class Global : public User {
public:
  static bool accepts(ValueKind kind) {
    return kind == ValueKind::Variable || kind == ValueKind::Function;
  }

  virtual ~Global() = default;

  [[nodiscard]] Module& module() const { return *module_; }
  /// The type of the variable or function itself.
  [[nodiscard]] Type valueType() const { return type().pointee(); }
  [[nodiscard]] bool isZeroPage() const { return type().addressSpace() == AddressSpace::ZeroPage; }
  /// What the module does not define is foreign.
  [[nodiscard]] virtual bool isDefined() const = 0;

  /// The constant address `offset` bytes further on, modulo 2^16.
  Value* at(int offset);
  /// Sends every use of this global, at whatever offset, to `replacement`.
  void replaceWith(Global& replacement);
  /// Whether an instruction or an initialiser uses the global, at any offset.
  [[nodiscard]] bool isReferenced() const;

  Linkage linkage = Linkage::Internal;
  std::string segment; ///< Empty unless the user named one.
  SourceLocation location;

protected:
  Global(ValueKind kind, Module& module, Type pointerType)
      : User(kind, pointerType), module_(&module) {}

private:
  friend class Module;
  Module* module_;
  std::map<int, std::unique_ptr<Address>> addresses_;
};

/// Which bytes of an address a relocation holds.
enum class AddressPart : std::uint8_t { Whole, Low, High };

struct Relocation {
  unsigned offset;
  AddressPart part = AddressPart::Whole;
  bool isInteger = false; ///< The source converted the address to an integer, which shares it.

  [[nodiscard]] unsigned size() const { return part == AddressPart::Whole ? 2 : 1; }
};

/// A variable with static storage. Its initial content is plain bytes, overlaid by relocations;
/// operand `i` is the address that relocation `i` holds.
class Variable : public Global {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Variable; }
  Variable(Module& module, Type pointerType) : Global(ValueKind::Variable, module, pointerType) {}

  [[nodiscard]] bool isDefined() const override { return isDefined_; }
  /// Replaces any earlier content. Bytes past the end of `bytes` are zero, and a variable
  /// defined with no bytes and no relocations has no initialiser: it belongs in BSS.
  void define(std::vector<std::uint8_t> bytes = {});
  [[nodiscard]] bool hasInitialiser() const { return !bytes_.empty() || !relocations_.empty(); }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }
  [[nodiscard]] std::uint8_t byteAt(std::size_t offset) const {
    return offset < bytes_.size() ? bytes_[offset] : 0;
  }
  /// They are added in order of offset.
  void addRelocation(Relocation relocation, Value* address);
  [[nodiscard]] std::span<const Relocation> relocations() const { return relocations_; }

  [[nodiscard]] bool isReadOnly() const { return isReadOnly_; }
  void setReadOnly(bool on = true);

  bool isVolatile = false;
  std::string typeTree; ///< What its bytes are known to hold, as analysis/type_tree spells it.

private:
  bool isDefined_ = false;
  bool isReadOnly_ = false;
  std::vector<std::uint8_t> bytes_;
  std::vector<Relocation> relocations_;
};

} // namespace brisk
