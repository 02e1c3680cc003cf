#pragma once

#include "editor/document/content.h"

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

    /// What `keep` would do.
    struct Keeping {
        Content content;
        std::vector<Value> kept;
        /// These would be mistakes in the scenario, such as one about a building that has been deleted since.
        std::vector<Value> unfit;
    };
    Keeping keeping() const;

    // Each is one step of undo.
    void takeBack(const std::vector<std::size_t>& indices);
    /// Moves those that fit to the end of the scenario's `orders`, which leaves the run as it is.
    void keep();
    /// Commits a change to the scenario so that Undo takes it back in either mode. Returns whether
    /// anything changed.
    bool edit(const QString& step, const Content& after);
    /// Gives orders that have their ticks, which may have passed. The run is played anew with them.
    void giveEarlier(const QString& step, const std::vector<Value>& orders) { add(step, orders, Delivery::Now); }
    /// Adds orders that have their ticks, such as those recovered after a crash.
    void restore(const std::vector<Value>& orders);

signals:
    void changed();

private:
    class Step;
    /// An order as it was given, and the relabellings that the document had been through by then.
    struct Given {
        int number = 0;
        Value order;
        std::vector<Relabelling> after;
    };
    using List = std::vector<Given>;
    /// When the run on screen gets a new list.
    enum class Delivery { Now, Done, AtNextLoad };

    void add(const QString& step, const std::vector<Value>& orders, Delivery delivery);
    List unkept() const;
    /// The orders as they read in the document as it is now.
    std::vector<Value> relabelled(const List& orders) const;
    void replace(List orders, Delivery delivery);
    void send();

    Workbench& bench_;
    Document& document_;
    /// The kept ones too, which come back if the document loses them to an undo.
    List orders_;
    int lastNumber_ = 0;
    std::vector<Value> current_;
    std::vector<Value> inRun_;
    QUndoStack stack_;
};

} // namespace reeve::editor
