#include "editor/flow/design_figures.h"

#include "core/explain/sim_run.h"
#include "editor/document/checker.h"
#include "editor/session/on_screen.h"

#include <QEvent>
#include <QTimer>

namespace reeve::editor {

DesignFigures::DesignFigures(Checker& checker, QObject* parent) : QObject(parent), checker_(checker) {
    connect(&checker, &Checker::checked, this, [this] {
        // With neither a scenario nor a mistake, another document has been opened.
        if (!checker_.scenario() && checker_.mistakes().empty()) {
            work_.cancel();
            asked_ = scenario_ = nullptr;
            balance_ = {};
            measured_.reset();
        }
        update();
        emit changed();
    });
}

bool DesignFigures::isStale() const {
    return !checker_.mistakes().empty();
}

bool DesignFigures::isCurrent() const {
    return checker_.current() && scenario_ && scenario_ == checker_.scenario() && measured_ && measured_->to == span();
}

Tick DesignFigures::span() const {
    return days_ * (asked_ ? asked_->clock.dayLength() : ticksPerDay);
}

void DesignFigures::setDays(int days) {
    days_ = days;
    asked_.reset();
    update();
}

void DesignFigures::showIn(QWidget* widget) {
    widgets_.emplace_back(widget);
    widget->installEventFilter(this);
}

bool DesignFigures::eventFilter(QObject* /*watched*/, QEvent* event) {
    // A dock that comes to the front is only moved, so painting is the one sure sign of being seen.
    if (event->type() == QEvent::Paint && checker_.scenario() && asked_ != checker_.scenario())
        QTimer::singleShot(0, this, &DesignFigures::update);
    return false;
}

void DesignFigures::update() {
    const std::shared_ptr<const Scenario> scenario = checker_.scenario();
    if (!scenario || scenario == asked_)
        return;
    work_.cancel();
    if (std::ranges::none_of(widgets_, [](const QWidget* widget) { return widget && isOnScreen(*widget); }))
        return;
    asked_ = scenario;
    const auto measure = [scenario, ticks = span()](Progress& progress) {
        SimRun run(scenario);
        return measureFlow(run, 0, ticks, progress);
    };
    work_.start([scenario, ticks = span()](Progress&) { return balanceOf(*scenario, ticks); },
                [this, scenario, measure](Balance balance) {
                    scenario_ = scenario;
                    balance_ = std::move(balance);
                    measured_.reset();
                    work_.start(measure, [this](Flow flow) {
                        measured_ = std::move(flow);
                        emit changed();
                    });
                    emit changed();
                });
}

} // namespace reeve::editor
