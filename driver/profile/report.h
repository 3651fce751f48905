/// A profile as people read it.
#pragma once

#include "driver/profile/profile.h"

namespace brisk {

/// The text of the files that a profile points into, each read when it is first needed.
class Listings {
public:
  /// Empty when the file cannot be read.
  const std::vector<std::string>& linesOf(const std::string& file);
  /// Without its indentation.
  std::string textOf(const LineKey& line);

private:
  std::map<std::string, std::vector<std::string>> files_;
};

using RemarksByLine = std::map<LineKey, std::vector<std::string>>;

/// Tables of the functions and the hottest lines.
std::string textReport(const RunProfile& profile, Listings& listings);

/// One page that needs no other file: each source line beside its assembly and its remarks.
std::string htmlReport(const std::string& title, const RunProfile& profile,
                       const RemarksByLine& remarks, Listings& listings);

/// With commas between the thousands.
std::string grouped(std::uint64_t number);
/// As `file.c:12`, without the file's folder.
std::string shortName(const LineKey& line);

} // namespace brisk
