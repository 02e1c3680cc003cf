#pragma once

#include "core/flow/flow.h"

#include <QObject>

class QComboBox;
class QWidget;

namespace reeve::editor {

class Workbench;

/// The flow of the run on screen, over a span that its views share. It is measured only while one of them is seen.
class MeasuredFlow : public QObject {
    Q_OBJECT

public:
    explicit MeasuredFlow(Workbench& bench);

    /// Nothing until it is known.
    const std::optional<Flow>& flow() const { return flow_; }
    /// "Day 1 08:00 to Day 2 03:00".
    QString spanText() const;
    /// What to say while there is nothing to show.
    QString emptyText() const;
    /// Asks for it again if the run or the span has changed.
    void load(QWidget* view);
    QComboBox* makeSpanBox(QWidget* view);

signals:
    void changed();
    void spanChosen(int index);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum Span { OnTimeline, UpToCursor, BeforeCursor };

    std::pair<Tick, Tick> wanted() const;

    Workbench& bench_;
    int span_ = OnTimeline;
    std::pair<Tick, Tick> timeline_{0, never};
    std::optional<std::pair<Tick, Tick>> asked_;
    int lastAsked_ = 0;
    std::optional<Flow> flow_;
};

// The tabs that take the map's place in Simulate mode.
QWidget* makeFlowTab(Workbench& bench, MeasuredFlow& measured);
QWidget* makeUseTab(Workbench& bench, MeasuredFlow& measured);
QWidget* makeNeedsTab(Workbench& bench);

} // namespace reeve::editor
