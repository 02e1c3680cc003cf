#include "core/flow/chain_edits.h"

#include "core/edit/definitions.h"
#include "core/flow/state_steps.h"
#include "core/obstacles/state_graph.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr int usualCapacity = 30;
constexpr int usualRadius = 8;
constexpr int usualLoad = 10;

enum class Work : std::uint8_t { Gather, Haul, Craft, Supply };

/// The first state of the rules that does such work, known by its steps.
std::string stateFor(const Rules& rules, Work work) {
    for (const StateId state : rules.states.ids()) {
        const auto has = [&](const char* key, const Value& value) {
            return explain::anyNodeWithin(rules, state, [&](const Node& node) { return node.written[key] == value; });
        };
        const Work does = explain::hasAction(rules, state, "work") ? Work::Craft
                          : has("holding", "$missing")             ? Work::Supply
                          : has("one_by_one", true)                ? Work::Gather
                                                                   : Work::Haul;
        if (does == work && has("for_job", true) && explain::hasAction(rules, state, "put"))
            return rules.states[state].name;
    }
    return {};
}

std::optional<flow::StateSteps::NeedChange> stepThatUses(const Rules& rules, NeedId need) {
    if (need && rules.needs[need].queues)
        for (const flow::StateSteps::NeedChange& step : flow::stepsOf(rules, rules.needs[need].queues, {}).changes)
            if (step.goods.any() && !step.goodName.starts_with('$'))
                return step;
    return std::nullopt;
}

void setKey(EditedScenario& scenario, const RuleTable& table, const std::string& name, const std::string& key,
            const Value& value) {
    const Definition definition(scenario, table, name);
    Value root = scenario.root();
    definition.setOwn(root, Value(definition.own()).set(key, value));
    scenario.setRoot(std::move(root));
}

Value withName(const Value& list, const std::string& name) {
    Value::Array names = itemsOf(list);
    if (std::ranges::none_of(names, [&](const Value& each) { return foldedName(each.text()) == foldedName(name); }))
        names.emplace_back(name);
    return names;
}

void addTo(EditedScenario& scenario, const RuleTable& table, const std::string& name, const std::string& key,
           const std::string& item) {
    setKey(scenario, table, name, key, withName(Definition(scenario, table, name).effective()[key], item));
}

void declareGood(EditedScenario& scenario, const std::string& name) {
    if (name.empty() || scenario.rules().goodsNamed(name).any())
        return;
    Value root = scenario.root();
    Definition(scenario, tables::goods, name).setOwn(root, Value::object());
    scenario.setRoot(std::move(root));
}

void offer(EditedScenario& scenario, const std::string& name, const std::string& good) {
    const Rules& rules = scenario.rules();
    const TypeId type = rules.types.find(name);
    if (!type || (rules.types[type].offers & rules.goodsNamed(good)).any())
        return;
    Value offers = Value::array();
    for (const GoodId id : rules.goods.ids())
        if (rules.types[type].offers[id.index])
            offers.push(rules.goods[id].name);
    setKey(scenario, tables::types, name, "offers", withName(offers, good));
}

/// Tags the good as what the need's state uses.
void letMeet(EditedScenario& scenario, const std::string& good, const std::string& need) {
    const auto step = stepThatUses(scenario.rules(), scenario.rules().needs.find(need));
    if (step && (step->goods & scenario.rules().goodsNamed(good)).none())
        addTo(scenario, tables::goods, good, "tags", step->goodName);
}

/// Tags the type as where agents look, for each need that the good meets.
void letServe(EditedScenario& scenario, const std::string& type, const std::string& good) {
    for (const std::string& need : needsThatUseGoods(scenario.rules())) {
        const Rules& rules = scenario.rules();
        const auto step = *stepThatUses(rules, rules.needs.find(need));
        if ((step.goods & rules.goodsNamed(good)).none() || step.storeName.empty() ||
            std::ranges::count(step.from, rules.types.find(type), &flow::Source::type) > 0)
            continue;
        step.storeName == "$job" ? offer(scenario, type, good)
                                 : addTo(scenario, tables::types, type, "tags", step.storeName);
    }
}

void feedRecipe(EditedScenario& scenario, const std::string& from, const std::string& to, const std::string& good) {
    const TypeDef type = scenario.rules().types[scenario.rules().types.find(to)];
    const Value record = Definition(scenario, tables::types, to).effective();
    if ((type.inputs() & scenario.rules().goodsNamed(good)).none()) {
        Value recipe = record["recipe"];
        setAt(recipe, {"inputs", good}, 1);
        setKey(scenario, tables::types, to, "recipe", recipe);
    }
    Value job = record["job"];
    if (!type.job)
        job.set("state", stateFor(scenario.rules(), type.firstRecipe()->worked ? Work::Craft : Work::Supply));
    for (const auto& [key, name] : {std::pair("from", from), {"goods", good}})
        if (job.has(key))
            job.set(key, withName(job[key], name));
    if (job != record["job"])
        setKey(scenario, tables::types, to, "job", job);
    if (!job.has("from"))
        offer(scenario, from, good);
}

