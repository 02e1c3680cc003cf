#include "editor/authoring/scenario_file.h"

#include "core/files/files.h"
#include "core/import/import.h"
#include "editor/authoring/param_form.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/document/recovery.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>
#include <QMessageBox>
#include <QPushButton>
#include <QSaveFile>

namespace reeve::editor {
namespace {

constexpr QLatin1String suffix(".reeve.json");
constexpr std::size_t missing = 0;

bool onDisk(const QString& path) {
    return !path.isEmpty() && !isExample(path);
}

QString shortName(const QString& path) {
    return path.isEmpty() ? "Untitled" : isExample(path) ? path.section(':', 1) : QFileInfo(path).fileName();
}

QString proposedName(const Document& document) {
    QString name = qt(document.root()["name"].text());
    for (QChar& letter : name)
        letter = letter.isLetterOrNumber() ? letter : ' ';
    name = name.left(60).simplified().replace(' ', '-');
    return (name.isEmpty() || isExample(document.path()) ? shortName(document.path()) : name).toLower();
}

Result<std::string> bytesOf(const QString& path) {
    return isExample(path) ? readScenarioText(path) : readBytes(QFileInfo(path).filesystemFilePath());
}

std::size_t hashOf(const Result<std::string>& bytes) {
    return bytes ? std::hash<std::string>()(*bytes) | 1 : missing;
}

/// Empty, or why the file is still as it was.
QString writeSafely(const QString& path, const std::string& bytes) {
    QSaveFile file(path);
    // `commit` in Qt 6.4 overlooks a failure to write out its own buffer.
    if (file.open(QIODevice::WriteOnly) && file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes) &&
        file.flush() && file.commit())
        return {};
    return file.errorString();
}

/// Keeps `include` pointing at the same rules from a new place.
void moveIncludes(Value& root, const Document& document, const QString& to) {
    const Value::Array written = itemsOf(root["include"]);
    if (isExample(document.path()) && !written.empty()) {
        root.erase("include");
        return setAt(root, {"rules"}, document.ownRules());
    }
    const QDir from = document.path().isEmpty() ? QDir::current() : QFileInfo(document.path()).absoluteDir();
    const QDir folder = QFileInfo(to).absoluteDir();
    for (std::size_t at = 0; at < written.size() && from != folder; ++at)
        if (const QString file = qt(written[at].text()); !file.isEmpty() && QDir::isRelativePath(file))
            setAt(root, root["include"].isArray() ? JsonPath{"include", at} : JsonPath{"include"},
                  folder.relativeFilePath(from.absoluteFilePath(file)).toStdString());
}

/// The same for the map that the terrain was imported from.
void moveImportedMap(Value& root, const QString& from, const QString& to) {
    const std::filesystem::path map = recalledMapFile(root, onDisk(from) ? from.toStdString() : "");
    if (!map.empty() && from != to)
        rememberMapFile(root, map, to.toStdString());
}

QMessageBox* question(QWidget& parent, const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::Question, title, text, {}, &parent);
    box->setTextFormat(Qt::PlainText);
    return box;
}

} // namespace

