/// Checked statements. Where a part is optional, null stands for its absence.
#pragma once

#include "frontend/syntax/expression.h"

#include <map>

namespace brisk::c {

struct Stmt;

struct Compound {
  std::vector<const Stmt*> statements;
  bool isSemicolon = false; ///< It is the empty statement.
};
struct Evaluate {
  const Expr* expression;
};
/// Runs the initialiser of an automatic object.
struct Initialize {
  const Symbol* object;
};
struct If {
  const Expr* condition;
  const Stmt* then;
  const Stmt* otherwise;
};
struct Loop {
  const Expr* condition;
  const Expr* step;
  const Stmt* body;
  bool testsFirst = true;
};
struct Switch {
  const Expr* value = nullptr;
  std::map<mpz_class, const Label*> cases;
  const Label* otherwise = nullptr;
  const Stmt* body = nullptr;
};
struct Labeled {
  const Label* label;
  const Stmt* statement;
};
struct Goto {
  const Label* label;
};
struct ComputedGoto {
  const Expr* target;
};
struct Break {};
struct Continue {};
struct Return {
  const Expr* value;
};

struct Stmt {
  using Node = std::variant<Compound, Evaluate, Initialize, If, Loop, Switch, Labeled, Goto,
                            ComputedGoto, Break, Continue, Return>;

  [[nodiscard]] std::vector<const Stmt*> children() const;

  Node node;
  SourceLocation where;
  unsigned depth = 1;
};

} // namespace brisk::c
