#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/study/sweep.h"
#include "tests/support/colony.h"
#include "tests/support/ordinary_user.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <csignal>
#include <set>

#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Each writes one output, to the file that is added at its end.
const std::vector<std::string> writers{
    "./reeve test a.reeve.json --junit", "./reeve run a.reeve.json --ticks 900 --trace",
    "./reeve report a.reeve.json --ticks 900 --csv", "./reeve sweep --merge part.csv -o",
    "./reeve sweep a.reeve.json --seeds 2 --ticks 9 --restart -o"};

Value woods(const std::string& more = "'expect': [{'never': 'dead', 'until': 9}]") {
    return scene("ca..TTTT",
                 "'include': ['rules.json'], 'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                 "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],"
                 "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}], " +
                     more);
}

/// A folder with the program, a scenario, its rules and a finished shard.
struct Project {
    QTemporaryDir folder;

    Project() {
        // The build may lie where an ordinary user cannot get.
        QFile::copy(programPath("reeve"), folder.filePath("reeve"));
        write("a.reeve.json", toJson(woods()));
        write("rules.json", R"({"types": {"villager": {"load": 10}}})");
        sh("./reeve sweep a.reeve.json --seeds 2 --ticks 9 -o part.csv");
    }

    std::string path(const std::string& name) const { return folder.path().toStdString() + '/' + name; }
    void write(const std::string& name, const std::string& text) const { QVERIFY(writeAtomically(path(name), text)); }
    std::string read(const std::string& name) const { return readBytes(path(name)).value_or("(none)"); }
    Outcome sh(const std::string& script) const { return runScriptAsOrdinaryUser(folder.path(), script); }
    bool hasDrafts() const { return !QDir(folder.path()).entryList({"*.tmp"}, QDir::Files | QDir::Hidden).isEmpty(); }

    /// Every writer must leave the file as it is, exit with 2, and give the cause.
    void refuses(const std::string& name, const std::string& cause, const std::string& first = {}) const {
        const std::string before = read(name);
        for (const std::string& command : writers) {
            const Outcome outcome = sh(fmt::format("{}{} {}", first, command, name));
            QVERIFY2(outcome.status == 2 && outcome.err.find(cause) != std::string::npos,
                     fmt::format("{} {}: {}", command, name, outcome.err).c_str());
            QCOMPARE(read(name), before);
        }
        QVERIFY(!hasDrafts());
    }
};

} // namespace

class OutputTest : public QObject {
    Q_OBJECT

private slots:
    void noOutputReplacesTheUsersWork() {
        const Project project;
        project.write("other", encodeText("// mine\n" + toJson(woods()), {Encoding::Form::Utf16LittleEndian, true}));
        project.write("typo.reeve.json", "x" + toJson(woods()));
        project.write("level", "<?xml version='1.0'?>\n<map width='1' tilewidth='8'/>");
        project.sh("ln -s rules.json link");
        project.refuses("a.reeve.json", "is not replaced");
        project.refuses("other", "this is a scenario");
        project.refuses("typo.reeve.json", "this is a scenario");
        project.refuses("link", "this is a rule file");
        project.refuses("level", "this is a map");
        QCOMPARE(project.sh("./reeve sweep --merge part.csv -o ./part.csv").status, 2);

        QCOMPARE(project.sh(writers[1] + " game.log && " + writers[1] + " game.log").status, 0);
        QVERIFY(project.sh(writers[0] + " game.log").err.find("this is a recording") != std::string::npos);
    }

    void anOutputReplacesItsLikeThroughALinkAndKeepsItsPermissions() {
        const Project project;
        for (const std::string& command : writers) {
            const Outcome outcome =
                project.sh(fmt::format("rm -f out link; ln -s out link; {0} link >/dev/null && chmod 600 out && "
                                       "{0} link >/dev/null && stat -c '%F %a' link out",
                                       command));
            QCOMPARE(outcome.out, "symbolic link 777\nregular file 600\n");
        }
        QCOMPARE(project.sh("echo first >log; " + writers[3] + " /dev/stdout >>log").status, 0);
        QCOMPARE(project.read("log"), "first\n" + project.read("part.csv"));
    }

    void aReadOnlyFileOrFolderIsRefused() {
        const Project project;
        QCOMPARE(project.sh("id -u; echo old >kept; chmod 444 kept; mkdir -m 555 locked").out == "0\n", false);
        project.refuses("kept", "kept: cannot be written: it is read-only");
        project.refuses("locked/new", "its folder is read-only");
        project.refuses("absent/new", "its folder does not exist");
        project.refuses("locked", "it is a folder");
        // Not even root replaces it.
        QVERIFY(!writeAtomically(project.path("kept"), "new"));
    }

    void aWriteThatFailsGivesItsCauseAndKeepsTheOldFile() {
        const Project project;
        project.write("out", "old");
        project.refuses("out", "out: cannot be written: File too large", "ulimit -f 0; ");
        for (const std::string& command : writers)
            QVERIFY(project.sh(command + " /dev/full").err.ends_with("No space left on device\n"));
        QVERIFY(project.sh("./reeve schema >/dev/full").err.ends_with("No space left on device\n"));
    }

