#include "analysis/alias.h"
#include "analysis/attributes/print.h"
#include "analysis/attributes/values/execution.h"
#include "analysis/attributes/values/liveness.h"
#include "tests/support/ir_text.h"

#include <algorithm>

using namespace brisk;

namespace {

struct Analysed {
  explicit Analysed(const std::string& text, std::optional<unsigned> stepLimit = {}) {
    module = parseText(context, "version 1\n" + text);
    facts.emplace(*module, stepLimit);
  }

  [[nodiscard]] Function& function(const char* name) const {
    return *module->find(name)->as<Function>();
  }
  [[nodiscard]] bool isShared(const char* name) const {
    return facts->isShared(module->find(name));
  }
  [[nodiscard]] Instruction& named(const char* owner, const char* name) const {
    const std::vector<Instruction*> all = function(owner).instructions();
    return **std::ranges::find(all, name, &Value::name);
  }

  Context context;
  std::unique_ptr<Module> module;
  std::optional<ProgramFacts> facts;
};

constexpr auto foreignCode = R"(
@kept = internal global i8 0
@measured = internal global [2 x i8] zeroinitializer
@given = internal global i8* zeroinitializer, at 0 @behind
@behind = internal global i8 0
@asInteger = internal global i8 0
@ticks = internal global i8 0
@step = internal global i8 1
@banked = internal global i8 0 segment "BANK1"
@placed = internal global i8 0 segment "BSS"
@named = global i8 0
declare void @unknown(i8**)
declare i16 @strlen(i8*)
declare void @qsort(i8*, i16, i16, i8*)

define internal void @tick() {
entry:
  %by = load i8, @step
  store @ticks, i8 %by
  return
}
define void @handler() {
entry:
  call void @tick()
  return
}
define internal i16 @compare(i8* %a, i8* %b) {
entry:
  store @kept, i8 1
  return i16 0
}
define i16 @main() {
entry:
  %length = call i16 @strlen(@measured)
  %sorted = load i8, @kept
  call void @qsort(@measured, i16 2, i16 1, @compare)
  call void @unknown(@given)
  %number = ptrtoint @asInteger
  return i16 %number
}
)";

/// A chain of functions that hand a pointer down and a count up. Every tenth calls back up the
/// chain, and each has a variable of its own and writes one that they all use.
std::string chainOf(int length) {
  std::string text = "@buffer = internal global [8 x i8] zeroinitializer\n"
                     "@total = internal global i16 0\n";
  for (int link = 0; link < length; ++link)
    text += fmt::format(
        R"(
@own{0} = internal global i16 0
define internal i16 @link{0}(i8* %place, i16 %count) {{
entry:
  %byte = load i8, %place
  %old = load i16, @own{0}
  store @own{0}, i16 %count
  store @total, i16 %old
  %more = ne %byte, 0
  branch %more, label %deeper, label %done
deeper:
  %next = and i16 %count, 63
  %below = call i16 @link{1}(%place, %next)
  {2}
  return i16 %below
done:
  return i16 %old
}}
)",
        link, (link + 1) % length,
        link % 10 == 9 ? fmt::format("%back = call i16 @link{}(%place, i16 1)", link - 5) : "");
  return text + "define i16 @main() {\nentry:\n  store @buffer, i8 1\n"
                "  %result = call i16 @link0(@buffer, i16 40)\n  return i16 %result\n}\n";
}

long updatesToSolve(int length) {
  Analysed program(chainOf(length));
  facts::Solver& solver = program.facts->solver();
  facts::solveValues(solver);
  facts::solveLiveness(solver);
  CHECK_FALSE(solver.gaveUp());
  CHECK(facts::settledRange(solver, program.named("main", "result")).unsignedMax() < 64);
  return solver.statistics().at("attribute updates");
}

} // namespace

TEST_CASE("objects are shared by the memory rules, and by nothing else", "[attributes]") {
  const Analysed program(foreignCode);
  for (const char* name : {"given", "behind", "asInteger", "ticks", "banked", "named"}) {
    CAPTURE(name);
    CHECK(program.isShared(name));
  }
  for (const char* name : {"kept", "measured", "step", "placed"}) {
    CAPTURE(name);
    CHECK_FALSE(program.isShared(name));
  }
}

