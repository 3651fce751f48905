#include "frontend/check/bounds.h"

#include <algorithm>

namespace brisk::c {

namespace {

struct Subscript {
  [[nodiscard]] std::uint64_t count() const { return array->type.count().value_or(0); }
  [[nodiscard]] bool excludes(const mpz_class& value) const {
    // A last member of one element is the old way to write a flexible array.
    const bool mayBeLonger = count() == 0 || (count() == 1 && array->as<MemberAccess>() != nullptr);
    return value < 0 || (value >= count() && !mayBeLonger);
  }

  const Expr* place;
  const Expr* array;
  const Expr* index;
};

/// The subscripts of arrays that lead to the place, as `i` and `j` do to `a[i].b[j]`.
std::vector<Subscript> subscriptsOf(const Expr* place) {
  if (const auto* access = place->as<MemberAccess>())
    return subscriptsOf(access->record);
  const auto* dereference = place->as<Dereference>();
  const auto* offset = dereference != nullptr ? dereference->pointer->as<Offset>() : nullptr;
  const Expr* array = offset != nullptr ? decayedArray(*offset->pointer) : nullptr;
  if (array == nullptr)
    return {};
  std::vector<Subscript> all = subscriptsOf(array);
  if (offset->isSubscript)
    all.push_back({place, array, offset->index});
  return all;
}

const Symbol* variableAt(const Expr& place) {
  const auto* reference = place.as<Reference>();
  return reference != nullptr ? reference->symbol : nullptr;
}

/// The constant by which the value exceeds the variable's, or an `Update`'s old value.
std::optional<mpz_class> excessOver(const Symbol& variable, const Expr& value) {
  if (const auto* conversion = value.as<Conversion>();
      conversion != nullptr && !conversion->isExplicit)
    return excessOver(variable, *conversion->operand);
  if (const auto* read = value.as<Read>(); read != nullptr && variableAt(*read->place) == &variable)
    return 0;
  if (const auto* held = value.as<Placeholder>(); held != nullptr && *held == Placeholder::OldValue)
    return 0;
  const auto* sum = value.as<Binary>();
  if (sum == nullptr || (sum->op != Op::Add && sum->op != Op::Sub) ||
      sum->right->integerValue() == nullptr)
    return std::nullopt;
  const mpz_class addend = *sum->right->integerValue() * (sum->op == Op::Add ? 1 : -1);
  return excessOver(variable, *sum->left).transform([&](const mpz_class& excess) -> mpz_class {
    return excess + addend;
  });
}

/// The constant that the statement ends by giving the variable, or null.
const mpz_class* startOf(const Symbol& variable, const Stmt& start) {
  if (const auto* block = std::get_if<Compound>(&start.node))
    return block->statements.empty() ? nullptr : startOf(variable, *block->statements.back());
  if (const auto* declaration = std::get_if<Initialize>(&start.node);
      declaration != nullptr && declaration->object == &variable && variable.initializer &&
      variable.initializer->elements.size() == 1)
    return variable.initializer->elements.front().value->integerValue();
  const auto* statement = std::get_if<Evaluate>(&start.node);
  const auto* assignment = statement != nullptr ? statement->expression->as<Assignment>() : nullptr;
  return assignment != nullptr && variableAt(*assignment->target) == &variable
             ? assignment->value->integerValue()
             : nullptr;
}

struct Counter {
  const Symbol* variable;
  mpz_class first, last;
};

/// Of a loop that steps a variable from one constant towards another.
std::optional<Counter> counterOf(const Stmt& start, const Loop& loop) {
  const auto* test = loop.condition != nullptr ? loop.condition->as<Binary>() : nullptr;
  const auto* step = loop.step != nullptr ? loop.step->as<Update>() : nullptr;
  const Symbol* variable = step != nullptr ? variableAt(*step->target) : nullptr;
  if (test == nullptr || !isComparison(test->op) || variable == nullptr ||
      test->right->integerValue() == nullptr || excessOver(*variable, *test->left) != 0)
    return std::nullopt;
  const mpz_class* first = startOf(*variable, start);
  const mpz_class stride = excessOver(*variable, *step->result).value_or(0);
  if (first == nullptr || stride == 0 || !test->left->type.holds(*first))
    return std::nullopt;
  const Op op = toUnsigned(test->op);
  const bool isStrict = op == (stride > 0 ? Op::ULt : Op::UGt);
  if (!isStrict && op != (stride > 0 ? Op::ULe : Op::UGe))
    return std::nullopt;
  const mpz_class distance =
      (*test->right->integerValue() - *first) * sgn(stride) - (isStrict ? 1 : 0);
  const mpz_class last = *first + distance / abs(stride) * stride;
  if (distance < 0 || !variable->type.holds(last))
    return std::nullopt;
  return Counter{variable, *first, last};
}

/// Finds the subscripts that a loop's body uses on every trip.
class BodyScan {
public:
  explicit BodyScan(const Symbol& counter) : counter_(counter) {}

