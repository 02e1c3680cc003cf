// The flow diagram of a colony that has not run.

#include "core/flow/bounds.h"
#include "core/obstacles/state_graph.h"
#include "core/scenario/guard.h"
#include "core/scenario/plans.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve::flow {
namespace {

std::set<std::string> namesOf(const Rules& rules, const GoodSet& goods) {
    std::set<std::string> names;
    for (const GoodId good : rules.goods.ids())
        if (goods[good.index])
            names.insert(rules.goods[good].name);
    return names;
}

std::string recipeInWords(const Rules& rules, const Recipe& recipe) {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    inputs.reserve(recipe.inputs.size());
    for (const Recipe::Input& input : recipe.inputs)
        inputs.push_back(fmt::format("{} {}", input.count, spoken(input.name)));
    for (const GoodCount& output : recipe.outputs)
        outputs.push_back(fmt::format("{} {}", output.count, spoken(rules.goods[output.good].name)));
    if (recipe.becomes)
        outputs.push_back(spoken(rules.types[recipe.becomes].name));
    const auto [least, most] = recipe.ticks;
    if (recipe.becomesTile)
        outputs.emplace_back(terrainName(*recipe.becomesTile));
    const auto spelt = [&](Tick ticks) { return spellDuration(ticks, rules.settings.perMinute); };
    return fmt::format("{}{}{} in {}{}", fmt::join(inputs, " + "), inputs.empty() || outputs.empty() ? "" : " → ",
                       fmt::join(outputs, " + "), least == most ? spelt(least) : spelt(least) + " to " + spelt(most),
                       recipe.until > 0 ? fmt::format(", until {}", recipe.until) : "");
}

GoodSet productsOf(const Scenario& scenario) {
    GoodSet goods;
    for (const Goal& goal : scenario.goals ? *scenario.goals : std::vector<Goal>())
        goods |= goal.goods;
    for (const Expectation& expectation : scenario.expectations)
        for (const Guard::Mention& each :
             expectation.guard ? expectation.guard->mentions : std::vector<Guard::Mention>())
            if (each.kind == ParamKind::Goods || each.kind == ParamKind::Good)
                goods |= scenario.rules.goodsNamed(expectation.guard->text.substr(each.begin, each.length));
    return goods;
}

class GraphBuilder {
public:
    explicit GraphBuilder(const Bounds& bounds) : bounds_(bounds), census_(bounds.census), rules_(census_.rules) {}

    FlowGraph build() {
        findRoutes();
        findWhatIsHeld();
        for (const auto& [type, objects] : census_.objects)
            if (takesPart(type))
                addNode(type);
        for (const auto& [route, most] : routes_)
            if (const auto [from, to, good] = route; holds_[from][good.index])
                graph_.link(nodes_.at(from), nodes_.at(to), rules_.goods[good].name).units = most;
        for (const auto& [need, demands] : bounds_.demands)
            addNeed(need, demands);
        for (std::size_t pass = 0; pass < 2 * graph_.nodes.size() + 2; ++pass)
            lower();
        graph_.products = namesOf(rules_, productsOf(census_.scenario));
        graph_.markDeadEnds();
        return std::move(graph_);
    }

private:
    using Route = std::tuple<TypeId, TypeId, GoodId>;

    /// With no crew, nobody does the task, and its routes carry nothing.
    void addRoutes(const Task& task, const Crew* crew, int count) {
        const StateSteps& steps = census_.stepsOf(task);
        for (const StateSteps::Take& take : steps.takes) {
            if (!census_.objects.contains(take.from.type) || (take.isOfTool && !steps.putsTool))
                continue;
            const double units = crew ? count * bounds_.carried(*crew, task, take) : 0;
            for (const TypeId to : steps.putsInto)
                for (const GoodId good : rules_.goods.ids())
                    if (take.from.goods[good.index] && to != take.from.type && census_.objects.contains(to) &&
                        census_.mayMove(take.from.type, to, good, take.isHauled && to == task.target))
                        routes_[{take.from.type, to, good}] += units;
        }
        const bool bringsWhatLacks = std::ranges::all_of(steps.takes, &StateSteps::Take::isOfShortfall);
        for (const TypeId to : steps.putsInto)
            fetchers_[to] += bringsWhatLacks || !crew ? count : std::numeric_limits<double>::infinity();
    }

