/// A vector that keeps its first few elements inside itself. Most lists in a compiler are that
/// short, and each then costs neither an allocation nor a cache miss of its own.
///
/// Unlike with `std::vector`, moving one invalidates pointers to its elements.
#pragma once

// GCC cannot see that a move copies elements only while they fit inside.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

#include <cstddef>

namespace brisk {

template <class T, std::size_t inlineCapacity>
using SmallVector = boost::container::small_vector<T, inlineCapacity>;

} // namespace brisk
