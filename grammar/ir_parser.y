// The grammar of the IR's text form, which docs/ir.md describes. Each construct takes one line.
%require "3.8"
%language "c++"
%expect 0
%define api.namespace {brisk::irtext}
%define api.parser.class {Parser}
%define api.token.constructor
%define api.token.raw
%define api.token.prefix {TOKEN_}
%define api.value.type variant
%define api.value.automove
%define api.location.type {SourceLocation}
%define lr.type ielr
%define parse.lac full
%define parse.error detailed
%locations
%param {Lexer& lexer}
%parse-param {Document& document}

%code requires {
#include "ir/text/document.h"

namespace brisk::irtext {
class Lexer;
}
}

%code {
#include "ir/text/lexer.h"

// A construct is placed at its first token.
#define YYLLOC_DEFAULT(result, parts, count) (result) = YYRHSLOC(parts, (count) != 0 ? 1 : 0)

namespace brisk::irtext {

using Kind = Operand::Kind;

static Parser::symbol_type yylex(Lexer& lexer) { return lexer.next(); }

void Parser::error(const SourceLocation& where, const std::string& message) {
  throw Error{where, message};
}

template <class T>
static std::vector<T> append(std::vector<T> list, T item) {
  list.push_back(std::move(item));
  return list;
}

template <class T>
static std::vector<T> join(std::vector<T> list, const std::vector<T>& more) {
  list.append_range(more);
  return list;
}

} // namespace brisk::irtext
}

%token NEWLINE "end of line" EQUALS "=" COMMA "," STAR "*" ELLIPSIS "..."
  OPEN "(" CLOSE ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
  AT "at" BOUNDS "bounds" CALL "call" CDECL "cdecl" CONSTANT "constant" DECLARE "declare"
  DEFINE "define" FLOAT "float" GLOBAL "global" LABEL "label" NULL_POINTER "null" OPAQUE "opaque"
  PHI "phi" SOURCE "source" TO "to" TYPE "type" UNDEF "undef" VERSION "version"
  VOID "void" TIMES "x" ZERO_INITIALIZER "zeroinitializer" ZERO_PAGE "zeropage" ZEROS "zeros"
%token <Name> WORD "word" TYPED_OP "memory operation" BLOCK_NAME "block label"
  LOCAL_NAME "%name" GLOBAL_NAME "@name"
%token <mpz_class> INTEGER "integer" REAL "real number" INTEGER_TYPE "integer type"
  UP_REFERENCE "up-reference"
%token <std::string> STRING "string" BYTES "byte string"
%token <Operand> ADDRESS "address"
%token <Origin> ORIGIN "source location"

%nterm <Type> type result_type
%nterm <OpenType> open_type
%nterm <std::vector<OpenType>> open_types
%nterm <VariadicList<OpenType>> parameter_types
%nterm <Convention> convention
%nterm <Symbol> variable prototype heading function
%nterm <bool> mutability
%nterm <std::optional<Initialiser>> initialiser
%nterm <Initialiser> content
%nterm <std::vector<AddressEntry>> addresses
%nterm <Parameter> parameter
%nterm <std::vector<Parameter>> parameter_list
%nterm <VariadicList<Parameter>> parameters
%nterm <std::vector<LabelledBlock>> blocks
%nterm <std::vector<Statement>> statements
%nterm <Statement> statement operation
%nterm <Operand> value typed_value operand number
%nterm <std::vector<Operand>> operands operand_list numbers
%nterm <std::vector<Name>> words
%nterm <Name> word
%nterm <std::optional<Bounds>> bounds
%nterm <std::vector<std::pair<Name, std::string>>> strings some_strings
%nterm <std::optional<Origin>> origin

%%

module: version lines;

version:
  %empty
| "version" INTEGER NEWLINE { checkVersion($2, @2); }
;

lines: %empty | lines line NEWLINE;

line:
  "source" INTEGER STRING        { document.sources[within($2, 1, INT32_MAX, @2)] = $3; }
| LOCAL_NAME "=" "type" type     { document.types.define($1, $4); }
| LOCAL_NAME "=" "type" "opaque" { document.types.define($1, {}); }
| variable                       { document.symbols.push_back($1); }
| function                       { document.symbols.push_back($1); }
;

// Types

type: open_type { $$ = TypeReader::close($1); };

open_type:
  "void"       { $$ = {document.types.graph().voidType()}; }
| "label"      { $$ = {document.types.graph().label()}; }
| "float"      { $$ = {document.types.graph().floatType()}; }
| INTEGER_TYPE { $$ = {document.types.graph().integer(within($1, 1, UINT16_MAX, @1))}; }
| LOCAL_NAME   { $$ = document.types.named($1); }
| UP_REFERENCE { $$ = document.types.upReference(within($1, 1, UINT8_MAX, @1), @1); }
| open_type "*"            { $$ = document.types.pointer($1, AddressSpace::General); }
| open_type "zeropage" "*" { $$ = document.types.pointer($1, AddressSpace::ZeroPage); }
| "[" INTEGER "x" open_type "]" { $$ = document.types.array($4, within($2, 0, UINT32_MAX, @2)); }
| "{" "}"                  { $$ = document.types.structure({}); }
| "{" open_types "}"       { $$ = document.types.structure($2); }
| open_type "(" parameter_types ")" convention { $$ = document.types.function($1, $3, $5); }
;

open_types:
  open_type                { $$ = {$1}; }
| open_types "," open_type { $$ = append($1, $3); }
;

parameter_types:
  %empty               { $$ = {}; }
| "..."                { $$ = {{}, true}; }
| open_types           { $$ = {$1, false}; }
| open_types "," "..." { $$ = {$1, true}; }
;

