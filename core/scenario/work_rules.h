#pragma once

#include "core/base/geometry.h"
#include "core/base/ids.h"
#include "core/base/limits.h"
#include "core/base/time.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// The rules by which colony games share out work and goods. A scenario need use none of them.
namespace reeve {

class Guard;

/// A number on every agent. Levels are in thousandths, as guards read them.
struct SkillDef {
    std::string name;
    std::int32_t start = 0;
    std::int32_t most = 0;
};

/// An agent's levels, by `SkillId`.
using Skills = std::vector<std::int32_t>;

/// A kind of work, such as cooking: the jobs of some types of building.
struct WorkDef {
    std::string name;
    std::vector<TypeId> at;
    /// Which buildings an agent may take, and which is best. Any of these four may be null.
    std::shared_ptr<const Guard> condition;
    std::shared_ptr<const Guard> rank;
    std::shared_ptr<const Guard> speed;
    std::shared_ptr<const Guard> yield;
    /// What each round, or each unit gathered, adds to a skill.
    std::vector<std::pair<SkillId, std::int32_t>> trains;
    /// How many take the task of one building at once. 0 leaves it to the building.
    int crew = 0;
    /// A task that waits goes up one priority in this time. 0 for never.
    Tick risesAfter = 0;
};

/// An agent's priority for each kind of work, by `WorkId`. 1 is the first, and 0 is never.
using WorkPriorities = std::vector<std::uint8_t>;

/// What a store does with one good.
struct StoreRule {
    /// The most that it takes in. 0 refuses the good.
    std::int32_t upTo = limits::stock;
    /// What jobs must leave in it.
    std::int32_t keep = 0;
    /// Haulers take the good out only for a store where this is higher. 0 for none.
    std::int32_t priority = 0;
    bool keepsFresh = false;

    bool operator==(const StoreRule&) const = default;
};

/// By `GoodId`. Empty for a store with no rules.
using StoreRules = std::vector<StoreRule>;

/// A named part of the map.
struct Zone {
    std::string name;
    std::vector<Rect> areas;
};

} // namespace reeve
