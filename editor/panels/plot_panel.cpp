#include "core/source/run_source.h"
#include "editor/panels/panel_parts.h"
#include "editor/panels/plot_view.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

constexpr std::size_t markLimit = 150;

std::vector<PlotLine> idleLines() {
    return {{{SeriesKey::Kind::IdleCount, {}, "lost"}, QObject::tr("losing work"), 0, 0, true},
            {{SeriesKey::Kind::IdleCount}, QObject::tr("with time off"), 1, 1, true}};
}

/// Fills in the points, and drops the lines that have nothing to say.
PlotData fetch(PlotData data, RunSource& source, int points, const std::string& markedAgent) {
    for (PlotLine& line : data.lines) {
        line.points = source.series(line.key, data.from, data.to, points);
        line.baseline = source.baselineSeries(line.key, data.from, data.to, points);
    }
    std::erase_if(data.lines, [](const PlotLine& line) {
        const auto always = [&line](double value) {
            const auto same = [value](const SeriesPoint& point) { return point.value == value; };
            return std::ranges::all_of(line.points, same) && std::ranges::all_of(line.baseline, same);
        };
        return line.points.empty() || (line.key.kind == SeriesKey::Kind::Stock && always(0)) ||
               (line.key.kind == SeriesKey::Kind::Health && always(line.points.front().value));
    });
    // Over more than a few days the marks would be a smear.
    if (!markedAgent.empty() && data.to - data.from <= 3 * data.clock.dayLength()) {
        LogQuery query{data.from, data.to, markedAgent, false, markLimit};
        query.keep = [](const LogEntry& entry) {
            return entry.kind == EventKind::Order ||
                   (entry.trouble && entry.kind != EventKind::Failed && entry.kind != EventKind::End);
        };
        data.marks = source.events(query);
        std::erase_if(data.marks, [](const LogEntry& entry) { return entry.isCut; });
    }
    return data;
}

/// One line an agent. Of more than can be told apart, those with the lowest levels now are drawn.
std::vector<PlotLine> linesOfEveryone(RunSource& source, const std::string& need) {
    constexpr std::size_t mostLines = 24;
    std::vector<std::tuple<double, std::size_t, std::string>> agents;
    for (const AgentNeeds& row : source.needs())
        if (const auto level = std::ranges::find(row.levels, need, &Amount::name); level != row.levels.end())
            agents.emplace_back(level->value, agents.size(), row.agent.id);
    std::ranges::sort(agents);
    agents.resize(std::min(agents.size(), mostLines));
    std::ranges::sort(agents, {}, [](const auto& each) { return std::get<1>(each); });
    const std::vector<NeedLine>& needs = source.info().needs;
    const auto known = std::ranges::find(needs, need, &NeedLine::name);
    std::vector<PlotLine> lines;
    for (const auto& [level, order, id] : agents) {
        const auto place = static_cast<int>(lines.size());
        lines.push_back(
            {known == needs.end() ? SeriesKey{SeriesKey::Kind::Health, id} : SeriesKey{SeriesKey::Kind::Need, id, need},
             qt(id), place, place / 10, false, known == needs.end() ? NeedLine().thresholds : known->thresholds});
    }
    return lines;
}

