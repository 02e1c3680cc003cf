#include "core/scenario/plans.h"

#include "core/scenario/fields.h"
#include "core/scenario/merge.h"
#include "core/scenario/reader.h"
#include "core/scenario/rule_parts.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve {
namespace {

std::int64_t thousandths(const Value& weight) {
    return std::llround(std::clamp(weight.number(), 0.0, 1e4) * 1000);
}

void refuseJobWord(const std::string& name, Offset at, Sources& sources) {
    if (name.starts_with('$'))
        sources.error(at, fmt::format("{} only means something inside a state", name));
}

std::vector<SiteRules::Neighbour> readNeighbours(const Fields& site, const char* key, const char* limitKey,
                                                 Sources& sources) {
    std::vector<SiteRules::Neighbour> neighbours;
    for (const Member& each : site[key].members()) {
        refuseJobWord(each.key, each.begin, sources);
        const Fields fields(each.value, *findParam(format::site(), key)->fields, site.rules());
        neighbours.push_back({each.key, site.rules().typesNamed(each.key), fields[limitKey].integer(-1),
                              fields["up_to"].integer(), thousandths(fields["weight"])});
    }
    return neighbours;
}

SiteRules readSite(const Value& written, const Rules& rules, Sources& sources) {
    const Fields fields(written, format::site(), rules);
    const Fields yield = fields.nested("yield");
    return {.margin = fields["margin"].integer(),
            .reachable = fields["reachable"].flag(),
            .safe = fields["safe"].flag(),
            .keepsRoutes = fields["keep_routes"].flag(),
            .detour = fields["detour"].integer(),
            .travelWeight = thousandths(fields["travel"]),
            .leastYield = yield["at_least"].integer(),
            .labour = std::clamp(yield["hours"].integer(), 1, 10'000) * rules.settings.hour(),
            .yieldWeight = thousandths(yield["weight"]),
            .haulWeight = thousandths(yield["haul"]),
            .nearTo = readNeighbours(fields, "near", "within", sources),
            .farFrom = readNeighbours(fields, "far", "beyond", sources)};
}

/// What an object of the type has or grows without anyone having put it there.
GoodSet ownGoods(const TypeDef& type) {
    GoodSet goods = type.stock.kinds();
    if (type.firstRecipe() && type.firstRecipe()->inputs.empty() && !type.firstRecipe()->worked)
        goods |= type.outputs();
    return goods;
}

/// A job gathers if it has a radius, or draws on types that have goods of their own. Any other only moves goods.
void findSources(const TypeDef& type, const Rules& rules, PlanRules& plans) {
    if (!type.job || type.firstRecipe() || type.job->from == offeringTypes)
        return;
    TypePlan& plan = plans.types[rules.types.idOf(type).index];
    const GoodSet& handled = rules[type.job->goods];
    for (const TypeId from : rules[type.job->from].types) {
        const GoodSet own = ownGoods(rules.types[from]);
        const GoodSet goods = own.any() || type.radius < 0 ? own & handled : handled;
        if (goods.none() || rules.types[from].isAgent)
            continue;
        plan.sources.push_back(from);
        plan.gathers |= goods;
        plans.types[from.index].isSource = true;
    }
}

Goal readGoal(const Value& written, const Scenario& scenario, Sources& sources) {
    const Fields fields(written, format::goal(), scenario.rules);
    if (fields.has("have") == fields.has("keep"))
        sources.error(written, R"(a goal needs either "have" or "keep", with the amount)");
    if (fields.has("good") == fields.has("type"))
        sources.error(written, R"(a goal needs either "good" or "type")");
    const Value& name = fields[fields.has("good") ? "good" : "type"];
    refuseJobWord(name.text(), name.begin, sources);
    Goal goal{.keeps = fields.has("keep"),
              .amount = fields[fields.has("keep") ? "keep" : "have"].integer(),
              .name = name.text(),
              .priority = fields["priority"].integer()};
    if (fields.has("good"))
        goal.goods = scenario.rules.goodsNamed(goal.name);
    else
        goal.types = scenario.rules.typesNamed(goal.name);
    if (std::ranges::any_of(goal.types, [&](TypeId type) { return scenario.rules.types[type].isAgent; }))
        sources.error(name,
                      fmt::format("{} is a type of agent, and the brain can only build objects", inQuotes(goal.name)));
    if (fields.has("by")) {
        goal.by = scenario.clock.parse(fields["by"].text()).value_or(never);
        if (goal.by == never && Clock{0}.parse(fields["by"].text()))
            sources.error(fields["by"], fmt::format("{} is before the run begins", inQuotes(fields["by"].text())));
    }
    return goal;
}

} // namespace

void addBuildingSites(Value& mergedRules) {
    const Value types = mergedRules["types"];
    const Value& parent = mergedRules["brain"]["sites_extend"];
    const Inheritance inheritance(types);
    Value sites = Value::object();
    for (const Member& each : types.members()) {
        const Value record = inheritance.recordOf(each.key);
        if (!record["build"].isObject() || !parent.isString() || foldedName(record["kind"].text()) == "agent")
            continue;
        const Value& ticks = record["build"]["ticks"];
        Value recipe = Value::object(
            {{"ticks", ticks.isNull() ? findParam(format::build(), "ticks")->fallback : ticks}, {"becomes", each.key}});
        if (record["build"].has("cost"))
            recipe.set("inputs", record["build"]["cost"]);
        Value site = Value::object({{"extends", parent}, {"recipe", recipe}});
        for (const char* shared : {"size", "blocks"})
            if (record.has(shared))
                site.set(shared, record[shared]);
        sites.editMembers().push_back({each.key + "_site", site, each.begin});
    }
    // The file's own keys for a site override the generated ones, and the types keep their order.
    const auto over = [](const Value& base, const Value& top) {
        return mergeRules(Value::object({{"types", base}}), Value::object({{"types", top}}))["types"];
    };
    Value written = Value::object();
    for (const Member& each : types.members())
        if (foldedName(each.key).ends_with("_site"))
            written.editMembers().push_back(each);
    if (!sites.members().empty())
        mergedRules.set("types", over(types, over(sites, written)));
}

std::shared_ptr<const PlanRules> readPlanRules(const Rules& rules, Sources& sources) {
    const Fields brain(rules.written["brain"], format::brain(), rules);
    PlanRules plans{.types = std::vector<TypePlan>(rules.types.size()),
                    .thinksEvery = brain.ticks("every"),
                    .patience = brain.ticks("patience"),
                    .leastStay = brain.ticks("least_stay"),
                    .alertRadius = brain["alert"].integer(),
                    .sortie = brain.state("sortie")};
    for (const Value& name : itemsOf(brain["commands"])) {
        refuseJobWord(name.text(), name.begin, sources);
        for (const TypeId type : rules.typesNamed(name.text()))
            plans.types[type.index].commanded = rules.types[type].isAgent;
    }
    const Inheritance inheritance(rules.written["types"]);
    for (const TypeDef& type : rules.types) {
        const TypeId id = rules.types.idOf(type);
        const Value record = inheritance.recordOf(type.name);
        plans.types[id.index].site = readSite(record["site"], rules, sources);
        if (type.glyph != 0 || type.whenEmpty == TypeDef::WhenEmpty::Stump)
            plans.types[id.index].isSource = true;
        findSources(type, rules, plans);
        if (record["site"].has("yield") && plans[id].sources.empty() && sources.errorCount() == 0)
            sources.error(record["site"]["yield"],
                          fmt::format("{} has no job that gathers, and so no yield", inQuotes(type.name)));
        // A sapling also becomes something, but is not built: nobody can be given a job there.
        if (type.firstRecipe() && type.firstRecipe()->becomes && type.job &&
            !plans[type.firstRecipe()->becomes].builtFrom)
            plans.types[type.firstRecipe()->becomes.index].builtFrom = id;
    }
    return std::make_shared<const PlanRules>(std::move(plans));
}

std::shared_ptr<const std::vector<Goal>> readGoals(const Value& written, const Scenario& scenario, Sources& sources) {
    constexpr int mostGoals = 1000;
    if (!withinLimit(written.items().size(), mostGoals, "goals", written, sources))
        return nullptr;
    std::vector<Goal> goals;
    for (const Value& each : written.items())
        if (each.isObject())
            goals.push_back(readGoal(each, scenario, sources));
    return goals.empty() ? nullptr : std::make_shared<const std::vector<Goal>>(std::move(goals));
}

std::string describe(const Goal& goal, const Clock& clock) {
    std::string text = goal.keeps ? "Keep " : "Have ";
    text += goal.types.empty() ? fmt::format("{} {}", goal.amount, spoken(goal.name))
                               : counted(goal.amount, spoken(goal.name));
    if (goal.by != never)
        text += fmt::format(" by day {}, {}", clock.day(goal.by), formatTimeOfDay(clock.timeOfDay(goal.by)));
    return text;
}

} // namespace reeve
