#include "editor/canvas/art.h"
#include "editor/models/queue_model.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QHelpEvent>
#include <QListView>
#include <QMainWindow>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QToolTip>

namespace reeve::editor {
namespace {

QFont smaller(QFont font) {
    font.setPixelSize(std::max(10, QFontInfo(font).pixelSize() * 85 / 100));
    return font;
}

/// A day of the schedule, with the present marked.
class ScheduleStrip : public QWidget {
public:
    ScheduleStrip() { setFixedHeight(2 * QFontMetrics(smaller(font())).height() + 14); }

    void display(const std::vector<ScheduleSpan>& spans, Tick timeOfDay) {
        spans_ = spans;
        now_ = timeOfDay;
        setVisible(!spans.empty());
        update();
    }

protected:
    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip)
            return QWidget::event(event);
        const auto* help = static_cast<QHelpEvent*>(event);
        for (const ScheduleSpan& span : spans_)
            if (help->x() >= xOf(span.from) && help->x() < xOf(span.to))
                QToolTip::showText(help->globalPos(),
                                   plainTip(tr("%1 to %2: %3")
                                                .arg(qt(formatTimeOfDay(span.from)),
                                                     qt(formatTimeOfDay(span.to % ticksPerDay)), allowedText(span))),
                                   this);
        return true;
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setFont(smaller(font()));
        const double line = painter.fontMetrics().height();
        for (const ScheduleSpan& span : spans_) {
            const QRectF block(xOf(span.from), 5, xOf(span.to) - xOf(span.from) - 1, line + 5);
            painter.fillRect(block, palette().alternateBase());
            const double share = block.height() / static_cast<double>(std::max<std::size_t>(1, span.allow.size()));
            for (std::size_t i = 0; i < span.allow.size(); ++i)
                painter.fillRect(QRectF(block.x(), block.y() + static_cast<double>(i) * share, block.width(), share),
                                 theme::faded(theme::colourOf(span.allow[i]), 0.38));
            QString text = allowedText(span);
            if (painter.fontMetrics().horizontalAdvance(text) > block.width() - 2) {
                text.clear();
                for (const std::string& category : span.allow)
                    text += titleOf(category).left(1);
            }
            if (painter.fontMetrics().horizontalAdvance(text) <= block.width())
                painter.drawText(block, Qt::AlignCenter, text);
        }
        painter.setPen(theme::muted());
        for (int hour = 3; hour < 24; hour += 3)
            painter.drawText(QRectF(xOf(hour * ticksPerHour) - 20, line + 11, 40, line), Qt::AlignCenter,
                             QString::number(hour).rightJustified(2, '0'));
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().text());
        const double x = xOf(now_);
        painter.drawPolygon(QPolygonF{{x - 4, 0}, {x + 4, 0}, {x, 6}});
        painter.drawRect(QRectF(x - 0.75, 3, 1.5, line + 9));
    }

private:
    double xOf(Tick timeOfDay) const { return 8 + (width() - 16.0) * timeOfDay / ticksPerDay; }

    std::vector<ScheduleSpan> spans_;
    Tick now_ = 0;
};

/// An entry on a few short lines, as five columns would not fit beside the map.
class EntryDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {100, option.fontMetrics.height() + 2 * QFontMetrics(smaller(option.font)).height() + 9};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto text = [&](int column) { return index.siblingAtColumn(column).data().toString(); };
        const auto colour = index.siblingAtColumn(QueueModel::Verdict).data(Qt::ForegroundRole).value<QColor>();
        painter->save();
        if (option.state & QStyle::State_MouseOver)
            painter->fillRect(option.rect, option.palette.alternateBase());
        painter->fillRect(option.rect.adjusted(8, 0, -8, 1 - option.rect.height()), theme::faded(theme::rule(), 0.6));
        painter->fillRect(QRect(option.rect.left() + 8, option.rect.top() + 6, 3, option.rect.height() - 11),
                          theme::faded(colour, colour == theme::muted() ? 0.35 : 1));
        QRect room = option.rect.adjusted(18, 4, -8, 0);
        const auto write = [&](const QString& line, const QColor& ink, Qt::Alignment side, int inset = 0) {
            painter->setPen(ink);
            painter->drawText(room, static_cast<int>(side | Qt::AlignTop) | Qt::TextSingleLine,
                              painter->fontMetrics().elidedText(line, Qt::ElideRight, room.width() - inset));
        };
        const QFont smallFont = smaller(option.font);
        const int rankWidth = QFontMetrics(smallFont).horizontalAdvance(text(QueueModel::Priority)) + 8;
        write(text(QueueModel::State), option.palette.color(QPalette::Text), Qt::AlignLeft, rankWidth);
        painter->setFont(smallFont);
        room.adjust(0, 2, 0, 0);
        write(text(QueueModel::Priority), theme::muted(), Qt::AlignRight);
        room.adjust(0, option.fontMetrics.height() - 1, 0, 0);
        write(text(QueueModel::Verdict), colour == theme::muted() ? option.palette.color(QPalette::Text) : colour,
              Qt::AlignLeft);
        room.adjust(0, painter->fontMetrics().height(), 0, 0);
        write(text(QueueModel::Category), theme::muted(), Qt::AlignRight);
        write(text(QueueModel::Queued), theme::muted(), Qt::AlignLeft,
              painter->fontMetrics().horizontalAdvance(text(QueueModel::Category)) + 8);
        painter->restore();
    }
};

void pinInspector(Workbench& bench, const std::string& agent);

