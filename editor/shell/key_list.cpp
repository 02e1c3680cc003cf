#include "editor/shell/workbench.h"
#include "editor/widgets/tr.h"

#include <QAction>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

struct Group {
    QString title;
    QList<std::pair<QString, QString>> keys;
};

void collect(const QList<QAction*>& actions, QSet<const QAction*>& seen, Group& group) {
    for (const QAction* action : actions) {
        if (action->menu()) {
            collect(action->menu()->actions(), seen, group);
        } else if (action->isVisible() && !action->shortcut().isEmpty() && !seen.contains(action)) {
            seen << action;
            // These two also name what they would undo.
            const bool undoes = action->objectName() == "undo" || action->objectName() == "redo";
            group.keys.append({action->shortcut().toString(QKeySequence::NativeText),
                               undoes ? action->iconText().section(' ', 0, 0) : action->iconText()});
        }
    }
}

QList<Group> groupsOf(const QMainWindow& window) {
    QList<Group> groups;
    QSet<const QAction*> seen;
    for (const QAction* menu : window.menuBar()->actions())
        collect(menu->menu()->actions(), seen, groups.emplace_back(Group{menu->iconText()}));
    Group& rest = groups.emplace_back(
        Group{tr("Other"), {{tr("Wheel"), tr("Zoom the map")}, {tr("Space+drag"), tr("Pan the map")}}});
    collect(window.actions(), seen, rest);
    groups.removeIf([](const Group& group) { return group.keys.isEmpty(); });
    return groups;
}

/// In three columns of about one height.
QString tableOf(const QList<Group>& groups) {
    qsizetype all = 0;
    for (const Group& group : groups)
        all += group.keys.size() + 2;
    QString html = "<table cellpadding=6><tr><td><table cellspacing=2>";
    qsizetype rows = 0;
    qsizetype column = 1;
    for (const Group& group : groups) {
        if (rows + group.keys.size() / 2 > all * column / 3) {
            html += "</table></td><td><table cellspacing=2>";
            ++column;
        }
        rows += group.keys.size() + 2;
        html += "<tr><td></td><td><b>" + group.title.toHtmlEscaped() + "</b></td></tr>";
        for (const auto& [key, text] : group.keys)
            html += "<tr><td align=right nowrap>" + key.toHtmlEscaped() + "&nbsp;&nbsp;</td><td nowrap>" +
                    text.toHtmlEscaped() + "</td></tr>";
        html += "<tr><td>&nbsp;</td></tr>";
    }
    return html + "</table></td></tr></table>";
}

void showKeys(Workbench& bench) {
    auto* dialog = new QDialog(&bench.window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr(bench.mode() == Mode::Edit ? "Keys in Edit mode" : "Keys in Simulate mode"));
    auto* table = new QLabel(tableOf(groupsOf(bench.window())));
    auto* scroll = new QScrollArea;
    scroll->setWidget(table);
    scroll->setFrameShape(QFrame::NoFrame);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(scroll);
    layout->addWidget(buttons);
    dialog->resize((table->sizeHint() + QSize(40, 64)).boundedTo(dialog->screen()->availableSize() * 0.95));
    dialog->open();
}

} // namespace

void addKeyList(Workbench& bench) {
    bench.addAction({"keys", tr("&Keys"), Menu::Help, 110, QKeySequence::HelpContents}, [&bench] { showKeys(bench); });
}

} // namespace reeve::editor
