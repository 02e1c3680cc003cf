#include "editor/authoring/action_palette.h"

#include "core/edit/definitions.h"
#include "core/scenario/registry.h"
#include "editor/authoring/page.h"
#include "editor/canvas/art.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

namespace reeve::editor {

QString helpFor(const Rules& rules, const std::string& doing) {
    if (const ActionKind* action = rules.registry->findAction(doing))
        return qt(action->help);
    const Member* state = findNamed(rules.written["states"], doing);
    return state ? ("A state, nested here. " + qt(state->value["note"].text())).trimmed() : QString();
}

ActionPalette::ActionPalette() : search_(new QLineEdit), list_(new QListWidget), help_(hint()) {
    search_->setObjectName("action search");
    search_->setPlaceholderText("Search actions and states");
    search_->setClearButtonEnabled(true);
    search_->installEventFilter(this);
    list_->setDragEnabled(true);
    list_->setIconSize({14, 14});
    list_->setMinimumHeight(60);
    list_->installEventFilter(this);
    help_->setFixedHeight(4 * fontMetrics().lineSpacing());
    help_->setAlignment(Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{search_, list_, help_})
        layout->addWidget(widget);
    connect(search_, &QLineEdit::textChanged, this, &ActionPalette::filter);
    connect(list_, &QListWidget::itemDoubleClicked, this, [this] { chosen(current()); });
    connect(list_, &QListWidget::currentRowChanged, this,
            [this](int row) { help_->setText(entries_.value(row).second); });
}

void ActionPalette::refresh(const Rules& rules, const std::string& except) {
    QList<std::pair<QString, QString>> entries;
    for (const ActionKind& action : rules.registry->actions)
        entries.emplace_back(qt(action.name), qt(action.help));
    const qsizetype actions = entries.size();
    for (const StateDef& state : rules.states)
        if (state.name != except)
            entries.emplace_back(qt(state.name), helpFor(rules, state.name));
    if (std::exchange(entries_, entries) == entries)
        return;
    list_->clear();
    for (const auto& [name, help] : entries) {
        auto* item = new QListWidgetItem(art::glyph(list_->count() < actions ? "dot" : "layers"), name, list_);
        item->setToolTip(plainTip(help));
    }
    filter();
}

void ActionPalette::filter() {
    const QString wanted = search_->text().trimmed();
    int best = -1;
    int bestScore = 0;
    for (int row = 0; row < entries_.size(); ++row) {
        const QString name = QString(entries_[row].first).replace('_', ' ');
        const QString words = QString(wanted).replace('_', ' ');
        const int score = name.compare(words, Qt::CaseInsensitive) == 0                ? 4
                          : name.startsWith(words, Qt::CaseInsensitive)                ? 3
                          : name.contains(words, Qt::CaseInsensitive)                  ? 2
                          : entries_[row].second.contains(wanted, Qt::CaseInsensitive) ? 1
                                                                                       : 0;
        list_->item(row)->setHidden(score == 0);
        if (score > bestScore)
            std::tie(best, bestScore) = std::pair(row, score);
    }
    list_->setCurrentRow(best);
}

std::string ActionPalette::current() const {
    return entries_.value(list_->currentRow()).first.toStdString();
}

bool ActionPalette::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (watched == search_ && (key == Qt::Key_Up || key == Qt::Key_Down))
        return QCoreApplication::sendEvent(list_, event);
    if ((key != Qt::Key_Return && key != Qt::Key_Enter) || current().empty())
        return false;
    chosen(current());
    search_->selectAll();
    return true;
}

} // namespace reeve::editor
