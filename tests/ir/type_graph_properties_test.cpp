/// Compares the type graph with a naive bisimulation check, on random cyclic graphs.
#include "ir/type_graph.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

using namespace brisk;

namespace {

/// A system of type equations, solved one at a time. Few shapes are used, so many types coincide.
class Equations {
public:
  explicit Equations(unsigned seed) : random_(seed), equations_(2 + seed % 13) {
    for (Equation& equation : equations_) {
      equation.handle = types_.opaque();
      equation.parts.resize(below(8) == 0 ? 0 : 1 + below(1 + seed % 3));
      for (unsigned& part : equation.parts)
        part = below(equations_.size());
      equation.isPointer = equation.parts.size() == 1 && below(2) == 0;
      equation.holdsByValue = !equation.isPointer && seed % 4 == 0 && below(3) == 0;
    }
  }

  /// Says what first went wrong, if anything.
  std::string solveInRandomOrder() {
    std::vector<unsigned> order(equations_.size());
    std::ranges::iota(order, 0);
    std::shuffle(order.begin(), order.end(), random_);
    for (const unsigned index : order) {
      Equation& equation = equations_[index];
      equation.isSolved = true;
      equation.isSolved = !holdsItself(index);
      if (types_.refine(equation.handle, build(equation)) != equation.isSolved)
        return "containment by value";
      if (std::string fault = compare(); !fault.empty())
        return fault;
    }
    return {};
  }

private:
  /// A pointer to a part, or a struct of the parts or of zero page pointers to them.
  struct Equation {
    std::vector<unsigned> parts;
    bool isPointer = false, holdsByValue = false, isSolved = false;
    Type handle;
  };

  unsigned below(unsigned limit) { return random_() % limit; }

  Type build(const Equation& equation) {
    if (equation.isPointer)
      return types_.pointer(equations_[equation.parts[0]].handle);
    std::vector<Type> members;
    for (const unsigned part : equation.parts) {
      const Type type = equations_[part].handle;
      members.push_back(equation.holdsByValue ? type
                                              : types_.pointer(type, AddressSpace::ZeroPage));
    }
    return types_.structure(members);
  }

  [[nodiscard]] std::set<unsigned> reachedFrom(unsigned start, bool byValue) const {
    std::set<unsigned> reached;
    for (std::vector<unsigned> work{start}; !work.empty();) {
      const Equation& equation = equations_[work.back()];
      work.pop_back();
      if (equation.isSolved && (equation.holdsByValue || !byValue))
        for (const unsigned part : equation.parts)
          if (reached.insert(part).second)
            work.push_back(part);
    }
    return reached;
  }

  [[nodiscard]] bool holdsItself(unsigned index) const {
    return reachedFrom(index, true).contains(index);
  }

  [[nodiscard]] bool reachesUnsolved(unsigned index, bool byValue) const {
    const auto isUnsolved = [&](unsigned other) { return !equations_[other].isSolved; };
    return isUnsolved(index) || std::ranges::any_of(reachedFrom(index, byValue), isUnsolved);
  }

  bool areBisimilar(unsigned a, unsigned b,
                    std::set<std::pair<unsigned, unsigned>>& assumed) const {
    if (a == b || !assumed.emplace(a, b).second)
      return true;
    const Equation& x = equations_[a];
    const Equation& y = equations_[b];
    return x.isSolved && y.isSolved && x.isPointer == y.isPointer &&
           (x.holdsByValue == y.holdsByValue || x.parts.empty()) &&
           std::ranges::equal(x.parts, y.parts,
                              [&](unsigned p, unsigned q) { return areBisimilar(p, q, assumed); });
  }

  std::string compare() {
    for (unsigned a = 0; a < equations_.size(); ++a) {
      const Type type = equations_[a].handle;
      if (below(4) == 0 && type.isAbstract() != reachesUnsolved(a, false))
        return "abstractness";
      if (type.isSized() == reachesUnsolved(a, true))
        return "size";
      if (equations_[a].isSolved && build(equations_[a]) != type)
        return "rebuilding";
      for (unsigned b = 0; b < a; ++b)
        if (std::set<std::pair<unsigned, unsigned>> assumed;
            (type == equations_[b].handle) != areBisimilar(a, b, assumed))
          return "equality";
    }
    return {};
  }

  std::mt19937 random_;
  TypeGraph types_;
  std::vector<Equation> equations_;
};

void checkSeeds(unsigned count) {
  for (unsigned seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    REQUIRE_THAT(Equations(seed).solveInRandomOrder(), Catch::Matchers::Equals(""));
  }
}

} // namespace

TEST_CASE("identity is bisimilarity after every refinement", "[types]") { checkSeeds(2000); }

TEST_CASE("identity is bisimilarity, at length", "[.][long]") { checkSeeds(200000); }
