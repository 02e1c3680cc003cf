#include "core/behavior/runner.h"

#include "core/behavior/action.h"
#include "core/behavior/edits.h"
#include "core/behavior/jobs.h"
#include "core/behavior/queue.h"
#include "core/behavior/tasks.h"
#include "core/behavior/vitals.h"
#include "core/scenario/guard.h"

namespace reeve {
namespace {

void popFrame(SimEditor& sim, AgentId agent) {
    Mind& mind = sim.editMind(agent);
    for (const std::size_t first = mind.stack.back().firstSlot; mind.variables.size() > first;
         mind.variables.pop_back())
        if (mind.variables.back().claimed)
            release(sim, agent, mind.variables.size() - 1);
    mind.stack.pop_back();
}

/// Cancels the running action. A step that is not finished is not taken.
void abandonAction(SimEditor& sim, AgentId agent) {
    sim.coasting.stop(agent);
    Mind& mind = sim.editMind(agent);
    Body& body = sim.editBody(agent);
    if (std::exchange(body.next, body.at) != body.at)
        sim.announce({.kind = EventKind::Arrive, .agent = agent, .subject = Ref(body.at)});
    mind.walk.wait.reset();
    mind.heldResult.reset();
    mind.progressAt = std::min(mind.progressAt, sim.now());
    mind.record = {};
}

class Runner {
public:
    Runner(SimEditor& sim, AgentId agent)
        : sim_(sim), rules_(sim.rules), agent_(agent), mind_(sim.editMind(agent)), context_(sim, agent) {}

    void start(StateId state, Ref target) { enter(open(state, {.ref = target})); }

    void advance() {
        if (mind_.heldResult)
            return leave(*mind_.heldResult);
        const Outcome outcome = rules_[mind_.stack.back().node].action->run(context_);
        if (outcome.isRunning())
            mind_.actionAt = std::max(outcome.wakeAt, sim_.now() + 1);
        else
            leave(outcome.succeeded());
    }

    /// Goes on with the innermost `on_yield` node that has not been used, or ends the state.
    void yield() {
        abandonAction(sim_, agent_);
        for (; mind_.isRunning(); popFrame(sim_, agent_)) {
            StackFrame& frame = mind_.stack.back();
            const NodeId wayOut = rules_[frame.node].onYield;
            if (wayOut && !std::exchange(frame.yielding, true)) {
                sim_.announce({.kind = EventKind::Leave, .agent = agent_, .node = frame.node, .ending = Ending::Yield});
                return enter(wayOut);
            }
            if (mind_.stack.size() == 1)
                break;
        }
        endState(sim_, agent_, Ending::Yield);
    }

private:
    const Edge* choose(const std::vector<Edge>& edges) {
        for (const Edge& edge : edges) {
            if (!edge.guard)
                return &edge;
            mind_.askedGuard = mind_.askedGuard || edge.guard->changes == TermKind::Changes::AnyTime;
            if (edge.guard->holds(context_))
                return &edge;
        }
        return nullptr;
    }

    void assign(const std::vector<Assignment>& assignments) {
        for (const Assignment& each : assignments) {
            if (each.copy == each.slot)
                continue;
            Slot content = each.copy ? context_.slot(each.copy) : Slot{.number = each.number};
            if (each.adds)
                content.number =
                    std::clamp(context_.slot(each.slot).number + each.number, -limits::stock, limits::stock);
            context_.setSlot(each.slot, content);
        }
    }

    /// Pushes a state's frame, and returns its first node.
    NodeId open(StateId id, Slot target) {
        const StateDef& state = rules_.states[id];
        const bool crossesDanger = state.crossesDanger || (mind_.isRunning() && mind_.stack.back().crossesDanger);
        const std::size_t first = mind_.variables.size();
        target.claimed = false;
        mind_.variables.push_back(target);
        if (state.variables.size() > 1)
            mind_.variables.resize(first + state.variables.size());
        mind_.stack.push_back({.node = state.start.back().to,
                               .firstSlot = static_cast<std::uint16_t>(first),
                               .crossesDanger = crossesDanger});
        assign(state.initial);
        const Edge& edge = *choose(state.start);
        assign(edge.assignments);
        return edge.to;
    }

    /// Enters a node of the top frame, and the states nested in it down to an action, which it calls.
    void enter(NodeId id) {
        const Node* node = &rules_[id];
        for (;; node = &rules_[id = open(node->nested, context_.slot(node->argument))]) {
            const std::size_t depth = mind_.stack.size();
            const StackFrame around = depth > 1 ? mind_.stack[depth - 2] : StackFrame();
            StackFrame& frame = mind_.stack.back();
            frame.node = id;
            frame.activities = around.activities | rules_.states[node->owner].activity | node->activity;
            frame.pausesAlways = around.pausesAlways || node->pause == Node::Pause::Always;
            if (sim_.wants(EventKind::Enter))
                sim_.announce({.kind = EventKind::Enter,
                               .agent = agent_,
                               .node = id,
                               .subject = context_.slot(node->argument).ref,
                               .amount = static_cast<int>(depth)});
            if (node->action)
                break;
        }
        mind_.enteredAt = sim_.now();
        mind_.actionAt = sim_.now() + 1;
        // An agent with no health left dies at the end of this visit.
        if (mind_.stack.back().activities != mind_.activities && !review(sim_, agent_))
            return void(mind_.reviewAt = sim_.now());
        const Outcome outcome = node->action->run(context_);
        if (outcome.isRunning())
            mind_.actionAt = std::max(outcome.wakeAt, mind_.actionAt);
        else
            mind_.heldResult = outcome.succeeded();
    }

