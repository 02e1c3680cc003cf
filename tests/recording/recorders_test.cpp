#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string source(const char* name) {
    return sourcePath(QString("recorders/") + name).toStdString();
}

bool has(const char* program) {
    return !QStandardPaths::findExecutable(program).isEmpty();
}

/// Null if anything is said about the recording's lines, other than that a game has events of its own.
Value ask(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = runReeve(arguments);
    const bool isClean = outcome.err.empty() || (std::ranges::count(outcome.err, '\n') == 1 &&
                                                 outcome.err.find("unknown events") != std::string::npos);
    return outcome.status == 0 && isClean ? parseJson(outcome.out).value() : Value();
}

/// Stands in for the window, on a game's standard streams.
class Peer {
public:
    explicit Peer(const QStringList& command) { game_.start("env", QStringList("REEVE_STDIO=1") + command); }

    /// The recording since its last header.
    const std::string& lines() const { return lines_; }
    int headers() const { return headers_; }

    void write(const std::string& bytes) { game_.write(QByteArray::fromStdString(bytes)); }

    /// `keys` begins with a comma. Null if no reply comes.
    Value ask(const std::string& request, const std::string& keys = "") {
        write("{\"request\":\"" + request + "\",\"id\":" + std::to_string(++id_) + keys + "}\n");
        while (game_.canReadLine() || game_.waitForReadyRead(20'000)) {
            if (!game_.canReadLine())
                continue;
            const std::string line = game_.readLine().toStdString();
            if (line.starts_with(R"({"reply":)" + std::to_string(id_) + ','))
                return parseJson(line).value();
            if (line.find(R"("event":"header")") != std::string::npos) {
                lines_.clear();
                ++headers_;
            }
            lines_ += line;
        }
        return {};
    }

    double runTo(int tick) { return ask("run", R"(,"speed":0,"until":)" + std::to_string(tick))["tick"].number(); }
    Value order(const std::string& order) { return ask("order", R"(,"order":)" + order); }

    /// What the game says once it has lost the link, if it then ends well.
    std::string leave() {
        game_.closeWriteChannel();
        const bool well =
            game_.waitForFinished() && game_.exitStatus() == QProcess::NormalExit && game_.exitCode() == 0;
        return well ? game_.readAllStandardError().toStdString() : "";
    }

private:
    QProcess game_;
    std::string lines_;
    int id_ = 0;
    int headers_ = 0;
};

struct Sample {
    QStringList command;
    std::string idleAgent;
    std::string useless;
    std::string fix;
    std::string withBadTarget;
    std::string lastWords;
};

void checkLink(const Sample& sample) {
    Peer peer(sample.command);
    QCOMPARE(peer.runTo(600), 600);
    const std::string original = peer.lines();
    QVERIFY(parseJson(original.substr(0, original.find('\n'))).value()["link"]["version"].number() == 1);

    // Nothing that is refused, malformed or too long leaves a trace.
    peer.write("junk\n{\"id\":\n" + std::string(60'000, '[') + '\n' + std::string(200'000, ' ') +
               R"({"request":"restart","id":0})" + '\n');
    QVERIFY(!peer.ask("dance")["error"].text().empty());
    QVERIFY(!peer.order(R"({"do":"dance"})")["error"].text().empty());
    QVERIFY(!peer.order("{\"do\":\"go_to\",\"agent\":\"" + sample.idleAgent + "\"}")["error"].text().empty());
    QVERIFY(peer.order(sample.withBadTarget)["error"].text().find("é😀") != std::string::npos);
    QVERIFY(peer.ask("options", ",\"agent\":\"" + sample.idleAgent + '"')["orders"].items().size() >= 2);
    QCOMPARE(peer.lines(), original);

    for (const std::string& order : {sample.useless, sample.fix}) {
        QCOMPARE(peer.ask("restart")["tick"].number(), 0);
        for (int tick = 1; tick <= 600; ++tick)
            QCOMPARE(peer.runTo(tick), tick);
        QCOMPARE(peer.lines(), original);
        QVERIFY(peer.order(order)["error"].text().empty());
        QVERIFY(peer.lines().substr(original.size()).starts_with(R"({"tick":600,"event":"order")"));
        QCOMPARE(peer.runTo(1200), 1200);
        QCOMPARE(peer.lines().find(R"("result":"fail")", original.size()) == std::string::npos, order == sample.fix);
    }
    QCOMPARE(peer.leave(), sample.lastWords);
}

} // namespace

class RecordersTest : public QObject {
    Q_OBJECT

private slots:
    void whyFindsWhoKeptThePickaxe() {
        if (!has("c++"))
            QSKIP("there is no c++ on the path to build the sample with");
        const Outcome built = runProgram("c++", {"-std=c++17", "-Wall", "-Wextra", "-Wconversion", "-Wshadow",
                                                 "-Werror", source("cpp/mine.cpp"), "-o", file("mine")});
        QVERIFY2(built.status == 0, built.err.c_str());
        const std::string trace = file("mine.trace.jsonl");
        QCOMPARE(runProgram(file("mine"), {trace}).status, 0);
        QCOMPARE(runProgram(file("mine"), {file("no/such/folder")}).status, 1);

        const Value why = ask({"why", trace, "--agent", "nia", "--at", "600"});
        QCOMPARE(why["status"].text(), "idle");
        QCOMPARE(why["reason"].text(), "no_tool");
        QVERIFY(why["text"].text().ends_with("there is no pickaxe on the rack."));
        const Value& root = why["causes"].items().back();
        QCOMPARE(root["kind"].text(), "took_last");
        QCOMPARE(root["agent"].text(), "olek");
        QCOMPARE(root["object"].text(), "rack");

        const Value report = ask({"report", trace});
        QCOMPARE(report["problems"].items().size(), 1U);
        QCOMPARE(report["problems"].items()[0]["kind"].text(), "no_tool");
        QVERIFY(report["idle"]["no_tool"].number() > 2500);
    }

