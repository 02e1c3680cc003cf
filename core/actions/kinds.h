#pragma once

#include "core/behavior/action.h"
#include "core/scenario/fields.h"
#include "core/scenario/registry.h"

namespace reeve {

/// For `ActionKind::make`: an action is built from its node's parameters.
template <class Kind>
std::shared_ptr<const Action> makeAction(Args& args) {
    return std::make_shared<const Kind>(args);
}

/// The good that an agent would take from an object that passes a search, and how much of it at once.
GoodCount portionOf(const Viewpoint& view, const Search& search, ObjectId from);

std::vector<ActionKind> builtinActions();
std::vector<TermKind> builtinTerms();
std::vector<TermKind> statusTerms();
std::vector<TermKind> choosingTerms();
std::vector<ReasonDef> builtinReasons();

} // namespace reeve
