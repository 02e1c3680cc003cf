#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <random>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr Tick woodlandTicks = 3000;

/// Villagers who share a few small trees, with everything that can cut a walk or a load short.
Value woodland(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
    const auto anyOf = [&](std::initializer_list<const char*> words) {
        return words.begin()[below(static_cast<int>(words.size()))];
    };
    const auto tile = [&] {
        const int x = below(40);
        return fmt::format("[{}, {}]", x, 4 + below(14));
    };
    std::string picture;
    for (int at = 0; at < 40 * 18; ++at)
        picture += std::string(at % 40 == 0 ? " " : "") + (at < 40 * 4 || below(7) > 0 ? "." : anyOf({",", ",", "#"}));

    std::string objects = fmt::format("{{'id': 'camp', 'type': 'lumber_camp', 'at': [2, 1], 'radius': 50}}, "
                                      "{{'id': 'mill', 'type': 'mill', 'at': [30, 1]}}, {{'id': 'yard', 'type': "
                                      "'yard', 'at': [38, 2], 'capacity': {}}}",
                                      20 + below(200));
    std::string agents = "{'id': 'watcher', 'type': 'watcher', 'at': [20, 0]}";
    std::string orders = "{'do': 'set', 'object': 'camp', 'stock': {'wood': 5}}";
    for (int tree = 0; tree < 12; ++tree)
        orders += fmt::format(
            ", {{'do': 'place', 'object': {{'id': 't{}', 'type': 'tree', 'at': {}, 'stock': {{'wood': {}}}}}}}", tree,
            tile(), 1 + below(60));
    for (int agent = 0; agent < 8; ++agent) {
        agents += fmt::format(", {{'id': 'v{}', 'type': 'villager', 'at': [{}, 3]}}", agent, below(40));
        orders += fmt::format(", {{'do': 'assign', 'agent': 'v{}', 'to': '{}'}}", agent,
                              agent < 5 ? "camp" : anyOf({"mill", "yard"}));
    }
    for (int count = 0; count < 60; ++count) {
        const std::string tree = fmt::format("t{}", below(12));
        const std::string agent = fmt::format("v{}", below(8));
        const std::array<std::string, 10> kinds{
            fmt::format("'do': 'paint', 'at': {}, 'tile': '{}'", tile(), anyOf({"#", ",", "."})),
            fmt::format("'do': 'paint', 'at': [{0}, 4], 'to': [{0}, 16], 'tile': '{1}'", below(40),
                        anyOf({"#", ",", ".", "."})),
            fmt::format("'do': 'set', 'object': '{}', 'stock': {{'wood': {}}}", tree, below(15)),
            fmt::format("'do': 'set', 'object': '{}', 'stock': {{'wood': {}}}", anyOf({"camp", "mill", "yard"}),
                        below(5)),
            fmt::format("'do': 'move', 'id': '{}', 'to': {}", below(2) == 0 ? tree : agent, tile()),
            fmt::format("'do': 'remove', 'id': '{}'", below(3) == 0 ? tree : "foe"),
            fmt::format("'do': 'place', 'agent': {{'id': 'foe', 'type': 'raider', 'at': {}}}", tile()),
            fmt::format("'do': 'set', 'agent': '{}', 'health': {}", agent, 50 + below(50)),
            fmt::format("'do': 'queue', 'agent': '{}', 'state': 'nap', 'priority': 'highest', 'category': 'any'",
                        agent),
            count < 59 || seed % 4 > 0 ? "'do': 'remove', 'id': 'foe'"
                                       : "'do': 'set', 'object': 'camp', 'store': {'wood': {'keep': 10}}"};
        orders += fmt::format(", {{'tick': {}, {}}}", 1 + below(woodlandTicks), kinds[count < 59 ? below(9) : 9]);
    }
    return scene(picture.substr(1),
                 fmt::format(R"('seed': {}, 'objects': [{}], 'agents': [{}], 'orders': [{}], 'rules': {{
        'settings': {{'stuck_after': {}}}, 'goods': {{'planks': {{}}}},
        'states': {{'nap': {{'start': 'doze', 'nodes': {{'doze': {{'do': 'wait', 'ticks': 25}}}}}}}},
        'types': {{
            'lumber_camp': {{'job': {{'state': 'gather', 'from': 'tree', 'goods': 'wood', 'reserve': {}}}}},
            'mill': {{'job': {{'state': 'craft'}}, 'recipe': {{'inputs': {{'wood': 4}}, 'outputs': {{'planks': 1}}, 'ticks': 20}}}},
            'yard': {{'job': {{'state': 'haul', 'from': ['lumber_camp', 'tree'], 'goods': 'wood'}}}},
            'villager': {{'triggers': {{'rest': {{'when': 'stored(wood) > {} and stored(planks) < {} and load < 7', 'every': {},
                                                 '{}': 'nap', 'priority': 'need_urgent'}}}}}},
            'watcher': {{'kind': 'agent', 'sight': 20, 'triggers': {{'rest': {{'when': 'sees(villager, 9)', 'every': 3,
                                                                              'start': 'nap', 'priority': 'highest'}}}}}}}}}})",
                             seed, objects, agents, orders, anyOf({"600", "600", "30", "13"}),
                             anyOf({"false", "false", "false", "true"}), 20 + below(100), below(8), 1 + below(30),
                             anyOf({"start", "queue"})));
}

