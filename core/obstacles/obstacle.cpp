#include "core/obstacles/obstacle.h"

#include "core/behavior/action.h"
#include "core/behavior/recipes.h"

namespace reeve::explain {
namespace {

Obstacle about(AgentId agent, const Entry* entry) {
    if (!entry)
        return {.agent = agent};
    return {.agent = agent, .state = entry->state, .target = entry->target, .category = entry->rank.category};
}

/// The best entry among those that this reason forbids. A job comes before any other.
const Entry* forbiddenEntry(const SimView& sim, AgentId agent, ReasonId reason) {
    const Mind& mind = sim.mind(agent);
    if (const Entry* job = firstJob(mind))
        return job;
    for (const Entry& entry : mind.queue)
        if ((reason == reason::scared || entry.rank.category == category::work) &&
            permissionOf(sim, agent, entry.rank.category).reason == reason)
            return &entry;
    return nullptr;
}

class Forecaster {
public:
    Forecaster(const SimView& sim, AgentId agent, ObjectId job) : sim_(sim), agent_(agent), job_(job) {}

    const std::vector<Failure>& of(StateId state) {
        if (!known_.contains(state))
            known_[state] = walk(state);
        return known_[state];
    }

private:
    std::vector<Failure> walk(StateId state) {
        std::vector<Failure> first;
        std::set<NodeId> seen;
        for (const Edge* edge = unguarded(sim_.rules.states[state].start); edge && seen.insert(edge->to).second;) {
            const Node& node = sim_.rules[edge->to];
            std::vector<Failure> failures = node.nested ? of(node.nested) : std::vector<Failure>();
            const std::vector<Search> searches =
                node.action ? node.action->searches(sim_, agent_, job_) : std::vector<Search>();
            for (const Search& search : searches)
                if (const std::optional<Failure> failure = ask(sim_, agent_, search, edge->to))
                    failures.push_back(*failure);
            // A search that succeeds after one that failed is the state's second choice.
            if (first.empty() || (failures.empty() && !searches.empty()))
                first = failures;
            edge = unguarded(failures.empty() ? node.onSuccess : node.onFailure);
            if (!edge || !edge->to)
                return (edge ? edge->succeeds : std::nullopt).value_or(failures.empty()) ? std::vector<Failure>()
                                                                                         : first;
        }
        return first;
    }

    const SimView& sim_;
    AgentId agent_;
    ObjectId job_;
    std::map<StateId, std::vector<Failure>> known_;
};

} // namespace

Obstacle obstacleOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    if (mind.status == Status::Busy)
        return {.agent = agent};
    Obstacle obstacle{.agent = agent};
    if (mind.status == Status::Stuck)
        obstacle = about(agent, mind.runningEntry());
    else if (mind.status == Status::Idle)
        obstacle = about(agent, blockedEntryOf(sim, agent));
    if (const Failure* failure = mind.status == Status::Dead ? nullptr : failureOf(sim, agent)) {
        obstacle.failure = *failure;
    } else if (mind.status == Status::Idle && (mind.isRunning() || nextEntry(sim, agent))) {
        // It keeps its last reason until it has taken a step, but nothing stands in its way.
        return obstacle;
    } else if (mind.reason == reason::scared || mind.reason == reason::offSchedule ||
               lowNeedOf(sim.rules, mind.reason)) {
        obstacle = about(agent, forbiddenEntry(sim, agent, mind.reason));
        obstacle.until = permissionOf(sim, agent, obstacle.category).until;
    }
    obstacle.reason = obstacle.failure ? obstacle.failure->reason : mind.reason;
    return obstacle;
}

Obstacle obstacleOf(const SimView& sim, AgentId agent, const Entry& entry) {
    const Verdict verdict = verdictOf(sim, agent, entry);
    if (verdict.kind == Verdict::Kind::Running && sim.mind(agent).status == Status::Stuck)
        return obstacleOf(sim, agent);
    Obstacle obstacle = about(agent, &entry);
    if (verdict.kind == Verdict::Kind::NotAllowed || verdict.kind == Verdict::Kind::Failed) {
        obstacle.reason = verdict.reason;
        obstacle.until = verdict.until;
    }
    if (verdict.kind == Verdict::Kind::Failed)
        obstacle.failure = failuresOf(sim.mind(agent), entry).back();
    return obstacle;
}

