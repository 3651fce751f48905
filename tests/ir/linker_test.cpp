#include "ir/linker.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"
#include "tests/support/ir_text.h"

using namespace brisk;

namespace {

struct Linked {
  explicit Linked(const std::vector<std::string>& files) {
    std::vector<std::unique_ptr<Module>> modules;
    modules.reserve(files.size());
    for (const std::string& file : files)
      modules.push_back(parseText(context, file));
    program = link(std::move(modules), diagnostics);
  }

  [[nodiscard]] Type typeOf(const char* name) const { return program->find(name)->valueType(); }

  Context context;
  Diagnostics diagnostics;
  std::unique_ptr<Module> program;
};

} // namespace

TEST_CASE("opaque types are refined through shared symbols, not tags", "[linker]") {
  const Linked linked({"%a = type opaque\n%b = type opaque\n"
                       "declare %a* @open()\n@mine = global %a*\n@other = global %b*",
                       "%b = type { i8, %b* }\ndeclare %b* @open()"});
  CHECK_FALSE(linked.diagnostics.hasErrors());
  CHECK(linked.typeOf("mine").pointee().size() == 3);
  CHECK(linked.typeOf("other").pointee().isOpaque());
}

TEST_CASE("two files can each complete the other's cycle", "[linker]") {
  const Linked linked(
      {"%b = type opaque\n%a = type { i8, %b* }\n@x = global %a*\n@y = global %b*",
       "%a = type opaque\n%b = type { i16, %a* }\n@x = global %a*\n@y = global %b*"});
  const Type a = linked.typeOf("x").pointee();
  CHECK_FALSE(a.isAbstract());
  CHECK(a.typeAt(1).pointee().typeAt(1).pointee() == a);
}

TEST_CASE("statics give way to exported names", "[linker]") {
  const Linked linked({"@n = internal global i8 1", "@n = internal global i8 2",
                       "@n = global [0 x i8]\n@p = global i8* zeroinitializer, at 0 @n+1",
                       "@n = global [2 x i8] [3, 4]"});
  CHECK_FALSE(verify(*linked.program));
  CHECK(printModule(*linked.program) == "version 1\n\n"
                                        "@n.static = internal global i8 1\n"
                                        "@n.1 = internal global i8 2\n"
                                        "@p = global i8* zeroinitializer, at 0 @n+1\n"
                                        "@n = global [2 x i8] [3, 4]\n");
}

TEST_CASE("harmless differences link quietly", "[linker]") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"@a = global [0 x i8]", "@a = global [9 x i8] zeroinitializer"},
      {"@a = global i16", "@a = global i8* zeroinitializer"},
      {"@a = global { i8, [0 x i8] }", "@a = global [4 x i8] zeroinitializer"},
      {"declare i16 @f() unprototyped", "define void @f(i16 %n) {\na:\nreturn\n}"},
      {"declare void @f(i8*)", "declare i8 @f({ i32 }*)"},
      {"declare void @f() cdecl", "declare void @f()"},
  }));
  CHECK(Linked({first, second}).diagnostics.all().empty());
  CHECK(Linked({second, first}).diagnostics.all().empty());
}

TEST_CASE("a conflict shows both places", "[linker]") {
  const auto [first, second, message] = GENERATE(table<std::string, std::string, std::string>({
      {"@a = global i8 1", "@a = global i8 1", "defined twice"},
      {"@a = global i8 1", "@a = global i16", "a size of 2 here, and of 1"},
      {"@a = global i8 1", "declare void @a()", "a function in one file"},
      {"declare void @f(i8)", "declare void @f(i16)", "parameters of different sizes"},
      {"declare void @f(i8)", "declare void @f(i8) cdecl", "calling convention"},
      {"declare i8 @f()", "declare i32 @f()", "returns a value of a different size"},
  }));
  const Linked linked({first, second});
  REQUIRE(linked.diagnostics.errorCount() == 1);
  const Diagnostic& error = linked.diagnostics.all().front();
  CHECK_THAT(error.message, Catch::Contains(message));
  CHECK(error.where.file != error.notes.at(0).where.file);
}
