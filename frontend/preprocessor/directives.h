/// Reads files and carries out their directives. What is left goes on to macro expansion.
#pragma once

#include "frontend/preprocessor/expander.h"
#include "frontend/preprocessor/headers.h"

#include <set>

namespace brisk {

class DirectiveReader {
public:
  explicit DirectiveReader(PreprocessorState& state) : state_(state) {}

  /// The file is read next, and then whatever was being read goes on.
  void enter(FileId file, std::size_t nextFolder = 0);
  /// Gives `End` for ever once every file is used up.
  PaintableToken next();

private:
  /// An `#if` whose `#endif` is still to come.
  struct Conditional {
    Token opening;
    bool isActive;  ///< Whether the current group is being compiled.
    bool isDecided; ///< Whether every later group is skipped.
    bool hasElse = false;
  };

  struct OpenFile {
    Lexer lexer;
    std::string folder;
    std::size_t nextFolder;
    std::vector<Conditional> conditionals;

    [[nodiscard]] bool isActive() const {
      return conditionals.empty() || conditionals.back().isActive;
    }
  };

  struct Directive {
    Token name;
    std::vector<Token> operands;
  };

  void carryOut(const Directive& directive);
  void openConditional(const Directive& directive);
  void continueConditional(const Directive& directive);
  bool holds(const Directive& directive);
  bool namesMacro(const Directive& directive);
  void warnOfExtraTokens(const Directive& directive, std::size_t expected);
  void define(const Directive& directive);
  void undefine(const Directive& directive);
  void include(const Directive& directive);
  void setLine(const Directive& directive);
  void report(const Directive& directive);
  void pragma(const Directive& directive);
  /// Carries out `push_macro` or `pop_macro`, and says whether the pragma was one of them.
  bool stacksMacro(std::span<const Token> pragma);

  std::vector<Token> expandedOperands(const Directive& directive);
  [[nodiscard]] std::optional<Header> find(const HeaderName& name, bool isNext) const;
  [[nodiscard]] std::string hintForMissing(HeaderName name) const;

  PreprocessorState& state_;
  std::vector<OpenFile> files_;
  std::deque<PaintableToken> pragma_; ///< The tokens of a `#pragma` that are still to be given.
  std::set<std::string> includedOnce_;
  std::size_t includedSize_ = 0;
};

} // namespace brisk
