#include "core/source/run_source.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/canvas/scene_painter.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QMainWindow>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

namespace reeve::editor {
namespace {

using Values = Layer<std::uint16_t>;

/// How one value of a layer is drawn. Hatching tells the bad apart without colour.
struct Shade {
    QColor colour = Qt::transparent;
    bool hatched = false;
};

Shade shadeOf(MapLayer kind, std::uint16_t value, int greatest) {
    if (value == 0)
        return {kind == MapLayer::Reach ? QColor(20, 20, 30, 125) : QColor(Qt::transparent)};
    // A moment on a tile must not look like a hot spot just because there is none yet.
    const double heat = std::log1p(value) / std::log1p(std::max(10 * ticksPerMinute, greatest));
    switch (kind) {
    case MapLayer::Rooms:
        if (value & airless)
            return {QColor(25, 25, 70, 150), true};
        return {value == 1 ? QColor(Qt::transparent) : theme::faded(theme::series(value), 0.4)};
    case MapLayer::Danger:
        return {QColor(255, 20, 50, 115), true};
    case MapLayer::Reach:
        return value == 1 ? Shade{} : Shade{QColor(240, 150, 20, 95), true};
    case MapLayer::Traffic:
        return {theme::faded(theme::isDark() ? QColor(205, 160, 255) : QColor(95, 45, 205), 0.1 + 0.65 * heat * heat)};
    case MapLayer::IdleHeat:
        return {theme::faded(QColor(240, 70, 0), 0.2 + 0.7 * heat * heat)};
    }
    return {};
}

QBrush hatching(const MapView& map, const QColor& colour) {
    QBrush brush(colour, Qt::BDiagPattern);
    brush.setTransform(QTransform::fromScale(1 / map.zoom(), 1 / map.zoom()));
    return brush;
}

class Overlays : public QObject {
public:
    explicit Overlays(Workbench& bench) : QObject(&bench), bench_(bench), session_(bench.session()) {
        add(MapLayer::Rooms, "rooms", tr("&Rooms and air"), tr("Rooms; hatched: no air"));
        add(MapLayer::Danger, "danger", tr("&Danger"), tr("Hatched red: dangerous"))->setChecked(true);
        add(MapLayer::Reach, "reach", tr("Reachable &area"),
            tr("Dark: cannot be reached; hatched: only through danger"));
        add(MapLayer::Traffic, "traffic", tr("&Traffic"), tr("Stronger violet: more walking, so far"));
        add(MapLayer::IdleHeat, "idle_heat", tr("&Idle heat"), tr("Stronger orange: more standing idle, so far"));
        search_ = toggle("last_search", tr("The last &search"));
        search_->setChecked(true);

        session_.watch(&bench.map(), 100, [this] { load(); });
        connect(&session_, &Session::frameChanged, this, [this] {
            if (session_.frame().scene.terrain.view != view_)
                load();
        });
        connect(&bench, &Workbench::modeChanged, this, [this] { load(); });
        bench.addOverlay(Modes::Simulate, MapDepth::Ground,
                         [this](QPainter& painter, const MapView& map) { paintLayers(painter, map); });
        bench.addOverlay(Modes::Simulate, MapDepth::Objects,
                         [this](QPainter& painter, const MapView& map) { paintSearch(painter, map); });
        bench.addOverlay(Modes::Simulate, MapDepth::Top,
                         [this](QPainter& painter, const MapView& map) { paintLegend(painter, map); });
        addButtons();
    }

private:
    struct Shown {
        MapLayer kind;
        QAction* action;
        QString legend;
        Viewport view;
        QImage image;
        std::vector<QRectF> hatched;
    };

    QAction* toggle(const QString& id, const QString& text) {
        const QKeySequence key(QString("Alt+%1").arg(shown_.size() + 1));
        QAction* action = bench_.addAction({"overlay_" + id, text, Menu::Overlays, 100, key, {}, Modes::Simulate},
                                           [this] { load(); });
        action->setCheckable(true);
        return action;
    }

