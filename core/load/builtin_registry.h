#pragma once

#include "core/scenario/registry.h"

namespace reeve {

/// The built-in actions, guard terms, orders, reasons and kinds of problem. A host copies it to add its own.
const std::shared_ptr<const Registry>& builtinRegistry();

} // namespace reeve
