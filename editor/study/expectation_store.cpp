#include "editor/study/expectation_store.h"

#include "core/base/text.h"
#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/load/builtin_registry.h"
#include "core/recording/expectation_file.h"
#include "core/scenario/validate.h"
#include "core/source/run_source.h"
#include "editor/authoring/given_orders.h"
#include "editor/document/document.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QFileInfo>

namespace reeve::editor {
namespace {

QString mistakeLines(const Diagnostics& mistakes) {
    QStringList messages;
    for (const Diagnostic& mistake : mistakes)
        messages << qt(capitalised(mistake.message));
    return messages.join('\n');
}

class ScenarioExpectations : public ExpectationStore {
public:
    explicit ScenarioExpectations(Workbench& bench) : bench_(bench), document_(*bench.find<Document>()) {}

    Value::Array records() const override { return document_.root()["expect"].items(); }

    void edit(const QString& step, FunctionRef<void(Value&, const JsonPath&)> change) override {
        Content content = document_.content();
        change(content.root, {"expect"});
        if (bench_.mode() == Mode::Simulate)
            bench_.find<GivenOrders>()->edit(step, content);
        else
            document_.commit(step, std::move(content));
    }

    void check(const Value& record, QObject* /*receiver*/, std::function<void(const QString&)> done) const override {
        const KnownIds ids{[&](ParamKind kind, const std::string& id) {
                               return id.find_first_of("@#") != std::string::npos ||
                                      std::ranges::count(names(kind), id) > 0;
                           },
                           [&](ParamKind kind) { return names(kind); }};
        Rules rules = document_.rules();
        Sources sources;
        const Scope scope{rules, sources, {}, &ids};
        checkRecord(record, format::expectation(), scope, "the expectation");
        std::ignore = readExpectation(record, document_.clock(), rules, scope);
        done(mistakeLines(sources.diagnostics()));
    }

    std::vector<std::string> names(ParamKind kind) const override { return document_.names(kind); }
    std::vector<std::string> kindsOfProblem() const override { return problemKinds(document_.rules()); }

    QString timeHelp(bool looksAtSpan) const override {
        return (looksAtSpan ? tr("Without times it looks at the first day. ") : "") +
               tr("A time is a tick, 18:00, or with its day 2 08:00.");
    }

private:
    Workbench& bench_;
    Document& document_;
};

class RecordingExpectations : public ExpectationStore {
public:
    explicit RecordingExpectations(Workbench& bench) : bench_(bench), session_(bench.session()) {}

    Value::Array records() const override {
        const Result<JsonText> file = read();
        return file ? valueAt(file->root(), listIn(file->root())).items() : Value::Array();
    }

    /// Comments and layout are kept, and a file that cannot be read is left as it is.
    void edit(const QString& /*step*/, FunctionRef<void(Value&, const JsonPath&)> change) override {
        const Result<void> written = read().and_then([&](const JsonText& file) {
            Value root = file.root();
            change(root, listIn(root));
            listReasons(root);
            return writeAtomically(path(), file.bytesWith(root));
        });
        if (written)
            bench_.notify(tr("Saved in %1.").arg(QFileInfo(path()).fileName()));
        else
            bench_.showErrors(tr("The expectations could not be changed."), written.error());
    }

    void check(const Value& record, QObject* receiver, std::function<void(const QString&)> done) const override {
        session_.ask(
            receiver, "check expectation",
            [record](RunSource& source, Progress&) {
                return source.file() ? source.file()->checkExpectation(record) : Diagnostics();
            },
            [done = std::move(done)](const Diagnostics& mistakes) { done(mistakeLines(mistakes)); });
    }

    std::vector<std::string> names(ParamKind kind) const override {
        std::vector<std::string> found;
        if (kind == ParamKind::Agent && session_.selectedAgent())
            found.push_back(session_.selection());
        for (const auto& [type, look] : session_.info().looks.types)
            if (kind != ParamKind::Agent && look.agent)
                found.push_back(type);
        return found;
    }

    std::vector<std::string> kindsOfProblem() const override {
        std::vector<std::string> kinds = builtinRegistry()->problems;
        kinds.insert(kinds.begin(), "any");
        for (const auto& [reason, label] : session_.info().reasons)
            if (std::ranges::count(kinds, reason) == 0)
                kinds.push_back(reason);
        return kinds;
    }

    QString timeHelp(bool looksAtSpan) const override {
        return (looksAtSpan ? tr("Without times it looks at the whole recording. ") : "") +
               (session_.info().clock.kind == Clock::Kind::Ticks ? tr("A time is a tick.")
                                                                 : tr("A time is a tick, or such as 15:49."));
    }

private:
    static JsonPath listIn(const Value& root) { return root.isArray() ? JsonPath() : JsonPath{"expect"}; }

    std::filesystem::path path() const { return expectationFileFor(QFileInfo(bench_.file()).filesystemFilePath()); }

    Result<JsonText> read() const {
        if (std::error_code unknown; !std::filesystem::exists(path(), unknown))
            return JsonText::parse("{\n  \"expect\": []\n}\n");
        return readBytes(path())
            .and_then([&](std::string bytes) { return JsonText::parse(std::move(bytes), pathText(path())); })
            .and_then([&](JsonText file) -> Result<JsonText> {
                const Value& root = file.root();
                if (!root.isArray() && (!root.isObject() || (root.has("expect") && !root["expect"].isArray())))
                    return errorIn(pathText(path()),
                                   R"(this must hold a list, or an object with a list under "expect")");
                return file;
            });
    }

    /// Once the game is mended its reason is in no line, and would be taken for a misspelling unless the file lists it.
    static void listReasons(Value& root) {
        if (!root.isObject() || (root.has("reasons") && !root["reasons"].isArray()))
            return;
        for (const Value& record : Value::Array(root["expect"].items()))
            if (const Value& kind = record["no_problem"];
                kind.isString() && kind.text() != "any" &&
                std::ranges::count(builtinRegistry()->problems, kind.text()) == 0 &&
                std::ranges::count(root["reasons"].items(), kind) == 0)
                insertAt(root, {"reasons"}, kind.text());
    }

    Workbench& bench_;
    Session& session_;
};

} // namespace

std::unique_ptr<ExpectationStore> scenarioExpectations(Workbench& bench) {
    return std::make_unique<ScenarioExpectations>(bench);
}

std::unique_ptr<ExpectationStore> recordingExpectations(Workbench& bench) {
    return std::make_unique<RecordingExpectations>(bench);
}

} // namespace reeve::editor
