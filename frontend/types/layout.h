/// Sizes and offsets that a library can see. They follow the installed cc65.
#pragma once

#include "frontend/options.h"
#include "frontend/types/c_type.h"

namespace brisk::c {

/// Places the members and completes the record.
void layOut(Record& record, Flavour flavour);

/// Gives an enum the integer type that holds its enumerators, and completes it.
void layOut(Arithmetic& enumeration, const mpz_class& lowest, const mpz_class& highest,
            Flavour flavour);

} // namespace brisk::c
