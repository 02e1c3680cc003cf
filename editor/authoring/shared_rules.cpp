#include "editor/authoring/shared_rules.h"

#include "core/base/json.h"
#include "core/edit/definitions.h"
#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/import/import.h"
#include "editor/authoring/param_form.h"
#include "editor/document/document.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QDir>
#include <QFileDialog>
#include <QMainWindow>
#include <QSettings>

namespace reeve::editor {
namespace {

constexpr const char* recentRuleFiles = "recent_rule_files";

bool hasFile(const Document& document) {
    return !document.path().isEmpty() && !isExample(document.path());
}

void remember(const QString& file) {
    constexpr int mostRemembered = 4;
    QSettings settings;
    QStringList files =
        QStringList{QFileInfo(file).absoluteFilePath()} + settings.value(recentRuleFiles).toStringList();
    files.removeDuplicates();
    settings.setValue(recentRuleFiles, QStringList(files.mid(0, mostRemembered)));
}

bool isIncluded(const Document& document, const QString& file) {
    return std::ranges::any_of(document.includedFiles(), [&](const std::string& each) {
        return QFileInfo(qt(each)).absoluteFilePath() == QFileInfo(file).absoluteFilePath();
    });
}

void addInclude(Value& root, const std::string& file) {
    Value::Array files = itemsOf(root["include"]);
    files.emplace_back(file);
    setAt(root, {"include"}, files);
}

/// A value as it stands in a text, moved to the left margin.
std::string textOf(const std::string& text, const Value& value) {
    const std::size_t begin = value.begin - 1;
    const std::size_t line = text.rfind('\n', begin) + 1;
    const QString margin = '\n' + qt(text.substr(line, text.find_first_not_of(" \t", line) - line));
    return qt(text.substr(begin, value.end - value.begin)).replace(margin, "\n").toStdString() + '\n';
}

} // namespace

std::string pathFromScenario(const Document& document, const QString& file) {
    const QString whole = QFileInfo(file).absoluteFilePath();
    return (hasFile(document) ? QFileInfo(document.path()).absoluteDir().relativeFilePath(whole) : whole).toStdString();
}

QList<QStringList> ruleFileChoices(const Document& document) {
    QList<QStringList> choices(1);
    for (const std::string& file : document.isOpen() ? document.includedFiles() : std::vector<std::string>())
        choices.front() << QFileInfo(qt(file)).absoluteFilePath();
    for (const QString& file : QSettings().value(recentRuleFiles).toStringList())
        if (QFileInfo::exists(file) && !choices.contains(QStringList{file}))
            choices << QStringList{file};
    choices.removeAll(QStringList());
    return choices;
}

QString ruleFilesText(const QStringList& files) {
    return QFileInfo(files.front()).fileName() + (files.size() > 1 ? tr(" and %1 more").arg(files.size() - 1) : "");
}

Value includeOf(const QStringList& files) {
    Value list = Value::array();
    for (const QString& file : files)
        list.push(file.toStdString());
    return list;
}

QString askRuleFile(QWidget* parent, const Document& document) {
    QString file = QFileDialog::getOpenFileName(parent, tr("Choose a rule file"),
                                                hasFile(document) ? QFileInfo(document.path()).path() : QString(),
                                                tr("Rule files (*.json)"));
    if (!file.isEmpty() && kindOfFile(QFileInfo(file).filesystemFilePath()) == FileKind::Json)
        remember(file);
    return file;
}

Result<void> moveRulesTo(Document& document, const QString& file) {
    if (document.root()["rules"].members().empty())
        return errorIn({}, "This scenario has no rules of its own yet.");
    const auto move = [&](Value& root) {
        // A type's schedule goes with it, or no other scenario could use the type.
        for (const TypeDef& type : document.rules().types) {
            if (const Member* own = type.schedule
                                        ? findNamed(root["schedules"], document.rules().schedules[type.schedule].name)
                                        : nullptr) {
                const Member schedule = *own;
                setAt(root, {"rules", "schedules", schedule.key}, schedule.value);
                removeAt(root, {"schedules", schedule.key});
            }
        }
    };
    const Result<JsonText> written = JsonText::parse(document.content().text());
    if (!written)
        return tl::unexpected(written.error());
    Value moved = written->root();
    move(moved);
    followLinkedFiles(moved, utf8Path(hasFile(document) ? document.path().toStdString() : ""),
                      utf8Path(file.toStdString()));
    const std::string text = written->textWith(moved);
    std::vector<std::filesystem::path> inUse = utf8Paths(document.includedFiles());
    inUse.push_back(QFileInfo(document.path()).filesystemFilePath());
    return parseJson(text)
        .and_then([&](const Value& root) {
            return writeOutput(QFileInfo(file).filesystemFilePath(), textOf(text, root["rules"]), FileKind::Json,
                               inUse);
        })
        .map([&] {
            remember(file);
            document.edit(tr("Move the rules to a shared file"), [&](Value& root) {
                move(root);
                removeAt(root, {"rules"});
                addInclude(root, pathFromScenario(document, file));
            });
        });
}

Result<void> includeRules(Document& document, const QString& file) {
    if (isIncluded(document, file))
        return errorIn(file.toStdString(), "this file is included already");
    if (kindOfFile(QFileInfo(file).filesystemFilePath()) != FileKind::Json)
        return errorIn(file.toStdString(),
                       "this is not a rule file. File > Move the rules to a shared file makes one of a scenario");
    document.edit(tr("Include rules"), [&](Value& root) { addInclude(root, pathFromScenario(document, file)); });
    return {};
}

void addSharedRules(Workbench& bench, Document& document) {
    QAction* move = bench.addAction({"move_rules", tr("&Move the rules to a shared file…"), Menu::File, 400}, [&] {
        commitTyping();
        const QDir folder = hasFile(document) ? QFileInfo(document.path()).dir() : QDir();
        const QString file = askSavePath(&bench.window(), tr("Move the rules to"), folder.filePath("shared.rules.json"),
                                         tr("Rule files (*.json)"));
        if (file.isEmpty())
            return;
        if (const Result<void> moved = moveRulesTo(document, file); !moved)
            bench.showErrors(tr("The rules were not moved."), moved.error());
        else
            bench.notify(tr("The rules are now in %1, which this scenario includes.").arg(QFileInfo(file).fileName()));
    });
    QAction* include = bench.addAction({"include_rules", tr("Inc&lude a rule file…"), Menu::File, 410}, [&] {
        const QString file = askRuleFile(&bench.window(), document);
        if (const Result<void> included = file.isEmpty() ? Result<void>() : includeRules(document, file); !included)
            bench.showErrors(tr("The file was not included."), included.error());
    });
    const auto enable = [&document, move, include] {
        move->setEnabled(!document.root()["rules"].members().empty());
        include->setEnabled(document.isOpen());
    };
    QObject::connect(&document, &Document::changed, move, enable);
    enable();
}

} // namespace reeve::editor
