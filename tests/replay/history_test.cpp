#include "core/base/value.h"
#include "core/behavior/queue.h"
#include "core/replay/tracks.h"
#include "core/scenario/reader.h"
#include "core/sim/order_text.h"
#include "core/source/sim_history.h"
#include "core/source/sim_source.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

#include <rapidcheck.h>

#include <iostream>
#include <set>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr Tick lastTick = 2000;
constexpr std::size_t tinyBudget = 200000;
constexpr std::size_t roomyBudget = 200000000;

bool holds(int cases, const std::function<void()>& property) {
    const rc::detail::TestParams params{.seed = 4, .maxSuccess = cases};
    const auto result = rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), params);
    if (!result.is<rc::detail::SuccessResult>())
        rc::detail::printResultMessage(result, std::cerr);
    return result.is<rc::detail::SuccessResult>();
}

int below(int limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
}

/// A history that is moved and given orders at random, beside a plain list of the orders that stand.
struct Wanderer {
    Wanderer(int seed, HistoryOptions options) : file(randomColony(seed, lastTick)), history(loaded(file), options) {}

    void act() {
        const int kind = below(10);
        if (kind < 3) {
            history.seek(below(8) == 0 ? 0 : below(lastTick));
        } else if (kind < 5) {
            history.seek(history.now() + below(5) - 3);
            if (below(4) == 0)
                history.forgetAfter(below(lastTick));
        } else if (kind < 9) {
            give();
        } else if (!given.empty()) {
            given.erase(given.begin() + below(static_cast<int>(given.size())));
            Progress progress;
            const Tick reached = history.reached();
            history.setGivenOrders(read(given).value(), progress);
            history.lookAhead(reached);
        }
    }

    /// The colony's own orders are of every kind, so those given are drawn from them.
    void give() {
        const Value::Array& written = file["orders"].items();
        std::vector<Value> orders;
        for (int count = 1 + below(2); count > 0; --count) {
            Value order = written[below(static_cast<int>(written.size()))];
            for (const char* key : {"object", "agent"})
                if (order[key].isObject())
                    order.set(key, Value(order[key]).set("id", "new" + std::to_string(++placed)));
            orders.push_back(stampedOrder(order, history.now()));
        }
        const std::pair before(history.simulation().hash(), history.reached());
        if (const auto made = read(orders); made && history.give(*made)) {
            given.insert(given.end(), orders.begin(), orders.end());
            history.lookAhead(before.second);
        } else {
            RC_ASSERT(before == std::pair(history.simulation().hash(), history.reached()));
        }
    }

    Result<std::vector<Order>> read(const std::vector<Value>& written) const {
        std::vector<Order> orders;
        for (const Value& each : written) {
            Result<Order> order = readOrder(each, history.simulation().scenario(), 0);
            if (!order)
                return tl::unexpected(order.error());
            orders.push_back(std::move(*order));
        }
        return orders;
    }

    /// A file that ends with the same orders.
    ScenarioPtr straight() const {
        Value orders = file["orders"];
        for (const Value& order : given)
            orders.push(order);
        return loaded(Value(file).set("orders", orders));
    }

    Value file;
    SimHistory history;
    std::vector<Value> given;
    int placed = 0;
};

struct Visits : Listener {
    EventKinds wanted() const override { return eventKinds(EventKind::Enter); }
    void on(const Event& event, const RunView&) override { ++counts[{event.agent.index, event.node.index}]; }

    std::map<std::pair<std::uint32_t, std::uint32_t>, int> counts;
};

/// At the end of the tick.
double valueAt(const std::vector<SeriesPoint>& points, Tick tick, bool isLine) {
    const auto next = std::ranges::upper_bound(points, tick, {}, &SeriesPoint::tick);
    RC_ASSERT(next != points.begin());
    const SeriesPoint& last = *(next - 1);
    if (!isLine || next == points.end())
        return last.value;
    return last.value + (next->value - last.value) * (tick - last.tick) / (next->tick - last.tick);
}

/// All that the timeline and the plots show of some ticks.
class Drawing {
public:
    Drawing(History& history, Tick from, Tick to)
        : history_(history), from_(from), to_(to), timeline_(timelineOf(history, {from, to, 1, 0, 1000})) {}

