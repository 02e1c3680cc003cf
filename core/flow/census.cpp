#include "core/flow/census.h"

#include "core/scenario/format.h"
#include "core/scenario/guard.h"
#include "core/scenario/plans.h"
#include "core/scenario/reader.h"
#include "core/scenario/registry.h"

#include <cmath>
#include <ranges>

namespace reeve::flow {

Census::Census(const Scenario& of) : scenario(of), rules(of.rules) {
    std::array<int, 256> glyphs{};
    for (const unsigned char glyph : scenario.glyphs)
        ++glyphs[glyph];
    for (const TypeDef& type : rules.types)
        if (type.glyph != 0)
            addGlyphs(type.glyph, glyphs[static_cast<unsigned char>(type.glyph)]);
    for (const ObjectSpec& object : scenario.objects)
        add(object);
    for (const AgentSpec& agent : scenario.agents)
        add(agent);
    // An order may name what a later one in the file places.
    for (const bool placing : {true, false})
        for (const Order& order : scenario.orders)
            if ((order.kind->name == "place") == placing)
                apply(order);

    for (auto& [id, crew] : agents_) {
        for (const auto& [type, kind] : objects)
            if (crew.kinds.contains(rules.types[type].work))
                crew.tasks.insert({rules.types[type].job->state, type, Task::Reason::Job, true});
        std::set<TypeId> workplaces;
        for (const Task& task : crew.tasks)
            if (task.reason == Task::Reason::Job && workplaces.insert(task.target).second)
                ++objects[task.target].workers;
        if (scenario.goals && (*rules.plans)[crew.type].commanded)
            for (const auto& [type, kind] : objects)
                if (rules.types[type].job && !workplaces.contains(type))
                    crew.tasks.insert({rules.types[type].job->state, type});
        ++crews[crew];
    }
}

void Census::add(const ObjectSpec& spec, int count) {
    constexpr std::size_t mostIds = 100;
    std::set<TypeId> seen;
    for (TypeId id = spec.type; id && seen.insert(id).second;
         id = rules.types[id].firstRecipe() ? rules.types[id].firstRecipe()->becomes : TypeId()) {
        const TypeDef& type = rules.types[id];
        const bool isOwn = id == spec.type;
        Objects& kind = objects[id];
        kind.count += count;
        const int capacity = isOwn ? spec.capacity : type.capacity;
        kind.capacity += capacity < 0 ? INFINITY : 1.0 * capacity * count;
        for (const GoodCount& held : isOwn ? spec.stock : type.stock)
            kind.stock[held.good] += 1.0 * held.count * count;
        if (const StoreRules& own = spec.store.empty() ? type.store : spec.store;
            std::ranges::count(kind.stores, own) == 0)
            kind.stores.push_back(own);
        if (!spec.id.empty())
            typesOfId_.emplace(spec.id, id);
        if (!spec.id.empty() && isOwn && kind.ids.size() < mostIds)
            kind.ids.push_back(spec.id);
    }
}

void Census::addGlyphs(char glyph, int count) {
    if (const TypeId type = rules.typeOfGlyph(glyph); type && count > 0)
        add({.type = type, .stock = rules.types[type].stock, .capacity = rules.types[type].capacity}, count);
}

void Census::add(const AgentSpec& spec) {
    const TypeDef& type = rules.types[spec.type];
    // An id that is used again names another agent, which gets the same orders.
    Crew& crew = agents_[agents_.contains(spec.id) ? spec.id + ',' + std::to_string(agents_.size()) : spec.id];
    crew = {spec.type, {spec.schedule}};
    for (const NeedId need : type.needs) {
        const auto given = std::ranges::find(spec.needs, need, &std::pair<NeedId, Level>::first);
        crew.needs[need] = given == spec.needs.end() ? fullNeed - type.jitter : given->second;
        if (const Task task{rules.needs[need].queues, {}, Task::Reason::Need}; task.state && !crew.tasks.contains(task))
            crew.tasks.insert(task);
    }
    for (const Trigger& trigger : type.triggers)
        crew.tasks.insert({trigger.state, {}, Task::Reason::Trigger});
    if (spec.carrying.count > 0)
        carried[spec.carrying.good] += spec.carrying.count;
    if (spec.tool)
        ++carried[spec.tool];
    for (const WorkId kind : rules.works.ids())
        if (spec.priorities[kind.index] > 0)
            crew.kinds.insert(kind);
    for (const SkillId skill : rules.skills.ids())
        noteSkill(skill, spec.skills[skill.index]);
}

void Census::noteSkill(SkillId skill, std::int32_t level) {
    const double points = 1.0 * level / termUnit;
    auto& [least, most] = skills_.try_emplace(skill, points, points).first->second;
    least = std::min(least, points);
    most = std::max(most, points);
}

/// By interval arithmetic. Of the terms, only skills, needs and tests are known to be bounded.
std::pair<double, double> Census::rangeOf(const Guard& formula, std::size_t index) const {
    using Op = Guard::Op;
    const Guard::Part& part = formula.parts[index];
    if (part.isConstant)
        return {1.0 * part.constant / termUnit, 1.0 * part.constant / termUnit};
    if (part.isTest || part.word == "need")
        return {0, part.isTest ? 1 : 100};
    if (const SkillId skill = part.word == "skill" ? rules.skills.find(part.argument) : SkillId();
        skills_.contains(skill)) {
        const auto trainsIt = [&](const WorkDef& kind) {
            return std::ranges::count(std::views::keys(kind.trains), skill) > 0;
        };
        const auto [least, most] = skills_.at(skill);
        return {least, std::ranges::any_of(rules.works, trainsIt)
                           ? std::max(most, 1.0 * rules.skills[skill].most / termUnit)
                           : most};
    }
    constexpr double largest = 1e12;
    if (part.op == Op::Leaf)
        return {-largest, largest};
    const auto [a, b] = rangeOf(formula, part.left);
    const auto [c, d] = rangeOf(formula, part.right);
    if (part.op == Op::Divide && c <= 0 && d >= 0)
        return {-largest, largest};
    const auto of = [&](double left, double right) {
        const auto thousandths = [](double number) { return std::llround(number * termUnit); };
        return 1.0 * static_cast<double>(calculated(part.op, thousandths(left), thousandths(right))) / termUnit;
    };
    return std::minmax({of(a, c), of(a, d), of(b, c), of(b, d)});
}

double Census::mostOf(TypeId building, std::shared_ptr<const Guard> WorkDef::*formula) const {
    const WorkId kind = building ? rules.types[building].work : WorkId();
    const Guard* given = kind ? (rules.works[kind].*formula).get() : nullptr;
    return given ? std::clamp<double>(rangeOf(*given, given->parts.size() - 1).second, 1.0 / limits::skillFactor,
                                      limits::skillFactor)
                 : 1;
}

bool Census::mayMove(TypeId from, TypeId to, GoodId good, bool isHauled) const {
    const auto ruleIn = [&](const StoreRules& all) { return all.empty() ? StoreRule() : all[good.index]; };
    return std::ranges::any_of(objects.at(to).stores, [&](const StoreRules& into) {
        return ruleIn(into).upTo > 0 && std::ranges::any_of(objects.at(from).stores, [&](const StoreRules& source) {
                   return !isHauled || ruleIn(source).priority == 0 || ruleIn(source).priority < ruleIn(into).priority;
               });
    });
}

void Census::apply(const Order& order) {
    const Fields fields(order.written, order.kind->params, rules);
    const std::string& kind = order.kind->name;
    if (kind == "place")
        return fields.has("object") ? add(readObject(fields.nested("object"))) : add(readAgent(fields.nested("agent")));
    if (kind == "set")
        return applySet(fields);
    if (kind == "paint") {
        const Pos at = *fields["at"].pos();
        const Rect area = Rect::spanning(at, fields["to"].pos().value_or(at));
        return addGlyphs(fields["tile"].text()[0], area.width() * area.height());
    }
    const bool isJob = kind == "assign";
    if (!isJob && !fields.has("state"))
        return;
    const std::string& target = fields[isJob ? "to" : "target"].text();
    std::vector<TypeId> types;
    for (auto [each, end] = typesOfId_.equal_range(target); each != end; ++each)
        types.push_back(each->second);
    if (const auto glyph = parseGlyphObjectName(rules, target); glyph || types.empty())
        types.push_back(glyph ? glyph->first : TypeId());
    const std::string& agent = fields["agent"].text();
    for (auto each = agents_.lower_bound(agent); each != agents_.upper_bound(agent + ",~"); ++each) {
        for (const TypeId type :
             each->first == agent || each->first.starts_with(agent + ',') ? types : std::vector<TypeId>()) {
            if (!isJob)
                each->second.tasks.insert({fields.state("state"), type, Task::Reason::Order});
            else if (type && rules.types[type].job && objects.contains(type))
                each->second.tasks.insert({rules.types[type].job->state, type});
        }
    }
}

void Census::applySet(const Fields& fields) {
    if (const auto agent = agents_.find(fields["agent"].text()); agent != agents_.end()) {
        agent->second.needOrders += fields.has("needs") ? 1 : 0;
        if (fields.record().has("schedule"))
            agent->second.schedules.push_back(fields.schedule("schedule"));
        for (const Member& kind : fields["work"].members())
            if (kind.value.integer() > 0)
                agent->second.kinds.insert(rules.works.find(kind.key));
        for (const Member& skill : fields["skills"].members())
            noteSkill(rules.skills.find(skill.key), skillLevelOf(skill.value));
    }
    std::set<TypeId> types;
    for (auto [each, end] = typesOfId_.equal_range(fields["object"].text()); each != end; ++each)
        types.insert(each->second);
    if (const auto glyph = parseGlyphObjectName(rules, fields["object"].text());
        glyph && objects.contains(glyph->first))
        types.insert(glyph->first);
    for (const TypeId type : types) {
        for (const GoodCount& given : fields.goodCounts("stock"))
            objects[type].stock[given.good] += given.count;
        // Orders may come in any sequence, so once one changes the rules, the most generous are assumed.
        if (fields.has("store"))
            objects[type].stores.insert(objects[type].stores.end(),
                                        {StoreRules(), StoreRules(rules.goods.size(), {.priority = limits::stock})});
        if (fields.record().has("capacity"))
            objects[type].capacity += fields["capacity"].number(INFINITY);
    }
}

const StateSteps& Census::stepsOf(const Task& task) const {
    const auto [known, isNew] = steps_.try_emplace({task.state, task.target});
    if (isNew)
        known->second = flow::stepsOf(rules, task.state, task.target);
    return known->second;
}

} // namespace reeve::flow