/// Reads as a panel or an explanation would, each thing by its id.
std::string seenIn(const SimView& sim) {
    std::string seen;
    for (ObjectId id(0); id.index < sim.objectCount(); ++id.index) {
        const Object& object = sim.object(id);
        seen += fmt::format("{} {} {} {}\n", sim.nameOf(id), object.stock.total(), object.stocked.tick,
                            object.stocked.index);
    }
    for (AgentId id(0); id.index < sim.agentCount(); ++id.index) {
        const AgentPlan plan = sim.plan(id);
        const AgentState state = sim.agentState(id);
        seen +=
            fmt::format("{} {} {} {} {} {} {}\n", sim.nameOf(id), sim.nameOf(Ref(state.at.value())), state.stepBegan,
                        state.stepEnds, sim.body(id).load.count, plan.route.size(), plan.progress.value_or(-1));
    }
    return seen;
}

/// Notes the ticks in which anything was due, other than the regular look at blocked entries.
class BusyTicks : public Listener {
public:
    explicit BusyTicks(EventKinds kinds) : kinds_(kinds) {}

    EventKinds wanted() const override { return kinds_; }
    void on(const Event& /*event*/, const RunView& /*view*/) override { ++events; }
    Tick endTick(const RunView& view) override {
        ticks += view.now() % 10 == 0 ? 0 : 1;
        return never;
    }

    int ticks = 0;
    int events = 0;

private:
    EventKinds kinds_;
};

/// It walks 60 tiles to a tree, fills its hands, and has begun to walk back by tick 500.
Value farTree(const std::string& moreOrders = {}) {
    return scene("ca" + std::string(60, '.') + "T", R"('agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
        'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c', 'radius': 70}],
        'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'})" +
                                                        moreOrders + "]");
}

} // namespace

class CoastingTest : public QObject {
    Q_OBJECT

private slots:
    void aWalkAndALoadAreOneEventEach() {
        BusyTicks quiet(0);
        BusyTicks curious(eventKinds(EventKind::Step, EventKind::Load));
        Simulation coasting(loaded(farTree()), {&quiet});
        Simulation stepping(loaded(farTree()), {&curious});
        coasting.runTo(500);
        stepping.runTo(500);
        QCOMPARE(coasting.hash(), stepping.hash());
        QCOMPARE(coasting.sim().body(AgentId(0)).load.count, 10);
        QVERIFY2(quiet.ticks <= 8, qPrintable(QString::number(quiet.ticks)));
        QVERIFY(curious.ticks > 70);
    }

