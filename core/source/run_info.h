#pragma once

#include "core/base/time.h"
#include "core/source/frame.h"
#include "core/source/graph.h"

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace reeve {

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

struct TypeLook {
    std::string icon;
    bool agent = false;
    int width = 1;
    int height = 1;
    /// The state that an agent assigned to it does.
    std::string job;
};

/// How types and goods are drawn. One that is not listed is drawn by the icon of its own name.
struct Looks {
    ByName<TypeLook> types;
    /// Each good's icon.
    ByName<std::string> goods;
    /// As the map's key `ground`. Empty for the usual.
    std::string ground;
};

struct NeedLine {
    struct Threshold {
        double level = 0;
        std::string priority;
    };

    std::string name;
    std::vector<Threshold> thresholds;
};

/// One kind of order that a linked game takes.
struct GameOrder {
    std::string name;
    std::string label;
    bool takesAgent = false;
    bool takesTarget = false;
    bool takesPoint = false;
    /// The types that a target may have. Empty for any.
    std::vector<std::string> targets;
};

/// What a linked game's header says that it can do.
struct GameAbilities {
    bool pauses = false;
    bool replays = false;
    bool namesOptions = false;
    std::vector<GameOrder> orders;
    /// In the game's units: the middle of the tile (0, 0), and the way from there to that of (1, 1).
    std::array<double, 2> firstTile{};
    std::array<double, 2> tileStep{};
};

/// What holds for a whole run.
struct RunInfo {
    std::string name;
    Clock clock;
    /// A recording may begin late.
    Tick firstTick = 0;
    /// Whether it is our own simulation, which takes orders and can prove a fix.
    bool simulated = false;
    /// Whether a file is being followed as it is written.
    bool growing = false;
    /// A recording's file.
    std::string path;
    /// Whether the recording came over a link. It stays so when the game has gone.
    bool fromLink = false;
    /// Only while a game is linked.
    std::optional<GameAbilities> game;
    /// Whether the game is on a replay, and not where its recording ends.
    bool gameIsAway = false;
    /// Rises when a growing recording adds to any of this.
    int revision = 0;

    Looks looks;
    ByName<Graph> graphs;
    /// Every state, with those that its agents will mostly be seen in first. The order gives each its colour.
    std::vector<std::string> states;
    std::vector<NeedLine> needs;
    /// Rising.
    std::vector<std::string> priorities;
    std::vector<std::string> categories;
    std::vector<std::string> schedules;
    ByName<std::vector<ScheduleSpan>> scheduleSpans;
    /// Those that have agents.
    std::vector<std::string> teams;
    /// Each reason in a few words. One that is not listed is shown as it is spelt.
    ByName<std::string> reasons;
    /// For a panel that this source cannot fill (`map`, `graph`, `queue`, `plots`), a sentence on what it lacks.
    ByName<std::string> lacks;

    bool drivesGame() const { return game && game->pauses; }
};

} // namespace reeve
