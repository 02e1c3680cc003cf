#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// The categories allowed at each of these times of day, apart by bars, less `any`, which always is.
std::string allowedAt(const std::string& schedule, const std::vector<std::string>& times,
                      const std::string& blocks = {}) {
    TestRun run = Sketch("a")
                      .with("'clock': {'start': '0:00'}, 'schedules': {'own': [" + blocks + "]}")
                      .villager("ada", "'schedule': " + schedule)
                      .run();
    QStringList all;
    for (const std::string& time : times) {
        const Mind& mind = run.to(parseTimeOfDay(time).value()).sim().mind(run.agent("ada"));
        QStringList names;
        for (const char* name : {"nourishment", "work", "sleep", "free_time", "scared"})
            if (mind.allows(run.sim().rules.categories.find(name)))
                names << name;
        all << (mind.allows(category::any) ? names.join(' ') : "not even any");
    }
    return all.join('|').toStdString();
}

/// A colonist with this morale works for a lumber camp.
Sketch glum(const std::string& morale, const std::string& schedule = "'default'") {
    return Sketch("ca..T s...T")
        .object("camp", "lumber_camp")
        .colonist("ada", "'schedule': " + schedule + ", 'needs': {'morale': " + morale + "}")
        .assign("ada", "camp");
}

} // namespace

class SchedulesTest : public QObject {
    Q_OBJECT

private slots:
    void theDefaultDay() {
        QCOMPARE(allowedAt("'default'", {"05:59", "06:00", "07:59", "08:00", "11:59", "12:00"}),
                 "sleep|nourishment free_time|nourishment free_time|work|work|nourishment free_time");
        QCOMPARE(allowedAt("'default'", {"13:00", "17:59", "18:00", "21:59", "22:00"}),
                 "work|work|nourishment free_time|nourishment free_time|sleep");
    }

    void aBlockMayWrapMidnightAndOtherHoursAllowOnlyAny() {
        QCOMPARE(allowedAt("'own'", {"00:00", "02:59", "03:00", "21:00"},
                           "{'from': '21:00', 'to': '3:00', 'allow': ['work']}"),
                 "work|work||work");
    }

    void equalTimesMeanAllDayAndOverlappingBlocksAddUp() {
        QCOMPARE(allowedAt("'own'", {"04:59", "05:00", "09:30"}, R"({'from': '5:00', 'to': '5:00', 'allow': ['sleep']},
                                                                   {'from': '9:00', 'to': '10:00', 'allow': ['work']})"),
                 "sleep|sleep|work sleep");
    }

    void anyOrNoScheduleAllowsAllButScared() {
        QCOMPARE(allowedAt("'own'", {"01:00"}, "{'from': '1:00', 'to': '2:00', 'allow': ['any']}"),
                 "nourishment work sleep free_time");
        QCOMPARE(allowedAt("null", {"01:00"}), "nourishment work sleep free_time");
    }

    void aWorkerFinishesTheLoadInHandAndComesBackOnTime() {
        // 12:00 is tick 100, and 13:00 is tick 700.
        TestRun run = Sketch("ca..T")
                          .with("'clock': {'start': '11:50'}")
                          .object("camp", "lumber_camp")
                          .villager("ada", "'schedule': 'default'")
                          .assign("ada", "camp")
                          .run(699);
        QCOMPARE(run.endings("ada"), "gather:yield@145");
        QCOMPARE(run.status("ada"), "idle off_schedule");
        QCOMPARE(run.verdicts("ada"), "gather:off_schedule");
        QCOMPARE(timesOf(run.to(710), EventKind::Start), "1 700");
    }

    void notBeingAllowedComesBeforeAFailureAndBeforeHavingNoJob() {
        const Sketch noon = Sketch("ca")
                                .with("'clock': {'start': '11:50'}")
                                .object("camp", "lumber_camp")
                                .villager("ada", "'schedule': 'default'");
        TestRun employed = Sketch(noon).assign("ada", "camp").run(99);
        QCOMPARE(employed.status("ada"), "idle none_exist");
        QCOMPARE(employed.to(100).status("ada"), "idle off_schedule");
        QCOMPARE(employed.verdicts("ada"), "gather:off_schedule");
        QCOMPARE(sinceOf(employed, "ada"), 0);
        TestRun jobless = noon.run(99);
        QCOMPARE(jobless.status("ada"), "idle no_orders");
        QCOMPARE(jobless.to(100).status("ada"), "idle off_schedule");
    }

    void lowMoraleBeginsBelow25() {
        // It falls by 1 in 300 ticks. Her loads are in at 145, 288 and 431.
        TestRun run = glum("26").run(300);
        QCOMPARE(run.verdicts("ada"), "gather:running relax:off_schedule");
        QCOMPARE(timesOf(run.to(440), EventKind::Low), "301");
        QCOMPARE(run.endings("ada"), "gather:yield@431 relax:fail@432");
        QCOMPARE(run.verdicts("ada"), "gather:low_morale relax:none_exist");
    }

    void lowMoraleEndsAt40() {
        // She sits from tick 14, at 20 less 14 ticks' fall; 20 an hour brings her to 40 just over 601 ticks later.
        const TestRun run =
            glum("20").object("stool", "chair").order(0, "'do': 'move', 'id': 'ada', 'to': [1, 1]").run(640);
        QCOMPARE(timesOf(run, EventKind::Low), "0 616");
        QCOMPARE(run.endings("ada"), "relax:yield@626");
        QCOMPARE(run.statesStarted("ada"), "relax gather");
    }

    void lowMoraleAlsoStopsWorkWithNoSchedule() {
        QCOMPARE(glum("20", "null").run(10).verdicts("ada"), "gather:low_morale relax:none_exist");
    }

    void lowMoraleGivesNoFreeTimeAtNight() {
        const TestRun run = glum("20").with("'clock': {'start': '23:00'}").run(10);
        QCOMPARE(run.verdicts("ada"), "gather:off_schedule relax:off_schedule");
        QCOMPARE(run.status("ada"), "idle off_schedule");
    }

    void lowMoraleIsTheReasonWhenNothingElseFails() {
        QCOMPARE(glum("20")
                     .with("'rules': {'needs': {'morale': {'thresholds': [{'at': 1, 'priority': 'lowest'}]}}}")
                     .run(10)
                     .status("ada"),
                 "idle low_morale");
    }
};

REEVE_TEST(SchedulesTest)
#include "schedules_test.moc"
