#pragma once

#include "core/breakpoints/breakpoint.h"

#include <QObject>

class QMenu;

namespace reeve::editor {

class Workbench;

/// The breakpoints of the open file. They are kept in the user's settings, and the run always has them.
class Breakpoints : public QObject {
    Q_OBJECT

public:
    explicit Breakpoints(Workbench& bench);

    const std::vector<Breakpoint>& all() const { return list_; }
    /// Empty, or why that one can never be hit.
    QString problemWith(std::size_t index) const;
    /// Whether it is in the list, whatever its hit count and whether it is enabled.
    bool has(const Breakpoint& breakpoint) const;

    void setAll(std::vector<Breakpoint> list);
    void toggle(const Breakpoint& breakpoint);
    /// Shows it in a form, and on OK puts it at `index` or at the end.
    void edit(const Breakpoint& breakpoint, std::optional<std::size_t> index = {});

signals:
    void changed();
    /// The context menu of a row in the panel is about to open.
    void rowMenu(QMenu* menu, const reeve::Breakpoint& breakpoint);

private:
    QString settingName() const;
    void followFile();
    void store() const;
    void send();

    Workbench& bench_;
    std::vector<Breakpoint> list_;
    std::vector<std::string> problems_;
    /// Whether the file's next name is that of another scenario, rather than a new name for this one.
    bool otherFile_ = true;
};

} // namespace reeve::editor