/// Follows the selection, unless it is pinned to one agent.
class QueuePanel : public QWidget {
public:
    QueuePanel(Workbench& bench, std::string pinned)
        : bench_(bench), session_(bench.session()), pinned_(std::move(pinned)) {
        QBoxLayout* row = beginPanel(this);
        row->addWidget(title_);
        row->addWidget(pin_);
        pin_->setObjectName("pin");
        strip_->hide();
        layout()->addWidget(strip_);
        layout()->addWidget(list_);
        list_->setObjectName("queue_list");
        list_->setModel(model_);
        list_->setItemDelegate(new EntryDelegate(list_));
        list_->setFrameShape(QFrame::NoFrame);
        list_->setSelectionMode(QAbstractItemView::NoSelection);
        list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list_->setUniformItemSizes(true);
        list_->setMinimumHeight(40);
        list_->viewport()->setAttribute(Qt::WA_Hover);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        showWhenEmpty(list_, [this] { return emptyText(); });

        connect(list_, &QWidget::customContextMenuRequested, this, [this](QPoint at) { openMenu(at); });
        connect(pin_, &QToolButton::clicked, this, [this] { pinInspector(bench_, subject()); });
        if (!pinned_.empty())
            session_.inspect(this, pinned_);
        session_.watch(this, 60, [this] { refresh(); });
        refresh();
    }

private:
    const std::string& subject() const { return pinned_.empty() ? session_.selection() : pinned_; }

    QString emptyText() const {
        if (const auto lack = session_.info().lacks.find("queue"); lack != session_.info().lacks.end())
            return qt(lack->second);
        if (session_.frame().agent(subject()))
            return tr("Nothing is queued.");
        if (const ObjectView* object = session_.frame().object(subject()))
            return summaryOf(*object);
        return subject().empty() ? tr("Select an agent to see what it plans to do, and what holds that up.")
                                 : tr("%1 is not there at this time.").arg(qt(subject()));
    }

    void refresh() {
        const AgentDetail* detail = session_.frame().agent(subject());
        QString about;
        if (detail && pinned_.empty())
            about = detail->scheduleName.empty()
                        ? spokenName(detail->agent.type)
                        : tr("%1, schedule %2").arg(spokenName(detail->agent.type), spokenName(detail->scheduleName));
        else if (detail)
            about = activityText(session_.info(), detail->agent);
        title_->setText(detail ? qt(subject()) : QString(), about);
        pin_->setVisible(detail && pinned_.empty());
        strip_->display(detail ? detail->schedule : std::vector<ScheduleSpan>(),
                        session_.info().clock.timeOfDay(session_.tick()));
        model_->setRows(detail ? detail->queue : std::vector<QueueRow>());
        list_->viewport()->update();
    }

    void openMenu(QPoint at) {
        const QModelIndex index = list_->indexAt(at);
        if (!index.isValid())
            return;
        QMenu menu(this);
        emit bench_.find<PanelMenus>()->queueMenu(&menu, std::string(subject()), QueueRow(model_->row(index)));
        if (!menu.isEmpty())
            menu.exec(list_->viewport()->mapToGlobal(at));
    }

    Workbench& bench_;
    Session& session_;
    std::string pinned_;
    TextLine* title_ = new TextLine;
    QToolButton* pin_ = smallButton("pin", tr("Pin an inspector to this agent"));
    ScheduleStrip* strip_ = new ScheduleStrip;
    QListView* list_ = new QListView;
    QueueModel* model_ = new QueueModel(session_, this);
};

void pinInspector(Workbench& bench, const std::string& agent) {
    QMainWindow& window = bench.window();
    const QString name = "pinned " + qt(agent);
    auto* dock = window.findChild<QDockWidget*>(name);
    if (!dock) {
        dock = new QDockWidget(QObject::tr("Pinned: %1").arg(menuText(qt(agent))), &window);
        dock->setObjectName(name);
        dock->setAttribute(Qt::WA_DeleteOnClose);
        dock->setWidget(new QueuePanel(bench, agent));
        window.addDockWidget(Qt::LeftDockWidgetArea, dock);
        // It floats over the map, as the columns beside it are full; from there it can be docked anywhere.
        const int nth = static_cast<int>(window.findChildren<QListView*>("queue_list").size()) - 2;
        dock->setFloating(true);
        dock->setGeometry(
            {window.centralWidget()->mapToGlobal(QPoint(12, 36) + QPoint(28, 28) * (nth % 8)), QSize(290, 240)});
        QObject::connect(&bench, &Workbench::modeChanged, dock,
                         [dock](Mode mode) { dock->setVisible(mode == Mode::Simulate); });
        QObject::connect(&bench.session(), &Session::opened, dock, [dock](Session::Moment moment) {
            if (moment == Session::Moment::Start)
                dock->deleteLater();
        });
    }
    dock->show();
    dock->raise();
}

} // namespace

void addQueuePanel(Workbench& bench) {
    bench.addDock({"queue", QObject::tr("Queue"), Modes::Simulate, Slot::LeftLower, 10}, new QueuePanel(bench, {}));
    QObject::connect(bench.find<PanelMenus>(), &PanelMenus::agentMenu, &bench,
                     [&bench](QMenu* menu, const std::string& agent) {
                         menu->addAction(art::glyph("pin"), QObject::tr("Pin an inspector"),
                                         [&bench, agent] { pinInspector(bench, agent); });
                     });
    bench.addMapMenu([&bench](QMenu& menu, const MapHit& hit) {
        if (!hit.agent.empty())
            menu.addAction(art::glyph("pin"), QObject::tr("Pin an inspector"),
                           [&bench, agent = hit.agent] { pinInspector(bench, agent); });
    });
}

} // namespace reeve::editor
