#include "frontend/syntax/statement.h"

namespace brisk::c {

namespace {

using Children = std::vector<const Stmt*>;

struct ChildLister {
  Children operator()(const Compound& node) const { return node.statements; }
  Children operator()(const If& node) const {
    return node.otherwise != nullptr ? Children{node.then, node.otherwise} : Children{node.then};
  }
  Children operator()(const Loop& node) const { return {node.body}; }
  Children operator()(const Switch& node) const { return {node.body}; }
  Children operator()(const Labeled& node) const { return {node.statement}; }
  Children operator()(const auto& /*leaf*/) const { return {}; }
};

} // namespace

std::vector<const Stmt*> Stmt::children() const { return std::visit(ChildLister{}, node); }

} // namespace brisk::c