ScenarioFile::ScenarioFile(Workbench& bench, Document& document)
    : QObject(&bench), bench_(bench), document_(document), recovery_(std::make_shared<RecoveryFile>()) {
    bench.addOpener({}, [this](const QString& path) {
        open(path);
        return true;
    });
    bench.addCloseGuard([this] { return mayClose(); });
    const std::array saving{
        bench.addAction({"save", tr("&Save"), Menu::File, 200, QKeySequence::Save, "save"}, [this] { save(); }),
        bench.addAction({"save_as", tr("Save &as…"), Menu::File, 210, QKeySequence("Ctrl+Shift+S")},
                        [this] { chooseAndSave(); })};
    connect(&document, &Document::opened, this, [this, saving] {
        for (QAction* action : saving)
            action->setEnabled(document_.isOpen());
    });

    writer_.setMaxThreadCount(1);
    for (QTimer* timer : {&rerun_, &diskPause_, &autosave_})
        timer->setSingleShot(true);
    diskPause_.setInterval(150);
    connect(&rerun_, &QTimer::timeout, this, [this] { run(true); });
    connect(&diskPause_, &QTimer::timeout, this, &ScenarioFile::lookAtDisk);
    connect(&autosave_, &QTimer::timeout, this, &ScenarioFile::autosave);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &diskPause_, qOverload<>(&QTimer::start));
    // A file that is replaced or comes back is only seen from its folder.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        for (const auto& [path, hash] : known_)
            if (!watcher_.files().contains(path) && QFileInfo::exists(path))
                diskPause_.start();
    });
    connect(&document, &Document::changed, this, &ScenarioFile::changed);
    connect(&document.undoStack(), &QUndoStack::cleanChanged, this, &ScenarioFile::changed);
    connect(&bench, &Workbench::modeChanged, this, [this](Mode mode) {
        if (mode == Mode::Simulate) {
            commitTyping();
            run(true);
        } else if (auto* errors = bench_.window().findChild<QWidget*>("errors"); errors && document_.isOpen()) {
            errors->hide();
        }
    });
    connect(&bench, &Workbench::fileChanged, this, [this] {
        if (document_.isOpen() && bench_.file() != document_.path())
            document_.reset({}, {}, true);
    });
    connect(&bench.session(), &Session::opened, this, [this] { opening_ = false; });
    connect(&bench.session(), &Session::openFailed, this, [this] {
        runRevision_ = -1;
        if (std::exchange(opening_, false) && document_.isOpen())
            bench_.setMode(Mode::Edit);
    });
    QTimer::singleShot(0, this, [this] {
        if (!qApp->property("unattended").toBool())
            offerRecovery();
    });
}

ScenarioFile::~ScenarioFile() {
    writer_.waitForDone();
    recovery_->discard();
}

void ScenarioFile::open(const QString& path) {
    const Result<std::string> bytes = bytesOf(path);
    Diagnostics mended;
    Result<Content> content =
        bytes.and_then([&](const std::string& all) { return Content::read(all, path.toStdString(), mended); });
    if (!content)
        return bench_.showErrors(tr("%1 could not be opened.").arg(shortName(path)), content.error());
    adopt(std::move(*content), path, mended.empty());
    if (onDisk(path))
        known_[path] = hashOf(bytes);
    if (!mended.empty()) {
        bench_.setMode(Mode::Edit);
        bench_.showErrors(tr("Keys were given twice. The second of each is now a comment; save to keep it so."),
                          mended);
    } else if (bench_.mode() == Mode::Simulate) {
        run(false);
    }
}

void ScenarioFile::openNew(Content content) {
    adopt(std::move(content), {}, false);
    bench_.setMode(Mode::Edit);
}

void ScenarioFile::adopt(Content content, const QString& path, bool saved) {
    known_.clear();
    document_.reset(std::move(content), path, saved);
    bench_.setFile(path);
    bench_.map().fit();
    if (auto* errors = bench_.window().findChild<QWidget*>("errors"))
        errors->hide();
    rerun_.stop();
    opening_ = true;
    watch();
}

void ScenarioFile::changed() {
    bench_.window().setWindowModified(document_.isModified());
    if (bench_.mode() == Mode::Simulate)
        rerun_.start();
    if (!document_.isOpen())
        known_.clear();
    if (std::exchange(watchedIncludes_, document_.root()["include"]) != document_.root()["include"])
        watch();
    // A large map takes longer to write, so it is written less often.
    constexpr int tilesAMillisecond = 2000;
    if (!document_.isModified())
        autosave_.start(0);
    else if (!autosave_.isActive())
        autosave_.start(500 + document_.tiles().width() * document_.tiles().height() / tilesAMillisecond);
}

void ScenarioFile::run(bool keepMoment) {
    if (document_.isOpen() && std::exchange(runRevision_, document_.revision()) != document_.revision())
        bench_.runScenario(document_.path(), document_.content().text(), keepMoment && !opening_);
}

