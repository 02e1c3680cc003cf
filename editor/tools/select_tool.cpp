#include "core/base/text.h"
#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "editor/canvas/map_view.h"
#include "editor/shell/workbench.h"
#include "editor/tools/tools.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace reeve::editor {
namespace {

Pos from(Pos origin, Pos to) {
    return {to.x - origin.x, to.y - origin.y};
}

QString named(const Selection& selection) {
    return selection.ids.size() == 1 && !selection.area ? qt(*selection.ids.begin()) : "selection";
}

Selection within(const Document& document, Rect box) {
    if (!overlap(box, document.tiles().bounds()))
        return {};
    Selection selection{box.clipped(document.tiles().bounds()), {}};
    document.things().forEachIn(box, [&](const MapThing& thing) { selection.ids.insert(thing.id()); });
    return selection;
}

void drawClip(QPainter& painter, const MapView& view, const Document& document, const Clip& clip, Pos by,
              const QString& obstacle) {
    constexpr int mostTiles = 40000;
    const Rect box{clip.bounds.min + by, clip.bounds.max + by};
    const Rect seen = box.clipped(view.viewport().area);
    if (clip.area && seen.width() * seen.height() < mostTiles)
        seen.forEach([&](Pos tile) {
            if (const char glyph = clip.glyphAt(from(by, tile)); glyph != TileGrid::floor)
                drawGhost(painter, view, document, {glyph, {}}, Rect::at(tile));
        });
    for (const bool agents : {false, true}) {
        for (Value record : agents ? clip.agents : clip.objects) {
            const Pos at = record["at"].pos().value_or(Pos()) + by;
            drawGhost(painter, view, document, {0, record["type"].text()}, Rect::at(at));
            record.set("at", at).erase("route");
            if (clip.objects.size() + clip.agents.size() == 1)
                drawReach(painter, view, document, MapThing(record, agents, 0, document.rules()), obstacle.isEmpty());
        }
    }
    drawFrame(painter, box, obstacle.isEmpty() ? theme::accent() : theme::bad());
    if (!obstacle.isEmpty())
        view.label(painter, {box.min.x + box.width() / 2.0, box.max.y + 1.15}, obstacle, theme::bad());
}

void paste(MapEditor& editor, const QString& step, const Clip& clip, Pos by) {
    MapEdit edit(editor.document());
    Selection pasted = edit.paste(clip, by);
    editor.apply(step, std::move(edit));
    editor.select(std::move(pasted));
}

class SelectTool : public EditTool {
public:
    using EditTool::EditTool;

    Qt::CursorShape cursor() const override { return Qt::ArrowCursor; }

    bool key(const QKeyEvent& event) override {
        const Pos by((event.key() == Qt::Key_Right) - (event.key() == Qt::Key_Left),
                     (event.key() == Qt::Key_Down) - (event.key() == Qt::Key_Up));
        if (editor().selection().empty() || dragging() || (by == Pos() && event.key() != Qt::Key_Escape))
            return false;
        by == Pos() ? editor().select({}) : moveThings(editor(), editor().selection(), by);
        return true;
    }

    void doubleClick(const MapInput& input) override {
        if (document().isOpen() && document().things().at(input.tile))
            emit editor().renameRequested();
    }

    void paint(QPainter& painter, const MapView& view) override {
        const bool moved = dragging() && hover()->tile != start_;
        drawSelection(painter, view, editor(), !moved || !carried_);
        if (!moved) {
            if (const MapThing* under =
                    hover() && document().isOpen() ? document().things().at(hover()->tile) : nullptr;
                under && !under->isAgent)
                view.label(painter,
                           {under->area.min.x + under->area.width() / 2.0, under->area.min.y - 22 / view.zoom()},
                           qt(under->id()));
        } else if (!carried_) {
            const Rect box = Rect::spanning(start_, hover()->tile);
            painter.fillRect(MapView::rectOf(box), theme::faded(theme::accent(), 0.15));
            drawFrame(painter, box, theme::accent());
        } else if (const MapThing* building = employer(hover()->tile)) {
            painter.setPen(MapView::pen(theme::good(), 3));
            painter.drawLine(MapView::centreOf(start_), MapView::rectOf(building->area).center());
            drawReach(painter, view, document(), *building, false);
            drawFrame(painter, building->area, theme::good());
            view.label(painter, {building->area.min.x + building->area.width() / 2.0, building->area.max.y + 1.15},
                       QString(adding(*hover()) ? "Add a job at %1" : "Assign to %1 (Shift adds a job)")
                           .arg(qt(building->id())));
        } else {
            const Pos by = from(start_, hover()->tile);
            drawClip(painter, view, document(), *carried_, by,
                     MapEdit(document()).obstacle(*carried_, by, editor().selection()));
        }
    }

protected:
    void begin(const MapInput& input) override {
        start_ = input.tile;
        carried_.reset();
        if (adding(input))
            return;
        if (!holds(input.tile) && document().things().at(input.tile))
            editor().select(at(input.tile));
        if (holds(input.tile))
            carried_ = Clip::of(document(), editor().selection());
    }

