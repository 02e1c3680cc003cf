#pragma once

#include "core/edit/json_edit.h"

namespace reeve {

/// The JSON Patch (RFC 6902) that makes `after` of `before`, in `add`, `remove` and `replace` steps that are as deep as
/// they can be.
Value patchBetween(const Value& before, const Value& after);

/// Applies such a patch in a way that lets `JsonText` keep the comments and layout of all else.
void applyPatch(Value& root, const Value& patch);

} // namespace reeve
