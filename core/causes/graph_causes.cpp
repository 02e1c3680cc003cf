// What keeps an agent inside a state: the guard that it never passes, the step that always fails, the missing edge.

#include "core/behavior/action.h"
#include "core/behavior/recipes.h"
#include "core/behavior/viewpoint.h"
#include "core/causes/colony_causes.h"
#include "core/causes/search_causes.h"
#include "core/causes/tracer.h"
#include "core/scenario/fields.h"

namespace reeve::explain {
namespace {

constexpr int mostGuards = 2;

bool hasWord(const Guard& guard, std::string_view word) {
    return std::ranges::count(guard.parts, word, &Guard::Part::word) > 0;
}

/// The variables that a guard names, with what they held.
std::map<std::string, Ref> variablesOf(const Rules& rules, const Guard& guard, StateId state, Ref job,
                                       const NodeRecord::Ending& ending) {
    std::map<std::string, Ref> named;
    for (const Guard::Mention& mention : guard.mentions) {
        const std::string name = guard.text.substr(mention.begin, mention.length);
        const SlotId slot = mention.kind == ParamKind::Slot ? findSlot(rules, state, name) : SlotId();
        if (const Ref held = slot == slot::job                      ? job
                             : slot.index < ending.variables.size() ? ending.variables[slot.index]
                                                                    : Ref())
            named[name] = held;
    }
    return named;
}

/// The last edge taken.
std::size_t lastTaken(const NodeRecord::Ending& ending) {
    return std::ranges::max_element(ending.taken) - ending.taken.begin();
}

bool leadsToPause(const Rules& rules, NodeId first) {
    std::set<NodeId> ahead = nodesAfter(rules, first);
    ahead.insert(first);
    return std::ranges::any_of(
        ahead, [&](NodeId id) { return isPausePoint(rules, rules[id]) || canEnd(rules, rules[id], false); });
}

} // namespace

void Tracer::keptIn(AgentId agent, StateId state, Ref target, Tick from, Goal goal, int depth) {
    if (!seenStates_.emplace(agent, state, goal).second)
        return;
    if (const Mind& mind = sim_.mind(agent); reason::isTraffic(mind.reason) && mind.walk.wait &&
                                             mind.runningEntry()->state == state &&
                                             2 * (sim_.now() - mind.walk.wait->since) >= sim_.now() - from) {
        trail_.through.push_back({agent, state, mind.reason});
        for (const Cause& cause : trafficCauses(sim_, agent))
            add(cause, depth);
        return;
    }
    from = std::max(from, start_);
    const Worker worker{agent, state, target};
    const std::size_t before = trail_.causes.size();
    // The round is the nodes that it has gone through more than once.
    std::vector<NodeId> round;
    for (const auto& [id, record] : past().nodes(agent, state))
        if (record.entered[1] > from)
            round.push_back(id);
    // A nested state that is gone through again and again ends each time, and so keeps nobody in.
    std::vector<NodeId> outer = round;
    std::erase_if(outer, [&](NodeId id) {
        return (rules_[id].owner != state && !nodesAfter(rules_, id).contains(id)) ||
               std::ranges::any_of(round, [&](NodeId other) { return rules_[other].nested == rules_[id].owner; });
    });
    if (outer.empty())
        return staysAtNode(agent, state, goal, depth);

    int guards = 0;
    for (const bool onSuccess : {true, false})
        for (const NodeId id : outer)
            if (guards < mostGuards && (onSuccess || guards == 0))
                guards += guardAt(worker, id, onSuccess, from, goal, depth) ? 1 : 0;
    if (goal == Goal::WayOut)
        for (const NodeId id : round)
            failsAt(worker, id, from, guards == 0, depth);
    if (trail_.causes.size() > before || guards > 0)
        return;
    RuleNames names;
    for (const NodeId id : outer)
        if (rules_[id].owner == rules_[outer.back()].owner)
            names.emplace_back(rules_[id].name);
    const std::string& name = rules_.states[rules_[outer.back()].owner].name;
    if (goal == Goal::PausePoint && !canPause(rules_, state))
        return add(ruleCause(sim_, agent, say::noPauseAtAll(rules_.states[state].name), where::state(rules_, state)),
                   depth);
    const auto pauses = [&](NodeId id) { return rules_[id].pause != Node::Pause::Never; };
    if (goal == Goal::PausePoint && std::ranges::any_of(round, pauses))
        return staysAtNode(agent, state, goal, depth);
    const auto isLast = [&](NodeId id) { return rules_[id].owner == state && rules_[id].onSuccess.empty(); };
    if (const auto last = std::ranges::find_if(outer, isLast);
        goal == Goal::WayOut && last != outer.end() && past().nodes(agent, state).at(*last).success.tick > from)
        return add(ruleCause(sim_, agent, say::endsAndRestarts(rules_.states[state].name, rules_[*last].name),
                             where::state(rules_, state)),
                   depth);
    add(ruleCause(sim_, agent, (goal == Goal::PausePoint ? say::noPauseIn : say::goesRoundFor)(name, names),
                  where::node(rules_, outer.back())),
        depth);
}

/// Blames the guard that keeps the agent from an edge of this node which would lead out of its round.
bool Tracer::guardAt(const Worker& worker, NodeId id, bool onSuccess, Tick from, Goal goal, int depth) {
    const std::map<NodeId, NodeRecord>& nodes = past().nodes(worker.agent, worker.state);
    const NodeRecord& record = nodes.at(id);
    const NodeRecord::Ending& ending = onSuccess ? record.success : record.failure;
    const std::vector<Edge>& edges = onSuccess ? rules_[id].onSuccess : rules_[id].onFailure;
    // A step that has only failed since was sent back into the round by its last success.
    if (ending.tick <= (onSuccess ? start_ : from) || ending.readings.empty())
        return false;
    const std::size_t taken = lastTaken(ending);
    const auto after = [&](std::size_t index) { return index < edges.size() ? edges[index].to : NodeId(); };
    for (std::size_t index = 0; index < edges.size() + (edges.back().guard ? 1 : 0); ++index) {
        const NodeId next = after(index);
        if (next == after(taken) || ending.taken[index] > from ||
            (next && nodes.contains(next) && nodes.at(next).entered[0] > from) ||
            (next && goal == Goal::PausePoint && !leadsToPause(rules_, next)))
            continue;
        // Either its own guard failed, or an earlier one held.
        const std::size_t blamed = std::min(index, taken);
        const Guard& guard = *edges[blamed].guard;
        const StateId owner = rules_[id].owner;
        Facts variables;
        for (const auto& [name, held] : variablesOf(rules_, guard, owner, worker.target, ending))
            variables.push_back(say::variableIs(name, thing(sim_, held)));
        const Fact go =
            !next ? say::end() : (goal == Goal::PausePoint ? say::goOnToPause : say::goOnTo)(rules_[next].name);
        Cause cause = ruleCause(sim_, worker.agent,
                                say::guardKeeps(rules_[id].name, rules_.states[owner].name, go,
                                                guard.explain(ending.readings[blamed]), ending.tick, variables),
                                where::edge(rules_, id, onSuccess, blamed));
        cause.tick = std::min(from, ending.tick);
        add(cause, depth);
        if (goal == Goal::WayOut)
            behindGuard(worker, guard, id, ending, depth + 1);
        return true;
    }
    return false;
}

/// Why the objects that a guard reads are as they are.
void Tracer::behindGuard(const Worker& worker, const Guard& guard, NodeId id, const NodeRecord::Ending& ending,
                         int depth) {
    for (const auto& [name, held] : variablesOf(rules_, guard, rules_[id].owner, worker.target, ending)) {
        const ObjectId object = held.object();
        if (!object || world_[object].removed)
            continue;
        const bool lacks = hasWord(guard, "supplied") && missingInputs(sim_, object).any();
        const Search search{.only = object, .needsRoom = !lacks, .needsInputs = lacks, .walks = false};
        if (const std::optional<Failure> failure =
                lacks || hasWord(guard, "full") ? ask(sim_, worker.agent, search) : std::nullopt)
            failed(boundToFail({worker.agent, worker.state, worker.target}, *failure), depth);
    }
}

/// Traces the failure of a step that has not succeeded since `from`.
void Tracer::failsAt(const Worker& worker, NodeId id, Tick from, bool blamesEdge, int depth) {
    const NodeRecord& record = past().nodes(worker.agent, worker.state).at(id);
    if (!record.lastFailure || record.failure.tick <= from ||
        record.success.tick > std::max(from, record.entered.back()))
        return;
    const Obstacle obstacle = failingWith({worker.agent, worker.state, worker.target}, *record.lastFailure);
    const std::size_t before = trail_.causes.size();
    const Facts waiting = links_;
    // A link that is waiting has told of the failure already.
    if (waiting.empty())
        links_.push_back(say::stepFails(rules_[id].name, clauseOf(sim_, obstacle)));
    failed(obstacle, depth);
    if (trail_.causes.size() == before)
        links_ = waiting;
    else if (Cause& first = trail_.causes[before]; first.kind == Cause::Kind::Failure && waiting.empty())
        first.link = {};
    if (blamesEdge && !lossBehind(sim_, *record.lastFailure))
        triesAgain(worker, id, from, depth);
}

/// Blames the edge by which a failure of this action, or of the node that it is nested in, stays inside the state.
void Tracer::triesAgain(const Worker& worker, NodeId id, Tick from, int depth) {
    const std::map<NodeId, NodeRecord>& nodes = past().nodes(worker.agent, worker.state);
    const auto record = nodes.find(id);
    if (record == nodes.end() || record->second.failure.tick <= from || record->second.entered.back() <= from)
        return;
    const Node& node = rules_[id];
    const std::size_t taken = lastTaken(record->second.failure);
    if (taken == node.onFailure.size() || !node.onFailure[taken].to) {
        for (const auto& [outer, visits] : nodes)
            if (rules_[outer].nested == node.owner && visits.failure.tick == record->second.failure.tick)
                return triesAgain(worker, outer, from, depth);
        return;
    }
    const std::string& state = rules_.states[node.owner].name;
    const bool atOnce = record->second.entered[0] - record->second.entered[1] == 1;
    add(ruleCause(sim_, worker.agent,
                  atOnce ? say::retriesAtOnce(node.name, state)
                         : say::failureLeadsOn(node.name, rules_[node.onFailure[taken].to].name, state),
                  where::edge(rules_, id, false, taken)),
        depth);
}

void Tracer::givesUp(const Obstacle& obstacle, int depth) {
    const NodeId id = obstacle.failure->node;
    const Node& node = rules_[id];
    const std::map<NodeId, NodeRecord>& nodes = past().nodes(obstacle.agent, obstacle.state);
    const auto record = nodes.find(id);
    const NodeRecord::Ending ending = record == nodes.end() ? NodeRecord::Ending() : record->second.success;
    const std::size_t taken = ending.tick < 0 ? node.onSuccess.size() : lastTaken(ending);
    const bool isKnown = taken < node.onSuccess.size() && node.onSuccess[taken].succeeds == false;
    // An edge with no guard of its own is taken because the one before it is not.
    const std::size_t blamed = isKnown && !node.onSuccess[taken].guard && taken > 0 ? taken - 1 : taken;
    const Guard* guard = isKnown ? node.onSuccess[blamed].guard.get() : nullptr;
    add(ruleCause(sim_, obstacle.agent,
                  say::guardGivesUp(node.name, rules_.states[node.owner].name,
                                    guard ? guard->explain(ending.readings[blamed]) : ""),
                  where::edge(rules_, id, true, blamed)),
        depth);
    if (guard)
        behindGuard({obstacle.agent, obstacle.state, obstacle.target}, *guard, id, ending, depth + 1);
}

/// For an agent that is not going round, but in one long step.
void Tracer::staysAtNode(AgentId agent, StateId state, Goal goal, int depth) {
    const Mind& mind = sim_.mind(agent);
    const std::string& name = rules_.states[state].name;
    if (goal == Goal::PausePoint && !canPause(rules_, state))
        return add(ruleCause(sim_, agent, say::noPauseAtAll(name), where::state(rules_, state)), depth);
    if (!mind.isRunning() || mind.runningEntry()->state != state)
        return;
    if (const Obstacle obstacle = obstacleOf(sim_, agent); obstacle.failure && goal == Goal::WayOut)
        return failed(obstacle, depth);
    const NodeId id = mind.stack.back().node;
    const Node& node = rules_[id];
    const bool restsInVain = isAction(node, "rest") && mind.actionAt == never;
    // The agent may have got out since, and be at some harmless step.
    if (goal == Goal::WayOut && !restsInVain && mind.status != Status::Stuck &&
        sim_.now() - mind.enteredAt < rules_.settings.problemAfter / 4)
        return;
    Cause cause = causeAt(sim_, {mind.enteredAt, agent.index, Stamp::By::Agent},
                          restsInVain ? Cause::Kind::Rule : Cause::Kind::Status, agent,
                          say::beganStep(thing(sim_, agent), node.name, rules_.states[node.owner].name),
                          restsInVain ? say::waitsForRise(node.written["need"].text())
                          : goal == Goal::PausePoint && !mind.stack.back().pausesAlways ? say::cannotBePaused()
                                                                                        : Fact());
    cause.where = where::node(rules_, id);
    add(cause, depth);
    const ObjectId workshop =
        isAction(node, "work") ? Viewpoint(sim_, agent).slot(node.argument).ref.object() : ObjectId();
    const Recipe* recipe = workshop && mind.record[3] < std::ssize(sim_.typeOf(workshop).recipes)
                               ? &sim_.typeOf(workshop).recipes[mind.record[3]]
                               : nullptr;
    if (recipe && sim_.now() - mind.enteredAt >= rules_.settings.problemAfter / 2 &&
        !isSkilled(rules_, sim_.typeOf(workshop)))
        add(ruleCause(sim_, workshop, say::longRound(thing(sim_, workshop), recipe->ticks.least),
                      where::recipe(rules_, world_[workshop].type, *recipe, "ticks")),
            depth + 1);
}

/// Blames the `ticks` of a step that takes most of the state's time.
bool Tracer::longStep(const Worker& worker, Tick from, int depth) {
    const Tick aWhile = rules_.settings.problemAfter;
    const Mind& mind = sim_.mind(worker.agent);
    const std::map<NodeId, NodeRecord>& nodes = past().nodes(worker.agent, worker.state);
    for (const StateId state : statesWithin(rules_, worker.state)) {
        for (const NodeId id : rules_.states[state].nodes) {
            const Value& written = rules_[id].written["ticks"];
            const Tick ticks =
                ticksIn(written.isArray() ? written.items().front() : written, sim_.clock.perMinute).value_or(0);
            const NodeRecord record = nodes.contains(id) ? nodes.at(id) : NodeRecord();
            const bool isInIt =
                mind.isRunning() && mind.stack.back().node == id && mind.runningEntry()->state == worker.state;
            const bool fillsRound =
                record.entered[1] > from && ticks >= aWhile / 4 && 2 * ticks >= record.entered[0] - record.entered[1];
            if (!fillsRound &&
                !(ticks >= aWhile && (isInIt || std::max(record.entered[0], record.success.tick) > from)))
                continue;
            add(ruleCause(sim_, worker.agent, say::stepTakes(rules_[id].name, rules_.states[state].name, ticks),
                          where::node(rules_, id, "ticks")),
                depth);
            return true;
        }
    }
    return false;
}

void Tracer::looping(AgentId agent, const Loop& loop, int depth) {
    if (loop.kind == Loop::Kind::Livelock)
        return keptIn(agent, loop.state, loop.target, loop.from, Goal::WayOut, depth);
    if (loop.kind == Loop::Kind::Shuttling)
        return shuttles(loop, depth);
    if (loop.kind == Loop::Kind::Discarding)
        return discards(agent, loop, depth);
    if (loop.need && cannotRaise(agent, loop.need, depth))
        return;
    if (loop.need)
        return doesNotRaise(agent, loop, depth);
    // A trigger's entry may have ended in this very tick, so it is the rules that are asked.
    const StateId intruder = loop.kind == Loop::Kind::Repeating ? loop.state : loop.rival;
    const std::size_t before = trail_.causes.size();
    for (const Trigger& trigger : sim_.typeOf(agent).triggers)
        if (trigger.state == intruder)
            add(triggerCause(agent, trigger), depth);
    if (const Entry* entry = entryOf(sim_.mind(agent), intruder); entry && trail_.causes.size() == before) {
        const Obstacle obstacle = obstacleOf(sim_, agent, *entry);
        add(queuedCause(agent, *entry), depth);
        if (obstacle.failure)
            follow(obstacle, depth);
    }
    if (trail_.causes.size() == before)
        keptIn(agent, loop.state, loop.target, loop.from, Goal::WayOut, depth);
}

/// For a state that could raise the need, and ends without having done so.
void Tracer::doesNotRaise(AgentId agent, const Loop& loop, int depth) {
    const Tick from = std::max(start_, loop.from);
    const Worker worker{agent, loop.state, loop.target};
    const std::size_t before = trail_.causes.size();
    std::string place = where::state(rules_, loop.state);
    for (const auto& [id, record] : past().nodes(agent, loop.state)) {
        if (rules_[id].action && rules_[id].action->mayRaise(loop.need))
            place = where::node(rules_, id);
        if (record.entered[0] > from && rules_[id].owner == loop.state)
            guardAt(worker, id, true, from, Goal::WayOut, depth);
        failsAt(worker, id, from, false, depth);
    }
    if (trail_.causes.size() == before)
        add(ruleCause(sim_, agent, say::raisesTooLittle(rules_.states[loop.state].name, rules_.needs[loop.need].name),
                      place),
            depth);
}

void Tracer::shuttles(const Loop& loop, int depth) {
    const auto between = [&](ObjectId object, bool inwards) {
        const auto fits = [&](const Flow& flow) {
            return flow.inwards == inwards && flow.good == loop.good && flow.node;
        };
        return past().flows(end_, fits, object);
    };
    for (std::size_t stop = 0; stop < loop.stops.size(); ++stop) {
        const ObjectId source = loop.stops[stop];
        const ObjectId store = loop.stops[(stop + 1) % loop.stops.size()];
        const std::vector<Flow> taken = between(source, false);
        for (const Flow& put : between(store, true)) {
            const auto take = std::ranges::find_if(
                taken, [&](const Flow& each) { return each.agent == put.agent && each.state == put.state; });
            if (take == taken.end())
                continue;
            // A job's own building fetches by the job's rules, and any other trip is the graph's doing.
            const bool isJobs =
                put.target == Ref(store) && sim_.typeOf(store).job && !isAction(rules_[take->node], "put") &&
                anyNodeWithin(rules_, put.state, [](const Node& node) { return node.written["for_job"].flag(); });
            Cause cause =
                ruleCause(sim_, store,
                          say::carriesFromTo(thing(sim_, put.agent), rules_.goods[loop.good].name, thing(sim_, source),
                                             thing(sim_, store), rules_.states[put.state].name),
                          isJobs ? where::type(rules_, world_[store].type, "job") : where::node(rules_, take->node));
            cause.agent = sim_.nameOf(put.agent);
            add(cause, depth);
            break;
        }
    }
}

void Tracer::discards(AgentId agent, const Loop& loop, int depth) {
    const std::string& state = rules_.states[loop.state].name;
    if (loop.cycle.empty()) {
        const ObjectId job = loop.target.object();
        return add(ruleCause(sim_, agent, say::dropsForJob(thing(sim_, agent), rules_.goods[loop.good].name, state),
                             job ? where::type(rules_, world_[job].type, "job") : where::state(rules_, loop.state)),
                   depth);
    }
    const NodeId drop = loop.cycle.front();
    add(ruleCause(sim_, agent, say::putsOnGround(rules_[drop].name, state), where::node(rules_, drop)), depth);
    for (const auto& [id, record] : past().nodes(agent, loop.state)) {
        const std::vector<Edge>& edges = rules_[id].onFailure;
        for (std::size_t index = 0; index < edges.size() && record.lastFailure && record.failure.tick > start_;
             ++index) {
            if (edges[index].to != drop || record.failure.taken[index] <= start_)
                continue;
            const Obstacle obstacle = failingWith({agent, loop.state, loop.target}, *record.lastFailure);
            add(ruleCause(sim_, agent, say::comesThereAfter(rules_[id].name, clauseOf(sim_, obstacle)),
                          where::edge(rules_, id, false, index)),
                depth + 1);
        }
    }
}

} // namespace reeve::explain
