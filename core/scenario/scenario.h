#pragma once

#include "core/scenario/expectation.h"
#include "core/scenario/rules.h"

namespace reeve {

struct Goal;
struct OrderKind;

struct ObjectSpec {
    std::string id;
    TypeId type;
    Pos at;
    Goods stock;
    /// Negative for none.
    int radius = -1;
    int capacity = -1;
    std::vector<Pos> route;
    /// An agent's id. Empty for none.
    std::string owner;
    /// These two are set where they are not the type's.
    std::optional<bool> locked;
    StoreRules store;
};

struct AgentSpec {
    std::string id;
    TypeId type;
    Pos at;
    ScheduleId schedule;
    /// The starting levels that the file gives.
    std::vector<std::pair<NeedId, Level>> needs;
    Level health = 0;
    GoodCount carrying;
    GoodId tool;
    Skills skills;
    WorkPriorities priorities;
};

/// A checked order. `readOrder` in reader.h makes one.
struct Order {
    Tick tick = 0;
    const OrderKind* kind = nullptr;
    /// The record as in the file, with `do`.
    Value written;
};

/// What the author wrote, checked and with names resolved.
struct Scenario {
    std::string name;
    std::string note;
    std::uint64_t seed = 1;
    Clock clock;
    Rules rules;
    int width = 0;
    int height = 0;
    /// One glyph a tile, row by row.
    std::string glyphs;
    /// How the open ground is drawn. Empty for the usual.
    std::string ground;
    std::vector<ObjectSpec> objects;
    std::vector<AgentSpec> agents;
    /// The orders as the file lists them, which is not always by tick.
    std::vector<Order> orders;
    std::vector<Expectation> expectations;
    /// The brain's goals; see plans.h. Null if there are none, and then there is no brain.
    std::shared_ptr<const std::vector<Goal>> goals;

    /// The included rule files and the scenario's own `rules`, merged: what `rules` would be with no `include`.
    Value ownRules;
    /// The paths of the included rule files.
    std::vector<std::string> includedFiles;

    Rect bounds() const { return Rect::sized({0, 0}, width, height); }
    char glyphAt(Pos at) const { return glyphs[static_cast<std::size_t>(at.y) * width + at.x]; }
};

/// `tree@3,4`.
std::string glyphObjectName(const TypeDef& type, Pos at);
/// The type and tile that such a name stands for.
std::optional<std::pair<TypeId, Pos>> parseGlyphObjectName(const Rules& rules, std::string_view name);

} // namespace reeve
