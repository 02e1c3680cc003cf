#include "core/obstacles/usage.h"

#include "core/behavior/action.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/fields.h"
#include "core/wording/colony.h"

namespace reeve::explain {
namespace {

/// How close an agent is to using the object. The closest come first, as their answers say the most.
enum class Nearness { Using, Waiting, Refused, Passed, Unasked, NoUse };

struct Finding {
    Nearness nearness = Nearness::NoUse;
    Usage usage;
};

class UsageCheck {
public:
    UsageCheck(const SimView& sim, AgentId agent, ObjectId object)
        : sim_(sim), agent_(agent), object_(object), mind_(sim.mind(agent)) {}

    Finding finding() {
        best_.usage = {sim_.nameOf(agent_), "no_use", {}, say::notLookedFor()};
        const Entry* running = mind_.status == Status::Idle ? nullptr : mind_.runningEntry();
        if (running &&
            (running->target == Ref(object_) || std::ranges::count(mind_.variables, Ref(object_), &Slot::ref) > 0))
            note(Nearness::Using, "using", running->state, say::usingIt(task(sim_, running->state)));
        for (const Entry& entry : mind_.queue) {
            if (entry.target == Ref(object_))
                waits(entry);
            consider(entry.state, entry.target, &entry);
        }
        const TypeDef& type = sim_.typeOf(agent_);
        for (const NeedId need : type.needs)
            if (const StateId state = sim_.rules.needs[need].queues; state && !entryOf(mind_, state))
                consider(state, {}, nullptr);
        for (const Trigger& trigger : type.triggers)
            if (!entryOf(mind_, trigger.state))
                consider(trigger.state, {}, nullptr);
        if (const std::optional<JobDef>& job = sim_.typeOf(object_).job)
            note(Nearness::Unasked, "not_assigned", job->state, say::notAssigned());
        return best_;
    }

private:
    void note(Nearness nearness, std::string verdict, StateId state, Fact why) {
        if (nearness < best_.nearness)
            best_ = {nearness,
                     {sim_.nameOf(agent_), std::move(verdict), sim_.rules.states[state].name, std::move(why)}};
    }

    void waits(const Entry& entry) {
        const Verdict verdict = verdictOf(sim_, agent_, entry);

        const bool isOfEntry =
            verdict.kind == Verdict::Kind::WaitingForCurrent || verdict.kind == Verdict::Kind::Running;
        note(Nearness::Waiting, nameOf(verdict, sim_.rules), entry.state,
             (isOfEntry ? say::wouldUse : say::wouldUseBut)(task(sim_, entry.state),
                                                            verdictClause(sim_, agent_, entry)));
    }

    /// Whether a workshop's worker takes something from it when the recipe runs short, which need not be now.
    bool holdsInputsFor(const Search& search) const {
        if (search.holding.source != GoodsChoice::Source::Missing || !search.job)
            return false;
        const GoodSet inputs = sim_.typeOf(search.job).inputs();
        return sim_.object(object_).stock.count(search.offered ? inputs & sim_.typeOf(object_).offers : inputs) > 0;
    }

    /// Whether the node goes by more than distance: by a rank, by a guard on variables, or by what the agent owns.
    bool weighsCandidates(const NodeSearch& search) const {
        const Node& node = sim_.rules[search.node];
        const auto isOwn = [&](const auto& each) {
            return each.first == agent_ && considers(sim_, search, each.second);
        };
        return node.written.has("rank") || (node.action->condition() && !search.condition) ||
               (node.written["for_job"].flag() && search.job && sim_.typeOf(search.job).job &&
                sim_.typeOf(search.job).job->rank) ||
               (search.mindsOwner && std::ranges::any_of(sim_.world().belongings, isOwn));
    }

