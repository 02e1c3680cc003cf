#include "editor/authoring/disk_watcher.h"

#include "core/files/files.h"

#include <QFileInfo>

namespace reeve::editor {
namespace {

constexpr int settlingMilliseconds = 150;
constexpr int longestAbsenceMilliseconds = 2000;

FileVersion versionOnDisk(const QString& path) {
    return versionOf(readBytes(QFileInfo(path).filesystemFilePath()));
}

} // namespace

FileVersion versionOf(const Result<std::string>& bytes) {
    return bytes ? std::hash<std::string>()(*bytes) | 1 : absent;
}

DiskWatcher::DiskWatcher() {
    pause_.setSingleShot(true);
    pause_.setInterval(settlingMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &DiskWatcher::settle);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &DiskWatcher::postpone);
    // A file that is replaced or comes back is only seen from its folder.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        for (const auto& [path, version] : seen_)
            if (!watcher_.files().contains(path) && QFileInfo::exists(path))
                postpone();
    });
}

void DiskWatcher::watch(const QStringList& paths) {
    std::erase_if(seen_, [&](const auto& entry) { return !paths.contains(entry.first); });
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    for (const QString& path : paths) {
        if (!seen_.contains(path))
            seen_[path] = versionOnDisk(path);
        for (const QString& watched : {path, QFileInfo(path).path()})
            if (QFileInfo::exists(watched))
                watcher_.addPath(watched);
    }
}

FileVersion DiskWatcher::seen(const QString& path) const {
    const auto found = seen_.find(path);
    return found == seen_.end() ? absent : found->second;
}

void DiskWatcher::settle() {
    const bool vanished = std::ranges::any_of(
        seen_, [](const auto& entry) { return entry.second != absent && !QFileInfo::exists(entry.first); });
    if (vanished && !absentFor_.isValid())
        absentFor_.start();
    if (vanished && !absentFor_.hasExpired(longestAbsenceMilliseconds))
        return postpone();
    absentFor_.invalidate();
    emit due();
}

QStringList DiskWatcher::look() {
    QStringList changed;
    for (auto& [path, version] : seen_)
        if (const FileVersion now = versionOnDisk(path); std::exchange(version, now) != now)
            changed << path;
    return changed;
}

} // namespace reeve::editor
