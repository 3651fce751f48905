// Assembly that saves and rewrites return addresses, by each way of linking.
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;
using test::Workspace;

namespace {

/// `mark` keeps its return address, and `go_back` returns there if there is one. Both take the
/// place to keep it in.
constexpr auto byIndexing = R"(
        .importzp ptr1
        .export _mark, _go_back
_mark:  sta ptr1
        stx ptr1+1
        tsx
        ldy #0
        lda $0101,x
        sta (ptr1),y
        iny
        lda $0102,x
        sta (ptr1),y
        rts
_go_back:
        sta ptr1
        stx ptr1+1
        tsx
        ldy #1
        lda (ptr1),y
        beq first
        sta $0102,x
        dey
        lda (ptr1),y
        sta $0101,x
first:  rts
)";

constexpr auto byPulling = R"(
        .importzp ptr1
        .export _mark, _go_back
_mark:  sta ptr1
        stx ptr1+1
        ldy #0
        pla
        sta (ptr1),y
        iny
        pla
        sta (ptr1),y
leave:  pha
        dey
        lda (ptr1),y
        pha
first:  rts
_go_back:
        sta ptr1
        stx ptr1+1
        ldy #1
        lda (ptr1),y
        beq first
        pla
        pla
        lda (ptr1),y
        jmp leave
)";

/// `go_back` restores both stacks, and returns from `remember` again.
constexpr auto ownSetjmp = R"(
        .importzp sreg
        .export _remember, _go_back
kept:   .res 5
_remember:
        tsx
        stx kept
        lda $0101,x
        sta kept+1
        lda $0102,x
        sta kept+2
        lda sreg-2
        sta kept+3
        lda sreg-1
        sta kept+4
        rts
_go_back:
        ldx kept
        txs
        lda kept+1
        sta $0101,x
        lda kept+2
        sta $0102,x
        lda kept+3
        sta sreg-2
        lda kept+4
        sta sreg-1
        rts
)";

/// Builds `a.c` with `jump.s` at each level, for brisk65's link and for the stock ld65.
void checkOutput(Workspace& workspace, std::string_view expected) {
  workspace.succeed("ca65 jump.s");
  for (const std::string_view level : {"-O0", "-O2", "-O3", "-Oz"}) {
    CAPTURE(level);
    const std::string compile = fmt::format("brisk65 -t sim6502 --verify {} ", level);
    workspace.succeed(compile + "-o whole a.c jump.o");
    CHECK(workspace.succeed("sim65 whole") == expected);
    workspace.succeed(compile + "-c a.c");
    workspace.succeed("ld65 -t sim6502 -o apart a.o jump.o sim6502.lib");
    CHECK(workspace.succeed("sim65 apart") == expected);
  }
}

} // namespace

TEST_CASE("assembly may resume a function where an earlier call stopped", "[resumption]") {
  Workspace workspace({{"jump.s", GENERATE(byIndexing, byPulling)}, {"a.c", R"(
    #include <stdio.h>
    void mark(void** place);
    void go_back(void** place);
    #define YIELD(value) do { isResumed = 0; mark(&place); if (!isResumed) return value; } while (0)
    static void* place;
    static int total;
    static void set(int n) { total = n; }
    static int get(void) { return total; }
    static int next(int step) {
      char isResumed = 1;
      go_back(&place);
      set(step * 100);
      YIELD(step * 3);
      for (;;) {
        set(get() + step * 3);
        YIELD(get());
      }
    }
    int main(void) {
      printf("%d ", next(1));
      set(7);
      for (int i = 2; i < 5; ++i) printf("%d ", next(i));
    })"}});
  checkOutput(workspace, "3 13 22 34 ");
}

TEST_CASE("no shape of call gives a resumed function away", "[resumption]") {
  // The routines have different types, one is called through a pointer, and no return follows.
  Workspace workspace({{"jump.s", byIndexing}, {"a.c", R"(
    #include <stdio.h>
    char mark(unsigned place);
    int go_back(void** place);
    int (*volatile hook)(void**) = go_back;
    static void* place;
    static const unsigned char steps[] = {3, 5, 7};
    static unsigned char sum(const unsigned char* row) { return row[0] + row[2]; }
    int next(int step, long wide, unsigned char last) {
      struct { char isFresh, other; } state = {0, 9};
      unsigned char row[3], i;
      for (i = 0; i < 3; ++i) row[i] = steps[i] * last;
      if (step == 3) { last = 50; hook(&place); }
      hook(&place);
      state.isFresh = 1;
      if (step > 1) return -1;
      printf("%d ", step * 7 + sum(row) + ((unsigned)&place & 0));
      wide += 1000;
      mark((unsigned)&place);
      printf("%d %d %d %ld,", state.isFresh + state.other, step > 1, step * 7 + sum(row), wide + last);
      return step;
    }
    int main(void) {
      for (int i = 1; i < 4; ++i) next(i, 100000L * i, i);
    })"}});
  checkOutput(workspace, "17 10 0 17 101001,9 1 34 200002,9 1 51 300050,");
}

TEST_CASE("assembly may have a setjmp of its own", "[resumption]") {
  Workspace workspace({{"jump.s", ownSetjmp}, {"a.c", R"(
    #include <stdio.h>
    void remember(void), go_back(void);
    static int visits;
    volatile int in = 300;
    static void fail(int depth) { if (depth) fail(depth - 1); else go_back(); ++visits; }
    int attempt(int tries) {
      const int kept = in;
      visits = 1;
      remember();
      printf("%d %d %d,", kept, tries, visits);
      if (tries-- == 0) return 0;
      const int other = in * 3;
      visits += 2;
      fail(tries);
      return other;
    }
    int main(void) { return attempt(2); })"}});
  checkOutput(workspace, "300 2 1,300 1 3,300 0 5,");
}

TEST_CASE("a long jump finds the return address that a tail call handed on", "[resumption]") {
  Workspace workspace({{"jump.s", ownSetjmp},
                       {"a.c", R"(
    void remember(void), dive(void);
    int visits, depth;
    void attempt(void) { remember(); if (++visits > 2) return; depth = DEPTH; dive(); }
    int main(void) { attempt(); return visits; })"},
                       {"b.c", R"(
    void go_back(void);
    extern int depth;
    int total;
    void dive(void) { int own = depth; if (depth-- == 0) go_back(); dive(); total += own; })"}});
  const std::string options = GENERATE("-O2 -DDEPTH=3", "-O3 -DDEPTH=3", "-Oz -DDEPTH=200");
  CAPTURE(options);
  CHECK(workspace
            .run("brisk65 --run --max-cycles 1000000 --no-whole-program a.c b.c jump.s " + options)
            .status == 3);
}

TEST_CASE("a project's routine may be another name for setjmp", "[resumption]") {
  Workspace workspace({{"jump.s", R"(
        .import __setjmp, _longjmp
        .export _remember := __setjmp, _go_back := _longjmp
)"},
                       {"a.c", R"(
    #include <stdio.h>
    int remember(char* place);
    void go_back(char* place, int value);
    static char place[5];
    static int visits;
    volatile int in = 300;
    int main(void) {
      const int kept = in;
      visits = 1;
      if (remember(place)) return printf("%d", kept + visits) - 3;
      const int other = in * 3;
      visits = 2;
      go_back(place, 1);
      return other;
    })"}});
  checkOutput(workspace, "302");
}
