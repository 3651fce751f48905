/// Structs, unions and enums.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

struct OpenRecord {
  CType type;
  SourceLocation where;
  std::vector<Member> members;
};

struct MemberDeclarator {
  Declarator declarator;
  const Expr* width = nullptr;
};

struct OpenEnum {
  CType type;
  SourceLocation where;
  mpz_class next, lowest, highest;
};

/// `struct name` without a body. It declares the tag if no scope does.
Specifiers mentionTag(Checker& c, TagKind kind, Name name);
/// `struct name;` alone, which hides a tag of an outer scope.
void redeclareTag(Checker& c, Name name);

OpenRecord beginRecord(Checker& c, TagKind kind, Name name);
OpenRecord addMembers(Checker& c, OpenRecord record, Specifiers specifiers,
                      const std::vector<MemberDeclarator>& declarators);
OpenRecord addAnonymousMember(Checker& c, OpenRecord record, const Specifiers& specifiers);
Specifiers endRecord(Checker& c, OpenRecord record);

OpenEnum beginEnum(Checker& c, Name name);
OpenEnum addEnumerator(Checker& c, OpenEnum enumeration, Name name, const Expr* value);
Specifiers endEnum(Checker& c, const OpenEnum& enumeration);

} // namespace brisk::c
