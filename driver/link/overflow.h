/// Explains why a program does not fit its memory.
#pragma once

#include "driver/link/program.h"

namespace brisk {

struct Overflow {
  std::string segment, area;
  long bytes;
};

/// Those that ld65's messages tell of.
std::vector<Overflow> findOverflows(std::string_view messages);

/// Reports each as an error, with the largest things in its area. `assembly` is the module's.
void reportOverflows(std::span<const Overflow> overflows, const Program& program,
                     const Module& module, std::string_view assembly, Session& session);

} // namespace brisk
