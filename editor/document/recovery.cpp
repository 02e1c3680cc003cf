#include "editor/document/recovery.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/files/output.h"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

namespace reeve::editor {
namespace {

QDir folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/reeve/recovery";
}

} // namespace

RecoveryFile::RecoveryFile()
    : RecoveryFile(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".autosave")) {}

RecoveryFile::RecoveryFile(QString file) : file_(std::move(file)), lock_(std::make_unique<QLockFile>(file_ + ".lock")) {
    // Only the death of its owner frees a lock, never its age.
    lock_->setStaleLockTime(0);
}

RecoveryFile::~RecoveryFile() = default;

std::vector<std::shared_ptr<RecoveryFile>> RecoveryFile::abandoned() {
    std::vector<std::shared_ptr<RecoveryFile>> found;
    for (const QFileInfo& file : folder().entryInfoList({"*.autosave"}, QDir::Files, QDir::Time)) {
        std::shared_ptr<RecoveryFile> candidate(new RecoveryFile(file.filePath()));
        if (candidate->lock_->tryLock(0))
            found.push_back(std::move(candidate));
    }
    return found;
}

// The first line is JSON: an object, or only the scenario's path. The rest is what saving would have written.
Result<void> RecoveryFile::write(const Work& work) {
    QFileInfo(file_).dir().mkpath(".");
    if (!lock_->isLocked())
        lock_->tryLock(0);
    const Value head = Value::object({{"path", work.path.toStdString()},
                                      {"edited", work.edited},
                                      {"orders", work.orders},
                                      {"basis", work.basis ? std::to_string(*work.basis) : ""}});
    return writeAtomically(QFileInfo(file_).filesystemFilePath(), toJson(head) + '\n' + work.bytes);
}

Result<RecoveryFile::Work> RecoveryFile::read() const {
    return readBytes(QFileInfo(file_).filesystemFilePath()).and_then([&](const std::string& bytes) {
        const std::size_t lineEnd = bytes.find('\n');
        return parseJson(bytes.substr(0, lineEnd), file_.toStdString()).map([&](const Value& head) {
            return Work{QString::fromStdString((head.isString() ? head : head["path"]).text()),
                        bytes.substr(lineEnd + 1), head["edited"].flag(true), head["orders"].items(),
                        toNumber<std::size_t>(head["basis"].text())};
        });
    });
}

QDateTime RecoveryFile::written() const {
    return QFileInfo(file_).lastModified();
}

void RecoveryFile::discard() {
    QFile::remove(file_);
    lock_->unlock();
}

} // namespace reeve::editor
