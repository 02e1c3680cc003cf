#include "core/base/text.h"
#include "core/scenario/format.h"
#include "core/scenario/reader.h"
#include "editor/authoring/page.h"
#include "editor/authoring/palette.h"
#include "editor/authoring/prompts.h"
#include "editor/canvas/map_view.h"
#include "editor/document/jobs.h"
#include "editor/document/references.h"
#include "editor/document/things.h"
#include "editor/shell/words.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"

#include <QAction>
#include <QLabel>
#include <QToolButton>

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

/// The properties of the selected objects, or of the selected agents.
class ThingsForm {
public:
    ThingsForm(const Desk& desk, bool agents)
        : desk_(desk), agents_(agents), form_(new ParamForm([this](K kind) { return names(kind); })),
          widget_(column({title_, form_}, -1, 0)) {
        form_->setObjectName(agents ? "agent form" : "object form");
        QObject::connect(form_, &ParamForm::edited, form_,
                         [this](const std::string& key, const std::optional<Value>& value) {
                             change(key, value);
                             refresh();
                         });
    }

    void refresh() {
        const std::vector<const Thing*> things = selected();
        widget_->setVisible(!things.empty());
        if (things.empty())
            return;
        const Jobs jobs = jobsAtStart(document().root(), document().clock());
        Value::Array records;
        std::map<std::string, Value> types;
        for (const Thing* thing : things) {
            records.push_back(thing->record);
            if (const auto own = jobs.find(thing->id()); own != jobs.end())
                records.back().set("jobs", listOf(own->second));
            if (const auto [type, added] = types.try_emplace(thing->record["type"].text()); added)
                type->second = inheritedType(document().rules().written, type->first);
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

    void rename(const std::string& from, const std::string& to) {
        if (const std::string mistake = idMistake(to); !mistake.empty())
            return desk_.bench.notify(qt(mistake));
        const JsonPath path = document().things().find(from)->path();
        document().edit("Rename " + qt(from), [&](Value& root) {
            renameUses(root, document().rules(), {K::Entity, {from}, {}}, to);
            setAt(root, path / "id", to);
        });
        desk_.map.select({{}, {to}});
    }

    std::string idMistake(const std::string& id) const {
        const std::vector<std::string> taken = document().names(K::Entity);
        return id.empty() ? "Type a name." : std::ranges::count(taken, id) > 0 ? "That name is taken." : "";
    }

    QWidget* widget() const { return widget_; }

private:
    Document& document() const { return desk_.document; }

    std::vector<const Thing*> selected() const {
        std::vector<const Thing*> things;
        for (const std::string& id : desk_.map.selection().ids)
            if (const Thing* thing = document().things().find(id); thing && thing->isAgent == agents_)
                things.push_back(thing);
        return things;
    }

    std::vector<std::string> names(K kind) const {
        std::vector<std::string> all = document().names(kind);
        if (kind == K::Object || kind == K::Agent)
            std::erase_if(all, [&](const std::string& id) {
                const Thing* thing = document().things().find(id);
                return !thing || !(thing->isAgent || (thing->type && thing->type->job));
            });
        return all;
    }

    static std::vector<std::string> workersAt(const std::string& building, const Jobs& jobs) {
        std::vector<std::string> workers;
        for (const auto& [agent, buildings] : jobs)
            if (std::ranges::count(buildings, building) > 0)
                workers.push_back(agent);
        return workers;
    }

    Params paramsFor(const std::vector<const Thing*>& things) const {
        const auto any = [&](const auto& holds) { return std::ranges::any_of(things, holds); };
        std::set<std::string> hidden;
        if (things.size() > 1)
            hidden = {"id", "at", "route"};
        if (!any([](const Thing* thing) { return thing->radius() >= 0 || (thing->type && thing->type->job); }))
            hidden.insert("radius");
        if (!any([](const Thing* thing) { return thing->record.has("route") || (thing->type && thing->type->job); }))
            hidden.insert("route");
        if (!any([](const Thing* thing) {
                return thing->record.has("needs") || (thing->type && !thing->type->needs.empty());
            }))
            hidden.insert("needs");
        Params params = without(agents_ ? format::agent() : format::object(), hidden);
        if (agents_)
            params.push_back(Param("jobs", K::Object, "Where it works from the start, its first choice first.").list());
        else if (things.size() == 1 && things[0]->type && things[0]->type->job)
            params.push_back(Param("workers", K::Agent, "Who works here from the start.").list());
        return withNote(params);
    }

    Jobs changedJobs(const std::vector<const Thing*>& things, const Value& list) const {
        std::vector<std::string> wanted;
        for (const Value& name : list.items())
            if (!name.text().empty() && std::ranges::count(wanted, name.text()) == 0)
                wanted.push_back(name.text());
        Jobs jobs;
        if (agents_) {
            for (const Thing* agent : things)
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

    void change(const std::string& key, const std::optional<Value>& value) {
        const std::vector<const Thing*> things = selected();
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
            for (const Thing* thing : things)
                value ? setAt(root, thing->path() / key, *value) : removeAt(root, thing->path() / key);
        });
    }

    const Desk& desk_;
    bool agents_;
    QLabel* title_ = heading();
    ParamForm* form_;
    QWidget* widget_;
};

class MapPage : public Page {
public:
    explicit MapPage(const Desk& desk) : Page(desk), objects_(desk, false), agents_(desk, true) {
        scenario_->setObjectName("scenario form");
        whole_ =
            column({heading("Scenario"), scenario_,
                    row({size_, textButton("resize", "Resize…", [&desk] { desk.bench.action("resize")->trigger(); })}),
                    heading("Engine settings"), settings_},
                   -1, 0);
        left = {"Palette", scrolled(palette_)};
        centre = {"Map", nullptr};
        right = {"Properties", scrolled(column({area_, promote_, objects_.widget(), agents_.widget(), whole_}))};
        connect(&desk.map, &MapEditor::selectionChanged, this, [this] {
            if (document().isOpen())
                refresh();
        });
        connect(&desk.map, &MapEditor::renameRequested, this, &MapPage::rename);
        edits(*scenario_, {});
        edits(*settings_, {"rules", "settings"});
    }

    void refresh() override {
        palette_->refresh();
        const Selection& selection = desk().map.selection();
        objects_.refresh();
        agents_.refresh();
        const TypeDef* resource = selectedResource();
        promote_->setVisible(resource != nullptr);
        area_->setVisible(selection.area.has_value());
        if (const std::optional<Rect> area = selection.area)
            area_->setText(
                area->min == area->max
                    ? QString("%1 at %2, %3")
                          .arg(titleOf(glyphName(document(), document().tiles().at(area->min)).toStdString()))
                          .arg(area->min.x)
                          .arg(area->min.y)
                    : QString("%1 × %2 tiles").arg(area->width()).arg(area->height()));
        whole_->setVisible(selection.empty());
        if (!selection.empty())
            return;
        size_->setText(QString("%1 × %2 tiles").arg(document().tiles().width()).arg(document().tiles().height()));
        scenario_->setMistakes(desk().checker.mistakesAt({}));
        if (std::exchange(shown_, document().root()) == document().root())
            return;
        Params own;
        for (const char* key : {"name", "seed", "clock", "include"})
            own.push_back(*findParam(format::scenario(), key));
        scenario_->display(withNote(own), document().root(), Value::object({{"clock", Value::object()}}));
        settings_->display(format::settings(), document().root()["rules"]["settings"],
                           document().inheritedRules()["settings"]);
    }

    Commands commands() override { return selectionCommands(desk().map); }

    bool reveal(const JsonPath& path) override {
        const bool listed = path.size() > 1 && (path[0].key == "objects" || path[0].key == "agents");
        const Thing* thing =
            listed ? document().things().find(valueAt(document().root(), {path[0], path[1]})["id"].text()) : nullptr;
        desk().map.select(thing ? Selection{{}, {thing->id()}} : Selection());
        if (thing)
            desk().bench.map().reveal(MapView::centreOf(thing->area.min));
        return true;
    }

private:
    void edits(ParamForm& form, const JsonPath& path) {
        connect(&form, &ParamForm::edited, this,
                [this, path](const std::string& key, const std::optional<Value>& value) {
                    document().edit("Set " + spokenName(key), [&](Value& root) {
                        value ? setAt(root, path / key, *value) : removeAt(root, path / key);
                    });
                });
    }

    void rename() {
        if (desk().map.selection().ids.size() != 1)
            return;
        const std::string id = *desk().map.selection().ids.begin();
        const auto name = askName(right.widget, "Rename", id, false,
                                  [this](const std::string& to) { return objects_.idMistake(to); });
        if (name && document().things().find(id))
            objects_.rename(id, *name);
    }

    const TypeDef* selectedResource() const {
        const std::optional<Rect>& area = desk().map.selection().area;
        const bool one = area && area->min == area->max && document().tiles().contains(area->min);
        const TypeId type = one ? document().rules().typeOfGlyph(document().tiles().at(area->min)) : TypeId();
        return type ? &document().rules().types[type] : nullptr;
    }

    /// A glyph has nothing of its own, so a resource that is to differ becomes a listed object.
    void promote() {
        const TypeDef* type = selectedResource();
        if (!type)
            return;
        const Pos tile = desk().map.selection().area->min;
        MapEdit edit(document());
        edit.put({TileGrid::floor, {}}, tile);
        edit.put({0, type->name}, tile);
        Content content = std::move(edit).content();
        if (content.root["objects"] == document().root()["objects"])
            return;
        const std::string id = content.root["objects"].items().back()["id"].text();
        renameUses(content.root, document().rules(), {K::Entity, {glyphObjectName(*type, tile)}, {}}, id);
        document().commit("Make an object", content);
        desk().map.select({{}, {id}});
    }

    Palette* palette_ = new Palette(desk().map);
    ThingsForm objects_;
    ThingsForm agents_;
    QLabel* area_ = heading();
    QLabel* size_ = new QLabel;
    QToolButton* promote_ = textButton("edit", "Give it a name and stock of its own", [this] { promote(); });
    ParamForm* scenario_ = new ParamForm(names());
    ParamForm* settings_ = new ParamForm(names());
    QWidget* whole_;
    Value shown_;
};

} // namespace

std::unique_ptr<Page> makeMapPage(const Desk& desk) {
    return std::make_unique<MapPage>(desk);
}

} // namespace reeve::editor
