#include "frontend/check/initializers.h"

#include "frontend/check/constants.h"
#include "frontend/check/conversions.h"
#include "frontend/check/postfix.h"

namespace brisk::c {

namespace {

/// An object or a part of one.
struct Part {
  CType type;
  std::uint64_t offset = 0;
  std::optional<BitField> bitField;
};

/// An aggregate that is being filled, and which of its parts comes next.
struct Level {
  Part aggregate;
  std::uint64_t index = 0;

  [[nodiscard]] bool isFull() const {
    const CType type = aggregate.type;
    return type.isArray() ? type.count() && index >= *type.count()
                          : index >= type.record().members.size();
  }

  [[nodiscard]] Part current() const {
    const CType type = aggregate.type;
    if (type.isArray())
      return {type.element(), aggregate.offset + index * type.element().size()};
    const Member& member = type.record().members[index];
    return {member.type, aggregate.offset + member.offset, member.bitField};
  }

  void advance() {
    const CType type = aggregate.type;
    index = type.isRecord() && type.record().isUnion ? type.record().members.size() : index + 1;
  }

  void skipPadding() {
    while (!isFull() && current().bitField && aggregate.type.record().members[index].name.empty())
      ++index;
  }
};

/// From the aggregate that the braces stand for, down through those whose braces are left out.
using Cursor = std::vector<Level>;

/// Whether a value without braces is meant for the whole part, rather than for its first scalar.
bool fillsWhole(CType type, const Expr* value) {
  if (type.isArray())
    return textOf(value) != nullptr && type.element().isInteger() && type.element().size() == 1;
  return !type.isRecord() || (value != nullptr && type.sharesShapeWith(value->type));
}

class InitializerBuilder {
public:
  InitializerBuilder(Checker& checker, const Symbol& object) : c(checker), object_(object) {}

  void fill(const Part& part, const InitializerSyntax& item) {
    if (!part.type.isValid() || (item.value != nullptr && !item.value->isValid()))
      return;
    claim(part, item.where);
    if (item.value != nullptr)
      fillWithValue(part, item.value);
    else if (part.type.isVoid())
      fillPacked(item);
    else if (isWrappedValue(part.type, item))
      fill(part, item.items.front());
    else if (part.type.isAggregate())
      fillAggregate(part, item);
    else if (!item.items.empty())
      c.error(item.items.back().where, "'{}' takes a single value", spell(part.type));
  }

  Initializer finish() {
    Initializer result{.size = end_};
    for (const auto& entry : elements_)
      result.elements.push_back(entry.second);
    return result;
  }

private:
  static bool isWrappedValue(CType type, const InitializerSyntax& list) {
    return list.items.size() == 1 && list.items[0].designators.empty() && !type.isRecord() &&
           fillsWhole(type, list.items[0].value);
  }

  static std::uint64_t firstBit(const Part& part) {
    return part.offset * 8 + (part.bitField ? part.bitField->shift : 0);
  }

  /// A later item overrides whatever was given for the same bits.
  void claim(const Part& part, SourceLocation where) {
    const std::uint64_t end =
        firstBit(part) + (part.bitField ? part.bitField->width : part.type.bits());
    if (end > largestObject * 8) {
      c.error(where, "this makes the object larger than {} bytes", largestObject);
      throw Abandoned{};
    }
    elements_.erase(elements_.lower_bound(firstBit(part)), elements_.lower_bound(end));
    end_ = std::max(end_, (end + 7) / 8);
  }

  void fillWithValue(const Part& part, const Expr* value) {
    if (part.type.isArray() && fillsWhole(part.type, value))
      return fillWithText(part, *textOf(value), value->where);
    if (part.type.isArray() || part.type.isVoid()) {
      c.error(value->where, "'{}' needs a list in braces", spell(part.type));
      return;
    }
    const bool isStatic = object_.kind == SymbolKind::Static;
    if (const Initializer* literal = isStatic ? literalOfType(part.type, *value) : nullptr) {
      for (const Initializer::Element& element : literal->elements)
        add({element.value->type, part.offset + element.offset, element.bitField}, element.value);
      return;
    }
    value = convertForAssignment(c, value, part.type, "in an initialiser");
    if (value->isValid() && isStatic)
      checkStatic(part, *value);
    add(part, value);
  }

  /// The content of a compound literal, which may stand for a list in braces.
  static const Initializer* literalOfType(CType type, const Expr& value) {
    const auto* reference = value.as<Reference>();
    if (reference == nullptr || !reference->symbol->name.empty() ||
        !type.sharesShapeWith(value.type))
      return nullptr;
    return reference->symbol->initializer ? &*reference->symbol->initializer : nullptr;
  }

  void checkStatic(const Part& part, const Expr& value) {
    const auto known = staticValue(value);
    if (!known || (known->base != nullptr && part.bitField))
      c.error(value.where, "a static object's initialiser must be a constant");
  }

  void add(const Part& part, const Expr* value) {
    elements_.insert_or_assign(firstBit(part),
                               Initializer::Element{part.offset, part.bitField, value});
  }

  void fillWithText(const Part& array, const StringLiteral& text, SourceLocation where) {
    const std::uint64_t count = array.type.count().value_or(text.bytes.size() + 1);
    if (text.bytes.size() > count) {
      c.error(where, "a string of {} characters does not fit in '{}'", text.bytes.size(),
              spell(array.type));
      return;
    }
    const CType type = array.type.element().unqualified();
    claim({c.types.arrayOf(type, count), array.offset}, where);
    std::uint64_t offset = array.offset;
    for (const std::uint8_t byte : text.bytes)
      add({type, offset++}, c.constant(type.wrap(byte), type, where));
  }

