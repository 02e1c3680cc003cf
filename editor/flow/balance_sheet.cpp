#include "core/flow/flow_output.h"
#include "editor/authoring/pages.h"
#include "editor/flow/design_figures.h"
#include "editor/flow/trial_window.h"
#include "editor/panels/panel_parts.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QScrollBar>
#include <QSpinBox>
#include <QTextBrowser>

namespace reeve::editor {
namespace {

QString html(const std::string& text) {
    return qt(text).toHtmlEscaped();
}

QString coloured(const QString& text, const QColor& colour) {
    return QString("<span style='color:%1'>%2</span>").arg(colour.name(), text);
}

/// Builds the sheet as a table for each heading, with a label and two figures to a row.
class SheetWriter {
public:
    explicit SheetWriter(const DesignFigures& figures) : balance_(figures.balance()), measured_(figures.measured()) {}

    QString write() {
        for (const GoodBalance& good : balance_.goods)
            addGood(good);
        addHours();
        addCrews();
        return rows_ + (rows_.isEmpty() ? "" : "</table>");
    }

    /// What each link leads to, by its number: `good`, `type` or `need`, and a name.
    std::vector<std::pair<std::string, std::string>> links;

private:
    QString link(const char* kind, const std::string& name, const QString& text, const QColor& colour = {}) {
        links.emplace_back(kind, name);
        return QString("<a href='%1' style='text-decoration:none; color:%2'>%3</a>")
            .arg(links.size() - 1)
            .arg((colour.isValid() ? colour : QApplication::palette().color(QPalette::Text)).name(), text);
    }

    void head(const QString& title, const QString& first, int firstWidth) {
        constexpr int measuredWidth = 60;
        const QString cell =
            "<td align='right' valign='bottom' width='%1' style='white-space:nowrap; font-size:11px'>%2</td>";
        rows_ += rows_.isEmpty() ? "" : "</table>";
        rows_ += "<table width='100%' cellspacing='0' cellpadding='2' style='margin-top:6px'><tr bgcolor='" +
                 QApplication::palette().color(QPalette::Window).name() + "'><td><b>" + title + "</b></td>" +
                 cell.arg(firstWidth).arg(coloured(first, theme::muted())) +
                 cell.arg(measuredWidth).arg(coloured(QObject::tr("measured"), theme::muted())) + "</tr>";
    }

    void row(const QString& label, const QString& figure, const QString& measured) {
        const QString cell = "<td align='right' style='white-space:nowrap'>%1</td>";
        rows_ +=
            "<tr><td>" + label + "</td>" + cell.arg(figure) + cell.arg(coloured(measured, theme::accent())) + "</tr>";
    }

    void note(const QString& text, const QColor& colour) {
        rows_ += "<tr><td colspan='3'>" + coloured(text, colour) + "</td></tr>";
    }

    QString units(double all) const { return qt(roughly(balance_.graph.rate(all))); }
    QString time(double ticks) const { return qt(roughTime(balance_.graph.rate(ticks), balance_.graph.clock)); }

    void addGood(const GoodBalance& good) {
        if (good.lines.empty())
            return;
        head(link("good", good.name, titleOf(good.name).toHtmlEscaped()), QObject::tr("at most"), 48);
        for (const BalanceLine& line : good.lines) {
            const std::optional<double> measured = measured_ ? measuredFor(line, good.name, *measured_) : std::nullopt;
            const QString label = html(describe(line));
            row(line.subject.empty()
                    ? label
                    : link(line.kind == BalanceLine::Kind::Need ? "need" : "type", line.subject, label),
                line.isLevel() ? qt(roughly(line.most)) : units(line.most), measured ? units(*measured) : "");
        }
        if (good.mayRunShort())
            note(QObject::tr("May run short: at most %1 to be had, for %2.")
                     .arg(units(good.toBeHad), units(good.wanted)),
                 theme::bad());
        for (const FlowNode& node : balance_.graph.nodes)
            for (const DeadEnd& deadEnd : node.deadEnds)
                if (deadEnd.good == good.name ||
                    (deadEnd.kind == DeadEnd::Kind::NoWorker && node.made.contains(good.name)))
                    note(html(capitalised(spoken(node.name)) + ": " + describe(deadEnd) + '.'), theme::bad());
    }

