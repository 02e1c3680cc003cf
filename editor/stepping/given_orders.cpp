#include "editor/stepping/given_orders.h"

#include "core/edit/json_edit.h"
#include "core/sim/order_text.h"
#include "core/source/run_source.h"
#include "editor/document/document.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QUndoGroup>

namespace reeve::editor {

class GivenOrders::Step : public QUndoCommand {
public:
    Step(const QString& text, std::function<void()> redo, std::function<void()> undo)
        : QUndoCommand(text), redo_(std::move(redo)), undo_(std::move(undo)) {}

    void redo() override { redo_(); }
    void undo() override { undo_(); }

private:
    std::function<void()> redo_;
    std::function<void()> undo_;
};

GivenOrders::GivenOrders(Workbench& bench) : QObject(&bench), bench_(bench) {
    bench.undoGroup().addStack(&stack_);
    const auto activate = [this] {
        const bool simulating = bench_.mode() == Mode::Simulate;
        bench_.undoGroup().setActiveStack(simulating ? &stack_ : &bench_.find<Document>()->undoStack());
    };
    connect(&bench, &Workbench::modeChanged, this, activate);
    activate();

    connect(&bench.session(), &Session::gave, this, &GivenOrders::note);
    connect(&bench.session(), &Session::opened, this, [this](Session::Moment moment) {
        if (moment == Session::Moment::Start) {
            stack_.clear();
            replace({}, true);
        } else if (!orders_.empty()) {
            // The new rules may not know them all, or may know again one that the last did not.
            send();
        }
    });
}

void GivenOrders::note(const std::vector<Value>& orders, int tick) {
    if (orders.empty())
        return;
    std::vector<Value> after = orders_;
    for (const Value& order : orders)
        after.push_back(stampedOrder(order, tick));
    const QString text = orders.size() == 1 ? qt(describeOrder(orders.front())) : tr("%1 orders").arg(orders.size());
    // The first time the run has them already, unless a list without them is on its way to it.
    auto redo = [this, after, given = !bench_.session().pending(this)]() mutable {
        replace(after, std::exchange(given, false));
    };
    stack_.push(new Step(menuText(text), redo, [this, before = orders_] { replace(before, false); }));
}

void GivenOrders::takeBack(const std::vector<std::size_t>& indices) {
    std::vector<Value> after;
    for (std::size_t at = 0; at < orders_.size(); ++at)
        if (std::ranges::find(indices, at) == indices.end())
            after.push_back(orders_[at]);
    if (after.size() != orders_.size())
        stack_.push(new Step(
            tr("taking back orders"), [this, after] { replace(after, false); },
            [this, before = orders_] { replace(before, false); }));
}

void GivenOrders::keep() {
    Document* document = bench_.find<Document>();
    if (orders_.empty() || !document->isOpen())
        return;
    const auto redo = [this, document, orders = orders_] {
        replace({}, false);
        document->edit(tr("Keep orders"), [&](Value& root) {
            for (const Value& order : orders)
                insertAt(root, {"orders"}, order);
        });
    };
    const auto undo = [this, document, orders = orders_] {
        replace(orders, false);
        if (QUndoStack& edits = document->undoStack(); edits.undoText() == tr("Keep orders"))
            return edits.undo();
        document->edit(tr("Take out kept orders"), [&](Value& root) {
            for (const Value& order : orders) {
                const Value::Array& written = root["orders"].items();
                if (const auto found = std::find(written.rbegin(), written.rend(), order); found != written.rend())
                    removeAt(root, {"orders", static_cast<std::size_t>(written.rend() - found - 1)});
            }
        });
    };
    stack_.push(new Step(tr("keeping orders"), redo, undo));
    bench_.notify(tr("The orders are now part of the scenario. Save it to keep them in its file."));
}

void GivenOrders::replace(std::vector<Value> orders, bool runHasThem) {
    orders_ = std::move(orders);
    if (!runHasThem)
        send();
    emit changed();
}

void GivenOrders::send() {
    bench_.session().change(
        this,
        [orders = orders_](RunSource& source, Progress& progress) {
            return source.orders() ? source.orders()->replaceGiven(orders, progress) : Diagnostics();
        },
        [this](const Diagnostics& mistakes) {
            if (!mistakes.empty())
                bench_.showErrors(tr("Some of the orders that you gave no longer fit the scenario, and are left out."),
                                  mistakes);
        });
}

} // namespace reeve::editor