TEST_CASE("callbacks run in their caller's context, and exports in any", "[attributes]") {
  const Analysed program(foreignCode);
  const ProgramFacts& facts = *program.facts;
  CHECK(facts.hasForeignCallers(program.function("compare")));
  CHECK_FALSE(facts.contexts(program.function("compare")).interrupt);
  CHECK_FALSE(facts.contexts(program.function("main")).interrupt);
  CHECK(facts.contexts(program.function("tick")).interrupt);
  CHECK_FALSE(facts.hasForeignCallers(program.function("tick")));

  const Instruction& sort = *program.named("main", "sorted").next();
  const Instruction& unknown = *sort.next();
  CHECK(facts.entered(sort) == std::vector{&program.function("compare")});
  CHECK(facts.entered(unknown) == std::vector{&program.function("handler")});
  CHECK(facts.mayWrite(sort, program.module->find("kept")));
  CHECK_FALSE(facts.mayWrite(unknown, program.module->find("kept")));
  CHECK(facts.mayWrite(unknown, program.module->find("behind")));
}

TEST_CASE("the step limit leaves only what is known", "[attributes]") {
  const Analysed program(foreignCode, 1);
  CHECK(program.isShared("kept"));
  CHECK(program.facts->contexts(program.function("compare")).interrupt);
  CHECK_FALSE(program.facts->hasForeignCallers(program.function("tick")));
}

TEST_CASE("accesses are told apart by field, index and origin", "[attributes]") {
  const Analysed program(R"(
%unit = type { [4 x i8], i8 }
%board = type { [3 x [5 x i8]], i8 }
@board = internal global %board zeroinitializer
@units = internal global [9 x %unit] zeroinitializer
@a = internal global [9 x i8] zeroinitializer
@b = internal global [9 x i8] zeroinitializer
define internal void @copy(i8* %to, i8* %from) {
entry:
  %source = load i8, %from
  %target = load i8, %to
  return
}
define i16 @main(i16 %i, i16 %j, i8 %k) {
entry:
  %items = getelementptr %unit, @units, %i, 0
  %itemAt = getelementptr inside [4 x i8], %items, 0, %j
  %item = load i8, %itemAt
  %flatAt = getelementptr i8, %items, %j
  %flat = load i8, %flatAt
  %countAt = getelementptr %unit, @units, %j, 1
  %count = load i8, %countAt
  %rowAt = getelementptr inside [3 x [5 x i8]], @board, 0, %i
  %cellAt = getelementptr [5 x i8], %rowAt, 0, %j
  %cell = load i8, %cellAt
  %corner = load i8, @board+14
  %turn = load i8, @board+15
  %k1 = add i8 %k, 1
  %wide = zext %k to i16
  %wide1 = zext %k1 to i16
  %hereAt = getelementptr i8, @a, %wide
  %nextAt = getelementptr i8, @a, %wide1
  %here = load i8, %hereAt
  %next = load i8, %nextAt
  %pair = load i16, %hereAt
  call void @copy(@a, @b)
  call void @copy(@b, @a)
  return i16 0
}
)");
  const Aliases aliases(*program.facts);
  const auto mayOverlap = [&](const char* owner, const char* a, const char* b) {
    return aliases.mayOverlap(program.named(owner, a), program.named(owner, b));
  };
  CHECK_FALSE(mayOverlap("main", "item", "count"));
  CHECK(mayOverlap("main", "flat", "count"));
  CHECK_FALSE(mayOverlap("main", "cell", "turn"));
  CHECK(mayOverlap("main", "cell", "corner"));
  CHECK_FALSE(mayOverlap("main", "here", "next"));
  CHECK(mayOverlap("main", "pair", "next"));
  CHECK_FALSE(mayOverlap("copy", "source", "target"));
}

TEST_CASE("the work of solving grows in step with the program", "[attributes]") {
  CHECK(updatesToSolve(5000) < 12 * updatesToSolve(500));
}
