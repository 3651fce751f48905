/* C99 with cc65's extensions. Each action hands its parts to the checker, which returns them typed.

   An identifier arrives as two tokens: NAME, and then TYPE or VARIABLE. The scanner looks the name
   up only when the second is asked for, by which time a scope that the NAME ended has been closed.

   A `Nesting` keeps a scope, loop or function open for as long as it lies on the parser's stack, so
   recovery from a syntax error closes whatever it abandons. */

%require "3.8"
%language "c++"
%define api.namespace {brisk::c}
%define api.parser.class {Parser}
%define api.value.type variant
%define api.value.automove
%define api.token.constructor
%define api.token.raw
%define api.location.type {brisk::SourceLocation}
%define lr.type ielr
%define parse.lac full
%define parse.error custom
%locations
%expect 0
%param {Scanner& scanner}
%parse-param {Checker& c}

%code requires {
#include "frontend/check/assembly.h"
#include "frontend/check/assignments.h"
#include "frontend/check/declarations.h"
#include "frontend/check/declarators.h"
#include "frontend/check/functions.h"
#include "frontend/check/operators.h"
#include "frontend/check/postfix.h"
#include "frontend/check/primaries.h"
#include "frontend/check/slips.h"
#include "frontend/check/statements.h"
#include "frontend/check/tags.h"

namespace brisk::c {
class Scanner;
}
}

