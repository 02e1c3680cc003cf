#include "editor/tools/map_editor.h"

#include "core/base/text.h"
#include "core/edit/jobs.h"
#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "core/source/describe_rules.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"
#include "editor/widgets/words.h"

#include <QActionGroup>

namespace reeve::editor {
namespace {

struct ToolEntry {
    const char* id;
    const char* text;
    const char* key;
    const char* icon;
    std::unique_ptr<EditTool> (*make)(MapEditor&);
    bool paints;
    const char* hint;
};

constexpr std::array toolEntries{
    ToolEntry{"tool.select", "Select and move", "S", "select", makeSelect, false,
              "Click or drag a box to select, Shift adds. Drag an agent onto a building to assign it."},
    ToolEntry{"tool.brush", "Brush", "B", "brush", makeBrush, true,
              "Shift+click draws a line from the last tile. Right click picks. [ and ] change the size."},
    ToolEntry{"tool.eraser", "Eraser", "E", "eraser", makeEraser, false,
              "Takes away objects and agents, or else the tile."},
    ToolEntry{"tool.line", "Line", "L", "line", makeLine, true, "Drag from end to end. Shift keeps it straight."},
    ToolEntry{"tool.outline", "Rectangle", "P", "rectangle", makeOutline, true,
              "Drag from corner to corner. Shift keeps it square."},
    ToolEntry{"tool.block", "Filled rectangle", "Shift+P", "block", makeBlock, true,
              "Drag from corner to corner. Shift keeps it square."},
    ToolEntry{"tool.fill", "Fill", "F", "fill", makeFill, true,
              "Fills the joined tiles that are alike, within the selection if there is one."},
    ToolEntry{"tool.picker", "Picker", "I", "picker", makePicker, false, "Click to take up what is there."},
};

bool paints(const QString& tool) {
    return std::ranges::any_of(toolEntries, [&](const ToolEntry& entry) { return entry.paints && tool == entry.id; });
}

std::vector<Amount> amountsOf(const Value& table) {
    std::vector<Amount> amounts;
    for (const Member& good : table.members())
        if (good.value.number() > 0)
            amounts.push_back({good.key, good.value.number()});
    return amounts;
}

Scene sceneOf(const Document& document, Viewport view) {
    const TileGrid& tiles = document.tiles();
    Scene scene{.width = tiles.width(), .height = tiles.height()};
    std::array<const TypeDef*, 256> resources{};
    for (const TypeDef& type : document.rules().types)
        resources[static_cast<unsigned char>(type.glyph)] = &type;
    view = clipped(view, {tiles.width(), tiles.height()});
    scene.terrain = Layer<char>::sampled(view, [&](Pos tile) {
        const char glyph = tiles.at(tile);
        if (terrainOfGlyph(glyph))
            return glyph;
        const TypeDef* type = resources[static_cast<unsigned char>(glyph)];
        scene.objects.push_back({.type = type ? type->name : "?", .area = Rect::at(tile)});
        return TileGrid::floor;
    });
    document.things().forEachIn(view.area, [&](const MapThing& thing) {
        const std::string& type = thing.type ? thing.type->name : thing.record["type"].text();
        if (thing.isAgent)
            scene.agents.push_back({.id = thing.id(),
                                    .type = type,
                                    .at = thing.area.min,
                                    .carrying = amountsOf(thing.record["carrying"])});
        else
            scene.objects.push_back(
                {.id = thing.id(), .type = type, .area = thing.area, .stock = amountsOf(thing.record["stock"])});
    });
    return scene;
}

} // namespace

Document& EditTool::document() const {
    return editor_.document();
}

bool EditTool::dragging() const {
    return dragRevision_ == document().revision();
}

void EditTool::press(const MapInput& input) {
    hover_ = input;
    if (!document().isOpen())
        return;
    if (input.button == Qt::LeftButton) {
        begin(input);
        dragRevision_ = document().revision();
    } else if (input.button == Qt::RightButton && dragging()) {
        cancel();
    } else if (input.button == Qt::RightButton) {
        rightClick(input);
    }
    editor_.bench().map().update();
}

void EditTool::move(const MapInput& input) {
    const bool same = hover_ && hover_->tile == input.tile && hover_->modifiers == input.modifiers;
    hover_ = input;
    if (same)
        return;
    if (dragging()) {
        drag(input);
        dragRevision_ = document().revision();
    }
    editor_.bench().map().update();
}

void EditTool::release(const MapInput& input) {
    if (input.button != Qt::LeftButton)
        return;
    move(input);
    if (std::exchange(dragRevision_, std::nullopt) == document().revision())
        end(input);
    editor_.bench().map().update();
}

void EditTool::leave() {
    if (!dragging())
        hover_.reset();
    editor_.bench().map().update();
}

void EditTool::cancel() {
    if (std::exchange(dragRevision_, std::nullopt) == document().revision())
        abort();
    editor_.bench().map().update();
}

void EditTool::rightClick(const MapInput& input) {
    editor_.pick(input.tile);
}

MapEditor::MapEditor(Workbench& bench, Document& document) : QObject(&bench), bench_(bench), document_(document) {
    addTools();
    bench.setMapFeed(Mode::Edit, [this](const Viewport& view) { return picture(view); });
    connect(&document, &Document::opened, this, [this] {
        select({});
        useTool("tool.select");
    });
    connect(&document, &Document::changed, this, [this] {
        forgetWhatIsGone();
        bench_.map().update();
    });
    useTool("tool.select");
}

MapEditor::~MapEditor() = default;

void MapEditor::addTools() {
    auto* group = new QActionGroup(this);
    int order = 600;
    for (const ToolEntry& entry : toolEntries) {
        tools_[entry.id] = entry.make(*this);
        QAction* action = bench_.addAction(
            {entry.id, entry.text, Menu::Edit, order++, QKeySequence(entry.key), entry.icon, Modes::Edit, true},
            [this, &entry] {
                useTool(entry.id);
                bench_.notify(entry.hint);
            });
        action->setCheckable(true);
        group->addAction(action);
    }
    tools_["tool.paste"] = makePaste(*this);
    tools_["tool.ask"] = makeTileAsker(*this);
    bench_.addAction({"brush.larger", "Larger brush", Menu::None, 0, Qt::Key_BracketRight, {}, Modes::Edit},
                     [this] { setBrushSize(brushSize_ + 1); });
    bench_.addAction({"brush.smaller", "Smaller brush", Menu::None, 0, Qt::Key_BracketLeft, {}, Modes::Edit},
                     [this] { setBrushSize(brushSize_ - 1); });
}

void MapEditor::useTool(const QString& id) {
    answerTile({});
    tool_ = id;
    if (QAction* action = bench_.action(id))
        action->setChecked(true);
    tools_.at(id)->leave();
    bench_.setMapTool(Mode::Edit, tools_.at(id).get());
    emit handChanged();
}

void MapEditor::choose(const Swatch& swatch) {
    swatch_ = swatch;
    if (!paints(tool_))
        useTool("tool.brush");
    bench_.map().update();
    emit handChanged();
}

void MapEditor::pick(Pos tile) {
    if (const MapThing* thing = document_.things().at(tile); thing && thing->type)
        choose({0, thing->type->name});
    else if (document_.tiles().contains(tile))
        choose({document_.tiles().at(tile), {}});
}

std::string MapEditor::placing() const {
    return paints(tool_) && !asking() ? swatch_.type : "";
}

void MapEditor::askTile(std::function<void(Pos)> answer) {
    answer_ = std::move(answer);
    tools_.at("tool.ask")->leave();
    bench_.setMapTool(Mode::Edit, tools_.at("tool.ask").get());
    emit askingChanged();
}

void MapEditor::answerTile(std::optional<Pos> tile) {
    const std::function<void(Pos)> answer = std::exchange(answer_, nullptr);
    if (!answer)
        return;
    bench_.setMapTool(Mode::Edit, tools_.at(tool_).get());
    if (tile)
        answer(*tile);
    emit askingChanged();
}

void MapEditor::setBrushSize(int tiles) {
    brushSize_ = std::clamp(tiles, 1, largestBrush);
    bench_.map().update();
    emit handChanged();
}

void MapEditor::select(Selection selection) {
    if (selection == selection_)
        return;
    selection_ = std::move(selection);
    bench_.map().update();
    emit selectionChanged();
}

void MapEditor::forgetWhatIsGone() {
    Selection kept = selection_;
    std::erase_if(kept.ids, [&](const std::string& id) { return !document_.things().find(id); });
    if (kept.area) {
        // After an undo, the things of a moved area may have left it.
        const auto strayed = [&](const std::string& id) {
            return !overlap(document_.things().find(id)->area, *kept.area);
        };
        if (kept.area->clipped(document_.tiles().bounds()) != *kept.area || std::ranges::any_of(kept.ids, strayed))
            kept.area.reset();
    }
    select(std::move(kept));
}

void MapEditor::apply(const QString& step, MapEdit edit, Document::Gesture gesture) {
    if (const std::vector<std::string> gone = edit.dependants(); !gone.empty())
        bench_.notify(tr("Also removed what used it: %1.").arg(qt(listedFirst(gone, 4, gone.size()))));
    if (edit.overflowed())
        bench_.notify(tr("That is too many to place at once, so some were left out."));
    const std::set<std::string> placed = edit.placed();
    // What was just placed is what one wants to name or set up next.
    if (document_.commit(step, std::move(edit).content(), gesture) && !placed.empty())
        select({{}, placed});
}

void MapEditor::assign(const std::set<std::string>& agents, const std::string& building, bool add) {
    Jobs old = jobsAtStart(document_.root(), document_.clock());
    Jobs jobs;
    for (const std::string& agent : agents) {
        std::vector<std::string>& own = jobs[agent] = add ? old[agent] : std::vector<std::string>();
        if (std::ranges::find(own, building) == own.end())
            own.push_back(building);
    }
    const QString who = qt(agents.size() == 1 ? *agents.begin() : counted(std::ssize(agents), "agent"));
    document_.edit(tr("Assign %1").arg(who), [&](Value& root) { setJobs(root, document_.clock(), jobs); });
    bench_.notify(tr("Assigned %1 to %2.").arg(who, qt(building)));
}

MapPicture MapEditor::picture(const Viewport& view) {
    if (!document_.isOpen())
        return {};
    if (std::exchange(looksFrom_, document_.rules().written) != document_.rules().written)
        looks_ = looksOf(document_.rules());
    looks_.ground = foldedName(document_.root()["map"]["ground"].text());
    return {std::make_shared<const Scene>(sceneOf(document_, view)), &looks_};
}

} // namespace reeve::editor
