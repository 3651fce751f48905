#include "analysis/attributes/calls/call_graph.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"
#include "ir/graph.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace brisk::facts {

namespace {

/// Whether inline assembly can run code other than its own.
bool transfersControl(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(std::array{"jsr", "jmp", "brk", "rts"},
                             [&](const char* word) { return text.contains(word); });
}

} // namespace

CallGraph::CallGraph(const Solver& solver) : solver_(&solver) {
  const std::vector<Function*> functions = solver.program().module->definedFunctions();
  for (Function* function : functions)
    if (solver.settled<Sharing>(Position::object(*function)).isShared())
      shared_.push_back(function);
  findLibraryUses(functions);
  findCycles(functions);
}

void CallGraph::addEntered(const Value* target, CallTargets& targets) const {
  const auto add = [&](Function* callee) {
    if (callee->isDefined()) {
      targets.entered.push_back(callee);
    } else if (!callee->has(Trait::Runtime)) {
      targets.isForeign = true;
      targets.mayCallBack |= callee->assembly.empty() || transfersControl(callee->assembly);
    }
  };
  if (const std::optional<GlobalOffset> named = asGlobalOffset(target);
      named && named->global->is<Function>()) {
    add(named->global->as<Function>());
    return;
  }
  const Pointees pointees = settledPointees(*solver_, target, Purpose::Dereference);
  const Callees callees = calleesAmong(pointees);
  targets.isForeign = targets.mayCallBack = targets.isForeign || callees.isOpen;
  std::ranges::for_each(callees.functions, add);
  if (pointees.isUnknown)
    for (Function* function : solver_->program().module->definedFunctions())
      if (isAddressTaken(*function))
        add(function);
}

CallTargets CallGraph::targetsOf(const Instruction& call) const {
  CallTargets targets;
  const LibraryFunction* library = libraryCallee(call);
  if (library == nullptr)
    addEntered(call.callee(), targets);
  else if (const Value* callback = library->argument(call, Role::Callback))
    addEntered(callback, targets);
  targets.mayExit = targets.mayCallBack || (library && library->behaviour == Behaviour::Exits);
  return targets;
}

std::vector<Function*> CallGraph::transparentCallees(const Instruction& call) const {
  CallTargets targets = targetsOf(call);
  const auto fits = [&](const Function* callee) { return entersAsDeclared(call, *callee); };
  if (targets.isForeign || libraryCallee(call) || !std::ranges::all_of(targets.entered, fits))
    return {};
  return std::move(targets.entered);
}

std::vector<Function*> CallGraph::enteredBy(const Instruction& call) const {
  CallTargets targets = targetsOf(call);
  std::vector<Function*>& all = targets.entered;
  if (targets.mayExit)
    all.append_range(exitHandlers_);
  if (targets.mayCallBack)
    all.append_range(shared_);
  std::ranges::sort(all, {}, &Function::id);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

void CallGraph::findLibraryUses(const std::vector<Function*>& functions) {
  CallTargets handlers;
  for (const Function* function : functions) {
    for (const Instruction* instruction : solver_->program().callsIn[function]) {
      hasJumpTargets_ |= returnsTwice(*instruction);
      const LibraryFunction* library = libraryCallee(*instruction);
      if (library == nullptr)
        continue;
      if (const Value* handler = library->argument(*instruction, Role::ExitHandler))
        addEntered(handler, handlers);
    }
  }
  exitHandlers_ = std::move(handlers.entered);
}

void CallGraph::findCycles(const std::vector<Function*>& functions) {
  SideTable<Global, unsigned> nodeOf;
  for (unsigned node = 0; node < functions.size(); ++node)
    nodeOf[functions[node]] = node;
  // Unknown code and exit are one node each, which keeps the number of edges linear.
  const unsigned foreignNode = functions.size();
  const unsigned exitNode = foreignNode + 1;
  Graph graph(functions.size() + 2);
  for (const Function* function : shared_)
    graph[foreignNode].push_back(nodeOf[function]);
  for (const Function* function : exitHandlers_)
    graph[exitNode].push_back(nodeOf[function]);

  for (const Function* function : functions) {
    NodeList& edges = graph[nodeOf[function]];
    for (Instruction* call : solver_->program().callsIn[function]) {
      const CallTargets targets = targetsOf(*call);
      for (const Function* callee : targets.entered) {
        edges.push_back(nodeOf[callee]);
        callers_[callee].push_back(call);
      }
      if (targets.mayCallBack)
        edges.push_back(foreignNode);
      if (targets.mayExit)
        edges.push_back(exitNode);
    }
  }

  for (const std::vector<unsigned>& component : stronglyConnectedComponents(graph)) {
    for (const unsigned node : component) {
      if (node >= functions.size())
        continue;
      bottomUp_.push_back(functions[node]);
      isRecursive_[functions[node]] =
          component.size() > 1 || std::ranges::contains(graph[node], node);
    }
  }
}

} // namespace brisk::facts
