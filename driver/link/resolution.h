/// Works out what ld65 would link, before anything is compiled.
///
/// Objects are always taken. A library is searched where it stands, for symbols that are wanted by
/// then, until it yields no more; a group of libraries is searched as one.
#pragma once

#include "driver/cc65/link_command.h"
#include "driver/cc65/object_file.h"
#include "driver/unit.h"

namespace brisk {

/// What an object brings to a link, in the assembler's names.
struct Interface {
  std::vector<std::string> imports, exports;
  std::vector<ObjectSegment> segments;
};

/// What the module's object would bring. Only variables count toward the sizes of segments.
Interface interfaceOf(const Module& module);

inline std::string symbolOf(const Global& global) { return "_" + global.name(); }

/// An object, a member of a library, or a source file that stands for its object.
struct Contribution : Interface {
  std::size_t operand = 0; ///< Its place in the link command.
  std::string name;
  bool isMember = false;
  bool isStock = false;     ///< Part of cc65, rather than of the user's project.
  bool isSource = false;    ///< No object has been made of it.
  std::optional<Unit> unit; ///< Nothing for foreign code.
  /// Only for a member: its bytes, so that it can be linked ahead of its library.
  std::string bytes;
};

/// The contributions that bring no IR.
using ForeignCode = std::vector<const Contribution*>;

/// Source files by the path that their objects have in the link command.
using SourceUnits = std::map<std::string, Unit>;

/// In the order of the link.
std::vector<Contribution> resolve(const LinkCommand& command, const LinkerConfig& config,
                                  SourceUnits sources, bool readsIr, Session& session);

} // namespace brisk
