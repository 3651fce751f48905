/// A checked unit becomes an IR module.
#pragma once

#include "frontend/syntax/unit.h"
#include "ir/module.h"

namespace brisk::c {

/// The unit has no errors. What is reported here needs the flow of control to see.
std::unique_ptr<Module> lower(const Unit& unit, Context& context, Diagnostics& diagnostics);

} // namespace brisk::c
