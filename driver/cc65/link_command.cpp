#include "driver/cc65/link_command.h"

#include "driver/error.h"
#include "driver/system/files.h"
#include "driver/words.h"

#include <algorithm>

namespace brisk {
namespace {

/// ld65's options that take a value. `-Ln` comes before `-L`, which would match it too.
constexpr struct {
  std::string_view name, shortName;
} valuedOptions[] = {
    {"--labels", "-Ln"},    {"--lib-path", "-L"}, {"--config", "-C"},
    {"--define", "-D"},     {"--mapfile", "-m"},  {"--force-import", "-u"},
    {"--start-addr", "-S"}, {"--target", "-t"},   {"--output", "-o"},
    {"--cfg-path", ""},     {"--obj-path", ""},   {"--dbgfile", ""},
    {"--module-id", ""},    {"--lib", ""},        {"--obj", ""},
    {"--color", ""},
};

class LinkCommandParser {
public:
  explicit LinkCommandParser(const Toolchain& toolchain) : toolchain_(toolchain) {}

  LinkCommand run(const Command& arguments) {
    for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
      const auto* option = std::ranges::find_if(valuedOptions, [&](const auto& candidate) {
        return *argument == candidate.name ||
               (!candidate.shortName.empty() && argument->starts_with(candidate.shortName));
      });
      if (option == std::end(valuedOptions)) {
        addPlain(*argument);
      } else if (*argument != option->name && *argument != option->shortName) {
        addValued(option->name, std::string(option->shortName),
                  argument->substr(option->shortName.size()));
      } else if (argument + 1 == arguments.end()) {
        throw DriverError("option '{}' needs a value", *argument);
      } else {
        addValued(option->name, argument[0], argument[1]);
        ++argument;
      }
    }
    findFiles();
    return std::move(command_);
  }

private:
  void addPlain(const std::string& argument) {
    if (argument == "-(" || argument == "--start-group")
      group_ = ++groupCount_;
    else if (argument == "-)" || argument == "--end-group")
      group_ = 0;
    else if (argument.starts_with('-'))
      command_.options.push_back(argument);
    else
      addOperand(argument, argument.ends_with(".lib") || argument.ends_with(".a"));
  }

  void addOperand(const std::string& name, bool isLibrary) {
    command_.operands.push_back({name, group_});
    isLibrary_.push_back(isLibrary);
  }

  void addValued(std::string_view name, const std::string& spelling, const std::string& value) {
    if (name == "--lib" || name == "--obj")
      return addOperand(value, name == "--lib");
    if (name == "--labels")
      command_.labelFile = value;
    else
      command_.options += {spelling, value};
    command_.listsSymbols |= name == "--labels" || name == "--dbgfile";
    if (name.ends_with("-path"))
      folders_[name].push_back(value);
    else if (name == "--output")
      command_.output = value;
    else if (name == "--config")
      config_ = value;
    else if (name == "--target")
      config_ = lowered(value) + ".cfg";
    else if (name == "--force-import")
      command_.forcedImports.push_back(value.substr(0, value.find(':')));
    else if (const auto equals = value.find('='); name == "--define")
      command_.definitions[value.substr(0, equals)] =
          parseNumber(value.substr(equals + 1)).value_or(0);
  }

  std::vector<std::string> searchPath(std::string_view option, const char* variable,
                                      const std::string& stockFolder) {
    Command folders{""};
    folders += folders_[option];
    return folders += toolchain_.searchPath(variable, stockFolder);
  }

  void findFiles() {
    const auto libraries = searchPath("--lib-path", "LD65_LIB", "lib");
    const auto objects = searchPath("--obj-path", "LD65_OBJ", "lib");
    for (std::size_t index = 0; index < isLibrary_.size(); ++index) {
      std::string& path = command_.operands[index].path;
      path = findFile(path, isLibrary_[index] ? libraries : objects).value_or(path);
    }
    command_.config = findFile(config_, searchPath("--cfg-path", "LD65_CFG", "cfg")).value_or("");
  }

  const Toolchain& toolchain_;
  LinkCommand command_;
  std::vector<bool> isLibrary_; ///< By operand.
  std::map<std::string_view, Command> folders_;
  std::string config_;
  unsigned group_ = 0, groupCount_ = 0;
};

} // namespace

Command LinkCommand::arguments() const {
  Command arguments = options;
  if (!labelFile.empty())
    arguments += {"-Ln", labelFile};
  unsigned group = 0;
  const auto enterGroup = [&](unsigned next) {
    if (next != group && group != 0)
      arguments.emplace_back("--end-group");
    if (next != group && next != 0)
      arguments.emplace_back("--start-group");
    group = next;
  };
  for (const Operand& operand : operands) {
    enterGroup(operand.group);
    // ld65 tells the kind of a bare operand from its extension, which may be any after `--obj`.
    if (!operand.path.ends_with(".o") && !operand.path.ends_with(".lib"))
      arguments.emplace_back("--obj");
    arguments.push_back(operand.path);
  }
  enterGroup(0);
  return arguments;
}

LinkCommand parseLinkCommand(const Command& arguments, const Toolchain& toolchain) {
  return LinkCommandParser(toolchain).run(arguments);
}

} // namespace brisk
