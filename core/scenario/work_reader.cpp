#include "core/base/reasons.h"
#include "core/scenario/fields.h"
#include "core/scenario/format.h"
#include "core/scenario/rule_parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve {
namespace {

/// The reasons that only mean that a building has no task open just now.
ReasonSet closedReasons(const TypeDef& type, const Rules& rules) {
    const ReasonSet closed =
        setOf(reason::taskTaken) | setOf(reason::owned) | setOf(reason::ruledOut) | setOf(reason::nothingNeeded);
    const auto isResource = [&](TypeId from) { return rules.types[from].isResource(); };
    const bool onlyHauls =
        type.recipes.empty() && type.job->fetches &&
        (type.job->from == offeringTypes || std::ranges::none_of(rules[type.job->from].types, isResource));
    return !onlyHauls ? closed
                      : closed | setOf(reason::noneExist) | setOf(reason::depleted) | setOf(reason::reserved) |
                            setOf(reason::keptBack) | setOf(reason::notAccepted) | setOf(reason::destinationFull);
}

void readKind(WorkDef& kind, const Value& written, Rules& rules, Sources& sources) {
    Args args(written, format::work(), rules, {}, sources);
    kind.condition = args.formula("if");
    kind.rank = args.formula("rank");
    kind.speed = args.formula("speed");
    kind.yield = args.formula("yield");
    kind.crew = args["crew"].integer();
    kind.risesAfter = args.ticks("rises_after");
    for (const Member& each : args["trains"].members())
        if (const SkillId skill = rules.skills.find(each.key))
            kind.trains.emplace_back(skill, skillLevelOf(each.value));
    for (const Value& name : itemsOf(args["at"])) {
        std::vector<TypeId> types = rules.typesNamed(name.text());
        if (std::erase_if(types, [&](TypeId id) { return !rules.types[id].job; }) > 0 ? types.empty()
                                                                                      : name.text().starts_with('$'))
            sources.error(name, fmt::format(R"({} has no "job", and so no task to take)", inQuotes(name.text())));
        for (const TypeId id : types) {
            TypeDef& type = rules.types[id];
            if (type.work)
                continue;
            type.work = rules.works.idOf(kind);
            type.accepts |= closedReasons(type, rules);
            kind.at.push_back(id);
        }
    }
}

} // namespace

void declareWork(Rules& rules, Sources& sources) {
    const Value& skills = rules.written["skills"];
    if (withinLimit(skills.members().size(), limits::skills, "skills", skills, sources)) {
        for (const Member& each : skills.members()) {
            const Fields fields(each.value, format::skill(), rules);
            SkillDef& skill = rules.skills[rules.skills.declare(each.key)];
            skill.start = skillLevelOf(fields["start"]);
            skill.most = skillLevelOf(fields["most"]);
            if (rules.needs.find(each.key) || foldedName(each.key) == "health")
                sources.error(each.begin,
                              fmt::format("{} is a need already; give the skill another name", inQuotes(each.key)));
        }
    }
    const Value& kinds = rules.written["work"];
    if (withinLimit(kinds.members().size(), limits::kindsOfWork, "kinds of work", kinds, sources))
        for (const Member& each : kinds.members())
            rules.works.declare(each.key);
    const Value& zones = rules.written["zones"];
    if (!withinLimit(zones.members().size(), limits::definitions, "zones", zones, sources))
        return;
    for (const Member& each : zones.members()) {
        Zone& zone = rules.zones[rules.zones.declare(each.key)];
        for (const Value& area : each.value.items())
            if (const std::optional<Pos> at = area["at"].pos())
                zone.areas.push_back(Rect::spanning(*at, area["to"].pos().value_or(*at)));
    }
}

void readWork(Rules& rules, Sources& sources) {
    for (const Member& each : rules.written["work"].members())
        if (const WorkId id = rules.works.find(each.key))
            readKind(rules.works[id], each.value, rules, sources);
    for (const TypeId id : rules.types.ids()) {
        TypeDef& type = rules.types[id];
        type.accepts |= type.hasStandingOrder() ? setOf(reason::orderMet) : 0;
        rules.accepted |= type.accepts;
    }
}

} // namespace reeve
