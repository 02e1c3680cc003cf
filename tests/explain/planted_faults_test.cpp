#include "core/base/json.h"
#include "core/check/check.h"
#include "tests/explain/asking.h"
#include "tests/explain/planted.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

// Under sanitizers a colony is ten times slower, and a fifth of the colonies still have every kind of fault.
#ifdef REEVE_SANITIZE
constexpr int colonies = 100;
#else
constexpr int colonies = 500;
#endif

/// Another range of seeds than the usual can be tried with REEVE_FIRST_SEED.
std::uint64_t seedOf(int colony) {
    return qEnvironmentVariableIntValue("REEVE_FIRST_SEED") + colony;
}

/// Runs until an agent has shown the symptom for half an hour, and gives its id. Only the run's own verdicts are read.
std::string awaitVictim(Simulation& run, const Planted& planted) {
    constexpr Tick look = 50;
    std::map<std::string, Tick> shownFor;
    for (run.runTo(planted.tick); run.now() < planted.tick + ticksPerDay;) {
        run.runTo(run.now() + look);
        for (const Value& agent : planted.faulty["agents"].items()) {
            const std::string& id = agent["id"].text();
            if (!planted.agent.empty() && id != planted.agent)
                continue;
            const Answer now = why(run, {.agent = id, .state = planted.state, .causes = false, .fixes = false}).value();
            shownFor[id] =
                (planted.state.empty() ? now.reason : now.verdict) == planted.symptom ? shownFor[id] + look : 0;
            if (shownFor[id] >= ticksPerHour / 2)
                return id;
        }
    }
    return {};
}

struct Score {
    int found = 0;
    int fixed = 0;
    int fixes = 0;
    QStringList wrongs;
};

void judge(std::uint64_t seed, Score& score) {
    const Planted planted = plantFault(seed);
    Simulation run(loaded(planted.faulty));
    const std::string victim = awaitVictim(run, planted);
    const auto line = [&](const std::string& text) {
        return QString::fromStdString(
            fmt::format("seed {} ({}), {} at tick {}: {}", seed, planted.kind, victim, run.now(), text));
    };
    if (victim.empty())
        return score.wrongs.append(line("the fault never shows"));
    const Answer answer = why(run, {.agent = victim, .state = planted.state}).value();

    std::set<int> missed(planted.orders.begin(), planted.orders.end());
    for (const Cause& cause : answer.causes)
        if (cause.order && missed.erase(*cause.order) == 0)
            score.wrongs.append(line("a harmless order is blamed: " + answer.text(cause.whole())));
    score.found += missed.empty() ? 1 : 0;
    score.fixed += answer.fixes.empty() ? 0 : 1;
    if (!missed.empty() || answer.fixes.empty())
        qInfo().noquote() << line(toText(answer));
    for (const Fix& fix : answer.fixes) {
        ++score.fixes;
        if (const std::string flaw = replayFlaw(planted.faulty, answer, fix); !flaw.empty())
            score.wrongs.append(line(flaw));
    }
}

} // namespace

class PlantedFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void theFaultIsFoundAndFixed() {
        Score score;
        for (int colony = 0; colony < colonies; ++colony)
            judge(seedOf(colony), score);
        qInfo("%d colonies, %zu kinds of fault: found in %d, fixed in %d; %d fixes replayed", colonies, faultKinds(),
              score.found, score.fixed, score.fixes);
        QVERIFY2(score.wrongs.isEmpty(), qPrintable(score.wrongs.join('\n')));
        QVERIFY(score.found * 100 >= colonies * 99);
        QVERIFY(score.fixed * 100 >= colonies * 95);
    }

    void coloniesWithoutTheFaultHaveNoProblem() {
        QStringList wrongs;
        for (int colony = 0; colony < colonies; ++colony) {
            const Value healthy = plantFault(seedOf(colony)).healthy;
            const Report report = reported(healthy, ticksPerDay);
            for (const auto& problems : {check(*loaded(healthy)), report.problems})
                if (!problems.empty())
                    wrongs.append(QString("seed %1: %2").arg(seedOf(colony)).arg(linesOf(report, problems)));
        }
        QVERIFY2(wrongs.isEmpty(), qPrintable(wrongs.join('\n')));
    }
};

REEVE_TEST(PlantedFaultsTest)
#include "planted_faults_test.moc"
