/// Guesses what a misspelt name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace brisk::c {

/// Such as "; did you mean 'count'?", to end a message with. Empty when no candidate is near.
std::string suggestion(std::string_view misspelt, std::span<const std::string_view> candidates);

/// The standard header that declares one of the commonest names. Empty for any other.
std::string_view headerDeclaring(std::string_view name);

} // namespace brisk::c