class PlotPanel : public QWidget {
public:
    explicit PlotPanel(Workbench& bench) : bench_(bench), session_(bench.session()) {
        QBoxLayout* row = beginPanel(this);
        subject_->setObjectName("plot_subject");
        subject_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        subject_->addItems({tr("Selection"), tr("All stocks"), tr("Idle agents")});
        span_->setObjectName("plot_span");
        span_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        span_->addItems({{}, {}, {}, tr("Whole run")});
        span_->setItemData(3, never);
        nameSpans();
        span_->setCurrentIndex(1);
        span_->setPlaceholderText(tr("Zoomed"));
        keep_->setObjectName("plot_keep");
        keep_->setCheckable(true);
        QToolButton* save = smallButton("export", tr("Export as PNG or CSV"));
        for (QWidget* widget : std::initializer_list<QWidget*>{subject_, span_, title_, keep_, save})
            row->addWidget(widget);
        static_cast<QBoxLayout*>(layout())->addWidget(plot_, 1);

        session_.watch(this, 200, [this] { refresh(); });
        connect(&session_, &Session::frameChanged, this, [this] { plot_->setCursorTick(session_.tick()); });
        connect(&session_, &Session::opened, this, [this](Session::Moment moment) {
            listNeeds();
            if (moment != Session::Moment::Start)
                return;
            kept_.clear();
            nameSpans();
            span_->setCurrentIndex(span_->currentIndex() < 0 ? 1 : span_->currentIndex());
        });
        connect(subject_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(span_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(keep_, &QToolButton::clicked, this, [this] { toggleKept(session_.selection()); });
        connect(save, &QToolButton::clicked, this,
                [this, save] { openMenu(save->mapToGlobal(save->rect().bottomLeft()), -1, 0); });
        connect(plot_, &PlotView::clicked, &session_, &Session::seek);
        connect(plot_, &PlotView::menuRequested, this,
                [this](QPoint at, int line, double value) { openMenu(at, line, value); });
        connect(plot_, &PlotView::rangeChosen, this, [this](Tick from, Tick to) {
            chosen_ = {from, to};
            span_->setCurrentIndex(-1);
            refresh();
        });
        connect(bench.find<PanelMenus>(), &PanelMenus::needPlotAsked, this, [this](const std::string& need) {
            listNeeds();
            subject_->setCurrentIndex(std::max(0, subject_->findData(qt(need))));
            bench_.showDock("plots");
        });
        connect(bench.find<PanelMenus>(), &PanelMenus::agentMenu, this, [this](QMenu* menu, const std::string& agent) {
            QAction* action = menu->addAction(tr("Keep on the plots"), this, [this, agent] { toggleKept(agent); });
            action->setCheckable(true);
            action->setChecked(kept_.contains(agent));
        });
    }

private:
    enum Subject { Selection, Stocks, Idle };

    void listNeeds() {
        const QSignalBlocker quiet(subject_);
        const QString chosen = subject_->currentText();
        while (subject_->count() > Idle + 1)
            subject_->removeItem(Idle + 1);
        for (const NeedLine& need : session_.info().needs)
            subject_->addItem(tr("Everyone's %1").arg(spokenName(need.name)), qt(need.name));
        subject_->addItem(tr("Everyone's health"), "health");
        subject_->setCurrentIndex(std::max(0, subject_->findText(chosen)));
    }

    void nameSpans() {
        const Clock& clock = session_.info().clock;
        int row = 0;
        const auto offer = [&](const QString& name, double ticks) {
            span_->setItemText(row, name);
            span_->setItemData(row++, static_cast<Tick>(std::min<double>(ticks, never)));
        };
        if (clock.hasDays()) {
            offer(tr("3 hours"), 3 * clock.hour());
            offer(tr("A day"), clock.dayLength());
            offer(tr("A week"), 7 * clock.dayLength());
        } else if (clock.kind == Clock::Kind::Seconds) {
            offer(tr("5 minutes"), 5 * clock.minute());
            offer(tr("30 minutes"), 30 * clock.minute());
            offer(tr("3 hours"), 180 * clock.minute());
        } else {
            for (const int ticks : {1000, 10'000, 100'000})
                offer(tr("%1 ticks").arg(ticks), ticks);
        }
    }

    void toggleKept(const std::string& id) {
        if (!kept_.erase(id) && !id.empty())
            session_.inspect(kept_.emplace(id, std::make_unique<QObject>()).first->second.get(), id);
        refresh();
    }

    std::pair<Tick, Tick> range() const {
        if (span_->currentIndex() < 0)
            return chosen_;
        const Tick first = session_.info().firstTick;
        const Tick reached = session_.frame().reached;
        const Tick length = reached - first;
        const bool complete = !session_.info().simulated && !session_.info().growing;
        const Tick span =
            std::min(span_->currentData().toInt(), std::max(length + length / 20, complete ? 20 : ticksPerHour));
        Tick from = std::max(first, reached + span / 21 - span);
        if (session_.tick() < from)
            from = std::max(first, session_.tick() - span / 2);
        return {from, from + span};
    }

    void addStocks(PlotData& data, const std::string& object, const QString& prefix, int dashes) const {
        int colour = 0;
        for (const auto& [good, icon] : session_.info().looks.goods)
            data.lines.push_back(
                {{SeriesKey::Kind::Stock, object, good}, prefix + spokenName(good), colour++, dashes, true});
    }

    /// An agent's needs; if it has none, what its workplace holds.
    void addLinesOf(PlotData& data, const std::string& id, bool named, int dashes) const {
        const QString prefix = named ? qt(id) + ": " : QString();
        const AgentDetail* detail = session_.frame().agent(id);
        if (!detail) {
            if (session_.frame().object(id))
                addStocks(data, id, prefix, dashes);
            return;
        }
        const std::vector<NeedLine>& needs = session_.info().needs;
        for (const Amount& need : detail->needs) {
            const auto line = std::ranges::find(needs, need.name, &NeedLine::name);
            data.lines.push_back({{SeriesKey::Kind::Need, id, need.name},
                                  prefix + spokenName(need.name),
                                  static_cast<int>(line - needs.begin()),
                                  dashes});
            if (line != needs.end() && dashes == 0)
                data.lines.back().thresholds = line->thresholds;
        }
        data.lines.push_back(
            {{SeriesKey::Kind::Health, id}, prefix + tr("health"), static_cast<int>(needs.size()), dashes});
        if (detail->needs.empty() && !detail->workplaces.empty())
            addStocks(data, detail->workplaces.front().id, qt(detail->workplaces.front().id) + ": ", dashes);
    }

    void refresh() {
        PlotData data{session_.info().clock};
        std::tie(data.from, data.to) = range();
        const std::string& selected = session_.selection();
        std::vector<std::string> ids;
        if (!selected.empty())
            ids.push_back(selected);
        for (const auto& [id, holder] : kept_)
            if (id != selected)
                ids.push_back(id);
        const int subject =
            subject_->currentIndex() == Selection && ids.empty() ? int{Stocks} : subject_->currentIndex();

        QStringList names;
        if (subject == Selection) {
            for (const std::string& id : ids) {
                addLinesOf(data, id, ids.size() > 1, static_cast<int>(names.size()));
                names << qt(id);
            }
        } else if (subject == Stocks) {
            addStocks(data, {}, {}, 0);
        } else if (subject == Idle) {
            data.lines = idleLines();
        }
        const AgentDetail* detail = subject == Selection ? session_.selectedAgent() : nullptr;
        if (detail)
            data.schedule = detail->schedule;
        const auto lack = session_.info().lacks.find("plots");
        data.emptyText =
            lack != session_.info().lacks.end() ? qt(lack->second)
            : detail && detail->needs.empty() && !detail->workplaces.empty()
                ? tr("%1 has no needs, and %2 has held nothing so far.")
                      .arg(qt(selected), qt(detail->workplaces.front().id))
                : tr("Nothing to plot yet. Select an agent that has needs, or a building that holds goods.");
        title_->setText(names.join(", "), subject == Selection       ? QString()
                                          : !session_.team().empty() ? teamText(session_.team())
                                                                     : tr("the whole colony"));
        keep_->setEnabled(subject == Selection && !selected.empty());
        keep_->setChecked(kept_.contains(selected));

        session_.ask(
            this, "series",
            [data, points = std::max(200, plot_->width()), agent = detail ? selected : std::string(),
             need = subject_->currentData().toString().toStdString(),
             anything = subject != subject_->currentIndex()](RunSource& source, Progress&) {
                PlotData fetched = data;
                if (!need.empty())
                    fetched.lines = linesOfEveryone(source, need);
                fetched = fetch(fetched, source, points, agent);
                // Many recordings have no stores, but all have idleness.
                if (!anything || !fetched.lines.empty() || source.simulation())
                    return fetched;
                fetched.lines = idleLines();
                return fetch(fetched, source, points, agent);
            },
            [this](PlotData fetched) { plot_->display(std::move(fetched)); });
    }

    void openMenu(QPoint at, int line, double value) {
        QMenu menu(this);
        if (line >= 0)
            emit bench_.find<PanelMenus>()->plotMenu(
                &menu, SeriesKey(plot_->shown().lines[static_cast<std::size_t>(line)].key), value);
        menu.addSeparator();
        for (const auto& [id, holder] : kept_)
            menu.addAction(tr("Take %1 off the plots").arg(menuText(qt(id))), this,
                           [this, gone = id] { toggleKept(gone); });
        menu.addAction(tr("Export as PNG…"), this,
                       [this] { exportFile(this, "plot.png", tr("Pictures (*.png)"), plot_->toPng()); });
        menu.addAction(tr("Export as CSV…"), this, [this] {
            exportFile(this, "plot.csv", tr("Tables (*.csv)"), QByteArray::fromStdString(plot_->shown().csv()));
        });
        menu.exec(at);
    }

    Workbench& bench_;
    Session& session_;
    QComboBox* subject_ = new QComboBox;
    QComboBox* span_ = new QComboBox;
    TextLine* title_ = new TextLine;
    QToolButton* keep_ = smallButton("pin", tr("Keep this on the plots, to compare it with the next one selected"));
    PlotView* plot_ = new PlotView;
    /// Each is inspected for as long as its object lives.
    std::map<std::string, std::unique_ptr<QObject>> kept_;
    std::pair<Tick, Tick> chosen_;
};

} // namespace

void addPlotPanel(Workbench& bench) {
    bench.addDock({"plots", QObject::tr("Needs and stocks"), Modes::Simulate, Slot::BottomRight, 10},
                  new PlotPanel(bench));
}

} // namespace reeve::editor
