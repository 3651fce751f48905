/// One file's IR, as the front end made it.
#pragma once

#include "driver/options/command_line.h"
#include "driver/session.h"

namespace brisk {

/// Optimising uses a module up, and a program that overflows its memory is optimised again. So a
/// unit knows how to make its module afresh.
class Unit {
public:
  using Builder = std::function<std::unique_ptr<Module>(Diagnostics&)>;

  Unit(std::string name, Settings settings, std::unique_ptr<Module> module, Builder rebuild)
      : name(std::move(name)), settings(std::move(settings)), module_(std::move(module)),
        rebuild_(std::move(rebuild)) {}

  const Module& module();
  std::unique_ptr<Module> take();

  std::string name;
  Settings settings;

private:
  std::unique_ptr<Module> module_;
  Builder rebuild_;
};

/// Reads a `.ir` file, or else C. Reports its errors, and writes the dependency files that the
/// input's settings ask for, with `product` as their target.
Unit loadUnit(const Input& input, const std::string& product, Session& session);

/// C of our own. Only the target of the settings bears on it.
std::unique_ptr<Module> compileBuiltIn(const std::string& name, std::string_view text,
                                       const Settings& settings, Session& session);

/// The text that `-E` gives.
std::string preprocessToText(const Input& input, const std::string& product, Session& session);

} // namespace brisk
