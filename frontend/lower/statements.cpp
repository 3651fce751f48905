#include "frontend/lower/statements.h"

#include "frontend/lower/calls.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/initialization.h"
#include "frontend/lower/places.h"
#include "frontend/lower/returns.h"
#include "frontend/lower/sequences.h"

namespace brisk::c {

namespace {

class StatementLowering {
public:
  explicit StatementLowering(FunctionState& f) : f_(f) {}

  void lower(const Stmt& statement) {
    if (f_.definition.hasAssembly)
      lowerSequence(f_, statement, [this](const Stmt& other) { lowerAlone(other); });
    else
      lowerAlone(statement);
  }

  std::vector<CountingLoop> countingLoops;

private:
  void lowerAlone(const Stmt& statement) {
    const Located located(f_.builder, statement.where);
    std::visit([this](const auto& node) { this->lower(node); }, statement.node);
  }

  void lower(const Compound& node) {
    for (const Stmt* statement : node.statements)
      lower(*statement);
  }

  void lower(const Evaluate& node) { valueOf(f_, *node.expression); }

  void lower(const Initialize& node) { initializeLocal(f_, *node.object); }

  void lower(const If& node) {
    Block* then = f_.function.addBlock("then");
    Block* otherwise = node.otherwise != nullptr ? f_.function.addBlock("else") : nullptr;
    Block* after = f_.function.addBlock("endif");
    branchOn(f_, *node.condition, then, otherwise != nullptr ? otherwise : after);
    f_.builder.enter(then);
    lower(*node.then);
    if (otherwise != nullptr) {
      f_.builder.jump(after);
      f_.builder.enter(otherwise);
      lower(*node.otherwise);
    }
    f_.builder.enter(after);
  }

  void lower(const Loop& node) {
    Block* test = f_.function.addBlock("test");
    Block* body = f_.function.addBlock("loop");
    Block* next = node.step != nullptr ? f_.function.addBlock("next") : test;
    Block* after = f_.function.addBlock("done");
    f_.builder.jump(node.testsFirst ? test : body);

    f_.builder.enter(test);
    if (node.condition != nullptr)
      branchOn(f_, *node.condition, body, after);
    if (const Symbol* counter = delayCounter(node))
      countingLoops.push_back(
          {f_.builder.block().terminator(), after, f_.locals.storageOf(*counter)});

    f_.builder.enter(body);
    lowerWithin(*node.body, after, next);
    if (node.step != nullptr) {
      f_.builder.enter(next);
      valueOf(f_, *node.step);
    }
    f_.builder.jump(test);
    f_.builder.enter(after);
  }

  void lower(const Switch& node) {
    Value* selector = valueOf(f_, *node.value);
    Block* after = f_.function.addBlock("endswitch");
    Instruction* choice = f_.builder.switchOn(
        selector, node.otherwise != nullptr ? f_.builder.blockOf(*node.otherwise) : after);
    for (const auto& [constant, label] : node.cases)
      choice->addPair(f_.function.context().number(selector->type(), constant),
                      f_.builder.blockOf(*label));
    f_.builder.enterDeadCode();
    lowerWithin(*node.body, after, continueTarget_);
    f_.builder.enter(after);
  }

  void lower(const Labeled& node) {
    f_.builder.enter(f_.builder.blockOf(*node.label));
    lower(*node.statement);
  }

  void lower(const Goto& node) { leaveFor(f_.builder.blockOf(*node.label)); }

  void lower(const Break& /*node*/) { leaveFor(breakTarget_); }

  void lower(const Continue& /*node*/) { leaveFor(continueTarget_); }

  void lower(const ComputedGoto& node) {
    Value* number = valueOf(f_, *node.target);
    Block* nowhere = f_.function.addBlock();
    Instruction* choice = f_.builder.switchOn(number, nowhere);
    for (const Label* label : f_.definition.addressedLabels)
      choice->addPair(f_.builder.word(choice->operandCount()), f_.builder.blockOf(*label));
    f_.builder.enter(nowhere);
    f_.builder.unreachable();
    f_.builder.enterDeadCode();
  }

  void lower(const Return& node) {
    if (node.value == nullptr) {
      fallOffEnd(f_);
      return f_.builder.enterDeadCode();
    }
    const Type type = f_.function.valueType().result();
    Value* result = nullptr;
    if (returnsThroughPointer(f_.definition.signature))
      copyRecord(f_, {f_.function.argument(0), node.value->type}, *node.value);
    else
      result = pack(f_, *node.value, type);
    leaveFunction(f_, result);
    f_.builder.enterDeadCode();
  }

  void lowerWithin(const Stmt& body, Block* onBreak, Block* onContinue) {
    std::swap(breakTarget_, onBreak);
    std::swap(continueTarget_, onContinue);
    lower(body);
    breakTarget_ = onBreak;
    continueTarget_ = onContinue;
  }

  void leaveFor(Block* target) {
    f_.builder.jump(target);
    f_.builder.enterDeadCode();
  }

  FunctionState& f_;
  Block* breakTarget_ = nullptr;
  Block* continueTarget_ = nullptr;
};

} // namespace

std::vector<CountingLoop> lowerBody(FunctionState& f) {
  StatementLowering statements(f);
  statements.lower(*f.definition.body);
  return std::move(statements.countingLoops);
}

} // namespace brisk::c
