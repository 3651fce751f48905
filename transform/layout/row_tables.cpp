#include "analysis/program_facts.h"
#include "analysis/subscripts.h"
#include "transform/layout/passes.h"
#include "transform/layout/saving.h"
#include "transform/utils/counters.h"
#include "transform/utils/data.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {
namespace {

using namespace layout;

constexpr std::int64_t mostRows = 256;
/// Cycles to fetch a row's address, and to add a base to a product instead. With no column to add,
/// the product's low byte serves as the index.
constexpr int lookUpCycles = 14;
constexpr int addBaseCycles = 12;
constexpr int addPageCycles = 7;
/// The cycles that a byte of table must save in one run of the program.
constexpr double cyclesPerByte = 8;

/// An access to `base + row * scale + rest`.
struct RowAccess {
  Use use;
  Term row;
  Sum rest;
};

struct Table {
  Value* base;
  std::int64_t scale;
  std::int64_t rows = 0;
  std::vector<RowAccess> accesses;
  double saving = 0;
};

/// A block of no bytes may lie past the last row.
bool isSureToHappen(const facts::Access& access) {
  const Op op = access.instruction->op();
  return op == Op::Load || op == Op::Store ||
         (access.content == facts::Content::Text && !access.writes);
}

/// The length of the array, if `index` is its first subscript on the way to `pointer`. Whatever the
/// column, the row's own address stays inside the array.
std::optional<std::int64_t> rowsSelectedBy(const Value* index, const Value* pointer) {
  for (const Instruction* gep = match(pointer, Op::Gep); gep != nullptr;
       gep = match(gep->operand(0), Op::Gep)) {
    const auto* array = gep->operand(0)->as<Variable>();
    const Type type = gep->elementType();
    if (array != nullptr && type.isArray() && gep->operandCount() > 2 && isZero(gep->operand(1)) &&
        gep->operand(2) == index && sizeOfObject(array) == type.size())
      return type.size() / type.element().size();
  }
  return std::nullopt;
}

class TableFinder {
public:
  TableFinder(const Profile& profile, AnalysisCache& analyses)
      : profile_(profile), sums_(analyses, SumFinder::Products::Kept) {}

  void add(Use use) {
    const Block* block = use.user->as<Instruction>()->block();
    const Route route = sums_.routeOf(use.user->operand(use.index), block, true);
    if (!route.base->is<Variable>() && !route.base->is<Number>())
      return;
    Sum rest{route.offset.constant};
    for (const Term& term : route.offset.terms)
      rest.add(term.scale == 1 ? sums_.sumOf(term.value, block) : Sum{0, {term}}, 1);
    if (rest.terms.empty())
      return;
    Term row = std::ranges::max(rest.terms, {}, &Term::scale);
    rest.add({0, {row}}, -1);
    if (const auto rows = rowsSelectedBy(row.value, use.user->operand(use.index)))
      row = {row.value, row.scale, std::max<std::int64_t>(row.min, 0), std::min(row.max, *rows)};
    // A loop's counter is better served by stepping a pointer.
    if (row.scale < 2 || !confine(row, rest, route.base) || isCounter(row.value))
      return;

    const auto [number, isNew] = numbers_.try_emplace({route.base, row.scale}, tables.size());
    if (isNew)
      tables.push_back({route.base, row.scale});
    Table& table = tables[number->second];
    table.rows = std::max(table.rows, row.max + 1);
    if (std::ranges::none_of(table.accesses,
                             [&](const RowAccess& other) { return other.row.value == row.value; }))
      table.saving += runsOf(row, block) *
                      (cyclesToScale(row.scale, 2) +
                       (rest.terms.empty() ? addPageCycles : addBaseCycles) - lookUpCycles);
    table.accesses.push_back({use, row, std::move(rest)});
  }

  std::vector<Table> tables;

private:
  /// Bounds the row by the object. False unless it indexes a table, and needs more than a byte.
  static bool confine(Term& row, const Sum& rest, const Value* base) {
    const auto* variable = base->as<Variable>();
    if (variable != nullptr && variable->isDefined() && variable->segment.empty()) {
      const std::int64_t size = variable->valueType().size();
      row.min = std::max(row.min, ceilingDivide(-rest.high(), row.scale));
      row.max = std::min(row.max, floorDivide(size - 1 - rest.low(), row.scale));
    }
    return row.min >= 0 && row.max < mostRows && row.high() > 255;
  }

  /// The product is computed where the row changes, if that is less often than it is used.
  [[nodiscard]] double runsOf(const Term& row, const Block* use) const {
    const auto* source = sourceOf(row.value)->as<Instruction>();
    return std::min(
        profile_.weightOf(use),
        profile_.weightOf(source != nullptr ? source->block() : use->function().entry()));
  }

  const Profile& profile_;
  SumFinder sums_;
  std::map<std::pair<const Value*, std::int64_t>, std::size_t> numbers_;
};

Variable* makeTable(const Table& table, Module& module) {
  Context& context = module.context();
  auto* object = table.base->as<Variable>();
  Variable* variable = module.addVariable((object != nullptr ? object->name() : "fixed") + ".rows",
                                          context.types.array(context.bytePointer(), table.rows));
  variable->setReadOnly();
  std::vector<std::uint8_t> bytes;
  for (std::int64_t row = 0; object == nullptr && row < table.rows; ++row) {
    const std::uint64_t address = table.base->as<Number>()->toUnsigned() + row * table.scale;
    bytes.insert(bytes.end(), {std::uint8_t(address), std::uint8_t(address >> 8)});
  }
  variable->define(std::move(bytes));
  for (unsigned row = 0; object != nullptr && row < table.rows; ++row)
    variable->addRelocation({2 * row}, object->at(row * table.scale));
  return variable;
}

void useTable(const RowAccess& access, Variable& table) {
  Builder builder(*access.use.user->as<Instruction>());
  const Type pointer = builder.context().bytePointer();
  Value* index = builder.resize(builder.resize(access.row.value, 8), 16);
  Instruction* start = loadPrivate(builder, pointer, builder.gep(pointer, &table, {index}));
  const bool isNear = access.rest.low() >= 0 && access.rest.high() <= 255;
  Value* rest = builder.resize(access.rest.emit(builder, isNear ? 8 : 16), 16);
  access.use.user->setOperand(access.use.index, builder.offset(start, rest));
}

} // namespace

Changed addRowTables(Module& module, PassContext& context) {
  const Profile profile(module, context);
  TableFinder finder(profile, context.analyses);
  for (const Function* function : module.definedFunctions())
    for (Instruction* instruction : function->instructions())
      for (const facts::Access& access : facts::accessesOf(*instruction))
        if (const auto operands = instruction->operands(); isSureToHappen(access))
          finder.add(
              {instruction, static_cast<unsigned>(std::ranges::find(operands, access.pointer) -
                                                  operands.begin())});

  std::ranges::stable_sort(finder.tables, std::greater{},
                           [](const Table& table) { return table.saving / table.rows; });
  auto changed = Changed::No;
  for (const Table& table : finder.tables) {
    const long size = 2 * table.rows;
    if (table.saving < cyclesPerByte * size || size > context.growthBudget)
      continue;
    context.growthBudget -= size;
    Variable* variable = makeTable(table, module);
    for (const RowAccess& access : table.accesses)
      useTable(access, *variable);
    context.diagnostics.remark(locationOf(table.accesses.front().use.user),
                               "a table of {} row addresses replaces multiplying by {}", table.rows,
                               table.scale);
    context.count("row tables");
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace brisk