    void theMineIsDrivenOverItsStreams() {
        if (!has("c++"))
            QSKIP("there is no c++ on the path to build the sample with");
        QVERIFY(QFile::exists(file("mine").c_str()) ||
                runProgram("c++", {"-std=c++17", source("cpp/mine.cpp"), "-o", file("mine")}).status == 0);
        checkLink({{file("mine").c_str(), "--link"},
                   "nia",
                   R"({"do":"fetch","agent":"nia","target":"rack"})",
                   R"({"do":"return_tool","agent":"olek"})",
                   R"({"do":"fetch","agent":"nia","target":"\u00e9\ud83d\ude00"})",
                   "the mine closed at tick 3000\n"});
    }

    void whyFindsWhoHoldsTheTables() {
        if (!has("mcs") || !has("mono"))
            QSKIP("the C# sample needs Debian's mono-mcs, which is not installed");
        const Outcome built = runProgram("mcs", {"-langversion:6", "-warnaserror", source("csharp/Tavern.cs"),
                                                 source("csharp/ReeveRecorder.cs"), "-out:" + file("Tavern.exe")});
        QVERIFY2(built.status == 0, (built.out + built.err).c_str());
        const std::string trace = file("tavern.log");
        // A locale that writes a decimal comma.
        QCOMPARE(runProgram("env", {"LC_ALL=de_DE.UTF-8", "mono", file("Tavern.exe"), trace}).status, 0);
        QCOMPARE(runProgram("mono", {file("Tavern.exe"), file("no/such/folder")}).status, 1);

        const Value why = ask({"why", trace, "--agent", "Zoë", "--at", "900"});
        QCOMPARE(why["status"].text(), "idle");
        QCOMPARE(why["reason"].text(), "no_table");
        QVERIFY(why["text"].text().find("Bram") != std::string::npos &&
                why["text"].text().find("Ines") != std::string::npos);
        QCOMPARE(why["candidates"].items().size(), 2U);
        QCOMPARE(why["queue"].items().at(0)["verdict"].text(), "no_table");
        QCOMPARE(runReeve({"why", trace, "--agent", "Bram", "--at", "900"}).status, 2);
    }

    void theTavernIsDrivenOverItsStreams() {
        if (!has("mcs") || !has("mono"))
            QSKIP("the C# sample needs Debian's mono-mcs, which is not installed");
        const std::string program = file("Linked.exe");
        QCOMPARE(runProgram("mcs", {source("csharp/Tavern.cs"), source("csharp/ReeveRecorder.cs"), "-out:" + program})
                     .status,
                 0);
        checkLink({{"LC_ALL=de_DE.UTF-8", "mono", program.c_str(), "--link"},
                   "Zoë",
                   R"({"do":"look_again","agent":"Zoë"})",
                   R"({"do":"clear_table","agent":"Zoë","target":"fire table"})",
                   R"({"do":"clear_table","agent":"Zoë","target":"\u00e9\ud83d\ude00"})",
                   "the tavern closed at tick 2400\n"});
    }

