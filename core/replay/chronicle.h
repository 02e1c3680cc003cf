#pragma once

#include "core/replay/activity.h"
#include "core/replay/track.h"

#include <unordered_map>

namespace reeve {

/// A knot of an agent's marks. The graver packs to the higher value.
struct Mishap {
    enum class Kind : std::uint8_t { Failure, Accident, Death };

    Kind kind = Kind::Failure;
    StateId state;
    /// The index of the failure's reason, or of the accident's need.
    std::uint8_t cause = 0;

    std::int32_t packed() const { return static_cast<int>(kind) << 24 | state.index << 8 | cause; }
    static Mishap unpacked(std::int32_t bits) {
        return {static_cast<Kind>(bits >> 24), StateId(bits >> 8 & 0xFFFF), static_cast<std::uint8_t>(bits)};
    }
};

/// What the timeline and the plots draw of a whole run. It hears only events that are rare beside steps and nodes.
class Chronicle : public Listener {
public:
    /// Forgets all after the sim's tick, and goes on from there.
    void resume(const SimView& sim);
    EventKinds wanted() const override;
    void on(const Event& event, const SimView& sim) override;

    /// Draws what it has heard. Until then the agents' tracks may lag.
    void catchUp();

    /// Grows coarser until it takes no more than this, if it can.
    void fit(std::size_t limit, Tick reached);
    /// Detail finer than this many ticks may have been lost.
    Tick grain() const { return grain_; }
    std::size_t bytes() const;

    struct AgentTracks {
        std::string name;
        TypeId type;
        /// Of packed `Activity`s and `Mishap`s.
        Track lane;
        Track marks;
        /// Lines: in the order of its type's needs, and then health.
        std::vector<Track> gauges;
    };

    /// By `AgentId`.
    const std::vector<AgentTracks>& agents() const { return agents_; }
    /// The last that had this name.
    AgentId findAgent(std::string_view name) const;
    /// Null for a good that it never held. No object stands for all stores together.
    const Track* stock(ObjectId store, GoodId good) const;
    /// How many were idle or stuck: all, or those for whom it was neither time off nor a lack of orders.
    const Track& idleCount(bool onlyLostWork) const { return onlyLostWork ? lost_ : idle_; }

private:
    using Stocks = std::vector<std::pair<GoodId, Track>>;

    /// A new activity, or the new course of one of the agent's gauges.
    struct Note {
        AgentId agent;
        /// Negative for the lane, and then `value` is the activity.
        int gauge = -1;
        Tick tick = 0;
        std::int32_t value = 0;
        Level rate = 0;
        Level most = 0;
    };

    void note(const Note& note);
    Track& trackOf(const Note& note);
    void drawActivity(const Note& note);
    void drawGauge(const Note& note);
    void noteAgent(const SimView& sim, AgentId agent);
    void noteActivity(const SimView& sim, AgentId agent, Activity activity);
    void noteGauge(const SimView& sim, AgentId agent, NeedId need);
    void noteStore(const SimView& sim, ObjectId id);
    void coarsen();

    std::vector<AgentTracks> agents_;
    std::unordered_map<std::uint32_t, Stocks> stores_;
    std::vector<Track> totals_;
    Track idle_;
    Track lost_;
    Tick grain_ = 1;
    /// Reaching the end of a track takes three cache misses, and in a batch the processor waits for many at once.
    std::vector<Note> notes_;
};

} // namespace reeve