    QAction* add(MapLayer kind, const QString& id, const QString& text, const QString& legend) {
        QAction* action = toggle(id, text);
        shown_.push_back({kind, action, legend});
        return action;
    }

    void addButtons() {
        auto* button = new QToolButton;
        button->setIcon(art::glyph("layers"));
        button->setText(tr("Overlays"));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, this, [this, button] {
            bench_.window().findChild<QMenu*>("overlays")->popup(button->mapToGlobal(button->rect().bottomLeft()));
        });
        bench_.addToolbarWidget(810, Modes::Simulate, button);
        for (const char* id : {"follow", "fit"}) {
            auto* other = new QToolButton;
            other->setDefaultAction(bench_.action(id));
            other->setAutoRaise(true);
            other->setFocusPolicy(Qt::TabFocus);
            bench_.addToolbarWidget(820, Modes::Simulate, other);
        }
    }

    void load() {
        view_ = session_.frame().scene.terrain.view;
        for (Shown& shown : shown_) {
            if (!shown.action->isChecked() || bench_.mode() != Mode::Simulate)
                continue;
            session_.ask(
                &bench_.map(), shown.action->objectName(),
                [kind = shown.kind, view = view_, subject = session_.selection()](RunSource& source, Progress&) {
                    return source.layer(kind, view, subject);
                },
                [this, &shown](const Values& values) { take(shown, values); });
        }
        bench_.map().update();
    }

    void take(Shown& shown, const Values& values) {
        const Viewport& view = shown.view = values.view;
        shown.hatched.clear();
        shown.image = {};
        const int greatest = values.cells.empty() ? 0 : *std::ranges::max_element(values.cells);
        if (greatest > 0) {
            shown.image = QImage(view.columns(), view.rows(), QImage::Format_ARGB32);
            auto cell = values.cells.begin();
            for (int y = 0; y < view.rows(); ++y)
                for (int x = 0; x < view.columns(); ++x) {
                    const Shade shade = shadeOf(shown.kind, *cell++, greatest);
                    reinterpret_cast<QRgb*>(shown.image.scanLine(y))[x] = shade.colour.rgba();
                    const QRectF tile(view.area.min.x + x * view.step, view.area.min.y + y * view.step, view.step,
                                      view.step);
                    if (shade.hatched && !shown.hatched.empty() && shown.hatched.back().topRight() == tile.topLeft())
                        shown.hatched.back().setRight(tile.right());
                    else if (shade.hatched)
                        shown.hatched.push_back(tile);
                }
        }
        bench_.map().update();
    }

    void paintLayers(QPainter& painter, const MapView& map) const {
        painter.setRenderHint(QPainter::Antialiasing, false);
        for (const Shown& shown : shown_) {
            if (!shown.action->isChecked() || shown.image.isNull())
                continue;
            painter.drawImage(MapView::rectOf(shown.view.area), shown.image);
            const QBrush brush =
                hatching(map, shown.kind == MapLayer::Rooms ? QColor(210, 220, 255, 170) : QColor(150, 20, 10, 130));
            for (const QRectF& run : shown.hatched)
                painter.fillRect(run, brush);
        }
    }

    /// A search that found something is only of interest while the run stands still.
    const SearchView* search() const {
        const AgentDetail* detail = session_.selectedAgent();
        if (!search_->isChecked() || !detail || !detail->lastSearch || detail->agent.badge == Badge::Dead ||
            (session_.running() && !isProblem(detail->agent.badge)))
            return nullptr;
        return &*detail->lastSearch;
    }

    void paintSearch(QPainter& painter, const MapView& map) const {
        const SearchView* last = search();
        if (!last)
            return;
        painter.resetTransform();
        const std::vector<std::string> kinds = refusals();
        const double radius = std::clamp(map.zoom() * 0.28, 4.0, 8.0);
        const QRectF screen = QRectF(map.rect()).adjusted(-radius, -radius, radius, radius);
        for (const SearchCandidate& candidate : last->candidates) {
            const QPointF corner = map.toPixel(MapView::rectOf(candidate.area).topRight()) + QPointF(-2, 2);
            if (screen.contains(corner))
                paintMark(painter, corner, kinds, candidate.refusal, candidate.chosen, radius);
        }
    }

