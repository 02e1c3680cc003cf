#include "editor/authoring/given_orders.h"

#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/sim/order_text.h"
#include "core/source/run_source.h"
#include "editor/document/checker.h"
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
        // A linked game keeps its own.
        if (!bench_.session().info().simulated)
            return;
        const QString step =
            orders.size() == 1 ? qt(describeOrder(orders.front())) : tr("%1 orders").arg(orders.size());
        for (Value& order : orders)
            order = stampedOrder(order, tick);
        // The run has them already, unless a list without them is on its way to it.
        add(step, orders, bench_.session().pending(this) ? Delivery::Now : Delivery::Done);
    });
    connect(&document, &Document::opened, this, [this] {
        stack_.clear();
        replace({}, Delivery::AtNextLoad);
    });
    connect(&document, &Document::changed, this, [this] {
        // The run gets them when it is next loaded, since its map and names are still the old ones.
        if (relabelled(unkept()) != current_)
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
        after.push_back({++lastNumber_, order, document_.content().relabellings});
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
    for (const auto& [number, order, then] : orders) {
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

GivenOrders::List GivenOrders::unkept() const {
    List orders = orders_;
    std::erase_if(orders, [&](const Given& each) { return document_.content().keptOrders.contains(each.number); });
    return orders;
}

void GivenOrders::takeBack(const std::vector<std::size_t>& indices) {
    const List shown = unkept();
    List after = orders_;
    for (const std::size_t at : indices)
        std::erase_if(after, [&](const Given& each) { return at < shown.size() && each.number == shown[at].number; });
    if (after.size() != orders_.size())
        stack_.push(new Step(
            tr("taking back orders"), [this, after] { replace(after, Delivery::Now); },
            [this, before = orders_] { replace(before, Delivery::Now); }));
}

GivenOrders::Keeping GivenOrders::keeping() const {
    const List shown = unkept();
    const std::size_t first = document_.root()["orders"].items().size();
    std::set<std::size_t> unfit;
    // Leaving one out can spoil the next, which names what it placed.
    for (;;) {
        Keeping result{document_.content()};
        std::vector<std::size_t> written;
        for (std::size_t at = 0; at < shown.size(); ++at) {
            (unfit.contains(at) ? result.unfit : result.kept).push_back(current_[at]);
            if (unfit.contains(at))
                continue;
            insertAt(result.content.root, {"orders"}, current_[at]);
            result.content.keptOrders.insert(shown[at].number);
            written.push_back(at);
        }
        if (written.empty())
            return result;
        for (const Mistake& mistake : checkContent(result.content, document_.path()).mistakes)
            for (std::size_t at = 0; at < written.size(); ++at)
                if (startsWith(mistake.path, {"orders", first + at}))
                    unfit.insert(written[at]);
        if (unfit.size() == result.unfit.size())
            return result;
    }
}

void GivenOrders::keep() {
    if (current_.empty() || !document_.isOpen())
        return;
    const Keeping kept = keeping();
    if (edit(tr("Keep orders"), kept.content))
        send();
    bench_.notify(kept.unfit.empty() ? tr("The orders are now part of the scenario. Save it to keep them in its file.")
                                     : tr("Kept %1. What no longer fits the scenario is still under What if.")
                                           .arg(qt(counted(std::ssize(kept.kept), "order"))));
}

bool GivenOrders::edit(const QString& step, const Content& after) {
    const Content before = document_.content();
    if (!document_.commit(step, after))
        return false;
    std::set<std::string> keys;
    for (const Content* content : {&before, &after})
        for (const Member& member : content->root.members())
            if (before.root[member.key] != after.root[member.key])
                keys.insert(member.key);
    const bool changesTiles = !before.tiles.sameAs(after.tiles);
    const auto change = [this, step, keys, changesTiles](const Content& from, const Content& to, bool undoing) {
        QUndoStack& edits = document_.undoStack();
        Content now = document_.content();
        const auto isAsIn = [&](const Content& other) {
            return std::ranges::all_of(keys,
                                       [&](const std::string& key) { return now.root[key] == other.root[key]; }) &&
                   (!changesTiles || now.tiles.sameAs(other.tiles));
        };
        if (isAsIn(to))
            return;
        if (now.sameAs(from) && (undoing ? edits.undoText() : edits.redoText()) == step)
            return undoing ? edits.undo() : edits.redo();
        if (!isAsIn(from))
            return bench_.notify(
                tr("Nothing changed: that part of the scenario has been edited since. Use Edit mode."));
        for (const std::string& key : keys)
            to.root.has(key) ? setAt(now.root, {key}, to.root[key]) : removeAt(now.root, {key});
        if (changesTiles)
            now.tiles = to.tiles;
        if (keys.contains("orders"))
            now.keptOrders = to.keptOrders;
        document_.commit(undoing ? tr("Take back: %1").arg(step) : step, std::move(now));
    };
    stack_.push(new Step(
        step, [=] { change(before, after, false); }, [=] { change(after, before, true); }));
    return true;
}

void GivenOrders::replace(List orders, Delivery delivery) {
    orders_ = std::move(orders);
    current_ = relabelled(unkept());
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
