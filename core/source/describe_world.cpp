#include "core/behavior/action.h"
#include "core/behavior/queue.h"
#include "core/source/describe.h"

#include <bit>

namespace reeve {
namespace {

/// More than this many agents on screen are dots, and a sample of them looks the same.
constexpr std::size_t agentsDrawn = 4000;

std::string whoQueued(const SimView& sim, AgentId agent, const Entry& entry) {
    if (entry.need)
        return spoken(sim.rules.needs[entry.need].name);
    const std::vector<Trigger>& triggers = sim.typeOf(agent).triggers;
    if (entry.trigger >= 0 && entry.trigger < std::ssize(triggers))
        return "the trigger " + spoken(triggers[static_cast<std::size_t>(entry.trigger)].name);
    if (entry.queued.by == Stamp::By::Planner)
        return "the brain";
    return entry.queued.by == Stamp::By::Agent ? "one of its states" : "an order";
}

QueueRow rowOf(const SimView& sim, AgentId agent, const Entry& entry) {
    const Verdict verdict = verdictOf(sim, agent, entry);
    const bool failed = verdict.kind == Verdict::Kind::Failed;
    const bool retries = failed && entry.retryAt > sim.now() && entry.retryAt != never;
    return {sim.rules.states[entry.state].name,
            entry.target ? sim.nameOf(entry.target) : std::string(),
            nameOf(entry.rank.priority),
            sim.rules.categories[entry.rank.category].name,
            whoQueued(sim, agent, entry),
            entry.queued.tick,
            nameOf(verdict, sim.rules),
            retries ? entry.retryAt : verdict.until,
            failed};
}

std::vector<ScheduleSpan> spansOf(const Rules& rules, const Schedule& schedule) {
    std::vector<ScheduleSpan> spans;
    for (const Schedule::Span& span : schedule.spans) {
        if (!spans.empty())
            spans.back().to = span.from;
        ScheduleSpan& added = spans.emplace_back(ScheduleSpan{span.from, ticksPerDay});
        for (const Named& category : rules.categories) {
            const CategoryId id = rules.categories.idOf(category);
            if (id != category::any && id != category::scared && (span.allowed & setOf(id)) != 0)
                added.allow.push_back(category.name);
        }
    }
    return spans;
}

/// What the innermost node that acts on something acts on.
Ref targetOf(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    if (!mind.isRunning())
        return {};
    const SlotId argument = sim.rules[mind.stack.back().node].argument;
    const Viewpoint view(sim, agent);
    const Ref ref = argument ? view.slot(argument).ref : Ref();
    return ref ? ref : view.slot(slot::target).ref;
}

} // namespace

Viewport clipped(Viewport view, int width, int height) {
    view.area = view.area.clipped(Rect::sized({0, 0}, width, height));
    return view.area.width() > 0 && view.area.height() > 0 ? view : Viewport{};
}

const Entry* neglectedEntry(const Mind& mind) {
    if (const Entry* running = mind.runningEntry(); running && running->rank.priority >= Priority::NeedUrgent)
        return nullptr;
    const auto urgent = std::ranges::find_if(
        mind.queue, [](const Entry& entry) { return entry.need && entry.rank.priority >= Priority::NeedUrgent; });
    return urgent == mind.queue.end() ? nullptr : &*urgent;
}

AgentView viewOf(const SimView& sim, AgentId agent) {
    const Body& body = sim.body(agent);
    const Mind& mind = sim.mind(agent);
    AgentView view{.id = sim.nameOf(agent), .type = sim.typeOf(agent).name, .at = body.at};
    if (body.next != body.at) {
        view.next = body.next;
        view.stepBegan = body.stepBegan;
        view.stepEnds = body.stepEnds;
    }
    view.status = nameOf(mind.status);
    if (const StateId state = currentState(sim, agent))
        view.state = sim.rules.states[state].name;
    if (mind.status != Status::Busy && mind.reason)
        view.reason = sim.rules.reasons[mind.reason].name;
    view.badge = badgeFor(view.status, view.reason);
    // It has just been given something, and starts at the next tick.
    if (view.badge == Badge::NoOrders && !view.state.empty())
        view.badge = Badge::None;
    if (!isProblem(view.badge) && neglectedEntry(mind))
        view.badge = Badge::Neglect;
    view.since = mind.since;
    if (body.load.count > 0)
        view.carrying.push_back({sim.rules.goods[body.load.good].name, static_cast<double>(body.load.count)});
    return view;
}

ObjectView viewOf(const SimView& sim, ObjectId id) {
    const Object& object = sim.object(id);
    const TypeDef& type = sim.typeOf(id);
    ObjectView view{sim.nameOf(id), type.name, object.area};
    for (const GoodCount& each : object.stock)
        view.stock.push_back({sim.rules.goods[each.good].name, static_cast<double>(each.count)});
    view.spent = type.whenEmpty == TypeDef::WhenEmpty::Stump && object.stock.empty();
    if (object.radius >= 0)
        view.radius = object.radius;
    if (object.capacity >= 0)
        view.capacity = object.capacity;
    return view;
}

AgentDetail detailOf(const SimView& sim, AgentId agent) {
    const Rules& rules = sim.rules;
    const World& world = sim.world();
    const Mind& mind = sim.mind(agent);
    AgentDetail detail{viewOf(sim, agent), pointsOf(world.levelOf(agent, healthGauge, rules).value_or(0))};
    for (const NeedId need : sim.typeOf(agent).needs)
        detail.needs.push_back({rules.needs[need].name, pointsOf(world.levelOf(agent, need, rules).value_or(0))});
    for (const Entry& entry : mind.queue) {
        detail.queue.push_back(rowOf(sim, agent, entry));
        if (entry.isJob && entry.target.object() && world.exists(entry.target))
            detail.workplaces.push_back(viewOf(sim, entry.target.object()));
    }
    if (mind.schedule) {
        detail.scheduleName = rules.schedules[mind.schedule].name;
        detail.schedule = spansOf(rules, rules.schedules[mind.schedule]);
    }
    for (const StackFrame& frame : mind.stack)
        detail.stack.push_back({rules.states[rules[frame.node].owner].name, rules[frame.node].name});
    detail.progress = progressOf(sim, agent);
    if (const Ref target = targetOf(sim, agent); target && target != Ref(agent) && world.exists(target)) {
        detail.target = sim.nameOf(target);
        detail.targetArea = world.areaOf(target);
    }
    if (mind.isRunning() && mind.walk.next < mind.walk.route.size())
        detail.route.assign(mind.walk.route.begin() + mind.walk.next, mind.walk.route.end());
    return detail;
}

std::vector<AgentId> agentsIn(const SimView& sim, Rect area) {
    const World& world = sim.world();
    std::vector<AgentId> agents;
    for (std::size_t i = 0; i < world.bodies.size(); ++i)
        if (area.contains(world.bodies[i].at) && !world.bodies[i].removed)
            agents.emplace_back(i);
    return agents;
}

Scene sceneOf(const SimView& sim, const Viewport& wanted, const std::vector<AgentId>& nearby) {
    const World& world = sim.world();
    const Viewport view = clipped(wanted, world.width, world.height);
    Scene scene{world.width, world.height};
    if (view.columns() == 0)
        return scene;
    std::vector<ObjectId> objects;
    scene.terrain = Layer<char>::sampled(view, [&](Pos tile) {
        if (view.step > 1 && world[tile].object)
            objects.push_back(world[tile].object);
        return glyphOf(world[tile].terrain);
    });
    if (view.step == 1)
        for (const TypeDef& type : sim.rules.types)
            sim.index().forEachNear(sim.rules.types.idOf(type), view.area, [&](ObjectId id) {
                if (gap(world[id].area, view.area) == Pos())
                    objects.push_back(id);
            });
    // From the back to the front.
    std::ranges::sort(objects, {}, [&](ObjectId id) { return std::pair(world[id].area.max.y, id); });
    scene.objects.reserve(objects.size());
    for (const ObjectId id : objects)
        scene.objects.push_back(viewOf(sim, id));

    std::vector<AgentId> agents;
    std::ranges::copy_if(nearby, std::back_inserter(agents),
                         [&](AgentId id) { return view.area.contains(sim.body(id).at); });
    const std::size_t every = std::bit_ceil(agents.size() / agentsDrawn + 1);
    for (const AgentId id : agents)
        if (id.index % every == 0)
            scene.agents.push_back(viewOf(sim, id));
    return scene;
}

} // namespace reeve