    bool isYielding() const { return std::ranges::any_of(mind_.stack, &StackFrame::yielding); }

    /// Whether the running job's building has just been made into something with another job.
    bool jobIsDone() const {
        if (sim_.deferred.transformed.empty())
            return false;
        const Entry& entry = *mind_.runningEntry();
        const ObjectId building = entry.target.object();
        return entry.isJob && (!sim_.object(building).removed || sim_.object(building).finished) &&
               std::ranges::count(sim_.deferred.transformed, building) > 0;
    }

    /// Ends the job at once if the building no longer has it, so that the agent does not start it again in this tick.
    void finishJob() {
        const StateId state = mind_.runningEntry()->state;
        const ObjectId building = mind_.runningEntry()->target.object();
        endState(sim_, agent_, Ending::Success);
        if (const std::optional<JobDef>& job = sim_.typeOf(building).job;
            !job || job->state != state || sim_.object(building).removed)
            endJobs(sim_, agent_, building, reason::noOrders);
    }

    void leave(bool succeeded) {
        abandonAction(sim_, agent_);
        if (jobIsDone())
            return finishJob();
        for (bool atPausePoint = false;; popFrame(sim_, agent_)) {
            const NodeId id = mind_.stack.back().node;
            const Node& node = rules_[id];
            const std::vector<Edge>& edges = succeeded ? node.onSuccess : node.onFailure;
            const Edge* edge = choose(edges);
            if (succeeded && sim_.wants(EventKind::Search) && node.isFind())
                sim_.announce({.kind = EventKind::Search, .agent = agent_, .node = id, .amount = 1});
            if (sim_.wants(EventKind::Leave))
                sim_.announce(
                    {.kind = EventKind::Leave,
                     .agent = agent_,
                     .node = id,
                     .ending = succeeded ? Ending::Success : Ending::Fail,
                     .reason = succeeded || mind_.failures.empty() ? ReasonId() : mind_.failures.back().reason,
                     .amount = static_cast<int>(edge ? edge - edges.data() : std::ssize(edges))});
            if (edge)
                assign(edge->assignments);
            atPausePoint = atPausePoint || node.pause == Node::Pause::After;
            if (edge && edge->to)
                return atPausePoint && !isYielding() && yieldsAtPause() ? yield() : enter(edge->to);
            if (mind_.stack.back().yielding)
                return yield();
            if (edge && edge->succeeds == false && succeeded)
                recordFailure(sim_, agent_, {.reason = reason::gaveUp});
            succeeded = edge ? edge->succeeds.value_or(succeeded) : succeeded;
            if (mind_.stack.size() == 1)
                return endState(sim_, agent_, succeeded ? Ending::Success : Ending::Fail);
        }
    }

    bool yieldsAtPause() {
        // The action may just have changed a need, and with it the queue.
        if (mind_.reviewAt <= sim_.now() && !review(sim_, agent_))
            return true;
        return shouldYield(sim_, agent_);
    }

    SimEditor& sim_;
    const Rules& rules_;
    AgentId agent_;
    Mind& mind_;
    Context context_;
};

} // namespace

void startEntry(SimEditor& sim, AgentId agent, const Entry& entry) {
    Mind& mind = sim.editMind(agent);
    if (entry.work) {
        mind.risenTo = static_cast<std::uint8_t>(priorityOf(sim, mind, entry));
        mind.risenUntil = mind.risenTo < entry.level ? sim.now() + sim.clock.hour() : 0;
    }
    joinCrew(sim, agent, entry);
    mind.running = entry.serial;
    mind.acted = mind.askedGuard = mind.failuresStale = false;
    mind.progressAt = sim.now();
    sim.announce({.kind = EventKind::Start,
                  .agent = agent,
                  .state = entry.state,
                  .subject = entry.target,
                  .detail = nameOf(entry.rank.priority)});
    const GoodCount load = sim.body(agent).load;
    if (entry.isJob && load.count > 0 && !sim.handles(entry.target.object(), load.good))
        dropLoad(sim, agent);
    Runner(sim, agent).start(entry.state, entry.target);
}

void advance(SimEditor& sim, AgentId agent) {
    Runner(sim, agent).advance();
}

void yield(SimEditor& sim, AgentId agent) {
    Runner(sim, agent).yield();
}

void endState(SimEditor& sim, AgentId agent, Ending ending) {
    Mind& mind = sim.editMind(agent);
    if (!mind.isRunning())
        return;
    abandonAction(sim, agent);
    while (mind.isRunning())
        popFrame(sim, agent);
    Entry& entry = *mind.runningEntry();
    CompactVector<Failure> failures = std::exchange(mind.failures, {});
    leaveCrew(sim, agent, entry);
    entry.lastRan = sim.now();
    mind.running = 0;
    mind.actionAt = never;
    mind.walk = {};
    mind.reviewAt = sim.now();
    sim.announce({.kind = EventKind::End,
                  .agent = agent,
                  .state = entry.state,
                  .subject = entry.target,
                  .ending = ending,
                  .reason = ending == Ending::Fail ? failures.back().reason : ReasonId()});
    if (ending == Ending::Fail) {
        entry.onlySearched = !mind.askedGuard && !mind.acted;
        entry.failures = std::move(failures);
        block(sim, agent, entry);
    } else if (ending == Ending::Success && !entry.isJob) {
        dequeue(sim, agent, entry.serial);
    } else if (ending == Ending::Success) {
        entry.tries = 0;
        entry.failures = {};
    }
}

} // namespace reeve
