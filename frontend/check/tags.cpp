#include "frontend/check/tags.h"

#include "frontend/check/conversions.h"
#include "frontend/check/declarators.h"
#include "frontend/types/layout.h"

#include <algorithm>

namespace brisk::c {

namespace {

CType newTagged(Checker& c, TagKind kind, Name name) {
  return kind == TagKind::Enum ? c.types.newEnum(name.text)
                               : c.types.newRecord(name.text, kind == TagKind::Union);
}

CType declareTag(Checker& c, TagKind kind, Name name) {
  const CType type = newTagged(c, kind, name);
  if (!name.text.empty())
    c.scopes.current().tags.insert_or_assign(name.text, Tag{kind, type, name.where});
  return type;
}

bool isOfKind(Checker& c, const Tag& tag, TagKind kind, Name name) {
  if (tag.kind != kind)
    c.error(name.where, "'{}' is another kind of tag: '{}'", name.text, spell(tag.type))
        .note(tag.where, "it is declared here");
  return tag.kind == kind;
}

/// The type that a body is about to complete.
CType defineTag(Checker& c, TagKind kind, Name name) {
  const Tag* tag = c.scopes.findTagInCurrent(name.text);
  if (tag == nullptr)
    return declareTag(c, kind, name);
  if (!isOfKind(c, *tag, kind, name))
    return newTagged(c, kind, name);
  if (!tag->type.isComplete() && !(tag->type.isRecord() && tag->type.record().isBeingDefined))
    return tag->type;
  c.reportRedefinition(name, tag->where);
  return newTagged(c, kind, name);
}

/// In cc65 a bit-field is unsigned unless it says otherwise.
CType bitFieldType(Checker& c, CType type, const Specifiers& specifiers) {
  const bool saysSigned =
      std::ranges::contains(specifiers.keywords, "signed") ||
      (type.isEnum() ? type.arithmetic().hasNegativeEnumerator : specifiers.isTypedefName);
  if (saysSigned || !type.isSigned())
    return type;
  return c.types.arithmetic(type.arithmetic().rank, false).with(type.qualifiers());
}

void makeBitField(Checker& c, Member& member, const Expr* size, const Specifiers& specifiers) {
  const CType type = std::exchange(member.type, {});
  const auto width = integerConstant(c, size, "a bit-field's width");
  const unsigned narrowest = member.name.empty() ? 0 : 1;
  const unsigned widest = type.isBool() ? 1 : type.bits();
  if (!width || !type.isValid())
    return;
  if (!type.isInteger() || !type.isComplete()) {
    c.error(member.where, "a bit-field must be an integer, not '{}'", spell(type));
  } else if (*width < narrowest || *width > widest) {
    c.error(size->where, "this bit-field's width must be from {} to {}", narrowest, widest);
  } else {
    member.type = bitFieldType(c, type, specifiers);
    member.bitField = BitField{static_cast<unsigned>(width->get_ui())};
    if (member.type.isSigned() && c.standsInForDebian())
      c.warn("cc65-bit-field", member.where,
             "this bit-field is signed, as in ISO C, but the installed cc65 makes it unsigned; "
             "'unsigned' keeps that");
  }
}

void checkMemberTypes(Checker& c, OpenRecord& record) {
  for (Member& member : record.members) {
    const CType type = member.type;
    const bool isLast = &member == &record.members.back();
    const bool isUnion = record.type.record().isUnion;
    if (!isLast && !isUnion)
      checkFollowable(c, type, member.where);
    const bool mayBeFlexible = isLast && !isUnion && record.members.size() > 1;
    if (!type.isValid() || type.isComplete() ||
        (mayBeFlexible && type.isArray() && type.element().isComplete()))
      continue;
    if (type.isArray())
      c.error(member.where, "an array without a size must end a struct that has other members");
    else
      c.error(member.where, "a member cannot be '{}', whose size is not known", spell(type));
    member.type = {};
  }
}

void checkMemberNames(Checker& c, const std::vector<Member>& members,
                      std::map<std::string_view, SourceLocation>& seen) {
  for (const Member& member : members) {
    if (member.name.empty() && member.type.isRecord())
      checkMemberNames(c, member.type.record().members, seen);
    else if (!member.name.empty() && !seen.emplace(member.name, member.where).second)
      c.reportRedefinition({member.name, member.where}, seen[member.name]);
  }
}

/// ISO C wants an `int`. cc65 takes the first type that holds the value.
CType enumeratorType(Checker& c, const mpz_class& value) {
  for (const Rank rank : {Rank::Int, Rank::Long})
    for (const bool isSigned : {true, false})
      if (c.types.arithmetic(rank, isSigned).holds(value))
        return c.types.arithmetic(rank, isSigned);
  return {};
}

} // namespace

Specifiers mentionTag(Checker& c, TagKind kind, Name name) {
  const Tag* tag = c.scopes.findTag(name.text);
  if (tag == nullptr)
    return {.where = name.where, .type = declareTag(c, kind, name), .mentionedTag = name};
  const CType type = isOfKind(c, *tag, kind, name) ? tag->type : CType();
  return {.where = name.where, .type = type, .mentionedTag = name};
}

void redeclareTag(Checker& c, Name name) {
  if (c.scopes.findTagInCurrent(name.text) == nullptr)
    declareTag(c, c.scopes.findTag(name.text)->kind, name);
}

OpenRecord beginRecord(Checker& c, TagKind kind, Name name) {
  const CType type = defineTag(c, kind, name);
  type.record().isBeingDefined = true;
  return {type, name.where};
}

OpenRecord addMembers(Checker& c, OpenRecord record, Specifiers specifiers,
                      const std::vector<MemberDeclarator>& declarators) {
  if (specifiers.storage != Storage::None || specifiers.isInline)
    c.error(specifiers.where, "a member has no storage class");
  resolve(c, specifiers);
  for (const auto& [declarator, width] : declarators) {
    Member member{declarator.name.text, typeOf(c, specifiers, declarator), declarator.name.where};
    if (width != nullptr)
      makeBitField(c, member, width, specifiers);
    record.members.push_back(member);
  }
  return record;
}

OpenRecord addAnonymousMember(Checker& c, OpenRecord record, const Specifiers& specifiers) {
  const CType type = specifiers.type.value_or(CType());
  // cc65 ignores `const` here.
  const Qualifiers qualifiers{.isVolatile = specifiers.qualifiers.isVolatile};
  if (type.isRecord() && type.record().tag.empty() && !specifiers.isTypedefName)
    record.members.push_back({{}, type.with(qualifiers), specifiers.where});
  else if (!type.isEnum())
    c.warn("empty-declaration", specifiers.where, "this declares no member");
  return record;
}

Specifiers endRecord(Checker& c, OpenRecord record) {
  if (record.members.empty() && !c.diagnostics.hasErrors())
    c.refuseOrWarn("empty-declaration", record.where, "'{}' has no members", spell(record.type));
  checkMemberTypes(c, record);
  std::map<std::string_view, SourceLocation> names;
  checkMemberNames(c, record.members, names);
  Record& defined = record.type.record();
  defined.members = std::move(record.members);
  layOut(defined, c.options.flavour);
  c.limitDepth(defined.depth, deepestNesting, "types", record.where);
  if (defined.size <= largestObject)
    return {.where = record.where, .type = record.type};
  c.error(record.where, "'{}' is larger than {} bytes", spell(record.type), largestObject);
  defined.size = largestObject;
  return {.where = record.where, .type = CType()};
}

OpenEnum beginEnum(Checker& c, Name name) {
  return {defineTag(c, TagKind::Enum, name), name.where};
}

OpenEnum addEnumerator(Checker& c, OpenEnum enumeration, Name name, const Expr* value) {
  mpz_class& next = enumeration.next;
  if (value != nullptr)
    next = integerConstant(c, value, "an enumerator's value").value_or(next);
  enumeration.lowest = std::min(enumeration.lowest, next);
  enumeration.highest = std::max(enumeration.highest, next);
  Symbol& symbol = c.addSymbol(SymbolKind::Enumerator, name, enumeratorType(c, next));
  symbol.value = next++;
  if (!symbol.type.isValid() ||
      (enumeration.lowest < 0 && !c.types.arithmetic(Rank::Long).holds(enumeration.highest))) {
    c.error(name.where, "with '{}', the enumerators do not fit in 32 bits", name.text);
    next = enumeration.lowest = enumeration.highest = 0;
  }
  if (const Symbol* earlier = c.scopes.findInCurrent(name.text))
    c.reportRedefinition(name, earlier->where);
  c.scopes.current().symbols[name.text] = &symbol;
  return enumeration;
}

Specifiers endEnum(Checker& c, const OpenEnum& enumeration) {
  layOut(enumeration.type.arithmetic(), enumeration.lowest, enumeration.highest, c.options.flavour);
  return {.where = enumeration.where, .type = enumeration.type};
}

} // namespace brisk::c
