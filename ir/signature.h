/// When a call and a function mean the same parameters and result.
#pragma once

#include "ir/type.h"

#include <algorithm>

namespace brisk {

inline bool signaturesAgree(Type a, Type b) {
  return a.isVariadic() == b.isVariadic() && a.result().agreesWith(b.result()) &&
         std::ranges::equal(a.parameters(), b.parameters(), &Type::agreesWith);
}

} // namespace brisk
