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
}

QDockWidget* DockLayout::add(const DockSpec& spec, QWidget* content) {
    auto* dock = new QDockWidget(spec.title, &window_);
    dock->setObjectName(spec.id);
    dock->setTitleBarWidget(new DockTitle(dock));
    dock->setWidget(content);
    dock->hide();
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

void DockLayout::save(Mode mode) const {
    QVariantMap sizes;
    for (const Dock& dock : docks_)
        if (isOnScreen(*dock.widget) && !dock.widget->isFloating())
            sizes[dock.spec.id] = sizeWithTabs(*dock.widget);
    QSettings settings;
    settings.setValue(settingFor(mode), window_.saveState(version()));
    settings.setValue(settingFor(mode) + "_sizes", sizes);
}

void DockLayout::restore(Mode mode) {
    const QSettings settings;
    if (!window_.restoreState(settings.value(settingFor(mode)).toByteArray(), version()))
        return reset(mode);
    hideOthers(mode);
    // Qt loses the sizes in a state when the window is not yet shown, or when other docks were in those places.
    const QVariantMap sizes = settings.value(settingFor(mode) + "_sizes").toMap();
    QList<QDockWidget*> sized;
    QList<int> widths;
    QList<int> heights;
    for (const Dock& dock : docks_)
        if (const QSize size = sizes.value(dock.spec.id).toSize(); !size.isEmpty()) {
            sized << dock.widget;
            widths << size.width();
            heights << size.height();
        }
    window_.resizeDocks(sized, widths, Qt::Horizontal);
    window_.resizeDocks(sized, heights, Qt::Vertical);
}

void DockLayout::reset(Mode mode) {
    // On a small screen the two places under the map are one.
    const bool roomy = window_.height() >= 950;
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
    const bool stacked = first.contains(Slot::Bottom) && first.contains(Slot::BottomRight);
    const double bottom = mode == Mode::Edit ? 0.16 : stacked ? 0.2 : 0.335;
    const std::map<Slot, QSizeF> shares{{Slot::Left, {0.22, 0.48}},  {Slot::LeftLower, {0.22, 0.52}},
                                        {Slot::Right, {0.27, 0.48}}, {Slot::RightLower, {0.27, 0.52}},
                                        {Slot::Bottom, {0, bottom}}, {Slot::BottomRight, {0, 0.22}}};
    QList<QDockWidget*> all;
    QList<QDockWidget*> sides;
    QList<int> widths;
    QList<int> heights;
    for (const auto& [slot, dock] : first) {
        dock->raise();
        all << dock;
        heights << static_cast<int>(shares.at(slot).height() * height);
        if (shares.at(slot).width() > 0) {
            sides << dock;
            widths << static_cast<int>(shares.at(slot).width() * std::min(width, 1750.0));
        }
    }
    window_.resizeDocks(sides, widths, Qt::Horizontal);
    window_.resizeDocks(all, heights, Qt::Vertical);
}

} // namespace reeve::editor
