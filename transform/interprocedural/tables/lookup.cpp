#include "transform/interprocedural/tables/lookup.h"

#include "transform/utils/data.h"

#include <algorithm>
#include <numeric>

namespace brisk::tables {

std::optional<Lookup> Lookup::byValue(const Sampler& sample, unsigned resultBits,
                                      std::uint64_t first, unsigned count) {
  std::vector<std::uint64_t> entries;
  for (unsigned index = 0; index < count; ++index) {
    const std::optional<std::uint64_t> entry = sample(first + index);
    if (!entry)
      return std::nullopt;
    entries.push_back(*entry);
  }
  Lookup lookup(resultBits);
  // A byte that takes every value can index the table as it is, whatever its sign.
  if (count == 256)
    std::ranges::rotate(entries, entries.begin() + static_cast<std::uint8_t>(-first));
  else
    lookup.first_ = first;
  lookup.addPlanes(0, entries);
  return lookup;
}

std::optional<Lookup> Lookup::byBytes(const Sampler& sample, unsigned resultBits,
                                      unsigned inputBits) {
  const std::optional<std::uint64_t> origin = sample(0);
  if (!origin)
    return std::nullopt;
  Lookup lookup(resultBits);
  lookup.constant_ = *origin;
  for (unsigned from = 0; from < inputBits / 8; ++from) {
    std::vector<std::uint64_t> entries{0};
    for (unsigned bit = 0; bit < 8; ++bit) {
      const std::optional<std::uint64_t> column = sample(std::uint64_t{1} << (8 * from + bit));
      if (!column)
        return std::nullopt;
      for (unsigned lower = 0; lower < 1U << bit; ++lower)
        entries.push_back(entries[lower] ^ *column ^ *origin);
    }
    lookup.addPlanes(from, entries);
  }
  return lookup;
}

void Lookup::addPlanes(unsigned from, const std::vector<std::uint64_t>& entries) {
  Table identity(entries.size());
  std::ranges::iota(identity, 0);
  for (unsigned to = 0; 8 * to < resultBits_; ++to) {
    Table table(entries.size());
    std::ranges::transform(entries, table.begin(),
                           [&](std::uint64_t entry) { return entry >> 8 * to; });
    if (std::ranges::min(table) == std::ranges::max(table))
      constant_ ^= std::uint64_t{table.front()} << 8 * to;
    else
      planes_.push_back({from, to, table == identity ? Table{} : table});
  }
}

std::vector<Table> Lookup::tables() const {
  std::vector<Table> all;
  for (const Plane& plane : planes_)
    if (!plane.table.empty())
      all.push_back(plane.table);
  return all;
}

long Lookup::cycles() const {
  constexpr long cyclesToRebase = 4;
  return (first_ != 0 ? cyclesToRebase : 0) + cyclesPerPlane * std::ssize(planes_);
}

Value* Lookup::emit(Builder& builder, Value* input,
                    const std::function<Variable*(const Table&)>& place) const {
  const Type byte = builder.integerType(8);
  const unsigned wholeBits = (resultBits_ + 7) / 8 * 8;
  Value* rebased = builder.binaryWith(Op::Sub, input, first_);
  Value* result = builder.integer(wholeBits, 0);
  for (unsigned to = 0; 8 * to < resultBits_; ++to) {
    Value* sum = builder.integer(8, constant_ >> 8 * to);
    for (const Plane& plane : planes_) {
      if (plane.to != to)
        continue;
      Value* part = builder.resize(builder.binaryWith(Op::LShr, rebased, 8 * plane.from), 8);
      if (!plane.table.empty())
        part = loadPrivate(builder, byte,
                           builder.offset(place(plane.table), builder.resize(part, 16)));
      sum = builder.binary(Op::Xor, part, sum);
    }
    result = builder.binary(Op::Or, result,
                            builder.binaryWith(Op::Shl, builder.resize(sum, wholeBits), 8 * to));
  }
  return builder.resize(result, resultBits_);
}

} // namespace brisk::tables
