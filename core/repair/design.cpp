#include "core/repair/design.h"

#include "core/base/text.h"
#include "core/edit/definitions.h"
#include "core/edit/scenario_walker.h"
#include "core/scenario/merge.h"
#include "core/scenario/where.h"

#include <set>

namespace reeve::repair {
namespace {

/// The merged rules, with each state whole.
Value rulesAsSeen(const Rules& rules) {
    Value seen = rules.written;
    const Inheritance states(rules.written["states"]);
    for (const Member& state : rules.written["states"].members())
        if (state.value.has("extends"))
            setAt(seen, {"states", state.key}, states.recordOf(state.key));
    return seen;
}

/// Makes `own`, laid over `base`, change as `before` does to `after`.
Value overriding(Value own, const Value& base, const Value& before, const Value& after) {
    std::vector<std::string> keys;
    for (const Value* record : {&after, &before})
        for (const Member& member : record->members())
            if (before[member.key] != after[member.key] || before.has(member.key) != after.has(member.key))
                keys.push_back(member.key);
    if (!own.isObject())
        own = Value::object();
    for (const std::string& key : keys) {
        // These two tables merge item by item.
        if ((key == "triggers" || key == "during") && after[key].isObject() && base[key].isObject()) {
            own.set(key, overriding(own[key], base[key], before[key], after[key]));
            if (own[key].members().empty())
                own.erase(key);
        } else if (after[key] == base[key] && after.has(key) == base.has(key)) {
            own.erase(key);
        } else {
            own.set(key, after[key]);
        }
    }
    return own;
}

const RuleTable* tableAt(const JsonPath& path) {
    const std::string& key = path[path[0].key == "rules" ? 1 : 0].key;
    for (const RuleTable* table : {&tables::types, &tables::goods, &tables::needs, &tables::states, &tables::schedules})
        if (key == table->key)
            return table;
    return nullptr;
}

void applyChange(Value& root, const Change& change) {
    if (change.value)
        setAt(root, change.path, *change.value);
    else
        removeAt(root, change.path);
}

} // namespace

ScenarioPtr Surroundings::load(Value root) const {
    if (!given.empty()) {
        Value::Array orders = itemsOf(root["orders"]);
        orders.insert(orders.end(), given.begin(), given.end());
        root.set("orders", std::move(orders));
    }
    Sources sources;
    Draft draft = loadDraft(root, sources, path, loading);
    return draft.mistakes.empty() ? std::move(draft.scenario) : nullptr;
}

Design::Design(const Value& root, ScenarioPtr scenario, const Surroundings& surroundings)
    : edited_(root, surroundings.path), scenario_(std::move(scenario)), view_(root) {
    // Both are loaded when first asked for, which must not be by two threads at once.
    edited_.rulesOnly();
    edited_.inheritedRules();
    Value seen = rulesAsSeen(rules());
    Value schedules = Value::object();
    for (const Schedule& schedule : rules().schedules) {
        if (schedule.isScenarios) {
            schedules.set(schedule.name, seen["schedules"][schedule.name]);
            removeAt(seen, {"schedules", schedule.name});
        }
    }
    view_.set("rules", std::move(seen));
    view_.set("schedules", std::move(schedules));
    view_.set("orders", itemsOf(root["orders"]));
    for (const char* list : {"objects", "agents", "orders"}) {
        for (std::size_t index = 0; const Value& record : view_[list].items()) {
            const Value& placed = record.has("do") ? record[record.has("object") ? "object" : "agent"] : record;
            if (placed.has("type"))
                placeOfId_.emplace(placed["id"].text(), pointerTo({list, index}));
            ++index;
        }
    }
}

Value Design::rootWith(const std::vector<Change>& changes) const {
    Value root = edited_.root();
    Value changed = view_;
    for (const Change& change : changes)
        applyChange(changed, change);
    std::set<std::string> done;
    for (const Change& change : changes) {
        const RuleTable* table = tableAt(change.path);
        const JsonPath at = firstSteps(change.path, table ? definitionDepth(change.path) : 1);
        if (!table && at[0].key == "rules")
            applyChange(root, change);
        else if (!table)
            setAt(root, at, valueAt(changed, at));
        if (!table || !done.insert(pointerTo(at)).second)
            continue;
        const Definition definition(edited_, *table, at.back().key);
        const Value& wanted = valueAt(changed, at);
        const Member* base = findNamed(edited_.inheritedRules()[table->key], at.back().key);
        if (table == &tables::states && base && wanted == base->value)
            definition.setOwn(root, Value::object());
        else if (table == &tables::states)
            definition.setEffective(root, wanted);
        else if (table == &tables::schedules)
            definition.setOwn(root, wanted);
        else
            definition.setOwn(root,
                              overriding(definition.own(), base ? base->value : Value(), valueAt(view_, at), wanted));
    }
    return root;
}

std::vector<std::string> Design::named(ParamKind kind, const std::string& name) const {
    const Rules& all = rules();
    std::vector<std::string> places;
    const ParamKind family = familyOf(kind);
    if (kind == ParamKind::Types) {
        for (const TypeId type : all.typesNamed(name))
            places.push_back("/rules/types" + where::step(all.types[type].name));
    } else if (const TypeId type = family == ParamKind::Type ? all.types.find(name) : TypeId()) {
        places.push_back("/rules/types" + where::step(all.types[type].name));
    } else if (family == ParamKind::Good) {
        const GoodSet goods = all.goodsNamed(name);
        for (const GoodId good : all.goods.ids())
            if (goods[good.index])
                places.push_back(where::good(all, good, {}));
    } else if (const NeedId need = family == ParamKind::Need ? all.needs.find(name) : NeedId()) {
        places.push_back(where::need(all, need));
    } else if (const StateId state = family == ParamKind::State ? all.states.find(name) : StateId()) {
        places.push_back(where::state(all, state));
    } else if (const ScheduleId schedule = family == ParamKind::Schedule ? all.schedules.find(name) : ScheduleId()) {
        places.push_back(where::schedule(*scenario_, schedule));
    } else if (const WorkId kind = family == ParamKind::Work ? all.works.find(name) : WorkId()) {
        places.push_back(where::work(all, kind));
    } else if (family == ParamKind::Entity && placeOfId_.contains(name)) {
        places.push_back(placeOfId_.at(name));
    }
    return places;
}

bool Design::isIncluded(const JsonPath& path) const {
    if (path[0].key != "rules" || path.size() < 3)
        return false;
    // Layers replace a definition's keys whole, but for the tables of nodes and triggers.
    const bool isItem = path.size() > 4 && (path[3].key == "nodes" || path[3].key == "triggers");
    const JsonPath key = firstSteps(path, isItem ? 5 : path[1].key == "schedules" ? 3 : 4);
    const JsonPath definition(path.begin() + 1, path.begin() + 3);
    const Value& inherited = valueAt(edited_.inheritedRules(), definition);
    return !findAt(root(), key) && !valueAt(root(), firstSteps(path, 3)).has("start") && !inherited.isNull() &&
           inherited != valueAt(builtinRules().written, definition);
}

const Value& builtInView() {
    static const Value view = Value::object({{"rules", rulesAsSeen(builtinRules())}});
    return view;
}

std::size_t definitionDepth(const JsonPath& path) {
    return std::min<std::size_t>(path.size(), path[0].key == "rules" ? 3 : path[0].key == "map" ? 1 : 2);
}

JsonPath firstSteps(const JsonPath& path, std::size_t count) {
    return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(std::min(count, path.size()))};
}

std::string definitionOf(const JsonPath& path) {
    return pointerTo(firstSteps(path, definitionDepth(path)));
}

} // namespace reeve::repair
