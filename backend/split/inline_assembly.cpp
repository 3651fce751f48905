/// A run of inline assembly is a call to foreign code whose text stands in for the `jsr`.
#include "backend/split/splitter.h"

#include "backend/conventions.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// A, X, the two bytes of `sreg`, and Y.
constexpr unsigned registerByteCount = 5;

} // namespace

Bytes Splitter::callAssembly(const Instruction& instruction, CallSite site) {
  std::vector<Place> places = standardPlaces(program_, registerByteCount - 1);
  places.push_back(Place::in(Y));
  Interface interface{places, places};
  Bytes inputs(registerByteCount, undefinedByte);
  for (unsigned index = 0; index < registerByteCount; ++index) {
    if (const Value* input = instruction.arguments()[index]; input->is<Undefined>())
      interface.arguments[index] = {};
    else
      inputs[index] = bytes(input)[0];
  }
  std::string text = assemblyText(instruction);
  // The longest line is a far conditional jump, which takes five bytes.
  const auto size = static_cast<unsigned>(5 * (std::ranges::count(text, '\n') + 1));
  site.mayRunForeignCode = true;
  return call({program_.symbols.add({SymbolKind::Assembly, std::move(text), size})}, interface,
              inputs, std::move(site));
}

std::string Splitter::assemblyText(const Instruction& instruction) {
  const auto addresses = instruction.arguments().subspan(registerByteCount);
  const std::string& pattern = instruction.directCallee()->assembly;
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool isEscape = pattern[at] == '%';
    at += isEscape ? 1 : 0;
    if (!isEscape || pattern[at] == '%') {
      text += pattern[at];
    } else if (pattern[at] == '=') {
      text += std::to_string(frame_.calls.size());
    } else {
      const std::size_t index = std::stoul(pattern.substr(at + 1, 8));
      const auto address =
          index < addresses.size() ? staticAddress(addresses[index]) : std::nullopt;
      if (!address || !program_.symbols.is(*address, SymbolKind::Global))
        throw InternalError("inline assembly names something that has no label");
      const std::string& label = program_.symbols[address->symbol].name;
      text += address->offset == 0 ? label : fmt::format("({}{:+})", label, address->offset);
      at = std::min(pattern.find('}', at), pattern.size());
    }
  }
  return text.ends_with('\n') ? text : text + '\n';
}

} // namespace brisk::codegen
