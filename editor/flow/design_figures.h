#pragma once

#include "core/flow/balance.h"
#include "editor/session/background.h"

#include <QPointer>

class QWidget;

namespace reeve::editor {

class Checker;

/// The balance sheet of the document, and a run to set beside it. Both are worked out on another thread after each
/// change, and only while something shows them.
class DesignFigures : public QObject {
    Q_OBJECT

public:
    DesignFigures(Checker& checker, QObject* parent);

    /// As of the last time that the document had no mistakes. Null before that.
    const std::shared_ptr<const Scenario>& scenario() const { return scenario_; }
    const Balance& balance() const { return balance_; }
    /// Nothing until the run of that scenario has ended.
    const std::optional<Flow>& measured() const { return measured_; }
    /// Whether the document has mistakes now, so that these are of an earlier version.
    bool isStale() const;
    /// Whether all of it is for the document as it is.
    bool isCurrent() const;

    /// The length of the run that the figures are for.
    Tick span() const;
    int days() const { return days_; }
    void setDays(int days);
    void showIn(QWidget* widget);

signals:
    void changed();
    /// The user has picked a type or a need, on the diagram or in the sheet.
    void picked(const std::string& name, bool isNeed);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void update();

    Checker& checker_;
    std::vector<QPointer<QWidget>> widgets_;
    int days_ = 3;
    std::shared_ptr<const Scenario> asked_;
    std::shared_ptr<const Scenario> scenario_;
    Balance balance_;
    std::optional<Flow> measured_;
    Background work_;
};

} // namespace reeve::editor
