#pragma once

#include "core/base/value.h"

#include <QUndoStack>

namespace reeve::editor {

class Workbench;

/// The orders given while simulating, and their undo stack. They outlive a reload, but are not in the file until kept.
class GivenOrders : public QObject {
    Q_OBJECT

public:
    explicit GivenOrders(Workbench& bench);

    /// In the order given, each with its `tick`.
    const std::vector<Value>& all() const { return orders_; }
    QUndoStack& undoStack() { return stack_; }

    // Each is one step of undo.
    void takeBack(const std::vector<std::size_t>& indices);
    /// Moves them all to the end of the scenario's `orders`, which leaves the run as it is.
    void keep();

signals:
    void changed();

private:
    class Step;

    void note(const std::vector<Value>& orders, int tick);
    void replace(std::vector<Value> orders, bool runHasThem);
    void send();

    Workbench& bench_;
    std::vector<Value> orders_;
    QUndoStack stack_;
};

} // namespace reeve::editor
