/// Type trees as text, such as `{[-1]:Pointer, [-1,0]:Integer}`.
///
///     tree  = shape { "#" number "=" shape }
///     shape = "{" [ entry { "," entry } ] "}"
///     entry = "[" bytes { "," bytes } "]" ":" kind [ "#" number ]
///     bytes = "-1" | first [ ".." [ last ] ] [ "+" stride "*" [ count ] ]
///
/// A missing last offset or count means no end. `Pointer#1` points to the shape defined as `#1`,
/// which is how recursion is written.
#pragma once

#include "analysis/type_tree/type_tree.h"

#include <string>
#include <string_view>

namespace brisk {

std::string_view nameOf(ByteKind kind);
std::string printTypeTree(const TypeTree& tree);
/// Nothing when the text is malformed.
std::optional<TypeTree> parseTypeTree(std::string_view text);

} // namespace brisk
