#pragma once

#include "editor/document/content.h"

#include <QFileSystemWatcher>
#include <QThreadPool>
#include <QTimer>

namespace reeve::editor {

class Document;
class RecoveryFile;
class Workbench;

/// Keeps the document, its file, its autosave and the run in step.
class ScenarioFile : public QObject {
    Q_OBJECT

public:
    ScenarioFile(Workbench& bench, Document& document);
    ~ScenarioFile() override;

    /// Opens a scenario that has no file yet, in Edit mode. Ask `Workbench::mayClose` first.
    void openNew(Content content);
    /// Asks where, if it has no file yet. Each returns whether it is saved, and otherwise has said why not.
    bool save();
    bool saveAs(const QString& path);
    /// Offers the work that a crash has left behind.
    void offerRecovery();

private:
    void open(const QString& path);
    void adopt(Content content, const QString& path, bool saved);
    bool chooseAndSave();
    bool mayClose();
    void changed();
    void run(bool keepMoment);
    void watch();
    void lookAtDisk();
    void reload(const std::string& bytes);
    void autosave();
    void recover(RecoveryFile& left);

    Workbench& bench_;
    Document& document_;
    /// What the run on screen was made from.
    int runRevision_ = -1;
    bool opening_ = false;
    bool asking_ = false;
    QTimer rerun_;

    /// The hash of each file as it was last read or written: the scenario's, and those that it includes.
    std::map<QString, std::size_t> known_;
    Value watchedIncludes_;
    QFileSystemWatcher watcher_;
    QTimer diskPause_;

    std::shared_ptr<RecoveryFile> recovery_;
    QTimer autosave_;
    QThreadPool writer_;
};

} // namespace reeve::editor
