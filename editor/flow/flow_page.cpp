// The Flow tab of Edit mode: the diagram that the rules give, and the few numbers of whatever is picked on it.

#include "core/edit/definitions.h"
#include "core/flow/flow_output.h"
#include "core/flow/head_count.h"
#include "core/scenario/format.h"
#include "core/source/describe_rules.h"
#include "editor/canvas/art.h"
#include "editor/flow/chain_dialog.h"
#include "editor/flow/design_figures.h"
#include "editor/flow/flow_view.h"
#include "editor/flow/trial_window.h"
#include "editor/panels/panel_parts.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

constexpr std::array chainKinds{ChainStep::Kind::Source, ChainStep::Kind::Gatherer, ChainStep::Kind::Workshop,
                                ChainStep::Kind::Store};

class FlowPage : public Page {
public:
    explicit FlowPage(const Desk& desk) : Page(desk), figures_(new DesignFigures(desk.checker, &desk.bench)) {
        leftDock = "balance";
        centre = {"Flow", makeCentre()};
        form_->setObjectName("flow form");
        counts_->setObjectName("count form");
        limits_->setObjectName("flow_limits");
        howMany_->setObjectName("flow_how_many");
        form_->setLive();
        chosen_ = column({row({limits_, howMany_}), counts_, form_, row({allKeys_, onMap_})}, -1, 0);
        right = {"Properties", scrolled(column({title_, advice_, chosen_}))};
        figures_->showIn(view_);

        connect(figures_, &DesignFigures::changed, this, [this] {
            view_->display(figures_->balance().graph,
                           figures_->scenario() ? looksOf(figures_->scenario()->rules) : Looks());
            if (document().isOpen())
                refresh();
        });
        connect(figures_, &DesignFigures::picked, this, &FlowPage::pick);
        connect(&document(), &Document::opened, this, [this] { name_.clear(); });
        connect(form_, &ParamForm::edited, this, &FlowPage::setKey);
        connect(counts_, &ParamForm::edited, this, &FlowPage::setCount);
        view_->clicked = [this](const FlowNode* node) {
            pick(node ? node->name : "", node && node->kind == FlowNode::Kind::Need);
        };
        view_->joined = [this](const FlowNode& from, const FlowNode* to) { join(from, to); };
        view_->menuAsked = [this](QPoint at, const FlowNode* node, const std::string& good) {
            offerSteps(at, node, good, true);
        };
    }

    void refresh() override {
        const Rules& rules = document().rules();
        const bool isKnown =
            isNeed_ ? static_cast<bool>(rules.needs.find(name_)) : static_cast<bool>(rules.types.find(name_));
        view_->setSelected(name_, isNeed_);
        chosen_->setVisible(isKnown);
        advice_->setVisible(!isKnown);
        title_->setText(isKnown ? titleOf(name_) : QString("The flow of goods"));
        if (!isKnown)
            return;
        const Definition picked = definition();
        form_->display(keys(), picked.own(), picked.inherited());
        form_->setMistakes(desk().checker.mistakesAt(picked.path()));
        limits_->setVisible(!good().empty());
        limits_->setText(menuText("What limits " + spokenName(good()) + '?'));
        for (QWidget* ofObjects : std::initializer_list<QWidget*>{counts_, howMany_, onMap_})
            ofObjects->setVisible(!isNeed_ && !objectIds().empty());
        if (const ScenarioPtr& scenario = desk().checker.scenario(); scenario && desk().checker.current() && !isNeed_)
            showCounts(*scenario);
    }

