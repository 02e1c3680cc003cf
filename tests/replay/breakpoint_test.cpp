#include "core/base/json.h"
#include "core/breakpoints/debugger.h"
#include "core/source/sim_history.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

Q_DECLARE_METATYPE(reeve::Breakpoint)

namespace {

constexpr Tick runLength = 2500;

/// Finds a breakpoint's hits the slow way, from a straight run: by its events, or by comparing each tick with the last.
class Oracle : public Listener {
public:
    Oracle(const ScenarioPtr& scenario, Breakpoint breakpoint) : at_(std::move(breakpoint)) {
        for (Simulation run(scenario, {this}); run.now() <= runLength; run.step())
            look(run.sim());
        std::erase_if(hits_, [](Tick tick) { return tick == 0 || tick > runLength; });
        std::ranges::sort(hits_);
    }

    std::vector<Tick> stopTicks() const {
        std::vector<Tick> ticks(hits_.begin() + std::min<std::ptrdiff_t>(at_.fromHit - 1, std::ssize(hits_)),
                                hits_.end());
        ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
        return ticks;
    }

    EventKinds wanted() const override {
        return eventKinds(EventKind::Start, EventKind::Enter, EventKind::Leave, EventKind::Failed, EventKind::Idle,
                          EventKind::Stuck, EventKind::Death, EventKind::Gauge, EventKind::Accident);
    }

    void on(const Event& event, const RunView& view) override {
        const SimView& sim = *view.sim();
        if (!concerns(sim, event.agent))
            return;
        const Rules& rules = sim.rules;
        const bool here =
            event.node && rules[event.node].name == at_.node && rules.states[rules[event.node].owner].name == at_.state;
        const bool why = at_.reason.empty() || (event.reason && rules.reasons[event.reason].name == at_.reason);
        const std::map<std::string, bool> hit{
            {"start", event.kind == EventKind::Start && rules.states[event.state].name == at_.state},
            {"node", event.kind == EventKind::Enter && here},
            {"edge",
             event.kind == EventKind::Leave && here && nameOf(event.ending) == at_.result && event.amount == at_.edge},
            {"failure", event.kind == EventKind::Failed && why},
            {"idle", event.kind == EventKind::Idle && why},
            {"stuck", event.kind == EventKind::Stuck && why},
            {"death", event.kind == EventKind::Death},
            // A need that ends in an accident is full again before the tick is over.
            {"need", event.kind == EventKind::Accident && at_.level == 0 && rules.needs[event.need].name == at_.need}};
        if (hit.contains(at_.kind) && hit.at(at_.kind))
            hits_.push_back(event.tick);
    }

private:
    /// By agent, state and target. An order to start an entry that already waits does not begin its wait anew.
    using Waits = std::map<std::tuple<std::size_t, int, std::uint64_t>, Tick>;

    bool concerns(const SimView& sim, AgentId agent) const {
        return at_.agent.empty() || sim.nameOf(agent) == at_.agent;
    }

    void pass(Tick now, std::size_t who, double value) {
        const bool past = at_.rising ? value >= at_.level : value <= at_.level;
        if (!std::exchange(past_.try_emplace(who, true).first->second, past) && past)
            hits_.push_back(now);
    }

    void look(const SimView& sim) {
        if (at_.kind == "stock") {
            int sum = 0;
            for (std::size_t index = 0; index < sim.world().objects.size(); ++index)
                if (const ObjectId id(index);
                    at_.object.empty() ? !sim.typeOf(id).isResource() : sim.nameOf(id) == at_.object)
                    sum += sim.object(id).stock.count(sim.rules.goods.find(at_.good));
            pass(sim.now(), 0, sum);
        }
        Waits waited;
        for (std::size_t index = 0; index < sim.agentCount(); ++index) {
            const AgentId agent(index);
            const NeedId need = at_.need == "health" ? healthGauge : sim.rules.needs.find(at_.need);
            if (const auto level = at_.kind == "need" ? sim.world().levelOf(agent, need, sim.rules) : std::nullopt)
                pass(sim.now(), index, static_cast<double>(*level) / levelsPerPoint);
            const Mind& mind = sim.mind(agent);
            for (const Entry& entry : mind.queue) {
                if (at_.kind != "waiting" || !mind.allows(entry.rank.category) ||
                    (&entry == mind.runningEntry() && mind.acted))
                    continue;
                const Waits::key_type key(index, entry.state.index, entry.target.bits());
                waited[key] = waited_.contains(key) ? waited_[key] + 1 : 0;
                if (waited[key] == at_.ticks)
                    hits_.push_back(sim.now());
            }
        }
        waited_ = std::move(waited);
    }

    Breakpoint at_;
    std::vector<Tick> hits_;
    std::map<std::size_t, bool> past_;
    Waits waited_;
};

} // namespace

