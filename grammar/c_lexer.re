// C's preprocessing tokens (C99 6.4), in text whose line splices are already removed.
#include "frontend/preprocessor/lexeme.h"

namespace brisk {

Lexeme scanLexeme(std::string_view text) {
  const auto* const start = reinterpret_cast<const unsigned char*>(text.data());
  const auto* const limit = start + text.size();
  const auto* cursor = start;
  const auto* marker = start;
  const auto skip = [&](Lexeme::Role role) {
    return Lexeme{role, TokenKind::End, text.substr(0, cursor - start)};
  };
  const auto token = [&](TokenKind kind) {
    return Lexeme{Lexeme::Token, kind, text.substr(0, cursor - start)};
  };

  /*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYLIMIT = limit;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    letter  = [a-zA-Z_];
    digit   = [0-9];
    escape  = "\\" [^\n];
    comment = "/*" ([^*] | "*"+ [^*/])*;

    punctuator = [[\](){}.&*+\-~!/%<>^|?:;=,#]
               | [*/%+\-&^|<>=!] "=" | "<<" "="? | ">>" "="?
               | "->" | "++" | "--" | "&&" | "||" | "..." | "##"
               | "<:" | ":>" | "<%" | "%>" | "%:" | "%:%:";

    $                       { return token(TokenKind::End); }
    "\n"                    { return skip(Lexeme::LineEnd); }
    [ \t\v\f\r]+            { return skip(Lexeme::Space); }
    "//" [^\n]*             { return skip(Lexeme::Space); }
    comment "*"+ "/"        { return skip(Lexeme::Space); }
    comment "*"*            { return skip(Lexeme::OpenComment); }

    letter (letter | digit)*                           { return token(TokenKind::Identifier); }
    "."? digit (digit | letter | "." | [eEpP] [+-])*   { return token(TokenKind::Number); }
    "L"? ['] ([^'\\\n] | escape)* [']                  { return token(TokenKind::Character); }
    "L"? ["] ([^"\\\n] | escape)* ["]                  { return token(TokenKind::String); }
    punctuator                                         { return token(TokenKind::Punctuator); }

    // A character in UTF-8 stays whole, so that a message can quote it.
    [\xC2-\xF4] [\x80-\xBF]{1,3} | [^]                 { return token(TokenKind::Other); }
  */
}

} // namespace brisk
