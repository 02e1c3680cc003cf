#pragma once

#include "core/base/geometry.h"
#include "core/base/ids.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

class Progress;
class SimView;

/// The hard requirements, in the order in which a spot is held to them.
enum class Requirement : std::uint8_t { Room, Reach, Safety, Near, Far, Yield, Routes, AllMet };
/// As in `reeve site --json`: `room`, `reachable`…
std::string_view nameOf(Requirement requirement);

/// Thousandths of a point.
using Score = std::int64_t;

struct SiteTerm {
    /// `yield`, `haul`, `travel`, `near TYPE` or `far TYPE`.
    std::string name;
    /// The measure: units of goods for `yield`, and tiles for the others.
    int value = 0;
    Score score = 0;
    /// "about 900 wood in 48 hours of work", "a walk of 12 tiles from a stockpile".
    std::string text;
};

struct Site {
    /// The building's top left tile.
    Pos at;
    Score score = 0;
    std::vector<SiteTerm> terms;
};

struct SiteQuery {
    TypeId type;
    /// The tiles to score. The whole map by default.
    std::optional<Rect> area;
    /// A building that is to be moved. It counts as absent, and its own radius is used.
    ObjectId moving;
    /// The agent that must be able to get there. By default any of the colony's agents.
    AgentId worker;
};

/// Every tile of an area, judged as the top left corner of a building. A plain value, tied to no run.
struct SiteMap {
    struct Term {
        std::string name;
        Score weight = 0;
        /// The words before and after the value; a value in tiles gets its unit.
        std::string before;
        std::string after;
        bool inTiles = true;
        /// The measure at each tile.
        std::vector<std::int32_t> values;
    };

    Rect area{{0, 0}, {-1, -1}};
    Pos size{1, 1};
    /// The first requirement that each tile fails.
    std::vector<Requirement> verdicts;
    std::vector<Term> terms;
    /// The wording of each requirement's failure, such as "cannot be reached".
    std::array<std::string, static_cast<std::size_t>(Requirement::AllMet)> lacks;

    std::size_t indexOf(Pos at) const {
        return static_cast<std::size_t>(at.y - area.min.y) * area.width() + (at.x - area.min.x);
    }
    Requirement verdictAt(Pos at) const { return area.contains(at) ? verdicts[indexOf(at)] : Requirement::Room; }
    /// These two are for a tile that meets every requirement.
    Score scoreAt(Pos at) const;
    Site siteAt(Pos at) const;

    /// The best first, ties in reading order, each at least `apart` tiles from those before it.
    std::vector<Site> best(int count, int apart = 0) const;
    /// How many tiles have each verdict.
    std::array<int, static_cast<std::size_t>(Requirement::AllMet) + 1> tally() const;
    /// The requirement that refused the last spot, or `AllMet` if there is a site.
    Requirement unmet() const;
    /// For a map with no site, a clause: "each of the 310 spots left has no tree in reach".
    std::string whyNone() const;
};

/// The Building Agent: holds every tile to the type's `site` rules. It only reads, and takes time in proportion to the
/// map. If cancelled it gives an empty map.
SiteMap scoreSites(const SimView& sim, const SiteQuery& query, Progress* progress = nullptr);

/// Up to `count` sites, the best first, that still meet every requirement when all are built. `map` is left with the
/// scores.
std::vector<Site> chooseSites(const SimView& sim, const SiteQuery& query, int count, SiteMap& map);

} // namespace reeve
