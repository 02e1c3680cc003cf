#pragma once

#include "core/run/event.h"
#include "core/world/world.h"

#include <array>
#include <utility>
#include <vector>

namespace reeve {

class SimEditor;
struct Mind;

/// Makes one event of a walk, and one of a load. While an agent coasts, its steps or the units that it gathers are a
/// foregone conclusion, so it is not visited for them: they are worked out from the tick when somebody looks at the
/// agent or at its resource. Whatever could change their outcome stops the coasting first.
///
/// It is only a saving. The run is the same as if each step and unit had been played in its turn.
class Coasting final : public CatchUp {
public:
    Coasting(SimEditor& sim, World& world, std::vector<Mind>& minds) : sim_(sim), world_(world), minds_(minds) {}

    /// Call this before each tick. Nothing coasts past an event that is wanted.
    void heed(EventKinds ofWalks, EventKinds ofLoads) {
        if (const EventKinds wanted = (ofWalks & walkEvents) | (ofLoads & loadEvents);
            (wanted & ~std::exchange(wanted_, wanted)) != 0)
            stopAll();
    }
    bool allowsWalks() const { return (wanted_ & walkEvents) == 0; }
    bool allowsLoads() const { return (wanted_ & loadEvents) == 0; }
    /// The agents before this one have had their turn in the present tick.
    void setTurn(std::uint32_t agent) { turn_ = agent; }

    /// For an agent that has just begun a step. It coasts until its last step ends, or until `atMost`. `job` is a
    /// building whose stock decides what it wants at its goal, if there is one.
    void walk(AgentId agent, Tick atMost, ObjectId job);
    /// For an agent that has just begun on a unit, which it follows with others at the same pace. It coasts through at
    /// most this many, and never through the last that the resource has.
    void load(AgentId agent, ObjectId from, GoodId good, int units);

    bool isOn(AgentId agent) const { return world_.bodies[agent.index].behindFrom != never; }
    /// When the action of a coasting agent must next be called.
    Tick endOf(AgentId agent) const { return coasts_[agent.index].until; }
    /// In the agent's own visit: plays the step or unit that is due now. False if the action must be called for it.
    bool playsOn(AgentId agent);

    void stop(AgentId agent) {
        if (isOn(agent))
            end(agent);
    }
    void stopAll();
    /// Call this before the object is changed.
    void stopAt(ObjectId id) {
        while (world_.objects[id.index].watcher != noIndex)
            end(AgentId(world_.objects[id.index].watcher / 2));
    }
    /// Call this instead after a change of its stock.
    void stockChanged(ObjectId id, const Object& object, GoodId good, int amount);
    /// Call this before tiles in the area turn rough or smooth, and when they have closed or become dangerous.
    void stopWalksThrough(Rect area);

    void catchUp(AgentId agent) override;
    void catchUp(ObjectId id) override;
    void catchUpAll();
    /// Call this before `World::news` is read and cleared. It is made true as far as `awaited` goes, and as to whether
    /// there is any.
    void bringNews(std::uint64_t awaited);

private:
    static constexpr EventKinds walkEvents = eventKinds(EventKind::Step, EventKind::Arrive);
    static constexpr EventKinds loadEvents =
        eventKinds(EventKind::Stock, EventKind::Output, EventKind::Load, EventKind::Progress);

    /// Each object has a list of the agents that watch it. An agent has two places in such lists, numbered from twice
    /// its index.
    struct Watch {
        ObjectId object;
        std::uint32_t previous = noIndex;
        std::uint32_t next = noIndex;
    };
    struct Coast {
        Tick until = 0;
        /// Whether a walk's last step ends then.
        bool arrives = false;
        /// Nothing for a walk.
        GoodId good;
        std::array<Watch, 2> watches;
    };

    /// The first tick at which the agent has not had its turn.
    Tick turnOf(AgentId agent) const { return world_.now + (agent.index < turn_ ? 1 : 0); }
    Watch& watchAt(std::uint32_t place) { return coasts_[place / 2].watches[place % 2]; }
    Coast& begin(AgentId agent, Tick until);
    Object& watch(std::uint32_t place, ObjectId id);
    void unwatch(std::uint32_t place);
    void end(AgentId agent);
    Tick ticksForLeg(const Body& body, Pos from, Pos to) const;
    void play(AgentId agent, Tick before);
    void playSteps(AgentId agent, Tick before);
    void playUnits(AgentId agent, Tick before);

    SimEditor& sim_;
    World& world_;
    std::vector<Mind>& minds_;
    /// It only grows, so after a step back in time it can be longer than `minds_`.
    std::vector<Coast> coasts_;
    std::size_t count_ = 0;
    std::uint32_t turn_ = noIndex;
    EventKinds wanted_ = allEvents;
    /// The news that loads make, and the tick at which news were last read.
    std::uint64_t loadNews_ = 0;
    Tick newsReadAt_ = 0;
};

} // namespace reeve
