/// The analyses that `--print` can show.
#pragma once

#include "ir/module.h"

namespace brisk {

std::vector<std::string_view> printoutNames();

/// `name` is one of `printoutNames`.
std::string printout(std::string_view name, const Module& module,
                     std::optional<unsigned> stepLimit);

} // namespace brisk
