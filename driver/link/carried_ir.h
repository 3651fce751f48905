/// IR that travels inside assembly and objects, so that the link can optimise the whole program.
///
/// It rides in `.fopt comment` lines, which ca65 and ar65 keep and ld65 leaves out. The first line
/// names the compiler's version, the options and the length of the assembly file. ca65 records that
/// length too, which shows when a build has edited the file or included it in another. The IR then
/// no longer describes the object, and must not replace it.
#pragma once

#include "driver/cc65/object_file.h"
#include "driver/unit.h"

namespace brisk {

std::string withCarriedIr(std::string assembly, std::string_view ir, const CodeOptions& options);

/// Nothing when the object carries no IR, or with a note when it carries some that cannot be used.
std::optional<Unit> loadCarriedIr(const ObjectFile& object, Session& session);

} // namespace brisk
