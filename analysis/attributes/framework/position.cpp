#include "analysis/attributes/framework/position.h"

#include <fmt/core.h>

namespace brisk::facts {

namespace {

std::string describeLocal(const Function& function, const Value& local) {
  if (local.name().empty())
    return fmt::format("@{}:%{}", function.name(), local.id());
  return fmt::format("@{}:%{}", function.name(), local.name());
}

std::string describePlace(const Position& position) {
  std::string anchor = describe(*position.anchor);
  switch (position.kind) {
  case Position::Kind::Function: return "function " + anchor;
  case Position::Kind::Result: return "result of " + anchor;
  case Position::Kind::Site:
    return fmt::format("{} {}", nameOf(position.as<Instruction>().op()), anchor);
  case Position::Kind::CallArgument:
    return fmt::format("argument {} of call {}", position.index, anchor);
  case Position::Kind::Value:
    return (position.anchor->is<Argument>() ? "argument " : "value ") + anchor;
  case Position::Kind::Object: return "object " + anchor;
  case Position::Kind::Field: return fmt::format("field {} of {}", position.index, anchor);
  }
  return anchor;
}

} // namespace

std::string describe(const Value& value) {
  if (const auto* number = value.as<Number>())
    return number->value().get_str();
  if (const auto* address = value.as<Address>())
    return fmt::format("@{}{:+}", address->base()->name(), address->offset());
  if (const auto* argument = value.as<Argument>())
    return describeLocal(argument->function(), value);
  if (const auto* instruction = value.as<Instruction>())
    return describeLocal(instruction->function(), value);
  return value.is<Global>() ? "@" + value.name() : "undef";
}

std::string describe(const Position& position) {
  if (position.context == nullptr)
    return describePlace(position);
  return fmt::format("{} during {}", describePlace(position), describe(*position.context));
}

} // namespace brisk::facts
