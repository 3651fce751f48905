#include "frontend/preprocessor/lexer.h"

#include "frontend/preprocessor/lexeme.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace brisk {
namespace {

constexpr auto npos = std::string_view::npos;

/// The character that a trigraph at the start of `text` stands for.
std::optional<char> trigraphAt(std::string_view text) {
  constexpr std::string_view written = "=(/)'<!>-", meant = "#[\\]^{|}~";
  if (text.size() < 3 || !text.starts_with("??") || !written.contains(text[2]))
    return std::nullopt;
  return meant[written.find(text[2])];
}

std::uint16_t saturate(std::size_t count) {
  return std::min<std::size_t>(count, std::numeric_limits<std::uint16_t>::max());
}

} // namespace

std::string normaliseSource(std::string bytes) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byteOrderMark))
    bytes.erase(0, byteOrderMark.size());
  // Only padding is dropped: elsewhere Ctrl-Z may be a character in a string.
  const auto padding = bytes.find_last_not_of(std::string_view("\x1A\r\n\0", 4)) + 1;
  bytes.erase(std::min(bytes.find('\x1A', padding), bytes.size()));

  std::size_t kept = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at)
    if (bytes[at] != '\r')
      bytes[kept++] = bytes[at];
    else if (bytes[at + 1] != '\n')
      bytes[kept++] = '\n';
  bytes.resize(kept);
  return bytes;
}

std::string_view usualSpelling(std::string_view punctuator) {
  static constexpr std::pair<std::string_view, std::string_view> digraphs[] = {
      {"<:", "["}, {":>", "]"}, {"<%", "{"}, {"%>", "}"}, {"%:", "#"}, {"%:%:", "##"}};
  if (punctuator.size() > 1)
    for (const auto& [digraph, usual] : digraphs)
      if (punctuator == digraph)
        return usual;
  return punctuator;
}

Lexer::Lexer(FileId file, const std::string& text, bool trigraphs, TextPool& pool,
             Diagnostics& diagnostics)
    : file_(file), original_(text), diagnostics_(&diagnostics), text_(text),
      lineEnd_(text.find('\n')) {
  if (std::string joined = removeSplices(trigraphs); !removals_.empty())
    text_ = pool.emplace_back(std::move(joined));
  scan(true);
}

std::string Lexer::removeSplices(bool trigraphs) {
  std::string joined;
  std::size_t copied = 0;
  const auto replace = [&](std::size_t from, std::size_t to, std::optional<char> replacement) {
    joined += original_.substr(copied, from - copied);
    if (replacement)
      joined += *replacement;
    copied = to;
    removals_.push_back({joined.size(), copied - joined.size()});
  };
  const auto nextCandidate = [&](std::size_t from) {
    return trigraphs ? original_.find_first_of("\\?", from) : original_.find('\\', from);
  };
  for (auto at = nextCandidate(0); at != npos; at = nextCandidate(std::max(at + 1, copied))) {
    const auto trigraph = trigraphAt(original_.substr(at));
    const auto after = at + (trigraph ? 3 : 1);
    // Blanks after the backslash are invisible in an editor, so they do not undo the splice.
    const auto end =
        trigraph.value_or(original_[at]) == '\\' ? original_.find_first_not_of(" \t", after) : npos;
    if (end != npos && original_[end] == '\n')
      replace(at, end + 1, std::nullopt);
    else if (trigraph)
      replace(at, after, trigraph);
  }
  if (copied != 0)
    joined += original_.substr(copied);
  return joined;
}

Token Lexer::take() {
  const Token taken = next_;
  if (taken.kind != TokenKind::End)
    scan(false);
  return taken;
}

std::vector<Token> Lexer::takeRestOfLine() {
  std::vector<Token> line;
  while (!next_.startsLine)
    line.push_back(take());
  return line;
}

void Lexer::scan(bool startsLine) {
  for (bool followsSpace = false;; followsSpace = true) {
    const Lexeme lexeme = scanLexeme(text_.substr(position_));
    position_ += lexeme.text.size();
    switch (lexeme.role) {
    case Lexeme::Space: break;
    case Lexeme::LineEnd: startsLine = true; break;
    case Lexeme::OpenComment:
      diagnostics_->error(locate(lexeme.text.substr(0, 2)), "this comment is never closed");
      break;
    case Lexeme::Token:
      next_ = {lexeme.kind, startsLine || lexeme.kind == TokenKind::End, followsSpace, lexeme.text,
               locate(lexeme.text)};
      return;
    }
  }
}

SourceLocation Lexer::locate(std::string_view lexeme) {
  std::size_t offset = lexeme.data() - text_.data();
  while (removalsPassed_ < removals_.size() && removals_[removalsPassed_].offset <= offset)
    ++removalsPassed_;
  if (removalsPassed_ != 0)
    offset += removals_[removalsPassed_ - 1].total;
  // The end of the file belongs to its last line, not to an empty one after it.
  if (offset == original_.size() && original_.ends_with('\n'))
    --offset;
  for (; lineEnd_ < offset; ++line_) {
    lineStart_ = lineEnd_ + 1;
    lineEnd_ = original_.find('\n', lineStart_);
  }
  return {file_, line_, saturate(offset - lineStart_ + 1), saturate(lexeme.size())};
}

} // namespace brisk
