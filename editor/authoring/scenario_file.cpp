#include "editor/authoring/scenario_file.h"

#include "core/base/text.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/import/import.h"
#include "core/sim/order_text.h"
#include "editor/authoring/given_orders.h"
#include "editor/authoring/param_form.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/document/recovery.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QDir>
#include <QMainWindow>
#include <QMessageBox>
#include <QPushButton>

namespace reeve::editor {
namespace {

constexpr QLatin1String suffix(".reeve.json");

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

/// An example's included files are not on disk, so their rules become its own.
void moveLinks(Value& root, const Document& document, const QString& to) {
    const auto isRelative = [](const Value& file) { return QFileInfo(qt(file.text())).isRelative(); };
    if (isExample(document.path()) && std::ranges::any_of(itemsOf(root["include"]), isRelative)) {
        root.erase("include");
        setAt(root, {"rules"}, document.ownRules());
    }
    followLinkedFiles(root, utf8Path(onDisk(document.path()) ? document.path().toStdString() : ""),
                      utf8Path(to.toStdString()));
}

QString ordersInWords(const std::vector<Value>& orders) {
    return qt(counted(std::ssize(orders), "order"));
}

QString orderList(const QString& heading, const std::vector<Value>& orders, const Clock& clock) {
    std::vector<std::string> lines;
    lines.reserve(orders.size());
    for (const Value& order : orders)
        lines.push_back(clockText(clock, order["tick"].integer()).toStdString() + ": " + describeOrder(order));
    return bulleted(heading, lines);
}

QString keepingList(const QString& heading, const GivenOrders::Keeping& keeping, const Clock& clock) {
    return orderList(heading, keeping.kept, clock) +
           orderList(QObject::tr("These no longer fit the scenario, and are left out:"), keeping.unfit, clock);
}

/// Whether the file, now `bytes`, has changes that saving the recovered work would lose.
bool isOvertaken(const RecoveryFile::Work& work, const RecoveryFile& left, const Result<std::string>& bytes) {
    return work.edited && bytes && onDisk(work.path) && *bytes != work.bytes &&
           (work.basis ? *work.basis != versionOf(bytes) : QFileInfo(work.path).lastModified() > left.written());
}

QMessageBox* question(QWidget& parent, const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::Question, title, text, {}, &parent);
    box->setTextFormat(Qt::PlainText);
    return box;
}

} // namespace

