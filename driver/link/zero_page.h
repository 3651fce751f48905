/// Decides which bytes of zero page the back end may use.
///
/// They are, in this order: what the linker config leaves free after all that is linked; what the
/// user grants; and what the platform can spare, when no assembly of the user's could want it.
/// An address that any code in the link uses by number is avoided, as are those the user reserves.
#pragma once

#include "backend/backend.h"
#include "driver/link/fixed_addresses.h"
#include "driver/link/program.h"

namespace brisk {

struct ZeroPagePlan {
  unsigned free = 0; ///< In the ZEROPAGE segment.
  std::vector<ZeroPageRange> granted;
  ZeroPageSet restored; ///< The granted bytes that must be put back on exit.
};

/// `module` is the optimised program.
ZeroPagePlan planZeroPage(const Program& program, const Module& module, const FixedAddresses& fixed,
                          const ZeroPageOptions& options);

/// Assembly that saves and restores what needs it among the first `usedCount` granted bytes.
std::string restoringCode(const ZeroPagePlan& plan, unsigned usedCount);

} // namespace brisk
