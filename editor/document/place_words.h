#pragma once

#include "core/base/diagnostics.h"
#include "core/edit/references.h"

#include <QString>

namespace reeve::editor {

/// The record that a path leads into, in words: "agent ada", "order 3 (assign)", "state gather, node search".
std::string placeInWords(const Value& root, const JsonPath& path);
/// The same for each of the uses, without repeats.
std::vector<std::string> usersInWords(const Value& root, const std::vector<Use>& uses);

/// What a form calls a key: "Time" for `ticks`.
QString labelOfKey(std::string_view key);
/// A message of the loader's, for someone who sees forms and no file: keys are called by their labels.
QString messageInForms(const Diagnostic& mistake);

} // namespace reeve::editor
