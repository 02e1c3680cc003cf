#pragma once

#include "core/repair/repair.h"

#include <QObject>
#include <QPointer>
#include <QWidget>

#include <set>

namespace reeve {
class EditedScenario;
}

namespace reeve::editor {

class Workbench;

/// Shows what a repair would change: a state's graph or a schedule in a sheet over the map, and all else on the map.
class RepairPreview : public QObject {
public:
    explicit RepairPreview(Workbench& bench);

    /// `root` is the scenario that the repair is for. Null shows nothing.
    void show(const Value& root, const Repair* repair);

private:
    void markOnMap(const Value& before, const EditedScenario& after, const Repair& repair);
    void openSheet(const QString& title, QWidget* content);

    Workbench& bench_;
    QPointer<QWidget> sheet_;
    /// The changes to the map and its things, as the orders that would make them.
    std::vector<Value> orders_;
    /// The ids and types of the things to ring.
    std::set<std::string> ringed_;
    std::set<std::string> ringedTypes_;
};

} // namespace reeve::editor