convention:
  %empty  { $$ = Convention::Fastcall; }
| "cdecl" { $$ = Convention::Cdecl; }
;

// Variables

variable: GLOBAL_NAME "=" words mutability type initialiser strings origin {
  $$ = {$GLOBAL_NAME, $words, $type, {{}, $strings, $origin}, $mutability, $initialiser};
};

mutability:
  "global"   { $$ = false; }
| "constant" { $$ = true; }
;

initialiser:
  %empty            { $$ = std::nullopt; }
| content addresses { $$ = $1; $$->addresses = $2; }
;

content:
  "zeroinitializer" { $$ = {}; }
| BYTES             { $$ = {.bytes = $1}; }
| number            { $$ = {.numbers = {$1}}; }
| "[" numbers "]"   { $$ = {.numbers = $2}; }
;

numbers:
  number             { $$ = {$1}; }
| numbers "," number { $$ = append($1, $3); }
;

addresses:
  %empty { $$ = {}; }
| addresses "," "at" INTEGER words value {
    $$ = append($1, AddressEntry{unsigned(within($INTEGER, 0, UINT16_MAX, @INTEGER)), $words, $value});
  }
;

// Functions

function:
  "declare" heading                       { $$ = $heading; }
| "define" heading "{" NEWLINE blocks "}" { $$ = $heading; $$.blocks = $blocks; }
;

heading:
  prototype origin              { $$ = $1; $$.notes = {{}, {}, $2}; }
| prototype some_strings origin { $$ = $1; $$.notes = {{}, $2, $3}; }
;

prototype:
  words type GLOBAL_NAME "(" parameters ")" { $$ = {$3, $1, $2}; $$.parameters = $5; }
| prototype word                            { $$ = $1; $$.words.push_back($2); }
;

parameters:
  %empty                   { $$ = {}; }
| "..."                    { $$ = {{}, true}; }
| parameter_list           { $$ = {$1, false}; }
| parameter_list "," "..." { $$ = {$1, true}; }
;

parameter_list:
  parameter                    { $$ = {$1}; }
| parameter_list "," parameter { $$ = append($1, $3); }
;

parameter:
  type bounds            { $$ = {$1, std::nullopt, $2}; }
| type LOCAL_NAME bounds { $$ = {$1, $2, $3}; }
;

blocks:
  BLOCK_NAME NEWLINE statements        { $$ = {LabelledBlock{$1, $3}}; }
| blocks BLOCK_NAME NEWLINE statements { $$ = append($1, LabelledBlock{$2, $4}); }
;

// Instructions

statements:
  statement NEWLINE                           { $$ = {$1}; }
| LOCAL_NAME "=" statement NEWLINE            { $$ = {$3}; $$.back().result = $1; }
| statements statement NEWLINE                { $$ = append($1, $2); }
| statements LOCAL_NAME "=" statement NEWLINE { $$ = append($1, $4); $$.back().result = $2; }
;

statement: operation result_type bounds origin {
  $$ = $operation;
  $$.resultType = $result_type;
  $$.notes = {$bounds, {}, $origin};
};

operation:
  WORD words operands                 { $$ = {.op = $1, .words = $2, .operands = $3}; }
| TYPED_OP words type                 { $$ = {{}, $1, $2, $3}; }
| TYPED_OP words type "," operand_list { $$ = {{}, $1, $2, $3, {}, $5}; }
| "phi" words type operands           { $$ = {{}, {"phi", @1}, $2, $3, {}, $4}; }
| "call" words type value "(" operands ")" {
    $$ = {{}, {"call", @1}, $words, $type, {}, join({$value}, $operands)};
  }
;

result_type:
  %empty    { $$ = {}; }
| "to" type { $$ = $2; }
;

operands:
  %empty       { $$ = {}; }
| operand_list { $$ = $1; }
;

operand_list:
  operand                  { $$ = {$1}; }
| operand_list "," operand { $$ = append($1, $3); }
;

operand:
  typed_value                        { $$ = $1; }
| "[" typed_value "," LOCAL_NAME "]" { $$ = $2; $$.block = $4; }
;

typed_value:
  value      { $$ = $1; }
| type value { $$ = $2; $$.type = $1; }
;

value:
  number      { $$ = $1; }
| ADDRESS     { $$ = $1; }
| REAL        { $$ = {Kind::Float, @1, {}, $1}; }
| LOCAL_NAME  { $$ = {Kind::Local, @1, $1.text}; }
| GLOBAL_NAME { $$ = {Kind::Global, @1, $1.text}; }
| "null"      { $$ = {Kind::Null, @1}; }
| "undef"     { $$ = {Kind::Undefined, @1}; }
;

number: INTEGER { $$ = {Kind::Integer, @1, {}, $1}; };

// Attributes

words:
  %empty     { $$ = {}; }
| words word { $$ = append($1, $2); }
;

word:
  WORD       { $$ = $1; }
| "cdecl"    { $$ = {"cdecl", @1}; }
| "zeropage" { $$ = {"zeropage", @1}; }
;

bounds:
  %empty                                                   { $$ = std::nullopt; }
| "bounds" "(" INTEGER "," INTEGER ")"                     { $$ = makeBounds($3, $5, 0, @1); }
| "bounds" "(" INTEGER "," INTEGER "," "zeros" INTEGER ")" { $$ = makeBounds($3, $5, $8, @1); }
;

strings:
  %empty       { $$ = {}; }
| some_strings { $$ = $1; }
;

some_strings:
  WORD STRING              { $$ = {{$1, $2}}; }
| some_strings WORD STRING { $$ = append($1, {$2, $3}); }
;

origin:
  %empty { $$ = std::nullopt; }
| ORIGIN { $$ = $1; }
;