    void aFullDiskKeepsTheOldFileAndASweepsFinishedRows() {
        const Project project;
        const auto onSmallDisk = [&](const std::string& script) {
            project.write("script", "mkdir -p disk && mount -t tmpfs -o size=16k none disk || exit 99\n" + script);
            return project.sh("unshare --map-root-user --mount sh script");
        };
        if (onSmallDisk("true").status != 0)
            QSKIP("this system lets no ordinary user mount a small disk; the test above stands in");
        for (const std::string& command : writers) {
            const Outcome outcome = onSmallDisk("echo old >disk/out; cat /dev/zero >disk/rest 2>/dev/null\n" + command +
                                                " disk/out >/dev/null; echo $?; cat disk/out; ls -A disk");
            QCOMPARE(outcome.out, "2\nold\nout\nrest\n");
            QCOMPARE(outcome.err, "disk/out: cannot be written: No space left on device\n");
        }
        const std::string sweep = "./reeve sweep a.reeve.json --seeds 200 --ticks 9 -o ";
        const Outcome outcome = onSmallDisk(sweep + "disk/out; echo $?; cp disk/out saved; " + sweep + "saved");
        QCOMPARE(outcome.out, "2\n");
        QVERIFY2(outcome.err.find("Wrote 200 runs to saved, which had") != std::string::npos, outcome.err.c_str());
    }

    void aSweepKeepsTheRulesThatItBeganWith() {
        const Project project;
        const Sweep sweep = Sweep::plan(project.read("a.reeve.json"), project.path("a.reeve.json"),
                                        {parseSweepAxis("seed=1..2").value()}, "900")
                                .value();
        Progress progress;
        const CsvRow before = sweep.run(1, progress).value();
        project.write("rules.json", R"({"types": {"villager": {"load": 1}}})");
        QVERIFY(sweep.run(1, progress) == before);
    }

    void aClosedOrFullErrorStreamChangesNothing() {
        const Project project;
        // The order is skipped, which `run` says while its trace is open.
        Value scenario = woods();
        scenario.set("orders", json("[{'do': 'stop', 'agent': 'ada', 'to': 'camp'}]"));
        project.write("a.reeve.json", toJson(scenario));
        const Outcome plain = project.sh(writers[1] + " plain");
        QVERIFY(!plain.err.empty());
        for (const char* redirection : {" 2>&-", " 2>/dev/full"}) {
            const Outcome outcome = project.sh(writers[1] + " out" + redirection);
            QVERIFY(outcome.status == 0 && outcome.out == plain.out);
            QCOMPARE(project.read("out"), project.read("plain"));
            QCOMPARE(project.sh(std::string("./reeve why example:demo --agent ada") + redirection).status, 0);
        }
        QCOMPARE(project.sh("./reeve schema >&-").status, 2);
        QCOMPARE(project.sh("./reeve schema | head -c 1").err, "");
    }

    void usersTextStaysText() {
        QCOMPARE(printable("é\x1b[2J\r\x7f\xc2\x9b\xef\xbf\xbf\xff\xe2\x82 ok\n"),
                 "é\\u001b[2J\\u000d\\u007f\\u009b\\uffff��� ok\n");
        const Project project;
        const std::string named = R"({'name': 'a\uffff\u001b[31m', 'never': 'dead', 'until': 9})";
        project.write("a.reeve.json", toJson(woods("'expect': [" + named + ", " + named + ']')));
        const std::string odd = "\"$(printf 'caf\\351.reeve.json')\"";
        const Outcome text = project.sh("cp a.reeve.json " + odd + "; ./reeve test . a.reeve.json --junit out.xml");
        QVERIFY2(text.status == 0 && text.out == printable(text.out), text.err.c_str());
        std::set<QString> names;
        QXmlStreamReader xml(QByteArray::fromStdString(project.read("out.xml")));
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"testcase")
                names.insert(xml.attributes().value("classname").toString() +
                             xml.attributes().value("name").toString());
        QVERIFY(!xml.hasError());
        QCOMPARE(names.size(), 6U);
        const Value file = parseJson(project.sh("./reeve test --json " + odd).out).value()["files"].items().at(0);
        QCOMPARE(file["file"].text(), "caf�.reeve.json");
        QCOMPARE(file["expectations"].items().at(0)["name"].text(), "a\xef\xbf\xbf\x1b[31m");
    }

    void anInterruptedTestSaysHowFarItGot() {
        const Project project;
        Value endless = woods("'expect': [{'never': 'dead', 'until': 1000000000}]");
        endless.set(
            "rules",
            json("{'states': {'pace': {'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 1, 'success': 'a'}}}}}"));
        endless.set("orders", json("[{'do': 'start', 'agent': 'ada', 'state': 'pace'}]"));
        project.write("b.reeve.json", toJson(endless));
        QProcess reeve;
        reeve.setWorkingDirectory(project.folder.path());
        reeve.start(programPath("reeve"), {"test", "a.reeve.json", "b.reeve.json", "rules.json", "--junit", "out.xml"});
        QVERIFY(reeve.waitForReadyRead());
        QTest::qWait(200);
        kill(static_cast<pid_t>(reeve.processId()), SIGINT);
        QVERIFY(reeve.waitForFinished());
        QCOMPARE(reeve.exitCode(), 130);
        const QByteArray said = reeve.readAllStandardOutput();
        QVERIFY2(said.endsWith("b.reeve.json\n  stopped before its end\n\n1 of 1 expectation held. Stopped with 2 "
                               "files not tested.\n"),
                 said);
        QVERIFY(project.read("out.xml").find(R"(<testsuites errors="2" failures="0" tests="3">)") != std::string::npos);
    }
};

REEVE_TEST(OutputTest)
#include "output_test.moc"
