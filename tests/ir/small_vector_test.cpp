#include "ir/small_vector.h"

#include <catch2/catch.hpp>

#include <random>
#include <vector>

using namespace brisk;

TEST_CASE("a small vector acts as a std::vector, inside its own storage and beyond") {
  std::mt19937 random(65);
  SmallVector<int, 2> small;
  std::vector<int> model;
  for (int item = 0; item < 2000; ++item) {
    const std::size_t index = model.empty() ? 0 : random() % model.size();
    const auto isOdd = [](int each) { return each % 2 != 0; };
    switch (model.empty() ? 0 : random() % 10) {
    case 1:
      small.erase(small.begin() + index);
      model.erase(model.begin() + index);
      break;
    case 2:
      small.pop_back();
      model.pop_back();
      break;
    case 3:
      small.eraseIf(isOdd);
      std::erase_if(model, isOdd);
      break;
    case 4: small = SmallVector(small); break;
    case 5:
      small = {item};
      model = {item};
      break;
    default: small.insert(small.begin() + index, item); model.insert(model.begin() + index, item);
    }
    REQUIRE(std::vector(std::from_range, small) == model);
  }
}