Obstacle failingWith(Obstacle obstacle, const Failure& failure) {
    obstacle.reason = failure.reason;
    obstacle.failure = failure;
    obstacle.until.reset();
    return obstacle;
}

Obstacle boundToFail(Obstacle obstacle, const Failure& failure) {
    obstacle.isForecast = true;
    return failingWith(obstacle, failure);
}

Obstacle failureAtAnyHour(const SimView& sim, const Obstacle& obstacle) {
    const std::vector<Failure> ahead = forecast(sim, obstacle.agent, obstacle.state, obstacle.target);
    if (ahead.empty() || ahead.back().reason == reason::occupied || ahead.back().reason == reason::reserved ||
        ahead.back().reason == reason::orderMet)
        return {};
    return boundToFail(obstacle, ahead.back());
}

const Entry* entryOf(const Mind& mind, StateId state, Ref target) {
    const auto matches = [&](const Entry& entry) {
        return entry.state == state && (!target || entry.target == target);
    };
    if (const Entry* running = mind.isRunning() ? mind.runningEntry() : nullptr; running && matches(*running))
        return running;
    const auto found = std::ranges::find_if(mind.queue, matches);
    return found == mind.queue.end() ? nullptr : &*found;
}

NeedId lowNeedOf(const Rules& rules, ReasonId reason) {
    for (const NeedDef& need : rules.needs)
        if (need.low && need.low->reason == reason)
            return rules.needs.idOf(need);
    return {};
}

std::optional<Failure> ask(const SimView& sim, AgentId agent, const Search& search, NodeId node) {
    if (!reeve::obstacleOf(sim, agent, search))
        return std::nullopt;
    const Survey result = survey(sim, agent, search);
    return Failure{result.reason, sim.now(), node, search.only, search, result.refused};
}

Obstacle recalled(const SimView& sim, Obstacle obstacle) {
    if (obstacle.search() && obstacle.failure->lacking) {
        Search& search = *obstacle.failure->search;
        if (!sim.goodsOf(search.holding, search.job)[obstacle.failure->lacking.index] || isStale(sim, obstacle))
            search.lacking = obstacle.failure->lacking;
    }
    return obstacle;
}

bool isStale(const SimView& sim, const Obstacle& obstacle) {
    return obstacle.search() && reeve::obstacleOf(sim, obstacle.agent, *obstacle.search()) != obstacle.reason;
}

const Change* lossBehind(const SimView& sim, const Failure& failure) {
    using enum Change::What;
    const World& world = sim.world();
    const bool works = failure.node && isAction(sim.rules[failure.node], "work");
    for (std::size_t index = world.journal.size(); failure.reason == reason::targetLost && index-- > 0;)
        if (const Change& change = world.journal[index];
            change.subject == failure.subject && change.stamp.tick <= failure.tick &&
            (change.what == Removed || change.what == Death || change.what == Moved ||
             (change.what == Transformed && works)))
            return &change;
    return nullptr;
}

std::vector<ReasonId> refusalsOf(const SimView& sim, AgentId agent, Search search, Ref candidate) {
    std::vector<ReasonId> filters;
    while (const ReasonId filter = refusalOf(sim, agent, search, candidate)) {
        if (std::ranges::count(filters, filter) > 0)
            break;
        filters.push_back(filter);
        search = without(search, filter).value_or(search);
    }
    return filters;
}

std::vector<Refused> candidatesOf(const SimView& sim, AgentId agent, const Search& search) {
    std::vector<Refused> all;
    if (search.safeTile)
        return all;
    const Rect origin = sim.world().areaOf(search.centre ? search.centre : Ref(agent));
    survey(sim, agent, search, [&](Ref ref, ReasonId reason) {
        all.push_back({ref, reason, distanceSquared(origin, sim.world().areaOf(ref))});
    });
    std::ranges::sort(all, {}, [](const Refused& each) { return std::pair(each.distanceSquared, each.ref); });
    return all;
}

