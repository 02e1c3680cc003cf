#include "core/flow/nudges.h"

#include "core/edit/jobs.h"
#include "core/flow/census.h"
#include "core/flow/head_count.h"
#include "core/scenario/fields.h"
#include "core/scenario/registry.h"
#include "core/scenario/where.h"

#include <fmt/format.h>

#include <ranges>

namespace reeve::flow {
namespace {

/// Times are cut further than hands are added, so that a slow step shows above the workers that it holds up.
constexpr int timesFaster = 3;

/// The types that goods link to a maker of the good, in either direction: a full store holds its maker back too.
std::set<TypeId> chainOf(const Rules& rules, const FlowGraph& graph, const std::string& good) {
    std::set<std::size_t> nodes;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
        if (graph.nodes[index].made.contains(good) || graph.nodes[index].holds.contains(good))
            nodes.insert(index);
    for (std::size_t before = 0; std::exchange(before, nodes.size()) != nodes.size();)
        for (const FlowLink& link : graph.links)
            if (nodes.contains(link.from) || nodes.contains(link.to))
                nodes.insert({link.from, link.to});
    std::set<TypeId> types;
    for (const std::size_t index : nodes)
        if (const TypeId type = rules.types.find(graph.nodes[index].name);
            graph.nodes[index].kind != FlowNode::Kind::Need && type != rules.settings.dropped)
            types.insert(type);
    return types;
}

class Nudger {
public:
    Nudger(const repair::Design& design, Tick span)
        : design_(design), span_(span), scenario_(*design.scenario()), rules_(design.rules()) {}

    std::vector<Nudge> nudges(const Flow& flow, const std::string& good) {
        std::set<TypeId> chain = chainOf(rules_, flow.graph, good);
        std::erase_if(chain, [&](TypeId type) { return !census_.objects.contains(type); });
        // Of equal gains the first is listed first, and a number is cheaper than a building.
        for (const TypeId type : chain)
            nudgeTimes(type);
        for (const TypeId type : chain)
            nudgeRoom(type);
        nudgeWorkers(chain);
        for (const TypeId type : chain)
            addWorker(type);
        for (const ObjectUse& use : useByType(flow))
            if (use.waited > 0)
                chain.insert(rules_.types.find(use.type));
        for (const TypeId type : chain)
            addObject(type);
        return std::move(all_);
    }

private:
    std::string nameOf(TypeId type) const { return spoken(rules_.types[type].name); }

    void set(const std::string& where, const Value& value, std::string change) {
        if (done_.insert(where).second)
            all_.push_back({std::move(change), where, design_.rootWith({{pathOf(where), value}})});
    }

    void speedUp(const std::string& where, Duration time, const std::string& what) {
        const auto write = [&, inWords = valueAt(design_.view(), pathOf(where)).isString()](Tick least, Tick most) {
            return least != most ? Value::array({least, most})
                   : inWords     ? Value(spellDuration(least, scenario_.clock.perMinute))
                                 : Value(least);
        };
        // A step that would still take most of the run would show no gain at all.
        const Tick most = std::max(1, time.most / timesFaster > span_ / 6 ? span_ / 24 : time.most / timesFaster);
        const Value faster = write(std::max(1, static_cast<Tick>(std::int64_t{time.least} * most / time.most)), most);
        if (time.most > 1)
            set(where, faster,
                fmt::format("{} ({}, not {})", what, durationInWords(faster, scenario_.clock.perMinute),
                            durationInWords(write(time.least, time.most), scenario_.clock.perMinute)));
    }

    void nudgeTimes(TypeId id) {
        const TypeDef& type = rules_.types[id];
        for (const Recipe& recipe : type.recipes) {
            const std::string which = recipe.name.empty() ? "" : " for " + spoken(recipe.name);
            speedUp(where::recipe(rules_, id, recipe, "ticks"), recipe.ticks, "a faster " + nameOf(id) + which);
            if (const int more = std::min(2 * recipe.until, limits::stock); more > 0)
                set(where::recipe(rules_, id, recipe, "until"), more,
                    fmt::format("a larger standing order at the {}{} ({}, not {})", nameOf(id), which, more,
                                recipe.until));
        }
        const auto takesOneByOne = [&](const Task& task) {
            return std::ranges::any_of(census_.stepsOf(task).takes, [&](const StateSteps::Take& take) {
                return take.isOneByOne && take.from.type == id && take.ticks == type.ticksPerUnit;
            });
        };
        if (std::ranges::any_of(census_.crews,
                                [&](const auto& each) { return std::ranges::any_of(each.first.tasks, takesOneByOne); }))
            speedUp(where::type(rules_, id, "ticks_per_unit"), {type.ticksPerUnit, type.ticksPerUnit},
                    "faster gathering from the " + nameOf(id));
    }

