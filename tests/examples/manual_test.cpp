#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/scenario/reader.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace reeve;

namespace {

struct Sample {
    QString language;
    QString text;

    Value json() const {
        const Result<Value> value = parseJson(text.toStdString(), "sample");
        if (!value)
            throw std::runtime_error(describe(value.error()));
        return *value;
    }
};

std::vector<Sample> samplesOf(const QString& page) {
    const QStringList parts =
        QString::fromStdString(readText(test::sourcePath(page).toStdString()).value()).split("```");
    std::vector<Sample> samples;
    for (qsizetype i = 1; i < parts.size(); i += 2)
        samples.push_back({parts[i].section('\n', 0, 0), parts[i].section('\n', 1)});
    return samples;
}

/// Runs the command on a sample's first line. Empty if it prints each of the others.
QString linesNotPrinted(const Sample& sample, const QString& scenario = {}) {
    std::vector<std::string> arguments;
    for (const QString& word : sample.text.section('\n', 0, 0).split(' ').mid(2))
        arguments.push_back((word.startsWith("examples/")   ? test::sourcePath(word)
                             : word.endsWith(".reeve.json") ? scenario
                                                            : word)
                                .toStdString());
    const test::Outcome outcome = test::runReeve(arguments);
    const QString printed = QString::fromStdString(outcome.out + outcome.err);
    QStringList missing = sample.text.split('\n', Qt::SkipEmptyParts).mid(1);
    missing.removeIf([&](const QString& line) { return printed.contains(line); });
    return missing.isEmpty() ? QString() : missing.join('\n') + "\nis not in\n" + printed;
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void everySampleOfRulesLoads() {
        for (const char* page : {"docs/rules.md", "docs/work.md"}) {
            Value rules = Value::object();
            std::vector<Sample> samples = samplesOf(page);
            std::erase_if(samples, [](const Sample& sample) { return sample.language != "json"; });
            QVERIFY(samples.size() >= 8);
            for (const Sample& sample : samples) {
                Value scenario = sample.json();
                if (!scenario.has("map")) {
                    rules = mergeRules(rules, scenario);
                    scenario = test::scene(".", "").set("rules", rules);
                }
                QCOMPARE(test::mistakesOf(scenario), "");
            }
        }
    }

    void theFisherSmokesFishAndEatsIt() {
        const test::TestRun run(samplesOf("docs/rules.md").back().json(), ticksPerDay);
        const auto account = [&](const char* good) {
            return run.sim().world().ledger[run.sim().rules.goods.find(good).index];
        };
        // A round takes an hour, and she refills it within a trip to the shoals: under 400 ticks.
        QVERIFY(account("kipper").made >= 4 * (ticksPerDay / 1000) && account("kipper").made < 4L * 24);
        // She wants a meal after 6 h 15 min, and drops her work for one after 12 h 30 min.
        QVERIFY(account("kipper").used >= 1 && account("kipper").used <= 3);
    }

    /// This scenario was written from the manual alone, so it must go on running as it stands.
    void aHarbourWrittenFromTheManualRuns() {
        const std::string text =
            readText(test::sourcePath("tests/examples/data/harbour.reeve.json").toStdString()).value();
        const test::TestRun run(parseJson(text).value(), ticksPerDay);
        const auto account = [&](const char* good) {
            return run.sim().world().ledger[run.sim().rules.goods.find(good).index];
        };
        // A round turns 3 herring and a wood into 3 smoked herring.
        QVERIFY(account("wood").used >= 12);
        QCOMPARE(account("herring").used, 3 * account("wood").used);
        QCOMPARE(account("smoked_herring").made, 3 * account("wood").used);
        // Only Finn eats, so the smokehouse fills up, and then the shed.
        QVERIFY(account("smoked_herring").used >= 1);
        QCOMPARE(run.status("sal"), "idle destination_full");
        QCOMPARE(run.has("shed", "herring"), 30);
    }

    void theCommandsOfTheFirstPagesPrintWhatIsShown() {
        for (const char* page : {"README.md", "docs/tutorial.md", "docs/balancing.md"}) {
            std::vector<Sample> samples = samplesOf(page);
            std::erase_if(samples, [](const Sample& sample) { return sample.language != "console"; });
            QVERIFY(!samples.empty());
            for (const Sample& sample : samples)
                QCOMPARE(linesNotPrinted(sample), "");
        }
    }

    void theSampleScenarioAndRecordingAreAnswered() {
        QCOMPARE(test::TestRun(samplesOf("docs/files.md").front().json(), 1500).status("ada"), "idle unreachable");
        const QTemporaryDir folder;
        const std::string file = folder.filePath("game.trace.jsonl").toStdString();
        QVERIFY(writeAtomically(file, samplesOf("docs/recordings.md").at(1).text.toStdString()));
        QVERIFY(test::runReeve({"why", file, "--agent", "ada"}).out.find("her axe broke") != std::string::npos);
    }

    void everyLinkLeadsToAFile() {
        static const QRegularExpression link(R"(\]\(([^):#]+)[)#])");
        QFileInfoList pages = QDir(test::sourcePath("docs")).entryInfoList({"*.md"});
        pages << QFileInfo(test::sourcePath("README.md"));
        QStringList broken;
        int links = 0;
        for (const QFileInfo& page : pages) {
            const QString text = QString::fromStdString(readText(page.filePath().toStdString()).value());
            for (const QRegularExpressionMatch& match : link.globalMatch(text)) {
                ++links;
                if (!page.dir().exists(match.captured(1)))
                    broken << page.fileName() + ": " + match.captured(1);
            }
        }
        QVERIFY(links > 0);
        QCOMPARE(broken.join('\n'), "");
    }

    /// Saves each sample as the reader is told to, and runs each command.
    void theTutorialGoesAsItSays() {
        const QTemporaryDir folder;
        const QString scenario = folder.filePath("wash.reeve.json");
        Value rules = Value::object();
        int commands = 0;
        for (const Sample& sample : samplesOf("docs/rules-tutorial.md")) {
            if (sample.language == "json" && sample.json().has("map")) {
                QVERIFY(writeAtomically(scenario.toStdString(), sample.text.toStdString()));
            } else if (sample.language == "json") {
                rules = mergeRules(rules, sample.json());
                QVERIFY(writeAtomically(folder.filePath("hygiene.json").toStdString(), toJson(rules)));
            } else {
                QCOMPARE(linesNotPrinted(sample, scenario), "");
                ++commands;
            }
        }
        QCOMPARE(commands, 6);
    }
};

REEVE_TEST(ManualTest)
#include "manual_test.moc"
