#include "core/recording/views.h"

#include "core/scenario/terrain.h"
#include "core/source/describe.h"

#include <bit>

namespace reeve::recording {
namespace {

/// More than this many agents on screen are dots, and a sample of them looks the same.
constexpr std::size_t agentsDrawn = 4000;

std::vector<Amount> amountsOf(const Snapshot& shot, const std::vector<Count>& counts) {
    std::vector<Amount> amounts;
    for (const Count& count : counts)
        if (count.value != 0)
            amounts.push_back({shot[count.name], count.value});
    return amounts;
}

std::optional<Pos> tileOf(const AgentRecord& agent, Tick now) {
    return agent.next && now >= agent.stepEnds ? agent.next : agent.at;
}

bool neglectsNeed(const Snapshot& shot, const AgentRecord& agent) {
    bool waits = false;
    for (const Queued& entry : agent.queue ? *agent.queue : std::vector<Queued>()) {
        const bool urgent = shot[entry.priority] == "need_urgent" || shot[entry.priority] == "highest";
        if (urgent && entry.state == agent.running)
            return false;
        waits = waits || (urgent && agent.gauge(entry.by));
    }
    return waits;
}

ObjectView viewOf(const Snapshot& shot, Name name, const ObjectRecord& object) {
    ObjectView view{shot[name], shot[object.type], object.area, amountsOf(shot, object.stock)};
    view.spent = view.stock.empty() && shot.catalog.isResource(object.type);
    if (object.radius >= 0)
        view.radius = object.radius;
    if (object.capacity >= 0)
        view.capacity = object.capacity;
    return view;
}

void addActivity(const Snapshot& shot, const AgentRecord& agent, AgentDetail& detail) {
    const Catalog& catalog = shot.catalog;
    Name target = agent.target;
    for (const AgentRecord::Level& level : agent.stack) {
        detail.stack.push_back({shot[catalog[level.node].state], shot[catalog[level.node].name]});
        target = level.target ? level.target : target;
    }
    detail.target = shot[target];
    detail.targetArea = shot.areaOf(target);
    for (const AgentRecord::Visits& visits : agent.visits)
        detail.nodes.push_back({shot[catalog[visits.node].state], shot[catalog[visits.node].name], visits.count,
                                visits.result == Outcome::Fail      ? "fail"
                                : visits.result == Outcome::Success ? "success"
                                                                    : "",
                                shot[visits.reason]});
    for (const AgentRecord::Taken& taken : agent.taken)
        detail.edges.push_back({shot[taken.state], taken.edge, taken.tick});
    if (detail.agent.next)
        detail.route = agent.route;
    if (const SearchNote* search = agent.search.get()) {
        SearchView& view =
            detail.lastSearch.emplace(search->tick, search->node ? shot[catalog[search->node].name] : "");
        for (const Refused& candidate : search->candidates)
            if (const std::optional<Rect> area = shot.areaOf(candidate.id); area && candidate.id != search->chosen)
                view.candidates.push_back({shot[candidate.id], *area, shot[candidate.reason]});
        if (const std::optional<Rect> area = shot.areaOf(search->chosen))
            view.candidates.push_back({shot[search->chosen], *area, {}, true});
    }
}

AgentDetail detailOf(const Snapshot& shot, Name name, const AgentRecord& agent) {
    AgentDetail detail{viewOf(shot, name, agent)};
    for (const Gauge& gauge : agent.gauges)
        if (shot[gauge.need] == "health")
            detail.health = gauge.at(shot.now);
        else
            detail.needs.push_back({shot[gauge.need], gauge.at(shot.now)});
    for (const Queued& entry : agent.queue ? *agent.queue : std::vector<Queued>()) {
        detail.queue.push_back({shot[entry.state], shot[entry.target], shot[entry.priority], shot[entry.category],
                                agent.gauge(entry.by) ? spoken(shot[entry.by]) : shot[entry.by], entry.since,
                                shot[entry.verdict], entry.until > shot.now ? entry.until : std::nullopt,
                                entry.failed});
        if (const ObjectRecord* object = shot.object(entry.target);
            object && object->placed && shot[entry.category] == "work")
            detail.workplaces.push_back(viewOf(shot, entry.target, *object));
    }
    detail.scheduleName = shot[agent.schedule];
    if (const auto found = shot.catalog.header.schedules.find(detail.scheduleName);
        found != shot.catalog.header.schedules.end())
        detail.schedule = found->second;
    addActivity(shot, agent, detail);
    return detail;
}

std::uint8_t tileAt(const Snapshot& shot, Pos at) {
    const Header& header = shot.catalog.header;
    return at.x < header.width && at.y < header.height
               ? shot.moment.tiles[static_cast<std::size_t>(at.y) * header.width + at.x]
               : 0;
}

/// The header's map, grown to hold every position.
Pos sizeOf(const Catalog& catalog) {
    return {std::max<int>(catalog.header.width, catalog.extent.x),
            std::max<int>(catalog.header.height, catalog.extent.y)};
}

Scene sceneOf(const Snapshot& shot, const Viewport& wanted) {
    const Pos size = sizeOf(shot.catalog);
    const Viewport view = clipped(wanted, size.x, size.y);
    Scene scene{size.x, size.y};
    if (view.columns() == 0)
        return scene;
    scene.terrain = Layer<char>::sampled(
        view, [&](Pos at) { return glyphOf(static_cast<Terrain>(tileAt(shot, at) & ~Moment::dangerBit)); });

    std::vector<std::pair<int, std::size_t>> objects;
    for (std::size_t i = 0; i < shot.moment.objects.size(); ++i) {
        const ObjectRecord& object = shot.moment.objects[i];
        const Pos corner = object.area.min;
        if (object.placed && gap(object.area, view.area) == Pos() &&
            (view.step == 1 || (corner.x % view.step == 0 && corner.y % view.step == 0)))
            objects.emplace_back(object.area.max.y, i);
    }
    // From the back to the front.
    std::ranges::sort(objects);
    for (const auto& [row, i] : objects)
        scene.objects.push_back(viewOf(shot, shot.catalog.objects.names()[i], shot.moment.objects[i]));

    std::vector<std::size_t> agents;
    for (std::size_t i = 0; i < shot.moment.agents.size(); ++i)
        if (const std::optional<Pos> at = tileOf(shot.moment.agents[i], shot.now); at && view.area.contains(*at))
            agents.push_back(i);
    const std::size_t every = std::bit_ceil(agents.size() / agentsDrawn + 1);
    for (const std::size_t i : agents)
        if (i % every == 0)
            scene.agents.push_back(viewOf(shot, shot.catalog.agents.names()[i], shot.moment.agents[i]));
    return scene;
}

} // namespace

std::optional<Rect> Snapshot::areaOf(Name name) const {
    if (const ObjectRecord* found = object(name); found && found->placed)
        return found->area;
    const AgentRecord* found = agent(name);
    return found && found->at ? std::optional(Rect::at(*tileOf(*found, now))) : std::nullopt;
}

RunInfo infoOf(const Recording& recording) {
    const Catalog& catalog = recording.catalog();
    RunInfo info = catalog.header.info;
    info.firstTick = recording.firstTick();
    for (const Name need : catalog.needs.names())
        if (const std::string& name = catalog.names[need];
            name != "health" && std::ranges::count(info.needs, name, &NeedLine::name) == 0)
            info.needs.push_back({name});
    for (const Name good : catalog.goods.names())
        info.looks.goods.try_emplace(catalog.names[good], catalog.names[good]);

    if (sizeOf(catalog) == Pos())
        info.lacks["map"] = "This recording has no positions. The map wants “move” events:\n"
                            R"({"tick": 5, "event": "move", "agent": "ada", "at": [3, 4]})";
    if (!recording.has(LineKind::Enter))
        info.lacks["graph"] = "This recording names no nodes. The graph wants “enter” events:\n"
                              R"({"tick": 5, "event": "enter", "agent": "ada", "path": "work/search"})";
    if (!recording.has(LineKind::Queue))
        info.lacks["queue"] =
            "This recording has no queues. This panel wants “queue” events, each with an agent's entries.";
    if (!recording.has(LineKind::Need) && catalog.goods.names().empty())
        info.lacks["plots"] = "This recording has no levels. The plots want “need” or “stock” events.";
    return info;
}

AgentView viewOf(const Snapshot& shot, Name name, const AgentRecord& agent) {
    AgentView view{.id = shot[name], .type = shot[agent.type], .at = tileOf(agent, shot.now)};
    if (agent.next && shot.now < agent.stepEnds) {
        view.next = agent.next;
        view.stepBegan = agent.stepBegan;
        view.stepEnds = agent.stepEnds;
    }
    view.status = nameOf(agent.spell.standing);
    view.state = shot[agent.state()];
    view.reason = shot[agent.spell.reason];
    view.badge = badgeFor(view.status, view.reason);
    // It has just been given something, and starts at the next tick.
    if (view.badge == Badge::NoOrders && agent.named.value_or(Name()))
        view.badge = Badge::None;
    if (!isProblem(view.badge) && neglectsNeed(shot, agent))
        view.badge = Badge::Neglect;
    view.since = agent.spell.since;
    view.carrying = amountsOf(shot, agent.carrying);
    return view;
}

Frame frameOf(const Snapshot& shot, const FrameRequest& request) {
    Frame frame{shot.now, shot.now, sceneOf(shot, request.view)};
    for (const std::string& id : request.inspect) {
        const Name name = shot.catalog.names.find(id);
        if (const AgentRecord* agent = shot.agent(name); agent && !frame.agent(id))
            frame.agents.push_back(detailOf(shot, name, *agent));
        else if (const ObjectRecord* object = shot.object(name))
            frame.objects.push_back(viewOf(shot, name, *object));
    }
    return frame;
}

Layer<std::uint16_t> dangerOf(const Snapshot& shot, const Viewport& view) {
    const Pos size = sizeOf(shot.catalog);
    return Layer<std::uint16_t>::sampled(clipped(view, size.x, size.y),
                                         [&](Pos at) { return (tileAt(shot, at) & Moment::dangerBit) != 0; });
}

} // namespace reeve::recording
