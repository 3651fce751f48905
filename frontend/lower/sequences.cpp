#include "frontend/lower/sequences.h"

#include "frontend/lower/assembly.h"
#include "frontend/lower/expressions.h"

namespace brisk::c {

namespace {

using SequenceItem = std::variant<const Label*, const Expr*, const Stmt*>;

void flatten(const Expr& expression, std::vector<SequenceItem>& items) {
  if (expression.as<Comma>() == nullptr &&
      (!expression.type.isVoid() || expression.as<Conversion>() == nullptr)) {
    items.emplace_back(&expression);
    return;
  }
  for (const Expr* operand : expression.operands())
    flatten(*operand, items);
}

void flatten(const Stmt& statement, std::vector<SequenceItem>& items) {
  if (const auto* evaluate = std::get_if<Evaluate>(&statement.node))
    return flatten(*evaluate->expression, items);
  if (const auto* labeled = std::get_if<Labeled>(&statement.node)) {
    items.emplace_back(labeled->label);
  } else if (!std::holds_alternative<Compound>(statement.node)) {
    items.emplace_back(&statement);
    return;
  }
  for (const Stmt* inner : statement.children())
    flatten(*inner, items);
}

const Expr* expressionOf(const SequenceItem& item) {
  const auto* expression = std::get_if<const Expr*>(&item);
  return expression != nullptr ? *expression : nullptr;
}

const Assembly* assemblyOf(const SequenceItem& item) {
  return expressionOf(item) != nullptr ? expressionOf(item)->as<Assembly>() : nullptr;
}

void extend(std::vector<RunPart>& run, const Assembly& assembly) {
  for (const auto& part : assembly.parts) {
    if (const auto* line = std::get_if<AssemblyLine>(&part))
      run.emplace_back(line);
    else
      run.emplace_back(std::get<const Label*>(part));
  }
}

/// Returns the value of the last item that has one.
Value* lowerItems(FunctionState& f, std::span<const SequenceItem> items,
                  const LowerStatement& lowerOther) {
  const Located located(f.builder, f.builder.location);
  Value* last = nullptr;
  std::vector<RunPart> run;
  const auto endRun = [&] {
    if (!run.empty())
      lowerAssembly(f, std::exchange(run, {}));
  };
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Expr* expression = expressionOf(items[index]);
    if (const auto* label = std::get_if<const Label*>(&items[index])) {
      run.emplace_back(*label);
    } else if (const Assembly* assembly = assemblyOf(items[index])) {
      if (index == 0 || assemblyOf(items[index - 1]) == nullptr)
        f.builder.location = expression->where;
      extend(run, *assembly);
    } else if (endRun(); expression == nullptr) {
      lowerOther(*std::get<const Stmt*>(items[index]));
    } else {
      last = valueOf(f, *expression);
      // cc65 leaves an expression's value in the registers, where assembly may pick it up.
      if (expression->type.isScalar() && index + 1 < items.size() &&
          assemblyOf(items[index + 1]) != nullptr)
        f.registers.set(last, expression->type);
    }
  }
  endRun();
  return last;
}

} // namespace

void lowerSequence(FunctionState& f, const Stmt& statement, const LowerStatement& lowerOther) {
  std::vector<SequenceItem> items;
  flatten(statement, items);
  lowerItems(f, items, lowerOther);
}

Value* valueOfSequence(FunctionState& f, const Expr& expression) {
  std::vector<SequenceItem> items;
  flatten(expression, items);
  Value* last = lowerItems(f, items, nullptr);
  return expression.type.isVoid() ? nullptr : last;
}

} // namespace brisk::c
