#pragma once

#include "core/base/geometry.h"
#include "core/base/time.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// One moment of a run, by name and as plain values. A recording may know very little, so whatever is empty is unknown.

namespace reeve {

/// The tiles on screen. Far out, only every `step`th tile in each direction is wanted.
struct Viewport {
    Rect area{{0, 0}, {-1, -1}};
    int step = 1;

    int columns() const { return std::max(0, (area.width() + step - 1) / step); }
    int rows() const { return std::max(0, (area.height() + step - 1) / step); }
    bool operator==(const Viewport&) const = default;
};

/// The part of a viewport that is on a map of this size.
Viewport clipped(Viewport view, Pos size);

/// One value for each sampled tile of a viewport, in reading order.
template <class Cell>
struct Layer {
    Viewport view;
    std::vector<Cell> cells;

    template <class Read>
    static Layer sampled(const Viewport& view, const Read& read) {
        Layer layer{view, {}};
        layer.cells.reserve(static_cast<std::size_t>(view.columns()) * view.rows());
        for (int y = view.area.min.y; y <= view.area.max.y; y += view.step)
            for (int x = view.area.min.x; x <= view.area.max.x; x += view.step)
                layer.cells.push_back(read(Pos(x, y)));
        return layer;
    }

    std::size_t indexOf(Pos tile) const {
        return static_cast<std::size_t>((tile.y - view.area.min.y) / view.step) * view.columns() +
               (tile.x - view.area.min.x) / view.step;
    }
    Cell at(Pos tile, Cell outside = {}) const {
        return !cells.empty() && view.area.contains(tile) ? cells[indexOf(tile)] : outside;
    }
};

struct Amount {
    std::string name;
    double value = 0;

    bool operator==(const Amount&) const = default;
};

/// What an agent wears on the map and in lists. The first four are not problems.
enum class Badge : std::uint8_t { None, TimeOff, NoOrders, Scared, Idle, Stuck, Circling, Neglect, Dead };

struct AgentView {
    std::string id;
    std::string type;
    std::optional<Pos> at;
    /// The tile being stepped onto, and the ticks at which that step began and will end.
    std::optional<Pos> next;
    Tick stepBegan = 0;
    Tick stepEnds = 0;
    /// `busy`, `idle`, `stuck` or `dead`.
    std::string status;
    Badge badge = Badge::None;
    /// The state that runs, or whose failure is the reason.
    std::string state;
    std::string reason;
    /// When the status, or for a busy agent the state, began.
    Tick since = 0;
    std::vector<Amount> carrying;
    std::string team;
    /// With the badge `Neglect`, the state of the urgent need that waits.
    std::string neglected;
    /// The share of its full health that it has.
    double health = 1;
    bool isEnemy = false;
    /// The bed, chair or other seat that it has reached and is using, with that object's type.
    std::optional<Rect> seat;
    std::string seatType;
};

struct ObjectView {
    std::string id;
    std::string type;
    Rect area;
    std::vector<Amount> stock;
    /// A resource that has run out.
    bool spent = false;
    std::optional<int> radius;
    std::optional<int> capacity;
    std::string team;
    std::string owner;
    bool locked = false;
};

/// What the map draws.
struct Scene {
    int width = 0;
    int height = 0;
    /// The glyphs `.,+#~`.
    Layer<char> terrain;
    std::vector<ObjectView> objects;
    std::vector<AgentView> agents;
};

struct QueueRow {
    std::string state;
    std::string target;
    std::string priority;
    std::string category;
    /// In words: "hunger", "an order".
    std::string queuedBy;
    std::optional<Tick> queuedAt;
    /// As in `reeve why --json`.
    std::string verdict;
    /// When a blocked entry is tried again, or one that is not allowed will be.
    std::optional<Tick> until;
    /// Whether the verdict is the reason of a failure.
    bool failed = false;
};

struct ScheduleSpan {
    /// Ticks after midnight. A span does not wrap, and spans do not overlap.
    Tick from = 0;
    Tick to = 0;
    std::vector<std::string> allow;
};

/// What has happened at one node.
struct NodeActivity {
    std::string state;
    std::string node;
    int visits = 0;
    /// `success` or `fail`, and the reason for a failure.
    std::string lastResult;
    std::string lastReason;
};

struct EdgeActivity {
    std::string state;
    /// Into the edges of the state's `Graph`.
    int edge = 0;
    Tick tick = 0;
    /// Empty for the edge last taken in its state. Otherwise why its guard did not hold.
    std::string refusal;
};

/// One level of the running state.
struct StackLevel {
    std::string state;
    std::string node;
};

struct SearchCandidate {
    std::string id;
    Rect area;
    /// The filter that refused it. Empty if it passed them all.
    std::string refusal;
    bool chosen = false;
};

struct SearchView {
    Tick tick = 0;
    std::string node;
    std::vector<SearchCandidate> candidates;
};

/// All that the inspectors show of one agent.
struct AgentDetail {
    AgentView agent;
    /// The id by which it was asked for, which may be an earlier or later one of the same agent.
    std::string askedAs;
    std::optional<double> health;
    std::vector<Amount> needs;
    std::vector<Amount> skills;
    /// In the order of choice.
    std::vector<QueueRow> queue;
    std::string scheduleName;
    std::vector<ScheduleSpan> schedule;
    /// The outermost first. Empty when nothing runs.
    std::vector<StackLevel> stack;
    /// The state that it last ran, when nothing runs.
    std::string lastState;
    /// Of the innermost node, from 0 to 1.
    std::optional<double> progress;
    std::vector<NodeActivity> nodes;
    std::vector<EdgeActivity> edges;
    std::string target;
    std::optional<Rect> targetArea;
    /// The tiles at which the rest of the walk turns, and its end.
    std::vector<Pos> route;
    /// The buildings at which it has jobs, the first choice first.
    std::vector<ObjectView> workplaces;
    std::optional<SearchView> lastSearch;
};

/// One agent's needs, in points.
struct AgentNeeds {
    AgentView agent;
    /// With `health`, if it has that.
    std::vector<Amount> levels;
};

struct FrameRequest {
    Viewport view;
    /// Agents and objects wanted in full, on screen or not.
    std::vector<std::string> inspect;
    /// The run is playing, so details that are costly to find may lag.
    bool hurried = false;
};

struct Frame {
    Tick tick = 0;
    /// The latest tick computed or recorded so far.
    Tick reached = 0;
    Scene scene;
    std::vector<AgentDetail> agents;
    std::vector<ObjectView> objects;

    /// Null unless it was inspected. An agent also answers to the id that it was asked for by.
    const AgentDetail* agent(std::string_view id) const;
    const ObjectView* object(std::string_view id) const;
};

inline bool isProblem(Badge badge) {
    return badge >= Badge::Idle;
}

} // namespace reeve
