#include "editor/canvas/map_view.h"
#include "editor/canvas/scene_painter.h"
#include "editor/panels/game_order_menus.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QHelpEvent>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QPainter>
#include <QStatusBar>
#include <QTimer>
#include <QToolTip>

namespace reeve::editor {
namespace {

/// The map's colours hardly change with the theme, so neither do the marks on it.
QColor selectionColour() {
    return theme::isDark() ? QColor(130, 190, 255) : QColor(25, 90, 200);
}

template <class View>
const View* withId(const std::vector<View>& views, const std::string& id) {
    const auto found = std::ranges::find(views, id, &View::id);
    return found == views.end() ? nullptr : &*found;
}

/// The map in Simulate mode: selects, pans by dragging, and gives an order to an agent that is dragged.
class LiveMap : public QObject, public MapTool {
public:
    explicit LiveMap(Workbench& bench) : QObject(&bench), bench_(bench), session_(bench.session()), map_(bench.map()) {
        bench.setMapFeed(Mode::Simulate, [this](const Viewport& view) {
            session_.setViewport(view);
            const std::shared_ptr<const Frame> frame = session_.sharedFrame();
            return MapPicture{{frame, &frame->scene},
                              &session_.info().looks,
                              session_.smoothTick(),
                              session_.info().teams,
                              session_.team()};
        });
        bench.setMapTool(Mode::Simulate, this);
        bench.addOverlay(Modes::Simulate, MapDepth::Ground, [this](QPainter& painter, const MapView&) {
            paintRadii(painter);
            paintOutlines(painter);
        });
        bench.addOverlay(Modes::Simulate, MapDepth::Objects,
                         [this](QPainter& painter, const MapView&) { paintSelection(painter); });
        bench.addOverlay(Modes::Simulate, MapDepth::Top,
                         [this](QPainter& painter, const MapView&) { paintNames(painter); });
        map_.installEventFilter(this);
        map_.setEmptyText(tr("Open a scenario, or an example, from the File menu."));

        connect(&session_, &Session::frameChanged, &map_, qOverload<>(&QWidget::update));
        connect(&session_, &Session::selectionChanged, &map_, qOverload<>(&QWidget::update));
        connect(&session_, &Session::opened, this, [this](Session::Moment moment) { opened(moment); });
        // At low speeds there are fewer frames than repaints, and agents glide in between.
        glide_.setTimerType(Qt::PreciseTimer);
        glide_.setInterval(16);
        connect(&glide_, &QTimer::timeout, &map_, qOverload<>(&QWidget::update));
        connect(&session_, &Session::runningChanged, this, [this] {
            if (session_.running() && session_.speed() > 0 && session_.speed() <= 4)
                glide_.start();
            else
                glide_.stop();
            map_.update();
        });
        addFollow();
        addPosition();
    }

    void press(const MapInput& input) override {
        if (input.button == Qt::RightButton) {
            openMenu(input);
        } else if (input.button == Qt::LeftButton) {
            pressed_ = input;
            dragging_ = false;
        }
    }

    void doubleClick(const MapInput& input) override {
        if (!input.agent.empty() && input.button == Qt::LeftButton) {
            session_.select(input.agent);
            follow_->setChecked(true);
        }
    }

    void move(const MapInput& input) override {
        hover_ = input;
        if (!pressed_)
            return;
        dragging_ = dragging_ || (input.global - pressed_->global).manhattanLength() > 6;
        if (dragging_ && !assigning()) {
            follow_->setChecked(false);
            map_.centreOn(map_.toTile(QRectF(map_.rect()).center()) + pressed_->point - input.point);
        }
    }

    void release(const MapInput& input) override {
        if (pressed_ && !dragging_)
            session_.select(pressed_->id());
        else if (const std::optional<Value> order = assigning() ? orderOnDrop(input) : std::nullopt)
            session_.give({*order});
        pressed_.reset();
    }

    void leave() override { hover_ = {}; }
    void cancel() override { pressed_.reset(); }

    Qt::CursorShape cursor() const override {
        if (pressed_ && dragging_)
            return assigning() ? Qt::DragMoveCursor : Qt::ClosedHandCursor;
        return hover_.id().empty() ? Qt::ArrowCursor : Qt::PointingHandCursor;
    }

