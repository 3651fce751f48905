#include "analysis/attributes/values/fields.h"

#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

#include <set>

namespace brisk::facts {

namespace {

/// An object that is read in more ways than this gets one field for each size.
constexpr std::size_t mostFields = 48;

std::set<Footprint> mergedBySize(const std::set<Footprint>& footprints) {
  std::map<int, Offsets> bySize;
  for (const auto& [starts, size] : footprints) {
    Offsets& merged = bySize.try_emplace(size, starts).first->second;
    merged = merged.hull(starts);
  }
  std::set<Footprint> merged;
  for (const auto& [size, starts] : bySize)
    merged.insert({starts, size});
  return merged;
}

bool isScalar(const Object& object, const Footprint& footprint, const std::set<Footprint>& all) {
  const auto overlapsIt = [&](const Footprint& other) {
    return overlap(footprint, other, object.period).has_value();
  };
  return object.value->is<Variable>() && !object.isConstant() && object.isOnePeriod &&
         footprint.starts.isSingle() && footprint.starts.low + footprint.size <= object.period &&
         std::ranges::count_if(all, overlapsIt) == 1;
}

} // namespace

Fields::Fields(const Solver& solver) : solver_(&solver) {
  const Program& program = solver.program();
  std::vector<std::set<Footprint>> read(program.objects.all().size());
  for (const Function* function : program.module->definedFunctions())
    for (const Instruction* instruction : function->instructions())
      for (const Access& access : accessesOf(*instruction))
        if (access.reads)
          for (const auto& [object, offsets] : settledStarts(solver, access).targets)
            read[object->number].insert({offsets, access.size});

  byObject_.resize(read.size());
  for (const Object& object : program.objects.all()) {
    std::set<Footprint>& footprints = read[object.number];
    if (footprints.size() > mostFields)
      footprints = mergedBySize(footprints);
    std::vector<Field>& fields = byObject_[object.number];
    fields.reserve(footprints.size());
    for (const Footprint& footprint : footprints) {
      fields.push_back({&object, footprint, static_cast<unsigned>(fields.size()),
                        static_cast<unsigned>(all_.size()),
                        isScalar(object, footprint, footprints)});
      all_.push_back(&fields.back());
    }
  }
}

const Field* Fields::scalarNamedBy(const Instruction& access) const {
  if ((access.op() != Op::Load && access.op() != Op::Store) || access.has(Flag::Volatile))
    return nullptr;
  const std::optional<GlobalOffset> address = asGlobalOffset(access.pointer());
  const Object* object = address ? solver_->program().objects.find(address->global) : nullptr;
  if (object == nullptr || !hasFields(object))
    return nullptr;
  const std::vector<Field>& fields = byObject_[object->number];
  const Footprint named{Offsets::at(address->offset), static_cast<int>(access.accessType().size())};
  const auto field = std::ranges::find(fields, named, &Field::footprint);
  return field != fields.end() && field->isScalar ? &*field : nullptr;
}

const Field& Fields::at(const Position& position) const {
  return byObject_[solver_->program().objects.find(position.anchor)->number][position.index];
}

bool Fields::hasFields(const Object* object) const {
  return object->isConstant() || (!isShared(*solver_, object) && !object->value->is<Function>());
}

template <class Select>
FieldUses Fields::usesOf(const Access& access, Select select) const {
  const Pointees starts = settledStarts(*solver_, access);
  FieldUses found{{}, !starts.mayBeOutside && !starts.targets.empty()};
  for (const auto& [object, offsets] : starts.targets) {
    if (hasFields(object))
      select(byObject_[object->number], Footprint{offsets, access.size}, found);
    else
      found.isComplete = false;
  }
  return found;
}

FieldUses Fields::readBy(const Access& access) const {
  return usesOf(access, [](const std::vector<Field>& fields, Footprint read, FieldUses& found) {
    auto field = std::ranges::find(fields, read, &Field::footprint);
    if (field == fields.end())
      field = std::ranges::find_if(fields, [&](const Field& each) {
        return each.footprint.size == read.size && each.footprint.starts.contains(read.starts);
      });
    if (field != fields.end())
      found.uses.push_back({&*field, true});
    else
      found.isComplete = false;
  });
}

FieldUses Fields::writtenBy(const Access& access) const {
  return usesOf(access, [](const std::vector<Field>& fields, Footprint written, FieldUses& found) {
    for (const Field& field : fields)
      if (const int period = field.object->period; overlap(field.footprint, written, period))
        found.uses.push_back({&field, coincideOrMiss(field.footprint, written, period)});
  });
}

std::string describe(const Field& field) {
  const auto [starts, size] = field.footprint;
  return describe(*field.object->value) + '+' + describe(starts) + ':' +
         (size == anySize ? "any" : std::to_string(size));
}

} // namespace brisk::facts
