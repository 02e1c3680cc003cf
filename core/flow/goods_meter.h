#pragma once

#include "core/flow/flow.h"
#include "core/run/listener.h"

namespace reeve::flow {

/// Follows each unit from the object that it is taken from to the one that it is put into.
///
/// A simulation says why each stock changed. In a recording, what an agent takes from a store counts as carried if it
/// shows in its load or is put down elsewhere before its state ends, and as used there otherwise.
class GoodsMeter : public Listener {
public:
    /// It adds to the nodes and links of `graph`.
    explicit GoodsMeter(FlowGraph graph) : graph_(std::move(graph)) {}

    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;

    /// Nothing is counted before this.
    void begin(const RunView& view);
    void finish(const RunView& view, Flow& flow);

private:
    /// Part of a load.
    struct Portion {
        GoodId good;
        double units = 0;
        /// The object that it came from, if any.
        ObjectId source;
        /// Whether a recording has yet to show that it is carried at all.
        bool isDoubtful = false;
        bool isInSpan = false;
    };

    void noteOutput(const Event& event, const RunView& view);
    void noteStock(const Event& event, const RunView& view);
    void noteObject(ObjectId object, const RunView& view);
    void noteAgent(AgentId agent, const RunView& view);
    /// Returns the units that were not in the load.
    double putDown(const Event& event, const RunView& view);
    /// Whether the agent has just let go of some of the good.
    bool hasLessThanNoted(const Event& event, const RunView& view) const;
    void useFromHand(const Event& event, const RunView& view);
    void useForNeed(const Event& event, const RunView& view);
    void use(ObjectId object, GoodId good, double units, const RunView& view);
    /// Counts what is still doubtful as used.
    void settle(AgentId agent, const RunView& view);
    std::size_t nodeOf(ObjectId object, const RunView& view);
    std::map<GoodId, double> colonyStock(const RunView& view) const;

    FlowGraph graph_;
    bool isCounting_ = false;
    std::map<GoodId, GoodFlow> goods_;
    std::vector<std::vector<Portion>> loads_;
    /// The agents with doubtful portions from this tick.
    std::vector<AgentId> takers_;
    /// What each store is known to hold, so that goods which come or go with an object are noticed.
    std::map<ObjectId, std::map<GoodId, double>> stocks_;
    std::map<TypeId, std::size_t> nodes_;
    /// For a recording with no `output` lines.
    bool hasOutput_ = false;
    std::map<std::pair<std::size_t, GoodId>, double> takenFromResources_;
};

} // namespace reeve::flow
