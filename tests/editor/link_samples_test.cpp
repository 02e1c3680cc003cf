#include "tests/editor/linked_game.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using namespace reeve::test;

/// The C++ and C# samples, each over the standard streams and over TCP.
class LinkSamplesTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    LinkedGame sample() const {
        QFETCH_GLOBAL(const bool, isCpp);
        QFETCH_GLOBAL(const QString, way);
        if (isCpp)
            return {{folder_.filePath("mine"), way},
                    {.kind = "idle", .agent = "olek", .reason = "off_schedule"},
                    235,
                    "nia",
                    "there is no pickaxe on the rack",
                    "put the pickaxe back",
                    "to the rack"};
        // Her ninth failure after the first tick, by when both tables are held for good.
        return {{"mono", folder_.filePath("Tavern.exe"), way},
                {.kind = "failure", .agent = "Zoë", .reason = "no_table", .fromHit = 9},
                439,
                "Zoë",
                "the tables are held",
                "clear the",
                "look for a table again"};
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("isCpp");
        QTest::addColumn<QString>("way");
        for (const char* way : {"--link", "--tcp"})
            for (const bool isCpp : {true, false})
                QTest::addRow("%s %s", isCpp ? "C++" : "C#", way) << isCpp << QString(way);
    }

    void initTestCase() {
        const auto source = [](const char* name) { return sourcePath(QString("recorders/") + name).toStdString(); };
        const std::string folder = folder_.path().toStdString();
        QCOMPARE(runProgram("c++", {"-std=c++17", source("cpp/mine.cpp"), "-o", folder + "/mine"}).status, 0);
        QCOMPARE(runProgram("mcs", {source("csharp/Tavern.cs"), source("csharp/ReeveRecorder.cs"),
                                    "-out:" + folder + "/Tavern.exe"})
                     .status,
                 0);
    }

    void stopsAtABreakpointAndJudgesFixes() { checkBreakpointAndFixes(sample()); }
    void takesAnOrder() { checkDraggedOrder(sample()); }
    void theWindowOutlivesTheGame() { checkKillingTheGame(sample()); }
    void theGameOutlivesTheWindow() { checkKillingTheWindow(sample()); }
};

REEVE_TEST(LinkSamplesTest)
#include "link_samples_test.moc"