    Commands commands() override { return {}; }
    bool reveal(const JsonPath& /*path*/) override { return false; }

private:
    QWidget* makeCentre() {
        auto* panel = new QWidget;
        QBoxLayout* buttons = beginPanel(panel);
        for (const ChainStep::Kind kind : chainKinds) {
            QToolButton* button =
                textButton("add", chainStepName(kind), [this, kind] { addStep(kind, isNeed_ ? "" : name_, good()); });
            button->setObjectName("add " + chainStepName(kind).toLower());
            buttons->addWidget(button);
        }
        auto* caption = new TextLine;
        caption->setText({}, "At most, a day, by the rules");
        QToolButton* save = smallButton("export", "Export as PNG");
        connect(save, &QToolButton::clicked, this,
                [=, this] { exportFile(panel, "flow.png", "Pictures (*.png)", view_->toPng(caption->text())); });
        buttons->addWidget(caption, 1);
        buttons->addWidget(save);
        view_->setObjectName("design_flow");
        view_->setEmptyText("Nothing makes, holds or uses goods yet.\nBegin a chain with a source, such as a planter.");
        panel->layout()->addWidget(view_);
        return panel;
    }

    Definition definition() const { return {document().scenario(), isNeed_ ? tables::needs : tables::types, name_}; }

    std::string good() const {
        const FlowNode* node = view_->graph().find(name_, isNeed_);
        return node ? mainGoodOf(view_->graph(), *node) : "";
    }

    std::set<std::string> objectIds() const {
        std::set<std::string> ids;
        for (const MapThing& thing : document().things().all())
            if (thing.type && thing.type->name == name_ && !isNeed_)
                ids.insert(thing.id());
        return ids;
    }

    /// Those that bear on how much flows, and that it has.
    Params keys() const {
        const Value record = definition().effective();
        Params params;
        for (const char* key : {"rate", "thresholds", "recipe", "capacity", "users", "stock", "ticks_per_unit",
                                "radius", "offers", "job"})
            if (const Param* param = findParam(isNeed_ ? format::need() : format::type(), key);
                param &&
                (record.has(key) || (!record.has("users") && (param->name == "capacity" || param->name == "offers"))))
                params.push_back(*param);
        return params;
    }

