#pragma once

#include <QObject>

#include <memory>

namespace reeve::editor {

class Workbench;

/// Knows which text the run on screen was made from. After a reload that failed or was cancelled, that is not the
/// document's.
class RunOrigin : public QObject {
    Q_OBJECT

public:
    using Text = std::shared_ptr<const std::string>;

    explicit RunOrigin(Workbench& bench);

    /// Null for a recording.
    const Text& text() const { return running_; }

signals:
    /// A scenario has been opened, and runs from its start.
    void began();

private:
    void follow(const QString& path, const std::string& text, bool keepMoment);

    enum class Outcome { None, Opened, Failed };

    Workbench& bench_;
    Text running_;
    Text latest_;
    QString latestPath_;
    /// Of the opening that ended last, until it is matched with its text.
    Outcome outcome_ = Outcome::None;
};

} // namespace reeve::editor
