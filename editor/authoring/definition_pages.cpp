#include "core/base/text.h"
#include "core/base/to_front.h"
#include "core/scenario/format.h"
#include "core/scenario/rules.h"
#include "editor/authoring/definition_list.h"
#include "editor/authoring/need_plot.h"
#include "editor/authoring/node_records.h"
#include "editor/authoring/shared_rules.h"
#include "editor/canvas/art.h"
#include "editor/document/place_words.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

constexpr const char* ownPicture = "A picture of your own…";

Params withPictures(Params params) {
    for (Param& param : params) {
        if (param.name != "icon")
            continue;
        param.kind = K::Choice;
        param.choices.emplace_back(ownPicture);
        for (const QString& name : art::names())
            param.choices.push_back(name.toStdString());
    }
    return params;
}

/// A list of definitions, the form of the current one, and what uses it.
class DefinitionPage : public Page {
public:
    DefinitionPage(const Desk& desk, const RuleTable& table, const std::function<Value()>& fresh)
        : Page(desk), list_(new DefinitionList(desk, table, fresh)) {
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

    void refresh() override {
        list_->refresh();
        const Definition definition = list_->current();
        title_->setText(qt(definition.name()));
        origin_->setText(definition.isInherited()
                             ? "Built in or included. What you change here is shown in bold, and kept in this scenario."
                             : "This scenario's own.");
        Value own = definition.own();
        const Value effective = definition.effective();
        // These tables are laid over what is inherited, so their own part alone would mislead.
        for (const char* key : {"triggers", "during"})
            if (own[key].isObject())
                own.set(key, effective[key]);
        form_->display(withNote(params()), own, definition.inherited());
        form_->setMistakes(desk().checker.mistakesAt(definition.path()));
        listUsers(definition);
    }

    Commands commands() override { return list_->commands(); }
    bool reveal(const JsonPath& path) override { return list_->reveal(path); }
    void focus(const JsonPath& path) override { form_->focusKey(path.size() > 3 ? path[3].key : ""); }

protected:
    virtual Params params() const = 0;

    void set(const std::string& key, const std::optional<Value>& value,
             Document::Gesture gesture = Document::Gesture::None) {
        const Definition definition = list_->current();
        const Value own = definition.own().isObject() ? definition.own() : Value::object();
        document().edit(
            QString("Set %1 of %2").arg(spokenName(key), qt(definition.name())),
            [&](Value& root) { definition.setOwn(root, completed(withKey(own, params(), key, value), key)); }, gesture);
    }
    /// Adds what a record cannot do without, now that this key has changed.
    virtual Value completed(Value record, const std::string& /*key*/) const { return record; }

    QWidget* formPane() const { return column({title_, origin_, form_}); }
    QWidget* users() const { return users_; }
    Definition current() const { return list_->current(); }

private:
    void choosePicture() {
        const QString file =
            QFileDialog::getOpenFileName(form_, "Choose a picture", QFileInfo(document().path()).path(),
                                         "Pictures (*.png *.svg *.jpg *.jpeg *.gif *.bmp)");
        if (file.isEmpty())
            return refresh();
        set("icon", pathFromScenario(document(), file));
    }

    /// For a tag, those that rules already look for or give.
    std::vector<std::string> namesOrTags(K kind) const {
        if (kind != K::NewName)
            return document().names(kind);
        const bool isGood = list_->current().kind() == K::Good;
        std::vector<std::string> tags = document().names(isGood ? K::Goods : K::Types);
        std::erase_if(tags, [&](const std::string& name) {
            return name.starts_with('$') || name == list_->current().name() ||
                   (!isGood && document().rules().types.find(name));
        });
        return tags;
    }

    void listUsers(const Definition& definition) {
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

    DefinitionList* list_;
    QLabel* title_ = heading();
    QLabel* origin_ = hint();
    ParamForm* form_ = new ParamForm([this](K kind) { return namesOrTags(kind); });
    QListWidget* users_ = new QListWidget;
    std::vector<JsonPath> places_;
};

/// For what needs no more than its form.
class FormPage : public DefinitionPage {
public:
    FormPage(const Desk& desk, const RuleTable& table) : DefinitionPage(desk, table, [] { return Value::object(); }) {
        QWidget* pane = formPane();
        pane->setMaximumWidth(560);
        centre = {titleOf(table.key), scrolled(pane)};
        centre.widget->setFocusProxy(left.widget->findChild<QListWidget*>());
        right = {"Used by", column({users()}, 0)};
    }

protected:
    Params params() const override {
        if (current().kind() == K::Good)
            return withPictures(format::good());
        const TypeId type = document().rules().types.find(current().name());
        Params all = withPictures(format::anyType());
        for (const bool agent : {false, true})
            for (const Param& param : agent ? format::agentType() : format::objectType())
                if (agent == (type && document().rules().types[type].isAgent) || current().own().has(param.name))
                    all.push_back(param);
        return all;
    }
};

/// With no thresholds, as it has no state for them to queue yet.
Value freshNeed() {
    return Value::object({{"rate", -5}});
}

class NeedPage : public DefinitionPage {
public:
    explicit NeedPage(const Desk& desk) : DefinitionPage(desk, tables::needs, freshNeed) {
        holders_->setObjectName("need holders");
        QWidget* below =
            row({column({heading("Agents that have it"), holders_}, 1), column({heading("Used by"), users()}, 1)});
        below->setFixedHeight(160);
        QLabel* help = hint("Drag a line to move its threshold. Double-click to add one.");
        help->setContentsMargins(8, 0, 8, 0);
        centre = {"Needs", column({plot_, help, below}, 0, 0)};
        meet_->setObjectName("meet need");
        meet_->setPopupMode(QToolButton::InstantPopup);
        meet_->setMenu(new QMenu(meet_));
        connect(meet_->menu(), &QMenu::aboutToShow, this, [this] { listPlaces(); });
        right = {"Properties", scrolled(column({formPane(), unmet_}, -1, 0))};
        plot_->dragBegan = [this] { gesture_ = document().beginGesture(); };
        plot_->dragCancelled = [this] { document().abandon(gesture_); };
        plot_->changed = [this](const std::string& key, const Value& value, bool dragging) {
            set(key, value, dragging ? gesture_ : Document::Gesture::None);
        };
        connect(holders_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
            give(item->text().toStdString(), item->checkState() == Qt::Checked);
        });
    }

    void refresh() override {
        DefinitionPage::refresh();
        plot_->setNeed(current().effective());
        unmet_->setVisible(!current().effective()["queues"].isString());
        const Rules& rules = document().rules();
        const std::vector<std::string> types = document().names(K::AgentType);
        const QSignalBlocker quiet(holders_);
        while (holders_->count() > std::ssize(types))
            delete holders_->item(holders_->count() - 1);
        for (int at = 0; at < std::ssize(types); ++at) {
            QListWidgetItem* item = at < holders_->count() ? holders_->item(at) : new QListWidgetItem(holders_);
            const bool has = std::ranges::count(rules.types[rules.types.find(types[at])].needs,
                                                rules.needs.find(current().name())) > 0;
            item->setText(qt(types[at]));
            item->setIcon(iconOf(rules, K::Type, types[at]));
            item->setCheckState(has ? Qt::Checked : Qt::Unchecked);
        }
    }

protected:
    Params params() const override { return format::need(); }

    /// A state and the thresholds that queue it come and go together.
    Value completed(Value record, const std::string& key) const override {
        if (key != "queues" || !current().inherited()["thresholds"].items().empty())
            return record;
        const Value threshold = Value::object({{"at", 50}, {"priority", nameOf(Priority::NeedNormal)}});
        if (!record.has("queues"))
            record.erase("thresholds");
        else if (record["thresholds"].items().empty())
            record = withKey(record, params(), "thresholds", Value::array({threshold}));
        return record;
    }

private:
    void listPlaces() {
        QMenu& menu = *meet_->menu();
        menu.clear();
        std::vector<std::string> types = document().names(K::ObjectType);
        moveToFront(types, [this](const std::string& type) {
            return Definition(document().scenario(), tables::types, type).isOwn();
        });
        for (const std::string& type : types)
            if (findNamed(document().rules().written["types"], type))
                menu.addAction(iconOf(document().rules(), K::Type, type), menuText(spokenName(type)), this,
                               [this, type] { meetAt(type); });
    }

    void meetAt(const std::string& type) {
        const Definition need = current();
        const Definition state(document().scenario(), tables::states,
                               freeName(document().rules(), tables::states, "use_" + type));
        document().edit("Meet " + qt(need.name()), [&](Value& root) {
            state.setOwn(root, stateThatMeets(document().rules(), need.name(), type));
            const Value own = need.own().isObject() ? need.own() : Value::object();
            need.setOwn(root, completed(withKey(own, params(), "queues", state.name()), "queues"));
        });
        desk().bench.notify(QString("Made the state %1. It is on the States tab.").arg(qt(state.name())));
    }

    void give(const std::string& typeName, bool has) {
        const Definition type(document().scenario(), tables::types, typeName);
        const std::string need = current().name();
        Value::Array needs = itemsOf(type.effective()["needs"]);
        std::erase_if(needs, [&](const Value& name) { return foldedName(name.text()) == foldedName(need); });
        if (has)
            needs.emplace_back(need);
        const bool asInherited = needs == itemsOf(type.inherited()["needs"]);
        const Value own = withKey(type.own().isObject() ? type.own() : Value::object(), format::type(), "needs",
                                  asInherited ? std::nullopt : std::optional<Value>(needs));
        document().edit("Set the needs of " + qt(typeName), [&](Value& root) { type.setOwn(root, own); });
    }

    NeedPlot* plot_ = new NeedPlot;
    QListWidget* holders_ = new QListWidget;
    QToolButton* meet_ = textButton("add", "Meet it at an object", [] {});
    QWidget* unmet_ = column({hint("No state restores it yet. Choose one under Queues, or have one made that walks to "
                                   "an object and uses it."),
                              row({meet_})});
    Document::Gesture gesture_ = Document::Gesture::None;
};

} // namespace

std::unique_ptr<Page> makeNeedPage(const Desk& desk) {
    return std::make_unique<NeedPage>(desk);
}

std::unique_ptr<Page> makeTypePage(const Desk& desk) {
    return std::make_unique<FormPage>(desk, tables::types);
}

std::unique_ptr<Page> makeGoodPage(const Desk& desk) {
    return std::make_unique<FormPage>(desk, tables::goods);
}

} // namespace reeve::editor
