#pragma once

#include "core/behavior/sim_editor.h"
#include "core/behavior/viewpoint.h"

namespace reeve {

/// Success, failure, or a tick at which to be called again. `Context` makes them.
struct [[nodiscard]] Outcome {
    static constexpr Tick success = -1;
    static constexpr Tick failure = -2;

    bool isRunning() const { return wakeAt >= 0; }
    bool succeeded() const { return wakeAt == success; }

    /// One number, so that an optional outcome fits in a register.
    Tick wakeAt = success;
};

/// All that an action can see and do.
class Context : public Viewpoint {
public:
    Context(SimEditor& sim, AgentId agent) : Viewpoint(sim, agent), editable_(sim) {}

    /// Whether this is the node's first call.
    bool beginning() const { return now() == mind().enteredAt; }
    Record& record() { return editable_.editMind(agent()).record; }
    /// For the functions of edits.h and queue.h.
    SimEditor& edit() { return editable_; }

    Outcome succeed() const { return {}; }
    Outcome fail(ReasonId reason, Ref subject = {});
    /// Fails with the filter that refuses the search's candidates. The entry is retried when that may have changed.
    Outcome fail(const Search& search);
    /// The action may be called sooner, when its agent or something in its slots is changed from outside.
    Outcome wakeAt(Tick tick) const { return {tick}; }

    /// Fails unless what the slot holds is still there, and the agent is where it is used from.
    std::optional<Outcome> requireAt(const Slot& slot);
    /// Fails if the search's one candidate is refused.
    std::optional<Outcome> require(const Search& search);

    /// Starts or restarts the action's timer, which is the first two numbers of its record, and ends an idle spell.
    void startTimer(Duration duration);
    /// For a timer whose end is sure to be progress: the agent does not count as stuck before then.
    void promiseProgress();
    bool timerRuns() const { return now() < mind().record[1]; }
    Outcome waitForTimer() const { return wakeAt(mind().record[1]); }

    /// The agent walks, works or waits, which ends an idle spell.
    void act();
    /// It moves goods or restores a need, now or until a later tick, and so is not stuck.
    void progress(Tick until = 0);

    /// Puts something in a slot, releasing the claim on what was there.
    void setSlot(SlotId id, const Slot& content);
    /// Holds the slot's object until the slot changes or its state ends.
    void claim(SlotId id, bool seat, GoodCount reserve);

private:
    SimEditor& editable_;
};

/// One node's action with its parameters. It has no state: whatever it must remember goes in `Context::record`.
class Action {
public:
    virtual ~Action() = default;
    virtual Outcome run(Context& context) const = 0;
    /// The searches that it would make now, in order, for checks that need no run. Only the job and the agent are
    /// known, not the other slots.
    virtual std::vector<Search> searches(const SimView& /*sim*/, AgentId /*agent*/, ObjectId /*job*/) const {
        return {};
    }
    /// For the same checks: whether it could make a need rise, and the state that it queues.
    virtual bool mayRaise(NeedId /*need*/) const { return false; }
    virtual StateId queues() const { return {}; }
    /// The guard that its candidates must pass, if it has one.
    virtual const Guard* condition() const { return nullptr; }
};

/// Notes a failure of the node on top of the agent's stack.
void recordFailure(SimEditor& sim, AgentId agent, Failure failure);
/// Ends the claim of one of `Mind::variables`, if it has one.
void release(SimEditor& sim, AgentId agent, std::size_t variable);
/// Lowers the agent's reservation by the units that it has just taken.
void usedReserved(SimEditor& sim, AgentId agent, ObjectId id, GoodId good, int amount);

} // namespace reeve
