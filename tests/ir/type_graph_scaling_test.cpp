/// Prints what refinements cost as their number grows tenfold: `ir_tests "[benchmark]"`.
#include "ir/type_graph.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <random>

using namespace brisk;

namespace {

enum class Order { Forward, Backward, Shuffled };

struct Workload {
  const char* name;
  Order order;
  /// What the opaque type `links[index]` is refined to. The last link is an extra one, an `i8`.
  Type (*define)(TypeGraph& types, const std::vector<Type>& links, std::size_t index);
  std::size_t (*distinctTypes)(std::size_t count);
};

using Links = const std::vector<Type>&;

Type alias(TypeGraph&, Links links, std::size_t index) { return links[index + 1]; }

Type nest(TypeGraph& types, Links links, std::size_t index) {
  return types.structure({links[index + 1]});
}

Type chain(TypeGraph& types, Links links, std::size_t index) {
  return types.structure({types.integer(16), types.pointer(links[index + 1])});
}

template <unsigned firstBits>
Type ring(TypeGraph& types, Links links, std::size_t index) {
  const Type next = links[(index + 1) % (links.size() - 1)];
  return types.structure({types.integer(index == 0 ? firstBits : 16), types.pointer(next)});
}

Type list(TypeGraph& types, Links links, std::size_t index) {
  return types.structure({types.array(links.back(), index / 2), types.pointer(links[index])});
}

std::size_t one(std::size_t) { return 1; }
std::size_t half(std::size_t count) { return count / 2; }
std::size_t all(std::size_t count) { return count; }

constexpr Workload workloads[] = {
    {"aliases", Order::Forward, alias, one},
    {"nested by value", Order::Forward, nest, all},
    {"chain, forward", Order::Forward, chain, all},
    {"chain, backward", Order::Backward, chain, all},
    {"chain, shuffled", Order::Shuffled, chain, all},
    {"cycle that collapses", Order::Forward, ring<16>, one},
    {"cycle that stays", Order::Forward, ring<8>, all},
    {"small cycles, in equal pairs", Order::Shuffled, list, half},
};

/// Returns the seconds taken.
double run(const Workload& workload, std::size_t count) {
  TypeGraph types;
  std::vector<Type> links;
  std::generate_n(std::back_inserter(links), count, [&] { return types.opaque(); });
  links.push_back(types.integer(8));
  std::vector<std::size_t> order(count);
  std::ranges::iota(order, 0);
  if (workload.order == Order::Backward)
    std::ranges::reverse(order);
  if (workload.order == Order::Shuffled)
    std::shuffle(order.begin(), order.end(), std::mt19937(count));

  const std::clock_t start = std::clock();
  const bool allRefined = std::ranges::all_of(order, [&](std::size_t index) {
    return types.refine(links[index], workload.define(types, links, index));
  });
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  links.pop_back();
  std::ranges::sort(links, {}, &Type::id);
  CHECK(allRefined);
  CHECK(std::ranges::none_of(links, &Type::isAbstract));
  CHECK(std::size_t(std::ranges::unique(links).begin() - links.begin()) ==
        workload.distinctTypes(count));
  return seconds;
}

} // namespace

TEST_CASE("long chains and large cycles end as the right types", "[types]") {
  for (const Workload& workload : workloads) {
    CAPTURE(workload.name);
    run(workload, 2000);
  }
}

TEST_CASE("the cost of refinement", "[.][benchmark]") {
  for (const Workload& workload : workloads) {
    const double small = run(workload, 10'000);
    const double large = run(workload, 100'000);
    fmt::print("{:30}{:8.1f} ms{:8.1f} ms{:6.1f}x\n", workload.name, small * 1e3, large * 1e3,
               large / small);
  }
}
