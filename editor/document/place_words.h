#pragma once

#include "core/edit/references.h"

namespace reeve::editor {

/// The record that a path leads into, in words: "agent ada", "order 3 (assign)", "state gather, node search".
std::string placeInWords(const Value& root, const JsonPath& path);
/// The same for each of the uses, without repeats.
std::vector<std::string> usersInWords(const Value& root, const std::vector<Use>& uses);

} // namespace reeve::editor
