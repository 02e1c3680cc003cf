#pragma once

#include "core/flow/flow.h"
#include "core/run/listener.h"

namespace reeve::flow {

/// Measures how much each object is in use, and how long agents wait for it.
///
/// A seat is in use from when it is claimed, as others must wait from then on. A workshop is in use while its recipe
/// runs, and anything else while an agent's step acts on it.
class UseMeter : public AgentListener {
public:
    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;

    /// Nothing is counted before this.
    void begin(const RunView& view) { from_ = view.now(); }
    void finish(const RunView& view, Flow& flow);

private:
    struct Object {
        /// The agents that have claimed it, and those whose step acts on it.
        std::multiset<AgentId> users;
        // As it has been since `since`.
        Tick since = 0;
        TypeId type;
        bool isPresent = false;
        double share = 0;
        double heads = 0;

        double presentFor = 0;
        /// Its `busy` is not yet divided by that.
        ObjectUse use;

        bool isUsed() const { return use.used + use.waited + use.waitedEmpty + use.waitedFull > 0; }
    };
    /// The objects that a queue entry last failed on.
    struct Wait {
        StateId state;
        Ref target;
        ReasonId reason;
        std::vector<ObjectId> objects;
        bool isOn = false;
    };
    struct Agent {
        ObjectId actsOn;
        std::vector<Wait> waits;
        /// Its type and schedule, while it sees to a need in the hours for work.
        std::optional<std::pair<std::string, std::string>> offWork;
        Tick since = 0;
    };

    Tick look(AgentId id, const RunView& view) override;
    void noteFailure(const Event& event, const RunView& view);
    void actOn(AgentId id, ObjectId object);
    void setUser(ObjectId object, AgentId agent, bool isUser);
    /// Counts the time since the last call.
    void settle(Agent& agent, Tick now);
    void settle(ObjectId id, const RunView& view);
    static ObjectUse rowOf(ObjectId id, const Object& object, const RunView& view);
    double ticksSince(Tick since, Tick now) const { return std::max(0, now - std::max(since, from_)); }

    Tick from_ = never;
    std::vector<Agent> agents_;
    std::map<ObjectId, Object> objects_;
    /// Of objects as they were before they became another type.
    std::map<std::pair<ObjectId, TypeId>, Object> former_;
    std::set<ObjectId> changed_;
    std::map<std::pair<std::string, std::string>, double> needsInWorkHours_;
};

} // namespace reeve::flow
