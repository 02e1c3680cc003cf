#include "bench/bench.h"
#include "bench/colonies.h"
#include "core/base/json.h"
#include "core/edit/json_edit.h"
#include "core/expect/expectations.h"
#include "core/explain/sim_run.h"
#include "core/files/output.h"
#include "core/problems/reporter.h"

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace reeve::bench {
namespace {

/// The processor time that a timer program takes to load and run a scenario.
double timedBy(const std::filesystem::path& timer, const Value& scenario, Tick ticks, int repeats) {
    const QTemporaryDir folder;
    const QString file = folder.filePath("colony.reeve.json");
    if (const Result<void> written = writeAtomically(file.toStdString(), toJson(scenario)); !written)
        throw std::runtime_error(describe(written.error()));
    QProcess process;
    process.start(QString::fromStdString(timer.string()), {file, QString::number(ticks), QString::number(repeats)});
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        throw std::runtime_error(timer.string() + " failed: " + process.readAllStandardError().toStdString());
    return process.readAllStandardOutput().trimmed().toDouble();
}

void againstTheRelease(Table& table, const std::string& what, const Value& scenario, Tick ticks, int repeats,
                       double goal) {
    const std::filesystem::path release = std::filesystem::path(REEVE_SOURCE_DIR) / "build-release/reeve-timer";
    if (!std::filesystem::exists(release))
        return table.note(what +
                          ": skipped, as `./dev bench` has not built the release, for which it needs the history");
    const double then = timedBy(release, scenario, ticks, repeats);
    const double now =
        timedBy(QCoreApplication::applicationDirPath().toStdString() + "/reeve-timer", scenario, ticks, repeats);
    table.note(fmt::format("{}, with loading: {:.3g} s; the release {:.3g} s", what, now, then));
    table.atLeast(what + ": times faster than the release", then / now, goal);
}

double secondsFor(const Value& scenario, Tick ticks) {
    const ScenarioPtr loaded = load(scenario);
    return cpuSeconds([&] { Simulation(loaded).runTo(ticks); }, 3);
}

void tenTimesTheSize(Table& table, const std::string& what, int small, Tick ticks, double goal,
                     const std::function<Value(int)>& colony) {
    const double few = secondsFor(colony(small), ticks);
    const double many = secondsFor(colony(10 * small), ticks);
    table.note(fmt::format("{}: {} agents {:.3f} s, {} agents {:.3f} s", what, small, few, 10 * small, many));
    table.atMost(what + ", ten times the size: times the time", many / few, goal);
}

void theBase(Table& table) {
    againstTheRelease(table, "A day of the base with 3,000 agents", connectedBase(3000), ticksPerDay, 2, 5);
    for (const auto& [what, options] : {std::pair("The base", BaseOptions{}),
                                        {"The base, smooth", {.smooth = true}},
                                        {"The base, with goals", {.goals = true}}})
        tenTimesTheSize(table, what, 300, ticksPerDay, 15,
                        [&chosen = options](int agents) { return connectedBase(agents, chosen); });

    Simulation coasting(load(connectedBase(300)));
    Simulation polling(coasting);
    polling.visitEveryAgentEveryTick(true);
    coasting.runTo(ticksPerDay);
    polling.runTo(ticksPerDay);
    table.atMost("The base: the hash differs from that of visiting all on every tick",
                 coasting.hash() == polling.hash() ? 0 : 1, 0);
}

void aTrial(Table& table) {
    // The release does not know this key, which only keeps waits out of a report.
    Value colony = colonyOfTen();
    for (const Value types = colony["rules"]["types"]; const Member& type : types.members())
        if (type.value.has("accept"))
            removeAt(colony, {"rules", "types", type.key, "accept"});
    againstTheRelease(table, "Three days of a colony of ten", colony, 3 * ticksPerDay, 50, 3);
}

/// On the town, whose plain run is the cheapest, so that the cost shows most.
void askingTheStores(Table& table) {
    const Value plain = town(1000);
    const double seconds = secondsFor(plain, ticksPerDay);
    double worst = 0;
    for (const char* guard : {"stored(food) > 0 and stored(wood) >= 0", "hunger > 0 or stored(food) == 0"}) {
        const ScenarioPtr watched =
            load(Value(plain).set("expect", Value::Array{Value::object({{"always", guard}, {"until", ticksPerDay}})}));
        const auto check = [&] {
            SimRun run(watched);
            Progress progress;
            if (!checkExpectations(run, watched->expectations, progress).front().held)
                throw std::logic_error(std::string(guard) + " did not hold");
        };
        worst = std::max(worst, cpuSeconds(check, 3));
    }
    table.atMost("1,000 agents, an expectation with stored(): times the plain run", worst / seconds, 1.5);

    const Value rules = parseJson(R"json({"types": {"colonist": {"jitter": 30, "triggers": {
        "hoard": {"when": "stored(food) < 100 and hunger < 90", "queue": "eat", "priority": "want_urgent"}}}}})json")
                            .value();
    table.atMost("1,000 agents, a trigger with stored(): times the plain run",
                 secondsFor(Value(plain).set("rules", rules), ticksPerDay) / seconds, 1.5);
}

void aLongReport(Table& table) {
    const ScenarioPtr scenario = load(connectedBase(20, {.days = 1000}));
    const auto secondsToReport = [&](int days, int repeats) {
        const auto report = [&] {
            SimRun run(scenario);
            Progress progress;
            reportOn(run, days * ticksPerDay, progress);
        };
        return cpuSeconds(report, repeats);
    };
    const double few = secondsToReport(100, 2);
    const double many = secondsToReport(1000, 1);
    table.note(fmt::format("A report on a base of 20: 100 days {:.2f} s, 1,000 days {:.2f} s", few, many));
    table.atMost("A report over 1,000 days: times that over 100", many / few, 11);
}

void otherColonies(Table& table) {
    tenTimesTheSize(table, "A battle", 200, 5 * ticksPerHour, 13, battle);
    tenTimesTheSize(table, "A production chain", 200, ticksPerDay, 13, productionChain);
}

} // namespace

REEVE_BENCH("base", theBase)
REEVE_BENCH("trials", aTrial)
REEVE_BENCH("trials", askingTheStores)
REEVE_BENCH("scale", aLongReport)
REEVE_BENCH("scale", otherColonies)

} // namespace reeve::bench
