#include "core/base/json.h"
#include "core/explain/sim_run.h"
#include "core/problems/loops.h"
#include "core/wording/causes.h"
#include "core/wording/colony.h"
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
                if (file["rules"].has("work"))
                    ask({.agent = agent, .state = id.index % 2 == 0 ? "craft" : "haul", .fixes = id.index == 0});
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
        int ofWork = 0;
        for (const Checks& some : {ruleRefusalChecks(), taskChecks(), trafficChecks(), colonyCauseChecks()})
            for (const auto& [kind, check] : some) {
                ofWork += checked.contains(kind) ? 1 : 0;
                if (wanted > 0 && !checked.contains(kind))
                    qInfo("never said: %s", std::string(kind->text).c_str());
            }
        qInfo("%d of those kinds are about work, stores, locks and traffic", ofWork);
        QVERIFY(result.is<rc::detail::SuccessResult>());
        QVERIFY(ofWork >= std::min(params.maxSuccess, 50) / 2);
        QVERIFY(checked.size() >= 40 && trials >= params.maxSuccess);
    }

    /// What random scenarios seldom bring about.
    void rareThingsAreToldTruly() {
        const std::string rules = "'rules': {'types': {'gate': {'blocks': false},"
                                  "'wall_site': {'extends': 'building_site', 'blocks': false, 'recipe': {'ticks': 20, "
                                  "'becomes_tile': 'wall'}}},"
                                  "'work': {'felling': {'at': 'lumber_camp'}}},"
                                  "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a', 'work': {'felling': 1}},"
                                  "{'id': 'bo', 'type': 'villager', 'at': '@b'}],";
        const auto says = [&](const std::string& gap, const std::string& order, const Pattern& kind) {
            const Value file =
                scene("a.g.b..T ####.c..", rules +
                                               "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'},"
                                               "{'id': 'gap', 'at': '@g', " +
                                               gap + "}], 'orders': [{" + order + "}]");
            Auditor auditor(file, 900);
            askEverything(file, {30, 900}, auditor);
            return auditor.checked.contains(&kind) ? fmt::format("{}", fmt::join(auditor.lies, "\n"))
                                                   : "it is not said";
        };
        const std::string lock = "'do': 'set', 'object': 'gap', 'locked': true";
        QCOMPARE(says("'type': 'gate'", lock, say::wasLocked), "");
        QCOMPARE(says("'type': 'gate', 'locked': true, 'owner': 'ada'", "'do': 'set', 'object': 'gap', 'owner': null",
                      say::disowned),
                 "");
        QCOMPARE(says("'type': 'gate'", "'do': 'set', 'object': 'camp', 'owner': 'bo'", say::givenTo), "");
        QCOMPARE(says("'type': 'gate'", "'do': 'set', 'agent': 'ada', 'work': {'felling': 0}", say::noWorkLeft), "");
        QCOMPARE(says("'type': 'wall_site'", "'do': 'assign', 'agent': 'ada', 'to': 'gap'", say::shutItselfIn), "");
        QCOMPARE(says("'type': 'wall_site'", "'do': 'assign', 'agent': 'bo', 'to': 'gap'", say::finishedSite), "");
    }

    void aWorkerWhoKeepsRestartingHoldsUpNobody() {
        const Value file =
            scene("a.p.b.c..T ..........",
                  "'rules': {'types': {'post': {'job': {'state': 'glance'}}},"
                  "'states': {'glance': {'start': 'look', 'nodes': {'look': {'do': 'find', 'type': 'tree'}}}},"
                  "'work': {'watching': {'at': 'post', 'crew': 1}, 'felling': {'at': 'lumber_camp'}}},"
                  "'objects': [{'type': 'post', 'at': '@p', 'id': 'post'}, {'type': 'lumber_camp', 'at': '@c', 'id': "
                  "'camp'}],"
                  "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a', 'work': {'watching': 1}},"
                  "{'id': 'bo', 'type': 'villager', 'at': '@b', 'work': {'watching': 1, 'felling': 2}}]");
        QVERIFY(TestRun(file, 100).statesStarted("bo").starts_with("gather"));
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
        for (const Fact& lie :
             {say::everyWayLocked(say::thing({"camp"})), say::ownedBy(say::thing({"camp"}), say::others()),
              say::taskTaken(say::thing({"camp"}), {}), say::refusesGood({"camp"}, {"wood"}),
              say::keepsReserve({"camp"}, 3, {"wood"}), say::waitsItsTurn({1, 0}, {"ada"}, {"bo"}),
              say::isAtTask({"bo"}, {"camp"}), say::hasBeenLocked({"camp"}, {"ada"})})
            QVERIFY(catches("is false", [&](Answer& answer) { answer.headline = lie; }));
        QVERIFY(catches("later than its effect", [](Answer& answer) { answer.causes[0].tick = tick + 5; }));
        QVERIFY(catches("same without order", [](Answer& answer) { answer.causes[0].order = 1; }));
        QVERIFY(catches("same without /rules", [](Answer& answer) {
            answer.causes.push_back({.kind = Cause::Kind::Rule, .where = "/rules/types/bed/users"});
        }));
    }
};

REEVE_TEST(AuditTest)
#include "audit_test.moc"