    void check(const SimView& sim) {
        int idle = 0;
        for (std::size_t index = 0; index < sim.agentCount(); ++index) {
            const AgentId agent(index);
            const Status status = sim.mind(agent).status;
            idle += !sim.body(agent).removed && (status == Status::Idle || status == Status::Stuck) ? 1 : 0;
            checkLane(sim, agent);
            if (!sim.body(agent).alive() || laneOf(history_, sim.nameOf(agent)) != static_cast<int>(index))
                continue;
            for (const NeedId need : sim.typeOf(agent).needs)
                expect(sim, {SeriesKey::Kind::Need, sim.nameOf(agent), sim.rules.needs[need].name},
                       pointsOf(sim.world().levelOf(agent, need, sim.rules).value_or(-1)));
            expect(sim, {SeriesKey::Kind::Health, sim.nameOf(agent), {}},
                   pointsOf(sim.world().levelOf(agent, healthGauge, sim.rules).value_or(-1)));
        }
        expect(sim, {SeriesKey::Kind::IdleCount, {}, {}}, idle);
        int wood = 0;
        for (std::size_t index = 0; index < sim.world().objects.size(); ++index)
            if (!sim.typeOf(ObjectId(index)).isResource())
                wood += sim.object(ObjectId(index)).stock.count(sim.rules.goods.find("wood"));
        expect(sim, {SeriesKey::Kind::Stock, {}, "wood"}, wood);
    }

private:
    void checkLane(const SimView& sim, AgentId agent) const {
        const std::vector<LaneSpan>& spans = timeline_.lanes.at(agent.index).spans;
        const auto span = std::ranges::find_if(
            spans, [&](const LaneSpan& each) { return each.from <= sim.now() && sim.now() < each.to; });
        RC_ASSERT((span == spans.end()) == sim.body(agent).removed);
        if (span == spans.end())
            return;
        const Mind& mind = sim.mind(agent);
        RC_ASSERT(span->status == std::string(nameOf(mind.status)));
        if (mind.status != Status::Busy)
            RC_ASSERT(span->name == sim.rules.reasons[mind.reason].name);
        else if (mind.isRunning())
            RC_ASSERT(span->name == sim.rules.states[mind.runningEntry()->state].name);
    }

    void expect(const SimView& sim, const SeriesKey& key, double value) {
        const auto [found, isNew] = series_.try_emplace({key.kind, key.subject, key.name});
        if (isNew)
            found->second = seriesOf(history_, key, from_, to_, 10 * lastTick);
        const bool isLine = key.kind == SeriesKey::Kind::Need || key.kind == SeriesKey::Kind::Health;
        if (const double drawn = valueAt(found->second, sim.now(), isLine); std::abs(drawn - value) > 0.002)
            RC_FAIL(key.subject + " " + key.name + " at " + std::to_string(sim.now()) + " is drawn as " +
                    std::to_string(drawn) + ", not " + std::to_string(value));
    }