    /// Each filter has its own colour and letter, which the legend explains.
    static void paintMark(QPainter& painter, QPointF at, const std::vector<std::string>& kinds,
                          const std::string& refusal, bool chosen, double radius) {
        const auto nth = static_cast<std::size_t>(std::ranges::find(kinds, refusal) - kinds.begin());
        static constexpr std::array<QRgb, 4> colours{0xd0382e, 0x5d6673, 0x9a45b0, 0xb86a00};
        painter.setPen(QPen(Qt::white, 1));
        painter.setBrush(refusal.empty() ? QColor(chosen ? 0x1d62d0 : 0x2a8545)
                                         : QColor(colours[nth % colours.size()]));
        painter.drawEllipse(at, radius, radius);
        QFont font = painter.font();
        font.setPixelSize(static_cast<int>(radius * 1.5));
        font.setBold(true);
        painter.setFont(font);
        painter.drawText(QRectF(at - QPointF(10, 10), QSizeF(20, 20)), Qt::AlignCenter,
                         !refusal.empty() ? QString(QChar(static_cast<int>('A' + nth)))
                         : chosen         ? "★"
                                          : "✓");
    }

    /// Those of the nearest candidates first.
    std::vector<std::string> refusals() const {
        std::vector<std::string> kinds;
        for (const SearchCandidate& candidate : search()->candidates)
            if (!candidate.refusal.empty() && std::ranges::find(kinds, candidate.refusal) == kinds.end())
                kinds.push_back(candidate.refusal);
        return kinds;
    }

    void paintLegend(QPainter& painter, const MapView& map) const {
        painter.resetTransform();
        QFont font = map.font();
        font.setPixelSize(11);
        painter.setFont(font);
        QPointF at(6, map.height() - 23);
        const auto write = [&](const QString& text) {
            const double width = painter.fontMetrics().horizontalAdvance(text) + 10;
            paintPill(painter, at + QPointF(width / 2, 0), text, QColor(44, 49, 57));
            at.rx() += width + 3;
        };
        if (const SearchView* last = search(); last && !last->candidates.empty()) {
            write(tr("Search at %1").arg(qt(session_.info().clock.phrase(last->tick, session_.tick()))));
            std::vector<std::string> kinds = refusals();
            kinds.insert(kinds.begin(), "");
            for (const std::string& kind : kinds) {
                const auto count = std::ranges::count(last->candidates, kind, &SearchCandidate::refusal);
                if (count == 0)
                    continue;
                const QPointF mark = at + QPointF(10, 7.5);
                write("     " + tr("%1 %2").arg(count).arg(refusalText(kind)));
                painter.save();
                paintMark(painter, mark, refusals(), kind, false, 6);
                painter.restore();
            }
            at = {6, at.y() - 19};
        }
        for (const Shown& shown : shown_) {
            if (!shown.action->isChecked() || (shown.kind == MapLayer::Danger && shown.image.isNull()))
                continue;
            const bool needsSubject = shown.kind == MapLayer::Reach && session_.selection().empty();
            write(needsSubject           ? tr("Select something to see what it can reach")
                  : shown.image.isNull() ? tr("%1: nothing to show").arg(shown.action->iconText())
                                         : shown.legend);
            at = {6, at.y() - 19};
        }
    }

    static QString refusalText(const std::string& refusal) {
        return refusal.empty() ? tr("usable") : refusal == "depleted" ? tr("used up") : spokenName(refusal);
    }

    Workbench& bench_;
    Session& session_;
    std::vector<Shown> shown_;
    QAction* search_ = nullptr;
    Viewport view_;
};

} // namespace

void addOverlays(Workbench& bench) {
    new Overlays(bench);
}

} // namespace reeve::editor
