#pragma once

#include "core/behavior/coasting.h"
#include "core/behavior/sim_view.h"
#include "core/run/listener.h"

#include <set>

namespace reeve {

/// Write access to a simulation, for the engine, actions and orders. Change things through the functions of edits.h,
/// queue.h, vitals.h and runner.h, which keep caches and stamps in step.
class SimEditor final : public SimView {
public:
    SimEditor(const Scenario& scenario, World& world, std::vector<Mind>& minds);
    /// For a copy of `other`'s world and minds. It has no listeners.
    SimEditor(const SimEditor& other, World& world, std::vector<Mind>& minds);

    World& editWorld() { return world_; }
    Body& editBody(AgentId id) { return const_cast<Body&>(body(id)); }
    Mind& editMind(AgentId id) { return const_cast<Mind&>(mind(id)); }
    Object& editObject(ObjectId id) {
        coasting.stopAt(id);
        return editStock(id);
    }
    /// The caller tells `coasting` of the change.
    Object& editStock(ObjectId id) {
        static_cast<void>(object(id));
        Object& edited = world_.objects.edit(id.index);
        memo_.objectChanged(edited.type);
        return edited;
    }
    std::vector<Mind>& editMinds() { return minds_; }
    Index& editIndex() { return index_; }
    /// Tells the navigator about a tile as it now is.
    void mapTile(Pos at);
    void locksChanged() {
        coasting.stopAll();
        barredBy_.clear();
        navigatorOf_.clear();
    }
    void roomsChanged() { rooms_.clear(); }
    /// Brings the caches in line after the world and minds were replaced. `old` is the world that they knew.
    void resync(const World& old);
    void dropCaches();

    Listeners& listeners() { return listeners_; }
    bool wants(EventKind kind) const { return listeners_.wants(kind); }
    void announce(Event event) {
        if (!wants(event.kind))
            return;
        event.tick = now();
        listeners_.on(event, *this);
    }
    /// In the name of the agent that is acting, if one is.
    void announceGoods(EventKind kind, Ref where, GoodId good, double units, StockCause cause = {}) {
        if (wants(kind))
            announce({.kind = kind,
                      .agent = actingAgent(),
                      .subject = where,
                      .good = good,
                      .amount = static_cast<int>(cause),
                      .units = units});
    }

    /// Who is changing the world at this moment. Facts are stamped with it.
    Stamp actor;
    AgentId actingAgent() const { return actor.by == Stamp::By::Agent ? AgentId(actor.index) : AgentId(); }

    /// Mutable, as reading plays what it has put off.
    mutable Coasting coasting{*this, world_, minds_};
    /// When each agent must next be visited.
    Alarms alarms;
    /// Unattended recipes, by the tick at which they finish.
    std::set<std::pair<Tick, ObjectId>> recipeTimers;
    /// For each agent, the kinds of change (news.h) that could unblock one of its entries.
    std::vector<std::uint64_t> awaited;

    /// The goods that the standing orders of unattended recipes count.
    GoodSet countedByOrders;

    /// Work put off until the current order or step ends, when `settle` does it.
    struct Deferred {
        /// Areas whose danger may have changed.
        std::vector<Rect> staleDanger;
        /// Agents whose status may have changed.
        std::vector<AgentId> touched;
        /// Objects that were removed or became something else.
        std::vector<ObjectId> transformed;
        /// Agents that died or were removed.
        std::vector<AgentId> departed;
        /// Buildings whose jobs are a kind of work, and that have just appeared.
        std::vector<ObjectId> newTasks;
        /// Whether a good that an unattended standing order counts has changed.
        bool ordersStale = false;
        /// Areas in which tiles became blocked, perhaps under an agent.
        std::vector<Rect> closed;
    } deferred;

private:
    void rebuildTimers();

    Listeners listeners_;
};

} // namespace reeve
