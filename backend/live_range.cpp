#include "backend/live_range.h"

#include <algorithm>

namespace brisk::codegen {

LiveRange LiveRange::everywhere() {
  LiveRange range;
  range.append({0, ~0U});
  return range;
}

void LiveRange::append(Segment segment) {
  if (!segments_.empty()) {
    Segment& last = segments_.back();
    if (segment.start < last.end ||
        (segment.start == last.end && segment.content == last.content)) {
      last.end = std::max(last.end, segment.end);
      if (last.content != segment.content)
        last.content = anything;
      return;
    }
  }
  segments_.push_back(segment);
}

void LiveRange::merge(const LiveRange& other) {
  if (other.segments_.empty())
    return;
  // Ranges mostly grow at their end, so only the tail is rebuilt.
  const auto firstAffected = firstEndingAfter(other.segments_.front().start);
  std::vector<Segment> tail;
  std::merge(firstAffected, segments_.cend(), other.segments_.begin(), other.segments_.end(),
             std::back_inserter(tail),
             [](const Segment& a, const Segment& b) { return a.start < b.start; });
  segments_.erase(firstAffected, segments_.end());
  for (const Segment& segment : tail)
    append(segment);
}

bool LiveRange::conflictsWith(const LiveRange& other) const {
  if (segments_.size() > other.segments_.size())
    return other.conflictsWith(*this);
  for (const Segment& mine : segments_)
    for (auto theirs = other.firstEndingAfter(mine.start);
         theirs != other.segments_.end() && theirs->start < mine.end; ++theirs)
      if (mine.content == anything || mine.content != theirs->content)
        return true;
  return false;
}

bool LiveRange::spans(unsigned position) const {
  const auto segment = firstEndingAfter(position + 1);
  return segment != segments_.end() && segment->start <= position;
}

std::vector<unsigned> LiveRange::spanned(const std::vector<unsigned>& positions) const {
  std::vector<unsigned> found;
  for (const Segment& segment : segments_)
    for (auto position = std::ranges::lower_bound(positions, segment.start);
         position != positions.end() && *position + 1 < segment.end; ++position)
      found.push_back(*position);
  return found;
}

LiveRange LiveRange::opaque() const {
  LiveRange range;
  for (const Segment& segment : segments_)
    range.append({segment.start, segment.end});
  return range;
}

std::vector<LiveRange::Segment>::const_iterator
LiveRange::firstEndingAfter(unsigned position) const {
  return std::ranges::upper_bound(segments_, position, {}, &Segment::end);
}

} // namespace brisk::codegen
