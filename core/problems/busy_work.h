#pragma once

#include "core/answers/loop.h"
#include "core/run/listener.h"

#include <deque>
#include <map>

namespace reeve {

/// Finds work that gets somewhere each time and is useless all the same: a state that is called for again as soon as
/// it ends, goods that are carried back, and loads that are left on the ground.
class BusyWork {
public:
    static constexpr EventKinds wanted = eventKinds(EventKind::Start, EventKind::End, EventKind::Stock, EventKind::Load,
                                                    EventKind::Hit, EventKind::Output);

    /// Hears of an agent's loop, with the time wasted since it last did.
    using Seen = FunctionRef<void(AgentId, const Loop&)>;

    /// For an event of an agent.
    void on(const Event& event, const RunView& view, Seen seen);
    void endTick(const RunView& view) { objectsKnown_ = view.objectCount(); }

private:
    /// The runs in a row of one state.
    struct Repeats {
        Spans::Span last;
        /// Whether its next start only takes up a run that gave way to another state.
        bool wasPaused = false;
        int count = 0;
        Tick since = 0;
        /// Of the need that called for the last.
        std::optional<double> level;
        Spans wasted;
    };
    /// The loads of one good that have been put on the ground in one state, and are still there.
    struct Drops {
        /// The first few, with their units, which is enough to show whether anybody comes for them.
        std::vector<std::pair<ObjectId, double>> piles;
        Tick first = 0;
        Tick last = 0;
        /// Not yet told.
        std::map<AgentId, Spans> trips;
    };
    struct Agent {
        /// The events with which its state began, and with which it last took goods.
        Event start;
        Event took;
        /// Whether it has carried, made or struck anything since that start.
        bool worked = false;
        Tick loadChanged = -1;
        ObjectId source;
        Tick tripBegan = 0;
        std::map<StateId, Repeats> repeats;
        /// Not yet told.
        Spans shuttled;
    };
    /// The last few loads of one good from one object to another, each with its tick and units.
    struct Route {
        std::deque<std::pair<Tick, double>> loads;
        Tick since = 0;
    };
    using RouteKey = std::tuple<GoodId, ObjectId, ObjectId>;

    static std::optional<Loop> started(Agent& agent, const Event& event, const RunView& view);
    void dropped(const Agent& agent, const Event& event, const RunView& view, Seen seen);
    std::optional<Loop> carried(Agent& agent, const Event& event, const RunView& view);
    /// Extends `stops` along routes that carry about `units` lately, until they lead back to the first.
    bool leadsBack(GoodId good, double units, std::vector<ObjectId>& stops, Tick& since, const RunView& view) const;

    std::vector<Agent> agents_;
    std::map<RouteKey, Route> routes_;
    std::map<std::pair<StateId, GoodId>, Drops> drops_;
    /// An object with a higher index has appeared in this tick.
    std::size_t objectsKnown_ = std::numeric_limits<std::size_t>::max();
};

} // namespace reeve
