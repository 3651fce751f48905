#include "ir/global.h"

#include <algorithm>
#include <utility>

namespace brisk {

Value* Global::at(int offset) {
  // Offsets just below an object are common and those near 64 KB are not, so keep them signed.
  offset = static_cast<std::int16_t>(offset);
  if (offset == 0)
    return this;
  std::unique_ptr<Address>& address = addresses_[offset];
  if (!address)
    address = std::make_unique<Address>(*this, offset);
  return address.get();
}

void Global::replaceWith(Global& replacement) {
  for (const auto& [offset, address] : addresses_) {
    address->replaceAllUsesWith(replacement.at(offset));
    address->dropOperands();
  }
  addresses_.clear();
  replaceAllUsesWith(&replacement);
}

bool Global::isReferenced() const {
  return std::ranges::any_of(
      uses(), [](const Use& use) { return !use.user->is<Address>() || !use.user->isUnused(); });
}

void Variable::define(std::vector<std::uint8_t> bytes) {
  isDefined_ = true;
  bytes_ = std::move(bytes);
  relocations_.clear();
  dropOperands();
  noteEdit(); // Ranges read constant tables.
}

void Variable::setReadOnly(bool on) {
  if (std::exchange(isReadOnly_, on) != on)
    noteEdit();
}

void Variable::addRelocation(Relocation relocation, Value* address) {
  assert(relocations_.empty() || relocations_.back().offset < relocation.offset);
  relocations_.push_back(relocation);
  addOperand(address);
}

} // namespace brisk
