#include "core/source/describe_moment.h"

#include "core/base/reasons.h"
#include "core/behavior/sim_view.h"

#include <bit>
#include <cmath>

namespace reeve {
namespace {

/// More than this many agents on screen are dots, and a sample of them looks the same.
constexpr std::size_t agentsDrawn = 4000;

std::vector<Amount> amountsOf(const RunView& view, Ref holder) {
    std::vector<Amount> amounts;
    for (const auto& [good, units] : view.goods(holder))
        amounts.push_back({view.rules.goods[good].name, units});
    return amounts;
}

/// The seat that the agent holds and that its action is at.
ObjectId seatOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Body& body = sim.body(agent);
    if (!mind.isRunning() || body.next != body.at || sim.rules[mind.stack.back().node].isFind())
        return {};
    for (const Slot& slot : mind.variables)
        if (const ObjectId object = slot.ref.object(); slot.claimed && sim.typeOf(object).users > 0 &&
                                                       !sim.typeOf(object).firstRecipe() &&
                                                       sim.placeOf(object).contains(body.at))
            return object;
    return {};
}

/// The share of the walk's time that has passed.
double walkProgress(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Body& body = sim.body(agent);
    double ends = body.stepEnds;
    Pos at = body.next;
    for (std::size_t turn = mind.walk.next; turn < mind.walk.route.size(); ++turn) {
        for (const Pos to = mind.walk.route[turn]; at != to;) {
            const Pos step = directionTo(at, to);
            at = at + step;
            ends += sim.typeOf(agent).stepTicks[step.x != 0 && step.y != 0 ? 1 : 0] *
                    (sim.world()[at].terrain == Terrain::Rough ? 2.0 : 1.0);
        }
    }
    return (sim.now() - mind.enteredAt) / (ends - mind.enteredAt);
}

} // namespace

Badge badgeOf(Status status, ReasonId reason, const Rules& rules) {
    using enum ReasonDef::Weight;
    if (status == Status::Stuck)
        return reason == reason::looping ? Badge::Circling : Badge::Stuck;
    if (status != Status::Idle)
        return status == Status::Dead ? Badge::Dead : Badge::None;
    const ReasonDef::Weight weight = rules.weightOf(reason);
    return weight == TimeOff          ? Badge::TimeOff
           : weight == Free           ? Badge::NoOrders
           : reason == reason::scared ? Badge::Scared
                                      : Badge::Idle;
}

const AgentDetail* Frame::agent(std::string_view id) const {
    const auto found = std::ranges::find_if(
        agents, [&](const AgentDetail& each) { return each.agent.id == id || each.askedAs == id; });
    return found == agents.end() ? nullptr : &*found;
}

const ObjectView* Frame::object(std::string_view id) const {
    const auto found = std::ranges::find(objects, id, &ObjectView::id);
    return found == objects.end() ? nullptr : &*found;
}

Viewport clipped(Viewport view, Pos size) {
    view.area = view.area.clipped(Rect::sized({0, 0}, size.x, size.y));
    return view.area.width() > 0 && view.area.height() > 0 ? view : Viewport{};
}

AgentView viewOf(const RunView& view, AgentId id, const LoopFinder* loops) {
    const Rules& rules = view.rules;
    const AgentState agent = view.agentState(id);
    Badge badge = badgeOf(agent.status, agent.reason, rules);
    // A free agent with a state has just been given something, and starts at the next tick.
    if (badge == Badge::NoOrders && agent.state)
        badge = Badge::None;
    if (badge == Badge::Idle && view.waitsAsAccepted(id))
        badge = Badge::TimeOff;
    if (loops && loops->current(id, view) && view.agentState(id).status == Status::Busy)
        badge = Badge::Circling;
    else if (!isProblem(badge) && view.plan(id).neglected)
        badge = Badge::Neglect;
    AgentView seen{view.nameOf(id),
                   rules.types[agent.type].name,
                   agent.at,
                   agent.next,
                   agent.next ? agent.stepBegan : 0,
                   agent.next ? agent.stepEnds : 0,
                   std::string(nameOf(agent.status)),
                   badge,
                   rules.states.nameOf(agent.state),
                   rules.reasons.nameOf(agent.reason),
                   agent.since,
                   amountsOf(view, id),
                   rules.teams.nameOf(agent.team),
                   badge == Badge::Neglect ? rules.states.nameOf(view.plan(id).neglected) : ""};
    if (const std::optional<NeedLevel> health = view.need(id, healthGauge); health && health->most > 0)
        seen.health = health->at(view.now()) / health->most;
    seen.isEnemy = view.isThreat(id);
    if (const ObjectId seat = view.sim() ? seatOf(*view.sim(), id) : ObjectId()) {
        seen.seat = view.areaOf(seat);
        seen.seatType = view.sim()->typeOf(seat).name;
    }
    return seen;
}

