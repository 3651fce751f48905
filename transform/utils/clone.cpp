#include "transform/utils/clone.h"

#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

Value* CloneMap::operator[](Value* original) const {
  const auto found = values_.find(original);
  return found == values_.end() ? original : found->second;
}

Block* CloneMap::operator[](Block* original) const {
  const auto found = blocks_.find(original);
  return found == blocks_.end() ? original : found->second;
}

void CloneMap::remap(Instruction& instruction) const {
  for (unsigned index = 0; index < instruction.operandCount(); ++index)
    instruction.setOperand(index, (*this)[instruction.operand(index)]);
  for (unsigned index = 0; index < instruction.blocks().size(); ++index)
    instruction.setBlock(index, (*this)[instruction.blocks()[index]]);
}

std::vector<Block*> cloneBlocks(std::span<Block* const> blocks, Function& into, CloneMap& map) {
  std::vector<Block*> copies;
  std::vector<std::pair<Instruction*, Block*>> placements;
  for (const Block* block : blocks) {
    Block* copy = copies.emplace_back(into.addBlock(block->name));
    map.set(block, copy);
    for (const Instruction& instruction : *block)
      if (!map.contains(&instruction))
        map.set(&instruction, placements.emplace_back(into.duplicate(instruction), copy).first);
  }
  for (const auto& [instruction, block] : placements) {
    map.remap(*instruction);
    instruction->moveTo(*block);
  }
  return copies;
}

void addExitPhiInputs(std::span<Block* const> originals, const CloneMap& map) {
  for (Block* block : originals)
    for (const Block* successor : block->successors())
      if (!map.contains(successor))
        for (Instruction* phi : successor->phis())
          phi->setIncoming(map[block], map[phi->incoming(block)]);
}

void mergeCopies(std::span<Block* const> originals, std::span<const CloneMap> copies) {
  std::vector<Instruction*> copied;
  for (const Block* block : originals)
    for (Instruction& instruction : *block)
      if (!instruction.isUnused() && copies.front().contains(&instruction))
        copied.push_back(&instruction);
  for (Instruction* instruction : copied) {
    std::vector<std::pair<Block*, Value*>> standIns;
    for (const CloneMap& map : copies)
      standIns.emplace_back(map[instruction->block()], map[instruction]);
    mergeDefinitions(*instruction, standIns);
  }
}

Function* cloneFunction(const Function& original, const std::string& name, CloneMap& map) {
  const Type type = original.valueType();
  Function* copy = original.module().addFunction(
      name,
      original.context().types.function(type.result(), {}, type.isVariadic(), type.convention()));
  copy->copyTraitsFrom(original);
  copy->segment = original.segment;
  copy->location = original.location;
  for (const Argument* argument : original.arguments()) {
    if (map.contains(argument))
      continue;
    Argument* kept = copy->addArgument(argument->type());
    kept->setName(argument->name());
    kept->setBounds(argument->bounds());
    map.set(argument, kept);
  }
  cloneBlocks(std::vector<Block*>(original.blocks()), *copy, map);
  return copy;
}

} // namespace brisk