    void aGameThatOnlyRecordsKeepsItsOwnNames() {
        if (!has("c++"))
            QSKIP("there is no c++ on the path to build the sample with");
        QVERIFY(writeAtomically(file("names.cpp"), R"(#include "reeve_recorder.h"
            using namespace reeve;
            int link, pause, bind, read, socket, poll, signal;
            struct Link {};
            struct Order {};
            Link chain;
            Order order;
            struct Point { int x, y; };
            void write(Point);
            struct Own : Recorder {
                void place(Point at) { write(at); }
            };)"));
        const Outcome built =
            runProgram("c++", {"-std=c++17", "-fsyntax-only", "-I", source("cpp"), file("names.cpp")});
        QVERIFY2(built.status == 0, built.err.c_str());
    }

    void aHeaderLeavesAtOnceAndARestartLeavesOutTheOldWorld() {
        if (!has("c++"))
            QSKIP("there is no c++ on the path to build the sample with");
        QVERIFY(writeAtomically(file("slow.cpp"), R"(#define REEVE_LINK
            #include "reeve_recorder.h"
            int main(int count, char**) {
                reeve::Recorder recorder;
                reeve::Link live(recorder);
                live.onRestart([&] { recorder.event("teardown"); recorder.header(10); });
                live.connect();
                recorder.header(10);
                if (count > 1)
                    _exit(0);
                while (live.linked())
                    live.playFrame([] {});
            })"));
        QCOMPARE(runProgram("c++", {"-std=c++17", "-I", source("cpp"), file("slow.cpp"), "-o", file("slow")}).status,
                 0);
        QVERIFY(runProgram("env", {"REEVE_STDIO=1", file("slow"), "loads"}).out.find("header") != std::string::npos);
        Peer peer({file("slow").c_str()});
        QVERIFY(peer.ask("restart").has("tick"));
        QCOMPARE(peer.headers(), 2);
        QCOMPARE(std::ranges::count(peer.lines(), '\n'), 1);
    }

    void aCharIsALetter() {
        if (!has("c++"))
            QSKIP("there is no c++ on the path to build the sample with");
        QVERIFY(writeAtomically(file("letter.cpp"), R"(#include "reeve_recorder.h"
            int main(int, char** argv) {
                reeve::Recorder(argv[1]).event("e").set("grade", 'A').set("byte", static_cast<unsigned char>(65));
            })"));
        QCOMPARE(
            runProgram("c++", {"-std=c++17", "-I", source("cpp"), file("letter.cpp"), "-o", file("letter")}).status, 0);
        QCOMPARE(runProgram(file("letter"), {file("letter.log")}).status, 0);
        QCOMPARE(readText(file("letter.log")).value(), "{\"tick\":0,\"event\":\"e\",\"grade\":\"A\",\"byte\":65}\n");
    }

    void aGenericDictionaryIsAnObjectAndABadPathIsAnError() {
        if (!has("mcs") || !has("mono"))
            QSKIP("the C# sample needs Debian's mono-mcs, which is not installed");
        // Like Godot 4's dictionary, an ExpandoObject is no IDictionary. The struct stands in for Godot's own.
        QVERIFY(writeAtomically(file("Bag.cs"), R"(
            namespace Godot { public struct Variant { public object Obj { get; set; } } }
            class Console {} class Environment {} class Monitor {} class Socket {} class Stream {} class Thread {}
            class Bag {
                static int Main(string[] paths) {
                    System.Collections.Generic.IDictionary<string, object> bag = new System.Dynamic.ExpandoObject();
                    bag["far"] = new Godot.Variant { Obj = 3 };
                    using (var recorder = new Reeve.Recorder(paths[0]))
                        recorder.Search("ada", bag, "empty", new System.Dynamic.ExpandoObject());
                    foreach (string path in new[] { "", null, "a\0b" })
                        using (var recorder = new Reeve.Recorder(path)) {
                            recorder.Idle("ada", "bored");
                            if (recorder.Error == null)
                                return 1;
                        }
                    return 0;
                }
            })"));
        const Outcome built = runProgram("mcs", {"-langversion:6", "-warnaserror", file("Bag.cs"),
                                                 source("csharp/ReeveRecorder.cs"), "-out:" + file("Bag.exe")});
        QVERIFY2(built.status == 0, (built.out + built.err).c_str());
        QCOMPARE(runProgram("mono", {file("Bag.exe"), file("bag.log")}).status, 0);
        QCOMPARE(readText(file("bag.log")).value(),
                 "{\"tick\":0,\"event\":\"search\",\"agent\":\"ada\",\"refused\":{\"far\":3},\"empty\":{}}\n");
    }

private:
    std::string file(const char* name) const { return folder_.filePath(name).toStdString(); }

    QTemporaryDir folder_;
};

REEVE_TEST(RecordersTest)
#include "recorders_test.moc"
