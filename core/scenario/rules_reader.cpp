#include "core/scenario/format.h"
#include "core/scenario/plans.h"
#include "core/scenario/reader.h"
#include "core/scenario/registry.h"
#include "core/scenario/rule_parts.h"

#include <fmt/format.h>

namespace reeve {
namespace {

template <class Table>
void declareAll(Table& table, const Value& written, int limit, std::string_view noun, Sources& sources) {
    if (withinLimit(written.members().size(), limit, noun, written, sources))
        for (const Member& each : written.members())
            table.declare(each.key);
}

void declareNames(Rules& rules, Sources& sources) {
    const Value& written = rules.written;
    for (const ReasonDef& reason : rules.registry->reasons)
        rules.reasons[rules.reasons.declare(reason.name)] = reason;
    for (const char* fixed : {"any", "scared", "work"})
        rules.categories.declare(fixed);
    for (const Value& name : itemsOf(written["categories"]))
        if (rules.categories.find(name.text()) ||
            withinLimit(rules.categories.size() + 1, limits::categories, "categories", name, sources))
            rules.categories.declare(name.text());
    declareAll(rules.goods, written["goods"], limits::goods, "goods", sources);
    declareAll(rules.needs, written["needs"], limits::needs, "needs", sources);
    declareAll(rules.schedules, written["schedules"], limits::definitions, "schedules", sources);

    for (const Member& each : written["goods"].members()) {
        if (const GoodId id = rules.goods.find(each.key)) {
            GoodDef& good = rules.goods[id];
            good.icon = each.value.has("icon") ? each.value["icon"].text() : good.name;
            std::ranges::transform(itemsOf(each.value["tags"]), std::back_inserter(good.tags), &Value::text);
            good.spoilsAfter = ticksIn(each.value["spoils"]["after"], rules.settings.perMinute).value_or(0);
            good.spoilsInto = rules.goods.find(each.value["spoils"]["into"].text());
            if (good.spoilsInto == id)
                sources.error(each.value["spoils"]["into"], "a good cannot spoil into itself");
        }
    }
    declareWork(rules, sources);
    declareTypes(rules, sources);
    declareStates(rules, sources);
}

/// Every length of time depends on this, so it is read first.
void readDayLength(Rules& rules, Sources& sources) {
    const Value& written = rules.written["settings"]["day_length"];
    const int length = written.integer(ticksPerDay);
    rules.settings.perMinute = std::clamp((length / (minutesPerDay / 2) + 1) / 2, 1, 100);
    if (length % minutesPerDay != 0)
        sources.error(
            written,
            fmt::format(R"("day_length" must be a multiple of {}, so that a minute is whole ticks; the nearest is {})",
                        minutesPerDay, rules.settings.perMinute * minutesPerDay));
}

void readSettings(Rules& rules, Sources& sources) {
    const Fields fields(rules.written["settings"], format::settings(), rules);
    rules.settings = {fields.ticks("straight_step"),
                      fields.ticks("diagonal_step"),
                      fields["airless_harm"].integer(),
                      fields.ticks("scared_for"),
                      fields.ticks("stuck_after"),
                      fields.ticks("problem_after"),
                      fields.ticks("starved_after"),
                      fields["livelock_rounds"].integer(),
                      fields["thrashing_starts"].integer(),
                      fields.ticks("first_retry"),
                      fields.ticks("longest_retry"),
                      fields.type("dropped"),
                      true,
                      rules.settings.perMinute,
                      fields["bodies_block"].flag(),
                      fields["squeeze_past"].flag(),
                      fields.ticks("jam_after")};
    for (const Param& param : format::settings())
        if (!fields.has(param.name) && param.fallback.isNull())
            sources.error(fields.record(), fmt::format("the settings need the key \"{}\"", param.name));
}

void readSchedule(Schedule& schedule, const Value& blocks, const Rules& rules) {
    std::vector<Tick> edges{0};
    for (const Value& written : blocks.items()) {
        Schedule::Block block{parseTimeOfDay(written["from"].text()).value_or(0),
                              parseTimeOfDay(written["to"].text()).value_or(0)};
        for (const Value& name : itemsOf(written["allow"]))
            if (const CategoryId category = rules.categories.find(name.text()))
                block.allow |= setOf(category);
        schedule.blocks.push_back(block);
        edges.insert(edges.end(), {block.from, block.to});
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    for (const Tick from : edges) {
        CategorySet allowed = setOf(category::any);
        for (const Schedule::Block& block : schedule.blocks) {
            const bool covers =
                block.from < block.to ? from >= block.from && from < block.to : from >= block.from || from < block.to;
            if (covers)
                allowed |= block.allow | ((block.allow & setOf(category::any)) != 0 ? ~setOf(category::scared) : 0);
        }
        if (schedule.spans.empty() || schedule.spans.back().allowed != allowed)
            schedule.spans.push_back({from, allowed});
    }
}

void readNeed(NeedDef& need, const Member& written, Rules& rules, Sources& sources) {
    const Fields fields(written.value, format::need(), rules);
    if (foldedName(need.name) == "health")
        sources.error(written.begin, "a need cannot be called \"health\", which every agent has already");
    need.rate = rateOf(fields["rate"].number(), rules.settings.hour());
    for (const Member& each : fields["during"].members())
        if (const auto activity = rules.activities.find(each.key))
            need.during.push_back(
                {ActivitySet{1} << activity.index, rateOf(each.value.number(), rules.settings.hour())});
    need.queues = fields.state("queues");
    for (const Value& each : fields["thresholds"].items()) {
        const Fields threshold(each, format::threshold(), rules);
        need.thresholds.push_back({threshold.level("at"), threshold.rank()});
    }
    std::ranges::sort(need.thresholds, std::greater(), &NeedDef::Threshold::level);
    if (!need.thresholds.empty() && !fields.has("queues"))
        sources.error(fields["thresholds"], "thresholds need \"queues\" beside them, with the state to queue");
    if (need.thresholds.empty() && fields.has("queues"))
        sources.error(fields["queues"], "\"queues\" needs \"thresholds\" beside it, which say when");
    need.harm = rateOf(fields["at_zero"]["harm"].number(), rules.settings.hour());
    need.accident = fields["at_zero"]["accident"].flag();
    if (fields.has("low")) {
        const Fields low = fields.nested("low");
        const ReasonId reason = rules.reasons.declare("low_" + foldedName(need.name));
        rules.reasons[reason].phrase = fmt::format("its {} is too low", spoken(need.name));
        need.low = {low.level("below"), low.level("until"), low.category("replaces"), low.category("with"), reason};
        if (need.low->ends < need.low->begins)
            sources.error(low.record(), "\"until\" must not be lower than \"below\"");
        if (need.low->replaces == category::any)
            sources.error(low["replaces"], "\"any\" is always allowed, and cannot be replaced");
    }
}

} // namespace

bool withinLimit(std::size_t count, int limit, std::string_view noun, const Value& at, Sources& sources) {
    if (count > static_cast<std::size_t>(limit))
        sources.error(at, InputError{fmt::format("there are more {} than the limit of {}", noun, limit),
                                     ErrorCode::TooMany, std::string(noun)});
    return count <= static_cast<std::size_t>(limit);
}

void requireNoTarget(const Rules& rules, const Value& stateName, Sources& sources) {
    const StateId state = rules.states.find(stateName.text());
    if (state && rules.states[state].needsTarget)
        sources.error(stateName,
                      fmt::format("the state {} needs a target, and gets none here", inQuotes(stateName.text())));
}

Rules readRules(const std::vector<Value>& layers, std::shared_ptr<const Registry> registry, Sources& sources) {
    Rules rules;
    rules.registry = std::move(registry);
    rules.written = Value::object();
    for (const Value& layer : layers)
        rules.written = mergeRules(rules.written, layer);
    addBuildingSites(rules.written);
    rules.typeSets.resize(2);
    readDayLength(rules, sources);
    declareNames(rules, sources);
    rules.goodSets.push_back(~GoodSet() >> (limits::goods - rules.goods.size()));

    // States are checked apart, as what their names mean depends on the state.
    const Scope scope{rules, sources};
    Value plain = rules.written;
    if (plain["states"].isObject())
        plain.erase("states");
    checkRecord(plain, format::rules(), scope, "\"rules\"");

    readSettings(rules, sources);
    for (const Member& each : rules.written["schedules"].members())
        if (const ScheduleId id = rules.schedules.find(each.key))
            readSchedule(rules.schedules[id] = {rules.schedules[id].name}, each.value, rules);
    for (const Member& each : rules.written["needs"].members())
        if (const NeedId id = rules.needs.find(each.key))
            readNeed(rules.needs[id], each, rules, sources);
    readStates(rules, sources);
    for (const Member& each : rules.written["needs"].members())
        requireNoTarget(rules, each.value["queues"], sources);
    readTypes(rules, sources);
    readWork(rules, sources);
    rules.plans = readPlanRules(rules, sources);

    const TypeId dropped = rules.settings.dropped;
    if (dropped && (rules.types[dropped].blocks || rules.types[dropped].size != Pos(1, 1)))
        sources.error(rules.written["settings"]["dropped"],
                      "the type of a dropped load must be one tile and not block");
    withinLimit(std::max(rules.typeSets.size(), rules.goodSets.size()), limits::definitions, "lists of types or goods",
                rules.written, sources);
    return rules;
}

} // namespace reeve