    void aListenerThatComesLateHearsEveryStepAndUnitFromThen() {
        for (const Tick joins : {100, 350}) {
            const auto eventsAfter = [&](bool polls) {
                Simulation simulation(loaded(farTree()));
                simulation.visitEveryAgentEveryTick(polls);
                simulation.runTo(joins);
                BusyTicks late(eventKinds(EventKind::Step, EventKind::Load));
                const Listening listening(simulation.listeners(), late);
                simulation.runTo(500);
                return late.events;
            };
            QCOMPARE(eventsAfter(false), eventsAfter(true));
            QVERIFY(eventsAfter(true) > 15);
        }
    }

    // A read past the last agent shows for certain only under `./dev sanitize`.
    void goingBackToBeforeAWalkerWasPlacedForgetsIt() {
        const Value file = farTree(R"(,
            {'tick': 100, 'do': 'place', 'agent': {'id': 'bo', 'type': 'villager', 'at': '@a'}},
            {'tick': 100, 'do': 'assign', 'agent': 'bo', 'to': 'camp'})");
        Simulation rewound(loaded(file));
        const State start = rewound.state();
        rewound.runTo(150);
        QVERIFY(rewound.sim().body(AgentId(1)).at.x > 5);
        rewound.restore(start);
        rewound.runTo(50);
        Simulation straight(loaded(file));
        straight.runTo(50);
        QCOMPARE(rewound.hash(), straight.hash());
    }

    void dangerOnTheWayIsFeltAsIfEachStepWerePlayed() {
        const std::string rules =
            R"('rules': {'types': {'pirate': {'radius': 0, 'blocks': false}, 'bold': {'extends': 'villager', 'fearless': true,
            'triggers': {'flee': null}}}, 'states': {'scout': {'crosses_danger': true, 'start': 'plan', 'nodes': {'plan': {'do': 'plan_route'}}},
            'go': {'start': 'look', 'nodes': {'look': {'do': 'scout', 'success': 'walk'}, 'walk': {'do': 'follow_route'}}}}})";
        // A villager follows a route that was planned through the danger. The bold one steps out of it diagonally.
        for (const char* type : {"villager", "bold"}) {
            Simulation coasting(loaded(
                scene("a......... .p........ .......... .......... .........s",
                      fmt::format("{}, 'objects': [{{'id': 'foe', 'type': 'pirate', 'at': '@p'}}, {{'id': 'shelf', "
                                  "'type': 'shelf', 'at': '@s'}}],"
                                  "'agents': [{{'id': 'ada', 'type': '{}', 'at': '@a'}}],"
                                  "'orders': [{{'do': 'start', 'agent': 'ada', 'state': 'go', 'target': 'shelf'}}]",
                                  rules, type))));
            Simulation polling(coasting);
            polling.visitEveryAgentEveryTick(true);
            coasting.runTo(100);
            polling.runTo(100);
            QCOMPARE(coasting.hash(), polling.hash());
            QVERIFY(coasting.sim().need(AgentId(0), healthGauge)->at(100) < 100);
        }
    }

    void whateverInterferesTheRunIsThatOfVisitingEveryAgentEveryTick() {
        const int asked = qEnvironmentVariableIntValue("REEVE_COLONIES");
        std::int64_t planks = 0;
        for (unsigned seed = 0; seed < static_cast<unsigned>(asked > 0 ? asked : 120); ++seed) {
            Simulation coasting(loaded(woodland(seed)));
            Simulation polling(coasting);
            polling.visitEveryAgentEveryTick(true);
            // Some are looked at often, and some are left alone for long.
            for (std::mt19937 random(seed); coasting.now() < woodlandTicks;) {
                const Tick tick = coasting.now() + 1 + static_cast<Tick>(random() % (seed % 2 == 0 ? 20 : 700));
                coasting.runTo(tick);
                polling.runTo(tick);
                const std::string where = fmt::format("seed {}, by tick {}", seed, tick);
                QVERIFY2(seenIn(coasting.sim()) == seenIn(polling.sim()), where.c_str());
                QVERIFY2(coasting.hash() == polling.hash(), where.c_str());
                if (random() % 40 == 0)
                    coasting.restore(State(coasting.state()));
            }
            planks += coasting.sim().index().stored(coasting.scenario().rules.goods.find("planks"));
        }
        QVERIFY(planks > 100);
    }
};

REEVE_TEST(CoastingTest)
#include "coasting_test.moc"
