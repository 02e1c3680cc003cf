#include "tests/editor/linked_game.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

class LinkGodotTest : public QObject {
    Q_OBJECT

    static LinkedGame game() {
        return {{qEnvironmentVariable("REEVE_GODOT"), "--headless", "--path", sourcePath("recorders/godot"), "--",
                 "--quit-unlinked"},
                {.kind = "idle", .reason = "no_tree"},
                816,
                "Cy",
                "no tree is near the work spot",
                "Chop the nearest tree",
                "Look for work again"};
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("REEVE_GODOT"))
            QSKIP("./dev godot installs the game, and runs this test");
    }

    void stopsAtABreakpointAndJudgesFixes() { checkBreakpointAndFixes(game()); }
    void hurryingLeavesTheGamesTimersAlone() {
        const Outcome outcome = runProgram(qEnvironmentVariable("REEVE_GODOT").toStdString(),
                                           {"--headless", "--path", sourcePath("recorders/godot").toStdString(),
                                            "--script", sourcePath("tests/godot/pace_test.gd").toStdString()});
        QVERIFY2(outcome.status == 0 && outcome.out.find("timers rang") != std::string::npos,
                 (outcome.out + outcome.err).c_str());
    }

    void takesAnOrder() { checkDraggedOrder(game()); }
    void theWindowOutlivesTheGame() { checkKillingTheGame(game()); }
    void theGameOutlivesTheWindow() { checkKillingTheWindow(game()); }
};

REEVE_TEST(LinkGodotTest)
#include "link_godot_test.moc"
