#include "frontend/parse/vocabulary.h"

#include <unordered_map>

namespace brisk::c {

namespace {

using Kind = Parser::token;
using Meaning =
    std::variant<std::monostate, Operator, Specifiers, Qualifiers, ConventionStep, TagKind, Rank>;

struct Word {
  Parser::token_kind_type kind;
  Meaning meaning;
  bool isReservedOnlyByCc65 = false;
};

Word storage(Storage storage) { return {Kind::MODIFIER, Specifiers{.storage = storage}}; }
Word typeKeyword(std::string_view word) {
  return {Kind::TYPE_KEYWORD, Specifiers{.keywords = {word}}};
}
Word inlineKeyword() { return {Kind::MODIFIER, Specifiers{.isInline = true}}; }

const std::unordered_map<std::string_view, Word>& vocabulary() {
  static const std::unordered_map<std::string_view, Word> words{
      {"auto", storage(Storage::Auto)},
      {"extern", storage(Storage::Extern)},
      {"register", storage(Storage::Register)},
      {"static", storage(Storage::Static)},
      {"typedef", storage(Storage::Typedef)},
      {"inline", inlineKeyword()},
      {"__inline__", inlineKeyword()},
      {"_Noreturn", {Kind::MODIFIER, Specifiers{.attributes = {.isNoReturn = true}}}},
      {"char", typeKeyword("char")},
      {"double", typeKeyword("double")},
      {"float", typeKeyword("float")},
      {"int", typeKeyword("int")},
      {"long", typeKeyword("long")},
      {"short", typeKeyword("short")},
      {"signed", typeKeyword("signed")},
      {"unsigned", typeKeyword("unsigned")},
      {"void", typeKeyword("void")},
      {"const", {Kind::QUALIFIER, Qualifiers{.isConst = true}}},
      {"volatile", {Kind::QUALIFIER, Qualifiers{.isVolatile = true}}},
      {"restrict", {Kind::QUALIFIER, Qualifiers{}}},
      {"__cdecl__", {Kind::CONVENTION, ConventionStep{Convention::Cdecl}}},
      {"cdecl", {Kind::CONVENTION, ConventionStep{Convention::Cdecl}, true}},
      {"__fastcall__", {Kind::CONVENTION, ConventionStep{Convention::Fastcall}}},
      {"fastcall", {Kind::CONVENTION, ConventionStep{Convention::Fastcall}, true}},
      {"__far__", {Kind::CONVENTION, ConventionStep{}}},
      {"far", {Kind::CONVENTION, ConventionStep{}, true}},
      {"__near__", {Kind::CONVENTION, ConventionStep{}}},
      {"near", {Kind::CONVENTION, ConventionStep{}, true}},
      {"struct", {Kind::STRUCT_OR_UNION, TagKind::Struct}},
      {"union", {Kind::STRUCT_OR_UNION, TagKind::Union}},
      {"__A__", {Kind::REGISTERS, Rank::Char}},
      {"__AX__", {Kind::REGISTERS, Rank::Int}},
      {"__EAX__", {Kind::REGISTERS, Rank::Long}},
      {"__asm__", {Kind::ASM}},
      {"asm", {Kind::ASM, {}, true}},
      {"break", {Kind::BREAK}},
      {"case", {Kind::CASE}},
      {"continue", {Kind::CONTINUE}},
      {"default", {Kind::DEFAULT}},
      {"do", {Kind::DO}},
      {"else", {Kind::ELSE}},
      {"enum", {Kind::ENUM}},
      {"for", {Kind::FOR}},
      {"goto", {Kind::GOTO}},
      {"if", {Kind::IF}},
      {"return", {Kind::RETURN}},
      {"sizeof", {Kind::SIZEOF}},
      {"_Static_assert", {Kind::STATIC_ASSERT}},
      {"switch", {Kind::SWITCH}},
      {"while", {Kind::WHILE}},
      {"(", {Kind::LPAREN}},
      {")", {Kind::RPAREN}},
      {"[", {Kind::LBRACKET}},
      {"]", {Kind::RBRACKET}},
      {"{", {Kind::LBRACE}},
      {"}", {Kind::RBRACE}},
      {".", {Kind::DOT}},
      {"->", {Kind::ARROW}},
      {"&", {Kind::AMPERSAND}},
      {"*", {Kind::STAR}},
      {"+", {Kind::PLUS}},
      {"-", {Kind::MINUS}},
      {"~", {Kind::TILDE}},
      {"!", {Kind::BANG}},
      {"^", {Kind::CARET}},
      {"|", {Kind::BAR}},
      {"&&", {Kind::AND}},
      {"||", {Kind::OR}},
      {"?", {Kind::QUESTION}},
      {":", {Kind::COLON}},
      {";", {Kind::SEMICOLON}},
      {"...", {Kind::ELLIPSIS}},
      {"=", {Kind::ASSIGN}},
      {",", {Kind::COMMA}},
      {"++", {Kind::STEP, Operator::Add}},
      {"--", {Kind::STEP, Operator::Subtract}},
      {"/", {Kind::DIVISION, Operator::Divide}},
      {"%", {Kind::DIVISION, Operator::Remainder}},
      {"<<", {Kind::SHIFT, Operator::ShiftLeft}},
      {">>", {Kind::SHIFT, Operator::ShiftRight}},
      {"<", {Kind::ORDERING, Operator::Less}},
      {"<=", {Kind::ORDERING, Operator::LessOrEqual}},
      {">", {Kind::ORDERING, Operator::Greater}},
      {">=", {Kind::ORDERING, Operator::GreaterOrEqual}},
      {"==", {Kind::EQUALITY, Operator::Equal}},
      {"!=", {Kind::EQUALITY, Operator::NotEqual}},
      {"*=", {Kind::COMPOUND_ASSIGN, Operator::Multiply}},
      {"/=", {Kind::COMPOUND_ASSIGN, Operator::Divide}},
      {"%=", {Kind::COMPOUND_ASSIGN, Operator::Remainder}},
      {"+=", {Kind::COMPOUND_ASSIGN, Operator::Add}},
      {"-=", {Kind::COMPOUND_ASSIGN, Operator::Subtract}},
      {"<<=", {Kind::COMPOUND_ASSIGN, Operator::ShiftLeft}},
      {">>=", {Kind::COMPOUND_ASSIGN, Operator::ShiftRight}},
      {"&=", {Kind::COMPOUND_ASSIGN, Operator::And}},
      {"^=", {Kind::COMPOUND_ASSIGN, Operator::Xor}},
      {"|=", {Kind::COMPOUND_ASSIGN, Operator::Or}},
  };
  return words;
}

struct SymbolMaker {
  Parser::symbol_type operator()(std::monostate /*nothing*/) const { return {kind, where}; }
  Parser::symbol_type operator()(Specifiers specifiers) const {
    specifiers.where = where;
    return {kind, std::move(specifiers), where};
  }
  Parser::symbol_type operator()(auto meaning) const { return {kind, meaning, where}; }

  Parser::token_kind_type kind;
  SourceLocation where;
};

} // namespace

std::optional<Parser::symbol_type> fixedSymbol(const Token& token, Standard standard) {
  const auto found = vocabulary().find(token.text);
  if (found == vocabulary().end() ||
      (found->second.isReservedOnlyByCc65 && standard != Standard::Cc65))
    return std::nullopt;
  return std::visit(SymbolMaker{found->second.kind, token.location}, found->second.meaning);
}

} // namespace brisk::c
