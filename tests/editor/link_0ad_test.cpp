#include "tests/editor/linked_game.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

class LinkZeroAdTest : public QObject {
    Q_OBJECT

    static LinkedGame game() {
        return {{sourcePath("recorders/0ad/reeve-0ad"), "replay", sourcePath("recorders/0ad/hunter.commands.txt")},
                {.kind = "idle", .reason = "no_prey"},
                264,
                "cavalry_159",
                "64 m",
                "deer",
                "Stop",
                true,
                {-1, 3}};
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("REEVE_0AD"))
            QSKIP("./dev 0ad installs the game, and runs this test");
    }

    void stopsAtABreakpointAndJudgesFixes() { checkBreakpointAndFixes(game()); }
    void takesAnOrder() { checkDraggedOrder(game()); }
    void theWindowOutlivesTheGame() { checkKillingTheGame(game()); }
    void theGameOutlivesTheWindow() { checkKillingTheWindow(game()); }
};

REEVE_TEST(LinkZeroAdTest)
#include "link_0ad_test.moc"
