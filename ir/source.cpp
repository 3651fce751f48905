#include "ir/source.h"

namespace brisk {

SourceLocation spanning(SourceLocation first, SourceLocation last) {
  if (first.sharesLineWith(last) && first.column <= last.column)
    first.length = last.column + last.length - first.column;
  return first;
}

FileId Sources::add(std::string name, std::string text, SourceLocation includedFrom) {
  std::vector<std::uint32_t> lineStarts{0};
  for (auto end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
    lineStarts.push_back(end + 1);
  files_.push_back({std::move(name), std::move(text), includedFrom, std::move(lineStarts)});
  return static_cast<FileId>(files_.size());
}

ExpansionId Sources::addExpansion(MacroExpansion expansion) {
  expansions_.push_back(std::move(expansion));
  return static_cast<ExpansionId>(expansions_.size());
}

const MacroExpansion& Sources::expansion(ExpansionId id) const {
  return expansions_.at(static_cast<std::size_t>(id) - 1);
}

std::string_view Sources::line(SourceLocation where) const {
  if (!where.isKnown() || where.line == 0 || where.line > at(where.file).lineStarts.size())
    return {};
  const File& file = at(where.file);
  const auto rest = std::string_view(file.text).substr(file.lineStarts[where.line - 1]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

const Sources::File& Sources::at(FileId file) const {
  return files_.at(static_cast<std::size_t>(file) - 1);
}

} // namespace brisk
