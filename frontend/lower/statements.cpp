#include "frontend/lower/function_lowering.h"

namespace brisk::c {

void FunctionLowering::execute(const Stmt& statement) {
  if (definition_.hasAssembly)
    executeSequence(statement);
  else
    executeAlone(statement);
}

void FunctionLowering::executeAlone(const Stmt& statement) {
  const Located located(builder_, statement.where);
  std::visit([this](const auto& node) { this->execute(node); }, statement.node);
}

void FunctionLowering::execute(const Compound& node) {
  for (const Stmt* statement : node.statements)
    execute(*statement);
}

void FunctionLowering::execute(const Evaluate& node) { value(*node.expression); }
void FunctionLowering::execute(const Initialize& node) { initialize(*node.object); }

void FunctionLowering::execute(const If& node) {
  Block* then = function_.addBlock("then");
  Block* otherwise = node.otherwise != nullptr ? function_.addBlock("else") : nullptr;
  Block* after = function_.addBlock("endif");
  branchOn(*node.condition, then, otherwise != nullptr ? otherwise : after);
  enter(then);
  execute(*node.then);
  if (otherwise != nullptr) {
    builder_.jump(after);
    enter(otherwise);
    execute(*node.otherwise);
  }
  enter(after);
}

void FunctionLowering::execute(const Loop& node) {
  Block* test = function_.addBlock("test");
  Block* body = function_.addBlock("loop");
  Block* next = node.step != nullptr ? function_.addBlock("next") : test;
  Block* after = function_.addBlock("done");
  builder_.jump(node.testsFirst ? test : body);

  enter(test);
  if (node.condition != nullptr)
    branchOn(*node.condition, body, after);
  if (const Symbol* counter = delayCounter(node))
    countingLoops_.push_back({builder_.block().terminator(), after, storageOf(*counter)});

  enter(body);
  executeWithin(*node.body, after, next);
  if (node.step != nullptr) {
    enter(next);
    value(*node.step);
  }
  builder_.jump(test);
  enter(after);
}

void FunctionLowering::execute(const Switch& node) {
  Value* selector = value(*node.value);
  Block* after = function_.addBlock("endswitch");
  Instruction* choice =
      builder_.switchOn(selector, node.otherwise != nullptr ? blockOf(*node.otherwise) : after);
  for (const auto& [constant, label] : node.cases)
    choice->addPair(function_.context().number(selector->type(), constant), blockOf(*label));
  enterDeadCode();
  executeWithin(*node.body, after, continueTarget_);
  enter(after);
}

void FunctionLowering::execute(const Labeled& node) {
  enter(blockOf(*node.label));
  execute(*node.statement);
}

void FunctionLowering::execute(const Goto& node) { leaveFor(blockOf(*node.label)); }
void FunctionLowering::execute(const Break& /*node*/) { leaveFor(breakTarget_); }
void FunctionLowering::execute(const Continue& /*node*/) { leaveFor(continueTarget_); }

void FunctionLowering::execute(const ComputedGoto& node) {
  Value* number = value(*node.target);
  Block* nowhere = function_.addBlock();
  Instruction* choice = builder_.switchOn(number, nowhere);
  for (const Label* label : definition_.addressedLabels)
    choice->addPair(word(choice->operandCount()), blockOf(*label));
  enter(nowhere);
  builder_.unreachable();
  enterDeadCode();
}

void FunctionLowering::execute(const Return& node) {
  if (node.value == nullptr) {
    fallOffEnd();
    return enterDeadCode();
  }
  const Type type = function_.valueType().result();
  Value* result = nullptr;
  if (returnsThroughPointer(definition_.signature))
    copy({function_.argument(0), node.value->type}, *node.value);
  else
    result = pack(*node.value, type);
  leaveFunction(result);
  enterDeadCode();
}

void FunctionLowering::executeWithin(const Stmt& body, Block* onBreak, Block* onContinue) {
  std::swap(breakTarget_, onBreak);
  std::swap(continueTarget_, onContinue);
  execute(body);
  breakTarget_ = onBreak;
  continueTarget_ = onContinue;
}

void FunctionLowering::leaveFor(Block* target) {
  builder_.jump(target);
  enterDeadCode();
}

} // namespace brisk::c
