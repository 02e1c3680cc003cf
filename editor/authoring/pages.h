#pragma once

#include "editor/authoring/page.h"

#include <QPointer>

class QDockWidget;
class QStackedWidget;
class QTabBar;

namespace reeve::editor {

/// The tabs of Edit mode, and the Edit menu's commands, which go to the one in front.
class Pages : public QObject {
    Q_OBJECT

public:
    Pages(Workbench& bench, Document& document, Checker& checker, MapEditor& map);
    ~Pages() override;

    /// By its title, such as "States". Also changes to Edit mode.
    void open(const QString& title);
    void reveal(const JsonPath& path);

private:
    void addCommands();
    Page& front() const;
    void arrange();
    void refresh();

    Desk desk_;
    std::vector<std::unique_ptr<Page>> pages_;
    QTabBar* tabs_;
    QStackedWidget* centre_;
    QPointer<QStackedWidget> left_;
    QPointer<QStackedWidget> right_;
    QWidget* mistakes_;
    /// The dock that the page in front last asked for.
    QString leftDock_;
};

/// The document's mistakes, each leading to its place, with what would mend it. Hidden while there are none.
QWidget* makeMistakeList(const Desk& desk);

} // namespace reeve::editor
