#include "core/base/text.h"
#include "core/files/platform.h"
#include "core/import/import.h"
#include "core/load/load.h"
#include "editor/authoring/scenario_file.h"
#include "editor/authoring/shared_rules.h"
#include "editor/document/document.h"
#include "editor/import/import_dialog.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QFileDialog>
#include <QMainWindow>

namespace reeve::editor {
namespace fs = std::filesystem;
namespace {

constexpr const char* mapFilter = "Tiled and Moving AI maps (*.tmx *.tmj *.map)";

EditedScenario withRules(const QStringList& files) {
    return EditedScenario(Value::object({{"include", includeOf(files)}}));
}

class Importer : public QObject {
public:
    explicit Importer(Workbench& bench) : QObject(&bench), bench_(bench), document_(*bench.find<Document>()) {
        bench.addAction({"import", "&Import map…", Menu::File, 300, QKeySequence("Ctrl+I")}, [this] { browse(); });
        QAction* again =
            bench.addAction({"import_again", "Import a&gain", Menu::File, 310, QKeySequence("Ctrl+Shift+I")},
                            [this] { importAgain(); });
        again->setEnabled(false);
        connect(&document_, &Document::changed, again, [this, again] { again->setEnabled(!lastMap().empty()); });
        bench.addOpener(mapFilter, [this](const QString& path) {
            if (!QStringList{"tmx", "tmj", "map"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive))
                return false;
            ask(utf8Path(path.toStdString()), true);
            return true;
        });
    }

private:
    fs::path scenarioFile() const {
        return isExample(document_.path()) ? fs::path() : utf8Path(document_.path().toStdString());
    }
    fs::path lastMap() const { return recalledMapFile(document_.root(), scenarioFile()); }

    std::optional<ForeignMap> read(const fs::path& file) {
        Result<ForeignMap> map = readForeignMap(file);
        if (map)
            return std::move(*map);
        bench_.showErrors(qt(pathText(file.filename())) + " could not be imported.", map.error());
        return std::nullopt;
    }

    void browse() {
        const QString path = QFileDialog::getOpenFileName(&bench_.window(), "Import a map", qt(pathText(lastMap())),
                                                          QString(mapFilter) + ";;All files (*)");
        if (!path.isEmpty())
            ask(utf8Path(path.toStdString()), false);
    }

    /// `closeAgreed` is for a map that is opened like a scenario: unsaved work has been asked about already.
    void ask(const fs::path& file, bool closeAgreed) {
        std::optional<ForeignMap> map = read(file);
        if (!map)
            return;
        // The next level of a game most likely has the tilesets of the one that is open.
        std::vector<ImportDialog::Destination> destinations{{"A new scenario", Mapping(importTargets(builtinRules()))}};
        for (const QStringList& files : ruleFileChoices(document_))
            destinations.push_back({"A new scenario, with " + ruleFilesText(files),
                                    Mapping(importTargets(withRules(files).rules())),
                                    {},
                                    files});
        std::error_code unknown;
        const bool sameMap = fs::equivalent(file, lastMap(), unknown);
        if (const Mapping own(importTargets(document_.rules())); document_.isOpen())
            destinations.insert(
                sameMap ? destinations.begin() : destinations.end(),
                {{"The open scenario, keeping its colony and the tiles painted here", own, PaintedTiles::Keep},
                 {"The open scenario, keeping its colony only", own, PaintedTiles::Discard}});
        for (ImportDialog::Destination& each : destinations)
            recallMapping(document_.root(), *map, each.mapping);

        auto* dialog =
            new ImportDialog(qt(pathText(file.filename())), std::move(*map), std::move(destinations), &bench_.window());
        connect(dialog, &QDialog::finished, this, [this, dialog, file, closeAgreed](int result) {
            const std::optional<PaintedTiles> intoOpen = dialog->destination().intoOpen;
            if (result == QDialog::Accepted && !intoOpen && !closeAgreed && !bench_.mayClose()) {
                dialog->open();
                return;
            }
            if (result == QDialog::Accepted)
                apply(file, dialog->map(), dialog->mapping(), intoOpen, {}, dialog->destination().ruleFiles);
            dialog->deleteLater();
        });
        dialog->open();
    }

    void importAgain() {
        const fs::path file = lastMap();
        if (const std::optional<ForeignMap> map = read(file)) {
            Mapping mapping(importTargets(document_.rules()));
            std::vector<std::string> notes = recallMapping(document_.root(), *map, mapping);
            apply(file, *map, mapping, PaintedTiles::Keep, std::move(notes));
        }
    }

    void apply(const fs::path& file, const ForeignMap& map, const Mapping& mapping,
               std::optional<PaintedTiles> intoOpen, std::vector<std::string> notes,
               const QStringList& ruleFiles = {}) {
        const Conversion conversion = convert(map, mapping);
        Pos shift;
        const auto change = [&](Value& root) {
            rememberMapFile(root, file, intoOpen ? scenarioFile() : fs::path());
            ImportChanges made = importInto(root, intoOpen ? document_.rules() : withRules(ruleFiles).rules(), map,
                                            mapping, conversion, intoOpen.value_or(PaintedTiles::Keep));
            std::ranges::move(made.notes, std::back_inserter(notes));
            shift = made.shift;
        };
        const QString name = qt(pathText(file.filename()));
        if (intoOpen) {
            Content content = document_.content();
            content.editWithRows(change);
            if (shift != Pos())
                content.relabellings.push_back({.shift = shift});
            document_.commit("Import " + name, std::move(content));
        } else {
            Value root = scenarioForMap(file);
            if (!ruleFiles.isEmpty())
                root.set("include", includeOf(ruleFiles));
            change(root);
            bench_.find<ScenarioFile>()->openNew(Content::of(root));
        }
        LeftOut all;
        for (const LeftOut& each : conversion.leftOut) {
            all.cells += each.cells;
            all.objects += each.objects;
        }
        std::vector<std::string> doubts;
        if (!conversion.guesses.empty())
            doubts.push_back("with " + counted(std::ssize(conversion.guesses), "guess"));
        if (!all.amount().empty())
            doubts.push_back("leaving out " + all.amount());
        bench_.notify("Imported " + name +
                      (doubts.empty() ? "." : qt(", " + listed(doubts) + ". File > Import map lists them.")) +
                      (conversion.hasWalls() ? "" : " It has no walls."));
        Diagnostics changes;
        for (std::string& note : notes)
            changes.push_back({.message = std::move(note)});
        if (!changes.empty())
            bench_.showErrors("What the import did to your own work. Undo takes it all back.", changes);
    }

    Workbench& bench_;
    Document& document_;
};

} // namespace

void addImport(Workbench& bench) {
    new Importer(bench);
}

} // namespace reeve::editor
