#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"

#include <QAction>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

/// Finds any command of the menus by a few of its letters.
class CommandSearch : public QFrame {
public:
    explicit CommandSearch(QMainWindow& window) : QFrame(&window, Qt::Popup) {
        setObjectName("command_search");
        setAttribute(Qt::WA_DeleteOnClose);
        setFrameShape(QFrame::StyledPanel);
        collect(window.menuBar()->actions(), {});
        collect(window.actions(), {});

        text_->setPlaceholderText(tr("Type a command"));
        text_->installEventFilter(this);
        list_->setColumnCount(3);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFrameShape(QFrame::NoFrame);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 6, 6, 6);
        layout->addWidget(text_);
        layout->addWidget(list_);
        connect(text_, &QLineEdit::textChanged, this, [this] { fill(); });
        connect(text_, &QLineEdit::returnPressed, this, [this] { run(); });
        connect(list_, &QTreeWidget::itemClicked, this, [this] { run(); });
        fill();
        resize(600, 380);
        move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 70)));
        text_->setFocus();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        return (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) &&
               QCoreApplication::sendEvent(list_, event);
    }

private:
    struct Command {
        QPointer<QAction> action;
        QString menu;
    };

    void collect(const QList<QAction*>& actions, const QString& menu) {
        for (QAction* action : actions) {
            const auto same = [action](const Command& known) { return known.action == action; };
            if (action->isSeparator() || !action->isVisible() || !action->isEnabled())
                continue;
            if (action->menu())
                collect(action->menu()->actions(), (menu.isEmpty() ? menu : menu + " › ") + action->iconText());
            else if (std::ranges::none_of(commands_, same))
                commands_.push_back({action, menu});
        }
    }

    void fill() {
        list_->clear();
        const QStringList words = text_->text().split(' ', Qt::SkipEmptyParts);
        // Those whose own name begins with what was typed come first.
        for (const bool best : {true, false})
            for (std::size_t i = 0; i < commands_.size(); ++i) {
                const auto& [action, menu] = commands_[i];
                const QString name = action ? action->iconText() : QString();
                const QString all = name + ' ' + menu;
                const auto found = [&all](const QString& word) { return all.contains(word, Qt::CaseInsensitive); };
                if (!action || !std::ranges::all_of(words, found) ||
                    best != name.startsWith(text_->text().trimmed(), Qt::CaseInsensitive))
                    continue;
                auto* item = new QTreeWidgetItem(list_, {action->isChecked() ? name + "  ✓" : name, menu,
                                                         action->shortcut().toString(QKeySequence::NativeText)});
                item->setData(0, Qt::UserRole, static_cast<int>(i));
                item->setSizeHint(0, {0, fontMetrics().height() + 8});
                item->setForeground(1, theme::muted());
                item->setForeground(2, theme::muted());
            }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    void run() {
        if (!list_->currentItem())
            return;
        QAction* action = commands_[list_->currentItem()->data(0, Qt::UserRole).toUInt()].action;
        close();
        if (action)
            QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    }

    std::vector<Command> commands_;
    QLineEdit* text_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
};

} // namespace

void addCommandSearch(Workbench& bench) {
    bench.addAction({"search_commands", QObject::tr("&Search all commands…"), Menu::Help, 100,
                     QKeySequence("Ctrl+Shift+P"), "search"},
                    [&bench] { (new CommandSearch(bench.window()))->show(); });
}

} // namespace reeve::editor
