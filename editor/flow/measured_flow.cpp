#include "editor/flow/measured_flow.h"

#include "core/source/run_source.h"
#include "editor/session/on_screen.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QComboBox>

namespace reeve::editor {

MeasuredFlow::MeasuredFlow(Workbench& bench) : QObject(&bench), bench_(bench) {
    connect(&bench.session(), &Session::runChanged, this, [this] { asked_.reset(); });
    connect(&bench.session(), &Session::opened, this, [this](Session::Moment moment) {
        if (moment == Session::Moment::Same)
            return;
        flow_.reset();
        emit changed();
    });
    connect(bench.find<PanelMenus>(), &PanelMenus::timelineMoved, this, [this](Tick from, Tick to) {
        if (std::exchange(timeline_, {from, to}) != timeline_)
            emit spanChosen(span_);
    });
}

std::pair<Tick, Tick> MeasuredFlow::wanted() const {
    const Session& session = bench_.session();
    const Tick first = session.info().firstTick;
    const Clock& clock = session.info().clock;
    if (span_ == OnTimeline) {
        const Tick to = std::min(timeline_.second, std::max(session.frame().reached, session.tick()));
        return {std::min(std::max(timeline_.first, first), to), to};
    }
    const auto length = static_cast<Tick>(clock.hasDays() ? clock.dayLength() : 5 * clock.minute());
    return {span_ == UpToCursor ? first : std::max(first, session.tick() - length), session.tick()};
}

void MeasuredFlow::load(QWidget* view) {
    if (bench_.mode() != Mode::Simulate || !bench_.session().isOpen() || std::exchange(asked_, wanted()) == wanted())
        return;
    bench_.session().askAside(
        view, "flow", [span = *asked_](RunSource& source) { return source.flow(span.first, span.second); },
        [this, number = ++lastAsked_](Flow flow) {
            // Two views may each have a request under way.
            if (number != lastAsked_)
                return;
            flow_ = std::move(flow);
            emit changed();
        });
}

QComboBox* MeasuredFlow::makeSpanBox(QWidget* view) {
    auto* box = new QComboBox;
    box->setAccessibleName(tr("Span"));
    box->setToolTip(tr("Zoom or pan the timeline to measure another span"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems({tr("The timeline's span"), tr("Up to the cursor"), {}});
    const auto name = [this, box] {
        box->setItemText(BeforeCursor, bench_.session().info().clock.hasDays() ? tr("A day before the cursor")
                                                                               : tr("5 min before the cursor"));
    };
    name();
    connect(&bench_.session(), &Session::opened, box, name);
    connect(box, &QComboBox::activated, this, [this](int index) { emit spanChosen(span_ = index); });
    connect(this, &MeasuredFlow::spanChosen, box, [this, box, view](int index) {
        box->setCurrentIndex(index);
        if (isOnScreen(*view))
            load(view);
    });
    bench_.session().watch(view, 1000, [this, view] { load(view); });
    view->installEventFilter(this);
    return box;
}

QString MeasuredFlow::spanText() const {
    return flow_ ? tr("%1 to %2")
                       .arg(clockText(flow_->graph.clock, flow_->from), clockText(flow_->graph.clock, flow_->to))
                 : QString();
}

QString MeasuredFlow::emptyText() const {
    if (!flow_)
        return tr("Measuring…");
    if (flow_->from == flow_->to)
        return tr("Nothing has run in this span yet. Press Run.");
    return bench_.session().info().simulated ? tr("No goods have moved, and no object has been used.")
                                             : tr("The recording has nothing to measure. This wants “stock” events "
                                                  "with an agent, “output” or “claim” events.");
}

bool MeasuredFlow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Show)
        load(static_cast<QWidget*>(watched));
    return false;
}

} // namespace reeve::editor
