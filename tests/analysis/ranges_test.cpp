#include "analysis/demanded_bits.h"
#include "analysis/ranges.h"
#include "tests/support/ir_text.h"

#include <algorithm>

using namespace brisk;

namespace {

/// The function `@f` of a module in text form, and its analyses.
class WithRanges {
public:
  explicit WithRanges(const std::string& text)
      : module_(parseText(context_, "version 1\n" + text)),
        function_(*module_->find("f")->as<Function>()), dominators_(function_),
        ranges_(function_, dominators_) {}

  [[nodiscard]] std::string range(std::string_view name) const {
    return spell(ranges_.of(value(name)));
  }
  [[nodiscard]] std::string range(std::string_view name, std::string_view where) const {
    return spell(ranges_.at(value(name), block(where)));
  }
  [[nodiscard]] bool isReached(std::string_view name) const {
    return ranges_.isReached(block(name));
  }
  [[nodiscard]] std::uint64_t demanded(std::string_view name) const {
    return DemandedBits(function_).of(value(name));
  }

private:
  static std::string spell(const Range& range) {
    const auto bounds = range.toBounds();
    return bounds            ? fmt::format("{}..{}", bounds->min, bounds->max)
           : range.isEmpty() ? "none"
                             : "any";
  }
  [[nodiscard]] const Block* block(std::string_view name) const {
    const std::vector<Block*> blocks = function_.blocks();
    const auto found = std::ranges::find(blocks, name, &Block::name);
    REQUIRE(found != blocks.end());
    return *found;
  }
  [[nodiscard]] const Value* value(std::string_view name) const {
    std::vector<const Value*> all(std::from_range, function_.arguments());
    all.append_range(function_.instructions());
    const auto found = std::ranges::find(all, name, &Value::name);
    REQUIRE(found != all.end());
    return *found;
  }

  Context context_;
  std::unique_ptr<Module> module_;
  Function& function_;
  Dominators dominators_;
  Ranges ranges_;
};

std::string counterRange(int start, int step, std::string_view test) {
  return WithRanges(fmt::format(R"(define void @f(i16 %n bounds(0, 100)) {{
    entry:
      jump label %loop
    loop:
      %i = phi i16 [{}, %entry], [%next, %loop]
      %next = add i16 %i, {}
      %more = {}
      branch %more, label %loop, label %done
    done:
      return
  }})",
                                start, step, test))
      .range("i");
}

} // namespace

TEST_CASE("a counter is bounded by its exit test") {
  CHECK(counterRange(0, 1, "slt i16 %next, 1000") == "0..999");
  CHECK(counterRange(0, 1, "slt i16 %next, %n") == "0..99");
  CHECK(counterRange(0, 1, "ne i16 %next, 256") == "0..255");
  CHECK(counterRange(0, 2, "ne i16 %next, 40") == "0..38");
  CHECK(counterRange(200, -1, "ne i16 %i, 0") == "0..200");
  CHECK(counterRange(39, -1, "sgt i16 %next, -1") == "0..39");
  CHECK(counterRange(0, 3, "ne i16 %next, 40") == "any");
}

TEST_CASE("branches bound a value and its sources where they lead") {
  const WithRanges analysed(R"(define void @f(i8 %c) {
    entry:
      %wide = zext i8 %c to i16
      %digit = add i16 %wide, -48
      %isDigit = ult i16 %digit, 10
      branch %isDigit, label %yes, label %done
    yes:
      %isHigh = ugt i8 %c, 57
      branch %isHigh, label %never, label %done
    never:
      jump label %done
    done:
      return
  })");
  CHECK(analysed.range("c", "yes") == "48..57");
  CHECK(analysed.range("c", "done") == "any");
  CHECK(analysed.range("digit") == "-48..207");
  CHECK(!analysed.isReached("never"));
}

TEST_CASE("a load from a constant table holds the entries that it can select") {
  const WithRanges analysed(R"(@table = internal constant [2 x [2 x i16]] [7, 1000, 9, 2000]
  define void @f(i16 %row) {
    entry:
      %first = getelementptr [2 x i16], @table, %row, 0
      %small = load i16, %first
      %either = getelementptr i16, @table, %row
      %any = load i16, %either
      return
  })");
  CHECK(analysed.range("small") == "7..9");
  CHECK(analysed.range("any") == "7..2000");
}

TEST_CASE("demand flows back through shifts, masks and carries") {
  const WithRanges analysed(R"(define i8 @f(i16 %a, i16 %b) {
    entry:
      %sum = add i16 %a, 3
      %mixed = xor i16 %sum, %b
      %high = lshr i16 %mixed, 4
      %masked = and i16 %high, 15
      %low = trunc i16 %masked to i8
      return i8 %low
  })");
  CHECK(analysed.demanded("b") == 0xf0);
  CHECK(analysed.demanded("a") == 0xff);
}