    void findRoutes() {
        for (const auto& [crew, count] : census_.crews)
            for (const Task& task : std::set(crew.tasks.begin(), crew.tasks.end()))
                addRoutes(task, &crew, count);
        for (const auto& [type, objects] : census_.objects)
            if (const std::optional<JobDef>& job = rules_.types[type].job)
                addRoutes({job->state, type}, nullptr, 0);
    }

    bool getsBack(TypeId type, GoodId good) const {
        return bounds_.refilled.contains(type) && bounds_.returned(good) > 0 &&
               bounds_.available(GoodSet().set(good.index)) > 0;
    }

    void findWhatIsHeld() {
        for (const auto& [type, objects] : census_.objects) {
            for (const auto& [good, units] : objects.stock)
                holds_[type][good.index] = units > 0;
            holds_[type] |= rules_.types[type].outputs();
            for (const GoodId good : rules_.goods.ids())
                if (getsBack(type, good))
                    holds_[type].set(good.index);
        }
        for (bool changed = true; std::exchange(changed, false);) {
            for (const auto& [route, most] : routes_)
                if (const auto [from, to, good] = route; holds_[from][good.index] && !holds_[to][good.index])
                    holds_[to][good.index] = changed = true;
            for (auto& [type, held] : holds_)
                for (const GoodId good : rules_.goods.ids())
                    if (const GoodId left = rules_.goods[good].spoilsInto;
                        left && spoilsIn(type, good) && !held[left.index])
                        held[left.index] = changed = true;
        }
    }

    bool spoilsIn(TypeId type, GoodId good) const {
        const Tick keeps = rules_.goods[good].spoilsAfter;
        const auto ages = [&](const StoreRules& store) { return store.empty() || !store[good.index].keepsFresh; };
        return keeps > 0 && keeps <= bounds_.span && holds_.at(type)[good.index] && !rules_.types[type].isResource() &&
               census_.objects.contains(type) && std::ranges::any_of(census_.objects.at(type).stores, ages);
    }

    bool isLinked(TypeId type, bool onlyIn) {
        return std::ranges::any_of(routes_, [&](const auto& each) {
            const auto [from, to, good] = each.first;
            return (to == type || (from == type && !onlyIn)) && holds_[from][good.index];
        });
    }

    /// The goods of a job that names them and has no recipe to say so.
    GoodSet jobGoods(const TypeDef& type) const {
        return type.job && !type.firstRecipe() && rules_[type.job->goods] != rules_[allGoods] ? rules_[type.job->goods]
                                                                                              : GoodSet();
    }

    bool takesPart(TypeId id) {
        const TypeDef& type = rules_.types[id];
        for (const auto& [need, demands] : bounds_.demands)
            for (const Bounds::Demand& demand : demands)
                if (std::ranges::count(demand.step->from, id, &Source::type) > 0)
                    return true;
        return type.firstRecipe() || jobGoods(type).any() || isLinked(id, false) ||
               (!type.isResource() && holds_[id].any());
    }

    /// Whether any of the goods is made, in one step or more, of what this type makes.
    bool leadsTo(TypeId id, const GoodSet& goods) const {
        GoodSet reached = rules_.types[id].outputs();
        for (GoodSet before; std::exchange(before, reached) != reached;)
            for (const auto& [at, rounds] : bounds_.rounds)
                if ((rules_.types[at.type].inputs() & reached).any())
                    reached |= at.recipe->outputs.kinds();
        return (reached & goods).any();
    }

    void addNode(TypeId id) {
        const TypeDef& type = rules_.types[id];
        const Census::Objects& objects = census_.objects.at(id);
        nodes_[id] = graph_.add(type.isResource()    ? FlowNode::Kind::Resource
                                : type.firstRecipe() ? FlowNode::Kind::Workshop
                                                     : FlowNode::Kind::Store,
                                type.name);
        FlowNode& node = graph_.nodes.back();
        node.count = objects.count;
        node.ids = objects.ids;
        node.workers = objects.workers;
        node.fillsUp = std::isfinite(objects.capacity);
        node.offers = namesOf(rules_, type.offers & holds_[id]);
        for (const auto& [good, units] : objects.stock)
            node.holds[rules_.goods[good].name] = units;
        const auto isServed = [&](const auto& each) { return std::get<1>(each.first) == id && each.second > 0; };
        node.lacksWorker =
            type.firstRecipe() && type.firstRecipe()->worked
                ? bounds_.ticksAvailable.at(id) == 0
                : type.job && objects.workers == 0 && isLinked(id, true) && std::ranges::none_of(routes_, isServed);
        if (const std::set<std::string> goods = namesOf(rules_, jobGoods(type)); !goods.empty())
            node.wants.push_back({listed({goods.begin(), goods.end()}, "or"), goods});
        for (const GoodId good : rules_.goods.ids())
            if (getsBack(id, good))
                node.returned[rules_.goods[good].name] = bounds_.returned(good);
        for (const Recipe& recipe : type.recipes) {
            node.recipe += (node.recipe.empty() ? "" : "; ") + recipeInWords(rules_, recipe);
            for (const Recipe::Input& input : recipe.inputs)
                if (std::ranges::count(node.wants, input.name, &FlowNode::Want::name) == 0)
                    node.wants.push_back(
                        {input.name, namesOf(rules_, input.goods),
                         !type.isResource() && bounds_.available(input.goods) == 0 && leadsTo(id, input.goods)});
            rounds_[{id, &recipe}] = bounds_.rounds.at({id, &recipe});
        }
        applyRounds(id);
    }

