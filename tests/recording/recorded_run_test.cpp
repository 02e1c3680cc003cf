#include "core/base/json.h"
#include "core/explain/sim_run.h"
#include "core/problems/reporter.h"
#include "core/recording/trace_writer.h"
#include "core/source/sim_source.h"
#include "tests/recording/lines.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <sstream>

using namespace reeve;

namespace {

std::string traceOf(const ScenarioPtr& scenario, Tick from, Tick to) {
    std::ostringstream out;
    TraceWriter writer(out);
    SimRun run(scenario);
    if (from > 0)
        run.runTo(from);
    Progress progress;
    run.play(to, writer, progress);
    writer.finish();
    return out.str();
}

std::unique_ptr<RunSource> recordingOf(const ScenarioPtr& scenario, Tick from, Tick to) {
    return test::opened(traceOf(scenario, from, to));
}

/// All of a report that does not depend on the evidence for causes, one fact a line.
QStringList factsOf(const Report& report) {
    QStringList facts;
    const Value json = toValue(report);
    for (const char* key : {"agent_ticks", "busy", "idle", "stuck", "by_agent", "output", "spells"})
        facts << QString::fromStdString(key + toJson(json[key]));
    for (const Problem& problem : report.problems)
        facts << QString::fromStdString(fmt::format("{} {} from {} lost {}", problem.kind,
                                                    fmt::join(problem.agents, " "), problem.tick.value_or(-1),
                                                    problem.lost));
    return facts;
}

QString firstDifference(const QStringList& live, const QStringList& recorded) {
    const auto [a, b] = std::ranges::mismatch(live, recorded);
    return live == recorded
               ? QString()
               : "live " + (a == live.end() ? QString() : *a) + "; recorded " + (b == recorded.end() ? QString() : *b);
}

/// Counts the problems of the run.
QString reportDifference(const ScenarioPtr& scenario, Tick to, std::size_t& problems) {
    Progress progress;
    SimRun run(scenario);
    recording::Player player(readRecordingBytes(traceOf(scenario, 0, to)).value());
    const Report live = reportOn(run, to, progress);
    problems += live.problems.size();
    return firstDifference(factsOf(live), factsOf(reportOn(player, to, progress)));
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
QStringList factsOf(const Frame& frame, bool withPast) {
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
        const AgentView& agent = detail.agent;
        add(fmt::format("{} {} at {} to {} until {}{}", agent.id, agent.type, said(agent.at), said(agent.next),
                        agent.stepEnds, said(agent.carrying)));
        add(fmt::format("{} is {} since {} in {} for {}, badge {}", agent.id, agent.status, agent.since, agent.state,
                        agent.reason, static_cast<int>(agent.badge)));
        add(fmt::format("{} keeps {} of {} spans", agent.id, detail.scheduleName, detail.schedule.size()));
        for (std::size_t i = 0; i < detail.stack.size(); ++i)
            add(fmt::format("{} stack {} {}/{}", agent.id, i, detail.stack[i].state, detail.stack[i].node));
        for (std::size_t i = 0; i < detail.queue.size(); ++i) {
            const QueueRow& row = detail.queue[i];
            add(fmt::format("{} queue {} {} {} {} {} by {} at {}", agent.id, i, row.state, row.target, row.priority,
                            row.category, row.queuedBy, row.queuedAt.value_or(-1)));
            // The verdict of a task that waits is recorded only now and then.
            if (!row.queuedBy.starts_with("priority ") || row.verdict == "running")
                add(fmt::format("{} queue {}: {} {} until {}", agent.id, i, row.verdict, row.failed,
                                row.until.value_or(-1)));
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
    if (!recorded->file()->contents().remarks.empty())
        return QString::fromStdString(describe(recorded->file()->contents().remarks));
    const auto live = makeSimSource(scenario);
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
        if (QString difference = firstDifference(factsOf(expected, from == 0), factsOf(found, from == 0));
            !difference.isEmpty())
            return difference;
        if (live->agents().size() != recorded->agents().size() ||
            live->layer(MapLayer::Danger, request.view, {}).cells !=
                recorded->layer(MapLayer::Danger, request.view, {}).cells)
            return QString("the agents or the danger differ at %1").arg(tick);
        const auto isClose = [](const Amount& a, const Amount& b) {
            return a.name == b.name && std::abs(a.value - b.value) < 0.011;
        };
        for (const AgentDetail& agent : expected.agents)
            if (const AgentDetail* other = found.agent(agent.agent.id);
                !std::ranges::equal(agent.needs, other->needs, isClose) ||
                !isClose({{}, *agent.health}, {{}, other->health.value_or(-1)}))
                return QString::fromStdString(fmt::format("tick {}: {} has{}, recorded{}", tick, agent.agent.id,
                                                          said(agent.needs), said(other->needs)));
    }
    return {};
}

std::vector<Tick> stopsOf(RunSource& source, const Breakpoint& breakpoint, Tick from, Tick to) {
    Progress progress;
    source.setBreakpoints({breakpoint});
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

    void everyExampleHasTheReportOfItsRun() {
        std::size_t problems = 0;
        for (const std::string& name : exampleNames()) {
            const QString difference =
                reportDifference(loadScenarioFile("example:" + name).value(), 2 * ticksPerDay, problems);
            QVERIFY2(difference.isEmpty(), qPrintable(QString::fromStdString(name) + ": " + difference));
        }
        QVERIFY(problems > 0);
    }

    void aRecordingMayBeginInTheMiddleOfARun() {
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        QCOMPARE(differenceOf(demo, 777, 3000, 97), QString());
        QCOMPARE(recordingOf(demo, 777, 800)->info().firstTick, 777);
    }

    void graphsAreTheSame() {
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        auto graphs = makeSimSource(demo)->info().graphs;
        // A node's summary is made from the rules, which a recording does not hold.
        for (auto& [name, graph] : graphs)
            for (GraphNode& node : graph.nodes)
                node.summary.clear();
        QVERIFY(recordingOf(demo, 0, 3000)->info().graphs == graphs);
    }

    void breakpointsStopAtTheSameTicksEitherWay() {
        constexpr Tick end = 4000;
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        const auto recorded = recordingOf(demo, 0, end);
        const auto live = makeSimSource(demo);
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
        const Answer answer = test::whyAt(*recorded, 1000);
        QCOMPARE(answer.reason, "depleted");
        QCOMPARE(answer.since, 160);
        QVERIFY(std::ranges::any_of(answer.causes, [](const Cause& cause) {
            return cause.kind == Cause::Kind::TookLast && cause.agent == "bo" && cause.object == "old_oak";
        }));
        QVERIFY(answer.fixes.empty() && answer.noFix);
    }
};

REEVE_TEST(RecordedRunTest)
#include "recorded_run_test.moc"