    void showCounts(const Scenario& scenario) {
        const TypeId type = scenario.rules.types.find(name_);
        if (!type)
            return;
        Params params{Param("how_many", ParamKind::Integer, "The Building Agent places new ones beside the last.")
                          .range(1, 1000)
                          .required()};
        if (scenario.rules.types[type].job)
            params.push_back(
                Param("workers", ParamKind::Integer, "New ones are taken from the agents that have no job.")
                    .range(0, 10'000)
                    .required());
        const Value counts = Value::object(
            {{"how_many", objectIds().size()}, {"workers", workersOf(document().root(), scenario, type).size()}});
        counts_->setOriginal(counts);
        counts_->display(params, counts);
    }

    void pick(const std::string& name, bool isNeed) {
        commitTyping();
        name_ = name;
        isNeed_ = isNeed;
        const std::set<std::string> ids = objectIds();
        desk().map.select({{}, ids});
        refresh();
    }

    void setKey(const std::string& key, const std::optional<Value>& value) {
        const Definition picked = definition();
        const Value own = withKey(picked.own().isObject() ? picked.own() : Value::object(),
                                  isNeed_ ? format::need() : format::type(), key, value);
        document().edit(
            QString("Set %1 of %2").arg(spokenName(key), qt(name_)), [&](Value& root) { picked.setOwn(root, own); },
            typingGesture());
    }

    void setCount(const std::string& key, const std::optional<Value>& value) {
        const ScenarioPtr scenario = checkContent(document().content(), document().path()).scenario;
        Value before;
        Content(document().content()).editWithRows([&](const Value& whole) { before = whole; });
        Value root = before;
        const int count = value.value_or(Value()).integer();
        if (!scenario) {
            desk().bench.notify("Mend the scenario's mistakes first.");
        } else if (key == "workers") {
            if (setWorkerCount(root, *scenario, scenario->rules.types.find(name_), count) < count)
                desk().bench.notify(
                    "No other agent is without a job. Take one from another building, or add one on the map.");
        } else if (const auto done = setObjectCount(root, scenario, name_, count); !done) {
            desk().bench.notify(qt(capitalised(done.error())) + '.');
            root = before;
        }
        if (root["map"]["rows"] == before["map"]["rows"])
            setAt(root, {"map", "rows"}, Value());
        if (!document().edit(QString("Set %1 for %2").arg(spokenName(key), qt(name_)),
                             [&](Value& edited) { edited = root; }))
            refresh();
    }

    void addStep(ChainStep::Kind kind, const std::string& from, const std::string& good) {
        askChainStep(desk(), kind, from, good, [this](const std::string& type) { pick(type, false); });
    }

    void offerSteps(QPoint at, const FlowNode* node, const std::string& good, bool withQuestions) {
        auto* menu = new QMenu(view_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const std::string from = node && node->kind != FlowNode::Kind::Need ? node->name : "";
        if (withQuestions && !good.empty())
            menu->addAction(menuText("What limits " + spokenName(good) + '?'), this,
                            [this, good] { showLimits(desk().bench, good); });
        if (withQuestions && !from.empty())
            menu->addAction("How many do I need?", this, [this, from] { showHowMany(desk().bench, from); });
        menu->addSeparator();
        for (const ChainStep::Kind kind : chainKinds)
            if (from.empty() || kind != ChainStep::Kind::Source)
                menu->addAction(
                    art::glyph("add"),
                    menuText(chainStepName(kind) +
                             (good.empty() || kind == ChainStep::Kind::Source ? "" : " for " + spokenName(good)) + "…"),
                    this, [=, this] { addStep(kind, from, good); });
        menu->popup(at);
    }

    void join(const FlowNode& from, const FlowNode* to) {
        const std::string carried = mainGoodOf(view_->graph(), from);
        if (!to)
            return offerSteps(QCursor::pos(), &from, carried, false);
        // The diagram is of an earlier version while the scenario has mistakes.
        if (figures_->scenario() != desk().checker.scenario() || !desk().checker.current() || carried.empty())
            return desk().bench.notify(carried.empty() ? "That has no goods to pass on."
                                                       : "Mend the scenario's mistakes first.");
        EditedScenario edited = document().scenario();
        if (const auto linked = linkChain(edited, from.name, *to, carried); !linked)
            return desk().bench.notify(qt(linked.error()));
        const FlowNode target = *to;
        document().edit(QString("Link %1 to %2").arg(qt(from.name), qt(target.name)),
                        [&](Value& root) { root = edited.root(); });
        pick(target.name, target.kind == FlowNode::Kind::Need);
    }

    DesignFigures* figures_;
    std::string name_;
    bool isNeed_ = false;
    FlowView* view_ = new FlowView;
    QLabel* title_ = heading();
    QLabel* advice_ =
        hint("Click a card, or a line of the balance sheet, to change its numbers here.\n\nDrag from a card's + to "
             "another card to send its goods there, or to an empty place to add the next link.");
    ParamForm* counts_ = new ParamForm(names());
    ParamForm* form_ = new ParamForm(names());
    QToolButton* limits_ = textButton("chart", {}, [this] { showLimits(desk().bench, good()); });
    QToolButton* howMany_ = textButton({}, "How many do I need?", [this] { showHowMany(desk().bench, name_); });
    QToolButton* allKeys_ = textButton("edit", "All its properties", [this] { desk().reveal(definition().path()); });
    QToolButton* onMap_ = textButton("follow", "Show on the map", [this] {
        const std::set<std::string> ids = objectIds();
        desk().reveal(document().things().find(*ids.begin())->path());
        desk().map.select({{}, ids});
    });
    QWidget* chosen_ = nullptr;
};

} // namespace

std::unique_ptr<Page> makeFlowPage(const Desk& desk) {
    return std::make_unique<FlowPage>(desk);
}

} // namespace reeve::editor
