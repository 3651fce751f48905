/// Every attribute of the program, solved and written out.
#pragma once

#include "ir/module.h"

namespace brisk {

std::string printAttributes(const Module& module);
/// The dependences between them, for Graphviz. Required ones are bold; an attribute that tells
/// another has a dashed edge to it.
std::string printAttributeGraph(const Module& module);

} // namespace brisk
