#include "driver/cc65/linker_config.h"

#include "driver/words.h"

#include <algorithm>
#include <cstdint>

namespace brisk {
namespace {

constexpr unsigned maxNesting = 64;

bool isWordCharacter(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_' || character == '$' || character == '%';
}

/// Words, quoted strings and single marks.
std::vector<std::string_view> tokenise(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const unsigned char first = text.front();
    std::size_t length = 1;
    if (first == '#')
      length = text.find('\n');
    else if (first == '"')
      length = std::min(text.find('"', 1), text.size()) + 1;
    else if (isWordCharacter(first))
      length = std::ranges::find_if_not(text, isWordCharacter) - text.begin();
    if (first != '#' && std::isspace(first) == 0)
      tokens.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

/// The file is a list of `SECTION { name: attribute = value, ...; ... }`, in which the `=` and
/// the `,` are optional.
class ConfigParser {
public:
  ConfigParser(std::string_view text, SymbolValues symbols)
      : tokens_(tokenise(text)), symbols_(std::move(symbols)) {}

  LinkerConfig run() {
    for (const std::string_view token : tokens_)
      if (token.front() == '_' || std::isalpha(static_cast<unsigned char>(token.front())) != 0)
        config_.names.emplace(token);
    std::string section;
    while (!peek().empty()) {
      const std::string name(take());
      if (accept("{"))
        section = lowered(name);
      else if (accept(":"))
        addEntry(section, name, readAttributes());
    }
    return std::move(config_);
  }

private:
  using Number = std::optional<long>;

  struct Value {
    std::string word; ///< Its first token.
    Number number;
  };
  using Attributes = std::map<std::string, Value>;

  [[nodiscard]] std::string_view peek() const {
    return next_ < tokens_.size() ? tokens_[next_] : std::string_view();
  }
  std::string_view take() { return peek().empty() ? peek() : tokens_[next_++]; }
  bool accept(std::string_view text) { return peek() == text && !take().empty(); }

  Attributes readAttributes() {
    Attributes attributes;
    while (!peek().empty() && !accept(";")) {
      const std::string name = lowered(take());
      accept("=");
      attributes[name] = {std::string(peek()), readExpression(0)};
      accept(",");
    }
    return attributes;
  }

  Number readExpression(unsigned depth) {
    Number sum = readProduct(depth);
    while (peek() == "+" || peek() == "-") {
      const long sign = take() == "+" ? 1 : -1;
      const Number term = readProduct(depth);
      sum = sum && term ? Number(*sum + sign * *term) : std::nullopt;
    }
    // Newer versions of ld65 know further operators, whose results stay unknown here.
    while (peek().find_first_of("&|^<>") == 0) {
      take();
      if (peek().find_first_of("&|<>=") != 0)
        readExpression(depth + 1);
      sum.reset();
    }
    return sum;
  }

  Number readProduct(unsigned depth) {
    Number product = readOperand(depth);
    while (peek() == "*" || peek() == "/") {
      const bool divides = take() == "/";
      const Number factor = readOperand(depth);
      if (!product || !factor || (divides && *factor == 0))
        product.reset();
      else
        product = static_cast<std::int32_t>(divides ? *product / *factor : *product * *factor);
    }
    return product;
  }

  Number readOperand(unsigned depth) {
    if (depth > maxNesting) {
      next_ = tokens_.size();
      return std::nullopt;
    }
    if (accept("-")) {
      const Number operand = readOperand(depth + 1);
      return operand ? Number(-*operand) : std::nullopt;
    }
    if (accept("(")) {
      const Number inner = readExpression(depth + 1);
      accept(")");
      return inner;
    }
    const std::string_view word = peek() == ";" ? "" : take();
    const auto symbol = symbols_.find(word);
    return symbol != symbols_.end() ? symbol->second : parseNumber(word);
  }

  void addEntry(const std::string& section, const std::string& name, Attributes attributes) {
    if (section == "symbols" && attributes["value"].number)
      symbols_.emplace(name, *attributes["value"].number);
    else if (section == "memory")
      config_.areas[name] = {attributes["start"].number, attributes["size"].number};
    else if (section == "segments")
      addSegment(name, attributes);
  }

  void addSegment(const std::string& name, Attributes& attributes) {
    LinkerConfig::Segment segment{
        .name = name,
        .area = attributes[attributes.contains("run") ? "run" : "load"].word,
        .isWritable = attributes.contains("type") && lowered(attributes["type"].word) != "ro",
        .isPinned = attributes.contains("start") || attributes.contains("offset")};
    const Number areaStart = config_.areas[segment.area].start;
    const Number offset = attributes["offset"].number;
    segment.pinnedAddress = offset && areaStart ? *areaStart + *offset : attributes["start"].number;
    config_.segments.push_back(std::move(segment));
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  SymbolValues symbols_;
  LinkerConfig config_;
};

} // namespace

const LinkerConfig::Segment* LinkerConfig::findSegment(std::string_view name) const {
  const auto found = std::ranges::find(segments, name, &Segment::name);
  return found == segments.end() ? nullptr : &*found;
}

LinkerConfig parseLinkerConfig(std::string_view text, SymbolValues symbols) {
  return ConfigParser(text, std::move(symbols)).run();
}

} // namespace brisk
