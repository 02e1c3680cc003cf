#include "core/explain/usage.h"

#include "core/explain/sentences.h"
#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

/// The lower, the nearer the agent is to using the object, and the more its answer tells.
enum class Nearness { Using, Waiting, Refused, Passed, Unasked, NoUse };

struct Finding {
    Nearness nearness = Nearness::NoUse;
    Usage usage;
};

class Inquiry {
public:
    Inquiry(const SimView& sim, AgentId agent, ObjectId object)
        : sim_(sim), agent_(agent), object_(object), mind_(sim.mind(agent)) {}

    Finding finding() {
        best_.usage = {sim_.nameOf(agent_), "no_use", {}, "no job, need or order looks for it"};
        const Entry* running = mind_.status == Status::Idle ? nullptr : mind_.runningEntry();
        if (running &&
            (running->target == Ref(object_) || std::ranges::count(mind_.variables, Ref(object_), &Slot::ref) > 0))
            note(Nearness::Using, "using", running->state, "using it now, for " + taskText(sim_, running->state));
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
            note(Nearness::Unasked, "not_assigned", job->state, "not assigned to it");
        return best_;
    }

private:
    void note(Nearness nearness, std::string verdict, StateId state, std::string text) {
        if (nearness < best_.nearness)
            best_ = {nearness,
                     {sim_.nameOf(agent_), std::move(verdict), sim_.rules.states[state].name, std::move(text)}};
    }

    void waits(const Entry& entry) {
        const Verdict verdict = verdictOf(sim_, agent_, entry);
        const std::string text = verdictText(sim_, agent_, entry);
        const bool isOfEntry =
            verdict.kind == Verdict::Kind::WaitingForCurrent || verdict.kind == Verdict::Kind::Running;
        note(Nearness::Waiting, nameOf(verdict, sim_.rules), entry.state,
             fmt::format("would use it for {}{} {}", taskText(sim_, entry.state), isOfEntry ? ";" : ", but", text));
    }

    /// Whether a workshop's worker takes something from it when the recipe runs short, which need not be now.
    bool holdsInputsFor(const Search& search) const {
        if (search.holding.source != GoodsChoice::Source::Missing || !search.job || !sim_.typeOf(search.job).recipe)
            return false;
        return std::ranges::any_of(sim_.typeOf(search.job).recipe->inputs, [&](const Recipe::Input& input) {
            return sim_.object(object_).stock.count(search.offered ? input.goods & sim_.typeOf(object_).offers
                                                                   : input.goods) > 0;
        });
    }

    void consider(StateId state, Ref target, const Entry* entry) {
        const std::string task = taskText(sim_, state, target);
        for (Search search : searchesOf(sim_, agent_, state, target)) {
            if (search.only || !considers(sim_, search, object_))
                continue;
            const GoodSet sought = sim_.goodsOf(search.holding, search.job);
            if (entry && holdsInputsFor(search) && sim_.object(object_).stock.count(sought) == 0) {
                if (obstacleOf(sim_, agent_, *entry))
                    waits(*entry);
                else
                    note(Nearness::Waiting, "available", state,
                         fmt::format("can fetch from it for {}, once more is needed", task));
                continue;
            }
            if (search.offered && (sought & sim_.typeOf(object_).offers).none())
                continue;
            if (const ReasonId refusal = refusalOf(sim_, agent_, search, object_)) {
                search.only = object_;
                search.types = {};
                const Obstacle obstacle{agent_, state,   target,
                                        {},     refusal, Failure{.reason = refusal, .search = search}};
                note(Nearness::Refused, sim_.rules.reasons[refusal].name, state,
                     fmt::format("cannot use it for {}: {}", task, clauseOf(sim_, obstacle)));
            } else if (const Ref chosen = nearest(sim_, agent_, search, search.centre ? search.centre : Ref(agent_));
                       chosen != Ref(object_)) {
                note(Nearness::Passed, "not_nearest", state,
                     fmt::format("could use it for {}, but {} is nearer", task, called(sim_, chosen)));
            } else if (!entry) {
                note(Nearness::Passed, "not_queued", state,
                     fmt::format("would use it for {}, but {}", task, notQueuedText(sim_, agent_, state)));
            } else if (verdictOf(sim_, agent_, *entry).kind == Verdict::Kind::Running) {
                note(Nearness::Waiting, "available", state, fmt::format("can pick it at the next search of {}", task));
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

Answer usageOf(const SimView& sim, ObjectId object) {
    Answer answer{.tick = sim.now(), .object = sim.nameOf(object)};
    std::map<Nearness, std::vector<Usage>> byNearness;
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        if (sim.body(AgentId(index)).alive()) {
            Finding finding = Inquiry(sim, AgentId(index), object).finding();
            byNearness[finding.nearness].push_back(std::move(finding.usage));
        }
    }
    for (const auto& [nearness, usages] : byNearness)
        answer.agents.insert(answer.agents.end(), usages.begin(), usages.end());

    const std::string name = called(sim, object);
    const Nearness nearest = byNearness.empty() ? Nearness::NoUse : byNearness.begin()->first;
    if (nearest == Nearness::Using) {
        std::vector<std::string> users;
        std::ranges::transform(byNearness.begin()->second, std::back_inserter(users), &Usage::agent);
        answer.text = fmt::format("{} is in use, by {}.", calledFirst(sim, object), listedBriefly(users));
    } else if (nearest == Nearness::NoUse) {
        answer.text = fmt::format("Nobody uses {}: no job, need or order of any agent looks for {}.", name,
                                  withArticle(spoken(sim.typeOf(object).name)));
    } else if (nearest == Nearness::Unasked) {
        answer.text = fmt::format("Nobody uses {}: no agent is assigned to it.", name);
    } else {
        answer.text =
            fmt::format("Nobody uses {} now. {} {}.", name, answer.agents.front().agent, answer.agents.front().text);
    }
    return answer;
}

} // namespace reeve::explain
