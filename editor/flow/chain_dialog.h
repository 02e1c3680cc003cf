#pragma once

#include "core/flow/chain_edits.h"
#include "editor/authoring/page.h"

namespace reeve::editor {

/// One form for a new link of a chain: its type with goods, job and offers, its objects on the map, and their workers.
/// `from` and `good` are what it follows, if anything. `added` hears the type's name.
void askChainStep(const Desk& desk, ChainStep::Kind kind, const std::string& from, const std::string& good,
                  const std::function<void(const std::string&)>& added);

/// "Source", "Gatherer"…
QString chainStepName(ChainStep::Kind kind);

} // namespace reeve::editor