    void paint(QPainter& painter, const MapView&) override {
        if (const AgentView* agent = assigning() ? withId(map_.scene().agents, pressed_->agent) : nullptr) {
            painter.setPen(MapView::pen(selectionColour(), 2, Qt::DashLine));
            painter.drawLine(map_.centreOf(*agent), hover_.point);
            map_.label(painter, hover_.point + QPointF(0, 20 / map_.zoom()), dropText());
        }
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::ToolTip || bench_.mode() != Mode::Simulate)
            return false;
        const auto* help = static_cast<QHelpEvent*>(event);
        const MapHit hit = map_.hitAt(help->pos());
        const AgentView* agent = withId(map_.scene().agents, hit.agent);
        const ObjectView* object = withId(map_.scene().objects, hit.object);
        const QString text = agent ? summaryOf(session_.info(), *agent) : object ? summaryOf(*object) : QString();
        QToolTip::showText(help->globalPos(), plainTip(text), &map_, QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
        return true;
    }

private:
    bool assigning() const {
        return pressed_ && dragging_ && !pressed_->agent.empty() &&
               (session_.info().simulated || takesDraggedAgents(session_.info()));
    }

    std::optional<Value> orderOnDrop(const MapHit& hit) const {
        if (session_.info().game)
            return gameOrderOnDrop(session_, pressed_->agent, hit);
        if (!hasJob(hit.object))
            return {};
        return Value::object({{"do", "assign"}, {"agent", pressed_->agent}, {"to", hit.object}});
    }

    QString dropText() const {
        const std::optional<Value> order = orderOnDrop(hover_);
        if (session_.info().game)
            return order ? gameOrderText(session_, *order) : tr("The game has no order for this");
        return order ? tr("Assign %1 to %2").arg(qt(pressed_->agent), qt(hover_.object))
                     : tr("Drop on a building that has a job");
    }

    bool hasJob(const std::string& id) const {
        const ObjectView* object = withId(map_.scene().objects, id);
        const auto& types = session_.info().looks.types;
        return object && types.contains(object->type) && !types.at(object->type).job.empty();
    }

    void opened(Session::Moment moment) {
        const auto lack = session_.info().lacks.find("map");
        if (lack != session_.info().lacks.end())
            map_.setEmptyText(qt(lack->second));
        if (moment == Session::Moment::Start) {
            follow_->setChecked(false);
            map_.fit();
        }
        // The order in which names are first seen deals their colours, so it must not depend on what is clicked.
        for (const std::string& category : session_.info().categories)
            theme::colourOf(category);
    }

    void addFollow() {
        follow_ = bench_.addAction({"follow", tr("Fo&llow the selected agent"), Menu::View, 240, QKeySequence("Ctrl+L"),
                                    "follow", Modes::Simulate});
        follow_->setCheckable(true);
        connect(follow_, &QAction::toggled, this, [this](bool on) {
            if (on)
                map_.setZoom(std::max(map_.zoom(), 32.0));
        });
        connect(&map_, &MapView::panned, follow_, [this] { follow_->setChecked(false); });
        connect(bench_.action("fit"), &QAction::triggered, follow_, [this] { follow_->setChecked(false); });
        map_.setAnchor([this]() -> std::optional<QPointF> {
            const AgentDetail* detail = session_.selectedAgent();
            if (!follow_->isChecked() || bench_.mode() != Mode::Simulate || !detail || !detail->agent.at)
                return {};
            return map_.centreOf(detail->agent);
        });
    }

    void addPosition() {
        auto* position = new QLabel;
        position->setMinimumWidth(position->fontMetrics().horizontalAdvance("0000, 0000"));
        position->setAlignment(Qt::AlignCenter);
        bench_.window().statusBar()->addPermanentWidget(position);
        connect(&map_, &MapView::hovered, position, [position](const MapHit& hit) {
            position->setText(hit.onMap ? QString("%1, %2").arg(hit.tile.x).arg(hit.tile.y) : QString());
        });
    }

    void openMenu(const MapInput& input) {
        auto* menu = new QMenu(&map_);
        menu->setObjectName("map_menu");
        menu->setAttribute(Qt::WA_DeleteOnClose);
        if (input.onMap)
            bench_.fillMapMenu(*menu, input);
        if (menu->isEmpty())
            delete menu;
        else
            menu->popup(input.global);
    }

