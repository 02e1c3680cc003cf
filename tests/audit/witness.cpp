#include "tests/audit/witness.h"

#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"

namespace reeve::test {

Witness::Witness(const ScenarioPtr& scenario, Tick last) : run_(scenario, Simulation::NotStarted()), viewer_(scenario) {
    states_.push_back(run_.state());
    run_.listeners().add(*this);
    const auto same = [](const QueueEntry& a, const QueueEntry& b) {
        return std::tie(a.state, a.target, a.verdict.kind, a.verdict.reason) ==
               std::tie(b.state, b.target, b.verdict.kind, b.verdict.reason);
    };
    for (Tick tick = 0; tick <= last; ++tick) {
        run_.runTo(tick);
        if (std::exchange(isStale_, false))
            states_.push_back(run_.state());
        endOf_.push_back(states_.size() - 1);
        for (AgentId agent(0); agent.index < run_.sim().agentCount(); ++agent.index) {
            auto& queues = itemFor(queues_, agent);
            std::vector<QueueEntry> queue = run_.sim().queue(agent);
            // An entry that has failed counts as failed until a try gets somewhere.
            for (QueueEntry& entry : queue)
                for (const QueueEntry& old : queues.empty() ? queue : queues.rbegin()->second)
                    if (run_.sim().mind(agent).status == Status::Idle && old.state == entry.state &&
                        old.target == entry.target && old.verdict.kind == Verdict::Kind::Failed &&
                        (entry.onlyTrying || (entry.verdict.waitsItsTurn() && !run_.sim().mind(agent).isRunning())))
                        entry.verdict = old.verdict;
            if (queues.empty() || !std::ranges::equal(queues.rbegin()->second, queue, same))
                queues[tick] = std::move(queue);
        }
    }
}

void Witness::on(const Event& event, const RunView& view) {
    const SimView& sim = *view.sim();
    isStale_ = true;
    if (event.kind == EventKind::Order)
        states_.push_back(run_.state());
    Heard heard{event};
    if (const Entry* entry =
            event.agent && event.agent.index < sim.agentCount() ? sim.mind(event.agent).runningEntry() : nullptr)
        heard.running = entry->state;
    if (event.kind == EventKind::Leave && event.ending != Ending::Yield)
        for (const Edge& edge :
             event.ending == Ending::Success ? rules()[event.node].onSuccess : rules()[event.node].onFailure)
            heard.readings.push_back(edge.guard ? edge.guard->explain(Viewpoint(sim, event.agent)) : "");
    if (event.kind == EventKind::Failed && event.reason.index < reason::filterCount)
        heard.refused = sim.mind(event.agent).failures.back().refused[event.reason.index];
    if (event.kind == EventKind::Queued)
        for (const Entry& task : sim.mind(event.agent).queue)
            if (task.work && task.target == event.subject && !task.failures.empty() && !task.failures.back().node &&
                task.failures.back().tick == sim.now())
                heard.reason = task.failures.back().reason;
    heard_.push_back(std::move(heard));
}

const SimView& Witness::view(Tick tick) const {
    if (viewer_.now() != tick) {
        viewer_.restore(at(tick));
        viewer_.runTo(tick);
    }
    return viewer_.sim();
}

bool Witness::became(Tick tick, FunctionRef<bool(const State&)> holds) const {
    for (std::size_t index = tick == 0 ? 0 : endOf_[tick - 1]; index < endOf_[tick]; ++index)
        if (!holds(states_[index]) && holds(states_[index + 1]))
            return true;
    return false;
}

Tick Witness::ticksWith(AgentId agent, Tick from, Tick to, FunctionRef<bool(const QueueEntry&)> accept) const {
    Tick ticks = 0;
    const auto& queues = queues_[agent.index];
    for (auto each = queues.begin(); each != queues.end(); ++each)
        if (std::ranges::any_of(each->second, accept))
            ticks += std::max(0, std::min(to, std::next(each) == queues.end() ? never : std::next(each)->first) -
                                     std::max(from, each->first));
    return ticks;
}

std::vector<Witness::Heard> Witness::heard(EventKind kind, Tick from, Tick to, AgentId agent) const {
    std::vector<Heard> found;
    for (auto each = std::ranges::lower_bound(heard_, from, {}, &Event::tick); each != heard_.end() && each->tick <= to;
         ++each)
        if (each->kind == kind && (!agent || each->agent == agent))
            found.push_back(*each);
    return found;
}

Ref Witness::find(const Thing& thing, Tick tick) const {
    const World& world = at(tick).world;
    for (std::size_t index = world.objects.size(); index-- > 0;)
        if (world.nameOf(ObjectId(index), rules()) == thing.id)
            return ObjectId(index);
    for (std::size_t index = world.bodies.size(); index-- > 0;)
        if (world.nameOf(AgentId(index), rules()) == thing.id)
            return AgentId(index);
    const std::size_t comma = thing.id.find(',');
    return thing.id.starts_with('(') ? Ref(Pos(std::stoi(thing.id.substr(1)), std::stoi(thing.id.substr(comma + 1))))
                                     : Ref();
}

} // namespace reeve::test
