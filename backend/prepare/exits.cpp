#include "backend/prepare/exits.h"

#include "analysis/attributes/calls/library.h"
#include "backend/conventions.h"
#include "ir/tail_call.h"

#include <algorithm>
#include <regex>

namespace brisk::codegen {

bool mayLeaveModule(const Instruction& call) {
  const Function* callee = call.directCallee();
  return callee == nullptr ||
         (!callee->isDefined() && !callee->has(Trait::Runtime) && callee->assembly.empty() &&
          facts::libraryFunctionNamed(callee->name()) == nullptr);
}

bool isTailExit(const Instruction& call) {
  return isFramelessTailCall(call) && mayLeaveModule(call) && !call.has(Flag::ReturnsTwice);
}

bool leavesFrameFree(const Instruction& call) {
  const auto arguments = call.arguments();
  return call.directCallee() != nullptr &&
         (arguments.empty() ||
          (arguments.size() == 1 && passesLastInRegisters(call.elementType()) &&
           byteCount(arguments[0]->type()) <= 2));
}

bool assemblyHasWord(const Function& function, const std::string& pattern) {
  const std::regex words("\\b(" + pattern + ")\\b", std::regex::icase);
  return std::ranges::any_of(function.instructions(), [&](const Instruction* each) {
    const Function* run = each->directCallee();
    return run != nullptr && std::regex_search(run->assembly, words);
  });
}

} // namespace brisk::codegen