%code {
#include "frontend/parse/scanner.h"

#define YYLLOC_DEFAULT(current, parts, count) \
  (current) = (count) ? spanning(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : YYRHSLOC(parts, 0)

namespace brisk::c {
static Parser::symbol_type yylex(Scanner& scanner) { return scanner.next(); }
}
}

%token <Name> NAME
%token TYPE VARIABLE
%token BARE_WORD                 /* In their place, where `asm` wants the name as it is. */
%token <Rank> REGISTERS
%token <const Expr*> CONSTANT
%token <StringLiteral> STRING
%token <Specifiers> MODIFIER     /* A storage class, `inline` or `_Noreturn`. */
%token <Specifiers> TYPE_KEYWORD /* `int`, `unsigned` and the like. */
%token <Qualifiers> QUALIFIER
%token <Attributes> ATTRIBUTE    /* The whole of `__attribute__((...))`. */
%token <ConventionStep> CONVENTION
%token <TagKind> STRUCT_OR_UNION
%token <Operator> COMPOUND_ASSIGN DIVISION SHIFT ORDERING EQUALITY STEP
%token ASM "asm" BREAK "break" CASE "case" CONTINUE "continue" DEFAULT "default" DO "do" ELSE "else"
       ENUM "enum" FOR "for" GOTO "goto" IF "if" RETURN "return" SIZEOF "sizeof"
       STATIC_ASSERT "_Static_assert" SWITCH "switch" WHILE "while"
%token LPAREN "(" RPAREN ")" LBRACKET "[" RBRACKET "]" LBRACE "{" RBRACE "}" DOT "." ARROW "->"
       AMPERSAND "&" STAR "*" PLUS "+" MINUS "-" TILDE "~" BANG "!" CARET "^" BAR "|" AND "&&"
       OR "||" QUESTION "?" COLON ":" SEMICOLON ";" ELLIPSIS "..." ASSIGN "=" COMMA ","

/* Where a construct could end or go on, it goes on: `else` joins the nearest `if`, an attribute
   joins the declarator before it, and a name before "(" is called. */
%precedence SHORTER
%precedence "else" ATTRIBUTE "("

%left "||"
%left "&&"
%left "|"
%left "^"
%left "&"
%left EQUALITY
%left ORDERING
%left SHIFT
%left "+" "-"
%left "*" DIVISION

%type <Name> name variable_name typedef_name optional_name
%type <std::vector<Name>> old_style_names
%type <const Expr*> primary callee postfix unary cast conditional assignment expression
                    optional_expression
%type <Infix> binary
%type <OpenChoice> before_first_arm before_second_arm
%type <std::vector<const Expr*>> arguments argument_list
%type <OpenAssembly> assembly
%type <Specifiers> modifier modifiers sole_type sole_specifiers keyword_specifiers typed_specifiers
                   specifiers record enumeration
%type <Qualifiers> qualifiers bound_qualifiers
%type <Attributes> attributes
%type <CType> type_name
%type <Step> prefix suffix array_suffix prototype_suffix
%type <FunctionStep> parameters
%type <std::vector<Symbol*>> parameter_list
%type <Declarator> declarator plain_declarator direct_declarator typedef_declarator
                   parameter_declarator plain_parameter_declarator direct_parameter_declarator
                   abstract_declarator direct_abstract_declarator optional_abstract_declarator
%type <Declared> first_declarator definable parameter
%type <Declaration> declared declarations
%type <OpenRecord> record_head record_body
%type <MemberDeclarator> member_declarator
%type <std::vector<MemberDeclarator>> member_declarators
%type <OpenEnum> enum_head enumerators
%type <InitializerSyntax> initializer braced_initializer initializer_item
%type <std::vector<InitializerSyntax>> initializer_items
%type <Designator> designator
%type <std::vector<Designator>> designators
%type <const Stmt*> statement declaration block_item for_start expression_statement
%type <std::vector<const Stmt*>> block_items
%type <const Label*> label
%type <Nesting> scope open_parameters loop switch_head function_head old_style_head

%%

unit
  : %empty
  | unit external
  ;

external
  : declaration {}
  | plain_declarator[d] ";" { endDeclarator(c, declare(c, {{.where = @d}, $d})); }
  | function_head "{" block_items[items] "}"[end] { endFunction(c, $items, @end); }
  | ";"
  | error { yyclearin; scanner.skipExternal(); }
  ;

name: variable_name | typedef_name;
variable_name: NAME VARIABLE { $$ = $1; };
typedef_name: NAME TYPE { $$ = $1; };
optional_name: %empty { $$ = {{}, @$}; } | name;
scope: %empty { $$ = beginScope(c, @$); };

/* Expressions */

primary
  : variable_name %prec SHORTER { $$ = reference(c, $1); }
  | CONSTANT
  | STRING { $$ = stringLiteral(c, $1, @1); }
  | "(" expression ")" { $$ = parenthesised(c, $2); }
  | REGISTERS { $$ = registers(c, $1, @1); }
  | assembly ")" { $$ = endAssembly(c, $1); }
  ;

assembly
  : "asm" qualifiers "(" STRING { $$ = beginAssembly(c, $4, @4); }
  | assembly "," assignment { $$ = addArgument(c, $1, $3); }
  | assembly "," NAME BARE_WORD { $$ = addArgument(c, $1, $3); }
  ;

callee
  : variable_name "(" { $$ = calledName(c, $1); }
  | postfix "(" { $$ = $1; }
  ;

postfix
  : primary
  | postfix "[" expression "]" { $$ = subscript(c, $1, $3, @$); }
  | callee arguments ")" { $$ = call(c, $1, $2, @$); }
  | postfix "." name { $$ = member(c, $1, $3, @1); }
  | postfix "->" name { $$ = memberThroughPointer(c, $1, $3, @1); }
  | postfix STEP { $$ = step(c, $2, $1, Fixity::Postfix, {@2, @1}); }
  | "(" type_name ")" braced_initializer { $$ = compoundLiteral(c, $2, $4, @$); }
  ;

arguments: %empty {} | argument_list;

argument_list
  : assignment { $$ = {$1}; }
  | argument_list "," assignment { $$ = appended($1, $3); }
  ;

unary
  : postfix
  | STEP unary { $$ = step(c, $1, $2, Fixity::Prefix, {@1, @2}); }
  | "&" cast { $$ = addressOf(c, $2, @$); }
  | "&&" name { $$ = labelAddress(c, $2, @$); }
  | "*" cast { $$ = dereference(c, $2, @$); }
  | "+" cast { $$ = unaryPlus(c, $2, @$); }
  | "-" cast { $$ = negation(c, $2, @$); }
  | "~" cast { $$ = complement(c, $2, @$); }
  | "!" cast { $$ = logicalNot(c, $2, @$); }
  | "sizeof" unary { $$ = sizeOf(c, $2, @$); }
  | "sizeof" "(" type_name ")" { $$ = sizeOf(c, $3, @$); }
  ;

cast
  : unary
  | "(" type_name ")" cast { $$ = cast(c, $2, $4, @$); }
  ;

binary
  : cast { $$ = {$1}; }
  | binary "*" binary { $$ = infix(c, Operator::Multiply, $1, $3, {@2, @1, @3}); }
  | binary DIVISION binary { $$ = infix(c, $2, $1, $3, {@2, @1, @3}); }
  | binary "+" binary { $$ = infix(c, Operator::Add, $1, $3, {@2, @1, @3}); }
  | binary "-" binary { $$ = infix(c, Operator::Subtract, $1, $3, {@2, @1, @3}); }
  | binary SHIFT binary { $$ = infix(c, $2, $1, $3, {@2, @1, @3}); }
  | binary ORDERING binary { $$ = infix(c, $2, $1, $3, {@2, @1, @3}); }
  | binary EQUALITY binary { $$ = infix(c, $2, $1, $3, {@2, @1, @3}); }
  | binary "&" binary { $$ = infix(c, Operator::And, $1, $3, {@2, @1, @3}); }
  | binary "^" binary { $$ = infix(c, Operator::Xor, $1, $3, {@2, @1, @3}); }
  | binary "|" binary { $$ = infix(c, Operator::Or, $1, $3, {@2, @1, @3}); }
  | binary "&&" binary { $$ = {logical(c, {true, $1.value, $3.value}, {@2, @1, @3})}; }
  | binary "||" binary { $$ = {logical(c, {false, $1.value, $3.value}, {@2, @1, @3})}; }
  ;

conditional
  : binary { $$ = $1.value; }
  | before_second_arm conditional { $$ = endChoice(c, $1, $2, @2); }
  ;

before_first_arm: binary "?" { $$ = beginChoice(c, $1.value, @2); };
before_second_arm: before_first_arm expression ":" { $$ = continueChoice(c, $1, $2, @2); };

assignment
  : conditional
  | conditional "=" assignment { $$ = assignment(c, $1, $3, {@2, @1, @3}); }
  | conditional COMPOUND_ASSIGN assignment { $$ = compoundAssignment(c, $2, $1, $3, {@2, @1, @3}); }
  ;

expression
  : assignment
  | expression "," assignment { $$ = comma(c, $1, $3, {@2, @1, @3}); }
  ;

optional_expression: %empty { $$ = nullptr; } | expression;

/* Specifiers hold one type that stands alone, or keywords that combine. So a typedef name that
   follows either is being declared. With neither, the type is `int`. */

modifier
  : MODIFIER
  | QUALIFIER { $$ = {.where = @1, .qualifiers = $1}; }
  | ATTRIBUTE { $$ = {.where = @1, .attributes = $1}; }
  ;

modifiers
  : modifier
  | modifiers modifier { $$ = combined(c, $1, $2); }
  ;

sole_type
  : typedef_name { $$ = typedefSpecifier(c, $1); }
  | record
  | enumeration
  ;

sole_specifiers
  : sole_type
  | modifiers sole_type { $$ = combined(c, $1, $2); }
  | sole_specifiers modifier { $$ = combined(c, $1, $2); }
  ;

keyword_specifiers
  : TYPE_KEYWORD
  | modifiers TYPE_KEYWORD { $$ = combined(c, $1, $2); }
  | keyword_specifiers TYPE_KEYWORD { $$ = combined(c, $1, $2); }
  | keyword_specifiers modifier { $$ = combined(c, $1, $2); }
  ;

typed_specifiers: sole_specifiers | keyword_specifiers;
specifiers: typed_specifiers | modifiers;

attributes: %empty {} | attributes ATTRIBUTE { $$ = $1 | $2; };

record
  : STRUCT_OR_UNION attributes name { $$ = mentionTag(c, $1, $3); }
  | record_body "}" { $$ = endRecord(c, $1); }
  ;

record_head: STRUCT_OR_UNION attributes optional_name "{" { $$ = beginRecord(c, $1, $3); };

record_body
  : record_head
  | record_body specifiers ";" { $$ = addAnonymousMember(c, $1, $2); }
  | record_body typed_specifiers member_declarators ";" { $$ = addMembers(c, $1, $2, $3); }
  | record_body static_assertion { $$ = $1; }
  | record_body ";" { $$ = $1; }
  | record_body error { yyclearin; scanner.skipStatement(); $$ = $1; }
  ;

member_declarators
  : member_declarator attributes { $$ = {$1}; }
  | member_declarators "," member_declarator attributes { $$ = appended($1, $3); }
  ;

member_declarator
  : declarator { $$ = {$1, nullptr}; }
  | declarator ":" conditional { $$ = {$1, $3}; }
  | ":" conditional { $$ = {{.name = {{}, @1}}, $2}; }
  ;

enumeration
  : "enum" attributes name { $$ = mentionTag(c, TagKind::Enum, $3); }
  | enumerators optional_comma "}" { $$ = endEnum(c, $1); }
  | enum_head error { yyclearin; scanner.skipBraces(); $$ = endEnum(c, $1); }
  ;

enum_head: "enum" attributes optional_name "{" { $$ = beginEnum(c, $3); };

enumerators
  : enum_head name { $$ = addEnumerator(c, $1, $2, nullptr); }
  | enum_head name "=" conditional { $$ = addEnumerator(c, $1, $2, $4); }
  | enumerators "," name { $$ = addEnumerator(c, $1, $3, nullptr); }
  | enumerators "," name "=" conditional { $$ = addEnumerator(c, $1, $3, $5); }
  ;

optional_comma: %empty | ",";

/* Declarators. A plain one does not begin with a typedef name. */

declarator: plain_declarator | typedef_declarator;

plain_declarator
  : direct_declarator
  | prefix declarator { $$ = extended($2, $1); }
  ;

direct_declarator
  : variable_name { $$ = {.name = $1}; }
  | "(" declarator ")" { $$ = $2; }
  | direct_declarator suffix { $$ = extended($1, $2); }
  ;

typedef_declarator
  : typedef_name { $$ = {.name = $1}; }
  | typedef_declarator suffix { $$ = extended($1, $2); }
  ;

prefix
  : "*" qualifiers { $$ = {PointerStep{$2}, @1}; }
  | CONVENTION { $$ = {$1, @1}; }
  ;

qualifiers
  : %empty {}
  | qualifiers QUALIFIER { $$ = $1 | $2; }
  | qualifiers ATTRIBUTE { $$ = $1; }
  ;

suffix
  : array_suffix
  | prototype_suffix
  | open_parameters old_style_names ")" { $$ = {FunctionStep{.oldStyleNames = $2}, @$}; }
  ;

array_suffix
  : "[" bound_qualifiers "]" { $$ = {ArrayStep{nullptr, $2}, @$}; }
  | "[" bound_qualifiers "*" "]" { $$ = {ArrayStep{nullptr, $2}, @$}; }
  | "[" bound_qualifiers assignment "]" { $$ = {ArrayStep{$3, $2}, @$}; }
  ;

bound_qualifiers
  : %empty {}
  | bound_qualifiers QUALIFIER { $$ = $1 | $2; }
  | bound_qualifiers MODIFIER { $$ = $1; }
  ;

prototype_suffix: open_parameters parameters ")" { $$ = endParameters(c, $2, @$); };
open_parameters: "(" { $$ = c.scopes.open(); };

parameters
  : %empty {}
  | parameter_list { $$ = {.parameters = $1}; }
  | "..." { $$ = {.isVariadic = true}; }
  | parameter_list "," "..." { $$ = {.parameters = $1, .isVariadic = true}; }
  ;

parameter_list
  : parameter { $$ = {declareParameter(c, $1)}; }
  | parameter_list "," parameter { $$ = appended($1, declareParameter(c, $3)); }
  ;

old_style_names
  : variable_name { $$ = {$1}; }
  | old_style_names "," variable_name { $$ = appended($1, $3); }
  ;

parameter
  : typed_specifiers parameter_declarator attributes { $$ = {$1, attributed($2, $3)}; }
  | modifiers plain_parameter_declarator attributes { $$ = {$1, attributed($2, $3)}; }
  | typed_specifiers optional_abstract_declarator { $$ = {$1, $2}; }
  | modifiers optional_abstract_declarator { $$ = {$1, $2}; }
  ;

/* In a parameter, a typedef name after "(" begins a parameter list, as in `int f(int (T))`. */

parameter_declarator: plain_parameter_declarator | typedef_declarator;

plain_parameter_declarator
  : direct_parameter_declarator
  | prefix parameter_declarator { $$ = extended($2, $1); }
  ;

direct_parameter_declarator
  : variable_name { $$ = {.name = $1}; }
  | open_parameters plain_parameter_declarator ")" { $$ = $2; }
  | direct_parameter_declarator suffix { $$ = extended($1, $2); }
  ;

type_name: specifiers optional_abstract_declarator { $$ = typeName(c, {$1, $2}); };

optional_abstract_declarator: %empty { $$ = {.name = {{}, @$}}; } | abstract_declarator;

abstract_declarator
  : direct_abstract_declarator
  | prefix optional_abstract_declarator { $$ = extended($2, $1); }
  ;

direct_abstract_declarator
  : open_parameters abstract_declarator ")" { $$ = $2; }
  | array_suffix { $$ = extended({.name = {{}, @1}}, $1); }
  | prototype_suffix { $$ = extended({.name = {{}, @1}}, $1); }
  | direct_abstract_declarator array_suffix { $$ = extended($1, $2); }
  | direct_abstract_declarator prototype_suffix { $$ = extended($1, $2); }
  ;

/* Declarations. A name is declared as its declarator ends, before its initialiser. */

declaration
  : declarations ";" { $$ = compound(c, $1.statements, @$); }
  | specifiers ";" { $$ = declareNothing(c, $1); }
  | static_assertion { $$ = compound(c, {}, @$); }
  ;

first_declarator
  : typed_specifiers declarator { $$ = {$1, $2}; }
  | modifiers plain_declarator { $$ = {$1, $2}; }
  | first_declarator ATTRIBUTE { $$ = attributed($1, $2); }
  ;

declared
  : first_declarator { $$ = declare(c, $1); }
  | declarations "," declarator attributes { $$ = declareNext(c, $1, attributed($3, $4)); }
  ;

declarations
  : declared { $$ = endDeclarator(c, $1); }
  | declared "=" initializer { $$ = endDeclarator(c, $1, $3); }
  ;

static_assertion
  : "_Static_assert" "(" conditional "," STRING ")" ";" { staticAssertion(c, $3, $5, @1); }
  | "_Static_assert" "(" conditional ")" ";" { staticAssertion(c, $3, {}, @1); }
  ;

initializer
  : assignment { $$ = {.where = @1, .value = $1}; }
  | braced_initializer
  ;

braced_initializer
  : "{" "}" { $$ = {.where = @1}; }
  | "{" initializer_items optional_comma "}" { $$ = {.where = @1, .items = $2}; }
  | "{" error { yyclearin; scanner.skipBraces(); $$ = {.where = @1, .value = c.invalid()}; }
  ;

initializer_items
  : initializer_item { $$ = appended(std::vector<InitializerSyntax>(), $1); }
  | initializer_items "," initializer_item { $$ = appended($1, $3); }
  ;

initializer_item
  : initializer
  | designators "=" initializer { $$ = designated($1, $3); }
  ;

designators
  : designator { $$ = {$1}; }
  | designators designator { $$ = appended($1, $2); }
  ;

designator
  : "[" conditional "]" { $$ = {.index = $2}; }
  | "." name { $$ = {.member = $2}; }
  ;

/* Function definitions */

definable
  : first_declarator %prec SHORTER
  | plain_declarator { $$ = {{.where = @1}, $1}; }
  ;

function_head
  : definable { $$ = beginFunction(c, $1); beginBody(c); }
  | old_style_head old_style_declarations { $$ = $1; beginBody(c); }
  ;

/* What follows a declarator that lists no names is the next declaration, after a missing ";". */
old_style_head
  : definable
      { if (!($$ = beginOldStyleFunction(c, $1))) { scanner.reportMissingSemicolon(); YYERROR; } }
  ;

old_style_declarations: declaration {} | old_style_declarations declaration {};

/* Statements */

block_items
  : %empty {}
  | block_items block_item { $$ = appended($1, $2); }
  ;

block_item
  : declaration
  | statement
  | error { yyclearin; scanner.skipStatement(); $$ = compound(c, {}, @$); }
  ;

statement
  : label statement { $$ = labeled(c, $1, $2); }
  | "{" scope block_items[items] "}" { $$ = compound(c, $items, @1); }
  | expression_statement
  | "if" scope "(" expression[test] ")"[close] statement[then] %prec SHORTER
      { $$ = ifStatement(c, {$test, $then, nullptr}, @1, @close); }
  | "if" scope "(" expression[test] ")"[close] statement[then] "else" statement[otherwise]
      { $$ = ifStatement(c, {$test, $then, $otherwise}, @1, @close); }
  | "switch" scope switch_head statement[body] { $$ = endSwitch(c, $body, @1); }
  | "while" scope "(" expression[test] ")" loop statement[body]
      { $$ = loopStatement(c, nullptr, {$test, nullptr, $body}, @1); }
  | "do" scope loop statement[body] "while" "(" expression[test] ")" ";"
      { $$ = loopStatement(c, nullptr, {$test, nullptr, $body, false}, @1); }
  | "for" scope "(" for_start[start] optional_expression[test] ";" optional_expression[next] ")"
    loop statement[body]
      { $$ = loopStatement(c, $start, {$test, $next, $body}, @1); }
  | "goto" name ";" { $$ = gotoStatement(c, $2); }
  | "goto" "*" expression ";" { $$ = computedGoto(c, $3, @1); }
  | "continue" ";" { $$ = continueStatement(c, @1); }
  | "break" ";" { $$ = breakStatement(c, @1); }
  | "return" optional_expression ";" { $$ = returnStatement(c, $2, @1); }
  ;

label
  : name ":" { $$ = namedLabel(c, $1); }
  | "case" conditional ":" { $$ = caseLabel(c, $2, @2); }
  | "default" ":" { $$ = defaultLabel(c, @1); }
  ;

switch_head: "(" expression ")" { $$ = beginSwitch(c, $2); };
loop: %empty { $$ = beginLoop(c); };

for_start: declaration | expression_statement;

expression_statement
  : ";" { $$ = makeStatement(c, Compound{.isSemicolon = true}, @1); }
  | expression ";" { $$ = expressionStatement(c, $1, @$); }
  ;

%%

void brisk::c::Parser::report_syntax_error(const context& state) const {
  std::vector<symbol_kind_type> expected(YYNTOKENS);
  expected.resize(state.expected_tokens(expected.data(), YYNTOKENS));
  scanner.reportUnexpected(state.token(), expected);
}

void brisk::c::Parser::error(const location_type& where, const std::string& message) {
  c.error(where, "{}", message);
}
