// The tokens of the IR's text form. Opcodes, flags and traits are plain words, looked up later.
#include "ir/text/lexer.h"

#include "ir/text/names.h"

#include <bit>
#include <charconv>

namespace brisk::irtext {

namespace {

mpz_class integerOf(std::string text) {
  std::erase(text, '+');
  return text.empty() ? 0 : mpz_class(text, text.contains('x') ? 0 : 10);
}

mpz_class floatBitsOf(const std::string& text, SourceLocation where) {
  float value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
    throw Error{where, "this number is out of range"};
  return std::bit_cast<std::uint32_t>(value);
}

Origin originOf(const std::string& text, SourceLocation where) {
  Origin origin{};
  const char* field = text.data();
  for (std::uint32_t& number : origin) {
    const auto [end, error] = std::from_chars(field + 1, text.data() + text.size(), number);
    if (error != std::errc())
      throw Error{where, "this number is out of range"};
    field = end;
  }
  return origin;
}

} // namespace

Lexer::Lexer(const std::string& text, FileId file)
    : file_(file), start_(reinterpret_cast<Cursor>(text.c_str())), cursor_(start_),
      limit_(start_ + text.size()), lineStart_(start_) {}

Parser::symbol_type Lexer::next() {
  Parser::symbol_type token = scan();
  isLineBlank_ = token.kind() == Parser::symbol_kind::S_NEWLINE;
  return token;
}

SourceLocation Lexer::here() const {
  const auto clamp = [](std::ptrdiff_t bytes) -> std::uint16_t {
    return std::min<std::ptrdiff_t>(bytes, UINT16_MAX);
  };
  return {file_, line_, clamp(start_ - lineStart_ + 1), clamp(cursor_ - start_)};
}

Name Lexer::name(Cursor begin, Cursor end) const {
  return {*begin == '"' ? unquote(std::string(begin + 1, end - 1)) : std::string(begin, end), here()};
}

Parser::symbol_type Lexer::scan() {
  using P = Parser;
  using Kind = Operand::Kind;
  Cursor marker = nullptr;
  Cursor offset = nullptr;
  /*!stags:re2c format = "Cursor @@ = nullptr;"; */
  for (;;) {
    start_ = cursor_;
    /*!re2c
      re2c:api:style = free-form;
      re2c:define:YYCTYPE = "unsigned char";
      re2c:define:YYCURSOR = cursor_;
      re2c:define:YYLIMIT = limit_;
      re2c:define:YYMARKER = marker;
      re2c:yyfill:enable = 0;
      re2c:eof = 0;
      re2c:tags = 1;

      digits   = [0-9]+;
      hex      = [0-9a-fA-F];
      exponent = "e" [+-]? digits;
      string   = ["] ([^"\\\n] | [\\] hex hex)* ["];
      name     = [a-zA-Z0-9_.]+ | string;

      $ { return isLineBlank_ ? P::make_YYEOF(here()) : P::make_NEWLINE(here()); }
      * { throw Error{here(), "unexpected character " + quote(spelling())}; }
      ["] { throw Error{here(), "this string is not closed, or has a bad escape"}; }
      [ \t\r]+ | ";" [^\n]* { continue; }
      "\n" {
        const SourceLocation end = here();
        ++line_;
        lineStart_ = cursor_;
        if (isLineBlank_)
          continue;
        return P::make_NEWLINE(end);
      }

      "="   { return P::make_EQUALS(here()); }
      ","   { return P::make_COMMA(here()); }
      "*"   { return P::make_STAR(here()); }
      "("   { return P::make_OPEN(here()); }
      ")"   { return P::make_CLOSE(here()); }
      "["   { return P::make_OPEN_BRACKET(here()); }
      "]"   { return P::make_CLOSE_BRACKET(here()); }
      "{"   { return P::make_OPEN_BRACE(here()); }
      "}"   { return P::make_CLOSE_BRACE(here()); }
      "..." { return P::make_ELLIPSIS(here()); }

      "at"              { return P::make_AT(here()); }
      "bounds"          { return P::make_BOUNDS(here()); }
      "call"            { return P::make_CALL(here()); }
      "cdecl"           { return P::make_CDECL(here()); }
      "constant"        { return P::make_CONSTANT(here()); }
      "declare"         { return P::make_DECLARE(here()); }
      "define"          { return P::make_DEFINE(here()); }
      "float"           { return P::make_FLOAT(here()); }
      "global"          { return P::make_GLOBAL(here()); }
      "label"           { return P::make_LABEL(here()); }
      "null"            { return P::make_NULL_POINTER(here()); }
      "opaque"          { return P::make_OPAQUE(here()); }
      "phi"             { return P::make_PHI(here()); }
      "source"          { return P::make_SOURCE(here()); }
      "to"              { return P::make_TO(here()); }
      "type"            { return P::make_TYPE(here()); }
      "undef"           { return P::make_UNDEF(here()); }
      "version"         { return P::make_VERSION(here()); }
      "void"            { return P::make_VOID(here()); }
      "x"               { return P::make_TIMES(here()); }
      "zeroinitializer" { return P::make_ZERO_INITIALIZER(here()); }
      "zeropage"        { return P::make_ZERO_PAGE(here()); }
      "zeros"           { return P::make_ZEROS(here()); }

      "alloca" | "getelementptr" | "load" { return P::make_TYPED_OP(name(start_, cursor_), here()); }
      "i" digits  { return P::make_INTEGER_TYPE(integerOf(spelling().substr(1)), here()); }
      [\\] digits { return P::make_UP_REFERENCE(integerOf(spelling().substr(1)), here()); }
      [a-z_]+     { return P::make_WORD(name(start_, cursor_), here()); }
      name ":"    { return P::make_BLOCK_NAME(name(start_, cursor_ - 1), here()); }
      "%" name    { return P::make_LOCAL_NAME(name(start_ + 1, cursor_), here()); }
      string      { return P::make_STRING(name(start_, cursor_).text, here()); }
      "c" string  { return P::make_BYTES(name(start_ + 1, cursor_).text, here()); }
      "@" name    { return P::make_GLOBAL_NAME(name(start_ + 1, cursor_), here()); }
      "@" name @offset [+-] digits {
        return P::make_ADDRESS({Kind::Global, here(), name(start_ + 1, offset).text,
                                integerOf({offset, cursor_})}, here());
      }
      "-"? (digits | "0x" hex+) { return P::make_INTEGER(integerOf(spelling()), here()); }
      "-"? digits ("." digits exponent? | exponent) {
        return P::make_REAL(floatBitsOf(spelling(), here()), here());
      }
      "!" digits (":" digits){3} { return P::make_ORIGIN(originOf(spelling(), here()), here()); }
    */
  }
}

} // namespace brisk::irtext
