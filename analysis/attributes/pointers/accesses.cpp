#include "analysis/attributes/pointers/accesses.h"

#include "analysis/attributes/calls/library.h"

namespace brisk::facts {

namespace {

Content contentOf(const Value* written) {
  const auto* number = written->as<Number>();
  if (number != nullptr && number->isZero())
    return Content::Zeros;
  return written->type().isPointer() ? Content::Pointer : Content::Integer;
}

Access reading(Instruction& site, Value* pointer, Content content, int size = anySize) {
  return {&site, pointer, true, false, content, size};
}

Access writing(Instruction& site, Value* pointer, Content content, int size,
               Value* source = nullptr) {
  return {&site, pointer, false, true, content, size, 0, source};
}

std::optional<Access> accessThroughArgument(Instruction& call, const LibraryFunction& library,
                                            unsigned index) {
  const std::span<Value* const> arguments = call.arguments();
  Value* pointer = arguments[index];
  const int size = sizeFrom(library.argument(call, Role::Size));
  switch (library.roleOf(call, index)) {
  case Role::Prints:
  case Role::Scans:
  case Role::ReadsText: return reading(call, pointer, Content::Text);
  case Role::Frees:
  case Role::WritesText: return Access{&call, pointer, true, true, Content::Text};
  case Role::ReadsBytes: return reading(call, pointer, Content::Integer, size);
  case Role::WritesBytes: return writing(call, pointer, Content::Integer, size);
  case Role::Fills: return writing(call, pointer, contentOf(arguments[index + 1]), size);
  case Role::Clears: return writing(call, pointer, Content::Zeros, size);
  case Role::CopiesTo: return writing(call, pointer, Content::Copy, size, arguments[index + 1]);
  case Role::CopiesFrom: return reading(call, pointer, Content::Copy, size);
  case Role::Compares: return reading(call, pointer, Content::Copy);
  case Role::EndPointer:
    if (contentOf(pointer) == Content::Zeros)
      return std::nullopt;
    return writing(call, pointer, Content::Pointer, 2, arguments[0]);
  case Role::Sorts: {
    const int element = sizeFrom(library.argument(call, Role::Stride));
    const int stride = element == anySize ? 1 : element;
    return Access{&call, pointer, true, true, Content::Copy, element, stride, pointer};
  }
  default: return std::nullopt;
  }
}

Accesses accessesOfCall(Instruction& call) {
  Accesses accesses;
  if (const LibraryFunction* library = libraryCallee(call))
    for (unsigned index = 0; index < call.arguments().size(); ++index)
      if (const std::optional<Access> access = accessThroughArgument(call, *library, index))
        accesses.push_back(*access);
  return accesses;
}

} // namespace

int sizeFrom(const Value* size) {
  const auto* number = size != nullptr ? size->as<Number>() : nullptr;
  const bool isUsable = number != nullptr && !number->isZero() && number->value() < anySize;
  return isUsable ? static_cast<int>(number->toUnsigned()) : anySize;
}

Accesses accessesOf(const Instruction& instruction) {
  // The analysis only reads the instruction, but passes change it through the result.
  auto& site = const_cast<Instruction&>(instruction);
  switch (site.op()) {
  case Op::Load: return {reading(site, site.pointer(), contentOf(&site), site.type().size())};
  case Op::Store:
    return {writing(site, site.pointer(), contentOf(site.storedValue()), site.accessType().size(),
                    site.storedValue())};
  case Op::MemSet:
    return {writing(site, site.operand(0), contentOf(site.operand(1)), sizeFrom(site.operand(2)))};
  case Op::MemCopy: {
    const int size = sizeFrom(site.operand(2));
    return {writing(site, site.operand(0), Content::Copy, size, site.operand(1)),
            reading(site, site.operand(1), Content::Copy, size)};
  }
  case Op::Call: return accessesOfCall(site);
  default: return {};
  }
}

} // namespace brisk::facts
