#include "ir/text/printer.h"
#include "tests/support/ir_text.h"

#include <fstream>
#include <sstream>

using namespace brisk;

namespace {

std::string everyConstruct() {
  std::ostringstream text;
  text << std::ifstream("tests/golden/text/every_construct.ir").rdbuf();
  return text.str();
}

std::string firstError(const std::string& text) {
  Context context;
  Diagnostics diagnostics;
  if (parseModule(context.sources.add("test.ir", text), context, diagnostics))
    return "accepted";
  const Diagnostic& error = diagnostics.all().front();
  return fmt::format("{}:{}: {}", error.where.line, error.where.column, error.message);
}

} // namespace

TEST_CASE("parsing and printing gives the same text", "[text]") {
  Context context;
  CHECK(printModule(*parseText(context, everyConstruct())) == everyConstruct());
}

TEST_CASE("source locations survive the text form", "[text]") {
  Context first, second;
  const std::string text = printModule(*parseText(first, everyConstruct()), Locations::Keep);
  const auto module = parseText(second, text);
  CHECK(printModule(*module, Locations::Keep) == text);
  CHECK(module->find("count")->location.line == 6);
}

TEST_CASE("recursive types parse back to the same node", "[text]") {
  Context context;
  TypeGraph& types = context.types;
  const Type list = types.opaque();
  REQUIRE(types.refine(list, types.structure({types.integer(16), types.pointer(list)})));
  CHECK(spell(list) == "{ i16, \\2* }");
  const auto module = parseText(context, "@a = global { i16, \\2* }\n"
                                         "@b = global { i16, { i16, \\4* }* }\n"
                                         "@c = global %c\n%c = type { i16, %c* }");
  for (const Global* global : module->globals())
    CHECK(global->valueType() == list);
  CHECK(spell(list) == "%c");
}

TEST_CASE("deep and much-shared types print in linear space", "[text]") {
  Context context, other;
  Type type = context.types.integer(8);
  for (int depth = 0; depth < 5000; ++depth)
    type = context.types.pointer(context.types.structure({type, type}));
  Module module(context);
  module.addVariable("deep", type);
  const std::string text = printModule(module);
  CHECK(text.size() < 500000);
  CHECK(printModule(*parseText(other, text)) == text);
}

TEST_CASE("malformed text gets a located error", "[text]") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"version 99\n???", "1:9: this IR has format version 99"},
      {"@a = global i8 #", "1:16: unexpected character"},
      {"@a = global i8 c\"\\0", "1:17: this string is not closed"},
      {"@a = global i0", "1:13: the number must be from 1 to 65535"},
      {"@a = global i8 256", "1:16: this number does not fit i8"},
      {"@a = global %t", "1:13: the type %t is not defined"},
      {"@a = global \\2*", "1:13: this up-reference leads out of its type"},
      {"@a = global { \\1 }", "1:15: this up-reference makes a type contain itself"},
      {"%a = type { %b }\n%b = type [2 x %a]", "2:1: the type %b would contain itself"},
      {"@a = global i8\n@a = global i8", "2:1: @a is declared twice"},
      {"@a = shiny global i8", "1:6: 'shiny' has no meaning here"},
      {"@a = global i8* zeroinitializer, at 0 @b", "1:39: @b is not declared"},
      {"@a = global i8 zeroinitializer, at 0 @a", "1:1: in @a: its initial content is larger"},
      {"@a = global void zeroinitializer", "1:1: in @a: its type void has no size"},
      {"@a = global i8 !1:1:1:1", "1:1: source 1 is not listed"},
  }));
  CHECK_THAT(firstError(text), Catch::StartsWith(error));
}

TEST_CASE("ill-formed instructions get a located error", "[text][verifier]") {
  const auto [body, error] = GENERATE(table<std::string, std::string>({
      {"frob %n", "there is no operation 'frob'"},
      {"%x = add i8 %n, 1", "this value has the type i16, not i8"},
      {"%x = add i16 %y, 1", "%y is not defined"},
      {"%n = add i16 1, 1", "%n is defined twice"},
      {"%x = add 1, 1", "this value needs a scalar type"},
      {"%x = zext i8 1", "the type of the result is missing"},
      {"%x = store %p, %n", "there is no value to name"},
      {"%x = add i16 %n", "it takes 2 operands"},
      {"%x = add i16 %n, i8 1", "operand 2 cannot have the type i8"},
      {"%x = shl i16 %n, %n", "operand 2 cannot have the type i16"},
      {"%x = load { i8 }, %p", "its result cannot have the type { i8 }"},
      {"%x = add i16 %x, 1", "operand 1 is not defined on every path"},
      {"%x = trunc %n to i32", "its result must be narrower"},
      {"%x = sext %n to i16", "its result must be wider"},
      {"%x = bitcast %n to float", "it converts only between float and i32"},
      {"%x = getelementptr i8*, %p, 0, 0", "its indices do not fit its type"},
      {"%x = getelementptr { i8 }, %p, 0, %n", "its indices do not fit its type"},
      {"%x = alloca void", "its type has no size"},
      {"%x = varargs", "the function is not variadic"},
      {"%x = load volatile private i8, %p", "a volatile access is never private"},
      {"%x = add %n, 1 bounds(0, 1)", "only integer arguments, loads and calls have bounds"},
      {"call void @f(%n)", "the number of arguments does not fit"},
      {"call void @f(%p, %p)", "argument 1 must have the type i16"},
      {"return", "a block must end with its only terminator"},
      {"return %n\nb:", "the function returns void"},
      {"jump label %a\nb:", "the entry block cannot be a target"},
      {"branch 1, label %b\nb:", "it names 1 blocks rather than 2"},
      {"switch %n, label %b, [1, %b], [1, %b]\nb:", "its cases must be distinct"},
      {"jump label %b\nb:\n%x = alloca i8", "allocas belong in the entry block"},
      {"jump label %b\nb:\n%x = phi i8 [1, %b]", "exactly one input for each predecessor"},
      {"branch 1, label %b, label %c\nb:\n%x = add %n, 1\njump label %c\nc:\nstore %p, %x",
       "operand 2 is not defined on every path"},
  }));
  CHECK_THAT(firstError("define void @f(i16 %n, i8* %p) {\na:\n" + body + "\nreturn\n}"),
             Catch::Contains(error));
}
