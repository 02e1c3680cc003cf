#include "editor/authoring/things_form.h"

#include "core/base/text.h"
#include "core/base/to_front.h"
#include "core/edit/references.h"
#include "core/edit/things.h"
#include "core/scenario/format.h"
#include "core/scenario/merge.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"
#include "editor/widgets/words.h"

#include <QLabel>

namespace reeve::editor {
namespace {

using K = ParamKind;

/// The keys that all the records have alike, and the names of those in which they differ.
std::pair<Value, std::set<std::string>> common(const Value::Array& records) {
    Value shared = records.front();
    std::set<std::string> mixed;
    for (const Value& record : records) {
        for (const Member& member : record.members())
            if (!shared.has(member.key) || shared[member.key] != member.value)
                mixed.insert(member.key);
        for (const Member& member : shared.members())
            if (!record.has(member.key))
                mixed.insert(member.key);
    }
    for (const std::string& key : mixed)
        shared.erase(key);
    return {shared, mixed};
}

Value listOf(const std::vector<std::string>& names) {
    return Value::Array(names.begin(), names.end());
}

std::vector<std::string> workersAt(const std::string& building, const Jobs& jobs) {
    std::vector<std::string> workers;
    for (const auto& [agent, buildings] : jobs)
        if (std::ranges::count(buildings, building) > 0)
            workers.push_back(agent);
    return workers;
}

/// The goods that the rules look for in objects of this type.
std::set<std::string> goodsKeptIn(const Rules& rules, const std::string& typeName) {
    const Value type = Inheritance(rules.written["types"]).recordOf(typeName);
    Value::Array known = itemsOf(type["tags"]);
    known.emplace_back(typeName);
    std::set<std::string> goods;
    const auto add = [&](const Value& names) {
        for (const Value& name : itemsOf(names))
            goods.insert(name.text());
    };
    add(type["offers"]);
    for (const Member& state : rules.written["states"].members())
        for (const Member& node : state.value["nodes"].members())
            if (const Value::Array wanted = itemsOf(node.value["type"]);
                std::ranges::find_first_of(wanted, known) != wanted.end())
                add(node.value["holding"]);
    return goods;
}

} // namespace

ThingsForm::ThingsForm(const Desk& desk, bool agents)
    : desk_(desk), agents_(agents), form_(new ParamForm([this](K kind) { return names(kind); })),
      widget_(column({title_, form_}, -1, 0)) {
    form_->setObjectName(agents ? "agent form" : "object form");
    QObject::connect(form_, &ParamForm::edited, form_,
                     [this](const std::string& key, const std::optional<Value>& value) {
                         change(key, value);
                         refresh();
                     });
}

void ThingsForm::refresh() {
    const std::vector<const MapThing*> things = selected();
    widget_->setVisible(!things.empty());
    if (things.empty())
        return;
    const Jobs jobs = jobsAtStart(document().root(), document().clock());
    Value::Array records;
    std::map<std::string, Value> types;
    for (const MapThing* thing : things) {
        records.push_back(thing->record);
        if (const auto own = jobs.find(thing->id()); own != jobs.end())
            records.back().set("jobs", listOf(own->second));
        if (const auto [type, added] = types.try_emplace(thing->record["type"].text()); added)
            type->second = Inheritance(document().rules().written["types"]).recordOf(type->first);
    }
    if (const std::vector<std::string> workers = workersAt(things[0]->id(), jobs); !workers.empty())
        records[0].set("workers", listOf(workers));
    Value::Array typeRecords;
    for (const auto& [name, type] : types)
        typeRecords.push_back(type);
    Value inherited = common(typeRecords).first;
    inherited.erase("needs");
    inherited.erase("note");
    const auto [record, mixed] = common(records);
    title_->setText(things.size() == 1 ? qt(things[0]->id())
                                       : qt(counted(std::ssize(things), agents_ ? "agent" : "object")));
    form_->display(paramsFor(things), record, inherited, mixed);
    form_->setMistakes(things.size() == 1 ? desk_.checker.mistakesAt(things[0]->path())
                                          : std::map<std::string, QString>());
}

void ThingsForm::rename(const std::string& from, const std::string& to) {
    if (const std::string mistake = idMistake(to); !mistake.empty())
        return desk_.bench.notify(qt(mistake));
    const JsonPath path = document().things().find(from)->path();
    document().rename("Rename " + qt(from), {K::Entity, {from}, {}}, to, [&](Value& root) {
        renameUses(root, document().rules(), {K::Entity, {from}, {}}, to);
        setAt(root, path / "id", to);
    });
    desk_.map.select({{}, {to}});
}

std::string ThingsForm::idMistake(const std::string& id) const {
    const std::vector<std::string> taken = document().names(K::Entity);
    return id.empty() ? "Type a name." : std::ranges::count(taken, id) > 0 ? "That name is taken." : "";
}

std::vector<const MapThing*> ThingsForm::selected() const {
    std::vector<const MapThing*> things;
    for (const std::string& id : desk_.map.selection().ids)
        if (const MapThing* thing = document().things().find(id); thing && thing->isAgent == agents_)
            things.push_back(thing);
    return things;
}

std::vector<std::string> ThingsForm::names(K kind) const {
    std::vector<std::string> all = document().names(kind);
    if (kind == K::Object || kind == K::Agent)
        std::erase_if(all, [&](const std::string& id) {
            const MapThing* thing = document().things().find(id);
            return !thing || !(thing->isAgent || (thing->type && thing->type->job));
        });
    // The first is what Add proposes.
    if (const std::vector<const MapThing*> things = selected(); kind == K::Good && !things.empty()) {
        const std::set<std::string> kept = goodsKeptIn(document().rules(), things[0]->record["type"].text());
        moveToFront(all, [&](const std::string& good) { return kept.contains(good); });
    }
    return all;
}

Params ThingsForm::paramsFor(const std::vector<const MapThing*>& things) const {
    const auto any = [&](const auto& holds) { return std::ranges::any_of(things, holds); };
    std::set<std::string> hidden;
    if (things.size() > 1)
        hidden = {"id", "at", "route"};
    if (!any([](const MapThing* thing) { return thing->radius() >= 0 || (thing->type && thing->type->job); }))
        hidden.insert("radius");
    if (!any([](const MapThing* thing) {
            return thing->record.has("route") || (thing->type && thing->type->job && !thing->type->job->from);
        }))
        hidden.insert("route");
    if (!any([](const MapThing* thing) {
            return thing->record.has("needs") || (thing->type && !thing->type->needs.empty());
        }))
        hidden.insert("needs");
    const auto hideUnless = [&](const char* key, const auto& applies) {
        if (!any([&](const MapThing* thing) {
                return thing->record.has(key) || (thing->type && applies(*thing->type));
            }))
            hidden.insert(key);
    };
    const Rules& rules = document().rules();
    hideUnless("skills", [&](const TypeDef&) { return rules.skills.size() > 0; });
    hideUnless("work", [&](const TypeDef&) { return rules.works.size() > 0; });
    hideUnless("locked", [](const TypeDef& type) { return !type.blocks; });
    hideUnless("store", [](const TypeDef& type) { return !type.isResource() && type.users == 0; });
    Params params = without(agents_ ? format::agent() : format::object(), hidden);
    if (agents_)
        params.push_back(Param("jobs", K::Object, "Where it works from the start, its first choice first.").list());
    else if (things.size() == 1 && things[0]->type && things[0]->type->job)
        params.push_back(Param("workers", K::Agent, "Who works here from the start.").list());
    return withNote(params);
}

Jobs ThingsForm::changedJobs(const std::vector<const MapThing*>& things, const Value& list) const {
    std::vector<std::string> wanted;
    for (const Value& name : list.items())
        if (!name.text().empty() && std::ranges::count(wanted, name.text()) == 0)
            wanted.push_back(name.text());
    Jobs jobs;
    if (agents_) {
        for (const MapThing* agent : things)
            jobs[agent->id()] = wanted;
        return jobs;
    }
    const std::string& building = things[0]->id();
    Jobs all = jobsAtStart(document().root(), document().clock());
    for (const std::string& worker : workersAt(building, all))
        if (std::erase(wanted, worker) == 0)
            std::erase(jobs[worker] = all[worker], building);
    for (const std::string& worker : wanted)
        (jobs[worker] = all[worker]).push_back(building);
    return jobs;
}

void ThingsForm::change(const std::string& key, const std::optional<Value>& value) {
    const std::vector<const MapThing*> things = selected();
    const Value given = value.value_or(Value());
    if (things.empty())
        return;
    if (key == "id")
        return rename(std::string(things[0]->id()), given.text());
    if (key == "at" && given.pos() && things[0]->record["at"].pos())
        return moveThings(desk_.map, {{}, {things[0]->id()}},
                          *given.pos() + Pos(-things[0]->area.min.x, -things[0]->area.min.y));
    document().edit("Set " + spokenName(key), [&](Value& root) {
        if (key == "jobs" || key == "workers")
            return setJobs(root, document().clock(), changedJobs(things, given));
        for (const MapThing* thing : things)
            value ? setAt(root, thing->path() / key, *value) : removeAt(root, thing->path() / key);
    });
}

} // namespace reeve::editor
