#include "driver/link/carried_ir.h"

#include "driver/options/option_table.h"
#include "driver/version.h"
#include "driver/words.h"
#include "ir/text/parser.h"

#include <algorithm>

namespace brisk {
namespace {

constexpr std::string_view headerTag = "brisk65 ";
constexpr std::string_view textTag = "ir:";
constexpr std::size_t bytesPerLine = 2000;
constexpr std::size_t sizeDigits = 10;
constexpr char escape = '`';

/// ca65's strings cannot hold quotes or line ends, and may give backslashes a meaning.
std::string encode(std::string_view text) {
  std::string encoded;
  for (const char character : text)
    if (character < ' ' || character > '~' || character == '"' || character == '\\' ||
        character == escape)
      encoded += fmt::format("{}{:02X}", escape, static_cast<std::uint8_t>(character));
    else
      encoded += character;
  return encoded;
}

std::string decode(std::string_view encoded) {
  std::string text;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    if (encoded[at] != escape) {
      text += encoded[at];
      continue;
    }
    text +=
        static_cast<char>(parseNumber(fmt::format("${}", encoded.substr(at + 1, 2))).value_or(0));
    at += 2;
  }
  return text;
}

std::string commentLine(std::string_view tag, std::string_view text) {
  return fmt::format(".fopt comment, \"{}{}\"\n", tag, text);
}

std::string spell(const CodeOptions& options) {
  return fmt::format("-t {} --cpu {} -O{}{}", options.platform->name, options.cpuName(),
                     spellingOf(options.levelOrDefault()), options.debugInfo ? " -g" : "");
}

} // namespace

std::string withCarriedIr(std::string assembly, std::string_view ir, const CodeOptions& options) {
  assembly += "\n; The IR of this file, for a link that optimises the whole program.\n";
  std::string body;
  for (std::size_t at = 0; at < ir.size(); at += bytesPerLine)
    body += commentLine(textTag, encode(ir.substr(at, bytesPerLine)));
  const auto header = [&](std::size_t size) {
    return commentLine(headerTag,
                       fmt::format("{} {:0{}} {}", version, size, sizeDigits, spell(options)));
  };
  assembly += header(assembly.size() + header(0).size() + body.size());
  return assembly += body;
}

std::optional<Unit> loadCarriedIr(const ObjectFile& object, Session& session) {
  std::vector<std::string> header;
  std::string text;
  for (const std::string_view comment : object.comments())
    if (comment.starts_with(headerTag))
      header = split(comment.substr(headerTag.size()), " ");
    else if (comment.starts_with(textTag))
      text += decode(comment.substr(textTag.size()));
  if (header.size() < 2)
    return std::nullopt;

  const auto decline = [&](std::string_view reason) {
    session.note(fmt::format("'{}' is linked as it is: {}", object.name(), reason));
    return std::nullopt;
  };
  if (header[0] != version)
    return decline(fmt::format("brisk65 {} made it, and this is {}", header[0], version));
  if (parseNumber(header[1]) != object.sourceSize())
    return decline("its assembly was edited, or included in another file");

  const auto timer = session.statistics.time("read objects' IR");
  Context& context = session.context;
  Unit::Builder build = [&context, file = context.sources.add(object.name(), std::move(text))](
                            Diagnostics& diagnostics) {
    return parseModule(file, context, diagnostics);
  };
  Diagnostics unreported;
  std::unique_ptr<Module> module = build(unreported);
  if (!module)
    return decline("its IR cannot be read");
  return Unit(object.name(), parseCommandLine({header.begin() + 2, header.end()}, {}, {}).settings,
              std::move(module), std::move(build));
}

} // namespace brisk
