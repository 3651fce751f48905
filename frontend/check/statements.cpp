#include "frontend/check/statements.h"

#include "frontend/check/bounds.h"
#include "frontend/check/conversions.h"
#include "frontend/check/slips.h"
#include "frontend/check/warnings.h"

#include <algorithm>

namespace brisk::c {

namespace {

Label& labelNamed(Checker& c, Name name) {
  Label*& label = c.function->labels[name.text];
  if (label == nullptr)
    label = &c.unit.labels.emplace_back(Label{std::string(name.text), name.where});
  return *label;
}

/// Null, after an error, outside a switch.
Switch* innermostSwitch(Checker& c, std::string_view keyword, SourceLocation where) {
  if (!c.function->switches.empty())
    return &c.function->switches.back();
  c.error(where, "'{}' is not inside a switch", keyword);
  return nullptr;
}

} // namespace

const Stmt* makeStatement(Checker& c, Stmt::Node node, SourceLocation where) {
  Stmt& created = c.unit.statements.emplace_back(Stmt{std::move(node), where});
  for (const Stmt* inner : created.children())
    created.depth = std::max(created.depth, inner->depth + 1);
  c.limitDepth(created.depth, deepestTree, "statements", where);
  return &created;
}

const Stmt* compound(Checker& c, std::vector<const Stmt*> statements, SourceLocation where) {
  return makeStatement(c, Compound{std::move(statements)}, where);
}

const Stmt* expressionStatement(Checker& c, const Expr* expression, SourceLocation where) {
  checkDiscarded(c, *expression);
  return makeStatement(c, Evaluate{valueOf(c, expression)}, where);
}

const Stmt* ifStatement(Checker& c, If parts, SourceLocation where, SourceLocation close) {
  checkTest(c, *parts.condition);
  checkBody(c, parts, close);
  parts.condition = condition(c, parts.condition);
  return makeStatement(c, parts, where);
}

Nesting beginScope(Checker& c, SourceLocation where) {
  // A statement's own depth is known only as it ends, and by then each name in it has been looked
  // up through every scope.
  c.limitDepth(c.scopes.depth(), deepestTree, "statements", where);
  return c.scopes.open();
}

Nesting beginLoop(Checker& c) {
  ++c.function->loopDepth;
  return Nesting([&c] { --c.function->loopDepth; });
}

const Stmt* loopStatement(Checker& c, const Stmt* start, Loop parts, SourceLocation where) {
  if (parts.condition != nullptr) {
    checkTest(c, *parts.condition);
    parts.condition = condition(c, parts.condition);
  }
  if (parts.step != nullptr)
    parts.step = valueOf(c, parts.step);
  const Stmt* loop = makeStatement(c, parts, where);
  if (start == nullptr)
    return loop;
  checkOverrun(c, *start, parts);
  return compound(c, {start, loop}, where);
}

Nesting beginSwitch(Checker& c, const Expr* value) {
  value = promoted(c, value);
  if (value->isValid() && !value->type.isInteger())
    value = c.reject(value->where, "a switch needs an integer, not '{}'", spell(value->type));
  c.function->switches.push_back({.value = value});
  return Nesting([&c] { c.function->switches.pop_back(); });
}

const Stmt* endSwitch(Checker& c, const Stmt* body, SourceLocation where) {
  Switch& open = c.function->switches.back();
  open.body = body;
  return makeStatement(c, std::move(open), where);
}

const Label* namedLabel(Checker& c, Name name) {
  Label& label = labelNamed(c, name);
  if (std::exchange(label.isDefined, true))
    c.reportRedefinition(name, label.where);
  label.where = name.where;
  return &label;
}

const Label* caseLabel(Checker& c, const Expr* value, SourceLocation where) {
  const Label* label =
      &c.unit.labels.emplace_back(Label{.name = "case", .where = where, .useCount = 1});
  const auto constant = integerConstant(c, value, "a case label");
  Switch* open = innermostSwitch(c, "case", where);
  if (!constant || open == nullptr || !open->value->isValid())
    return label;
  const auto [earlier, isNew] = open->cases.emplace(open->value->type.wrap(*constant), label);
  checkCase(c, earlier->first, *open->value, where);
  if (!isNew)
    c.error(where, "this switch already handles {}", earlier->first.get_str())
        .note(earlier->second->where, "it is handled here");
  return label;
}

const Label* defaultLabel(Checker& c, SourceLocation where) {
  const Label* label =
      &c.unit.labels.emplace_back(Label{.name = "default", .where = where, .useCount = 1});
  Switch* open = innermostSwitch(c, "default", where);
  if (const Label* earlier = open != nullptr ? std::exchange(open->otherwise, label) : nullptr)
    c.error(where, "this switch already has a default").note(earlier->where, "it is here");
  return label;
}

const Stmt* labeled(Checker& c, const Label* label, const Stmt* statement) {
  return makeStatement(c, Labeled{label, statement}, label->where);
}

const Stmt* gotoStatement(Checker& c, Name label) {
  return makeStatement(c, Goto{&useLabel(c, label)}, label.where);
}

const Label& useLabel(Checker& c, Name name) {
  Label& label = labelNamed(c, name);
  ++label.useCount;
  return label;
}

const Expr* labelAddress(Checker& c, Name name, SourceLocation where) {
  if (!c.function)
    return c.reject(where, "a label has an address only inside its function");
  std::vector<const Label*>& addressed = c.function->definition.addressedLabels;
  const Label* label = &useLabel(c, name);
  const std::size_t position = std::ranges::find(addressed, label) - addressed.begin();
  if (position == addressed.size())
    addressed.push_back(label);
  return c.constant(position + 1, c.types.pointerTo(c.types.voidType()), where);
}

const Stmt* computedGoto(Checker& c, const Expr* target, SourceLocation where) {
  target = valueOf(c, target);
  if (target->isValid() && !target->type.isPointer())
    target =
        c.reject(target->where, "'goto *' needs a label's address, not '{}'", spell(target->type));
  return makeStatement(c, ComputedGoto{convert(c, target, c.types.sizeType())}, where);
}

const Stmt* continueStatement(Checker& c, SourceLocation where) {
  if (c.function->loopDepth == 0)
    c.error(where, "'continue' is not inside a loop");
  return makeStatement(c, Continue{}, where);
}

const Stmt* breakStatement(Checker& c, SourceLocation where) {
  if (c.function->loopDepth == 0 && c.function->switches.empty())
    c.error(where, "'break' is not inside a loop or a switch");
  return makeStatement(c, Break{}, where);
}

const Stmt* returnStatement(Checker& c, const Expr* value, SourceLocation where) {
  const CType result = c.function->definition.signature.result;
  const std::string_view name = c.function->symbol->name;
  if (value == nullptr) {
    if (result.isValid() && !result.isVoid())
      c.warn("return-type", where, "'{}' should return a value", name);
  } else if (!result.isVoid()) {
    value = convertForAssignment(c, value, result, "in a return");
    checkReturned(c, *value);
  } else if (value = valueOf(c, value); value->isValid() && !value->type.isVoid()) {
    c.error(value->where, "'{}' is 'void', so it cannot return a value", name);
  }
  return makeStatement(c, Return{value}, where);
}

} // namespace brisk::c