    /// What a search of the running state found, if no edge leads back to that search.
    Ref keptChoice(const Entry* entry, NodeId search) const {
        const Rules& rules = sim_.rules;
        if (!entry || entry->serial != mind_.running)
            return {};
        const NodeId at = mind_.stack.front().node;
        if (rules[search].owner != entry->state || at == search || nodesAfter(rules, at).contains(search))
            return {};
        const std::string& into = rules[search].written["into"].text();
        const Ref held = mind_.variables[into.empty() ? 0 : findSlot(rules, entry->state, into).index].ref;
        return held.object() && sim_.object(held.object()).type == sim_.object(object_).type ? held : Ref();
    }

    void consider(StateId state, Ref target, const Entry* entry) {
        const Fact work = task(sim_, state, target);
        for (NodeSearch search : searchesOf(sim_, agent_, state, target)) {
            if (search.only || !considers(sim_, search, object_))
                continue;
            const GoodSet sought = sim_.goodsOf(search.holding, search.job);
            if (entry && holdsInputsFor(search) && sim_.object(object_).stock.count(sought) == 0) {
                if (obstacleOf(sim_, agent_, *entry))
                    waits(*entry);
                else
                    note(Nearness::Waiting, "available", state, say::canFetch(work));
                continue;
            }
            if (search.offered && (sought & sim_.typeOf(object_).offers).none())
                continue;
            if (const ReasonId refusal = refusalOf(sim_, agent_, search, object_)) {
                search.only = object_;
                search.types = {};
                const Obstacle obstacle{agent_, state,   target,
                                        {},     refusal, Failure{.reason = refusal, .search = Search(search)}};
                note(Nearness::Refused, sim_.rules.reasons[refusal].name, state,
                     say::cannotUse(work, clauseOf(sim_, obstacle)));
            } else if (const Ref kept = keptChoice(entry, search.node); kept && kept != Ref(object_)) {
                note(Nearness::Passed, "chose_another", state,
                     say::choseOnce(work, thing(sim_, kept), sim_.rules[search.node].name));
            } else if (weighsCandidates(search)) {
                note(Nearness::Passed, "available", state, say::weighsIt(work, sim_.rules[search.node].name));
            } else if (const Ref chosen = nearest(sim_, agent_, search, search.centre ? search.centre : Ref(agent_));
                       chosen != Ref(object_)) {
                note(Nearness::Passed, "not_nearest", state, say::otherIsNearer(work, thing(sim_, chosen)));
            } else if (!entry) {
                note(Nearness::Passed, "not_queued", state,
                     say::wouldUseBut(work, notQueuedClause(sim_, agent_, state)));
            } else if (verdictOf(sim_, agent_, *entry).kind == Verdict::Kind::Running) {
                note(Nearness::Waiting, "available", state, say::canPick(work));
            } else {
                waits(*entry);
            }
        }
    }

    const SimView& sim_;
    AgentId agent_;
    ObjectId object_;
    const Mind& mind_;
    Finding best_;
};

} // namespace

void explainUsage(const SimView& sim, ObjectId object, Answer& answer) {
    std::map<Nearness, std::vector<Usage>> byNearness;
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        if (sim.body(AgentId(index)).alive()) {
            Finding finding = UsageCheck(sim, AgentId(index), object).finding();
            byNearness[finding.nearness].push_back(std::move(finding.usage));
        }
    }
    for (const auto& [nearness, usages] : byNearness)
        answer.agents.insert(answer.agents.end(), usages.begin(), usages.end());

    const Thing it = thing(sim, object);
    const Nearness nearest = byNearness.empty() ? Nearness::NoUse : byNearness.begin()->first;
    if (nearest == Nearness::Using) {
        Things users;
        for (const Usage& usage : byNearness.begin()->second)
            users.push_back({usage.agent});
        answer.headline = say::inUse(it, users);
    } else if (nearest == Nearness::NoUse) {
        answer.headline = say::nobodyLooksFor(it, sim.typeOf(object).name);
    } else if (nearest == Nearness::Unasked) {
        answer.headline = say::nobodyAssignedTo(it);
    } else {
        answer.headline = say::unusedBecause(it, {answer.agents.front().agent}, answer.agents.front().why);
    }
}

} // namespace reeve::explain