ScenarioFile::ScenarioFile(Workbench& bench, Document& document, GivenOrders& orders)
    : QObject(&bench), bench_(bench), document_(document), orders_(orders),
      recovery_(std::make_shared<RecoveryFile>()) {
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
    for (QTimer* timer : {&rerun_, &autosave_})
        timer->setSingleShot(true);
    connect(&rerun_, &QTimer::timeout, this, [this] { run(true); });
    connect(&disk_, &DiskWatcher::due, this, [this] { asking_ ? disk_.postpone() : void(lookAtDisk(false)); });
    connect(&autosave_, &QTimer::timeout, this, &ScenarioFile::autosave);
    connect(&orders, &GivenOrders::changed, this, &ScenarioFile::changed);
    connect(&document, &Document::changed, this, &ScenarioFile::changed);
    connect(&document.undoStack(), &QUndoStack::cleanChanged, this, &ScenarioFile::changed);
    connect(&bench, &Workbench::modeChanged, this, [this](Mode mode) {
        if (mode == Mode::Simulate) {
            commitTyping();
            run(true);
        } else if (document_.isOpen()) {
            bench_.hideErrors();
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
    adopt(std::move(*content), path, versionOf(bytes), mended.empty());
    if (!mended.empty()) {
        bench_.setMode(Mode::Edit);
        bench_.showErrors(tr("Keys were given twice. The second of each is now a comment; save to keep it so."),
                          mended);
    } else if (bench_.mode() == Mode::Simulate) {
        run(false);
    }
}

void ScenarioFile::openNew(Content content) {
    adopt(std::move(content), {}, absent, false);
    bench_.setMode(Mode::Edit);
}

void ScenarioFile::adopt(Content content, const QString& path, FileVersion version, bool saved) {
    disk_.forget();
    disk_.setSeen(path, basis_ = version);
    saved_ = {};
    leftOut_.clear();
    document_.reset(std::move(content), path, saved);
    bench_.setFile(path);
    bench_.map().fit();
    bench_.hideErrors();
    rerun_.stop();
    opening_ = true;
    watch();
}

bool ScenarioFile::hasUnsavedWork() const {
    const bool gone = onDisk(document_.path()) && disk_.seen(document_.path()) == absent;
    return document_.isOpen() && (document_.isModified() || !orders_.all().empty() || gone);
}

void ScenarioFile::changed() {
    bench_.window().setWindowModified(hasUnsavedWork());
    if (bench_.mode() == Mode::Simulate)
        rerun_.start();
    if (!document_.isOpen())
        disk_.forget();
    if (std::exchange(watchedIncludes_, document_.root()["include"]) != document_.root()["include"])
        watch();
    // A large map takes longer to write, so it is written less often.
    constexpr int tilesAMillisecond = 2000;
    if (!hasUnsavedWork())
        autosave_.start(0);
    else if (!autosave_.isActive())
        autosave_.start(500 + document_.tiles().width() * document_.tiles().height() / tilesAMillisecond);
}

void ScenarioFile::run(bool keepMoment) {
    if (document_.isOpen() && std::exchange(runRevision_, document_.revision()) != document_.revision())
        bench_.runScenario(document_.path(), document_.content().text(), keepMoment && !opening_);
}

bool ScenarioFile::askToKeepOrders() {
    if (orders_.all().empty() || orders_.all() == leftOut_)
        return true;
    const std::unique_ptr<QMessageBox> box(
        question(bench_.window(), tr("Save the orders too?"),
                 tr("You have given %1 while simulating, which the scenario does not have yet.")
                         .arg(ordersInWords(orders_.all())) +
                     keepingList(tr("Keeping adds to its timed orders:"), orders_.keeping(), document_.clock())));
    QPushButton* keep = box->addButton(tr("&Keep and save"), QMessageBox::AcceptRole);
    const QPushButton* without = box->addButton(tr("Save &without"), QMessageBox::ActionRole);
    box->addButton(QMessageBox::Cancel);
    box->setDefaultButton(keep);
    box->exec();
    if (box->clickedButton() != keep && box->clickedButton() != without)
        return false;
    if (box->clickedButton() == keep)
        orders_.keep();
    leftOut_ = orders_.all();
    return true;
}

bool ScenarioFile::save() {
    commitTyping();
    if (!onDisk(document_.path()))
        return chooseAndSave();
    return lookAtDisk(true) && askToKeepOrders() && saveAs(document_.path());
}

bool ScenarioFile::chooseAndSave() {
    commitTyping();
    if (!askToKeepOrders())
        return false;
    const QString old = document_.path();
    const QString path = askSavePath(&bench_.window(), tr("Save the scenario"),
                                     old.endsWith(".json") ? old : proposedName(document_) + suffix,
                                     tr("Scenarios (*.reeve.json);;All files (*)"));
    return !path.isEmpty() && saveAs(path);
}

bool ScenarioFile::saveAs(const QString& path) {
    const QFileInfo file(path);
    const QString full = file.absoluteFilePath();
    Content content = document_.content();
    moveLinks(content.root, document_, full);
    const std::string bytes = content.bytes();
    // Its own file may hold anything by now, which the user has been asked about.
    const Result<void> written = full == document_.path()
                                     ? writeAtomically(file.filesystemFilePath(), bytes)
                                     : writeOutput(file.filesystemFilePath(), bytes, FileKind::Scenario);
    if (!written) {
        bench_.showErrors(tr("Not saved. The file on disk is as it was, and your edits are still here: try again, or "
                             "save them elsewhere."),
                          written.error());
        bench_.notify(tr("Not saved."));
        return false;
    }
    document_.commit(tr("Follow the linked files"), std::move(content));
    markSaved(full, versionOf(bytes));
    bench_.setFile(full);
    const QString name = QDir::toNativeSeparators(full);
    bench_.notify(orders_.all().empty()
                      ? tr("Saved %1.").arg(name)
                      : tr("Saved %1, without the %2 under What if.").arg(name, ordersInWords(orders_.all())));
    return true;
}

void ScenarioFile::markSaved(const QString& path, FileVersion version) {
    disk_.setSeen(path, basis_ = version);
    saved_ = document_.content();
    document_.markSaved(path);
    watch();
    changed();
    bench_.hideErrors();
}

bool ScenarioFile::mayClose() {
    commitTyping();
    if (!hasUnsavedWork())
        return true;
    const std::unique_ptr<QMessageBox> box(
        question(bench_.window(), tr("Unsaved changes"),
                 tr("Save the changes to %1?").arg(shortName(document_.path())) +
                     keepingList(tr("Saving keeps the orders that you gave:"), orders_.keeping(), document_.clock())));
    box->setStandardButtons(QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    box->setDefaultButton(QMessageBox::Save);
    const bool both = document_.isModified() && !orders_.all().empty();
    const QPushButton* without =
        both ? box->addButton(tr("Save &without the orders"), QMessageBox::ActionRole) : nullptr;
    box->exec();
    const QMessageBox::StandardButton answer = box->standardButton(box->clickedButton());
    if ((answer != QMessageBox::Save && (!both || box->clickedButton() != without)) || !lookAtDisk(true))
        return answer == QMessageBox::Discard;
    if (answer == QMessageBox::Save)
        orders_.keep();
    leftOut_ = orders_.all();
    return save();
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
    disk_.watch(paths);
}

bool ScenarioFile::lookAtDisk(bool saving) {
    const QString path = document_.path();
    watch();
    QStringList news = disk_.look();
    const bool fileIsNew = news.removeAll(path) > 0;
    if (!news.isEmpty()) {
        document_.rereadIncludes();
        bench_.notify(tr("The included rules changed on disk, and were read again."));
    }
    if (!onDisk(path))
        return true;
    if (fileIsNew || (saving && disk_.seen(path) != basis_)) {
        const Result<std::string> bytes = bytesOf(path);
        disk_.setSeen(path, versionOf(bytes));
        if (!bytes)
            bench_.notify(tr("%1 is no longer on disk. Save to put it back.").arg(shortName(path)));
        if (bytes && versionOf(bytes) != basis_)
            reload(*bytes, saving);
        else
            bench_.hideErrors();
        changed();
    }
    return disk_.seen(path) == basis_ || disk_.seen(path) == absent;
}

void ScenarioFile::reload(const std::string& bytes, bool saving) {
    const QString name = shortName(document_.path());
    Diagnostics repeats;
    Result<Content> content = Content::read(bytes, document_.path().toStdString(), repeats);
    const bool readable = content && repeats.empty();
    if (!readable)
        bench_.showErrors(
            tr("%1 has changed on disk, but cannot be read. This is still the earlier version.").arg(name),
            content ? repeats : content.error());
    if (readable ? document_.isModified() : saving) {
        const std::unique_ptr<QMessageBox> box(
            question(bench_.window(), tr("Changed on disk"),
                     readable ? tr("%1 has changed on disk, and you have unsaved edits.\n\nIf you load it, Undo brings "
                                   "your version back. If you keep yours, saving replaces the one on disk.")
                                    .arg(name)
                              : tr("%1 has changed on disk, and has a mistake there.\n\nIf you keep your version, "
                                   "saving replaces the one on disk.")
                                    .arg(name)));
        QPushButton* load = readable ? box->addButton(tr("&Load from disk"), QMessageBox::AcceptRole) : nullptr;
        const QPushButton* mine = box->addButton(tr("&Keep mine"), QMessageBox::DestructiveRole);
        QPushButton* cancel = box->addButton(QMessageBox::Cancel);
        // Neither Enter nor Escape loses anything.
        box->setDefaultButton(readable ? load : cancel);
        asking_ = true;
        box->exec();
        asking_ = false;
        if (box->clickedButton() == mine) {
            basis_ = versionOf(bytes);
            document_.undoStack().resetClean();
        }
        if (box->clickedButton() != load)
            return;
    }
    if (!readable)
        return;
    content->relabellings = saved_.relabellings;
    content->keptOrders = saved_.keptOrders;
    document_.commit(tr("Load from disk"), std::move(*content));
    markSaved(document_.path(), versionOf(bytes));
    bench_.notify(tr("%1 changed on disk, and was loaded again.").arg(name));
}

void ScenarioFile::autosave() {
    writer_.clear();
    if (!hasUnsavedWork())
        return writer_.start([file = recovery_] { file->discard(); });
    writer_.start([this, path = document_.path(), content = document_.content(), edited = document_.isModified(),
                   orders = orders_.all(), basis = basis_] {
        if (const Result<void> written = recovery_->write({path, content.bytes(), edited, orders, basis}); !written)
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
        if (isOvertaken(*work, *left, bytesOf(work->path)))
            box->setInformativeText(tr("The file on disk is no longer the version that you were editing. If you "
                                       "recover, saving asks before it replaces the file."));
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
    adopt(saved.value_or(*content), work->path, versionOf(bytes), saved.has_value());
    if (work->edited)
        document_.commit(tr("Recover unsaved work"), *content);
    if (isOvertaken(*work, left, bytes))
        basis_ = absent;
    orders_.restore(work->orders);
    bench_.setMode(work->edited ? Mode::Edit : Mode::Simulate);
    if (!work->edited) {
        run(false);
        bench_.showDock("what_if");
        if (!work->orders.empty())
            bench_.goTo(work->orders.back()["tick"].integer(), {});
    }
    if (!work->orders.empty())
        bench_.notify(tr("Recovered, with %1 that you had given. See What if.").arg(ordersInWords(work->orders)));
    writer_.waitForDone();
    if (recovery_->write({work->path, work->bytes, work->edited, work->orders, basis_}))
        left.discard();
}

} // namespace reeve::editor