    void end(const MapInput& input) override {
        if (input.tile != start_ && carried_) {
            if (const MapThing* building = employer(input.tile))
                return editor().assign(editor().selection().ids, std::string(building->id()), adding(input));
            return moveThings(editor(), editor().selection(), from(start_, input.tile));
        }
        Selection chosen = input.tile == start_ ? at(start_) : within(document(), Rect::spanning(start_, input.tile));
        if (adding(input)) {
            std::set<std::string> ids = editor().selection().ids;
            for (const std::string& id : chosen.ids)
                if (!ids.insert(id).second && input.tile == start_)
                    ids.erase(id);
            chosen = {{}, ids};
        }
        editor().select(std::move(chosen));
    }

    void rightClick(const MapInput& input) override {
        if (!holds(input.tile))
            editor().select(at(input.tile));
        auto* menu = new QMenu(&editor().bench().map());
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const char* id : {"cut", "copy", "paste", "duplicate", "delete", "rename"})
            if (!editor().selection().empty() || id == std::string_view("paste"))
                menu->addAction(editor().bench().action(id));
        menu->addSeparator();
        menu->addAction("Paint with this", menu, [this, input] { editor().pick(input.tile); });
        menu->popup(input.global);
    }

private:
    static bool adding(const MapInput& input) { return input.modifiers & (Qt::ShiftModifier | Qt::ControlModifier); }

    bool holds(Pos tile) const {
        const Selection& selection = editor().selection();
        const MapThing* thing = document().things().at(tile);
        return (selection.area && selection.area->contains(tile)) || (thing && selection.ids.contains(thing->id()));
    }

    Selection at(Pos tile) const {
        if (const MapThing* thing = document().things().at(tile))
            return {{}, {thing->id()}};
        const bool plain = !document().tiles().contains(tile) || document().tiles().at(tile) == TileGrid::floor;
        return plain ? Selection() : Selection{Rect::at(tile), {}};
    }

    /// The building with a job that agents, and nothing else, are dragged onto.
    const MapThing* employer(Pos tile) const {
        const MapThing* building = nullptr;
        if (carried_->objects.empty() && !carried_->agents.empty())
            document().things().forEachIn(Rect::at(tile), [&](const MapThing& thing) {
                if (thing.type && thing.type->job)
                    building = &thing;
            });
        return building;
    }

    Pos start_;
    std::optional<Clip> carried_;
};

/// What is on the clipboard follows the pointer until it is put down.
class PasteTool : public EditTool {
public:
    using EditTool::EditTool;

    bool key(const QKeyEvent& event) override {
        if (event.key() == Qt::Key_Escape)
            editor().useTool("tool.select");
        return event.key() == Qt::Key_Escape;
    }

    void paint(QPainter& painter, const MapView& view) override {
        if (hover() && clip())
            drawClip(painter, view, document(), *clip_, offset(*hover()), obstacle(*hover()));
    }

protected:
    void begin(const MapInput&) override {}

    void end(const MapInput& input) override {
        if (clip() && !obstacle(input).isEmpty())
            return editor().bench().notify(QString("Not pasted: %1.").arg(obstacle(input)));
        if (clip_)
            paste(editor(), "Paste", *clip_, offset(input));
        if (!input.modifiers.testFlag(Qt::ShiftModifier))
            editor().useTool("tool.select");
    }

