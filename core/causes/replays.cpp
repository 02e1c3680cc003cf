#include "core/causes/replays.h"

#include "core/scenario/reader.h"

namespace reeve::explain {
namespace {

/// Each is a whole simulation in memory.
constexpr std::size_t mostRunsWithout = 16;

void listenTo(Simulation& run, RecentPast& past) {
    introduce(run.sim(), past);
    past.endTick(run.sim());
    run.listeners().add(past);
}

bool isSameOrder(const Order& a, const Order& b) {
    return a.tick == b.tick && a.written == b.written;
}

} // namespace

bool Replays::isUsable(const std::unique_ptr<Simulation>& replay, Tick tick) const {
    if (!replay || replay->now() > tick)
        return false;
    const auto applied = [&](const Simulation& run) {
        std::vector<const Order*> orders;
        for (const Order& order : run.givenOrders())
            if (order.tick <= replay->now())
                orders.push_back(&order);
        return orders;
    };
    return std::ranges::equal(applied(*replay), applied(run_),
                              [](const Order* a, const Order* b) { return isSameOrder(*a, *b); });
}

void Replays::play(Simulation& replay, Tick tick) const {
    do
        replay.runTo(std::min(tick, replay.now() + ticksPerHour));
    while (replay.now() < tick && !isCancelled());
}

void Replays::bring(std::unique_ptr<Simulation>& replay, Tick tick) const {
    const bool isNew = !isUsable(replay, tick);
    if (isNew)
        replay = std::make_unique<Simulation>(run_.sharedScenario(), Simulation::NotStarted());
    replay->setGivenOrders(run_.givenOrders());
    // The one that is listened to must not miss a tick.
    if (earlier_ && earlier_->world.now <= tick &&
        (isNew || (replay != dayEnd_ && replay->now() < earlier_->world.now))) {
        replay->runTo(0);
        replay->restore(*earlier_);
    }
    play(*replay, tick);
}

ShortJournal& Replays::journal() {
    if (!std::ranges::equal(journalOrders_, run_.givenOrders(), isSameOrder)) {
        journalOrders_ = run_.givenOrders();
        journal_ = {};
    }
    return journal_;
}

std::unique_ptr<Simulation> Replays::copyAt(Tick tick) const {
    std::unique_ptr<Simulation> copy = isUsable(dayStart_, tick) ? std::make_unique<Simulation>(*dayStart_) : nullptr;
    bring(copy, tick);
    return copy;
}

const Simulation& Replays::runBefore(Tick now) {
    const Tick tick = std::max(0, now - 1);
    if (!isUsable(dayEnd_, tick) || dayEnd_->now() < RecentPast::startFor(tick, dayLength())) {
        bring(dayStart_, RecentPast::startFor(tick, dayLength()));
        dayEnd_ = std::make_unique<Simulation>(*dayStart_);
        listenTo(*dayEnd_, day_ = RecentPast(dayLength()));
    }
    bring(dayEnd_, tick);
    return *dayEnd_;
}

const RecentPast& Replays::dayBefore(Tick now) {
    runBefore(now);
    return day_;
}

RecentPast Replays::dayBeforeWith(Tick now, const std::vector<Value>& orders) {
    const Tick tick = std::max(0, now - 1);
    bring(dayStart_, RecentPast::startFor(tick, dayLength()));
    RecentPast past(dayLength());
    Simulation trial(*dayStart_);
    // One about an agent that has not arrived yet changes nothing.
    for (const Value& written : orders)
        if (const Result<Order> order = readOrder(written, trial.scenario(), trial.now()))
            static_cast<void>(trial.give(*order));
    listenTo(trial, past);
    play(trial, tick);
    return past;
}

Replays::RunWithout Replays::startWithout(Stamp order) const {
    // The order keeps its place, which stamps refer to, and never comes due.
    const auto scenario = std::make_shared<Scenario>(run_.scenario());
    std::vector<Order> given = run_.givenOrders();
    const std::size_t inFile = scenario->orders.size();
    (order.index < inFile ? scenario->orders[order.index] : given[order.index - inFile]).tick = limits::ticks;
    auto trial = std::make_unique<Simulation>(scenario, Simulation::NotStarted());
    trial->setGivenOrders(std::move(given));
    play(*trial, order.tick);
    return {run_.givenOrders(), std::move(trial)};
}

bool Replays::holdsWithout(Stamp order, Tick now, const std::string& question, FunctionRef<bool(const SimView&)> test) {
    auto kept = runsWithout_.extract({order.index, question});
    const bool goesOn = kept && kept.mapped().run->now() <= now &&
                        std::ranges::equal(kept.mapped().given, run_.givenOrders(), isSameOrder);
    RunWithout without = goesOn ? std::move(kept.mapped()) : startWithout(order);
    Simulation& trial = *without.run;
    while (!test(trial.sim()) && now - trial.now() >= ticksPerHour && !isCancelled())
        play(trial, trial.now() + ticksPerHour);
    bool holds = test(trial.sim());
    if (isCancelled())
        return holds;
    // The last part of an hour is played on a copy, so that the answer does not depend on what was asked before.
    if (!holds && trial.now() < now) {
        Simulation rest(trial);
        play(rest, now);
        holds = test(rest.sim());
    }
    if (runsWithout_.size() < mostRunsWithout)
        runsWithout_.emplace(std::pair(order.index, question), std::move(without));
    return holds;
}

} // namespace reeve::explain
