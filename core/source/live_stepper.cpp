#include "core/source/live_stepper.h"

#include "core/base/json.h"
#include "core/replay/chronicle.h"
#include "core/replay/debugger.h"
#include "core/replay/summary.h"
#include "core/scenario/reader.h"
#include "core/source/live_tracks.h"

namespace reeve {

namespace {

/// How far ahead a step looks for its goal.
constexpr Tick farthestStep = 7 * ticksPerDay;

} // namespace

LiveStepper::LiveStepper(History& history)
    : history_(history), budget_(history.budget()), debugger_(std::make_unique<Debugger>(history)) {}

LiveStepper::~LiveStepper() = default;

std::optional<Halt> LiveStepper::runTo(Tick to, Progress& progress) {
    const std::optional<Stop> stop = debugger_->runTo(to, progress);
    return stop ? std::optional(Halt{"Breakpoint: " + stop->text, stop->subject}) : std::nullopt;
}

std::vector<SeriesPoint> LiveStepper::series(const SeriesKey& key, Tick from, Tick to, int points) {
    return seriesOf(history_, key, from, to, points);
}

Result<void> LiveStepper::give(const std::vector<Value>& orders) {
    std::vector<Order> read;
    for (Value written : orders) {
        written.erase("tick");
        written.erase("time");
        Result<Order> order = readOrder(written, history_.simulation().scenario(), history_.now());
        if (!order)
            return tl::unexpected(order.error());
        order->written = stampedOrder(written, order->tick);
        read.push_back(std::move(*order));
    }
    const Tick reached = history_.reached();
    if (const Applied applied = history_.give(read); !applied)
        return errorIn({}, applied.error());
    history_.lookAhead(reached);
    return {};
}

Timeline LiveStepper::timeline(const TimelineQuery& query) {
    Timeline timeline = timelineOf(history_, query);
    for (const Stop& stop : debugger_->stops())
        if (stop.tick >= query.from && stop.tick <= query.to)
            timeline.marks.push_back({stop.tick, TimelineMark::Kind::Breakpoint, stop.text});
    return timeline;
}

int LiveStepper::laneOf(const std::string& agent) {
    const AgentId id = history_.chronicle().findAgent(agent);
    return id ? static_cast<int>(id.index) : -1;
}

std::vector<std::string> LiveStepper::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    return debugger_->setBreakpoints(breakpoints);
}

bool LiveStepper::stepTo(const Breakpoint& goal, bool forwards, Progress& progress) {
    const Tick from = history_.now();
    const Tick reached = history_.reached();
    Debugger search(history_);
    if (!search.setBreakpoints({goal}).front().empty())
        return false;
    if (search.runTo(forwards ? std::max(reached, from + farthestStep) : 0, progress))
        return true;
    history_.seek(from);
    history_.forgetAfter(reached);
    return false;
}

RunRecord LiveStepper::record() {
    const Simulation& run = history_.simulation();
    return {run.scenario().ownRules, givenOrders(), run.now(), run.hash()};
}

std::vector<Value> LiveStepper::givenOrders() {
    std::vector<Value> orders;
    for (const Order& order : history_.givenOrders())
        orders.push_back(stampedOrder(order.written, order.tick));
    return orders;
}

Diagnostics LiveStepper::setGivenOrders(const std::vector<Value>& orders, Progress& progress) {
    std::vector<Order> read;
    Diagnostics mistakes;
    for (const Value& written : orders) {
        if (Result<Order> order = readOrder(written, history_.simulation().scenario(), 0)) {
            order->written = stampedOrder(written, order->tick);
            read.push_back(std::move(*order));
        } else {
            mistakes.push_back({{}, 0, 0, describeOrder(written) + ": " + order.error().front().message});
        }
    }
    const Tick reached = history_.reached();
    history_.setGivenOrders(std::move(read), progress);
    if (!progress.cancelled())
        history_.lookAhead(reached);
    return mistakes;
}

void LiveStepper::pinBaseline(bool pinned) {
    baseline_.reset();
    shareBudget();
    if (!pinned)
        return;
    history_.setBudget(budget_ - budget_ / 4);
    baseline_ = std::make_shared<History>(history_, budget_ / 4);
}

void LiveStepper::shareBudget() {
    history_.setBudget(budget_ - (baseline_ ? baseline_->budget() : 0));
}

std::vector<SeriesPoint> LiveStepper::baselineSeries(const SeriesKey& key, Tick from, Tick to, int points) {
    if (!baseline_)
        return {};
    to = std::min(to, history_.reached());
    if (baseline_->reached() < to)
        baseline_->seek(to);
    return seriesOf(*baseline_, key, from, to, points);
}

Deferred<Comparison> LiveStepper::compareWithBaseline() {
    if (!baseline_)
        return {};
    const auto summariser = [ticks = history_.now()](const History& run) {
        return [ticks, scenario = run.simulation().sharedScenario(), orders = run.givenOrders()](Progress& progress) {
            return summarise(scenario, orders, ticks, progress);
        };
    };
    return [before = summariser(*baseline_), after = summariser(history_)](Progress& progress) {
        return compare({before(progress), after(progress)});
    };
}

void LiveStepper::inherit(Stepper& old) {
    auto* live = dynamic_cast<LiveStepper*>(&old);
    if (!live)
        return;
    Progress progress;
    // Whoever gave them asks again after the reload, and hears then of any that the new rules cannot read.
    setGivenOrders(live->givenOrders(), progress);
    setBreakpoints(live->debugger_->breakpoints());
    baseline_ = live->baseline_;
    shareBudget();
    history_.lookAhead(live->history_.reached());
}

Value stampedOrder(const Value& order, Tick tick) {
    Value stamped = Value::object({{"tick", tick}});
    for (const Member& member : order.members())
        if (member.key != "tick" && member.key != "time")
            stamped.set(member.key, member.value);
    return stamped;
}

std::string describeOrder(const Value& order) {
    const auto words = [](const Value& value) {
        if (const std::optional<Pos> at = value.pos())
            return "(" + std::to_string(at->x) + ", " + std::to_string(at->y) + ")";
        if (value.has("id"))
            return value["id"].text();
        std::vector<std::string> parts;
        for (const Member& member : value.members())
            parts.push_back(spoken(member.key) + " " + toJson(member.value));
        return value.isString() ? value.text() : value.isObject() ? listed(parts) : toJson(value);
    };
    std::string subject;
    std::string rest;
    for (const Member& member : order.members()) {
        const std::string& key = member.key;
        if (key == "agent" || key == "object" || key == "id")
            subject += " " + words(member.value);
        else if (key == "state")
            rest.insert(0, " to " + spoken(member.value.text()));
        else if (member.value.isBool())
            rest += key == "on" ? (member.value.flag() ? " on" : " off") : member.value.flag() ? " (" + key + ")" : "";
        else if (key == "needs" || key == "stock")
            rest += " to " + words(member.value);
        else if (key != "do" && key != "tick" && key != "time" && key != "note" && key != "meta" && key != "category")
            rest += " " + key + " " + (key == "priority" ? spoken(member.value.text()) : words(member.value));
    }
    return spoken(order["do"].text()) + subject + rest;
}

} // namespace reeve
