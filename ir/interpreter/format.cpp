/// `printf`'s formats. Each conversion's argument is fetched at the target's size, and the host's
/// `snprintf` lays it out.
#include "ir/interpreter/library.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace brisk::interpreter {

namespace {

class Formatter {
public:
  Formatter(Memory& memory, std::string_view format, Pointer extras)
      : memory_(memory), rest_(format), extras_(extras) {}

  std::string run() {
    while (!rest_.empty()) {
      if (accept("%"))
        convert();
      else
        text_ += take(1);
    }
    return text_;
  }

private:
  std::string take(std::size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool accept(std::string_view prefix) {
    return rest_.starts_with(prefix) && !take(prefix.size()).empty();
  }

  /// As `va_arg` does.
  Bits fetch(unsigned size) {
    extras_ -= (size + 1) & ~1U;
    return memory_.load(extras_, size);
  }

  int number() {
    if (accept("*"))
      return signExtend(fetch(2), 16);
    const std::string digits = take(rest_.find_first_not_of("0123456789"));
    return std::min<long>(std::strtol(digits.c_str(), nullptr, 10), INT16_MAX);
  }

  /// The bytes of an integer argument.
  unsigned length() {
    constexpr std::pair<std::string_view, unsigned> lengths[] = {
        {"hh", 1}, {"h", 2}, {"ll", 8}, {"l", 4}, {"j", 4}, {"z", 2}, {"t", 2}, {"L", 4}};
    for (const auto& [prefix, size] : lengths)
      if (accept(prefix))
        return size;
    return 2;
  }

  void convert() {
    const std::string flags = '%' + take(rest_.find_first_not_of("-+ #0"));
    const int width = number();
    const int precision = accept(".") ? number() : -1;
    const unsigned size = length();
    const std::string letter = take(1);
    const auto isOneOf = [&](std::string_view letters) {
      return !letter.empty() && letters.contains(letter);
    };

    if (isOneOf("di"))
      append(flags + "*.*lld", width, precision,
             static_cast<long long>(signExtend(fetch(size), size * 8)));
    else if (isOneOf("uoxX"))
      append(flags + "*.*ll" + letter, width, precision,
             static_cast<unsigned long long>(fetch(size)));
    else if (isOneOf("eEfFgG"))
      append(flags + "*.*" + letter, width, precision,
             double{std::bit_cast<float>(std::uint32_t(fetch(4)))});
    else if (isOneOf("c"))
      append(flags + "*c", width, static_cast<int>(fetch(1)));
    else if (isOneOf("s"))
      append(flags + "*.*s", width, precision, memory_.string(fetch(2)).c_str());
    else if (isOneOf("p"))
      append(flags + "*.4X", width, static_cast<unsigned>(fetch(2)));
    else if (isOneOf("n"))
      memory_.store(fetch(2), size, text_.size());
    else if (isOneOf("%"))
      text_ += letter;
  }

  void append(const std::string& format, auto... arguments) {
    std::string piece(std::snprintf(nullptr, 0, format.c_str(), arguments...), '\0');
    std::snprintf(piece.data(), piece.size() + 1, format.c_str(), arguments...);
    text_ += piece;
  }

  Memory& memory_;
  std::string_view rest_;
  Pointer extras_;
  std::string text_;
};

} // namespace

std::string formatted(Memory& memory, const std::string& format, Pointer extras) {
  return Formatter(memory, format, extras).run();
}

} // namespace brisk::interpreter
