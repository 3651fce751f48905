#include "backend/homes/stack_slots.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

class SlotChooser {
public:
  SlotChooser(const ByteFunction& function, const Liveness& liveness, const FrameContents& contents)
      : function_(function), liveness_(liveness), contents_(contents) {}

  StackSlots run(const std::set<NodeId>& outlasting, const std::set<NodeId>& held) {
    for (const NodeId id : liveness_.nodes())
      if (outlasting.contains(id) || contents_.offsets.contains(id))
        groupOf(id);
    for (const auto [index, argument] : std::views::enumerate(contents_.pushable))
      if (outlasting.contains(argument)) {
        slots_.needs.pushedArguments.insert(index);
        // Until the function is compiled again with it pushed, any place will do.
        groupOf(argument).offset = groupOf(argument).offset.value_or(0);
        slots_.present.insert(argument);
      }
    slots_.present.insert_range(contents_.offsets | std::views::keys);
    joinPhis({std::from_range, outlasting}, held);
    placeWords();
    for (const NodeId id : groups_ | std::views::keys) {
      place({&groupOf(id)});
      slots_.offsets[id] = groupOf(id).offset.value();
    }
    slots_.needs.spills = cells_.size();
    return std::move(slots_);
  }

private:
  /// Values that have one byte.
  struct Group {
    NodeId leader;
    LiveRange range;
    std::optional<unsigned> offset;
  };

  Group& groupOf(NodeId id) {
    const auto [entry, isNew] = groups_.try_emplace(id, id, liveness_.rangeOf(id));
    if (isNew && contents_.offsets.contains(id)) {
      entry->second.offset = contents_.offsets.at(id);
      if (contents_.loads.contains(contents_.offsets.at(id)))
        entry->second.range = LiveRange::everywhere();
    }
    Group* group = &entry->second;
    while (&groups_.at(group->leader) != group)
      group = &groups_.at(group->leader);
    return *group;
  }

  /// A variable that has one byte throughout costs nothing on the paths that leave it alone.
  void joinPhis(std::vector<NodeId> work, const std::set<NodeId>& held) {
    while (!work.empty()) {
      const NodeId phi = work.back();
      work.pop_back();
      if (function_[phi].op != ByteOp::Phi || held.contains(phi) || !slots_.phis.insert(phi).second)
        continue;
      for (const NodeId input : function_[phi].operands) {
        Group& group = groupOf(phi);
        if (function_[input].isImmediate() ||
            (!groups_.contains(input) && group.range.conflictsWith(liveness_.rangeOf(input))))
          continue;
        Group& other = groupOf(input);
        if (&other == &group || (group.offset && other.offset) ||
            group.range.conflictsWith(other.range))
          continue;
        other.leader = group.leader;
        group.range.merge(other.range);
        group.offset = group.offset ? group.offset : other.offset;
        work.push_back(input);
      }
    }
  }

  /// cc65's routines move two bytes at a time, and Y steps from one to the next.
  void placeWords() {
    for (const NodeId id : liveness_.nodes()) {
      const Node& node = function_[id];
      std::span<const NodeId> word;
      if (node.op == ByteOp::Call)
        word = std::span(node.operands).first(2);
      else if (node.isAccess() && node.addressing == Addressing::Indirect)
        word = node.address().last(2);
      if (!word.empty() && groups_.contains(word[0]) && groups_.contains(word[1]) &&
          &groupOf(word[0]) != &groupOf(word[1]))
        place({&groupOf(word[0]), &groupOf(word[1])});
    }
  }

  /// Gives them the first cells in a row that they can share, unless one has its place.
  void place(const std::vector<Group*>& row) {
    if (std::ranges::any_of(row, [](const Group* group) { return group->offset.has_value(); }))
      return;
    const auto isInTheWay = [](const auto& pair) {
      const auto& [cell, group] = pair;
      return cell.conflictsWith(group->range);
    };
    std::size_t first = 0;
    while (std::ranges::any_of(std::views::zip(cells_ | std::views::drop(first), row), isInTheWay))
      ++first;
    cells_.resize(std::max(cells_.size(), first + row.size()));
    for (Group* group : row) {
      cells_[first].merge(group->range.opaque());
      group->offset = contents_.firstSpill + first++;
    }
  }

  const ByteFunction& function_;
  const Liveness& liveness_;
  const FrameContents& contents_;
  std::map<NodeId, Group> groups_;
  std::vector<LiveRange> cells_;
  StackSlots slots_;
};

} // namespace

StackSlots assignStackSlots(const ByteFunction& function, const Liveness& liveness,
                            const FrameContents& contents, const std::set<NodeId>& outlasting,
                            const std::set<NodeId>& held) {
  return SlotChooser(function, liveness, contents).run(outlasting, held);
}

} // namespace brisk::codegen
