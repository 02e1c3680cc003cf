#include "core/flow/head_count.h"

#include "core/base/stable_sort.h"
#include "core/base/to_front.h"
#include "core/behavior/edits.h"
#include "core/edit/jobs.h"
#include "core/edit/references.h"
#include "core/fixes/placing.h"
#include "core/planning/building_agent.h"
#include "core/scenario/plans.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// `stem_1`, `stem_2`… whichever is the first that nothing in the file has.
std::string unusedIdIn(const Value& root, const std::string& stem) {
    std::set<std::string> taken;
    for (const char* list : {"objects", "agents", "orders"})
        for (const Value& record : itemsOf(root[list]))
            for (const Value* each : {&record, &record["object"], &record["agent"]})
                taken.insert((*each)["id"].text());
    for (int number = 1;; ++number)
        if (std::string id = fmt::format("{}_{}", stem, number); !taken.contains(id))
            return id;
}

/// Where agents start, and where orders will put something.
std::set<Pos> reservedTiles(const Scenario& scenario) {
    std::set<Pos> tiles;
    for (const AgentSpec& agent : scenario.agents)
        tiles.insert(agent.at);
    for (const Order& order : scenario.orders) {
        for (const Value* placed : {&order.written["object"], &order.written["agent"]}) {
            const TypeId type = scenario.rules.types.find((*placed)["type"].text());
            if (const std::optional<Pos> at = (*placed)["at"].pos(); at && type)
                Rect::sized(*at, scenario.rules.types[type].size.x, scenario.rules.types[type].size.y)
                    .forEach([&](Pos tile) { tiles.insert(tile); });
        }
    }
    return tiles;
}

std::optional<Pos> bestSite(const SimView& sim, TypeId type, Rect anchor, const std::set<Pos>& reserved) {
    const Pos size = sim.rules.types[type].size;
    const SiteMap map = scoreSites(sim, {.type = type, .area = anchor.grown(2 * explain::siteReach)});
    std::optional<std::tuple<bool, bool, Score, int, Pos>> best;
    map.area.forEach([&](Pos at) {
        const Requirement verdict = map.verdictAt(at);
        const Rect area = Rect::sized(at, size.x, size.y);
        // With nobody on the map yet, nothing can be reached.
        bool isFree = verdict == Requirement::AllMet || (verdict == Requirement::Reach && sim.agentCount() == 0);
        if (isFree)
            area.forEach([&](Pos tile) {
                isFree = isFree && !reserved.contains(tile) && sim.world()[tile].terrain != Terrain::Door;
            });
        if (!isFree)
            return;
        bool blocksDoor = false;
        area.grown(1).clipped(sim.world().bounds()).forEach([&](Pos tile) {
            blocksDoor = blocksDoor || sim.world()[tile].terrain == Terrain::Door;
        });
        // Where the agents happen to start says nothing of where one more of these belongs.
        Score score = 0;
        for (const SiteTerm& term : verdict == Requirement::AllMet ? map.siteAt(at).terms : std::vector<SiteTerm>())
            score += term.name == "travel" ? 0 : term.score;
        const bool gathers = (*sim.rules.plans)[type].gathers.any();
        const std::tuple rank(!gathers && !sim.world().inSight(anchor.min, at), blocksDoor, -score,
                              distanceSquared(anchor, area), at);
        best = best ? std::min(*best, rank) : rank;
    });
    if (best)
        return std::get<Pos>(*best);
    // It refuses a camp beside another that serves all there is, but sharing is what was asked for.
    const std::optional<Pos> spot =
        sim.agentCount() > 0 ? explain::spotFor(sim, AgentId(0), type, anchor) : std::nullopt;
    bool isFree = spot.has_value();
    if (spot)
        Rect::sized(*spot, size.x, size.y).forEach([&](Pos tile) { isFree = isFree && !reserved.contains(tile); });
    return isFree ? spot : std::nullopt;
}

