/// Runs ca65.
#pragma once

#include "driver/session.h"

namespace brisk {

void assemble(const std::string& source, const std::string& object, const Settings& settings,
              Session& session);

/// The same, for text that we made. An error in its inline assembly is shown at the C line.
/// Returns the warnings.
std::string assembleText(std::string_view text, const std::string& object, const Settings& settings,
                         Session& session);

} // namespace brisk