    /// Doubles the type's number, and that of each object which has its own.
    void doubleLimit(TypeId id, const char* key, int own, int most, int ObjectSpec::*ofObject) {
        std::vector<repair::Change> changes;
        std::string place;
        int shown = own;
        for (std::size_t index = 0; const ObjectSpec& object : scenario_.objects) {
            if (object.type == id && design_.view()["objects"].items()[index][key].isNumber()) {
                shown = place.empty() ? object.*ofObject : shown;
                place = place.empty() ? pointerTo({"objects", index, key}) : place;
                changes.push_back({{"objects", index, key}, std::min(2 * object.*ofObject, most)});
            }
            ++index;
        }
        if (own > 0)
            changes.push_back({pathOf(where::type(rules_, id, key)), std::min(2 * own, most)});
        if (shown > 0)
            all_.push_back(
                {fmt::format("twice the {} for the {} ({}, not {})", key, nameOf(id), std::min(2 * shown, most), shown),
                 place.empty() ? where::type(rules_, id, key) : place, design_.rootWith(changes)});
    }

    void nudgeRoom(TypeId id) {
        const TypeDef& type = rules_.types[id];
        doubleLimit(id, "capacity", type.capacity, limits::stock, &ObjectSpec::capacity);
        if (type.job && !type.danger)
            doubleLimit(id, "radius", type.radius, limits::radius, &ObjectSpec::radius);
        if (type.job && type.recipes.size() == 1 && type.inputs().any() && !type.firstRecipe()->isFinal())
            set(where::recipe(rules_, id) + "/batch", 2 * type.firstRecipe()->batch,
                fmt::format("a larger batch at the {} ({} rounds, not {})", nameOf(id), 2 * type.firstRecipe()->batch,
                            type.firstRecipe()->batch));
        if (Value stock = Value::object(); !type.stock.empty() && !type.firstRecipe() && type.capacity < 0) {
            for (const GoodCount& held : type.stock)
                stock.set(rules_.goods[held.good].name, std::min(2 * held.count, limits::stock));
            set(where::type(rules_, id, "stock"), stock, "twice the stock in each " + nameOf(id));
        }
    }

    void nudgeWorkers(const std::set<TypeId>& chain) {
        for (const auto& [crew, count] : census_.crews) {
            bool works = false;
            for (const Task& task : crew.tasks) {
                if (task.reason != Task::Reason::Job || !chain.contains(task.target))
                    continue;
                works = true;
                for (const NodeId id : census_.stepsOf(task).timed) {
                    const Node& node = rules_[id];
                    // A step of a minute or less is only the handling of a load.
                    if (const Duration time = Fields(node.written, node.kind->params, rules_).duration("ticks");
                        time.most > ticksPerMinute)
                        speedUp(where::node(rules_, id, "ticks"), time,
                                fmt::format("a faster {} in {}", inQuotes(spoken(node.name)),
                                            spoken(rules_.states[node.owner].name)));
                }
            }
            if (works)
                nudgeCrew(crew);
        }
    }

