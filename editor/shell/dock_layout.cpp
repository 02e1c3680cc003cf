#include "editor/shell/dock_layout.h"

#include "editor/session/on_screen.h"
#include "editor/widgets/theme.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>
#include <QMouseEvent>
#include <QPainter>
#include <QSettings>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

#include <map>

namespace reeve::editor {
namespace {

/// Looks like a lone tab. Under real tabs it shrinks to a grip, by which the dock is still dragged.
class DockTitle : public QWidget {
public:
    explicit DockTitle(QDockWidget* dock) : QWidget(dock), dock_(dock) { setAttribute(Qt::WA_Hover); }

    void setTabbed(bool tabbed) {
        if (std::exchange(tabbed_, tabbed) != tabbed)
            updateGeometry();
    }
    QSize sizeHint() const override { return {40, tabbed_ ? 5 : fontMetrics().height() + 11}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme::muted(), 1.3, Qt::SolidLine, Qt::RoundCap));
        if (tabbed_) {
            if (underMouse())
                painter.drawLine(width() / 2 - 16, 2, width() / 2 + 16, 2);
            return;
        }
        if (underMouse() || dock_->isFloating()) {
            const QPointF centre = QRectF(closeButton()).center();
            painter.drawLine(centre - QPointF(3.5, 3.5), centre + QPointF(3.5, 3.5));
            painter.drawLine(centre - QPointF(3.5, -3.5), centre + QPointF(3.5, -3.5));
        }
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(rect().adjusted(8, 0, -height(), 0), Qt::AlignVCenter, dock_->windowTitle());
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (!tabbed_ && closeButton().contains(event->pos()))
            dock_->close();
        else
            event->ignore();
    }

private:
    QRect closeButton() const { return {width() - height(), 0, height(), height()}; }

    QDockWidget* dock_;
    bool tabbed_ = false;
};

QString settingFor(Mode mode) {
    return mode == Mode::Edit ? "layout/edit" : "layout/simulate";
}

/// As `resizeDocks` counts it.
QSize sizeWithTabs(const QDockWidget& dock) {
    for (const QTabBar* tabs : dock.parentWidget()->findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
        if (tabs->isVisible() && tabs->geometry().contains(dock.pos() - QPoint(0, 1)))
            return dock.size() + QSize(0, tabs->height());
    return dock.size();
}

/// On a small screen the two places under the map are one.
bool isRoomy(QSize window) {
    return window.height() >= 950;
}

Qt::DockWidgetArea areaOf(Slot slot) {
    if (slot == Slot::Left || slot == Slot::LeftLower)
        return Qt::LeftDockWidgetArea;
    return slot == Slot::Right || slot == Slot::RightLower ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea;
}

} // namespace

bool includes(Modes modes, Mode mode) {
    return modes == Modes::Both || (modes == Modes::Edit) == (mode == Mode::Edit);
}

DockLayout::DockLayout(QMainWindow& window) : window_(window) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.installEventFilter(this);
    settling_.setSingleShot(true);
    connect(&settling_, &QTimer::timeout, this, [this] {
        if (settled_.window.isValid() && settled_.window != window_.size())
            scaleFrom(settled_);
        else
            settled_ = sizes();
    });
}

bool DockLayout::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize && window_.isVisible())
        settling_.start();
    return false;
}

QDockWidget* DockLayout::add(const DockSpec& spec, QWidget* content) {
    auto* dock = new QDockWidget(spec.title, &window_);
    dock->setObjectName(spec.id);
    dock->setTitleBarWidget(new DockTitle(dock));
    dock->setWidget(content);
    dock->hide();
    dock->installEventFilter(this);
    window_.addDockWidget(areaOf(spec.slot), dock);
    const auto later = [this, dock] { QTimer::singleShot(0, dock, [this] { updateTitles(); }); };
    QObject::connect(dock, &QDockWidget::visibilityChanged, dock, later);
    QObject::connect(dock, &QDockWidget::dockLocationChanged, dock, later);
    QObject::connect(dock, &QDockWidget::topLevelChanged, dock, later);
    const auto place = std::ranges::upper_bound(docks_, std::pair(spec.slot, spec.order), {}, [](const Dock& other) {
        return std::pair(other.spec.slot, other.spec.order);
    });
    docks_.insert(place, {spec, dock});
    return dock;
}

