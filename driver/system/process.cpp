#include "driver/system/process.h"

#include "driver/error.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

namespace brisk {
namespace {

std::vector<char*> argumentVector(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

[[noreturn]] void failToRun(const Command& command, int cause) {
  throw DriverError("cannot run '{}': {}", command.front(), std::strerror(cause));
}

pid_t spawn(const Command& command, const Redirection& redirection) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [stream, path] :
       {std::pair{STDOUT_FILENO, &redirection.output}, {STDERR_FILENO, &redirection.errors}})
    if (!path->empty())
      posix_spawn_file_actions_addopen(&actions, stream, path->c_str(),
                                       O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  const std::vector<char*> arguments = argumentVector(command);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0)
    failToRun(command, failure);
  return child;
}

} // namespace

int runProcess(const Command& command, const Redirection& redirection) {
  std::fflush(nullptr);
  const pid_t child = spawn(command, redirection);
  // Ctrl-C reaches the child too. Waiting for it lets temporary files be removed.
  const auto previousHandler = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  const pid_t waited = waitpid(child, &status, 0);
  const int cause = errno;
  std::signal(SIGINT, previousHandler);
  if (waited != child)
    failToRun(command, cause);
  return WIFSIGNALED(status) ? signalledStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

void replaceProcess(const Command& command) {
  std::fflush(nullptr);
  execvp(command.front().c_str(), argumentVector(command).data());
  failToRun(command, errno);
}

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::string ownExecutable() { return std::filesystem::canonical("/proc/self/exe"); }

} // namespace brisk
