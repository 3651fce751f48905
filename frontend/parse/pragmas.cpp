#include "frontend/parse/pragmas.h"

#include "frontend/check/debian_differences.h"
#include "frontend/warning_names.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// Thrown once a pragma has been reported as wrong.
struct Malformed {};

class PragmaReader {
public:
  PragmaReader(Checker& checker, std::span<const Token> tokens) : c(checker), tokens_(tokens) {}

  /// Such as `code-name`, whether it is written with hyphens, underscores or neither.
  std::string name() {
    std::string text;
    while (next().kind == TokenKind::Identifier) {
      text += take().text;
      if (!accept("-"))
        break;
      text += '-';
    }
    std::ranges::replace(text, '_', '-');
    return text;
  }

  std::string string() {
    if (next().kind != TokenKind::String)
      fail("a string");
    StringLiteral literal;
    while (next().kind == TokenKind::String)
      readQuoted(take(), c.settings.characterMap, c.options.flavour, literal, c.diagnostics);
    return literal.source;
  }

  unsigned number(unsigned highest) {
    std::optional<mpz_class> value;
    if (next().kind == TokenKind::Character) {
      StringLiteral literal;
      readQuoted(next(), c.settings.characterMap, c.options.flavour, literal, c.diagnostics);
      if (literal.bytes.size() == 1)
        value = literal.bytes[0];
    } else if (next().kind == TokenKind::Number) {
      const auto integer = readInteger(next(), c.diagnostics);
      if (!integer)
        throw Malformed{};
      value = integer->value;
    }
    if (!value || *value > highest)
      fail(fmt::format("a number from 0 to {}", highest));
    take();
    return value->get_ui();
  }

  bool flag() {
    if (accept("on") || accept("true"))
      return true;
    if (accept("off") || accept("false"))
      return false;
    if (next().kind != TokenKind::Number)
      fail("'on' or 'off'");
    return number(0xFFFF) != 0;
  }

  /// Reads `pop`, or a value after an optional `push`.
  template <class T, class ReadValue>
  void update(Setting<T>& setting, ReadValue readValue) {
    const SourceLocation where = next().location;
    if (!accept("pop")) {
      const bool pushes = accept("push");
      if (pushes)
        setting.saved.push_back(setting.value);
      if (!pushes || accept(","))
        setting.value = std::invoke(readValue, *this);
    } else if (setting.saved.empty()) {
      c.error(where, "there is no 'push' for this 'pop'");
    } else {
      setting.value = setting.saved.back();
      setting.saved.pop_back();
    }
  }

  [[nodiscard]] const Token& next() const { return tokens_.front(); }

  bool accept(std::string_view text) {
    const bool matches = next().text == text && next().kind != TokenKind::PragmaEnd;
    if (matches)
      take();
    return matches;
  }

  void expect(std::string_view text) {
    if (!accept(text))
      fail(fmt::format("'{}'", text));
  }

  [[noreturn]] void fail(std::string_view expected) const {
    c.error(next().location, "this pragma needs {} here", expected);
    throw Malformed{};
  }

  Checker& c;

private:
  const Token& take() {
    const Token& token = next();
    tokens_ = tokens_.subspan(1);
    return token;
  }

  std::span<const Token> tokens_;
};

Segment readSegment(PragmaReader& reader, std::string_view standardName) {
  const SourceLocation where = reader.next().location;
  const std::string name = reader.string();
  const auto isLetter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, isLetter))
    reader.c.error(where, "a segment's name must be an identifier");
  const std::string size = reader.accept(",") ? reader.string() : "";
  return {name == standardName ? "" : name,
          name == "ZEROPAGE" || size == "zp" || size == "zeropage" || size == "direct"};
}

void setSegment(PragmaReader& reader, Setting<Segment>& setting, std::string_view standardName) {
  reader.update(setting, [&](PragmaReader&) { return readSegment(reader, standardName); });
}

void codeName(PragmaReader& reader) { setSegment(reader, reader.c.settings.code, "CODE"); }
void rodataName(PragmaReader& reader) { setSegment(reader, reader.c.settings.rodata, "RODATA"); }
void dataName(PragmaReader& reader) { setSegment(reader, reader.c.settings.data, "DATA"); }
void bssName(PragmaReader& reader) { setSegment(reader, reader.c.settings.bss, "BSS"); }

