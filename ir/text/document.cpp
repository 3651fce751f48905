#include "ir/text/document.h"

#include "ir/text/conventions.h"

#include <fmt/core.h>

namespace brisk::irtext {

std::int64_t within(const mpz_class& number, std::int64_t min, std::int64_t max,
                    SourceLocation where) {
  if (number < min || number > max)
    throw Error{where, fmt::format("the number must be from {} to {}", min, max)};
  return number.get_si();
}

Bounds makeBounds(const mpz_class& min, const mpz_class& max, const mpz_class& zeros,
                  SourceLocation where) {
  if (!zeros.fits_ulong_p())
    throw Error{where, "the mask of zeros must fit 64 bits"};
  return {within(min, INT64_MIN, INT64_MAX, where), within(max, INT64_MIN, INT64_MAX, where),
          zeros.get_ui()};
}

void checkVersion(const mpz_class& version, SourceLocation where) {
  if (version != irFormatVersion)
    throw Error{where, fmt::format("this IR has format version {}, and only version {} can be read",
                                   version.get_str(), irFormatVersion)};
}

} // namespace brisk::irtext
