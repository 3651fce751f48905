#include "transform/utils/ssa_updater.h"

#include "ir/builder.h"

#include <algorithm>

namespace brisk {

/// Starts from a phi in every block on the way back to the definitions, and drops each that has
/// only one source besides itself (Aycock and Horspool). Only the survivors are ever made.
Value* SsaUpdater::atStart(Block* block) {
  const std::vector<Entry*> found = discover(block);
  std::vector<Entry*> merges = found;
  while (std::erase_if(merges, [&](Entry* entry) { return tryToAvoidPhi(*entry); }) != 0) {
  }
  for (Entry* merge : merges) {
    Instruction* first = merge->block->first();
    merge->start.value = (first != nullptr ? Builder(*first) : Builder(*merge->block)).phi(type_);
    merge->start.value->setName(name_);
  }
  for (const Entry* merge : merges)
    for (Block* predecessor : merge->block->predecessors())
      merge->start.value->as<Instruction>()->addPair(atEnd(predecessor), predecessor);
  return representative(&entryOf(block))->start.value;
}

Value* SsaUpdater::atEnd(Block* block) {
  Value* defined = entryOf(block).definition;
  return defined != nullptr ? defined : atStart(block);
}

void SsaUpdater::rewrite(Use use) {
  Block* block = blockOfUse(use);
  use.user->setOperand(use.index,
                       match(use.user, Op::Phi) != nullptr ? atEnd(block) : atStart(block));
}

SsaUpdater::Entry& SsaUpdater::entryOf(const Block* block) {
  unsigned& number = numbers_[block];
  if (number == 0) {
    entries_.emplace_back();
    number = entries_.size();
  }
  return entries_[number - 1];
}

/// The blocks not seen before whose starting value `block` depends on, predecessors first.
std::vector<SsaUpdater::Entry*> SsaUpdater::discover(Block* block) {
  std::vector<Entry*> found;
  std::vector<std::pair<Entry*, std::size_t>> path;
  const auto enter = [&](Block* next) {
    if (Entry& entry = entryOf(next); std::exchange(entry.block, next) == nullptr)
      path.emplace_back(&entry, 0);
  };
  enter(block);
  while (!path.empty()) {
    Entry* entry = path.back().first;
    const std::size_t index = path.back().second++;
    if (index == entry->block->predecessors().size()) {
      found.push_back(entry);
      path.pop_back();
    } else if (Block* previous = entry->block->predecessors()[index];
               entryOf(previous).definition == nullptr) {
      enter(previous);
    }
  }
  return found;
}

SsaUpdater::Entry* SsaUpdater::representative(Entry* entry) {
  Entry* root = entry;
  while (root->start.sameAs != nullptr)
    root = root->start.sameAs;
  while (entry != root)
    entry = std::exchange(entry->start.sameAs, root);
  return root;
}

bool SsaUpdater::tryToAvoidPhi(Entry& entry) {
  std::optional<Start> only;
  for (const Block* predecessor : entry.block->predecessors()) {
    Start source;
    if (Entry& earlier = entryOf(predecessor); earlier.definition != nullptr)
      source.value = earlier.definition;
    else if (Entry* root = representative(&earlier); root->start.value != nullptr)
      source.value = root->start.value;
    else
      source.sameAs = root;
    if (source.sameAs == &entry)
      continue;
    if (only && *only != source)
      return false;
    only = source;
  }
  entry.start = only ? *only : Start{entry.block->function().context().undefined(type_)};
  return true;
}

Instruction& siteOfUse(Use use) {
  auto& user = *use.user->as<Instruction>();
  return user.op() == Op::Phi ? *user.blocks()[use.index]->last() : user;
}

Block* blockOfUse(Use use) {
  const auto* user = use.user->as<Instruction>();
  return user->op() == Op::Phi ? user->blocks()[use.index] : user->block();
}

void mergeDefinitions(Instruction& original, std::span<const std::pair<Block*, Value*>> standIns) {
  std::vector<Use> distant;
  std::ranges::copy_if(original.uses(), std::back_inserter(distant),
                       [&](Use use) { return blockOfUse(use) != original.block(); });
  if (distant.empty())
    return;
  SsaUpdater updater(original.type(), original.name());
  updater.define(original.block(), &original);
  for (const auto& [block, value] : standIns)
    updater.define(block, value);
  for (const Use use : distant)
    updater.rewrite(use);
}

} // namespace brisk