template <Setting<bool> Settings::* setting>
void setFlag(PragmaReader& reader) {
  reader.update(reader.c.settings.*setting, &PragmaReader::flag);
}

void charmap(PragmaReader& reader) {
  const unsigned code = reader.number(0xFF);
  reader.expect(",");
  const SourceLocation where = reader.next().location;
  const unsigned translation = reader.number(0xFF);
  if (std::exchange(reader.c.settings.characterMap[code], translation) != translation)
    checkRemapping(reader.c, static_cast<char>(code), where);
}

void zpsym(PragmaReader& reader) {
  const SourceLocation where = reader.next().location;
  const std::string name = reader.string();
  Symbol* symbol = reader.c.scopes.find(name);
  if (symbol != nullptr &&
      (symbol->kind == SymbolKind::Static || symbol->kind == SymbolKind::Function))
    symbol->isZeroPageSymbol = true;
  else
    reader.c.error(where, "'{}' is not declared as a global", name);
}

Wrapper readWrapper(PragmaReader& reader) {
  Symbol* trampoline = reader.c.scopes.find(reader.next().text);
  if (trampoline == nullptr || trampoline->kind != SymbolKind::Function)
    reader.fail("a function that has been declared");
  trampoline->isUsed = true;
  reader.expect(trampoline->name);
  reader.expect(",");
  return {trampoline, reader.accept("bank") ? std::nullopt : std::optional(reader.number(0xFF))};
}

void wrappedCall(PragmaReader& reader) { reader.update(reader.c.settings.wrapper, readWrapper); }

void warn(PragmaReader& reader) {
  const SourceLocation where = reader.next().location;
  const std::string name = reader.name();
  reader.expect(",");
  if (const auto complaint = complaintAboutWarningName(name))
    reader.c.warn("unknown-pragma", where, "{}", *complaint);
  reader.update(reader.c.settings.warning(name), &PragmaReader::flag);
}

void message(PragmaReader& reader) {
  const SourceLocation where = reader.next().location;
  reader.c.warn("pragma-message", where, "{}", reader.string());
}

struct Pragma {
  std::string_view name;
  void (*apply)(PragmaReader&); ///< Null for one that only steers cc65's own code generator.
};

constexpr auto pragmas = std::to_array<Pragma>({
    {"align", nullptr},
    {"allow-eager-inline", nullptr},
    {"bss-name", bssName},
    {"bssseg", bssName},
    {"charmap", charmap},
    {"check-stack", nullptr},
    {"checkstack", nullptr},
    {"code-name", codeName},
    {"codeseg", codeName},
    {"codesize", nullptr},
    {"data-name", dataName},
    {"dataseg", dataName},
    {"inline-stdfuncs", nullptr},
    {"local-strings", setFlag<&Settings::localStrings>},
    {"message", message},
    {"optimize", nullptr},
    {"register-vars", nullptr},
    {"regvaraddr", setFlag<&Settings::registerAddresses>},
    {"regvars", nullptr},
    {"rodata-name", rodataName},
    {"rodataseg", rodataName},
    {"signed-chars", setFlag<&Settings::signedChars>},
    {"signedchars", setFlag<&Settings::signedChars>},
    {"static-locals", setFlag<&Settings::staticLocals>},
    {"staticlocals", setFlag<&Settings::staticLocals>},
    {"STDC", nullptr},
    {"warn", warn},
    {"wrapped-call", wrappedCall},
    {"writable-strings", setFlag<&Settings::writableStrings>},
    {"zpsym", zpsym},
});

} // namespace

void applyPragma(Checker& c, std::span<const Token> tokens) {
  PragmaReader reader(c, tokens);
  const std::string name = reader.name();
  const auto* pragma = std::ranges::find(pragmas, name, &Pragma::name);
  if (pragma == pragmas.end())
    c.warn("unknown-pragma", tokens.front().location, "the pragma '{}' is not known", name);
  if (pragma == pragmas.end() || pragma->apply == nullptr)
    return;
  try {
    reader.expect("(");
    pragma->apply(reader);
    reader.expect(")");
  } catch (const Malformed&) {
    return; // It has been reported, and the rest of it means nothing.
  }
}

} // namespace brisk::c