/// Deals the jobs at `among` out to `buildings` in turn, a schedule at a time, so that each gets every shift. If
/// there are more buildings than jobs, each worker gets several.
void shareWorkers(Value& root, const Scenario& scenario, const std::set<std::string>& among,
                  const std::vector<std::string>& buildings) {
    std::vector<AgentSpec> agents = scenario.agents;
    stableSort(agents, &AgentSpec::schedule);
    Jobs all = jobsAtStart(root, scenario.clock);
    Jobs changed;
    std::vector<std::string> workers;
    for (const AgentSpec& agent : agents) {
        std::vector<std::string> jobs;
        for (const std::string& job : all[agent.id]) {
            const std::string& given = among.contains(job) ? buildings[workers.size() % buildings.size()] : job;
            if (among.contains(job))
                workers.push_back(agent.id);
            if (std::ranges::count(jobs, given) == 0)
                jobs.push_back(given);
        }
        changed[agent.id] = jobs;
    }
    for (std::size_t left = workers.size(); !workers.empty() && left < buildings.size(); ++left)
        changed[workers[left % workers.size()]].push_back(buildings[left]);
    std::erase_if(changed, [&](const auto& each) { return each.second == all[each.first]; });
    setJobs(root, scenario.clock, changed);
}

void clearTile(Value& root, Pos at) {
    const JsonPath path{"map", "rows", static_cast<std::size_t>(at.y)};
    if (std::string row = valueAt(root, path).text(); at.x < std::ssize(row))
        setAt(root, path, row.replace(at.x, 1, "."));
}

} // namespace

std::vector<std::string> addObjects(Value& root, const ScenarioPtr& scenario, const Value& model, int count,
                                    std::optional<Rect> beside, bool isChosen) {
    Simulation start(scenario);
    const SimView& sim = start.sim();
    const TypeId type = sim.rules.types.find(model["type"].text());
    const std::set<Pos> reserved = reservedTiles(*scenario);
    const Rect anchor = beside.value_or(Rect::at(
        scenario->agents.empty() ? Pos(scenario->width / 2, scenario->height / 2) : scenario->agents.front().at));
    std::vector<std::string> ids;
    while (std::ssize(ids) < count) {
        const bool takesAnchor =
            isChosen && ids.empty() && !reserved.contains(anchor.min) && placingObstacle(sim, type, anchor.min).empty();
        const std::optional<Pos> at = takesAnchor ? anchor.min : bestSite(sim, type, anchor, reserved);
        const std::string id = unusedIdIn(root, sim.rules.types[type].name);
        Value object = rootless(model).set("id", id).set("at", at.value_or(Pos()));
        object.erase("meta");
        object.erase("note");
        if (!at || !start.give({0, sim.rules.registry->findOrder("place"),
                                Value::object({{"do", "place"}, {"object", object}})}))
            break;
        insertAt(root, {"objects"}, inFixedOrder(object, {"objects", 0}));
        ids.push_back(id);
    }
    return ids;
}

std::vector<ObjectSpec> objectsNamed(const Scenario& scenario, const std::string& name) {
    const auto named = std::ranges::find(scenario.objects, name, &ObjectSpec::id);
    const TypeId type = scenario.rules.types.find(name);
    std::vector<ObjectSpec> found;
    if (const char glyph = type ? scenario.rules.types[type].glyph : '\0';
        glyph && (named == scenario.objects.end() || named->type == type))
        scenario.bounds().forEach([&](Pos at) {
            if (scenario.glyphAt(at) == glyph)
                found.push_back({glyphObjectName(scenario.rules.types[type], at), type, at});
        });
    for (const ObjectSpec& object : scenario.objects)
        if (named != scenario.objects.end() && named->type != type ? object.id == name : object.type == type)
            found.push_back(object);
    return found;
}

