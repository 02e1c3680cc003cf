#pragma once

#include "core/base/diagnostics.h"

#include <QElapsedTimer>
#include <QFileSystemWatcher>
#include <QTimer>

#include <map>

namespace reeve::editor {

/// Tells the content of a file apart from its other versions. `absent` stands for a file that cannot be read.
using FileVersion = std::size_t;
inline constexpr FileVersion absent = 0;
FileVersion versionOf(const Result<std::string>& bytes);

/// Notices when some files change on disk. Text editors and git save by taking a file away and putting another in its
/// place, so one that is absent counts as changed only after a while.
class DiskWatcher : public QObject {
    Q_OBJECT

public:
    DiskWatcher();

    /// Watches these, and no others. A new one is read now, unless `setSeen` has been called for it.
    void watch(const QStringList& paths);
    void setSeen(const QString& path, FileVersion version) { seen_[path] = version; }
    FileVersion seen(const QString& path) const;
    void forget() { seen_.clear(); }
    /// Reads them all again, and returns those that have changed since they were last seen.
    QStringList look();
    /// Makes `due` come again shortly.
    void postpone() { pause_.start(); }

signals:
    /// Something has happened to a file, and has had time to settle: `look` now.
    void due();

private:
    void settle();

    std::map<QString, FileVersion> seen_;
    QFileSystemWatcher watcher_;
    QTimer pause_;
    QElapsedTimer absentFor_;
};

} // namespace reeve::editor