    History& history_;
    Tick from_;
    Tick to_;
    Timeline timeline_;
    std::map<std::tuple<SeriesKey::Kind, std::string, std::string>, std::vector<SeriesPoint>> series_;
};

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void anySeeksAndOrdersEndInTheHashOfAStraightRun_data() {
        QTest::addColumn<std::size_t>("budget");
        QTest::addColumn<Tick>("every");
        QTest::newRow("spaced by cost") << roomyBudget << 0;
        QTest::newRow("all kept") << roomyBudget << 37;
        QTest::newRow("thinned") << tinyBudget << 11;
        QTest::newRow("only the first") << std::size_t{1} << 50;
    }

    void anySeeksAndOrdersEndInTheHashOfAStraightRun() {
        QFETCH(std::size_t, budget);
        QFETCH(Tick, every);
        int orders = 0;
        int thinned = 0;
        QVERIFY(holds(25, [&] {
            Wanderer run(below(1000000), {budget, every});
            for (int actions = 1 + below(25); actions > 0; --actions)
                run.act();
            Visits visits;
            Simulation straight(run.straight(), {&visits});
            straight.runTo(run.history.now());
            RC_ASSERT(straight.hash() == run.history.simulation().hash());

            Visits tallied;
            for (std::uint32_t agent = 0; agent < straight.sim().agentCount(); ++agent)
                for (const NodeVisit& tally : run.history.visits(AgentId(agent)))
                    tallied.counts[{agent, tally.node.index}] = tally.visits;
            RC_ASSERT(tallied.counts == visits.counts);

            straight.runTo(lastTick + 100);
            run.history.seek(lastTick + 100);
            RC_ASSERT(straight.hash() == run.history.simulation().hash());
            RC_ASSERT(run.history.bytes() <= budget || run.history.keyframeCount() == 1);
            orders += static_cast<int>(run.given.size());
            thinned +=
                every > 0 && run.history.keyframeCount() < static_cast<std::size_t>(lastTick / every / 4) ? 1 : 0;
        }));
        QVERIFY(orders > 50);
        QCOMPARE(thinned, budget == roomyBudget ? 0 : 25);
    }

    void lanesAndPlotsShowEveryTickAsItWas() {
        int coarse = 0;
        QVERIFY(holds(24, [&] {
            Wanderer run(below(1000000), {below(2) == 0 ? roomyBudget : 30000, 23});
            for (int actions = below(12); actions > 0; --actions)
                run.act();
            run.history.seek(lastTick);
            const Tick from = below(3) == 0 ? 0 : below(lastTick - 400);
            // On a slow machine a long window of coarse tracks is not replayed.
            Tick to = from + 400;
            const bool isCoarse = run.history.tracks().grain() > 1;
            while (isCoarse && !run.history.isCheap(from, to))
                to = from + (to - from) / 2;
            coarse += isCoarse ? 1 : 0;
            Drawing drawing(run.history, from, to);
            Simulation straight(run.straight());
            for (straight.runTo(from); straight.now() <= to; straight.step())
                drawing.check(straight.sim());
        }));
        QVERIFY(coarse > 3 && coarse < 21);
    }

    void aLongRunStaysWithinItsBudgetAndKeepsItsExtremes() {
        constexpr std::size_t budget = 60000;
        SimHistory history(loaded(scene("a.t", "'rules': {'needs': {'bladder': {'rate': -400}, 'hunger': {'rate': 0},"
                                               "  'thirst': {'rate': 0}, 'energy': {'rate': 0}}},"
                                               "'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a'}]")),
                           {budget, 500});
        for (Tick tick = 0; tick <= 20 * ticksPerDay; tick += 500) {
            history.seek(tick);
            QVERIFY(history.bytes() <= budget);
        }
        QVERIFY(history.tracks().grain() > 1);
        QVERIFY(history.keyframeCount() > 2);
        const auto points = seriesOf(history, {SeriesKey::Kind::Need, "ada", "bladder"}, 0, never, 300);
        QVERIFY(points.size() <= 310);
        QCOMPARE(std::ranges::min(points, {}, &SeriesPoint::value).value, 0.0);
        QCOMPARE(std::ranges::max(points, {}, &SeriesPoint::value).value, 100.0);
    }

    void lookingBackHearsEveryEventOnce() {
        const Value file = randomColony(5, lastTick);
        struct : Listener {
            EventKinds wanted() const override { return allEvents; }
            void on(const Event& event, const RunView&) override {
                heard.emplace(event.tick, event.kind, event.amount);
            }
            std::multiset<std::tuple<Tick, EventKind, int>> heard;
        } straight, replayed;
        Simulation run(loaded(file), Simulation::NotStarted());
        run.listeners().add(straight);
        run.runTo(lastTick);
        SimHistory history(loaded(file), {roomyBudget, 130});
        history.seek(lastTick);
        history.seek(700);
        history.lookBack(0, never, 1e9, [&](Tick from, Tick to) {
            history.replay(from, to, replayed);
            return true;
        });
        QVERIFY(straight.heard.size() > 500);
        QVERIFY(straight.heard == replayed.heard);
        QCOMPARE(history.now(), 700);
    }

    void aResourceIsPlottedToo() {
        SimHistory history(loaded(woodcutter()));
        history.seek(400);
        const auto points = seriesOf(history, {SeriesKey::Kind::Stock, "tree@8,0", "wood"}, 0, 400, 2000);
        QCOMPARE(points.front().value, 50.0);
        QCOMPARE(points.back().value, double(TestRun(woodcutter(), 400).has("tree@8,0", "wood")));
        QVERIFY(points.size() > 10);
    }

    void heatIsWhereAgentsWalkedAndStood() {
        const auto source = makeSimSource(loaded(woodcutter()));
        Progress progress;
        source->seek(3000, progress);
        const Viewport view{Rect::sized({0, 0}, 9, 1)};
        const auto walked = source->layer(MapLayer::Traffic, view, {});
        const auto stood = source->layer(MapLayer::IdleHeat, view, {});
        // Five loads, each there and back over a tile that takes five ticks to cross.
        QCOMPARE(walked.at({4, 0}), 50);
        QVERIFY(stood.at({1, 0}) > 1500);
        QCOMPARE(stood.at({4, 0}), 0);
    }

    void anIdleAgentShowsTheSearchThatHoldsItUp() {
        // She finds the well dry, chops until her break, and is then idle for want of water.
        const auto source = makeSimSource(loaded(scene("w.a.c.TTTTTT ............", R"(
            'rules': {'types': {'well': {'users': 1},
                                'logger': {'extends': 'villager', 'schedule': 'default', 'needs': ['dirt']}},
                      'needs': {'dirt': {'rate': -40, 'queues': 'wash',
                                         'thresholds': [{'at': 20, 'priority': 'need_normal', 'category': 'any'}]}},
                      'states': {'wash': {'start': 'look', 'nodes': {'look': {'do': 'find', 'type': 'well', 'holding': 'water'}}}}},
            'objects': [{'id': 'well', 'type': 'well', 'at': '@w'}, {'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],
            'agents': [{'id': 'ada', 'type': 'logger', 'at': '@a'}],
            'orders': [{'tick': 0, 'do': 'assign', 'agent': 'ada', 'to': 'camp'}])")));
        Progress progress;
        const auto searched = [&](Tick tick) {
            source->seek(tick, progress);
            return source->frame({{}, {"ada"}}).agents.at(0).lastSearch.value().candidates.at(0).id;
        };
        QVERIFY(searched(2350).starts_with("tree"));
        QCOMPARE(searched(2700), "well");
    }

    void aCancelledSeekLeavesAValidRun() {
        SimHistory history(loaded(woodcutter()));
        Progress progress;
        progress.cancel();
        history.seek(5000, progress);
        QCOMPARE(history.now(), 0);
        history.seek(500);
        QCOMPARE(history.simulation().hash(), TestRun(woodcutter(), 500).simulation().hash());
    }
};

REEVE_TEST(HistoryTest)
#include "history_test.moc"
