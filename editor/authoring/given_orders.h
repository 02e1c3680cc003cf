#pragma once

#include "core/edit/references.h"

#include <QUndoStack>

namespace reeve::editor {

class Document;
class Workbench;

/// The orders given while simulating, and their undo stack. They outlive a reload, and follow the document when its map
/// is shifted or a thing is renamed. Until they are kept they are unsaved work.
class GivenOrders : public QObject {
    Q_OBJECT

public:
    GivenOrders(Workbench& bench, Document& document);

    /// In the order given, each with its `tick`.
    const std::vector<Value>& all() const { return current_; }
    QUndoStack& undoStack() { return stack_; }

    // Each is one step of undo.
    void takeBack(const std::vector<std::size_t>& indices);
    /// Moves them all to the end of the scenario's `orders`, which leaves the run as it is.
    void keep();
    /// Adds orders that have their ticks, such as those recovered after a crash.
    void restore(const std::vector<Value>& orders);

signals:
    void changed();

private:
    class Step;
    /// An order as it was given, and the relabellings that the document had been through by then.
    struct Given {
        Value order;
        std::vector<Relabelling> after;
    };
    using List = std::vector<Given>;
    /// When the run on screen gets a new list.
    enum class Delivery { Now, Done, AtNextLoad };

    void add(const QString& step, const std::vector<Value>& orders, Delivery delivery);
    /// The orders as they read in the document as it is now.
    std::vector<Value> relabelled(const List& orders) const;
    void replace(List orders, Delivery delivery);
    void send();

    Workbench& bench_;
    Document& document_;
    List orders_;
    std::vector<Value> current_;
    std::vector<Value> inRun_;
    QUndoStack stack_;
};

} // namespace reeve::editor
