#include "frontend/parse/vocabulary.h"

#include <unordered_map>

namespace brisk::c {

namespace {

using Terminal = Parser::token;
using Meaning =
    std::variant<std::monostate, Operator, Specifiers, Qualifiers, ConventionStep, TagKind, Rank>;

struct Word {
  Parser::token_kind_type kind;
  Meaning meaning;
  bool isReservedOnlyByCc65 = false;
};

Word storage(Storage storage) { return {Terminal::MODIFIER, Specifiers{.storage = storage}}; }
Word typeKeyword(std::string_view word) {
  return {Terminal::TYPE_KEYWORD, Specifiers{.keywords = {word}}};
}
Word inlineKeyword() { return {Terminal::MODIFIER, Specifiers{.isInline = true}}; }

const std::unordered_map<std::string_view, Word>& vocabulary() {
  static const std::unordered_map<std::string_view, Word> words{
      {"auto", storage(Storage::Auto)},
      {"extern", storage(Storage::Extern)},
      {"register", storage(Storage::Register)},
      {"static", storage(Storage::Static)},
      {"typedef", storage(Storage::Typedef)},
      {"inline", inlineKeyword()},
      {"__inline", inlineKeyword()},
      {"__inline__", inlineKeyword()},
      {"_Noreturn", {Terminal::MODIFIER, Specifiers{.attributes = {.isNoReturn = true}}}},
      {"char", typeKeyword("char")},
      {"double", typeKeyword("double")},
      {"float", typeKeyword("float")},
      {"int", typeKeyword("int")},
      {"long", typeKeyword("long")},
      {"short", typeKeyword("short")},
      {"signed", typeKeyword("signed")},
      {"unsigned", typeKeyword("unsigned")},
      {"void", typeKeyword("void")},
      {"const", {Terminal::QUALIFIER, Qualifiers{.isConst = true}}},
      {"volatile", {Terminal::QUALIFIER, Qualifiers{.isVolatile = true}}},
      {"restrict", {Terminal::QUALIFIER, Qualifiers{}}},
      {"__volatile__", {Terminal::QUALIFIER, Qualifiers{.isVolatile = true}}},
      {"__restrict", {Terminal::QUALIFIER, Qualifiers{}}},
      {"__restrict__", {Terminal::QUALIFIER, Qualifiers{}}},
      {"__cdecl__", {Terminal::CONVENTION, ConventionStep{Convention::Cdecl}}},
      {"cdecl", {Terminal::CONVENTION, ConventionStep{Convention::Cdecl}, true}},
      {"__fastcall__", {Terminal::CONVENTION, ConventionStep{Convention::Fastcall}}},
      {"fastcall", {Terminal::CONVENTION, ConventionStep{Convention::Fastcall}, true}},
      {"__far__", {Terminal::CONVENTION, ConventionStep{}}},
      {"far", {Terminal::CONVENTION, ConventionStep{}, true}},
      {"__near__", {Terminal::CONVENTION, ConventionStep{}}},
      {"near", {Terminal::CONVENTION, ConventionStep{}, true}},
      {"struct", {Terminal::STRUCT_OR_UNION, TagKind::Struct}},
      {"union", {Terminal::STRUCT_OR_UNION, TagKind::Union}},
      {"__A__", {Terminal::REGISTERS, Rank::Char}},
      {"__AX__", {Terminal::REGISTERS, Rank::Int}},
      {"__EAX__", {Terminal::REGISTERS, Rank::Long}},
      {"__asm__", {Terminal::ASM}},
      {"asm", {Terminal::ASM, {}, true}},
      {"break", {Terminal::BREAK}},
      {"case", {Terminal::CASE}},
      {"continue", {Terminal::CONTINUE}},
      {"default", {Terminal::DEFAULT}},
      {"do", {Terminal::DO}},
      {"else", {Terminal::ELSE}},
      {"enum", {Terminal::ENUM}},
      {"for", {Terminal::FOR}},
      {"goto", {Terminal::GOTO}},
      {"if", {Terminal::IF}},
      {"return", {Terminal::RETURN}},
      {"sizeof", {Terminal::SIZEOF}},
      {"_Static_assert", {Terminal::STATIC_ASSERT}},
      {"switch", {Terminal::SWITCH}},
      {"while", {Terminal::WHILE}},
      {"(", {Terminal::LPAREN}},
      {")", {Terminal::RPAREN}},
      {"[", {Terminal::LBRACKET}},
      {"]", {Terminal::RBRACKET}},
      {"{", {Terminal::LBRACE}},
      {"}", {Terminal::RBRACE}},
      {".", {Terminal::DOT}},
      {"->", {Terminal::ARROW}},
      {"&", {Terminal::AMPERSAND}},
      {"*", {Terminal::STAR}},
      {"+", {Terminal::PLUS}},
      {"-", {Terminal::MINUS}},
      {"~", {Terminal::TILDE}},
      {"!", {Terminal::BANG}},
      {"^", {Terminal::CARET}},
      {"|", {Terminal::BAR}},
      {"&&", {Terminal::AND}},
      {"||", {Terminal::OR}},
      {"?", {Terminal::QUESTION}},
      {":", {Terminal::COLON}},
      {";", {Terminal::SEMICOLON}},
      {"...", {Terminal::ELLIPSIS}},
      {"=", {Terminal::ASSIGN}},
      {",", {Terminal::COMMA}},
      {"++", {Terminal::STEP, Operator::Add}},
      {"--", {Terminal::STEP, Operator::Subtract}},
      {"/", {Terminal::DIVISION, Operator::Divide}},
      {"%", {Terminal::DIVISION, Operator::Remainder}},
      {"<<", {Terminal::SHIFT, Operator::ShiftLeft}},
      {">>", {Terminal::SHIFT, Operator::ShiftRight}},
      {"<", {Terminal::ORDERING, Operator::Less}},
      {"<=", {Terminal::ORDERING, Operator::LessOrEqual}},
      {">", {Terminal::ORDERING, Operator::Greater}},
      {">=", {Terminal::ORDERING, Operator::GreaterOrEqual}},
      {"==", {Terminal::EQUALITY, Operator::Equal}},
      {"!=", {Terminal::EQUALITY, Operator::NotEqual}},
      {"*=", {Terminal::COMPOUND_ASSIGN, Operator::Multiply}},
      {"/=", {Terminal::COMPOUND_ASSIGN, Operator::Divide}},
      {"%=", {Terminal::COMPOUND_ASSIGN, Operator::Remainder}},
      {"+=", {Terminal::COMPOUND_ASSIGN, Operator::Add}},
      {"-=", {Terminal::COMPOUND_ASSIGN, Operator::Subtract}},
      {"<<=", {Terminal::COMPOUND_ASSIGN, Operator::ShiftLeft}},
      {">>=", {Terminal::COMPOUND_ASSIGN, Operator::ShiftRight}},
      {"&=", {Terminal::COMPOUND_ASSIGN, Operator::And}},
      {"^=", {Terminal::COMPOUND_ASSIGN, Operator::Xor}},
      {"|=", {Terminal::COMPOUND_ASSIGN, Operator::Or}},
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
