#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/tools/shapes.h"
#include "editor/tools/tools.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QKeyEvent>
#include <QPainter>

namespace reeve::editor {
namespace {

bool shifted(const MapInput& input) {
    return input.modifiers.testFlag(Qt::ShiftModifier);
}

QPointF below(Rect area) {
    return {area.min.x + area.width() / 2.0, area.max.y + 1.15};
}

class PaintTool : public EditTool {
public:
    using EditTool::EditTool;

    void paint(QPainter& painter, const MapView& view) override {
        drawSelection(painter, view, editor(), false);
        if (hover() && document().isOpen())
            preview(painter, view, *hover());
    }

protected:
    virtual void preview(QPainter& painter, const MapView& view, const MapInput& input) {
        previewSwatch(painter, view, Rect::at(input.tile));
    }

    const Swatch& swatch() const { return editor().swatch(); }

    QString step() const {
        return swatch().glyph != 0 ? "Paint " + glyphName(document(), swatch().glyph)
                                   : "Place " + spokenName(swatch().type);
    }

    void previewSwatch(QPainter& painter, const MapView& view, Rect area) {
        if (!overlap(area, document().tiles().bounds()))
            return;
        const Rules& rules = document().rules();
        const TypeId type = swatch().glyph == 0 ? rules.types.find(swatch().type) : TypeId();
        if (!type) {
            drawGhost(painter, view, document(), swatch(), area);
            return drawFrame(painter, area, theme::accent());
        }
        // Over one of its own kind, such as the one just placed, there is nothing to warn of.
        if (const MapThing* under = document().things().at(area.min); under && under->type == &rules.types[type])
            return drawReach(painter, view, document(), *under);
        const MapThing thing(Value::object({{"type", swatch().type}, {"at", area.min}}), rules.types[type].isAgent, 0,
                             rules);
        const QString obstacle = MapEdit(document()).obstacle(swatch(), area.min);
        drawGhost(painter, view, document(), swatch(), area);
        drawFrame(painter, thing.area, obstacle.isEmpty() ? theme::accent() : theme::bad());
        drawReach(painter, view, document(), thing, obstacle.isEmpty());
        if (!obstacle.isEmpty())
            view.label(painter, below(thing.area), obstacle, theme::bad());
    }
};

/// Paints or erases along the pointer's way, as one step of undo.
class Brush : public PaintTool {
public:
    Brush(MapEditor& editor, bool erases) : PaintTool(editor), erases_(erases) {}

protected:
    void begin(const MapInput& input) override {
        gesture_ = document().beginGesture();
        if (!shifted(input))
            last_.reset();
        stroke(input.tile, true);
    }

    void drag(const MapInput& input) override { stroke(input.tile, false); }
    void abort() override { document().abandon(gesture_); }

    void preview(QPainter& painter, const MapView& view, const MapInput& input) override {
        if (shifted(input) && last_ && !dragging()) {
            painter.setPen(MapView::pen(theme::accent(), 2, Qt::DashLine));
            painter.drawLine(MapView::centreOf(*last_), MapView::centreOf(input.tile));
        }
        if (!erases_)
            previewSwatch(painter, view, tip(input.tile));
        else if (input.onMap)
            drawFrame(painter, tip(input.tile), theme::bad());
    }

private:
    Rect tip(Pos tile) const {
        const int size = erases_ || swatch().glyph != 0 ? editor().brushSize() : 1;
        return Rect::sized(tile + Pos(-(size - 1) / 2, -(size - 1) / 2), size, size);
    }

    void stroke(Pos to, bool withFirst) {
        MapEdit edit(document());
        const Pos from = last_.value_or(to);
        traceLine(from, to, [&](Pos centre) {
            if (withFirst || centre != from)
                tip(centre).forEach([&](Pos tile) { erases_ ? edit.erase(tile) : edit.put(swatch(), tile); });
        });
        last_ = to;
        editor().apply(erases_ ? "Erase" : step(), std::move(edit), gesture_);
    }

    bool erases_;
    Document::Gesture gesture_ = Document::Gesture::None;
    std::optional<Pos> last_;
};

/// Shows a shape while it is dragged out, and paints it when the button is let go.
class ShapeTool : public PaintTool {
public:
    enum class Shape { Line, Outline, Block };
    ShapeTool(MapEditor& editor, Shape shape) : PaintTool(editor), shape_(shape) {}

protected:
    void begin(const MapInput& input) override { from_ = input.tile; }

    void end(const MapInput& input) override {
        MapEdit edit(document());
        forEachPart(input, [&](Rect part) {
            part.clipped(document().tiles().bounds()).forEach([&](Pos tile) { edit.put(swatch(), tile); });
        });
        editor().apply(step(), std::move(edit));
    }

