#include "analysis/cache.h"
#include "analysis/fingerprint.h"
#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"
#include "tests/support/ir_text.h"

#include <array>
#include <functional>
#include <ranges>

using namespace brisk;

namespace {

struct Cached {
  Context context;
  std::unique_ptr<Module> module = parseText(context, R"(version 1
@level = internal global i8 0
define i8 @main(i8 %x) {
entry:
  %low = and i8 %x, 7
  store @level, i8 %low
  return i8 %low
}
)");
  Function& main = *module->find("main")->as<Function>();
  Instruction& low = *main.entry()->first();
  AnalysisCache analyses;
};

} // namespace

TEST_CASE_METHOD(Cached, "analyses are kept until the function changes", "[cache]") {
  main.compact();
  const auto first = analyses.of(main);
  CHECK(first->ranges().of(&low).unsignedMax() == 7);
  main.compact();
  CHECK(analyses.of(main) == first);

  low.setOperand(1, context.integer(8, 15));
  CHECK(analyses.of(main)->ranges().of(&low).unsignedMax() == 15);
  main.argument(0)->setBounds(Bounds{0, 3});
  CHECK(analyses.of(main)->ranges().of(&low).unsignedMax() == 3);
}

TEST_CASE_METHOD(Cached, "every kind of edit advances the revision", "[cache]") {
  Variable& level = *module->find("level")->as<Variable>();
  Instruction& store = *low.next();
  const Type word = context.types.integer(16);
  const std::vector<std::function<void()>> edits{
      [&] { low.setOp(Op::Or); },
      [&] { low.setType(word); },
      [&] { low.setElementType(word); },
      [&] { low.setBounds(Bounds{1, 2}); },
      [&] { low.addOperand(main.argument(0)); },
      [&] { low.removeOperand(2); },
      [&] { low.addBlock(main.entry()); },
      [&] { store.set(Flag::Private); },
      [&] { store.moveBefore(low); },
      [&] { level.setReadOnly(); },
      [&] { store.setOperand(0, level.at(1)); },
      [&] { level.define({7}); },
      [&] { level.setType(context.types.pointer(word)); },
      [&] { store.erase(); },
      [&] { main.argument(0)->setType(word); },
      [&] { main.addArgument(word); },
      [&] { main.removeArgument(1); },
      [&] { main.addBlock(); },
      [&] { main.orderBlocks(std::array{1U, 0U}); },
      [&] { main.compact(); },
      [&] { main.eraseBody(); }};
  for (const auto& [number, edit] : std::views::enumerate(edits)) {
    const std::uint64_t before = main.revision();
    edit();
    CAPTURE(number);
    CHECK(main.revision() > before);
  }
}

TEST_CASE_METHOD(Cached, "a copy in an instruction's place is a change", "[cache]") {
  const auto first = analyses.of(main);
  const Fingerprint before = fingerprintOf(main);
  Instruction* copy = main.duplicate(low);
  copy->moveBefore(low);
  low.replaceWith(copy);
  main.compact();
  CHECK(fingerprintOf(main) == before);
  CHECK(analyses.of(main) != first);
}

TEST_CASE_METHOD(Cached, "whole-program facts follow the declarations", "[cache]") {
  Global& level = *module->find("level");
  CHECK_FALSE(analyses.factsOf(*module).isShared(&level));
  level.linkage = Linkage::Exported;
  CHECK(analyses.factsOf(*module).isShared(&level));
}
