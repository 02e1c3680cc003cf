#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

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
