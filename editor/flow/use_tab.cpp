// How much each object is used and waited for, as a table and on the map.

#include "core/base/stable_sort.h"
#include "core/flow/flow_output.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/flow/bar_delegate.h"
#include "editor/flow/measured_flow.h"
#include "editor/flow/trial_window.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QToolButton>
#include <QTreeWidget>

namespace reeve::editor {
namespace {

constexpr std::array waitColumns{&ObjectUse::waited, &ObjectUse::waitedEmpty, &ObjectUse::waitedFull};

double allWaits(const ObjectUse& use) {
    return use.waited + use.waitedEmpty + use.waitedFull;
}

class UseTab : public QWidget {
public:
    UseTab(Workbench& bench, MeasuredFlow& measured) : bench_(bench), measured_(measured) {
        QBoxLayout* row = beginPanel(this);
        QToolButton* onMap = smallButton("layers", tr("Show it on the map (Alt+7)"));
        howMany_->setObjectName("use_how_many");
        howMany_->setText(tr("How many do I need?"));
        row->addWidget(measured.makeSpanBox(this));
        row->addWidget(caption_, 1);
        row->addWidget(howMany_);
        row->addWidget(onMap);
        rows_->setObjectName("use_rows");
        rows_->setFrameShape(QFrame::NoFrame);
        rows_->setUniformRowHeights(true);
        rows_->setIconSize({18, 18});
        rows_->setItemDelegate(new BarDelegate(rows_));
        rows_->setHeaderLabels({tr("Object"), tr("In use"), tr("Waits: taken"), tr("Waits: empty"), tr("Waits: full")});
        rows_->header()->setSectionResizeMode(QHeaderView::Stretch);
        for (int column = 2; const QString& why :
                             {tr("others held it"), tr("it had nothing to give or to work on"), tr("it had no room")})
            rows_->headerItem()->setToolTip(column++, tr("How long agents waited in all, because %1").arg(why));
        showWhenEmpty(rows_, [this] { return measured_.emptyText(); });
        layout()->addWidget(rows_);

        overlay_ = bench.addAction(
            {"overlay_use", tr("&Use and waiting"), Menu::Overlays, 100, QKeySequence("Alt+7"), {}, Modes::Simulate});
        overlay_->setCheckable(true);
        const auto loadForMap = [this] {
            if (overlay_->isChecked())
                measured_.load(&bench_.map());
            bench_.map().update();
        };
        bench.session().watch(&bench.map(), 1000, loadForMap);
        bench.addOverlay(Modes::Simulate, MapDepth::Top,
                         [this](QPainter& painter, const MapView& map) { paintOnMap(painter, map); });
        connect(overlay_, &QAction::toggled, this, loadForMap);
        connect(&measured, &MeasuredFlow::spanChosen, this, loadForMap);
        connect(&measured, &MeasuredFlow::changed, this, &UseTab::refresh);
        connect(onMap, &QToolButton::clicked, this, [this] {
            overlay_->setChecked(true);
            bench_.action("view_map")->trigger();
        });
        connect(howMany_, &QToolButton::clicked, this, [this] {
            const QTreeWidgetItem* item = rows_->currentItem() ? rows_->currentItem() : rows_->topLevelItem(0);
            showHowMany(bench_, item ? nameOf(item->parent() ? *item->parent() : *item) : "");
        });
        connect(rows_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
            if (const QVariant id = item->data(1, Qt::UserRole); id.isValid())
                bench_.goTo({}, id.toString().toStdString());
        });
    }

private:
    static std::string nameOf(const QTreeWidgetItem& item) {
        return item.data(0, Qt::UserRole).toString().toStdString();
    }

    void fill(QTreeWidgetItem& item, const ObjectUse& use, double longest) const {
        item.setText(1, QString("%1%").arg(qRound(100 * use.busy)));
        item.setData(1, BarDelegate::Share, use.busy);
        item.setData(1, BarDelegate::ToneOfBar, BarDelegate::Plain);
        if (!use.id.empty())
            item.setData(1, Qt::UserRole, qt(use.id));
        for (int column = 2; const auto wait : waitColumns) {
            if (use.*wait >= ticksPerMinute) {
                item.setText(column, qt(roughTime(use.*wait, measured_.flow()->graph.clock)));
                item.setData(column, BarDelegate::Share, use.*wait / longest);
                item.setData(column, BarDelegate::ToneOfBar, BarDelegate::Warning);
            }
            ++column;
        }
    }

