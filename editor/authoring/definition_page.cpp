#include "editor/authoring/definition_page.h"

#include "core/base/text.h"
#include "core/scenario/rules.h"
#include "editor/authoring/shared_rules.h"
#include "editor/document/place_words.h"
#include "editor/widgets/words.h"

#include <QFileDialog>
#include <QLabel>
#include <QListWidget>

namespace reeve::editor {

DefinitionPage::DefinitionPage(const Desk& desk, const RuleTable& table, const std::function<Value()>& fresh)
    : Page(desk), list_(new DefinitionList(desk, table, fresh)),
      form_(new ParamForm([this](ParamKind kind) { return namesOrTags(kind); })), users_(new QListWidget) {
    left = {titleOf(table.key), column({list_}, 0)};
    form_->setObjectName(QString(table.noun) + " form");
    list_->chosen = [this] { refresh(); };
    connect(form_, &ParamForm::edited, this, [this](const std::string& key, const std::optional<Value>& value) {
        key == "icon" && value == Value(ownPicture) ? choosePicture() : set(key, value, typingGesture());
    });
    form_->setLive();
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(users_, signal, this, [this] {
            if (const int at = users_->currentRow(); at >= 0 && at < std::ssize(places_))
                this->desk().reveal(JsonPath(places_[at]));
        });
}

void DefinitionPage::refresh() {
    list_->refresh();
    const Definition definition = list_->current();
    title_->setText(qt(definition.name()));
    const bool any = !definition.name().empty();
    form_->setVisible(any);
    if (!any) {
        users_->clear();
        return origin_->setText("There is none yet. Press New, under the list.");
    }
    origin_->setText(definition.isInherited()
                         ? "Built in or included. What you change here is shown in bold, and kept in this scenario."
                         : "This scenario's own.");
    Value own = recordOf(definition.own());
    const Value effective = definition.effective();
    // These tables are laid over what is inherited, so their own part alone would mislead.
    for (const char* key : {"triggers", "during"})
        if (own[key].isObject())
            own.set(key, effective[key]);
    form_->display(definition.kind() == ParamKind::Zone ? params() : withNote(params()), own,
                   recordOf(definition.inherited()));
    form_->setMistakes(desk().checker.mistakesAt(definition.path()));
    listUsers(definition);
}

void DefinitionPage::set(const std::string& key, const std::optional<Value>& value, Document::Gesture gesture) {
    const Definition definition = list_->current();
    const Value own = definition.isOwn() ? recordOf(definition.own()) : Value();
    document().edit(
        QString("Set %1 of %2").arg(spokenName(key), qt(definition.name())),
        [&](Value& root) {
            definition.setOwn(root,
                              completed(withKey(own.isObject() ? own : Value::object(), params(), key, value), key));
        },
        gesture);
}

void DefinitionPage::centreOnForm(const QString& about) {
    QWidget* pane = about.isEmpty() ? formPane() : column({hint(about), title_, origin_, form_});
    pane->setMaximumWidth(560);
    centre = {left.title, scrolled(pane)};
    centre.widget->setFocusProxy(&list_->list());
    right = {"Used by", column({users_}, 0)};
}

QWidget* DefinitionPage::formPane() const {
    return column({title_, origin_, form_});
}

QWidget* DefinitionPage::users() const {
    return users_;
}

void DefinitionPage::choosePicture() {
    const QString file = QFileDialog::getOpenFileName(form_, "Choose a picture", QFileInfo(document().path()).path(),
                                                      "Pictures (*.png *.svg *.jpg *.jpeg *.gif *.bmp)");
    if (file.isEmpty())
        return refresh();
    set("icon", pathFromScenario(document(), file));
}

/// For a tag, those that rules already look for or give.
std::vector<std::string> DefinitionPage::namesOrTags(ParamKind kind) const {
    if (kind != ParamKind::NewName)
        return document().names(kind);
    const bool isGood = list_->current().kind() == ParamKind::Good;
    std::vector<std::string> tags = document().names(isGood ? ParamKind::Goods : ParamKind::Types);
    std::erase_if(tags, [&](const std::string& name) {
        return name.starts_with('$') || name == list_->current().name() ||
               (!isGood && document().rules().types.find(name));
    });
    return tags;
}

void DefinitionPage::listUsers(const Definition& definition) {
    constexpr int mostListed = 500;
    users_->clear();
    places_.clear();
    const auto add = [&](const QString& text, const JsonPath& path) {
        users_->addItem(text);
        places_.push_back(path);
    };
    if (const int tiles = document().tiles().count(definition.glyph()); tiles > 0)
        add(qt(counted(tiles, "tile")) + " of the map", {"map"});
    // The built-in rules use one another too.
    Value whole = document().root();
    whole.set("rules", document().rules().written);
    const std::vector<Use> uses = usesOf(whole, document().rules(), {definition.kind(), {definition.name()}, {}});
    for (auto use = uses.begin(); use != uses.end() && users_->count() < mostListed; ++use)
        if (const QString text = qt(placeInWords(whole, use->path));
            places_.empty() || users_->item(users_->count() - 1)->text() != text)
            add(text, use->path);
    if (places_.empty())
        (new QListWidgetItem("Nothing uses it yet.", users_))->setFlags(Qt::NoItemFlags);
}

} // namespace reeve::editor
