#pragma once

#include "core/replay/track.h"
#include "core/run/listener.h"

#include <map>
#include <unordered_map>

namespace reeve {

/// What an agent is doing, as one value of its lane on the timeline.
struct Activity {
    /// `Unknown` before it appears, and once it is removed.
    Status status = Status::Unknown;
    /// The index of its state while it is busy, otherwise of its reason.
    std::uint16_t index = 0;

    static constexpr double none = static_cast<int>(Status::Unknown) << 16;
    double packed() const { return static_cast<int>(status) << 16 | index; }
    static Activity unpacked(double value) {
        return {static_cast<Status>(static_cast<int>(value) >> 16),
                static_cast<std::uint16_t>(static_cast<int>(value))};
    }
    /// The state or reason.
    std::string name(const Rules& rules) const {
        return status == Status::Busy ? rules.states.nameOf(StateId(index)) : rules.reasons.nameOf(ReasonId(index));
    }
};

/// One mark on an agent's lane. Worse events have higher values, so merging keeps the worst.
struct LaneMark {
    enum class Kind : std::uint8_t { Order, Failure, Accident, Death };

    Kind kind = Kind::Failure;
    StateId state;
    /// The index of the failure's reason, or of the accident's need.
    std::uint16_t cause = 0;

    double packed() const {
        return static_cast<double>(static_cast<std::int64_t>(kind) << 32 | std::int64_t{state.index} << 16 | cause);
    }
    static LaneMark unpacked(double value) {
        const auto bits = static_cast<std::int64_t>(value);
        return {static_cast<Kind>(bits >> 32), StateId(bits >> 16 & 0xFFFF), static_cast<std::uint16_t>(bits)};
    }
};

/// What the timeline and the plots draw of a whole run. It hears only events that are rare beside steps and nodes.
class Tracks : public Listener {
public:
    struct OfAgent {
        /// Every id that it has had, the latest last.
        std::vector<std::string> names;
        TeamId team;
        /// Of packed `Activity`s and `LaneMark`s.
        Track lane;
        Track marks;
        /// Each is a line through its points.
        std::vector<std::pair<NeedId, Track>> needs;
    };

    /// Forgets all after the view's tick, and goes on from there.
    void resume(const RunView& view);
    EventKinds wanted() const override;
    EventKinds wantedOfGathering() const override { return 0; }
    void on(const Event& event, const RunView& view) override;
    /// Draws what it has heard. Until then the agents' tracks may lag.
    void flush(const Rules& rules);

    /// Grows coarser until it takes no more than this, if it can.
    void fit(std::size_t limit, Tick reached);
    /// Detail finer than this many ticks may have been lost.
    Tick grain() const { return grain_; }
    std::size_t bytes() const;

    /// By `AgentId`.
    const std::vector<OfAgent>& agents() const { return agents_; }
    /// The last that had this id.
    AgentId findAgent(std::string_view name) const;
    /// Null for a good that it never held.
    const Track* stock(ObjectId store, GoodId good) const;
    /// The ticks of the orders that are on no agent's lane.
    const Track& orders() const { return orders_; }

    /// What all stores hold of a good, how many agents are idle or stuck, and how many of those are losing work.
    enum class Total : std::uint8_t { Stock, Idle, Losing };
    /// With no team, of all. Null if it has always been 0.
    const Track* total(Total what, TeamId team, GoodId good = {}) const;

private:
    struct Store {
        TeamId team;
        std::vector<std::pair<GoodId, Track>> stocks;
    };
    /// A new activity, or the new course of one of the agent's needs.
    struct Update {
        AgentId agent;
        Tick tick = 0;
        /// Without a need, `level` is the packed activity.
        NeedLevel course;
    };

    template <class Self, class Visit>
    static void forEachTrack(Self& self, const Visit& visit);
    void note(const Update& update, const Rules& rules);
    Track& trackOf(const Update& update);
    void drawActivity(const Update& update, const Rules& rules);
    void countAgent(const OfAgent& agent, Tick tick, int sign, const Rules& rules);
    void addToTotal(Total what, TeamId team, GoodId good, Tick tick, double change);
    void noteAgent(const RunView& view, AgentId agent);
    void noteActivity(const RunView& view, AgentId agent, StateId starts = {});
    void noteNeed(const RunView& view, AgentId agent, NeedId need);
    void noteStore(const RunView& view, ObjectId id);

    std::vector<OfAgent> agents_;
    std::unordered_map<std::uint32_t, Store> stores_;
    std::map<std::tuple<Total, TeamId, GoodId>, Track> totals_;
    Track orders_;
    Tick grain_ = 1;
    /// Reaching the end of a track takes three cache misses, and in a batch the processor waits for many at once.
    std::vector<Update> updates_;
};

/// Whether being idle for this reason shows as a problem, on a badge and in the plots.
bool losesWork(const Rules& rules, ReasonId reason);

} // namespace reeve
