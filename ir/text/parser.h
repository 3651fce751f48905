/// Reads the IR's text form, which docs/ir.md describes.
#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace brisk {

/// Parses and verifies a file of `context.sources`. Null after an error. What the text gives no
/// source location is placed in the text itself, unless the text lists its sources.
std::unique_ptr<Module> parseModule(FileId file, Context& context, Diagnostics& diagnostics);

} // namespace brisk