    void addHours() {
        if (!balance_.hours.empty())
            head(QObject::tr("Hours"), QObject::tr("wanted / there are"), 104);
        for (const HoursBalance& hours : balance_.hours) {
            const QString figure = time(hours.wanted) + " / " + time(hours.available);
            row(link("type", hours.type, html(describe(hours))),
                hours.wanted > hours.available ? coloured(figure, theme::bad()) : figure,
                measured_ && !hours.hasTwoUses ? time(measuredFor(hours, *measured_)) : "");
            if (hours.atOnce > hours.seats)
                note(QObject::tr("%2: %1 want one at once.").arg(hours.atOnce).arg(titleOf(hours.type).toHtmlEscaped()),
                     theme::warning());
        }
    }

    void addCrews() {
        if (!balance_.crews.empty())
            head(QObject::tr("Needs take"), QObject::tr("of one's work"), 90);
        for (const CrewBalance& crew : balance_.crews) {
            row(html(describe(crew)), time(crew.takenFromWork / crew.count) + " / " + time(crew.work / crew.count),
                measured_ ? time(measuredFor(crew, *measured_) / crew.count) : "");
            QStringList parts;
            for (const auto& [need, ticks] : crew.needs)
                parts << link(
                    "need", need,
                    (spokenName(need) + ' ' + time(ticks / crew.count)).toHtmlEscaped().replace(' ', "&nbsp;"),
                    theme::muted());
            if (!parts.isEmpty())
                note("<small>" + QObject::tr("Over the whole day: %1").arg(parts.join(", ")) + "</small>",
                     theme::muted());
        }
    }

    const Balance& balance_;
    const std::optional<Flow>& measured_;
    QString rows_;
};

class BalanceSheet : public QWidget {
public:
    explicit BalanceSheet(Workbench& bench) : figures_(*bench.find<DesignFigures>()) {
        QBoxLayout* row = beginPanel(this);
        auto* days = new QSpinBox;
        days->setObjectName("balance_days");
        days->setAccessibleName(tr("Days"));
        days->setRange(1, 100);
        days->setValue(figures_.days());
        days->setKeyboardTracking(false);
        row->addWidget(new QLabel(tr("A day, over the first")));
        row->addWidget(days);
        row->addWidget(new QLabel(tr("days")), 1);
        text_->setObjectName("balance_sheet");
        text_->setAccessibleName(tr("Balance sheet"));
        text_->setFrameShape(QFrame::NoFrame);
        text_->setOpenLinks(false);
        text_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        layout()->addWidget(text_);
        figures_.showIn(text_->viewport());
        connect(days, &QSpinBox::valueChanged, &figures_, &DesignFigures::setDays);
        connect(&figures_, &DesignFigures::changed, this, &BalanceSheet::refresh);
        connect(text_, &QTextBrowser::anchorClicked, this, [this, &bench](const QUrl& url) {
            const auto [kind, name] = links_.at(url.toString().toUInt());
            if (kind == "good")
                return showLimits(bench, name);
            bench.find<Pages>()->open("Flow");
            emit figures_.picked(name, kind == "need");
        });
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange)
            refresh();
    }

private:
    void refresh() {
        const Balance& balance = figures_.balance();
        SheetWriter writer(figures_);
        const QString caveat =
            figures_.isStale() ? coloured(tr("The scenario has mistakes, so this is out of date."), theme::bad())
            : balance.goods.empty() && balance.crews.empty()
                ? coloured(tr("Nothing makes or uses goods yet, and nobody has needs."), theme::muted())
                : coloured("<small>" + html(caveatOf(balance)) + "</small>", theme::muted());
        const int scrolled = text_->verticalScrollBar()->value();
        text_->setHtml("<p style='margin:0 2px'>" + caveat + "</p>" + writer.write());
        text_->verticalScrollBar()->setValue(scrolled);
        links_ = std::move(writer.links);
    }

    DesignFigures& figures_;
    QTextBrowser* text_ = new QTextBrowser;
    std::vector<std::pair<std::string, std::string>> links_;
};

} // namespace

void addBalanceSheet(Workbench& bench) {
    bench.addDock({"balance", QObject::tr("Balance sheet"), Modes::Edit, Slot::Left, 20}, new BalanceSheet(bench));
}

} // namespace reeve::editor