QDockWidget* DockLayout::find(const QString& id, Modes* modes) const {
    for (const Dock& dock : docks_)
        if (dock.spec.id == id) {
            if (modes)
                *modes = dock.spec.modes;
            return dock.widget;
        }
    return nullptr;
}

void DockLayout::updateTitles() {
    // A tab that is cut short can still be found, and one that is scrolled away cannot.
    for (QTabBar* tabs : window_.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        tabs->setUsesScrollButtons(false);
        tabs->setElideMode(Qt::ElideRight);
    }
    for (const Dock& dock : docks_) {
        const auto shown = [](const QDockWidget* other) { return !other->isHidden(); };
        static_cast<DockTitle*>(dock.widget->titleBarWidget())
            ->setTabbed(std::ranges::any_of(window_.tabifiedDockWidgets(dock.widget), shown));
    }
}

/// A layout that was saved with other docks is not used.
int DockLayout::version() const {
    QString ids;
    for (const Dock& dock : docks_)
        ids += dock.spec.id;
    return qChecksum(ids.toUtf8());
}

void DockLayout::hideOthers(Mode mode) {
    for (const Dock& dock : docks_) {
        dock.widget->toggleViewAction()->setVisible(includes(dock.spec.modes, mode));
        if (!includes(dock.spec.modes, mode))
            dock.widget->hide();
    }
    updateTitles();
}

DockLayout::Sizes DockLayout::sizes() const {
    Sizes now{window_.size()};
    for (const Dock& dock : docks_)
        if (isOnScreen(*dock.widget) && !dock.widget->isFloating())
            now.docks[dock.spec.id] = sizeWithTabs(*dock.widget);
    return now;
}

void DockLayout::save(Mode mode) const {
    QSettings settings;
    settings.setValue(settingFor(mode), window_.saveState(version()));
    settings.setValue(settingFor(mode) + "_sizes", sizes().docks);
    settings.setValue(settingFor(mode) + "_window", window_.size());
}

void DockLayout::restore(Mode mode) {
    const QSettings settings;
    if (!window_.restoreState(settings.value(settingFor(mode)).toByteArray(), version()))
        return reset(mode);
    mode_ = mode;
    hideOthers(mode);
    // Qt loses the sizes in a state when the window is not yet shown, or when other docks were in those places.
    scaleFrom({settings.value(settingFor(mode) + "_window", window_.size()).toSize(),
               settings.value(settingFor(mode) + "_sizes").toMap()});
}

void DockLayout::scaleFrom(const Sizes& earlier) {
    Sizes scaled{window_.size()};
    QList<QDockWidget*> sized;
    QList<int> widths;
    QList<int> heights;
    for (const Dock& dock : docks_) {
        if (const QSize size = earlier.docks.value(dock.spec.id).toSize(); !size.isEmpty()) {
            sized << dock.widget;
            widths << qRound(1.0 * size.width() * window_.width() / earlier.window.width());
            heights << qRound(1.0 * size.height() * window_.height() / earlier.window.height());
            scaled.docks[dock.spec.id] = QSize(widths.last(), heights.last());
        }
    }
    const bool rearranged = isRoomy(earlier.window) != isRoomy(window_.size()) && arrangeBottom();
    settled_ = scaled;
    window_.resizeDocks(sized, widths, Qt::Horizontal);
    window_.resizeDocks(sized, heights, Qt::Vertical);
    if (rearranged)
        sizeBottom();
}