    void paintRadii(QPainter& painter) const {
        const AgentDetail* agent = session_.selectedAgent();
        const ObjectView* object =
            agent && !agent->workplaces.empty() ? &agent->workplaces.front() : session_.selectedObject();
        if (object && object->radius)
            map_.drawRadius(painter, object->area, *object->radius, selectionColour());
    }

    void paintOutlines(QPainter& painter) const {
        const auto outline = [&](Rect area) {
            painter.setPen(MapView::pen(selectionColour(), 2));
            painter.drawRoundedRect(MapView::rectOf(area).adjusted(-0.14, -0.18, 0.14, 0.08), 0.2, 0.2);
        };
        if (const ObjectView* object = session_.selectedObject())
            outline(object->area);
        if (const AgentDetail* detail = session_.selectedAgent(); detail && detail->targetArea)
            outline(*detail->targetArea);
    }

    void paintSelection(QPainter& painter) const {
        const AgentDetail* detail = session_.selectedAgent();
        if (!detail || !detail->agent.at)
            return;

        const QPointF centre = map_.centreOf(detail->agent);
        QPolygonF route{centre};
        for (const Pos turn : detail->route)
            route << MapView::centreOf(turn);
        if (route.size() > 1) {
            // From the end, so that the dots stand still as the agent walks.
            std::ranges::reverse(route);
            painter.setPen(MapView::pen(selectionColour(), 3, Qt::DotLine));
            painter.drawPolyline(route);
        }
        const double radius = std::max(0.55, 11 / map_.zoom());
        painter.setPen(MapView::pen(selectionColour(), 2.5));
        painter.setBrush(QColor(255, 255, 255, 130));
        painter.drawEllipse(centre + QPointF(0, 0.25), radius, radius * 0.62);
    }

    void paintNames(QPainter& painter) const {
        const Scene& scene = map_.scene();
        const QRectF visible(map_.toTile({0, 0}), map_.toTile(map_.rect().bottomRight()));
        const auto onScreen = [&](const AgentView& agent) {
            return agent.at && visible.contains(MapView::centreOf(*agent.at)) &&
                   (session_.team().empty() || agent.team == session_.team());
        };
        // Long ids hide the map sooner than short ones.
        constexpr std::size_t mostLetters = 240;
        std::size_t letters = 0;
        for (const AgentView& agent : scene.agents)
            letters += onScreen(agent) ? std::max<std::size_t>(agent.id.size(), 6) : 0;
        const bool few = letters <= mostLetters;
        QFont font = map_.font();
        font.setPixelSize(11);
        const QFontMetricsF metrics(font);
        std::vector<QRectF> taken;
        const auto name = [&](const AgentView& agent, const QColor& colour) {
            // Above the head and any badge if there is room, as what is below is often the building that it works at.
            double pixels = badgeTop(agent.badge, map_.zoom()) + 15;
            if (map_.toPixel(map_.centreOf(agent)).y() < pixels)
                pixels = -std::max(8.0, map_.zoom() / 2);
            const QPointF top = map_.centreOf(agent) - QPointF(0, pixels / map_.zoom());
            const double across = metrics.horizontalAdvance(qt(agent.id)) + 6;
            const QRectF room(map_.toPixel(top) - QPointF(across / 2, 0), QSizeF(across, metrics.height()));
            if (agent.id != hover_.agent &&
                std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(room); }))
                return;
            taken.push_back(room);
            map_.label(painter, top, qt(agent.id), colour);
        };
        // A name that would cover an earlier one is left out.
        if (const AgentDetail* detail = session_.selectedAgent(); detail && detail->agent.at)
            name(detail->agent, selectionColour());
        if (const AgentView* hovered = withId(scene.agents, hover_.agent);
            hovered && hovered->at && hovered->id != session_.selection())
            name(*hovered, {});
        for (const bool problems : {true, false})
            for (const AgentView& agent : scene.agents)
                if (few && isProblem(agent.badge) == problems && map_.zoom() >= (problems ? 8 : 30) &&
                    onScreen(agent) && agent.id != session_.selection() && agent.id != hover_.agent)
                    name(agent, {});
    }

    Workbench& bench_;
    Session& session_;
    MapView& map_;
    QAction* follow_ = nullptr;
    QTimer glide_;
    MapInput hover_;
    std::optional<MapInput> pressed_;
    bool dragging_ = false;
};

} // namespace

void addLiveMap(Workbench& bench) {
    new LiveMap(bench);
}

} // namespace reeve::editor