std::vector<Failure> forecast(const SimView& sim, AgentId agent, StateId state, Ref target) {
    return Forecaster(sim, agent, target.object()).of(state);
}

std::vector<NodeSearch> searchesOf(const SimView& sim, AgentId agent, StateId state, Ref target) {
    std::vector<NodeSearch> all;
    for (const StateId within : statesWithin(sim.rules, state))
        for (const NodeId node : sim.rules.states[within].nodes)
            if (const Action* action = sim.rules[node].action.get())
                for (const Search& search : action->searches(sim, agent, target.object()))
                    all.push_back({search, node});
    return all;
}

bool considers(const SimView& sim, const Search& search, ObjectId object) {
    if (search.only || !search.types)
        return search.only == Ref(object);
    return (object != search.job || !search.holding) &&
           std::ranges::count(sim.rules[search.types].types, sim.object(object).type) > 0;
}

std::vector<Obstacle> obstaclesBehind(const SimView& sim, const Obstacle& obstacle) {
    std::vector<Obstacle> behind;
    const AgentId agent = obstacle.agent;
    const Mind& mind = sim.mind(agent);
    if (!obstacle || mind.status == Status::Dead)
        return behind;
    const auto add = [&](const Obstacle& next) {
        const auto same = [&](const Obstacle& other) {
            return other.reason == next.reason && other.state == next.state && other.target == next.target &&
                   (!other.search() || !next.search() || other.search()->only == next.search()->only);
        };
        if (next && !same(obstacle) && std::ranges::none_of(behind, same))
            behind.push_back(next);
    };
    // A failure, then what the same search would fail with if that filter let everything through.
    const auto addFailure = [&](const Obstacle& base, std::optional<Failure> failure) {
        for (int filter = 0; failure && filter < reason::filterCount; ++filter) {
            const std::optional<Search> relaxed =
                failure->search ? without(*failure->search, failure->reason) : std::nullopt;
            // A workshop whose orders are met needs nothing for that very reason.
            if (failure->reason == reason::nothingNeeded && base.target.object() &&
                hasMetOrders(sim, base.target.object()))
                return;
            add(failingWith(base, *failure));
            const ReasonId passed = failure->reason;
            failure = relaxed ? ask(sim, agent, *relaxed, failure->node) : std::nullopt;
            // Lifting a filter may change the candidates, so only a failure at a later filter is a next blocker.
            if (failure && failure->reason < passed)
                return;
        }
    };
    const auto addAll = [&](const Obstacle& base) {
        if (const Schedule* schedule = mind.schedule ? &sim.rules.schedules[mind.schedule] : nullptr;
            schedule && base.reason == reason::scared &&
            schedule->untilAllowed(base.category, sim.clock, sim.now()) != 0) {
            const std::optional<Tick> wait = schedule->untilAllowed(base.category, sim.clock, sim.now());
            add({agent,
                 base.state,
                 base.target,
                 base.category,
                 reason::offSchedule,
                 {},
                 wait ? std::optional(sim.now() + *wait) : std::nullopt});
        }
        addFailure(base, base.failure);
        const Entry* entry = entryOf(mind, base.state, base.target);
        if (base.state)
            for (const Failure& failure : forecast(sim, agent, base.state, base.target))
                if (!entry || !entry->work || !sim.accepts(base.state, base.target, failure.reason))
                    addFailure(base, failure);
    };

    addAll(obstacle);
    for (const Entry& entry : mind.queue) {
        if (entry.state == obstacle.state && entry.target == obstacle.target)
            continue;
        const Obstacle other = obstacleOf(sim, agent, entry);
        // Tasks are many, and most of them are closed most of the time.
        if (other && (entry.work ? other.failure && !isClosedTask(sim, mind, entry) : entry.isJob || other.failure)) {
            add(other);
            addAll(other);
        }
    }
    if (!obstacle.state && !firstJob(mind))
        add({.agent = agent, .reason = mind.jobEnding});
    return behind;
}

} // namespace reeve::explain
