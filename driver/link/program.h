/// A link, seen as one program: the IR that is optimised together, and the foreign code around it.
///
/// All the IR becomes one object, which takes the place of the files that it came from. ld65 fills
/// a segment in the order of its objects, and in a segment that the user named this order may
/// matter. So that object goes where it upsets no such order, and a file for which there is no
/// such place is linked apart, as is one made for another processor.
#pragma once

#include "driver/link/resolution.h"

namespace brisk {

class Program {
public:
  Program(LinkCommand command, SourceUnits sources, const Settings& settings, Session& session);

  [[nodiscard]] bool hasIr() const { return place_.has_value(); }
  /// Those of the link, completed by those that the files were compiled with.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const LinkCommand& command() const { return command_; }
  [[nodiscard]] const LinkerConfig& config() const { return config_; }
  [[nodiscard]] ForeignCode foreignCode() const;
  [[nodiscard]] Flavour flavour() const;
  [[nodiscard]] bool hasStockConfig() const;
  [[nodiscard]] bool usesHeap() const { return foreignExports_.contains("_malloc"); }
  /// Whether the project's foreign code may abandon calls, or switch between stacks.
  [[nodiscard]] bool mayChangeStacks() const { return mayChangeStacks_; }
  [[nodiscard]] bool isResumer(const Function& routine) const;
  [[nodiscard]] bool isForeignImport(const std::string& symbol) const;

  /// A fresh module of all the IR, which exports only `main` and what foreign code imports.
  std::unique_ptr<Module> linkModules();
  /// Reports each use of a symbol that nothing in the link defines.
  void checkDefinitions(const Module& module);
  /// The link command with `object` in place of the IR. Files that are linked apart get objects.
  LinkCommand commandWith(const std::string& object);
  /// The assembly of each source file that is linked apart, one after another.
  std::string assemblyApart();

private:
  void noteStackTricks(const Contribution& foreign);
  void choosePlace();
  [[nodiscard]] std::vector<std::size_t> misfitsAt(std::size_t place) const;
  [[nodiscard]] bool isForeignExport(const std::string& symbol) const;
  void setApart(Contribution& contribution);
  void internalise(Module& module) const;

  LinkCommand command_;
  LinkerConfig config_;
  Settings settings_;
  Session& session_;
  std::vector<Contribution> contributions_;
  std::optional<std::size_t> place_;         ///< The contribution whose place the object takes.
  std::map<std::size_t, Unit> sourcesApart_; ///< By operand, until they are compiled.
  std::set<std::string> sourceImports_, foreignImports_, foreignExports_;
  std::set<std::string> usersExports_; ///< Of the foreign code that is not cc65's.
  bool usesReturnAddress_ = false;     ///< Whether some of that code does.
  bool mayChangeStacks_ = false;
};

} // namespace brisk
