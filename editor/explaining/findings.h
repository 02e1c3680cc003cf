#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <QObject>
#include <QThreadPool>

class QMenu;
class QWidget;

namespace reeve {
class Progress;
struct Scenario;
} // namespace reeve

namespace reeve::editor {

class Workbench;

/// What `check` says of the scenario and `report` of the run, as their JSON. Both are worked out on other threads, and
/// only while a panel shows them.
class Findings : public QObject {
    Q_OBJECT

public:
    explicit Findings(Workbench& bench);
    ~Findings() override;

    /// The list of problems. Null until it is known.
    const Value& checked() const { return checked_; }
    /// Of the run up to the furthest that the cursor has been. Null until it is known.
    const Value& report() const { return report_; }
    /// Keeps them current while the panel is visible.
    void showIn(QWidget* panel);

signals:
    void changed();
    /// Lets a feature add to the menu of a problem's row.
    void rowMenu(QMenu* menu, const reeve::Value& problem);

private:
    void check(const std::shared_ptr<const Scenario>& scenario);
    void load(QWidget* panel);

    Workbench& bench_;
    QThreadPool pool_;
    std::shared_ptr<Progress> checking_;
    std::shared_ptr<const Scenario> scenario_;
    Value checked_;
    Value report_;
    bool reportIsStale_ = true;
};

} // namespace reeve::editor
