#include "ir/type_graph.h"

#include <catch2/catch.hpp>

#include <map>

using namespace brisk;

namespace {

/// A ring of `length` structs, each holding `payload` and a pointer to the next.
Type ring(TypeGraph& types, Type payload, int length = 1) {
  const Type first = types.opaque();
  Type last = first;
  for (int count = 0; count < length; ++count)
    last = types.structure({payload, types.pointer(last)});
  REQUIRE(types.refine(first, last));
  return first;
}

} // namespace

TEST_CASE("equal structure means equal identity", "[types]") {
  TypeGraph types;
  const Type byte = types.integer(8);
  CHECK(types.integer(100) == types.integer(100));
  CHECK(types.array(byte, 3) == types.array(byte, 3));
  CHECK(types.array(byte, 3) != types.array(byte, 4));
  CHECK(types.pointer(byte) != types.pointer(byte, AddressSpace::ZeroPage));
  CHECK(types.function(byte, {byte}) != types.function(byte, {byte}, true));
  CHECK(types.function(byte, {}) != types.function(byte, {}, false, Convention::Cdecl));
  CHECK(types.opaque() != types.opaque());
  CHECK(types.label() != types.voidType());
}

TEST_CASE("cycles are uniqued however they are unrolled", "[types]") {
  TypeGraph types;
  const Type word = types.integer(16);
  const Type list = ring(types, word, 2);
  CHECK(list == ring(types, word));
  CHECK(list == ring(types, word, 7));
  CHECK(list == types.structure({word, types.pointer(list)}));
  CHECK(list != ring(types, types.integer(8)));
  CHECK(list.typeAt(1).pointee() == list);
  CHECK_FALSE(list.isAbstract());
}

TEST_CASE("a refinement cascades through users and cycles", "[types]") {
  TypeGraph types;
  const Type byte = types.integer(8);
  const Type known = ring(types, types.array(byte, 2));
  const std::uint32_t knownId = known.id();
  const Type unknown = types.opaque();
  const Type list = ring(types, types.array(unknown, 2));
  CHECK(list.isAbstract());
  CHECK_FALSE(list.isSized());

  REQUIRE(types.refine(unknown, byte));
  CHECK(list == known);
  CHECK(list.id() == knownId);
  CHECK(list.size() == 4);
  CHECK_FALSE(list.isAbstract());
}

TEST_CASE("a type cannot contain itself by value", "[types]") {
  TypeGraph types;
  const Type a = types.opaque();
  const Type b = types.opaque();
  REQUIRE(types.refine(a, types.array(b, 2)));
  CHECK_FALSE(types.refine(b, types.structure({a})));
  CHECK_FALSE(types.refine(b, b));
  CHECK(b.isOpaque());
  CHECK(types.refine(b, types.structure({types.pointer(a)})));
  CHECK(a.size() == 4);
}

TEST_CASE("a cache follows refinements while it subscribes", "[types]") {
  TypeGraph types;
  const Type handle = types.opaque();
  const Type wordPointer = types.pointer(types.integer(16));
  std::map<std::uint32_t, std::string> cache{{types.pointer(handle).id(), "handle"}};
  auto listener = std::make_shared<TypeGraph::Listener>([&](std::uint32_t retired, Type type) {
    if (auto entry = cache.extract(retired)) {
      entry.key() = type.id();
      cache.insert(std::move(entry));
    }
  });
  types.subscribe(listener);
  REQUIRE(types.refine(handle, types.integer(16)));
  CHECK(cache.at(wordPointer.id()) == "handle");

  listener.reset();
  const Type other = types.opaque();
  cache = {{other.id(), "other"}};
  REQUIRE(types.refine(other, wordPointer));
  CHECK_FALSE(cache.contains(other.id()));
}

TEST_CASE("only arrays and structs are indexed into", "[types]") {
  TypeGraph types;
  const Type words = types.array(types.integer(16), 3);
  const Type record = types.structure({types.integer(1), words, types.floatType()});
  CHECK(record.size() == 11);
  CHECK(record.offsetOf(2) == 7);
  CHECK(record.typeAt(1) == words);
  CHECK(words.offsetOf(2) == 4);
  CHECK(words.isValidIndex(2));
  CHECK_FALSE(words.isValidIndex(3));
  CHECK_FALSE(record.isValidIndex(-1));
  CHECK_FALSE(types.pointer(words).isValidIndex(0));
  CHECK_FALSE(types.function(words, {}).isSized());
}

TEST_CASE("lossless conversions keep every value", "[types]") {
  TypeGraph types;
  const Type byte = types.integer(8);
  const Type near = types.pointer(byte, AddressSpace::ZeroPage);
  CHECK(byte.convertsLosslesslyTo(types.integer(9)));
  CHECK(types.integer(24).convertsLosslesslyTo(types.floatType()));
  CHECK(near.convertsLosslesslyTo(byte));
  CHECK(near.convertsLosslesslyTo(types.pointer(near)));
  CHECK_FALSE(types.pointer(byte).convertsLosslesslyTo(near));
  CHECK_FALSE(types.integer(32).convertsLosslesslyTo(types.floatType()));
  CHECK_FALSE(types.floatType().convertsLosslesslyTo(types.integer(64)));
}