bool DockLayout::arrangeBottom() {
    std::vector<const Dock*> below;
    for (const Dock& dock : docks_) {
        if (areaOf(dock.spec.slot) != Qt::BottomDockWidgetArea || !includes(dock.spec.modes, mode_))
            continue;
        if (dock.widget->isFloating() || window_.dockWidgetArea(dock.widget) != Qt::BottomDockWidgetArea)
            return false;
        below.push_back(&dock);
    }
    const auto second = std::ranges::find(below, Slot::BottomRight, [](const Dock* dock) { return dock->spec.slot; });
    if (second == below.begin() || second == below.end())
        return false;
    const auto inFront = std::ranges::find_if(below, [](const Dock* dock) { return isOnScreen(*dock->widget); });
    const bool splits = isRoomy(window_.size());
    if (splits)
        window_.addDockWidget(Qt::BottomDockWidgetArea, (*second)->widget, Qt::Vertical);
    for (auto each = second + (splits ? 1 : 0); each != below.end(); ++each)
        window_.tabifyDockWidget((splits ? *second : below.front())->widget, (*each)->widget);
    (splits ? *second : below.front())->widget->raise();
    (inFront == below.end() ? below.front() : *inFront)->widget->raise();
    return true;
}

void DockLayout::sizeBottom() {
    QList<QDockWidget*> below;
    QList<int> heights;
    for (const Dock& dock : docks_) {
        if (areaOf(dock.spec.slot) != Qt::BottomDockWidgetArea || dock.widget->isHidden())
            continue;
        const bool isStacked = mode_ == Mode::Simulate && isRoomy(window_.size());
        // Stacked, the timeline's share holds eight lanes on a screen of 1080 lines.
        const double share = mode_ == Mode::Edit              ? 0.16
                             : !isStacked                     ? 0.335
                             : dock.spec.slot == Slot::Bottom ? 0.235
                                                              : 0.2;
        below << dock.widget;
        heights << static_cast<int>(share * (window_.height() - 90));
    }
    window_.resizeDocks(below, heights, Qt::Vertical);
}

void DockLayout::reset(Mode mode) {
    mode_ = mode;
    settled_ = {};
    const bool roomy = isRoomy(window_.size());
    const auto slotOf = [roomy](const Dock& dock) {
        return dock.spec.slot == Slot::BottomRight && !roomy ? Slot::Bottom : dock.spec.slot;
    };
    std::vector<Dock> docks = docks_;
    std::ranges::sort(docks, {},
                      [&](const Dock& dock) { return std::tuple(slotOf(dock), dock.spec.order, dock.spec.id); });
    std::map<Slot, QDockWidget*> first;
    for (const Dock& dock : docks_) {
        dock.widget->setFloating(false);
        window_.removeDockWidget(dock.widget);
    }
    for (const Dock& dock : docks)
        if (includes(dock.spec.modes, mode) && first.emplace(slotOf(dock), dock.widget).second)
            window_.addDockWidget(areaOf(dock.spec.slot), dock.widget, Qt::Vertical);
    for (const Dock& dock : docks) {
        if (!includes(dock.spec.modes, mode))
            continue;
        if (first[slotOf(dock)] != dock.widget)
            window_.tabifyDockWidget(first[slotOf(dock)], dock.widget);
    }
    first.clear();
    for (const Dock& dock : docks)
        if (includes(dock.spec.modes, mode) && dock.spec.shown) {
            dock.widget->show();
            first.emplace(slotOf(dock), dock.widget);
        }
    hideOthers(mode);

    const double width = window_.width();
    const double height = window_.height() - 90;
    const std::map<Slot, QSizeF> shares{{Slot::Left, {0.22, 0.48}},
                                        {Slot::LeftLower, {0.22, 0.52}},
                                        {Slot::Right, {0.27, 0.48}},
                                        {Slot::RightLower, {0.27, 0.52}}};
    QList<QDockWidget*> sides;
    QList<int> widths;
    QList<int> heights;
    for (const auto& [slot, dock] : first) {
        dock->raise();
        if (shares.contains(slot)) {
            sides << dock;
            widths << static_cast<int>(shares.at(slot).width() * std::min(width, 1750.0));
            heights << static_cast<int>(shares.at(slot).height() * height);
        }
    }
    window_.resizeDocks(sides, widths, Qt::Horizontal);
    window_.resizeDocks(sides, heights, Qt::Vertical);
    sizeBottom();
}

} // namespace reeve::editor
