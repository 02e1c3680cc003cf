#pragma once

#include "editor/authoring/disk_watcher.h"
#include "editor/document/content.h"

#include <QThreadPool>
#include <QTimer>

namespace reeve::editor {

class Document;
class GivenOrders;
class RecoveryFile;
class Workbench;

/// Keeps the document, its file, its autosave and the run in step.
class ScenarioFile : public QObject {
    Q_OBJECT

public:
    ScenarioFile(Workbench& bench, Document& document, GivenOrders& orders);
    ~ScenarioFile() override;

    /// Opens a scenario that has no file yet, in Edit mode. Ask `Workbench::mayClose` first.
    void openNew(Content content);
    /// Asks where, if it has no file yet, and whether to keep the orders given. Each returns whether it is saved, and
    /// otherwise has said why not.
    bool save();
    bool saveAs(const QString& path);
    /// Offers the work that a crash has left behind.
    void offerRecovery();

private:
    void open(const QString& path);
    void adopt(Content content, const QString& path, FileVersion version, bool saved);
    bool chooseAndSave();
    /// Returns false if the user would rather not save.
    bool askToKeepOrders();
    /// Whether closing would lose something: an edit, a given order, or the only copy of the file.
    bool hasUnsavedWork() const;
    bool mayClose();
    void changed();
    void run(bool keepMoment);
    void watch();
    /// Returns whether saving would now replace only what the user has seen, or has agreed to replace.
    bool lookAtDisk(bool saving);
    void reload(const std::string& bytes, bool saving);
    void markSaved(const QString& path, FileVersion version);
    void autosave();
    void recover(RecoveryFile& left);

    Workbench& bench_;
    Document& document_;
    GivenOrders& orders_;
    /// The given orders that the user chose to save without, and is not asked about again.
    std::vector<Value> leftOut_;
    /// What the run on screen was made from.
    int runRevision_ = -1;
    bool opening_ = false;
    bool asking_ = false;
    QTimer rerun_;

    DiskWatcher disk_;
    /// The version on disk that the document was read from or saved as, or that the user has chosen to replace.
    FileVersion basis_ = absent;
    /// As last saved. It tells what the file on disk has been through, for going back to it.
    Content saved_;
    Value watchedIncludes_;

    std::shared_ptr<RecoveryFile> recovery_;
    QTimer autosave_;
    QThreadPool writer_;
};

} // namespace reeve::editor