  /// cc65 lays the items of a `void` object end to end, each at its own size.
  void fillPacked(const InitializerSyntax& list) {
    for (const InitializerSyntax& item : list.items) {
      if (item.value == nullptr || !item.designators.empty())
        c.error(item.where, "a 'void' object holds only plain values");
      else if (const Expr* value = valueOf(c, item.value); value->isValid())
        fill({value->type, end_}, item);
    }
  }

  void fillAggregate(const Part& aggregate, const InitializerSyntax& list) {
    Cursor cursor{{aggregate}};
    for (const InitializerSyntax& item : list.items) {
      if (!item.designators.empty() && !designate(cursor, item.designators))
        return;
      if (!settle(cursor, item)) {
        c.error(item.where, "too many values for '{}'", spell(aggregate.type));
        return;
      }
      chooseUnionMembers(cursor, item.where);
      fill(cursor.back().current(), item);
      cursor.back().advance();
    }
  }

  /// Moves the cursor on to the part that takes `item`. Fails when there is none left.
  static bool settle(Cursor& cursor, const InitializerSyntax& item) {
    while (true) {
      cursor.back().skipPadding();
      if (cursor.back().isFull()) {
        if (cursor.size() == 1)
          return false;
        cursor.pop_back();
        cursor.back().advance();
        continue;
      }
      const Part part = cursor.back().current();
      if (item.value == nullptr || fillsWhole(part.type, item.value))
        return true;
      if (cursor.back().aggregate.type.isArray() && part.type.size() == 0)
        return false;
      if (part.type.isRecord() && part.type.size() == 0)
        cursor.back().advance();
      else
        cursor.push_back({part});
    }
  }

  /// Choosing another member of a union discards what the earlier one was given.
  void chooseUnionMembers(const Cursor& cursor, SourceLocation where) {
    for (const auto& [aggregate, index] : cursor) {
      if (!aggregate.type.isRecord() || !aggregate.type.record().isUnion)
        continue;
      const auto chosen =
          chosenMembers_.try_emplace({aggregate.offset, aggregate.type.depth()}, index);
      if (std::exchange(chosen.first->second, index) != index)
        claim(aggregate, where);
    }
  }

  bool designate(Cursor& cursor, const std::vector<Designator>& designators) {
    Part part = cursor.front().aggregate;
    cursor.clear();
    for (const Designator& designator : designators) {
      const bool isFound = designator.index != nullptr
                               ? selectElement(cursor, part, *designator.index)
                               : selectMember(cursor, part, designator.member);
      if (!isFound)
        return false;
      part = cursor.back().current();
    }
    return true;
  }

  bool selectElement(Cursor& cursor, const Part& array, const Expr& designator) {
    const auto index = integerConstant(c, &designator, "a designator");
    if (!index || !array.type.isValid())
      return false;
    if (!array.type.isArray() || *index < 0 ||
        *index >= array.type.count().value_or(largestObject)) {
      c.error(designator.where, "'{}' has no element {}", spell(array.type), index->get_str());
      return false;
    }
    cursor.push_back({array, index->get_ui()});
    return true;
  }

  bool selectMember(Cursor& cursor, Part record, Name name) {
    if (!record.type.isRecord()) {
      if (record.type.isValid())
        c.error(name.where, "'{}' has no members", spell(record.type));
      return false;
    }
    const std::vector<const Member*> path = findMember(c, record.type, name);
    for (const Member* member : path) {
      const auto index = static_cast<std::uint64_t>(member - record.type.record().members.data());
      record = cursor.emplace_back(Level{record, index}).current();
    }
    return !path.empty();
  }

  Checker& c;
  const Symbol& object_;
  std::map<std::uint64_t, Initializer::Element> elements_; ///< By first bit.
  /// By a union's offset and depth, which tell it from those around it.
  std::map<std::pair<std::uint64_t, unsigned>, std::uint64_t> chosenMembers_;
  std::uint64_t end_ = 0;
};

} // namespace

void initialize(Checker& c, Symbol& object, const InitializerSyntax& syntax) {
  CType& type = object.type;
  const bool isStatic = object.kind == SymbolKind::Static;
  const bool isSizedByItems =
      type.isArray() ? type.element().isComplete() : type.isVoid() && isStatic;
  if (type.isValid() && !type.isComplete() && !isSizedByItems) {
    c.error(object.where, "an object of the incomplete type '{}' cannot be initialised",
            spell(type));
    type = {};
  }
  const unsigned errorsBefore = c.diagnostics.errorCount();
  InitializerBuilder builder(c, object);
  builder.fill({type}, syntax);
  Initializer initializer = builder.finish();
  if (type.isArray() && !type.count()) {
    const std::uint64_t stride = std::max<std::uint64_t>(type.element().size(), 1);
    const bool isBroken = c.diagnostics.errorCount() != errorsBefore ||
                          (syntax.value != nullptr && !syntax.value->isValid());
    type = isBroken ? CType()
                    : c.types.arrayOf(type.element(), (initializer.size + stride - 1) / stride);
  }
  if (initializer.size > type.size() && type.isComplete() && !(isStatic && type.isRecord()))
    c.error(syntax.where, "only a static struct's flexible array member can be initialised");
  initializer.size = std::max(initializer.size, type.size());
  object.initializer = std::move(initializer);
}

} // namespace brisk::c