    /// Works out what a node makes and uses: by its recipes, by what spoils in it, and by the skill of gatherers.
    void applyRounds(TypeId id) {
        FlowNode& node = graph_.nodes[nodes_[id]];
        node.made.clear();
        node.used.clear();
        for (const Recipe& recipe : rules_.types[id].recipes) {
            const double rounds = rounds_[{id, &recipe}];
            for (const GoodCount& output : recipe.outputs)
                node.made[rules_.goods[output.good].name] += rounds * bounds_.output({id, &recipe}, output.good);
            for (const Recipe::Input& input : recipe.inputs)
                for (const std::string& good : namesOf(rules_, input.goods & holds_[id]))
                    node.used[good] += rounds * input.count;
        }
        for (const GoodId good : rules_.goods.ids()) {
            const GoodDef& its = rules_.goods[good];
            if (bounds_.stretched.contains(id) && bounds_.gathered.contains({id, good}) && holds_[id][good.index])
                node.made[its.name] += bounds_.gathered.at({id, good});
            if (!holds_[id][good.index] || !spoilsIn(id, good))
                continue;
            node.used[its.name] += bounds_.available(GoodSet().set(good.index));
            if (its.spoilsInto)
                node.made[rules_.goods[its.spoilsInto].name] += bounds_.available(GoodSet().set(good.index));
        }
    }

    void addNeed(NeedId need, const std::vector<Bounds::Demand>& demands) {
        const std::size_t index = graph_.add(FlowNode::Kind::Need, rules_.nameOf(need));
        FlowNode& node = graph_.nodes[index];
        for (const auto& [type, count] : bounds_.consumers.at(need))
            node.count += count;
        for (const Bounds::Demand& demand : demands) {
            // What an agent starts with in hand comes by no link.
            const bool isCarried =
                demand.step->isFromHand && std::ranges::any_of(census_.carried, [&](const auto& each) {
                    return demand.step->goods[each.first.index];
                });
            if (!isCarried && std::ranges::count(node.wants, demand.step->goodName, &FlowNode::Want::name) == 0)
                node.wants.push_back({demand.step->goodName, namesOf(rules_, demand.step->goods)});
            const double most = std::min(demand.most, 1.0 * node.count * bounds_.span / demand.step->ticks);
            std::set<std::pair<TypeId, std::string>> sources;
            for (const Source& from : demand.step->from)
                for (const std::string& good : namesOf(rules_, from.goods & holds_[from.type]))
                    sources.emplace(from.type, good);
            for (const auto& [type, unused] : demand.step->isFromHand ? nodes_ : std::map<TypeId, std::size_t>())
                for (const std::string& good : namesOf(rules_, demand.step->goods & holds_[type]))
                    sources.emplace(type, good);
            std::set<std::string> goods;
            for (const auto& [type, good] : sources) {
                graph_.link(nodes_.at(type), index, good).units += most;
                node.used[good] += goods.insert(good).second ? most : 0;
            }
        }
    }

    double sum(std::size_t FlowLink::*end, std::size_t node, const std::string& good) const {
        double units = 0;
        for (const FlowLink& link : graph_.links)
            units += link.*end == node && link.good == good ? link.units : 0;
        return units;
    }

    double carriedOf(const std::string& good) const {
        const auto found = census_.carried.find(rules_.goods.find(good));
        const auto isFromHand = [](const auto& each) {
            return std::ranges::any_of(each.second,
                                       [](const Bounds::Demand& demand) { return demand.step->isFromHand; });
        };
        return found != census_.carried.end() && std::ranges::any_of(bounds_.demands, isFromHand) ? found->second : 0;
    }