  /// False if the body may cut the loop short or move its counter.
  bool scan(const Stmt& statement, bool isCertain) {
    if (const auto* evaluation = std::get_if<Evaluate>(&statement.node))
      return scan(*evaluation->expression, isCertain);
    if (const auto* choice = std::get_if<If>(&statement.node)) {
      if (!scan(*choice->condition, isCertain))
        return false;
      isCertain = false;
    } else if (const auto* declaration = std::get_if<Initialize>(&statement.node)) {
      const std::optional<Initializer>& initializer = declaration->object->initializer;
      return initializer && std::ranges::all_of(initializer->elements, [&](const auto& element) {
               return scan(*element.value, isCertain);
             });
    } else if (!std::holds_alternative<Compound>(statement.node)) {
      return false;
    }
    return std::ranges::all_of(statement.children(),
                               [&](const Stmt* inner) { return scan(*inner, isCertain); });
  }

  std::vector<Subscript> subscripts;

private:
  bool scan(const Expr& value, bool isCertain) {
    if (const auto* read = value.as<Read>(); read != nullptr && variableAt(*read->place) != nullptr)
      return true;
    if (variableAt(value) == &counter_ || value.as<Assembly>() != nullptr ||
        (value.as<Call>() != nullptr && counter_.kind != SymbolKind::Automatic))
      return false;
    const std::vector<const Expr*> operands = value.operands();
    if (isCertain && (value.as<Read>() != nullptr || value.as<Assignment>() != nullptr ||
                      value.as<Update>() != nullptr))
      subscripts.append_range(subscriptsOf(operands.front()));
    const bool chooses = value.as<Logical>() != nullptr || value.as<Conditional>() != nullptr;
    return std::ranges::all_of(operands, [&](const Expr* operand) {
      return scan(*operand, isCertain && (!chooses || operand == operands.front()));
    });
  }

  const Symbol& counter_;
};

} // namespace

void checkBounds(Checker& c, const Expr& place) {
  for (const Subscript& subscript : subscriptsOf(&place))
    if (const mpz_class* index = subscript.index->integerValue();
        index != nullptr && subscript.excludes(*index))
      c.warnIfRun("array-bounds", subscript.place->where,
                  "index {} is outside an array of {} elements", index->get_str(),
                  subscript.count());
}

void checkOverrun(Checker& c, const Stmt& start, const Loop& loop) {
  const std::optional<Counter> counter = counterOf(start, loop);
  if (!counter)
    return;
  BodyScan body(*counter->variable);
  if (!body.scan(*loop.body, true))
    return;
  for (const Subscript& subscript : body.subscripts) {
    const auto excess = excessOver(*counter->variable, *subscript.index);
    // The rows of an array of arrays may be walked as one.
    if (!excess || subscript.array->as<Dereference>() != nullptr)
      continue;
    for (const mpz_class& value : {counter->first, counter->last})
      if (const mpz_class index = value + *excess; subscript.excludes(index))
        return c.warn("array-bounds", subscript.place->where,
                      "when '{}' is {}, index {} is outside an array of {} elements",
                      counter->variable->name, value.get_str(), index.get_str(), subscript.count());
  }
}

} // namespace brisk::c
