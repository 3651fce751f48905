/// Every attribute of the program, solved and written out.
#pragma once

#include "analysis/program_facts.h"

namespace brisk {

std::string printAttributes(ProgramFacts& facts);
/// The dependences between them, for Graphviz. Required ones are bold; an attribute that tells
/// another has a dashed edge to it.
std::string printAttributeGraph(ProgramFacts& facts);

} // namespace brisk