ObjectView viewOf(const RunView& view, ObjectId id) {
    const ObjectState object = view.objectState(id);
    const TypeDef& type = view.rules.types[object.type];
    const auto ifAny = [](int limit) { return limit < 0 ? std::nullopt : std::optional(limit); };
    return {view.nameOf(id),
            type.name,
            object.area.value_or(Rect()),
            amountsOf(view, id),
            type.whenEmpty == TypeDef::WhenEmpty::Stump && view.goods(id).empty() && !object.endless,
            ifAny(object.radius),
            ifAny(object.capacity),
            view.rules.teams.nameOf(object.team),
            view.sim() ? view.nameOf(view.sim()->object(id).owner) : "",
            view.sim() && view.sim()->object(id).locked};
}

AgentDetail detailOf(const RunView& view, const RunInfo& info, AgentId agent, const LoopFinder& loops) {
    const Rules& rules = view.rules;
    AgentDetail detail{viewOf(view, agent, &loops)};
    for (const NeedId need : view.needsOf(agent)) {
        const double level = std::round(view.need(agent, need)->at(view.now()) * 1000) / 1000;
        if (need == healthGauge)
            detail.health = level;
        else
            detail.needs.push_back({rules.needs[need].name, level});
    }
    if (const SimView* sim = view.sim())
        for (const SkillDef& skill : rules.skills)
            detail.skills.push_back({skill.name, sim->body(agent).skills[rules.skills.idOf(skill).index] / 1000.0});
    for (const QueueEntry& entry : view.queue(agent)) {
        detail.queue.push_back({rules.states[entry.state].name, view.nameOf(entry.target), std::string(entry.priority),
                                std::string(entry.category),
                                entry.need ? spoken(rules.nameOf(entry.need)) : entry.queuedBy, entry.queuedAt,
                                nameOf(entry.verdict, rules), entry.retryAt ? entry.retryAt : entry.verdict.until,
                                entry.verdict.kind == Verdict::Kind::Failed});
        if (entry.isJob && entry.target.object() && view.areaOf(entry.target))
            detail.workplaces.push_back(viewOf(view, entry.target.object()));
    }
    const AgentPlan plan = view.plan(agent);
    detail.scheduleName = plan.schedule;
    if (const auto found = info.scheduleSpans.find(plan.schedule); found != info.scheduleSpans.end())
        detail.schedule = found->second;
    for (const NodeId node : view.stack(agent))
        detail.stack.push_back({rules.states[rules[node].owner].name, rules[node].name});
    detail.progress = view.sim() && detail.agent.next ? walkProgress(*view.sim(), agent) : plan.progress;
    detail.target = view.nameOf(plan.target);
    detail.targetArea = view.areaOf(plan.target);
    detail.route.assign(plan.route.begin(), plan.route.end());
    return detail;
}

Scene sceneOf(const RunView& view, const Viewport& wanted, const std::vector<AgentId>& nearby,
              const LoopFinder& loops) {
    const Viewport shown = clipped(wanted, view.mapSize());
    Scene scene{view.mapSize().x, view.mapSize().y};
    if (shown.columns() == 0)
        return scene;
    scene.terrain = Layer<char>::sampled(shown, [&](Pos tile) { return glyphOf(view.tile(tile).terrain); });

    // From the back to the front.
    std::vector<std::pair<int, ObjectId>> objects;
    for (const ObjectId id : view.objectsIn(shown.area, shown.step))
        objects.emplace_back(view.objectState(id).area->max.y, id);
    std::ranges::sort(objects);
    scene.objects.reserve(objects.size());
    for (const auto& [row, id] : objects)
        scene.objects.push_back(viewOf(view, id));

    std::vector<AgentId> agents;
    std::ranges::copy_if(nearby, std::back_inserter(agents),
                         [&](AgentId id) { return shown.area.contains(*view.agentState(id).at); });
    const std::size_t every = std::bit_ceil(agents.size() / agentsDrawn + 1);
    for (const AgentId id : agents)
        if (id.index % every == 0)
            scene.agents.push_back(viewOf(view, id, &loops));
    return scene;
}

} // namespace reeve