    void refresh() {
        constexpr int mostOfAType = 200;
        std::set<std::string> expanded;
        for (int at = 0; at < rows_->topLevelItemCount(); ++at)
            if (rows_->topLevelItem(at)->isExpanded())
                expanded.insert(nameOf(*rows_->topLevelItem(at)));
        const QTreeWidgetItem* was = rows_->currentItem();
        const std::string current = was ? nameOf(was->parent() ? *was->parent() : *was) : "";
        const int scrolled = rows_->verticalScrollBar()->value();
        rows_->clear();
        caption_->setText({}, measured_.spanText());
        howMany_->setVisible(bench_.session().info().simulated);
        bench_.map().update();
        const std::optional<Flow>& flow = measured_.flow();
        std::vector<ObjectUse> sums = flow ? useByType(*flow) : std::vector<ObjectUse>();
        std::erase_if(sums, [](const ObjectUse& sum) { return sum.used + allWaits(sum) == 0; });
        stableSort(
            sums, [](const ObjectUse& sum) { return std::pair(allWaits(sum), sum.busy); }, std::greater());
        for (const ObjectUse& sum : sums) {
            auto* group = new QTreeWidgetItem(rows_);
            const double longest = std::max(1.0, allWaits(sums.front()));
            const auto count = std::ranges::count(flow->objects, sum.type, &ObjectUse::type);
            group->setText(0, qt(counted(count, spoken(sum.type))));
            group->setIcon(0, art::icon(art::iconOfType(bench_.session().info().looks, sum.type)));
            group->setData(0, Qt::UserRole, qt(sum.type));
            fill(*group, sum, longest);
            for (const ObjectUse& use : flow->objects) {
                if (use.type != sum.type || group->childCount() >= mostOfAType)
                    continue;
                QTreeWidgetItem* item = count == 1 ? group : new QTreeWidgetItem(group);
                item->setText(0, qt(use.id));
                fill(*item, use, longest);
            }
            group->setExpanded(expanded.contains(sum.type));
            if (sum.type == current)
                rows_->setCurrentItem(group);
        }
        rows_->doItemsLayout();
        rows_->verticalScrollBar()->setValue(scrolled);
    }

    /// A ring for the share in use, and a disc that grows with the waiting.
    void paintOnMap(QPainter& painter, const MapView& map) const {
        if (!overlay_->isChecked() || !measured_.flow())
            return;
        const Flow& flow = *measured_.flow();
        double longest = ticksPerHour;
        for (const ObjectUse& use : flow.objects)
            longest = std::max(longest, allWaits(use));
        QFont smallFont = map.font();
        smallFont.setPixelSize(11);
        painter.setFont(smallFont);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const bool rings : {false, true}) {
            for (const ObjectUse& use : flow.objects) {
                if (!use.area || !overlap(*use.area, map.viewport().area))
                    continue;
                const QRectF area = MapView::rectOf(*use.area);
                const double radius = std::min(area.width(), area.height()) * 0.5;
                const QRectF ring(area.center() - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
                const double reach = allWaits(use) > 0 ? radius + 0.1 + 0.7 * std::sqrt(allWaits(use) / longest) : 0;
                painter.setBrush(rings ? QBrush() : QColor(245, 130, 10, 95));
                painter.setPen(rings ? MapView::pen(QColor(255, 255, 255, 215), 5) : Qt::NoPen);
                painter.drawEllipse(area.center(), rings ? radius : reach, rings ? radius : reach);
                painter.setPen(MapView::pen(QColor(30, 95, 200), 3.5));
                if (rings && use.busy > 0)
                    painter.drawArc(ring, 90 * 16, qRound(-360 * 16 * use.busy));
            }
        }
        map.label(painter, map.toTile({map.width() / 2.0, 6}),
                  tr("Blue: the share of time in use. Orange: waiting for it."));
    }

    Workbench& bench_;
    MeasuredFlow& measured_;
    TextLine* caption_ = new TextLine;
    QToolButton* howMany_ = new QToolButton;
    QTreeWidget* rows_ = new QTreeWidget;
    QAction* overlay_ = nullptr;
};

} // namespace

QWidget* makeUseTab(Workbench& bench, MeasuredFlow& measured) {
    return new UseTab(bench, measured);
}

} // namespace reeve::editor