    void rightClick(const MapInput&) override { editor().useTool("tool.select"); }

private:
    const std::optional<Clip>& clip() {
        if (const QString text = QGuiApplication::clipboard()->text(); std::exchange(text_, text) != text)
            clip_ = Clip::parse(document(), text.toStdString());
        return clip_;
    }

    Pos offset(const MapInput& input) const {
        return from(clip_->bounds.min + Pos((clip_->bounds.width() - 1) / 2, (clip_->bounds.height() - 1) / 2),
                    input.tile);
    }

    QString obstacle(const MapInput& input) const { return MapEdit(document()).obstacle(*clip_, offset(input), {}); }

    QString text_;
    std::optional<Clip> clip_;
};

void removeSelection(MapEditor& editor) {
    MapEdit edit(editor.document());
    edit.erase(editor.selection());
    const QString what = named(editor.selection());
    if (!confirmRemoval(&editor.bench().map(),
                        editor.selection().area || editor.selection().ids.size() > 1 ? "The selection" : what,
                        edit.dependants(), {}))
        return;
    editor.apply("Delete " + what, std::move(edit));
    editor.select({});
}

/// Into the nearest free place beside, below, before or above it.
void duplicateSelection(MapEditor& editor) {
    const Document& document = editor.document();
    const Clip clip = Clip::of(document, editor.selection());
    for (int ring = 1; ring <= 8; ++ring) {
        for (const Pos way :
             {Pos(1, 0), Pos(0, 1), Pos(-1, 0), Pos(0, -1), Pos(1, 1), Pos(-1, 1), Pos(1, -1), Pos(-1, -1)}) {
            const Pos by(way.x * (clip.bounds.width() + ring - 1), way.y * (clip.bounds.height() + ring - 1));
            const bool fits =
                document.tiles().contains(clip.bounds.min + by) && document.tiles().contains(clip.bounds.max + by);
            if (fits && MapEdit(document).obstacle(clip, by, {}).isEmpty())
                return paste(editor, "Duplicate " + named(editor.selection()), clip, by);
        }
    }
    editor.bench().notify("There is no room for a copy nearby. Copy and paste it instead.");
}

} // namespace

void moveThings(MapEditor& editor, const Selection& selection, Pos by) {
    MapEdit edit(editor.document());
    if (const QString obstacle = edit.obstacle(Clip::of(editor.document(), selection), by, selection);
        !obstacle.isEmpty())
        return editor.bench().notify(QString("Not moved: %1.").arg(obstacle));
    Selection moved = edit.move(selection, by);
    editor.apply("Move " + named(selection), std::move(edit));
    editor.select(std::move(moved));
}

std::unique_ptr<EditTool> makeSelect(MapEditor& editor) {
    return std::make_unique<SelectTool>(editor);
}

std::unique_ptr<EditTool> makePaste(MapEditor& editor) {
    return std::make_unique<PasteTool>(editor);
}

Commands selectionCommands(MapEditor& editor) {
    Commands commands;
    commands.selectAll = [&editor] {
        editor.useTool("tool.select");
        editor.select(within(editor.document(), editor.document().tiles().bounds()));
    };
    commands.paste = [&editor] {
        const bool any = Clip::parse(editor.document(), QGuiApplication::clipboard()->text().toStdString()).has_value();
        editor.bench().notify(any ? "Click to put it down; Shift+click puts down several. Escape cancels."
                                  : "The clipboard holds no piece of a map.");
        if (any)
            editor.useTool("tool.paste");
    };
    if (editor.selection().empty())
        return commands;
    commands.copy = [&editor] {
        QGuiApplication::clipboard()->setText(qt(Clip::copied(editor.document(), editor.selection()).text()));
    };
    commands.cut = [&editor, copy = commands.copy] {
        copy();
        MapEdit edit(editor.document());
        edit.erase(editor.selection());
        const bool used = !edit.dependants().empty();
        editor.apply("Cut " + named(editor.selection()), std::move(edit));
        editor.select({});
        if (used)
            editor.bench().notify("Cut, with the jobs, orders and expectations that name it. Paste brings them back.");
    };
    commands.remove = [&editor] { removeSelection(editor); };
    commands.duplicate = [&editor] { duplicateSelection(editor); };
    if (editor.selection().ids.size() == 1)
        commands.rename = [&editor] { emit editor.renameRequested(); };
    return commands;
}

} // namespace reeve::editor