bool ScenarioFile::save() {
    commitTyping();
    if (!onDisk(document_.path()))
        return chooseAndSave();
    // What someone else has written since is not overwritten unseen.
    const int revision = document_.revision();
    lookAtDisk();
    return (revision != document_.revision() && !document_.isModified()) || saveAs(document_.path());
}

bool ScenarioFile::chooseAndSave() {
    commitTyping();
    const QString old = document_.path();
    QFileDialog dialog(&bench_.window(), tr("Save the scenario"), {}, tr("Scenarios (*.reeve.json);;All files (*)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(onDisk(old) ? old : proposedName(document_) + suffix);
    return dialog.exec() == QDialog::Accepted && saveAs(dialog.selectedFiles().value(0));
}

bool ScenarioFile::saveAs(const QString& path) {
    const QString full = QFileInfo(path).absoluteFilePath();
    Content content = document_.content();
    moveIncludes(content.root, document_, full);
    moveImportedMap(content.root, document_.path(), full);
    const std::string bytes = content.bytes();
    if (const QString failure = writeSafely(full, bytes); !failure.isEmpty()) {
        bench_.showErrors(tr("Not saved. The file on disk is as it was, and your edits are still here: try again, or "
                             "save them elsewhere."),
                          {{.file = full.toStdString(), .message = "cannot be written: " + failure.toStdString()}});
        return false;
    }
    document_.commit(tr("Follow the linked files"), std::move(content));
    document_.markSaved(full);
    known_[full] = hashOf(bytes);
    bench_.setFile(full);
    watch();
    if (auto* errors = bench_.window().findChild<QWidget*>("errors"))
        errors->hide();
    bench_.notify(tr("Saved %1.").arg(QDir::toNativeSeparators(full)));
    return true;
}

bool ScenarioFile::mayClose() {
    commitTyping();
    if (!document_.isModified())
        return true;
    const std::unique_ptr<QMessageBox> box(question(bench_.window(), tr("Unsaved changes"),
                                                    tr("Save the changes to %1?").arg(shortName(document_.path()))));
    box->setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    box->setDefaultButton(QMessageBox::Save);
    const int answer = box->exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void ScenarioFile::watch() {
    QStringList paths;
    if (onDisk(document_.path()))
        paths << document_.path();
    if (!isExample(document_.path()))
        for (const Value& file : itemsOf(document_.root()["include"]))
            paths << QFileInfo(document_.path()).absoluteDir().absoluteFilePath(qt(file.text()));
    if (document_.root().has("include") && !isExample(document_.path()))
        for (const std::string& file : document_.includedFiles())
            paths << QFileInfo(qt(file)).absoluteFilePath();
    std::erase_if(known_, [&](const auto& entry) { return !paths.contains(entry.first); });
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    for (const QString& path : paths) {
        if (!known_.contains(path) && path != document_.path())
            known_[path] = hashOf(bytesOf(path));
        for (const QString& watched : {path, QFileInfo(path).path()})
            if (QFileInfo::exists(watched))
                watcher_.addPath(watched);
    }
}

void ScenarioFile::lookAtDisk() {
    if (asking_)
        return diskPause_.start();
    watch();
    bool rulesChanged = false;
    for (auto& [path, hash] : known_)
        if (const std::size_t now = path == document_.path() ? hash : hashOf(bytesOf(path));
            std::exchange(hash, now) != now)
            rulesChanged = true;
    if (rulesChanged) {
        document_.rereadIncludes();
        bench_.notify(tr("The included rules changed on disk, and were read again."));
    }
    if (!onDisk(document_.path()))
        return;
    const Result<std::string> bytes = bytesOf(document_.path());
    if (std::exchange(known_[document_.path()], hashOf(bytes)) == hashOf(bytes))
        return;
    if (bytes)
        return reload(*bytes);
    document_.undoStack().resetClean();
    bench_.notify(tr("%1 is no longer on disk. Save to put it back.").arg(shortName(document_.path())));
}

void ScenarioFile::reload(const std::string& bytes) {
    const QString name = shortName(document_.path());
    Diagnostics repeats;
    Result<Content> content = Content::read(bytes, document_.path().toStdString(), repeats);
    if (document_.isModified()) {
        const std::unique_ptr<QMessageBox> box(
            question(bench_.window(), tr("Changed on disk"),
                     tr("%1 has changed on disk, and you have unsaved edits.\n\nIf you load it, Undo brings your "
                        "version back. If you keep yours, saving replaces the one on disk.")
                         .arg(name)));
        QPushButton* load = box->addButton(tr("&Load from disk"), QMessageBox::AcceptRole);
        box->setDefaultButton(box->addButton(tr("&Keep mine"), QMessageBox::RejectRole));
        asking_ = true;
        box->exec();
        asking_ = false;
        if (box->clickedButton() != load)
            return document_.undoStack().resetClean();
    }
    if (!content || !repeats.empty())
        return bench_.showErrors(
            tr("%1 has changed on disk, but cannot be read. This is still the earlier version.").arg(name),
            content ? repeats : content.error());
    document_.commit(tr("Load from disk"), std::move(*content));
    document_.markSaved(document_.path());
    bench_.notify(tr("%1 changed on disk, and was loaded again.").arg(name));
}

void ScenarioFile::autosave() {
    writer_.clear();
    if (!document_.isModified())
        return writer_.start([file = recovery_] { file->discard(); });
    writer_.start([this, path = document_.path(), content = document_.content()] {
        if (const Result<void> written = recovery_->write({path, content.bytes()}); !written)
            QMetaObject::invokeMethod(this, [this, why = qt(describe(written.error())).trimmed()] {
                bench_.notify(tr("Autosave failed, so save soon. %1").arg(why));
            });
    });
}

void ScenarioFile::offerRecovery() {
    for (const std::shared_ptr<RecoveryFile>& left : RecoveryFile::abandoned()) {
        const Result<RecoveryFile::Work> work = left->read();
        if (!work)
            continue;
        QMessageBox* box =
            question(bench_.window(), tr("Recover unsaved work"),
                     tr("Reeve did not close properly. It kept your unsaved changes to %1, as of %2.")
                         .arg(shortName(work->path), QLocale().toString(left->written(), QLocale::ShortFormat)));
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setDefaultButton(box->addButton(tr("&Recover"), QMessageBox::AcceptRole));
        box->addButton(tr("&Discard"), QMessageBox::DestructiveRole);
        box->addButton(tr("&Later"), QMessageBox::RejectRole);
        connect(box, &QMessageBox::buttonClicked, this, [this, box, left](QAbstractButton* button) {
            if (box->buttonRole(button) == QMessageBox::AcceptRole && bench_.mayClose())
                recover(*left);
            if (box->buttonRole(button) == QMessageBox::DestructiveRole) {
                left->discard();
                QTimer::singleShot(0, this, &ScenarioFile::offerRecovery);
            }
        });
        return box->open();
    }
}

void ScenarioFile::recover(RecoveryFile& left) {
    const Result<RecoveryFile::Work> work = left.read();
    Diagnostics none;
    Result<Content> content =
        work.and_then([&](const RecoveryFile::Work& kept) { return Content::read(kept.bytes, "the autosave", none); });
    if (!content)
        return bench_.showErrors(tr("The unsaved work could not be recovered."), content.error());
    // Where the file is still there, Undo goes back to it.
    const Result<std::string> bytes = bytesOf(work->path);
    const Result<Content> saved = bytes.and_then([&](const std::string& all) { return Content::read(all, {}, none); });
    adopt(saved.value_or(*content), work->path, saved.has_value());
    if (onDisk(work->path))
        known_[work->path] = hashOf(bytes);
    bench_.setMode(Mode::Edit);
    document_.commit(tr("Recover unsaved work"), *content);
    writer_.waitForDone();
    if (recovery_->write(*work))
        left.discard();
}

} // namespace reeve::editor
