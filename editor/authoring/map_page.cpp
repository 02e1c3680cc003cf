#include "core/edit/references.h"
#include "core/edit/things.h"
#include "core/scenario/format.h"
#include "core/scenario/reader.h"
#include "editor/authoring/palette.h"
#include "editor/authoring/things_form.h"
#include "editor/canvas/map_view.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QLabel>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

QString nextStep(const Value& root) {
    if (root["agents"].items().empty())
        return "Next: pick an agent in the palette, and click on the map.";
    if (root["objects"].items().empty())
        return "Next: pick a building in the palette, and click on the map.";
    if (root["orders"].items().empty() && root["goals"].items().empty() && !root["rules"].has("work"))
        return "Next: press S, and drag an agent onto a building to give it the job.";
    return "Select something on the map to change it here. F5 runs the colony.";
}

class MapPage : public Page {
public:
    explicit MapPage(const Desk& desk) : Page(desk), objects_(desk, false), agents_(desk, true) {
        scenario_->setObjectName("scenario form");
        whole_ =
            column({heading("Scenario"), scenario_, ground_,
                    row({size_, textButton("resize", "Resize…", [&desk] { desk.bench.action("resize")->trigger(); })}),
                    advice_, row({unfold_}), settings_},
                   -1, 0);
        unfold_->setCheckable(true);
        settings_->hide();
        left = {"Palette", scrolled(palette_)};
        centre = {"Map", nullptr};
        right = {"Properties", scrolled(column({area_, promote_, objects_.widget(), agents_.widget(), whole_}))};
        connect(&desk.map, &MapEditor::selectionChanged, this, [this] {
            if (document().isOpen())
                refresh();
        });
        connect(&desk.map, &MapEditor::renameRequested, this, &MapPage::rename);
        edits(*scenario_, {});
        edits(*ground_, {"map"});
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
        settings_->setMistakes(desk().checker.mistakesAt({"rules", "settings"}));
        if (std::exchange(shown_, document().root()) == document().root())
            return;
        advice_->setText(nextStep(document().root()));
        Params own;
        for (const char* key : {"name", "seed", "clock", "include"})
            own.push_back(*findParam(format::scenario(), key));
        scenario_->display(withNote(own), document().root(), Value::object({{"clock", Value::object()}}));
        ground_->display(without(*findParam(format::scenario(), "map")->fields, {"rows"}), document().root()["map"]);
        settings_->display(format::settings(), document().root()["rules"]["settings"],
                           document().scenario().inheritedRules()["settings"]);
    }

    Commands commands() override { return selectionCommands(desk().map); }

    bool reveal(const JsonPath& path) override {
        const bool listed = path.size() > 1 && (path[0].key == "objects" || path[0].key == "agents");
        const MapThing* thing =
            listed ? document().things().find(valueAt(document().root(), {path[0], path[1]})["id"].text()) : nullptr;
        desk().map.select(thing ? Selection{{}, {thing->id()}} : Selection());
        if (startsWith(path, {"rules", "settings"}) && !unfold_->isChecked())
            unfold_->click();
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
        content.relabel({.named = {K::Entity, {glyphObjectName(*type, tile)}, {}}, .to = id}, document().rules());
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
    ParamForm* ground_ = new ParamForm(names());
    ParamForm* settings_ = new ParamForm(names());
    QLabel* advice_ = hint();
    QToolButton* unfold_ =
        textButton("down", "Engine settings", [this] { settings_->setVisible(unfold_->isChecked()); });
    QWidget* whole_;
    Value shown_;
};

} // namespace

std::unique_ptr<Page> makeMapPage(const Desk& desk) {
    return std::make_unique<MapPage>(desk);
}

} // namespace reeve::editor
