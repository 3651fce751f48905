#include "tests/transform/random_loops.h"

#include <fmt/core.h>

#include <random>
#include <vector>

namespace brisk {

namespace {

constexpr unsigned kernels = 4;

/// Every subscript is a counter below 600 plus at most 8.
constexpr std::string_view prologue = R"(
#define SCREEN ((unsigned char *)0xC000)
static unsigned char a[610], b[610], tiny[50], grid[12][50];
static int words[610];
static struct { unsigned char tag; int value; } records[610];
static const unsigned char table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static unsigned total, hidden;
static volatile unsigned zero;
static void note(unsigned value) { total = total * 3 + value; }
)";

constexpr std::string_view epilogue = R"(
  for (i = 0; i < 610; ++i)
    note(a[i] + b[i] + words[i] + records[i].tag + records[i].value + SCREEN[i]);
  for (i = 0; i < 50; ++i)
    note(tiny[i] + grid[i % 12][i]);
  note(hidden);
  return (total ^ total >> 8) & 255;
}
)";

class Writer {
public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string program() {
    std::string text(prologue);
    std::string calls;
    for (unsigned index = 0; index < kernels; ++index) {
      text += fmt::format("static void kernel{}(unsigned char *p, unsigned char *q, int mode) {{\n"
                          "  unsigned sum = 0; unsigned long wide = 1;\n{}"
                          "  note(sum); note(wide); note(wide >> 16);\n}}\n",
                          index, below(4) == 0 ? nest() : loop("i", 600));
      for (unsigned call = below(2); call < 2; ++call) {
        const std::string first = pick({"a", "b", "SCREEN", "a + 1"});
        const std::string second = pick({"a", "b", "b + 1", "SCREEN"});
        calls += fmt::format("  for (i = 0; i < 2 + zero; ++i) kernel{}({}, {}, i);\n", index,
                             first, second);
      }
    }
    return text +
           "int main(void) {\n  int i;\n  for (i = 0; i < 610; ++i) {\n"
           "    a[i] = i * 7 + zero; b[i] = i ^ i >> 3; words[i] = i * 99; SCREEN[i] = i;\n  }\n" +
           calls + std::string(epilogue);
  }

private:
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

  std::string number(unsigned value) {
    return fmt::format(fmt::runtime(pick({"{}", "{}", "({} + zero)", "(({} + zero) & 1023)"})),
                       value);
  }

  std::string nest() {
    const std::string inner =
        loop("j", 50,
             pick({"sum += grid[i][j];", "grid[i][j] = 7;", "p[i * 40 + j] ^= grid[i][j];",
                   "sum += j < i;", "grid[i][q[j] & 31] += j;"}));
    return loop("i", 12, inner);
  }

  /// Moving it twice in an iteration would take it out of its array.
  static bool movesCursor(const std::string& code) {
    return code.find("*cursor++") != std::string::npos;
  }

  /// `@` stands for the counter.
  std::string statement(unsigned limit) {
    const auto place = [&] {
      std::vector<std::string> arrays{
          "a[#]",     "b[#]",      "p[#]",           "q[#]",
          "words[#]", "SCREEN[#]", "records[#].tag", "records[#].value"};
      std::string text = pick(arrays);
      const std::string index =
          pick({"@", "@", "@", "@ + 1", "@ + 2", "@ + 8", "@ >> 3", "599 - @"});
      return limit <= 50 && below(6) == 0 ? "tiny[@]" : text.replace(text.find('#'), 1, index);
    };
    const std::string first = place();
    const std::string second = place();
    return pick({first + " = " + second + ";",
                 first + " = " + second + ";",
                 first + " = 0;",
                 first + " = mode;",
                 first + " += @;",
                 "sum += " + first + ";",
                 "sum = sum * 5 + " + first + ";",
                 "sum += @;",
                 "sum += @ * @;",
                 "wide += (unsigned long)@ * @;",
                 "hidden += " + first + ";",
                 "sum ^= table[@ & 7];",
                 "sum += 1 << (@ & 7);",
                 "if (" + first + " == 77) break;",
                 "if (" + first + " & 1) " + second + " ^= 3;",
                 "if (mode) sum += 3; else " + first + "++;",
                 "if (@ > 20) sum += @ * 40;",
                 "note(@);",
                 "*cursor++ = " + first + ";",
                 "sum += *cursor++;"});
  }

  std::string loop(const std::string& counter, unsigned limit, std::string body = {}) {
    const unsigned top =
        1 + below(std::min(limit, std::vector{6U, 40U, 255U, 600U, 600U}[below(5)]) - 1);
    const unsigned high = limit > 512 && below(6) == 0 ? 256 << below(2) : top;
    const unsigned low = below(3) == 0 ? below(high + 1) : 0;
    const unsigned stride = std::vector{1U, 1U, 1U, 1U, 2U, 3U, 4U, 40U}[below(8)];
    std::vector<std::string> types{"int", "int", "unsigned", "long"};
    if (high + stride < 256)
      types.insert(types.end(), 3, "unsigned char");
    if (high + stride < 128)
      types.emplace_back("signed char");
    const std::string type = pick(types);
    for (unsigned count = (body.empty() ? 1 : 0) + below(3); count != 0; --count)
      if (const std::string next = statement(limit); !movesCursor(next) || !movesCursor(body))
        body += " " + next;

    const std::string from = number(low);
    const std::string to = number(high);
    const std::string step = below(6) == 0 ? number(stride) : std::to_string(stride);
    std::vector<std::string> forms{"for (@ = {0}; @ < ({4}){1}; @ += {2}) {{ {3} }}",
                                   "for (@ = {0}; @ <= ({4}){1}; @ += {2}) {{ {3} }}",
                                   "@ = {0}; do {{ {3} @ += {2}; }} while (@ < ({4}){1});",
                                   "for (@ = {1}; @ != {0}; --@) {{ {3} }}",
                                   "@ = {1}; while (@-- > {0}) {{ {3} }}",
                                   "for (@ = {0}; @ != {1}; ++@) {{ {3} }}",
                                   "for (@ = {0}; q[@] != 200 && @ < {1}; ++@) {{ {3} }}",
                                   "{{ unsigned char *walk = p + {0}, *end = p + {1};"
                                   " for (@ = {0}; walk < end; walk += {2}, @ += {2}) {{ sum += "
                                   "*walk; {3} }} note(walk - p); }}",
                                   "{{ int *walk = words + {1}; for (@ = {1}; walk != words + {0}; "
                                   "--@) {{ *--walk ^= sum; {3} }} }}"};
    if (!type.starts_with("unsigned"))
      forms.emplace_back("for (@ = {1}; @ >= ({4}){0}; @ -= {2}) {{ {3} }}");
    std::string text =
        fmt::format("  {{ {} @; unsigned char *cursor = {};\n    ", type, pick({"a", "q"}));
    text += fmt::format(fmt::runtime(pick(forms)), from, to, step, body, type);
    text += pick({"", "", " note(@);", " note(*cursor);"}) + " }\n";
    for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@'))
      text.replace(at, 1, counter);
    return text;
  }

  std::mt19937 random_;
};

} // namespace

std::string randomLoops(unsigned seed) { return Writer(seed).program(); }

} // namespace brisk
