#pragma once

#include "core/scenario/param.h"
#include "editor/document/content.h"

#include <set>

namespace reeve {
struct Rules;
}

// What refers to what, found from the descriptions of the format, the actions and the orders.

namespace reeve::editor {

/// Things of one kind that a scenario names.
struct Names {
    /// `Entity`, `Type`, `Good`, `Need`, `State`, `Schedule`, `Category`, `Node` or `Slot`.
    ParamKind kind = ParamKind::Entity;
    std::set<std::string> names;
    /// For a node or a slot.
    std::string state;
};

struct Use {
    JsonPath path;
    /// The name is the path's last key, and not in its value.
    bool inKey = false;
    /// Where it is in that text, which may be a guard.
    std::size_t begin = 0;
    std::size_t length = 0;
    /// What must go if the name goes: the key, the item, or the whole order. Empty if only a person can tell.
    JsonPath dependant;
};

std::vector<Use> usesOf(const Value& root, const Rules& rules, const Names& named);
/// Changes every use of the one name in `named`, but not where it is declared.
void renameUses(Value& root, const Rules& rules, const Names& named, const std::string& to);
/// Takes out each use's dependant, and whatever used the objects and agents among those.
void removeUses(Value& root, const Rules& rules, const Names& named);

/// Moves every position in the scenario, also those in the ids of resources.
void shiftPositions(Value& root, const Rules& rules, Pos by);

/// The record that a path leads into, in words: "agent ada", "order 3 (assign)", "state gather, node search".
std::string placeInWords(const Value& root, const JsonPath& path);
/// The same for each of the uses, without repeats.
std::vector<std::string> usersInWords(const Value& root, const std::vector<Use>& uses);

} // namespace reeve::editor
