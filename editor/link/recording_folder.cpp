#include "editor/link/recording_folder.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace reeve::editor {

void RecordingFolder::choose(const QString& path) {
    const std::lock_guard lock(mutex_);
    chosen_ = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    isUsed_ = false;
}

std::filesystem::path RecordingFolder::newFile(const QString& game) {
    const std::lock_guard lock(mutex_);
    if (!chosen_.isEmpty() && !std::exchange(isUsed_, true))
        return QFileInfo(chosen_).filesystemFilePath();
    QString stem = QString(chosen_).remove(QRegularExpression(R"((\.trace)?\.(jsonl|ndjson)$)"));
    if (chosen_.isEmpty()) {
        const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recordings");
        folder.mkpath(".");
        // The name comes from the game, and must not lead out of the folder.
        const QString name = game.left(40).replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), " ").trimmed();
        stem = folder.filePath((name.isEmpty() ? "Game" : name) +
                               QDateTime::currentDateTime().toString(" yyyy-MM-dd hh.mm.ss"));
    }
    for (int number = chosen_.isEmpty() ? 1 : 2;; ++number) {
        QFile file(stem + (number > 1 ? QString(" (%1)").arg(number) : QString()) + ".trace.jsonl");
        // Making it now keeps another window from taking the same name. The link tells why if it cannot be made.
        if (file.open(QIODevice::NewOnly) || !file.exists())
            return file.filesystemFileName();
    }
}

} // namespace reeve::editor
