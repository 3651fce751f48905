#include "driver/library/format_calls.h"

#include "analysis/constant_memory.h"
#include "ir/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

struct Formatter {
  std::string_view name;
  std::string_view parameters; ///< Before the format: pointers and integers.
};

constexpr Formatter formatters[] = {
    {"printf", ""}, {"fprintf", "p"}, {"sprintf", "p"}, {"snprintf", "pi"}, {"cprintf", ""}};

/// Each stands for the bit of its position. The last is an upper-case conversion.
constexpr std::string_view flagLetters = "-+ 0X";

/// `p` for a pointer, `i` for an int and `l` for a long.
char kindOfArgument(const Value* argument) {
  const Type type = argument->type();
  const unsigned bits = type.isInteger() ? type.bits() : 0;
  return type.isPointer() ? 'p' : bits == 16 ? 'i' : bits == 32 ? 'l' : '?';
}

/// Reads one call's format against its arguments. Whatever is unusual or wrong makes it give up.
class FormatReader {
public:
  FormatReader(const Instruction& call, const CharacterMap& characters)
      : context_(call.function().context()), arguments_(call.arguments()), characters_(characters) {
  }

  bool read(const Formatter& formatter) {
    steps.push_back({fmt::format("to_{}", formatter.name)});
    if (!std::ranges::all_of(formatter.parameters, [&](char kind) { return passArgument(kind); }))
      return false;
    const auto format = arguments_.empty() ? std::nullopt : constantString(arguments_.front());
    if (!format)
      return false;
    arguments_ = arguments_.subspan(1);
    for (format_ = *format; !format_.empty();) {
      const std::uint8_t next = format_.front();
      if (!take("%"))
        format_ = format_.subspan(1);
      else if (!take("%")) {
        pieces.push_back(0);
        if (!readConversion())
          return false;
        continue;
      }
      pieces.push_back(next);
    }
    steps.push_back({"end"});
    return true;
  }

  std::vector<std::uint8_t> pieces;
  std::vector<FormatCalls::Step> steps;

private:
  /// The next character if it is one of these, or else zero. It never passes the final zero.
  char take(std::string_view letters) {
    const auto* found = std::ranges::find(letters, format_.front(), [&](char letter) {
      return characters_[static_cast<std::uint8_t>(letter)];
    });
    if (found == letters.end() || format_.front() == 0)
      return 0;
    format_ = format_.subspan(1);
    return *found;
  }

  bool passArgument(char kind) {
    if (arguments_.empty() || kindOfArgument(arguments_.front()) != kind)
      return false;
    steps.back().arguments.push_back(arguments_.front());
    arguments_ = arguments_.subspan(1);
    return true;
  }

  bool readNumber(const std::string& step, bool needsZero) {
    if (take("*")) {
      steps.push_back({step});
      return passArgument('i');
    }
    long number = 0;
    while (const char digit = take("0123456789")) {
      number = 10 * number + digit - '0';
      if (number > INT16_MAX)
        return false;
    }
    if (number != 0 || needsZero)
      steps.push_back({step, {context_.integer(16, number)}});
    return true;
  }

  bool readConversion() {
    const std::size_t first = steps.size();
    unsigned flags = 0;
    while (const char flag = take("-+ 0"))
      flags |= 1U << flagLetters.find(flag);
    if (!readNumber("width", false) || (take(".") && !readNumber("precision", true)))
      return false;
    const char size = take("ljhzt");
    const bool isLong = size == 'l' || size == 'j';
    const char letter = take(size != 0 ? "diuxXo" : "diuxXocs");
    switch (letter) {
    case 0: return false;
    case 'd':
    case 'i': steps.push_back({isLong ? "long" : "int"}); break;
    case 'u': steps.push_back({isLong ? "unsigned_long" : "unsigned"}); break;
    case 'o': steps.push_back({"octal"}); break;
    case 'c': steps.push_back({"character"}); break;
    case 's': steps.push_back({"string"}); break;
    default: steps.push_back({"hexadecimal"});
    }
    flags |= letter == 'X' ? 1U << flagLetters.find('X') : 0;
    if (flags != 0)
      steps.insert(steps.begin() + first, {"flags", {context_.integer(8, flags)}});
    return passArgument(letter == 's' ? 'p' : isLong ? 'l' : 'i');
  }

  Context& context_;
  std::span<Value* const> arguments_;
  const CharacterMap& characters_;
  std::span<const std::uint8_t> format_;
};

const Formatter* formatterNamed(std::string_view name) {
  const auto* found = std::ranges::find(formatters, name, &Formatter::name);
  return found != std::end(formatters) ? found : nullptr;
}

/// Whether it is one of the library's functions that read a format, such as `vprintf`.
bool readsFormat(const Value* value) {
  const auto* function = value->as<Function>();
  return function != nullptr && !function->isDefined() &&
         formatterNamed(std::string_view(function->name())
                            .substr(function->name().starts_with('v') ? 1 : 0)) != nullptr;
}

} // namespace

std::optional<std::vector<std::uint8_t>> constantString(const Value* pointer) {
  return lengthOfText(pointer).transform([&](long length) {
    const auto place = *asGlobalOffset(pointer);
    return std::views::iota(0L, length + 1) | std::views::transform([&](long index) {
             return asConstantData(place.global)->byteAt(place.offset + index);
           }) |
           std::ranges::to<std::vector<std::uint8_t>>();
  });
}

FormatCalls::FormatCalls(Module& module, const CharacterMap& characters,
                         const std::function<bool(const Global&)>& mayReplace) {
  std::vector<Call> calls;
  for (const Function* function : module.definedFunctions())
    for (Instruction* call : function->instructions()) {
      const auto uses = std::ranges::count_if(call->operands(), readsFormat);
      if (uses == 0)
        continue;
      const bool isPlain = uses == 1 && call->op() == Op::Call && readsFormat(call->callee()) &&
                           call->elementType().isVariadic() && kindOfArgument(call) == 'i' &&
                           mayReplace(*call->callee()->as<Global>());
      const Formatter* formatter = isPlain ? formatterNamed(call->callee()->name()) : nullptr;
      FormatReader reader(*call, characters);
      if (formatter == nullptr || !reader.read(*formatter))
        return;
      calls.push_back({call, reader.pieces, reader.steps});
    }
  calls_ = std::move(calls);
}

void FormatCalls::cut(Module& library) {
  TypeGraph& types = library.context().types;
  std::map<std::vector<std::uint8_t>, Variable*> texts;
  std::vector<Value*> counts;
  for (Call& call : calls_) {
    Variable*& text = texts[call.pieces];
    if (text == nullptr) {
      text = library.addVariable("format", types.array(types.integer(8), call.pieces.size()));
      text->define(call.pieces);
      text->setReadOnly();
    }
    call.steps.front().arguments.push_back(text);

    Builder builder(*call.original);
    Value* count = nullptr;
    for (auto& [name, arguments] : call.steps) {
      Global* step = library.find("__print_" + name);
      if (!arguments.empty() && arguments[0]->type().isInteger())
        arguments[0] = builder.resize(arguments[0], step->valueType().parameters()[0].bits());
      count = builder.call(step->valueType(), step, arguments);
    }
    counts.push_back(count);
  }
  // Last, since one call may print another's result.
  for (std::size_t index = 0; index < calls_.size(); ++index)
    calls_[index].original->replaceWith(counts[index]);
}

} // namespace brisk