tl::expected<void, std::string> setObjectCount(Value& root, const ScenarioPtr& scenario, const std::string& name,
                                               int count) {
    const Rules& rules = scenario->rules;
    std::vector<ObjectSpec> group = objectsNamed(*scenario, name);
    const TypeId type = group.empty() ? rules.types.find(name) : group.front().type;
    if (!type || rules.types[type].isAgent)
        return tl::unexpected(fmt::format("{} is neither an object nor a type of object", inQuotes(name)));
    if (count == std::ssize(group))
        return {};
    // Those that an expectation names are the last to go.
    const Value expectations = Value::object({{"expect", root["expect"]}});
    if (count < std::ssize(group))
        moveToFront(group, [&](const ObjectSpec& object) {
            return !usesOf(expectations, rules, {ParamKind::Entity, {object.id}, {}}).empty();
        });
    std::set<std::string> old;
    std::vector<std::string> ids;
    std::optional<Rect> last;
    Names gone;
    for (const ObjectSpec& object : group) {
        old.insert(object.id);
        std::ssize(ids) < count ? ids.push_back(object.id) : void(gone.names.insert(object.id));
        if (gone.names.contains(object.id) && object.id == glyphObjectName(rules.types[type], object.at))
            clearTile(root, object.at);
        last = Rect::sized(object.at, rules.types[type].size.x, rules.types[type].size.y);
    }
    if (const int missing = count - static_cast<int>(group.size()); missing > 0) {
        Value model = Value::object({{"type", rules.types[type].name}});
        for (const Value& record : root["objects"].items())
            model = !ids.empty() && record["id"].text() == ids.back() ? record : model;
        if (!rules.types[type].isResource())
            model.erase("stock");
        const std::vector<std::string> added = addObjects(root, scenario, model, missing, last);
        if (std::ssize(added) < missing)
            return tl::unexpected(
                fmt::format("the Building Agent finds room for only {}",
                            counted(std::ssize(group) + std::ssize(added), spoken(rules.types[type].name))));
        ids.insert(ids.end(), added.begin(), added.end());
    }
    if (!ids.empty() && rules.types[type].job)
        shareWorkers(root, *scenario, old, ids);
    for (std::size_t index = root["objects"].items().size(); index-- > 0;)
        if (gone.names.contains(root["objects"].items()[index]["id"].text()))
            removeAt(root, {"objects", index});
    removeUses(root, rules, gone);
    return {};
}

std::vector<std::string> workersOf(const Value& root, const Scenario& scenario, TypeId type) {
    std::set<std::string> buildings;
    for (const ObjectSpec& object : scenario.objects)
        if (object.type == type)
            buildings.insert(object.id);
    Jobs jobs = jobsAtStart(root, scenario.clock);
    std::vector<std::string> workers;
    for (const AgentSpec& agent : scenario.agents)
        if (std::ranges::any_of(jobs[agent.id], [&](const std::string& job) { return buildings.contains(job); }))
            workers.push_back(agent.id);
    return workers;
}

int setWorkerCount(Value& root, const Scenario& scenario, TypeId type, int count) {
    std::vector<std::string> workers = workersOf(root, scenario, type);
    Jobs jobs = jobsAtStart(root, scenario.clock);
    std::map<std::string, int> hands;
    std::map<ScheduleId, int> shifts;
    for (const ObjectSpec& object : scenario.objects)
        if (object.type == type)
            hands[object.id] = 0;
    for (const AgentSpec& agent : scenario.agents) {
        for (const std::string& job : jobs[agent.id]) {
            if (hands.contains(job)) {
                ++hands[job];
                ++shifts[agent.schedule];
            }
        }
    }
    Jobs changed;
    for (; std::ssize(workers) > count; workers.pop_back())
        std::erase_if(changed[workers.back()] = jobs[workers.back()],
                      [&](const std::string& job) { return hands.contains(job); });
    while (std::ssize(workers) < count && !hands.empty()) {
        const AgentSpec* best = nullptr;
        for (const AgentSpec& agent : scenario.agents)
            if (jobs[agent.id].empty() && !scenario.rules.types[agent.type].danger &&
                (!best || shifts[agent.schedule] < shifts[best->schedule]))
                best = &agent;
        if (!best)
            break;
        const auto building = std::ranges::min_element(hands, {}, [](const auto& each) { return each.second; });
        changed[best->id] = jobs[best->id] = {building->first};
        ++building->second;
        ++shifts[best->schedule];
        workers.push_back(best->id);
    }
    setJobs(root, scenario.clock, changed);
    return static_cast<int>(workers.size());
}

std::string addAgentLike(Value& root, const Scenario& scenario, std::size_t index) {
    std::string id = unusedIdIn(root, scenario.rules.types[scenario.agents[index].type].name);
    Value copy = rootless(root["agents"].items()[index]).set("id", id);
    for (const char* key : {"carrying", "meta", "note"})
        copy.erase(key);
    insertAt(root, {"agents"}, copy);
    return id;
}

} // namespace reeve
