/// Translation phases 1 to 3: from the bytes of a file to located preprocessing tokens.
///
/// Line splices and trigraphs are removed before scanning, so that every token is one piece of
/// text. A list of the removals leads back to lines and columns as the user sees them.
#pragma once

#include "frontend/token.h"
#include "ir/diagnostics.h"

#include <deque>

namespace brisk {

/// Owns the text of tokens that no file spells in one piece. Its strings never move.
using TextPool = std::deque<std::string>;

/// Drops a byte order mark and DOS's end-of-file padding, and ends every line with one `\n`.
std::string normaliseSource(std::string bytes);

/// Whether the token is this punctuator or identifier.
inline bool spells(const Token& token, std::string_view text) { return token.text == text; }

class Lexer {
public:
  /// Both texts must outlive the tokens.
  Lexer(FileId file, const std::string& text, bool trigraphs, TextPool& pool,
        Diagnostics& diagnostics);

  [[nodiscard]] const Token& peek() const { return next_; }
  /// Gives `End` for ever once the file is used up. That token starts a line.
  Token take();
  /// The tokens before the next one that starts a line.
  std::vector<Token> takeRestOfLine();

private:
  /// From `offset` on, the scanned text is `total` bytes behind the file.
  struct Removal {
    std::size_t offset, total;
  };

  std::string removeSplices(bool trigraphs);
  void scan(bool startsLine);
  SourceLocation locate(std::string_view lexeme);

  FileId file_;
  std::string_view original_;
  Diagnostics* diagnostics_;
  std::vector<Removal> removals_;
  std::string_view text_;
  std::size_t position_ = 0;
  Token next_;

  // How far `locate` has come. It only moves forward.
  std::size_t removalsPassed_ = 0;
  std::uint32_t line_ = 1;
  std::size_t lineStart_ = 0;
  std::size_t lineEnd_;
};

/// Replaces a digraph with the punctuator that it stands for.
std::string_view usualSpelling(std::string_view punctuator);

} // namespace brisk
