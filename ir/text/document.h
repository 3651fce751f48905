/// All that the grammar collects from one file, and the checks that it makes on the way.
#pragma once

#include "ir/text/type_reader.h"

namespace brisk::irtext {

struct Document {
  TypeReader types;
  std::map<std::uint32_t, std::string> sources;
  std::vector<Symbol> symbols;
};

/// These throw an `Error` for a number that is out of range.
std::int64_t within(const mpz_class& number, std::int64_t min, std::int64_t max,
                    SourceLocation where);
Bounds makeBounds(const mpz_class& min, const mpz_class& max, const mpz_class& zeros,
                  SourceLocation where);
void checkVersion(const mpz_class& version, SourceLocation where);

} // namespace brisk::irtext
