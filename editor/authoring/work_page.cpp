#include "core/edit/things.h"
#include "core/scenario/format.h"
#include "core/scenario/rules.h"
#include "editor/authoring/definition_page.h"

#include <QStackedWidget>
#include <QTabWidget>

namespace reeve::editor {
namespace {

/// The first building with a job that belongs to no kind yet, and of those one that is on the map.
Value freshWork(const Document& document) {
    const auto isFree = [](const TypeDef* type) { return type && type->job && !type->work; };
    for (const MapThing& thing : document.things().all())
        if (isFree(thing.type))
            return Value::object({{"at", Value::array({thing.type->name})}});
    for (const TypeDef& type : document.rules().types)
        if (isFree(&type))
            return Value::object({{"at", Value::array({type.name})}});
    return Value::object({{"at", Value::array()}});
}

class RecordPage : public DefinitionPage {
public:
    RecordPage(const Desk& desk, const RuleTable& table, const Params& params, const std::function<Value()>& fresh,
               const QString& about)
        : DefinitionPage(desk, table, fresh), params_(params) {
        centreOnForm(about);
    }

protected:
    Params params() const override { return params_; }

private:
    const Params& params_;
};

/// A zone is a bare list, so its form has that as its only key.
class ZonePage : public DefinitionPage {
public:
    explicit ZonePage(const Desk& desk)
        : DefinitionPage(desk, tables::zones, [] {
              return Value::array({Value::object({{"at", Pos(0, 0)}, {"to", Pos(0, 0)}})});
          }) {
        centreOnForm("A zone is a named part of the map, made of rectangles. A guard asks about it with in_zone.");
    }

protected:
    Params params() const override {
        return {Param("areas", ParamKind::Records, "Its rectangles.").with(format::zoneArea()).required()};
    }
    Value recordOf(Value definition) const override {
        return definition.isNull() ? definition : Value::object({{"areas", definition}});
    }
    Value completed(Value record, const std::string& /*key*/) const override { return record["areas"]; }
};

/// Kinds of work, skills and zones: three small tables that share one tab.
class WorkPage : public Page {
public:
    explicit WorkPage(const Desk& desk) : Page(desk) {
        add("Kinds", new RecordPage(
                         desk, tables::work, format::work(), [this] { return freshWork(document()); },
                         "A kind of work is the jobs of some types of building. Give agents a priority for "
                         "it on the Jobs tab, and they take the best open task by themselves."));
        add("Skills", new RecordPage(
                          desk, tables::skills, format::skill(), [] { return Value::object(); },
                          "A skill is a number that every agent has. Guards read it by its name, and a kind "
                          "of work can go faster with it, and train it."));
        add("Zones", new ZonePage(desk));
        tabs_->setObjectName("work tables");
        tabs_->setDocumentMode(true);
        left = {"Work", tabs_};
        centre = {"Work", forms_};
        right = {"Used by", users_};
        connect(tabs_, &QTabWidget::currentChanged, this, [this](int index) {
            commitTyping();
            forms_->setCurrentIndex(index);
            users_->setCurrentIndex(index);
            refresh();
        });
    }

    void refresh() override { front().refresh(); }
    Commands commands() override { return front().commands(); }
    void focus(const JsonPath& path) override { front().focus(path); }

    bool reveal(const JsonPath& path) override {
        const auto found = std::ranges::find_if(parts_, [&](Page* part) { return part->reveal(path); });
        if (found != parts_.end())
            tabs_->setCurrentIndex(static_cast<int>(found - parts_.begin()));
        return found != parts_.end();
    }

private:
    void add(const QString& title, Page* part) {
        part->setParent(this);
        parts_.push_back(part);
        tabs_->addTab(part->left.widget, title);
        forms_->addWidget(part->centre.widget);
        users_->addWidget(part->right.widget);
    }

    Page& front() const { return *parts_.at(tabs_->currentIndex()); }

    QTabWidget* tabs_ = new QTabWidget;
    QStackedWidget* forms_ = new QStackedWidget;
    QStackedWidget* users_ = new QStackedWidget;
    std::vector<Page*> parts_;
};

} // namespace

std::unique_ptr<Page> makeWorkPage(const Desk& desk) {
    return std::make_unique<WorkPage>(desk);
}

} // namespace reeve::editor
