#include "tests/backend/toolchain.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace brisk::testing {

Workshop::Workshop() {
  std::string pattern = std::filesystem::temp_directory_path() / "brisk65-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw std::runtime_error("cannot make a temporary folder");
  folder_ = pattern;
}

Workshop::~Workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Workshop::write(const std::string& name, std::string_view content) const {
  std::ofstream(folder_ / name, std::ios::binary) << content;
}

std::string Workshop::read(const std::string& name) const {
  std::ifstream file(folder_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

int Workshop::run(const std::string& command) const {
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are written as shell commands.
  const int status = std::system(("cd '" + folder_.string() + "' && " + command).c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string Workshop::link(std::string_view assembly) const {
  write("program.s", assembly);
  if (run("(ca65 program.s && ld65 -t sim6502 -u __STARTUP__ -o program program.o sim6502.lib)"
          " 2>errors") != 0)
    throw std::runtime_error(read("errors"));
  return read("program");
}

} // namespace brisk::testing
