#pragma once

#include "core/base/diagnostics.h"

#include <QDateTime>
#include <QString>

#include <memory>
#include <optional>
#include <vector>

class QLockFile;

namespace reeve::editor {

/// A copy of unsaved work in the user's data folder. It is locked while its editor lives, so one that is not locked
/// was left by a crash.
class RecoveryFile {
public:
    struct Work {
        /// Empty for a scenario that was never saved.
        QString path;
        std::string bytes;
        /// Whether `bytes` differ from the file. If not, only the orders are unsaved.
        bool edited = true;
        /// Given while simulating, and not kept.
        Value::Array orders;
        /// Tells which version of the file the work began from. Older autosaves lack it.
        std::optional<std::size_t> basis;
    };

    RecoveryFile();
    ~RecoveryFile();

    /// Those that no running editor holds, the newest first, each now locked.
    static std::vector<std::shared_ptr<RecoveryFile>> abandoned();

    [[nodiscard]] Result<void> write(const Work& work);
    [[nodiscard]] Result<Work> read() const;
    QDateTime written() const;
    void discard();

private:
    explicit RecoveryFile(QString file);

    QString file_;
    std::unique_ptr<QLockFile> lock_;
};

} // namespace reeve::editor
