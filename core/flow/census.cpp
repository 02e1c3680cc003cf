#include "core/flow/census.h"

#include "core/scenario/format.h"
#include "core/scenario/plans.h"
#include "core/scenario/reader.h"
#include "core/scenario/registry.h"

#include <cmath>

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
         id = rules.types[id].recipe ? rules.types[id].recipe->becomes : TypeId()) {
        const TypeDef& type = rules.types[id];
        const bool isOwn = id == spec.type;
        Objects& kind = objects[id];
        kind.count += count;
        const int capacity = isOwn ? spec.capacity : type.capacity;
        kind.capacity += capacity < 0 ? INFINITY : 1.0 * capacity * count;
        for (const GoodCount& held : isOwn ? spec.stock : type.stock)
            kind.stock[held.good] += 1.0 * held.count * count;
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
