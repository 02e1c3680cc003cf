#pragma once

#include <QString>

#include <filesystem>
#include <mutex>

namespace reeve::editor {

/// Names the files for linked games' recordings. Only a file that the user has named is ever replaced.
class RecordingFolder {
public:
    /// The next file is this one, and later ones are numbered beside it. With none, they go to the user's data folder.
    void choose(const QString& path);
    /// Any thread may ask.
    std::filesystem::path newFile(const QString& game);

private:
    std::mutex mutex_;
    QString chosen_;
    bool isUsed_ = false;
};

} // namespace reeve::editor
