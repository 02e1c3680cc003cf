#pragma once

#include "core/edit/json_edit.h"
#include "core/scenario/param.h"

#include <set>

// What refers to what, found from the descriptions of the format, the actions and the orders.

namespace reeve {

struct Rules;

/// Things of one kind that a scenario names.
struct Names {
    /// `Entity`, `Type`, `Good`, `Need`, `State`, `Schedule`, `Category`, `Node` or `Slot`.
    ParamKind kind = ParamKind::Entity;
    std::set<std::string> names;
    /// The state that a node or a slot belongs to.
    std::string state;

    bool operator==(const Names&) const = default;
};

/// One place where a name is used.
struct Use {
    JsonPath path;
    /// Whether the name is the path's last key, rather than in its value.
    bool inKey = false;
    /// The name's place in that text, which may be a guard.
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

/// A change in how a scenario refers to things: all its positions have moved, or one name has become another. Orders
/// that are kept outside the scenario must go through it too.
struct Relabelling {
    Pos shift;
    Names named;
    std::string to;

    void apply(Value& root, const Rules& rules) const;
    Relabelling inverse() const;
    bool operator==(const Relabelling&) const = default;
};

} // namespace reeve
