#include "core/recording/recording_source.h"
#include "core/recording/trace_writer.h"
#include "core/source/sim_source.h"
#include "core/source/stepper.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <set>
#include <sstream>

using namespace reeve;

namespace {

std::unique_ptr<RecordedSource> recordingOf(const ScenarioPtr& scenario, Tick from, Tick to) {
    std::ostringstream out;
    TraceWriter writer(out);
    Simulation run(scenario, from == 0 ? std::vector<Listener*>{&writer} : std::vector<Listener*>());
    run.runTo(from);
    if (from > 0)
        run.addListener(writer);
    for (writer.afterTick(run.sim()); run.now() < to; writer.afterTick(run.sim()))
        run.step();
    writer.finish();
    return readRecording(out.str()).value();
}

std::string said(const std::optional<Pos>& at) {
    return at ? fmt::format("{},{}", at->x, at->y) : "-";
}

std::string said(const std::vector<Amount>& amounts) {
    std::map<std::string, double> sorted;
    for (const Amount& amount : amounts)
        sorted[amount.name] = amount.value;
    std::string text;
    for (const auto& [name, value] : sorted)
        text += fmt::format(" {}={}", name, value);
    return text;
}

/// What the window would show, but for the needs, one fact a line.
QStringList factsOf(const Frame& frame, bool withPast, const std::set<std::string>& circling) {
    QStringList facts;
    const auto add = [&](const std::string& fact) {
        facts << QString::fromStdString(fmt::format("tick {}: {}", frame.tick, fact));
    };
    add(std::string(frame.scene.terrain.cells.begin(), frame.scene.terrain.cells.end()));
    for (const ObjectView& object : frame.scene.objects)
        add(fmt::format("{} {} {} {} spent {} radius {} capacity {}{}", object.id, object.type, said(object.area.min),
                        said(object.area.max), object.spent, object.radius.value_or(-1), object.capacity.value_or(-1),
                        said(object.stock)));
    for (const AgentDetail& detail : frame.agents) {
        AgentView agent = detail.agent;
        // Only a live run looks for livelocks, and that badge hides any other.
        if (agent.status == "busy" && circling.contains(agent.id))
            agent.badge = Badge::Circling;
        add(fmt::format("{} {} at {} to {} until {}{}", agent.id, agent.type, said(agent.at), said(agent.next),
                        agent.stepEnds, said(agent.carrying)));
        add(fmt::format("{} is {} since {} in {} for {}, badge {}", agent.id, agent.status, agent.since, agent.state,
                        agent.reason, static_cast<int>(agent.badge)));
        add(fmt::format("{} keeps {} of {} spans", agent.id, detail.scheduleName, detail.schedule.size()));
        for (std::size_t i = 0; i < detail.stack.size(); ++i)
            add(fmt::format("{} stack {} {}/{}", agent.id, i, detail.stack[i].state, detail.stack[i].node));
        for (std::size_t i = 0; i < detail.queue.size(); ++i) {
            const QueueRow& row = detail.queue[i];
            add(fmt::format("{} queue {} {} {} {} {} by {} at {}: {} {} until {}", agent.id, i, row.state, row.target,
                            row.priority, row.category, row.queuedBy, row.queuedAt.value_or(-1), row.verdict,
                            row.failed, row.until.value_or(-1)));
        }
        for (const NodeActivity& node : withPast ? detail.nodes : std::vector<NodeActivity>())
            add(fmt::format("{} visits {}/{} {}", agent.id, node.state, node.node, node.visits));
    }
    facts.sort();
    return facts;
}

/// The first thing that differs at sampled ticks, or nothing.
QString differenceOf(const ScenarioPtr& scenario, Tick from, Tick to, Tick every) {
    const auto recorded = recordingOf(scenario, from, to);
    if (!recorded->remarks().empty())
        return QString::fromStdString(describe(recorded->remarks()));
    const auto live = makeLiveSource(scenario);
    Progress progress;
    for (Tick tick = from; tick <= to; tick += tick < from + 20 ? 1 : every) {
        live->seek(tick, progress);
        // From either side.
        recorded->seek(tick % 3 == 0 ? to : tick, progress);
        recorded->seek(tick, progress);
        FrameRequest request{{scenario->bounds()}, {}, true};
        for (const AgentView& agent : live->agents())
            request.inspect.push_back(agent.id);
        const Frame expected = live->frame(request);
        const Frame found = recorded->frame(request);
        std::set<std::string> circling;
        for (const AgentDetail& detail : expected.agents)
            if (detail.agent.badge == Badge::Circling)
                circling.insert(detail.agent.id);
        const QStringList ours = factsOf(expected, from == 0, circling);
        const QStringList theirs = factsOf(found, from == 0, circling);
        if (const auto [a, b] = std::ranges::mismatch(ours, theirs); ours != theirs)
            return "live " + (a == ours.end() ? QString() : *a) + "; recorded " + (b == theirs.end() ? QString() : *b);
        if (live->agents().size() != recorded->agents().size() ||
            live->layer(MapLayer::Danger, request.view, {}).cells !=
                recorded->layer(MapLayer::Danger, request.view, {}).cells)
            return QString("the agents or the danger differ at %1").arg(tick);
        const auto near = [](const Amount& a, const Amount& b) {
            return a.name == b.name && std::abs(a.value - b.value) < 0.011;
        };
        for (const AgentDetail& agent : expected.agents)
            if (const AgentDetail* other = found.agent(agent.agent.id);
                !std::ranges::equal(agent.needs, other->needs, near) ||
                !near({{}, *agent.health}, {{}, other->health.value_or(-1)}))
                return QString::fromStdString(fmt::format("tick {}: {} has{}, recorded{}", tick, agent.agent.id,
                                                          said(agent.needs), said(other->needs)));
    }
    return {};
}

std::vector<Tick> stopsOf(RunSource& source, const Breakpoint& breakpoint, Tick from, Tick to) {
    Progress progress;
    source.stepper()->setBreakpoints({breakpoint});
    source.seek(from, progress);
    std::vector<Tick> ticks;
    while (ticks.size() < 12 && source.runTo(to, progress))
        ticks.push_back(source.tick());
    return ticks;
}

} // namespace

