#include "driver/options/command_line.h"

#include "driver/error.h"
#include "driver/options/option_table.h"
#include "driver/system/files.h"
#include "driver/words.h"
#include "frontend/check/spelling.h"

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

/// An option with its value, or else a file.
struct Item {
  const Option* option = nullptr;
  std::string name;
  std::string value;
};

class Scanner {
public:
  Scanner() {
    for (const Option& option : optionTable())
      for (const std::string& name : split(option.names, " "))
        options_[name] = &option;
  }

  /// Stops at `--` or `--wrap`, and returns where that stands.
  Command::const_iterator scan(const Command& arguments, std::vector<Item>& items) const {
    auto next = arguments.begin();
    while (next != arguments.end() && *next != "--" && *next != "--wrap") {
      const std::string& argument = *next++;
      if (!argument.starts_with('-')) {
        items.push_back({.name = argument});
        continue;
      }
      Item item = identify(argument);
      if (item.option->needsValue() && item.name == argument) {
        if (next == arguments.end())
          throw DriverError("option '{}' needs a value: {} {}", argument, argument,
                            item.option->value);
        item.value = *next++;
      }
      if (item.name == "-Wc" || item.name == "--cc-args")
        scan(split(item.value, ","), items);
      else
        items.push_back(std::move(item));
    }
    return next;
  }

private:
  /// Takes `-name`, `--name=value` or `-nvalue`.
  [[nodiscard]] Item identify(const std::string& argument) const {
    if (const auto exact = options_.find(argument); exact != options_.end())
      return {exact->second, argument};
    const bool isLong = argument.starts_with("--");
    const std::string name = argument.substr(0, isLong ? argument.find('=') : 2);
    const auto found = options_.find(name);
    if (found == options_.end() || (!isLong && found->second->value.empty()))
      throw DriverError("there is no option '{}'{}", isLong ? name : argument, hintFor(name));
    if (found->second->value.empty())
      throw DriverError("option '{}' takes no value", name);
    return {found->second, name, argument.substr(name.size() + (isLong ? 1 : 0))};
  }

  [[nodiscard]] std::string hintFor(const std::string& name) const {
    // Any two short options are near each other.
    constexpr std::size_t longestShortOption = 4;
    const std::string hint = c::suggestion(
        name, options_ | std::views::keys | std::ranges::to<std::vector<std::string_view>>());
    return name.size() > longestShortOption && !hint.empty() ? hint : "; --help lists them";
  }

  std::map<std::string, const Option*> options_;
};

void applyOptions(std::span<const Item> items, Settings& settings) {
  for (const Item& item : items) {
    try {
      if (item.option != nullptr)
        item.option->apply(settings, item.value);
    } catch (const DriverError& error) {
      throw DriverError("option '{}': {}", item.name, error.what());
    }
  }
}

const Platform& defaultPlatform(const Settings& settings) {
  if (settings.role == Role::Cc65)
    return findPlatform("none");
  return findPlatform(settings.runs || settings.profiles || settings.interprets ? "sim6502"
                                                                                : "c64");
}

} // namespace

Command expandResponseFiles(const Command& arguments) {
  Command expanded;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (*argument == "--" || *argument == "--wrap")
      return expanded += Command(argument, arguments.end());
    if (!argument->starts_with('@')) {
      expanded.push_back(*argument);
      continue;
    }
    for (const std::string& line : split(readInput(argument->substr(1)), "\r\n"))
      if (const auto first = line.find_first_not_of(" \t"); first != std::string::npos)
        expanded.push_back(line.substr(first, line.find_last_not_of(" \t") + 1 - first));
  }
  return expanded;
}

Invocation parseCommandLine(const Command& arguments, const Command& overrides,
                            const Settings& defaults) {
  const Scanner scanner;
  std::vector<Item> items, lastItems;
  const auto rest = scanner.scan(arguments, items);
  const auto isFile = [](const Item& item) { return item.option == nullptr; };
  if (scanner.scan(overrides, lastItems) != overrides.end() ||
      std::ranges::any_of(lastItems, isFile))
    throw DriverError("{} may hold only options", optionsVariable);

  Invocation invocation{.settings = defaults};
  applyOptions(items, invocation.settings);
  applyOptions(lastItems, invocation.settings);
  const Platform& fallback = defaultPlatform(invocation.settings);
  const auto complete = [&](Settings& settings) {
    if (settings.code.platform == nullptr)
      settings.code.platform = &fallback;
  };
  complete(invocation.settings);

  const auto trailing = std::ranges::find_if(std::views::reverse(items), isFile).base();
  Settings soFar = defaults;
  for (const Item& item : items) {
    applyOptions({&item, 1}, soFar);
    if (!isFile(item))
      continue;
    Settings& settings = invocation.inputs.emplace_back(Input{item.name, soFar}).settings;
    if (defaults.role != Role::Cl65)
      applyOptions({trailing, items.end()}, settings);
    applyOptions(lastItems, settings);
    complete(settings);
  }

  if (rest != arguments.end() && *rest == "--") {
    invocation.programArguments.assign(rest + 1, arguments.end());
  } else if (rest != arguments.end()) {
    invocation.wrappedCommand.emplace(rest + 1, arguments.end());
    invocation.wrapperOptions.assign(arguments.begin(), rest);
  }
  return invocation;
}

} // namespace brisk