    double ownOf(std::size_t index, const std::string& good) const {
        const FlowNode& node = graph_.nodes[index];
        return unitsOf(node.holds, good) + unitsOf(node.made, good) + unitsOf(node.returned, good);
    }

    /// The most that can pass through a node. Goods that can come by two ways count once, unless they can go in a ring.
    double mostAt(std::size_t index, const std::string& good) const {
        std::set<std::size_t> upstream;
        double atOrigins = ownOf(index, good);
        for (std::vector<std::size_t> open{index}; !open.empty();) {
            const std::size_t to = open.back();
            open.pop_back();
            for (const FlowLink& link : graph_.links) {
                if (link.to == to && link.good == good && link.units > 0 && upstream.insert(link.from).second) {
                    open.push_back(link.from);
                    atOrigins += ownOf(link.from, good);
                }
            }
        }
        const double byLinks = ownOf(index, good) + sum(&FlowLink::to, index, good);
        return upstream.contains(index) ? byLinks : std::min(byLinks, atOrigins);
    }

    /// The most that a node can be rid of or keep.
    double roomAt(TypeId type, const std::string& good) const {
        const std::size_t index = nodes_.at(type);
        const Census::Objects& objects = census_.objects.at(type);
        double kept = objects.capacity;
        // Each who fetches for a recipe brings at most a batch more than it uses.
        if (const Recipe* recipe = rules_.types[type].firstRecipe();
            rules_.types[type].recipes.size() == 1 && fetchers_.contains(type))
            for (const Recipe::Input& input : recipe->inputs)
                if (const GoodId id = rules_.goods.find(good); input.goods[id.index] && recipe->outputs.count(id) == 0)
                    kept = std::min(kept, (fetchers_.at(type) + objects.count) * input.count * recipe->batch);
        return kept + unitsOf(graph_.nodes[index].used, good) + sum(&FlowLink::from, index, good);
    }

    void lower() {
        for (auto& [at, rounds] : rounds_) {
            const TypeId type = at.type;
            const Recipe& recipe = *at.recipe;
            for (const Recipe::Input& input : recipe.inputs) {
                double units = 0;
                for (const std::string& good : namesOf(rules_, input.goods))
                    units += mostAt(nodes_[type], good);
                rounds = std::min(rounds, std::floor(units / input.count));
            }
            // A poor worker's round may make less, and so need less room.
            for (const GoodCount& output : explain::isSkilled(rules_, rules_.types[type]) ? Goods() : recipe.outputs)
                rounds = std::min(rounds, std::floor(roomAt(type, rules_.goods[output.good].name) / output.count));
            applyRounds(type);
        }
        for (FlowLink& link : graph_.links) {
            const FlowNode& to = graph_.nodes[link.to];
            link.units = std::min(link.units, mostAt(link.from, link.good));
            if (to.kind != FlowNode::Kind::Need)
                link.units = std::min(link.units, roomAt(rules_.types.find(to.name), link.good));
        }
        for (std::size_t index = 0; index < graph_.nodes.size(); ++index)
            if (graph_.nodes[index].kind == FlowNode::Kind::Need)
                for (auto& [good, units] : graph_.nodes[index].used)
                    units = std::min(units, mostAt(index, good) + carriedOf(good));
        for (FlowNode& node : graph_.nodes) {
            for (auto& [good, units] : node.returned) {
                double usedForNeeds = 0;
                for (const FlowNode& need : graph_.nodes)
                    usedForNeeds += need.kind == FlowNode::Kind::Need ? unitsOf(need.used, good) : 0;
                units = std::min(units, usedForNeeds);
            }
        }
    }

    const Bounds& bounds_;
    const Census& census_;
    const Rules& rules_;
    FlowGraph graph_{census_.scenario.clock, bounds_.span};
    /// With the most that their carriers can move.
    std::map<Route, double> routes_;
    /// How many bring a type what its recipe lacks. It is infinite if any bring it more.
    std::map<TypeId, double> fetchers_;
    /// The goods that each type can come to hold.
    std::map<TypeId, GoodSet> holds_;
    std::map<TypeId, std::size_t> nodes_;
    std::map<RecipeAt, double> rounds_;
};

} // namespace

FlowGraph graphOf(const Bounds& bounds) {
    return GraphBuilder(bounds).build();
}

} // namespace reeve::flow
