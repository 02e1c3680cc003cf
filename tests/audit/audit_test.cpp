#include "core/base/json.h"
#include "core/explain/sim_run.h"
#include "core/problems/loops.h"
#include "core/wording/causes.h"
#include "core/wording/obstacles.h"
#include "tests/audit/auditor.h"
#include "tests/audit/random_scenario.h"
#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

#ifdef REEVE_SANITIZE
constexpr int usualScenarios = 6;
#else
constexpr int usualScenarios = 60;
#endif

/// Asks about every agent at each of the ticks and at each problem's `seen_at`, about one state and one object at the
/// first, and for the report.
void askEverything(const Value& file, const std::set<Tick>& ticks, Auditor& auditor) {
    const Tick first = *ticks.begin();
    const Report report = reported(file, *ticks.rbegin());
    auditor.audit(report);
    std::set<std::pair<Tick, std::string>> shown;
    for (const Problem& problem : report.problems)
        shown.emplace(*problem.seenAt, problem.agents.front());
    SimRun run(loaded(file));
    LoopFinder loops;
    const Listening listening(run.listeners(), loops);
    const auto ask = [&](const Question& question) {
        const Result<Answer> answer = why(run.view(), run.evidence(), question,
                                          loops.current(run.view().find(question.agent).agent(), run.view()));
        if (answer)
            auditor.audit(*answer, question);
        return answer.value_or(Answer());
    };
    std::set<Tick> stops = ticks;
    for (const auto& [tick, agent] : shown)
        stops.insert(tick);
    for (const Tick tick : stops) {
        run.runTo(tick);
        for (AgentId id(0); id.index < run.view().agentCount(); ++id.index) {
            const std::string agent = run.view().nameOf(id);
            const bool isShown = shown.contains({tick, agent});
            if (!isShown && !ticks.contains(tick))
                continue;
            if (const Answer answer =
                    ask({.agent = agent, .fixes = tick == first || run.view().agentState(id).status == Status::Dead});
                isShown && answer.causes.empty())
                auditor.lies.push_back(fmt::format("a problem is seen in {} at {}, but why has no cause:\n{}", agent,
                                                   tick, toText(answer)));
            if (tick == first) {
                ask({.agent = agent, .state = id.index % 2 == 0 ? "eat" : "task_a", .fixes = false});
                ask({.object = fmt::format("o{}", 3 * id.index)});
            }
        }
    }
}

std::string liesAbout(const Value& scenario, Tick tick, const Question& question,
                      const std::function<void(Answer&)>& spoil) {
    Answer answer = asked(scenario, tick, question);
    spoil(answer);
    Auditor auditor(scenario, tick);
    auditor.audit(answer, question);
    return fmt::format("{}", fmt::join(auditor.lies, "\n"));
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private slots:
    /// REEVE_SCENARIOS asks for more of them, and REEVE_FIRST_SEED for others.
    void nothingFalseIsSaid() {
        std::map<const Pattern*, int> checked;
        int trials = 0;
        const auto property = [&] {
            // One in eight outlasts the day that the explainer looks back over.
            const Tick length = *rc::gen::resize(rc::kNominalSize,
                                                 rc::gen::weightedElement<Tick>({{7, 3000}, {1, ticksPerDay + 2000}}));
            const Value file = *randomScenario(3000).as("scenario");
            RC_PRE(mistakesOf(file).empty());
            const auto ticks = *rc::gen::container<std::vector<Tick>>(
                                    2, rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, length)))
                                    .as("ticks");
            Auditor auditor(file, length);
            askEverything(file, {ticks[0], ticks[1], length}, auditor);
            for (const auto& [kind, count] : auditor.checked)
                checked[kind] += count;
            trials += auditor.trials;
            if (!auditor.lies.empty())
                RC_FAIL(auditor.lies.front());
        };
        const int wanted = qEnvironmentVariableIntValue("REEVE_SCENARIOS");
        const rc::detail::TestParams params{
            .seed = 1 + static_cast<std::uint64_t>(qEnvironmentVariableIntValue("REEVE_FIRST_SEED")),
            .maxSuccess = wanted > 0 ? wanted : usualScenarios};
        const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
        if (!result.is<rc::detail::SuccessResult>())
            rc::detail::printResultMessage(result, std::cerr);
        int facts = 0;
        for (const auto& [kind, count] : checked)
            facts += count;
        qInfo("%d facts of %zu kinds checked, and %d orders, rules and fixes tried", facts, checked.size(), trials);
        QVERIFY(result.is<rc::detail::SuccessResult>());
        QVERIFY(checked.size() >= 40 && trials >= params.maxSuccess);
    }

    void theAuditorCatchesLies() {
        const Value scenario = Sketch("ca..T b...T")
                                   .object("camp", "lumber_camp", "'radius': 4")
                                   .villager("ada")
                                   .villager("bo")
                                   .assign("ada", "camp")
                                   .paint(5, {2, 1}, ',')
                                   .scenario();
        const Question question{.agent = "ada", .fixes = false};
        constexpr Tick tick = 4000;
        QCOMPARE(liesAbout(scenario, tick, question, [](Answer&) {}), "");
        const auto catches = [&](const char* words, const std::function<void(Answer&)>& spoil) {
            return liesAbout(scenario, tick, question, spoil).find(words) != std::string::npos;
        };
        const Fact plain = say::qualities({}, {}, {}, {}, {}, {}, {});
        QVERIFY(
            catches("is false", [&](Answer& answer) { answer.headline = say::usedUp(say::theOnly({"tree"}, plain)); }));
        QVERIFY(catches("is false",
                        [](Answer& answer) { answer.headline = say::idleSince({"ada"}, answer.since - 1, {}, {}); }));
        QVERIFY(catches("is false", [](Answer& answer) {
            answer.causes[0].what =
                say::at(answer.causes[0].tick, say::tookLast(say::thing({"bo"}), {"wood"}, {"tree@4,0"}), {});
        }));
        QVERIFY(catches("later than its effect", [](Answer& answer) { answer.causes[0].tick = tick + 5; }));
        QVERIFY(catches("same without order", [](Answer& answer) { answer.causes[0].order = 1; }));
        QVERIFY(catches("same without /rules", [](Answer& answer) {
            answer.causes.push_back({.kind = Cause::Kind::Rule, .where = "/rules/types/bed/users"});
        }));
    }
};

REEVE_TEST(AuditTest)
#include "audit_test.moc"
