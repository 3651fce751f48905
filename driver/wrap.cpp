#include "driver/wrap.h"

#include "driver/error.h"
#include "driver/options/command_line.h"

#include <filesystem>
#include <iomanip>
#include <sstream>

namespace brisk {
namespace {

namespace fs = std::filesystem;

/// Links each entry of `original` whose name has that ending into `copy`, unless the name is taken.
void mirror(const fs::path& original, const fs::path& copy, std::string_view ending) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(original, ignored))
    if (entry.string().ends_with(ending))
      fs::create_symlink(fs::absolute(entry), copy / entry.filename(), ignored);
}

std::string withOptions(const Command& options) {
  std::ostringstream text;
  text << environmentVariable(optionsVariable).value_or("");
  for (const std::string& option : options)
    text << ' ' << std::quoted(option);
  return text.str();
}

} // namespace

int runWrapped(const Command& command, const Command& options, Session& session) {
  if (command.empty())
    throw DriverError("'--wrap' needs a command, such as: brisk65 --wrap make");
  const fs::path tools = fs::absolute(session.toolchain.tool("ld65")).parent_path();
  const fs::path home = session.scratch().path();
  const fs::path bin = home / "bin";
  fs::create_directory(bin);
  for (const char* name : {"cl65", "cc65", "ld65"})
    fs::create_symlink(ownExecutable(), bin / name);
  // With the other tools beside them, the folder can replace the one that a makefile names.
  mirror(tools, bin, "65");
  setenv("BRISK65_BIN", bin.c_str(), 1);

  // Many makefiles name $(CC65_HOME)/bin/cc65, so that folder gets a double too.
  if (const auto realHome = environmentVariable("CC65_HOME")) {
    mirror(*realHome, home, "");
    setenv("CC65_HOME", home.c_str(), 1);
  }
  // The real linker comes last, where the stand-ins find it.
  const std::string path = fmt::format("{}:{}:{}", bin.string(),
                                       environmentVariable("PATH").value_or(""), tools.string());
  setenv("PATH", path.c_str(), 1);
  setenv(optionsVariable, withOptions(options).c_str(), 1);
  return runProcess(command);
}

} // namespace brisk