class BreakpointTest : public QObject {
    Q_OBJECT

private slots:
    void stopsOnEveryHitInBothDirections_data() {
        QTest::addColumn<Breakpoint>("breakpoint");
        const std::vector<Breakpoint> all{
            {.kind = "start", .state = "drink"},
            {.kind = "node", .state = "gather", .node = "deliver_resource"},
            {.kind = "node", .state = "gather", .node = "search_resource", .fromHit = 7},
            {.kind = "edge", .state = "gather", .node = "gather_resource"},
            {.kind = "edge", .state = "gather", .node = "search_resource", .result = "fail", .edge = 1},
            {.kind = "idle", .agent = "agent2"},
            {.kind = "idle", .reason = "none_exist", .fromHit = 3},
            {.kind = "stuck"},
            {.kind = "failure", .reason = "unreachable"},
            {.kind = "death"},
            {.kind = "need", .need = "thirst", .level = 33.5},
            {.kind = "need", .need = "bladder", .level = 0},
            {.kind = "need", .need = "morale", .level = 60, .rising = true},
            {.kind = "need", .need = "health", .level = 90, .fromHit = 2},
            {.kind = "stock", .good = "wood", .level = 30, .rising = true},
            {.kind = "stock", .object = "thing1", .good = "wood", .level = 1, .rising = true},
            {.kind = "stock", .good = "water", .level = 9},
            {.kind = "waiting", .ticks = 400},
            {.kind = "waiting", .ticks = 90, .fromHit = 12}};
        for (const Breakpoint& breakpoint : all)
            QTest::newRow(describe(breakpoint).c_str()) << breakpoint;
        for (const BreakpointKind& kind : breakpointKinds())
            QVERIFY2(std::ranges::count(all, kind.name, &Breakpoint::kind) > 0, kind.name.c_str());
    }

    void stopsOnEveryHitInBothDirections() {
        QFETCH(Breakpoint, breakpoint);
        int colonies = 0;
        for (std::uint64_t seed = 1; seed < 300 && colonies < 2; ++seed) {
            const ScenarioPtr scenario = loaded(randomColony(seed, runLength));
            const std::vector<Tick> expected = Oracle(scenario, breakpoint).stopTicks();
            if (expected.empty())
                continue;
            ++colonies;
            SimHistory history(scenario, {300000, 40});
            Progress progress;
            const auto stopsUpTo = [&](Tick goal, Tick stride) {
                Debugger debugger(history);
                debugger.setBreakpoints({breakpoint});
                std::vector<Tick> stops;
                while (history.now() != goal) {
                    if (!debugger.runTo(std::clamp(goal, history.now() - stride, history.now() + stride), progress))
                        continue;
                    stops.push_back(history.now());
                    // Whatever a detector knew must not matter.
                    if (stops.size() % 4 == 0)
                        debugger.setBreakpoints({breakpoint});
                }
                std::ranges::sort(stops);
                return stops;
            };
            QCOMPARE(stopsUpTo(runLength, colonies == 1 ? 1 : 700), expected);
            history.seek(runLength + 1);
            QCOMPARE(stopsUpTo(0, colonies == 1 ? 10000 : 333), expected);
        }
        QCOMPARE(colonies, 2);
    }

    void aStopNamesWhoAndWhy() {
        SimHistory history(loaded(woodcutter()));
        Debugger debugger(history);
        debugger.setBreakpoints({{.kind = "death"}, {.kind = "idle"}, {.kind = "node", .enabled = false}});
        Progress progress;
        const Stop stop = debugger.runTo(5000, progress).value_or(Stop());
        QCOMPARE(stop.text, "ada goes idle (depleted)");
        QCOMPARE(stop.subject, "ada");
        QCOMPARE(stop.tick, TestRun(woodcutter(), 5000).ticksOf(EventKind::Idle).back());
    }

    void theEdgeOfAYieldIsHit() {
        const Value file =
            scene("a.b", "'clock': {'start': '05:00'}, 'objects': [{'id': 'bed', 'type': 'bed', 'at': '@b'}],"
                         "'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a', 'needs': {'energy': 40}}]");
        SimHistory history(loaded(file));
        Debugger debugger(history);
        debugger.setBreakpoints({{.kind = "edge", .state = "sleep", .node = "rest", .result = "yield"}});
        Progress progress;
        QVERIFY(debugger.runTo(5000, progress));
        QCOMPARE(history.now(), ticksPerHour);
    }

    void oneThatCannotBeHitSaysWhy() {
        SimHistory history(loaded(woodcutter()));
        const std::vector<std::string> expected{"",
                                                "This run has no agent \"bo\".",
                                                "The rules have no node \"gather/chop\".",
                                                "The rules have no need \"fun\".",
                                                "",
                                                "This run has no object \"ada\".",
                                                "There is no kind of breakpoint \"rain\"."};
        QCOMPARE(Debugger(history).setBreakpoints({{.kind = "idle", .agent = "ada"},
                                                   {.kind = "idle", .agent = "bo"},
                                                   {.kind = "node", .state = "gather", .node = "chop"},
                                                   {.kind = "need", .need = "fun"},
                                                   {.kind = "stock", .object = "tree@8,0"},
                                                   {.kind = "stock", .object = "ada"},
                                                   {.kind = "rain"}}),
                 expected);
    }

    void theyAreWrittenAndReadBack() {
        const std::vector<Breakpoint> list{
            {"edge", "a", "b", "c", "d", "fail", 2, "e", "f", "g", 1.5, true, 77, 3, false}, {.kind = "idle"}};
        QVERIFY(readBreakpoints(*parseJson(toJson(toValue(list)))) == list);
        const auto mended =
            readBreakpoints(json("[7, {'kind': 'rain'}, {'kind': 'waiting', 'ticks': -4, 'from_hit': 'x'}]"));
        QVERIFY(mended == (std::vector<Breakpoint>{{.kind = "waiting", .ticks = 1}}));
    }
};

REEVE_TEST(BreakpointTest)
#include "breakpoint_test.moc"
