#include "driver/link/resolution.h"

#include "driver/link/carried_ir.h"
#include "driver/words.h"

#include <algorithm>
#include <filesystem>
#include <unordered_set>

namespace brisk {
namespace {

class Resolver {
public:
  Resolver(const LinkCommand& command, SourceUnits sources, bool readsIr, Session& session)
      : command_(command), sources_(std::move(sources)), readsIr_(readsIr), session_(session) {}

  std::vector<Contribution> run(const LinkerConfig& config) {
    wanted_.insert_range(config.names);
    wanted_.insert_range(command_.forcedImports);
    const auto& operands = command_.operands;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      open(index);
      const unsigned group = operands[index].group;
      if (group == 0 || index + 1 == operands.size() || operands[index + 1].group != group)
        searchLibraries();
    }
    return std::move(contributions_);
  }

private:
  struct Member {
    ObjectFile object;
    std::vector<std::string> exports;
    std::size_t operand;
    std::optional<Contribution> taken;
  };

  void open(std::size_t operand) {
    const std::string& path = command_.operands[operand].path;
    if (auto source = sources_.extract(path)) {
      Contribution contribution{interfaceOf(source.mapped().module()), operand,
                                source.mapped().name};
      contribution.isSource = true;
      contribution.unit = std::move(source.mapped());
      enterSymbols(contributions_.emplace_back(std::move(contribution)));
      return;
    }
    const std::string& bytes = files_.emplace_back(readInput(path));
    if (isLibrary(bytes))
      for (const ObjectFile& member : readLibrary(path, bytes))
        members_.push_back({member, member.exports(), operand});
    else
      contributions_.push_back(take(ObjectFile(path, bytes), operand));
  }

  void searchLibraries() {
    const auto isUnresolved = [&](const std::string& symbol) {
      return wanted_.contains(symbol) && !defined_.contains(symbol);
    };
    for (bool tookAny = true; std::exchange(tookAny, false);)
      for (Member& member : members_)
        if (!member.taken && std::ranges::any_of(member.exports, isUnresolved)) {
          member.taken = take(member.object, member.operand);
          member.taken->isMember = true;
          member.taken->bytes = member.object.bytes();
          tookAny = true;
        }
    for (Member& member : members_)
      if (member.taken)
        contributions_.push_back(std::move(*member.taken));
    members_.clear();
  }

  Contribution take(const ObjectFile& object, std::size_t operand) {
    std::optional<Unit> unit = readsIr_ ? loadCarriedIr(object, session_) : std::nullopt;
    Contribution contribution{
        unit ? interfaceOf(unit->module())
             : Interface{object.imports(), object.exports(), object.segments()},
        operand, std::filesystem::path(object.name()).filename()};
    contribution.isStock = session_.toolchain.holds("lib", command_.operands[operand].path);
    contribution.unit = std::move(unit);
    enterSymbols(contribution);
    return contribution;
  }

  void enterSymbols(const Interface& interface) {
    wanted_.insert_range(interface.imports);
    defined_.insert_range(interface.exports);
  }

  const LinkCommand& command_;
  SourceUnits sources_;
  bool readsIr_;
  Session& session_;
  std::deque<std::string> files_;
  std::vector<Member> members_; ///< Of the libraries that are open.
  std::unordered_set<std::string> wanted_, defined_;
  std::vector<Contribution> contributions_;
};

/// The symbols that a use of the declaration imports. Any word of inline assembly may be one.
std::vector<std::string> symbolsBehind(const Global& declaration) {
  if (const auto* function = declaration.as<Function>(); function && !function->assembly.empty())
    return split(function->assembly, " \t\n,()#<>+-*");
  return {symbolOf(declaration)};
}

} // namespace

Interface interfaceOf(const Module& module) {
  // Any generated code may use the zero page of cc65's runtime.
  Interface interface{.imports = {"sreg"}};
  std::map<std::string, std::size_t> sizes;
  for (const Global* global : module.globals()) {
    if (!global->isDefined()) {
      if (global->isReferenced())
        interface.imports += symbolsBehind(*global);
      continue;
    }
    if (global->linkage == Linkage::Exported)
      interface.exports.push_back(symbolOf(*global));
    const bool takesZeroPage = global->segment.empty() && global->isZeroPage();
    if (takesZeroPage || !global->segment.empty())
      sizes[takesZeroPage ? "ZEROPAGE" : global->segment] +=
          global->is<Variable>() ? global->valueType().size() : 0;
  }
  if (const Global* main = module.find("main"); main != nullptr && main->isDefined()) {
    interface.imports.emplace_back("__STARTUP__");
    if (main->is<Function>() && !main->valueType().parameters().empty())
      interface.imports.emplace_back("initmainargs");
  }
  for (const auto& [name, size] : sizes)
    interface.segments.push_back({name, size});
  return interface;
}

std::vector<Contribution> resolve(const LinkCommand& command, const LinkerConfig& config,
                                  SourceUnits sources, bool readsIr, Session& session) {
  return Resolver(command, std::move(sources), readsIr, session).run(config);
}

} // namespace brisk