class RecordedRunTest : public QObject {
    Q_OBJECT

private slots:
    void everyExampleLooksAsItDidLive() {
        QVERIFY(exampleNames().size() > 1);
        for (const std::string& name : exampleNames()) {
            const QString difference = differenceOf(loadScenarioFile("example:" + name).value(), 0, ticksPerDay, 353);
            QVERIFY2(difference.isEmpty(), qPrintable(QString::fromStdString(name) + ": " + difference));
        }
    }

    void unluckyColoniesLookAsTheyDidLive() {
        for (std::uint64_t seed = 1; seed <= 8; ++seed) {
            const QString difference = differenceOf(test::loaded(test::randomColony(seed, 1500)), 0, 2000, 23);
            QVERIFY2(difference.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(difference)));
        }
    }

    void aRecordingMayBeginInTheMiddleOfARun() {
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        QCOMPARE(differenceOf(demo, 777, 3000, 97), QString());
        QCOMPARE(recordingOf(demo, 777, 800)->firstTick(), 777);
    }

    void graphsAreTheSame() {
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        QVERIFY(recordingOf(demo, 0, 3000)->info().graphs == makeLiveSource(demo)->info().graphs);
    }

    void breakpointsStopAtTheSameTicksEitherWay() {
        constexpr Tick end = 4000;
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        const auto recorded = recordingOf(demo, 0, end);
        const auto live = makeLiveSource(demo);
        for (const Breakpoint& breakpoint :
             std::vector<Breakpoint>{{.kind = "idle"},
                                     {.kind = "idle", .agent = "ada", .reason = "depleted"},
                                     {.kind = "start", .agent = "fern"},
                                     {.kind = "node", .state = "gather", .node = "deliver_resource"},
                                     {.kind = "node", .state = "gather", .node = "deliver_resource", .fromHit = 4},
                                     {.kind = "edge", .state = "gather", .node = "go_to_resource"},
                                     {.kind = "failure", .agent = "dee"},
                                     {.kind = "need", .need = "thirst", .level = 90},
                                     {.kind = "need", .need = "thirst", .level = 99, .rising = true},
                                     {.kind = "stock", .good = "wood", .level = 15, .rising = true},
                                     {.kind = "waiting", .agent = "ada", .ticks = 300}}) {
            const std::vector<Tick> forwards = stopsOf(*live, breakpoint, 0, end);
            QVERIFY2(!forwards.empty(), describe(breakpoint).c_str());
            QVERIFY2(stopsOf(*recorded, breakpoint, 0, end) == forwards, describe(breakpoint).c_str());
            // What happens at tick 0 is a stop only in a recording, whose start is not special.
            QVERIFY2(stopsOf(*recorded, breakpoint, end, 1) == stopsOf(*live, breakpoint, end, 1),
                     describe(breakpoint).c_str());
        }
    }

    void whyFollowsARefusedCandidateToWhoEmptiedIt() {
        const auto recorded = recordingOf(loadScenarioFile("example:demo").value(), 0, 1000);
        Progress progress;
        recorded->seek(1000, progress);
        const Answer answer = recorded->explain({.agent = "ada"}).value();
        QCOMPARE(answer.reason, "depleted");
        QCOMPARE(answer.since, 160);
        QVERIFY(std::ranges::any_of(answer.causes, [](const Cause& cause) {
            return cause.kind == "took_last" && cause.agent == "bo" && cause.object == "old_oak";
        }));
        QVERIFY(answer.fixes.empty() && !answer.noFix.empty());
    }
};

REEVE_TEST(RecordedRunTest)
#include "recorded_run_test.moc"
