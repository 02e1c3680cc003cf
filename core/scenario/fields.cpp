#include "core/scenario/fields.h"

#include <fmt/format.h>

#include "core/scenario/guard.h"

#include <cmath>

namespace reeve {

const Value& Fields::operator[](std::string_view key) const {
    const Value& written = record_[key];
    const Param* param = written.isNull() ? findParam(params_, key) : nullptr;
    return param ? param->fallback : written;
}

Fields Fields::nested(std::string_view key) const {
    return {record_[key], *findParam(params_, key)->fields, rules_};
}

bool Fields::is(std::string_view key, std::string_view choice) const {
    return foldedName((*this)[key].text()) == choice;
}

Duration Fields::duration(std::string_view key) const {
    const Value& value = (*this)[key];
    if (value.items().size() == 2)
        return {ticksIn(value.items()[0], rules_.settings.perMinute).value_or(1),
                ticksIn(value.items()[1], rules_.settings.perMinute).value_or(1)};
    return {ticks(key, 1), ticks(key, 1)};
}

NeedId Fields::need(std::string_view key) const {
    return is(key, "health") ? healthGauge : rules_.needs.find((*this)[key].text());
}

Rank Fields::rank() const {
    const CategoryId named = category("category");
    return {priorityNamed((*this)["priority"].text()).value_or(Priority::Lowest), named ? named : category::any};
}

std::vector<GoodCount> Fields::goodCounts(std::string_view key) const {
    std::vector<GoodCount> counts;
    for (const Member& each : (*this)[key].members())
        if (const GoodId good = rules_.goods.find(each.key))
            counts.push_back({good, std::clamp(each.value.integer(), 0, limits::stock)});
    return counts;
}

Goods Fields::stock(std::string_view key) const {
    Goods goods;
    for (const GoodCount& each : goodCounts(key))
        goods.add(each.good, each.count - goods.count(each.good));
    return goods;
}

std::vector<std::pair<NeedId, Level>> Fields::needLevels(std::string_view key) const {
    std::vector<std::pair<NeedId, Level>> levels;
    for (const Member& each : (*this)[key].members())
        if (const NeedId need = rules_.needs.find(each.key))
            levels.emplace_back(need, levelOf(each.value.number()));
    return levels;
}

GoodSet Fields::goodSet(std::string_view key) const {
    GoodSet set;
    for (const Value& name : itemsOf((*this)[key]))
        set |= foldedName(name.text()) == "$anything" ? rules_[allGoods] : rules_.goodsNamed(name.text());
    return set;
}

Skills Fields::skills(Skills base) const {
    for (std::size_t index = base.size(); index < rules_.skills.size(); ++index)
        base.push_back(rules_.skills[SkillId(index)].start);
    for (const Member& each : (*this)["skills"].members())
        if (const SkillId id = rules_.skills.find(each.key))
            base[id.index] = skillLevelOf(each.value);
    return base;
}

WorkPriorities Fields::priorities(WorkPriorities base) const {
    base.resize(rules_.works.size());
    for (const Member& each : (*this)["work"].members())
        if (const WorkId id = rules_.works.find(each.key))
            base[id.index] = static_cast<std::uint8_t>(std::clamp(each.value.integer(), 0, limits::workPriority));
    return base;
}

StoreRules Fields::store(StoreRules base) const {
    for (const Member& each : (*this)["store"].members()) {
        base.resize(rules_.goods.size());
        const GoodSet goods = foldedName(each.key) == "$anything" ? rules_[allGoods] : rules_.goodsNamed(each.key);
        const Value& keys = each.value;
        for (std::size_t good = 0; good < base.size(); ++good) {
            if (!goods[good])
                continue;
            StoreRule& rule = base[good];
            const int whenAccepted = keys.has("accept") && rule.upTo == 0 ? limits::stock : rule.upTo;
            rule.upTo = keys["accept"] == Value(false) ? 0 : keys["up_to"].integer(whenAccepted);
            rule.keep = keys["keep"].integer(rule.keep);
            rule.priority = keys["priority"].integer(rule.priority);
            rule.keepsFresh = keys.has("keeps_fresh") ? keys["keeps_fresh"].flag() : rule.keepsFresh;
        }
    }
    return base;
}

std::int32_t skillLevelOf(const Value& number) {
    return static_cast<std::int32_t>(std::lround(std::clamp(number.number(), 0.0, 1e6) * termUnit));
}

SlotId findSlot(const Rules& rules, StateId state, std::string_view name) {
    const std::string folded = foldedName(name);
    if (folded == "self")
        return slot::self;
    if (folded == "job")
        return slot::job;
    if (!state)
        return {};
    const std::vector<std::string>& variables = rules.states[state].variables;
    const auto found = std::ranges::find(variables, folded);
    return found == variables.end() ? SlotId() : SlotId(found - variables.begin());
}

SlotId Args::slot(std::string_view key) const {
    const SlotId found = findSlot(rules(), state_, (*this)[key].text());
    if (found == slot::job && state_)
        building_.states[state_].needsTarget = true;
    return !found && hasIt_ && is(key, "it") ? slot::candidate : found;
}

std::shared_ptr<const Guard> Args::formula(std::string_view key) {
    Value text = (*this)[key];
    const bool isExpression = findParam(params(), key)->kind == ParamKind::Expression;
    if (text.isNumber() && isExpression) {
        text = Value(fmt::format("{:.3f}", text.number()));
        text.begin = record()[key].begin;
    }
    if (!text.isString())
        return nullptr;
    return (isExpression ? readExpression : readGuard)(text, building_, {building_, sources_, state_, nullptr, true});
}

Subject Args::subject(std::string_view key) const {
    // Outside a state, the guard's reader has already checked the name.
    const SlotId found = slot(key);
    return {found, found ? "" : (*this)[key].text()};
}

GoodsChoice Args::goods(std::string_view key) {
    const Value::Array names = itemsOf((*this)[key]);
    if (names.empty())
        return {};
    for (const Value& name : names) {
        const std::string folded = foldedName(name.text());
        if (folded != "$job" && folded != "$missing")
            continue;
        if (names.size() > 1)
            error(key, fmt::format("{} cannot be listed with other goods", folded));
        needJob();
        return {folded == "$job" ? GoodsChoice::Source::Job : GoodsChoice::Source::Missing};
    }
    const GoodSet set = goodSet(key);
    std::vector<GoodSet>& sets = building_.goodSets;
    const std::size_t at = std::ranges::find(sets, set) - sets.begin();
    if (at == sets.size())
        sets.push_back(set);
    return {GoodsChoice::Source::Listed, GoodSetId(at)};
}

TypesChoice Args::types(std::string_view key) {
    const Value::Array names = itemsOf((*this)[key]);
    if (names.empty())
        return {};
    TypeSet set;
    for (const Value& name : names) {
        const std::string folded = foldedName(name.text());
        if (folded.starts_with('$')) {
            if (names.size() > 1)
                error(key, fmt::format("{} cannot be listed with other types", folded));
            if (folded == "$job")
                needJob();
            return {folded == "$job" ? TypesChoice::Source::Job : TypesChoice::Source::Enemies};
        }
        const TypeId exact = rules().types.find(folded);
        set.names.push_back(exact ? rules().types[exact].name : name.text());
        std::ranges::copy(rules().typesNamed(folded), std::back_inserter(set.types));
    }
    std::ranges::sort(set.types);
    set.types.erase(std::unique(set.types.begin(), set.types.end()), set.types.end());
    std::vector<TypeSet>& sets = building_.typeSets;
    const std::size_t at = std::ranges::find(sets, set.names, &TypeSet::names) - sets.begin();
    if (at == sets.size())
        sets.push_back(std::move(set));
    return {TypesChoice::Source::Listed, TypeSetId(at)};
}

std::uint32_t Args::purpose() {
    // Lower numbers are kept for the engine's own random rolls.
    constexpr std::uint32_t first = 1000;
    return first + building_.throws++;
}

void Args::needJob() {
    if (state_)
        building_.states[state_].needsTarget = true;
}

void Args::error(std::string_view key, InputError mistake) {
    sources_.error(has(key) ? record()[key] : record(), std::move(mistake));
}

} // namespace reeve
