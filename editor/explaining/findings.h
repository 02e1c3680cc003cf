#pragma once

#include "core/answers/report.h"
#include "editor/session/background.h"

#include <QObject>

class QMenu;
class QWidget;

namespace reeve {
struct Scenario;
} // namespace reeve

namespace reeve::editor {

class Workbench;

/// What `check` says of the scenario with the given orders, and `report` of the run. Both are worked out on other
/// threads, and only while a panel shows them.
class Findings : public QObject {
    Q_OBJECT

public:
    explicit Findings(Workbench& bench);

    /// Nothing until it is known.
    const std::optional<std::vector<Problem>>& checked() const { return checked_; }
    /// Of all of a recording, or of a simulation up to the furthest that the cursor has been. Null until it is known.
    const std::shared_ptr<const Report>& report() const { return report_; }
    /// Keeps them current while the panel is visible.
    void showIn(QWidget* panel);

signals:
    void changed();
    /// Lets a feature add to the menu of a problem's row.
    void rowMenu(QMenu* menu, const reeve::Problem& problem);

private:
    void check(const std::shared_ptr<const Scenario>& scenario);
    void load(QWidget* panel);

    Workbench& bench_;
    Background checking_;
    std::shared_ptr<const Scenario> scenario_;
    std::vector<Value> given_;
    std::optional<std::vector<Problem>> checked_;
    std::shared_ptr<const Report> report_;
    /// How far the report that was last asked for goes. Negative if the run has changed since.
    Tick askedUpTo_ = -1;
    /// Requests are numbered, as those of two panels may end in either order.
    int lastAsked_ = 0;
    int lastShown_ = 0;
};

} // namespace reeve::editor
