#include "frontend/check/assembly_reader.h"

#include <algorithm>

namespace brisk::c {

namespace {

class AssemblyReader {
public:
  AssemblyReader(Checker& checker, OpenFunction& function, SourceLocation where)
      : c(checker), function_(function), where_(where) {}

  void read(const AssemblyLine::Piece& piece) {
    if (const auto* text = std::get_if<std::string>(&piece)) {
      for (std::string_view rest = *text; !rest.empty();)
        rest.remove_prefix(readToken(rest));
    } else if (line_ != nullptr) {
      line_->operand.push_back(piece);
    } else if (!isInComment_) {
      c.error(where_, "an instruction must begin with its mnemonic");
    }
  }

  Assembly result;

private:
  static bool isWordLetter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '@' || letter == '.' ||
           letter == '$';
  }

  /// Returns how many characters it took.
  std::size_t readToken(std::string_view text) {
    if (text[0] == '\n' || text[0] == ';') {
      line_ = nullptr;
      isInComment_ = text[0] == ';';
      return 1;
    }
    if (isInComment_)
      return 1;
    std::size_t length = std::ranges::find_if_not(text, isWordLetter) - text.begin();
    const bool isName = length != 0 && (std::isalpha(static_cast<unsigned char>(text[0])) != 0 ||
                                        text[0] == '_' || text[0] == '@');
    if (length == 0)
      length = text.size() >= 3 && text[0] == '\'' && text[2] == '\'' ? 3 : 1;
    const std::string_view token = text.substr(0, length);
    if (line_ != nullptr && isName) {
      Label& word = wordNamed(token);
      ++word.useCount;
      line_->operand.emplace_back(&word);
    } else if (line_ != nullptr) {
      appendText(line_->operand, token);
    } else if (isName && text.substr(length).starts_with(':')) {
      defineLabel(token);
      ++length;
    } else if (isName) {
      line_ = &std::get<AssemblyLine>(result.parts.emplace_back(AssemblyLine{lowerCase(token)}));
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      c.error(where_, "inline assembly takes instructions and labels, not '{}'", token);
      isInComment_ = true;
    }
    return length;
  }

  Label& wordNamed(std::string_view name) {
    Label*& label = function_.assemblyWords[std::string(name)];
    if (label == nullptr)
      label = &c.unit.labels.emplace_back(Label{std::string(name), where_});
    return *label;
  }

  void defineLabel(std::string_view name) {
    Label& label = wordNamed(name);
    if (std::exchange(label.isDefined, true))
      c.reportRedefinition({name, where_}, label.where);
    label.where = where_;
    result.parts.emplace_back(&label);
  }

  Checker& c;
  OpenFunction& function_;
  SourceLocation where_;
  AssemblyLine* line_ = nullptr; ///< Once its mnemonic has been read.
  bool isInComment_ = false;
};

} // namespace

void appendText(std::vector<AssemblyLine::Piece>& pieces, std::string_view text) {
  if (pieces.empty() || !std::holds_alternative<std::string>(pieces.back()))
    pieces.emplace_back(std::string());
  std::get<std::string>(pieces.back()) += text;
}

Assembly readAssembly(Checker& c, std::span<const AssemblyLine::Piece> pieces,
                      SourceLocation where) {
  AssemblyReader reader(c, *c.function, where);
  for (const AssemblyLine::Piece& piece : pieces)
    reader.read(piece);
  return std::move(reader.result);
}

} // namespace brisk::c
