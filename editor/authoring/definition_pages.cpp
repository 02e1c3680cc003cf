#include "core/base/text.h"
#include "core/base/to_front.h"
#include "core/scenario/format.h"
#include "core/scenario/rules.h"
#include "editor/authoring/definition_page.h"
#include "editor/authoring/need_plot.h"
#include "editor/authoring/node_records.h"
#include "editor/canvas/art.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

Params withPictures(Params params) {
    for (Param& param : params) {
        if (param.name != "icon")
            continue;
        param.kind = K::Choice;
        param.choices.emplace_back(DefinitionPage::ownPicture);
        for (const QString& name : art::names())
            param.choices.push_back(name.toStdString());
    }
    return params;
}

/// For what needs no more than its form.
class FormPage : public DefinitionPage {
public:
    FormPage(const Desk& desk, const RuleTable& table) : DefinitionPage(desk, table, [] { return Value::object(); }) {
        centreOnForm();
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
