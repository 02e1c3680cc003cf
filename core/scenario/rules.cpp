#include "core/scenario/rules.h"

#include "core/scenario/param.h"
#include "core/scenario/registry.h"
#include "core/scenario/scenario.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace reeve {

const std::vector<std::string>& acceptableReasons() {
    static const std::vector<std::string> names{"none_exist",       "out_of_radius",  "out_of_sight",   "depleted",
                                                "destination_full", "missing_inputs", "nothing_needed", "occupied",
                                                "reserved",         "kept_back",      "order_met",      "not_accepted",
                                                "ruled_out",        "owned",          "locked",         "task_taken"};
    return names;
}

ReasonSet Rules::accept(const Value& names) {
    ReasonSet set = 0;
    for (const Value& name : itemsOf(names))
        set |= setOf(reasons.find(name.text()));
    accepted |= set;
    return set;
}

const Recipe* TypeDef::recipeFor(const GoodSet& goods) const {
    const auto found = std::ranges::find_if(recipes, [&](const Recipe& each) { return each.outputs.count(goods) > 0; });
    return found == recipes.end() ? firstRecipe() : &*found;
}

GoodSet TypeDef::inputs() const {
    GoodSet goods;
    for (const Recipe& recipe : recipes)
        for (const Recipe::Input& input : recipe.inputs)
            goods |= input.goods;
    return goods;
}

GoodSet TypeDef::outputs() const {
    GoodSet goods;
    for (const Recipe& recipe : recipes)
        goods |= recipe.outputs.kinds();
    return goods;
}

bool TypeDef::hasStandingOrder() const {
    return std::ranges::any_of(recipes, [](const Recipe& recipe) { return recipe.until > 0; });
}

namespace {

template <class Definition>
bool answersTo(const Definition& definition, const std::string& folded) {
    return foldedName(definition.name) == folded ||
           std::ranges::any_of(definition.tags, [&](const std::string& tag) { return foldedName(tag) == folded; });
}

template <class Kind>
const Kind* findNamed(const std::vector<Kind>& kinds, std::string_view name) {
    const auto found = std::ranges::find(kinds, foldedName(name), &Kind::name);
    return found == kinds.end() ? nullptr : &*found;
}

std::size_t spanAt(const std::vector<Schedule::Span>& spans, Tick timeOfDay) {
    return std::ranges::upper_bound(spans, timeOfDay, {}, &Schedule::Span::from) - spans.begin() - 1;
}

} // namespace

Level levelOf(double points) {
    return static_cast<Level>(
        std::llround(std::clamp<double>(points, -limits::health, limits::health) * levelsPerPoint));
}

Level rateOf(double pointsPerHour, Tick hour) {
    return levelOf(pointsPerHour / hour);
}

double pointsOf(Level level) {
    return std::round(level * 1000.0 / levelsPerPoint) / 1000;
}

const std::vector<std::string>& priorityNames() {
    static const std::vector<std::string> names{"lowest",     "want_normal", "want_urgent", "job_normal",
                                                "job_urgent", "need_normal", "need_urgent", "highest"};
    return names;
}

const std::string& nameOf(Priority priority) {
    return priorityNames()[static_cast<std::size_t>(priority)];
}

std::optional<Priority> priorityNamed(std::string_view name) {
    const auto found = std::ranges::find(priorityNames(), foldedName(name));
    if (found == priorityNames().end())
        return std::nullopt;
    return static_cast<Priority>(found - priorityNames().begin());
}

const std::vector<std::string>& terrainKeys() {
    static const std::vector<std::string> names{"floor", "rough", "door", "wall", "water"};
    return names;
}

std::optional<Terrain> terrainNamed(std::string_view name) {
    const auto found = std::ranges::find(terrainKeys(), foldedName(name));
    return found == terrainKeys().end() ? std::nullopt
                                        : std::optional(static_cast<Terrain>(found - terrainKeys().begin()));
}

CategorySet Schedule::allowedAt(Tick timeOfDay) const {
    return spans[spanAt(spans, timeOfDay)].allowed;
}

Tick Schedule::untilChange(const Clock& clock, Tick now) const {
    const Tick timeOfDay = clock.timeOfDay(now);
    const std::size_t next = spanAt(spans, timeOfDay) + 1;
    return clock.ticksUntil(now, (next < spans.size() ? spans[next].from : ticksPerDay) - timeOfDay);
}

std::optional<Tick> Schedule::untilAllowed(CategoryId category, const Clock& clock, Tick now) const {
    for (Tick wait = 0; wait < clock.dayLength(); wait += untilChange(clock, now + wait))
        if ((allowedAt(clock.timeOfDay(now + wait)) & setOf(category)) != 0)
            return wait;
    return std::nullopt;
}

bool Node::isFind() const {
    return kind && kind->name == "find";
}

NodeId Rules::findNode(StateId state, std::string_view name) const {
    const std::string folded = foldedName(name);
    for (const NodeId id : states[state].nodes)
        if ((*this)[id].name == name)
            return id;
    for (const NodeId id : states[state].nodes)
        if (foldedName((*this)[id].name) == folded)
            return id;
    return {};
}

TypeId Rules::typeOfGlyph(char glyph) const {
    const auto found = std::ranges::find(types, glyph, &TypeDef::glyph);
    return glyph == 0 || found == types.end() ? TypeId() : types.idOf(*found);
}

GoodSet Rules::goodsNamed(std::string_view name) const {
    const std::string folded = foldedName(name);
    GoodSet set;
    for (const GoodDef& good : goods)
        if (const std::size_t index = goods.idOf(good).index; index < set.size())
            set[index] = answersTo(good, folded);
    return set;
}

std::vector<TypeId> Rules::typesNamed(std::string_view name) const {
    const std::string folded = foldedName(name);
    std::vector<TypeId> found;
    for (const TypeDef& type : types) {
        TypeId ancestor = types.idOf(type);
        while (ancestor && !answersTo(types[ancestor], folded))
            ancestor = types[ancestor].parent;
        if (ancestor)
            found.push_back(types.idOf(type));
    }
    return found;
}

const ActionKind* Registry::findAction(std::string_view name) const {
    return findNamed(actions, name);
}

const TermKind* Registry::findTerm(std::string_view name) const {
    return findNamed(terms, name);
}

const OrderKind* Registry::findOrder(std::string_view name) const {
    return findNamed(orders, name);
}

std::string glyphObjectName(const TypeDef& type, Pos at) {
    return fmt::format("{}@{},{}", type.name, at.x, at.y);
}

std::optional<std::pair<TypeId, Pos>> parseGlyphObjectName(const Rules& rules, std::string_view name) {
    const std::size_t sign = name.rfind('@');
    const std::size_t comma = name.rfind(',');
    if (sign == std::string_view::npos || comma == std::string_view::npos || comma < sign)
        return std::nullopt;
    const TypeId type = rules.types.find(name.substr(0, sign));
    Pos at;
    std::from_chars(name.data() + sign + 1, name.data() + comma, at.x);
    std::from_chars(name.data() + comma + 1, name.data() + name.size(), at.y);
    if (!type || rules.types[type].glyph == 0 || glyphObjectName(rules.types[type], at) != name)
        return std::nullopt;
    return std::pair(type, at);
}

} // namespace reeve
