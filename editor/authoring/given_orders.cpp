#include "editor/authoring/given_orders.h"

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

GivenOrders::GivenOrders(Workbench& bench, Document& document) : QObject(&bench), bench_(bench), document_(document) {
    bench.undoGroup().addStack(&stack_);
    connect(&bench.session(), &Session::gave, this, [this](std::vector<Value> orders, Tick tick) {
        const QString step =
            orders.size() == 1 ? qt(describeOrder(orders.front())) : tr("%1 orders").arg(orders.size());
        for (Value& order : orders)
            order = stampedOrder(order, tick);
        // The run has them already, unless a list without them is on its way to it.
        add(menuText(step), orders, bench_.session().pending(this) ? Delivery::Now : Delivery::Done);
    });
    connect(&document, &Document::opened, this, [this] {
        stack_.clear();
        replace({}, Delivery::AtNextLoad);
    });
    connect(&document, &Document::changed, this, [this] {
        // The run gets them when it is next loaded, since its map and names are still the old ones.
        if (relabelled(orders_) != current_)
            replace(orders_, Delivery::AtNextLoad);
    });
    connect(&bench.session(), &Session::opened, this, [this](Session::Moment moment) {
        // A reloaded run takes over the old one's orders, but the new rules may not know them all.
        if (bench_.session().info().simulated &&
            (moment == Session::Moment::Start ? !current_.empty()
                                              : moment == Session::Moment::Keep || inRun_ != current_))
            send();
    });
}

void GivenOrders::add(const QString& step, const std::vector<Value>& orders, Delivery delivery) {
    List after = orders_;
    for (const Value& order : orders)
        after.push_back({order, document_.content().relabellings});
    auto redo = [this, after, delivery]() mutable { replace(after, std::exchange(delivery, Delivery::Now)); };
    if (!orders.empty())
        stack_.push(new Step(step, redo, [this, before = orders_] { replace(before, Delivery::Now); }));
}

void GivenOrders::restore(const std::vector<Value>& orders) {
    // The run on screen is still that of another scenario.
    add(tr("recovered orders"), orders, Delivery::AtNextLoad);
}

std::vector<Value> GivenOrders::relabelled(const List& orders) const {
    const std::vector<Relabelling>& now = document_.content().relabellings;
    std::vector<Value> result;
    for (const auto& [order, then] : orders) {
        Value root = Value::object({{"orders", Value::array({order})}});
        const auto [undone, made] = std::ranges::mismatch(then, now);
        for (auto each = then.end(); each != undone;)
            (--each)->inverse().apply(root, document_.rules());
        for (auto each = made; each != now.end(); ++each)
            each->apply(root, document_.rules());
        result.push_back(root["orders"].items().front());
    }
    return result;
}

void GivenOrders::takeBack(const std::vector<std::size_t>& indices) {
    List after;
    for (std::size_t at = 0; at < orders_.size(); ++at)
        if (std::ranges::find(indices, at) == indices.end())
            after.push_back(orders_[at]);
    if (after.size() != orders_.size())
        stack_.push(new Step(
            tr("taking back orders"), [this, after] { replace(after, Delivery::Now); },
            [this, before = orders_] { replace(before, Delivery::Now); }));
}

void GivenOrders::keep() {
    if (orders_.empty() || !document_.isOpen())
        return;
    const auto redo = [this, orders = orders_] {
        replace({}, Delivery::Now);
        document_.edit(tr("Keep orders"), [&](Value& root) {
            for (const Value& order : relabelled(orders))
                insertAt(root, {"orders"}, order);
        });
    };
    const auto undo = [this, orders = orders_] {
        replace(orders, Delivery::Now);
        if (QUndoStack& edits = document_.undoStack(); edits.undoText() == tr("Keep orders"))
            return edits.undo();
        document_.edit(tr("Take out kept orders"), [&](Value& root) {
            for (const Value& order : relabelled(orders)) {
                const Value::Array& written = root["orders"].items();
                if (const auto found = std::find(written.rbegin(), written.rend(), order); found != written.rend())
                    removeAt(root, {"orders", static_cast<std::size_t>(written.rend() - found - 1)});
            }
        });
    };
    stack_.push(new Step(tr("keeping orders"), redo, undo));
    bench_.notify(tr("The orders are now part of the scenario. Save it to keep them in its file."));
}

void GivenOrders::replace(List orders, Delivery delivery) {
    orders_ = std::move(orders);
    current_ = relabelled(orders_);
    if (delivery == Delivery::Now)
        send();
    else if (delivery == Delivery::Done)
        inRun_ = current_;
    emit changed();
}

void GivenOrders::send() {
    inRun_ = current_;
    bench_.session().change(
        this,
        [orders = current_](RunSource& source, Progress& progress) {
            return source.orders() ? source.orders()->replaceGiven(orders, progress) : Diagnostics();
        },
        [this](const Diagnostics& mistakes) {
            if (!mistakes.empty())
                bench_.showErrors(tr("Some of the orders that you gave no longer fit the scenario, and are left out."),
                                  mistakes);
        });
}

} // namespace reeve::editor
