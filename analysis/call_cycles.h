/// Functions in the order of their calls.
#pragma once

#include "ir/function.h"

#include <functional>

namespace brisk {

/// Functions that can each reach all the others by calls, or one that is in no cycle.
struct CallGroup {
  std::vector<Function*> members;
  bool isRecursive;
};

/// Each group comes after all that it calls. `calleesOf` may name only those in `functions`.
std::vector<CallGroup>
calleesFirst(const std::vector<Function*>& functions,
             const std::function<std::vector<const Function*>(const Function&)>& calleesOf);

} // namespace brisk
