#include "frontend/lower/body_builder.h"

namespace brisk::c {

void BodyBuilder::enter(Block* next) {
  if (block().terminator() == nullptr)
    jump(next);
  Builder::operator=(Builder(*next, location));
}

Block* BodyBuilder::blockOf(const Label& label) {
  Block*& labelled = labels_[&label];
  if (labelled == nullptr)
    labelled = function().addBlock(label.name);
  return labelled;
}

} // namespace brisk::c
