#include "editor/authoring/definition_list.h"

#include "core/base/text.h"
#include "core/scenario/rules.h"
#include "editor/authoring/field.h"
#include "editor/canvas/art.h"
#include "editor/document/place_words.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QToolButton>

namespace reeve::editor {

DefinitionList::DefinitionList(const Desk& desk, const RuleTable& table, std::function<Value()> fresh)
    : desk_(desk), table_(table), list_(new QListWidget),
      copy_(textButton({}, "Copy", [this] { commands().duplicate(); })),
      rename_(textButton({}, "Rename", [this] { rename(); })), remove_(textButton({}, "Delete", [this] { remove(); })) {
    list_->setObjectName(table.key);
    list_->setAccessibleName(titleOf(table.key));
    list_->setIconSize({20, 20});
    list_->setMinimumHeight(60);
    QToolButton* add = textButton("add", "New", [this, fresh = std::move(fresh)] {
        create(QString("New ") + table_.noun, "new_" + foldedName(table_.noun), fresh());
    });
    add->setObjectName(QString("new ") + table.noun);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(list_, 1);
    layout->addWidget(row({add, copy_, rename_, remove_}));
    copy_->setVisible(table.kind != ParamKind::Category);
    connect(list_, &QListWidget::currentTextChanged, this, [this](const QString& name) {
        current_ = name.toStdString();
        chosen();
    });
}

void DefinitionList::refresh() {
    const std::vector<std::string> names = desk_.document.names(table_.kind);
    const QSignalBlocker quiet(list_);
    const int before = list_->currentRow();
    while (list_->count() > std::ssize(names))
        delete list_->item(list_->count() - 1);
    int found = -1;
    for (int at = 0; at < std::ssize(names); ++at) {
        QListWidgetItem* item = at < list_->count() ? list_->item(at) : new QListWidgetItem(list_);
        const Definition definition(desk_.document.scenario(), table_, names[at]);
        const bool own = definition.isOwn();
        QFont weight = font();
        weight.setBold(own);
        item->setText(qt(names[at]));
        item->setFont(weight);
        item->setToolTip(!own                       ? "Built in or included"
                         : definition.isInherited() ? "Changed in this scenario"
                                                    : "This scenario's own");
        if (own && !desk_.checker.mistakesAt(definition.path()).empty()) {
            item->setIcon(art::glyph("warning"));
        } else if (table_.kind == ParamKind::Category) {
            QPixmap patch(14, 14);
            patch.fill(theme::colourOf(names[at]));
            item->setIcon(patch);
        } else {
            item->setIcon(iconOf(desk_.document.rules(), table_.kind, names[at]));
        }
        found = foldedName(names[at]) == foldedName(current_) ? at : found;
    }
    if (found < 0 && !names.empty())
        found = std::clamp(before, 0, list_->count() - 1);
    if (found != list_->currentRow())
        list_->setCurrentRow(found, QItemSelectionModel::ClearAndSelect);
    current_ = found < 0 ? "" : names[found];
    const Definition now = current();
    rename_->setEnabled(found >= 0 && !now.isInherited());
    copy_->setEnabled(found >= 0);
    rename_->setToolTip(now.isInherited() ? "What is built in or included keeps its name. Copy it instead." : "");
    remove_->setEnabled(now.isOwn());
    remove_->setText(now.isInherited() ? "Reset" : "Delete");
    remove_->setToolTip(now.isInherited() ? "Take back this scenario's changes to it" : "");
}

void DefinitionList::setCurrent(const std::string& name) {
    commitTyping();
    current_ = name;
    chosen();
}

Commands DefinitionList::commands() {
    Commands commands;
    if (current_.empty())
        return commands;
    if (table_.kind != ParamKind::Category)
        commands.duplicate = [this] { create("Copy " + qt(current_), current_ + "_copy", current().copy()); };
    if (!current().isInherited())
        commands.rename = [this] { rename(); };
    if (current().isOwn())
        commands.remove = [this] { remove(); };
    return commands;
}

bool DefinitionList::reveal(const JsonPath& path) {
    const std::size_t depth = startsWith(path, {"rules", table_.key}) ? 2 : startsWith(path, {table_.key}) ? 1 : 0;
    if (depth > 0 && path.size() > depth)
        current_ = path[depth].key;
    return depth > 0;
}

std::optional<std::string> DefinitionList::ask(const QString& title, const std::string& proposed) {
    commitTyping();
    return askName(this, title, proposed, true,
                   [this](const std::string& name) { return nameMistake(desk_.document.rules(), table_, name); });
}

void DefinitionList::create(const QString& title, const std::string& stem, const Value& record) {
    const std::optional<std::string> name = ask(title, freeName(desk_.document.rules(), table_, stem));
    if (!name)
        return;
    const Definition made(desk_.document.scenario(), table_, current_ = *name);
    desk_.document.edit(title, [&](Value& root) { made.setOwn(root, record); });
}

void DefinitionList::rename() {
    const Definition old = current();
    const std::optional<std::string> name = ask("Rename " + qt(old.name()), old.name());
    if (!name)
        return;
    const std::size_t users = usersInWords(desk_.document.root(), old.uses()).size();
    const bool drawnByName = table_.kind == ParamKind::Type || table_.kind == ParamKind::Good;
    current_ = *name;
    desk_.document.rename("Rename " + qt(old.name()), {old.kind(), {old.name()}, {}}, *name, [&](Value& root) {
        if (drawnByName && !old.effective().has("icon") && art::names().contains(qt(old.name())))
            setAt(root, old.path() / "icon", old.name());
        old.rename(root, *name);
    });
    if (users > 0)
        desk_.bench.notify(
            QString("Renamed, also in %1.").arg(qt(counted(static_cast<std::int64_t>(users), "other place"))));
}

void DefinitionList::remove() {
    const Definition old = current();
    if (!old.isInherited()) {
        std::vector<Use> uses = old.uses();
        std::vector<Use> left;
        std::ranges::copy_if(uses, std::back_inserter(left), [](const Use& use) { return use.dependant.empty(); });
        std::erase_if(uses, [](const Use& use) { return use.dependant.empty(); });
        std::vector<std::string> users = usersInWords(desk_.document.root(), uses);
        if (const int tiles = desk_.document.tiles().count(old.glyph()); tiles > 0)
            users.insert(users.begin(), counted(tiles, "tile") + " of the map");
        if (!confirmRemoval(this, QString("The %1 %2").arg(table_.noun, qt(old.name())), users,
                            usersInWords(desk_.document.root(), left)))
            return;
    }
    Content content = desk_.document.content();
    content.editWithRows([&](Value& root) { old.remove(root); });
    desk_.document.commit((old.isInherited() ? "Reset " : "Delete ") + qt(old.name()), content);
}

} // namespace reeve::editor