    void nudgeCrew(const Crew& crew) {
        const TypeDef& type = rules_.types[crew.type];
        // A type may share the key with others that extend the same one, so it gets a value of its own.
        const std::string own = "/rules/types" + where::step(type.name);
        const std::string agents = plural(nameOf(crew.type));
        const double speed = valueAt(design_.view(), pathOf(where::type(rules_, crew.type, "speed"))).number(1);
        set(own + "/speed", std::min(2 * speed, 100.0), agents + " that walk twice as fast");
        set(own + "/load", 2 * type.load, fmt::format("{} that carry {}, not {}", agents, 2 * type.load, type.load));
        for (const NeedId id : type.needs)
            if (const NeedDef& need = rules_.needs[id]; need.rate < 0 && need.queues)
                set(where::need(rules_, id, "rate"),
                    valueAt(design_.view(), pathOf(where::need(rules_, id, "rate"))).number() / 2,
                    fmt::format("{} that falls half as fast", spoken(need.name)));
        if (!crew.schedules.front())
            return;
        const Schedule& schedule = rules_.schedules[crew.schedules.front()];
        for (std::size_t index = schedule.blocks.size(); index-- > 0;) {
            const Schedule::Block& block = schedule.blocks[index];
            if ((block.allow & setOf(category::work)) == 0 ||
                (schedule.allowedAt(block.to) & setOf(category::work)) != 0)
                continue;
            const std::string later = formatTimeOfDay((block.to + ticksPerHour) % ticksPerDay);
            return set(where::schedule(scenario_, crew.schedules.front()) + where::step(index) + "/to", later,
                       fmt::format("an hour more of work in the schedule {} (until {})", schedule.name, later));
        }
    }

    /// The agent to copy: one that has the job, or else any that has some job.
    std::optional<std::size_t> modelWorker(TypeId type) const {
        std::vector<std::string> ids = workersOf(design_.root(), scenario_, type);
        for (const auto& [agent, jobs] : jobsAtStart(design_.root(), scenario_.clock))
            ids.push_back(agent);
        for (const AgentSpec& agent : scenario_.agents)
            if (!rules_.types[agent.type].danger)
                ids.push_back(agent.id);
        for (const std::string& id : ids)
            if (const auto found = std::ranges::find(scenario_.agents, id, &AgentSpec::id);
                found != scenario_.agents.end())
                return found - scenario_.agents.begin();
        return std::nullopt;
    }

    void staff(Nudge nudge, TypeId type, const std::string& building) {
        const std::optional<std::size_t> model = modelWorker(type);
        if (!model)
            return;
        addAgentLike(nudge.control.emplace(design_.root()), scenario_, *model);
        setJobs(nudge.root, scenario_.clock, {{addAgentLike(nudge.root, scenario_, *model), {building}}});
        all_.push_back(std::move(nudge));
    }

    void addWorker(TypeId type) {
        std::map<std::string, int> hands;
        for (const ObjectSpec& object : scenario_.objects)
            if (object.type == type && rules_.types[type].job)
                hands[object.id] = 0;
        for (const auto& [agent, jobs] : jobsAtStart(design_.root(), scenario_.clock))
            for (const std::string& job : jobs)
                if (hands.contains(job))
                    ++hands[job];
        if (hands.empty())
            return;
        const auto& [building, count] =
            *std::ranges::min_element(hands, {}, [](const auto& each) { return each.second; });
        staff({fmt::format("{} worker at {}", count == 0 ? "a" : "one more", building),
               where::type(rules_, type, "job"), design_.root()},
              type, building);
    }

    void addObject(TypeId id) {
        const TypeDef& type = rules_.types[id];
        const auto last = std::ranges::find(scenario_.objects | std::views::reverse, id, &ObjectSpec::type);
        if (last == scenario_.objects.rend() || (type.firstRecipe() && type.firstRecipe()->isFinal()))
            return;
        Value model = design_.root()["objects"].items()[&*last - scenario_.objects.data()];
        if (!type.isResource())
            model.erase("stock");
        const int present = static_cast<int>(objectsNamed(scenario_, type.name).size());
        Nudge nudge{present == 1 ? "a second " + nameOf(id)
                                 : fmt::format("{}, not {}", counted(present + 1, nameOf(id)), present),
                    "/rules/types" + where::step(type.name), design_.root()};
        const std::vector<std::string> added =
            addObjects(nudge.root, design_.scenario(), model, 1, Rect::sized(last->at, type.size.x, type.size.y));
        if (!added.empty() && type.job) {
            nudge.change += ", with a worker of its own";
            staff(std::move(nudge), id, added.front());
        } else if (!added.empty()) {
            all_.push_back(std::move(nudge));
        }
    }

    const repair::Design& design_;
    Tick span_;
    const Scenario& scenario_;
    const Rules& rules_;
    const Census census_{scenario_};
    std::set<std::string> done_;
    std::vector<Nudge> all_;
};

} // namespace

std::vector<Nudge> nudgesFor(const repair::Design& design, const Flow& flow, const std::string& good) {
    return Nudger(design, flow.to).nudges(flow, good);
}

} // namespace reeve::flow
