/// Hashes of all that a pass or an analysis can see, by which work on unchanged code is skipped.
/// They go by ids and never by host addresses, so what is skipped is the same on every run.
#pragma once

#include "ir/module.h"

namespace brisk {

enum class Fingerprint : std::uint64_t {};

/// Covers the compacted body, and what it can tell of the globals that it names.
Fingerprint fingerprintOf(const Function& function);
/// Covers every declaration and initialiser, and the revision of every body.
Fingerprint fingerprintOf(const Module& module);

} // namespace brisk