void feedStore(EditedScenario& scenario, const std::string& from, const std::string& to, const std::string& good,
               Work work) {
    Value job = Definition(scenario, tables::types, to).effective()["job"];
    // A job that fetches from wherever goods are offered goes on doing so.
    const bool fetchesOffered = from.empty() || (job.isObject() && !job.has("from"));
    const bool isNew = !job.isObject();
    if (isNew)
        job.set("state", stateFor(scenario.rules(), work));
    if (!fetchesOffered)
        job.set("from", withName(job["from"], from));
    if (isNew || job.has("goods"))
        job.set("goods", withName(job["goods"], good));
    setKey(scenario, tables::types, to, "job", job);
    // A store that both fetched and offered what is on offer would carry it back and forth with its like.
    offer(scenario, fetchesOffered ? from : to, good);
    letServe(scenario, to, good);
}

Value recipeOf(const ChainStep& step) {
    Value recipe = Value::object();
    const bool takes = step.kind == ChainStep::Kind::Workshop && !step.input.empty();
    if (takes)
        recipe.set("inputs", Value::object({{step.input, step.inputCount}}));
    recipe.set("outputs", Value::object({{step.output, step.outputCount}})).set("ticks", step.ticks);
    if (step.kind == ChainStep::Kind::Source)
        recipe.set("worked", false);
    if (const int batch = std::min(5, usualLoad / step.inputCount); takes && batch > 1)
        recipe.set("batch", batch);
    return recipe;
}

} // namespace

void addChainStep(EditedScenario& scenario, const ChainStep& step) {
    using enum ChainStep::Kind;
    const auto set = [&](const char* key, const Value& value) {
        setKey(scenario, tables::types, step.name, key, value);
    };
    declareGood(scenario, step.input);
    declareGood(scenario, step.output);
    letMeet(scenario, step.output, step.need);
    if (!step.icon.empty())
        set("icon", step.icon);
    if (step.kind == Source || step.kind == Workshop) {
        set("capacity",
            step.kind == Source ? step.outputCount : std::max(usualCapacity, 2 * (step.inputCount + step.outputCount)));
        if (step.kind == Workshop)
            set("job", Value::object({{"state", stateFor(scenario.rules(), Work::Craft)}}));
        set("recipe", recipeOf(step));
        if (step.kind == Workshop)
            offer(scenario, step.from, step.input);
        return;
    }
    set(step.kind == Gatherer ? "radius" : "capacity", step.kind == Gatherer ? usualRadius : usualCapacity);
    feedStore(scenario, step.from, step.name, step.input, step.kind == Gatherer ? Work::Gather : Work::Haul);
    // Otherwise the next workshop would go past the gatherer, straight to the source.
    const TypeId from = scenario.rules().types.find(step.from);
    if (from && step.kind == Gatherer && scenario.rules().types[from].firstRecipe() &&
        !Definition(scenario, tables::types, step.from).effective().has("offers"))
        setKey(scenario, tables::types, step.from, "offers", Value::array());
}

tl::expected<void, std::string> linkChain(EditedScenario& scenario, const std::string& from, const FlowNode& to,
                                          const std::string& good) {
    const Rules& rules = scenario.rules();
    if (to.kind == FlowNode::Kind::Need) {
        if (!stepThatUses(rules, rules.needs.find(to.name)))
            return tl::unexpected(fmt::format("The state of {} uses no goods.", spoken(to.name)));
        letMeet(scenario, good, to.name);
        letServe(scenario, from, good);
    } else if (const TypeDef& type = rules.types[rules.types.find(to.name)];
               (type.outputs() & rules.goodsNamed(good)).any()) {
        return tl::unexpected(fmt::format("The {} makes {} itself.", spoken(to.name), spoken(good)));
    } else if (type.firstRecipe()) {
        feedRecipe(scenario, from, to.name, good);
    } else if (type.isResource()) {
        return tl::unexpected(fmt::format("The {} is a resource, which takes no goods.", spoken(to.name)));
    } else {
        feedStore(scenario, from, to.name, good,
                  rules.types[rules.types.find(from)].isResource() ? Work::Gather : Work::Haul);
    }
    return {};
}

std::vector<std::string> needsThatUseGoods(const Rules& rules) {
    std::vector<std::string> names;
    for (const NeedId need : rules.needs.ids())
        if (stepThatUses(rules, need))
            names.push_back(rules.needs[need].name);
    return names;
}

} // namespace reeve
