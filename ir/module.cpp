#include "ir/module.h"

namespace brisk {

Function* Module::addFunction(const std::string& name, Type functionType) {
  return insert(std::make_unique<Function>(*this, functionType), name)->as<Function>();
}

Variable* Module::addVariable(const std::string& name, Type valueType, AddressSpace space) {
  const Type pointerType = context_->types.pointer(valueType, space);
  return insert(std::make_unique<Variable>(*this, pointerType), name)->as<Variable>();
}

Global* Module::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

void Module::rename(Global& global, const std::string& name) {
  byName_.erase(global.name());
  enterName(global, name);
}

void Module::adopt(Global& global) { insert(global.module().release(global), global.name()); }

void Module::erase(const std::vector<Global*>& dead) {
  for (Global* global : dead) {
    global->dropOperands();
    if (auto* function = global->as<Function>())
      function->eraseBody();
  }
  for (const Global* global : dead) {
    assert(!global->isReferenced());
    release(*global);
  }
}

template <class T>
std::vector<T*> Module::every() const {
  std::vector<T*> found;
  for (const auto& global : globals_)
    if (global && global->is<T>())
      found.push_back(global->as<T>());
  return found;
}

std::vector<Global*> Module::globals() const { return every<Global>(); }
std::vector<Function*> Module::functions() const { return every<Function>(); }
std::vector<Variable*> Module::variables() const { return every<Variable>(); }

std::vector<Function*> Module::definedFunctions() const {
  std::vector<Function*> defined = functions();
  std::erase_if(defined, [](const Function* function) { return !function->isDefined(); });
  return defined;
}

Global* Module::insert(std::unique_ptr<Global> global, const std::string& name) {
  global->module_ = this;
  global->id_ = globals_.size();
  enterName(*global, name);
  return globals_.emplace_back(std::move(global)).get();
}

std::unique_ptr<Global> Module::release(const Global& global) {
  byName_.erase(global.name());
  return std::move(globals_[global.id()]);
}

void Module::enterName(Global& global, const std::string& name) {
  std::string unique = name;
  while (byName_.contains(unique))
    unique = name + "." + std::to_string(++lastSuffix_[name]);
  byName_.emplace(unique, &global);
  global.setName(std::move(unique));
}

} // namespace brisk
