#include "core/repair/names.h"

#include "core/base/text.h"
#include "core/edit/scenario_walker.h"

#include <cmath>

namespace reeve::repair {
namespace {

/// Authors name a thing after what it is for, so `find_shower` probably looks for a `shower`.
bool sharesAWord(const std::string& name, const std::string& context) {
    for (std::string_view rest = name; !rest.empty();) {
        const auto [word, after] = splitAt(rest, '_');
        if (word.size() >= 3 && context.find(word) != std::string::npos)
            return true;
        rest = after;
    }
    return false;
}

bool holdsName(const Value& value, const std::string& name) {
    return value.text() == name ||
           std::ranges::any_of(value.items(), [&](const Value& item) { return item.text() == name; });
}

} // namespace

NameFinder::NameFinder(const Edits& edits) : edits_(edits) {
    const Rules& rules = edits.design.rules();
    GoodSet wanted;
    for (const TypeId id : edits.diagnosis.coverage.types) {
        const TypeDef& type = rules.types[id];
        wanted |= type.inputs();
        leftOver_ |= type.outputs();
        useless_ |= type.stock.kinds();
    }
    for (const Node& node : rules.nodes)
        for (const Value& name : itemsOf(node.written["uses"]))
            wanted |= rules.goodsNamed(name.text());
    for (const Expectation& each : edits.design.scenario()->expectations)
        for (const Guard::Mention& mention : each.guard ? each.guard->mentions : std::vector<Guard::Mention>())
            wanted |= rules.goodsNamed(each.guard->text.substr(mention.begin, mention.length));
    useless_ |= leftOver_;
    for (const ObjectSpec& object : edits.design.scenario()->objects)
        useless_ |= object.stock.kinds();
    for (const Order& order : edits.design.scenario()->orders)
        for (const Member& each : order.written["stock"].members())
            useless_ |= rules.goodsNamed(each.key);
    useless_ &= ~wanted;
    leftOver_ &= ~wanted;
    for (const TypeDef& type : rules.types) {
        const std::pair sort(type.isAgent, type.danger.has_value());
        sorts_[type.name] = sort;
        for (const std::string& tag : type.tags)
            sorts_.emplace(tag, sort);
    }
}

bool NameFinder::isUseless(const std::string& good) const {
    return (edits_.design.rules().goodsNamed(good) & useless_).any();
}

bool NameFinder::areAlike(const std::string& one, const std::string& other) const {
    return !sorts_.contains(one) || !sorts_.contains(other) || sorts_.at(one) == sorts_.at(other);
}

double NameFinder::doubtOf(ParamKind kind, const std::string& name) const {
    if (isDangling(kind, name))
        return 4;
    const std::vector<std::string> definitions = edits_.design.named(kind, name);
    const bool isOnlyUse = definitions.size() == 1 && edits_.suspects.mentionsOf(definitions[0]) == 1 &&
                           definitions[0].starts_with("/rules/") && !findAt(builtInView(), pathOf(definitions[0]));
    return isOnlyUse ? 0.25 : 1;
}

bool NameFinder::isDangling(ParamKind kind, const std::string& name) const {
    const std::vector<std::string> definitions = edits_.design.named(kind, name);
    return !definitions.empty() &&
           std::ranges::none_of(definitions, [&](const std::string& each) { return edits_.suspects.isInUse(each); });
}

const std::vector<NameFinder::Known>& NameFinder::knownOf(ParamKind kind) const {
    const auto [found, isNew] = known_.try_emplace(kind);
    if (!isNew)
        return found->second;
    const Rules& rules = edits_.design.rules();
    Sources unused;
    std::vector<std::string> names = namesFor(kind, {rules, unused});
    for (const auto& [id, type] : edits_.diagnosis.coverage.things)
        if (kind == ParamKind::Entity || kind == (rules.types[type].isAgent ? ParamKind::Agent : ParamKind::Object))
            names.push_back(id);
    std::set<std::string> seen;
    for (const std::string& name : names) {
        Known known{name, edits_.design.named(kind, name), name.starts_with('$') ? 0.1 : 1};
        int mentions = 1000;
        double suspicion = 0;
        for (const std::string& definition : known.definitions) {
            mentions = std::min(mentions, edits_.suspects.mentionsOf(definition));
            suspicion = std::max(suspicion, edits_.suspects.of(pathOf(definition)));
        }
        const bool isOwn = !known.definitions.empty() && !findAt(builtInView(), pathOf(known.definitions[0]));
        const bool needsNoInstance = familyOf(kind) == ParamKind::State || kind == ParamKind::Schedule;
        if (isDangling(kind, name))
            known.fit *= !needsNoInstance ? 0.02 : isOwn ? 2 : 0.3;
        const auto thing = edits_.diagnosis.coverage.things.find(name);
        known.isUnused = familyOf(kind) == ParamKind::Good ? (rules.goodsNamed(name) & leftOver_).any()
                         : familyOf(kind) == ParamKind::Entity
                             ? mentions == 0 && (kind == ParamKind::Agent ||
                                                 (kind == ParamKind::Object && rules.types[thing->second].job))
                             : mentions == 0 && isOwn && needsNoInstance;
        known.fit *= (known.isUnused ? 2 : 1) * (1 + 4.0 / ((1 + mentions) * (1 + mentions))) *
                     (1 + 4 * std::min(suspicion, 0.5));
        if (seen.insert(name).second)
            found->second.push_back(std::move(known));
    }
    constexpr std::size_t mostNames = 48;
    std::ranges::sort(found->second,
                      [](const Known& a, const Known& b) { return std::tie(b.fit, a.name) < std::tie(a.fit, b.name); });
    found->second.resize(std::min(found->second.size(), mostNames));
    return found->second;
}

std::vector<NameFinder::Known> NameFinder::candidatesFor(const Param& param, ParamKind kind,
                                                         const JsonPath& path) const {
    const Rules& rules = edits_.design.rules();
    std::vector<Known> candidates;
    const auto add = [&](const std::vector<std::string>& names) {
        for (const std::string& name : names)
            if (std::ranges::count(candidates, name, &Known::name) == 0)
                candidates.push_back({name});
    };
    if (kind == ParamKind::Choice) {
        add(param.choices);
    } else if (familyOf(kind) == ParamKind::Slot || kind == ParamKind::Node) {
        Sources unused;
        add(namesFor(kind, {rules, unused, path.size() > 2 ? rules.states.find(path[2].key) : StateId()}));
    } else if (kind != ParamKind::NewName) {
        return knownOf(kind);
    } else if (param.shape != Param::Shape::List) {
        add(rules.activities.names());
    } else if (path[1].key == "goods") {
        // What the built-in states use up is meant to be a tag as well.
        for (const GoodDef& good : rules.goods)
            add(good.tags);
        for (const Node& node : builtinRules().nodes)
            for (const Value& name : itemsOf(node.written["uses"]))
                add({name.text()});
    } else {
        for (const TypeDef& type : rules.types)
            if (type.isAgent == rules.types[rules.types.find(path[2].key)].isAgent)
                add(type.tags);
        // A tag that a step looked for, and that nothing on the map has, is probably missing from something.
        for (Known& tag : candidates)
            tag.isUnused =
                isDangling(ParamKind::Types, tag.name) && std::ranges::any_of(rules.nodes, [&](const Node& node) {
                    return holdsName(node.written["type"], tag.name) &&
                           edits_.diagnosis.coverage.firstRun.contains(node.owner);
                });
    }
    return candidates;
}

std::vector<Alternative> NameFinder::alternatives(const Param& param, ParamKind kind, const JsonPath& path,
                                                  const std::string& current, const std::vector<Value>& usual) const {
    const Rules& rules = edits_.design.rules();
    const auto& things = edits_.diagnosis.coverage.things;
    const std::string definition = definitionOf(path);
    const Value& whole = valueAt(edits_.design.view(), firstSteps(path, definitionDepth(path)));
    std::string context = whole["id"].text();
    for (std::size_t step = 2; step + 1 < path.size(); ++step)
        context += ' ' + path[step].key;
    const auto was = things.find(current);
    std::vector<Alternative> all;
    double sum = 0;
    for (const Known& known : candidatesFor(param, kind, path)) {
        if (foldedName(known.name) == foldedName(current))
            continue;
        double closeness = 0;
        for (const std::string& each : known.definitions)
            closeness = std::max(closeness, each == definition ? -1 : edits_.suspects.closeness(definition, each));
        double fit = known.fit * (1 + 8 * closeness) * (sharesAWord(known.name, context) ? 4 : 1);
        if (const auto is = things.find(known.name); familyOf(kind) == ParamKind::Entity && was != things.end()) {
            const TypeDef& type = rules.types[is->second];
            const TypeDef& old = rules.types[was->second];
            fit *= type.isAgent != old.isAgent || (old.job && !type.job) ? 0
                   : &type == &old                                       ? 2
                   : kind == ParamKind::Entity                           ? 0.1
                                                                         : 1;
        }
        if (familyOf(kind) == ParamKind::Type && !areAlike(current, known.name))
            fit *= kind == ParamKind::Types ? 0.1 : 0;
        fit *= known.name == "self" ? 0.2 : 1;
        const auto holders =
            std::ranges::count_if(usual, [&](const Value& each) { return holdsName(each, known.name); });
        fit *= 1 + 8.0 * static_cast<double>(holders) / static_cast<double>(usual.size() + 1);
        sum += fit;
        all.push_back({known.name, fit * (known.isUnused ? 3 : 1)});
    }
    for (Alternative& each : all)
        each.fit /= std::max(sum, 1.0);
    return all;
}

} // namespace reeve::repair