    void preview(QPainter& painter, const MapView& view, const MapInput& input) override {
        if (!dragging())
            return PaintTool::preview(painter, view, input);
        forEachPart(input, [&](Rect part) { drawGhost(painter, view, document(), swatch(), part); });
        const Rect box = Rect::spanning(from_, farEnd(input));
        if (shape_ != Shape::Line)
            drawFrame(painter, box, theme::accent());
        view.label(painter, below(Rect::at(input.tile)),
                   shape_ == Shape::Line ? QString::number(std::max(box.width(), box.height()))
                                         : QString("%1 × %2").arg(box.width()).arg(box.height()));
    }

private:
    Pos farEnd(const MapInput& input) const {
        if (!shifted(input))
            return input.tile;
        const Pos span(input.tile.x - from_.x, input.tile.y - from_.y);
        const int side = std::max(std::abs(span.x), std::abs(span.y));
        const auto along = [&](int part) {
            return shape_ == Shape::Line && 2 * std::abs(part) < side ? 0 : part < 0 ? -side : side;
        };
        return from_ + Pos(along(span.x), along(span.y));
    }

    void forEachPart(const MapInput& input, FunctionRef<void(Rect)> visit) const {
        const Rect box = Rect::spanning(from_, farEnd(input));
        if (shape_ == Shape::Line)
            return traceLine(from_, farEnd(input), [&](Pos tile) { visit(Rect::at(tile)); });
        if (shape_ == Shape::Block || std::min(box.width(), box.height()) <= 2)
            return visit(box);
        for (const int y : {box.min.y, box.max.y})
            visit({{box.min.x, y}, {box.max.x, y}});
        for (const int x : {box.min.x, box.max.x})
            visit({{x, box.min.y + 1}, {x, box.max.y - 1}});
    }

    Shape shape_;
    Pos from_;
};

class Fill : public PaintTool {
public:
    using PaintTool::PaintTool;

protected:
    void begin(const MapInput& input) override {
        const std::optional<Rect> selected = editor().selection().area;
        const Rect limit = selected && selected->contains(input.tile) ? *selected : document().tiles().bounds();
        MapEdit edit(document());
        traceRegion(document().tiles(), input.tile, limit, [&](Pos tile) { edit.put(swatch(), tile); });
        editor().apply(step(), std::move(edit));
    }
};

class Picker : public PaintTool {
public:
    using PaintTool::PaintTool;

protected:
    void begin(const MapInput&) override {}
    void end(const MapInput& input) override { editor().pick(input.tile); }

    void preview(QPainter& painter, const MapView&, const MapInput& input) override {
        if (input.onMap)
            drawFrame(painter, Rect::at(input.tile), theme::accent());
    }
};

class TileAsker : public Picker {
public:
    using Picker::Picker;

    void paint(QPainter& painter, const MapView& view) override {
        Picker::paint(painter, view);
        view.label(painter, view.toTile({view.width() / 2.0, 8}), "Click a tile. Escape cancels.", theme::accent());
    }

    bool key(const QKeyEvent& event) override {
        if (event.key() == Qt::Key_Escape)
            editor().answerTile({});
        return event.key() == Qt::Key_Escape;
    }

protected:
    void end(const MapInput& input) override {
        if (input.onMap)
            editor().answerTile(input.tile);
    }

    void rightClick(const MapInput&) override { editor().answerTile({}); }
};

} // namespace

std::unique_ptr<EditTool> makeTileAsker(MapEditor& editor) {
    return std::make_unique<TileAsker>(editor);
}

std::unique_ptr<EditTool> makeBrush(MapEditor& editor) {
    return std::make_unique<Brush>(editor, false);
}

std::unique_ptr<EditTool> makeEraser(MapEditor& editor) {
    return std::make_unique<Brush>(editor, true);
}

std::unique_ptr<EditTool> makeLine(MapEditor& editor) {
    return std::make_unique<ShapeTool>(editor, ShapeTool::Shape::Line);
}

std::unique_ptr<EditTool> makeOutline(MapEditor& editor) {
    return std::make_unique<ShapeTool>(editor, ShapeTool::Shape::Outline);
}

std::unique_ptr<EditTool> makeBlock(MapEditor& editor) {
    return std::make_unique<ShapeTool>(editor, ShapeTool::Shape::Block);
}

std::unique_ptr<EditTool> makeFill(MapEditor& editor) {
    return std::make_unique<Fill>(editor);
}

std::unique_ptr<EditTool> makePicker(MapEditor& editor) {
    return std::make_unique<Picker>(editor);
}

} // namespace reeve::editor
