#include "frontend/lower/locals.h"

#include "frontend/lower/flow.h"

#include <algorithm>
#include <ranges>

namespace brisk::c {

Value* Locals::storageOf(const Symbol& object) {
  if (object.kind != SymbolKind::Automatic || object.needsLabel)
    return &globals_[object];
  Value*& storage = storage_[&object];
  if (storage == nullptr) {
    const Located located(builder_, object.where);
    storage = builder_.local(globals_.types(object.type));
    storage->setName(std::string(object.name));
  }
  return storage;
}

void Locals::layOutFrame() {
  std::vector<const Symbol*> objects(definition_.parameters.begin(), definition_.parameters.end());
  if (definition_.signature.isVariadic)
    objects.clear();
  objects.append_range(definition_.locals);
  std::uint64_t size = 0;
  for (const auto& object : std::views::reverse(objects))
    if (object->kind == SymbolKind::Automatic)
      frameOffsets_[object] = std::exchange(size, size + object->type.size());
  if (size == 0)
    return;
  frame_ = builder_.local(globals_.types.bytes(size));
  frame_->set(Flag::OnStack);
  for (const Symbol* object : objects)
    if (object->kind == SymbolKind::Automatic && !object->needsLabel)
      storage_[object] = builder_.offset(frame_, builder_.word(frameOffsets_[object]));
}

void Locals::saveRegisterVariables() {
  const auto save = [&](const Symbol* object) {
    if (!object->needsLabel || !object->isRegister)
      return;
    Value* saved = builder_.local(globals_.types(object->type));
    builder_.memCopy(saved, storageOf(*object), builder_.word(object->type.size()));
    savedVariables_.emplace_back(object, saved);
  };
  std::ranges::for_each(definition_.parameters, save);
  std::ranges::for_each(definition_.locals, save);
}

void Locals::restoreRegisterVariables() {
  for (const auto& [variable, saved] : savedVariables_)
    builder_.memCopy(storageOf(*variable), saved, builder_.word(variable->type.size()));
}

void Locals::makeStatic() {
  for (const Symbol* symbol : definition_.locals) {
    Instruction* local = storage_.contains(symbol) ? match(storage_[symbol], Op::Alloca) : nullptr;
    if (local != nullptr && local != frame_ && !symbol->isRegister &&
        (isAddressed(*local) || mayReadBeforeWriting(*builder_.function().entry(), local)))
      local->replaceWith(&globals_[*symbol]);
  }
}

} // namespace brisk::c
