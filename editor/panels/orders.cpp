#include "core/load/builtin_registry.h"
#include "core/scenario/terrain.h"
#include "core/sim/order_text.h"
#include "core/sim/simulation.h"
#include "core/source/run_source.h"
#include "editor/authoring/param_form.h"
#include "editor/canvas/art.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

using Names = std::map<ParamKind, std::vector<std::string>>;

/// A list of more ids than this is no help in choosing one.
constexpr std::size_t idsOffered = 2000;

Names namesIn(const SimView& sim, const Value& order) {
    const Rules& rules = sim.rules;
    Names names{{ParamKind::Priority, priorityNames()},          {ParamKind::Good, rules.goods.names()},
                {ParamKind::Need, rules.needs.names()},          {ParamKind::State, rules.states.names()},
                {ParamKind::Category, rules.categories.names()}, {ParamKind::Schedule, rules.schedules.names()},
                {ParamKind::Goods, rules.goods.names()},         {ParamKind::Skill, rules.skills.names()},
                {ParamKind::Work, rules.works.names()}};
    for (const char glyph : terrainGlyphs)
        names[ParamKind::Glyph].emplace_back(1, glyph);
    for (const TypeDef& type : rules.types) {
        names[type.isAgent ? ParamKind::AgentType : ParamKind::ObjectType].push_back(type.name);
        if (type.glyph)
            names[ParamKind::Glyph].emplace_back(1, type.glyph);
    }
    const auto offer = [&](Ref ref, bool always) {
        std::vector<std::string>& ids = names[ref.agent() ? ParamKind::Agent : ParamKind::Object];
        if (!sim.world().exists(ref) || (!always && ids.size() >= idsOffered))
            return;
        if (const std::string id = sim.nameOf(ref); std::ranges::find(ids, id) == ids.end()) {
            ids.push_back(id);
            names[ParamKind::Entity].push_back(id);
        }
    };
    for (const Member& member : order.members())
        offer(sim.find(member.value.text()), true);
    for (std::size_t i = 0; i < sim.agentCount(); ++i)
        offer(AgentId(i), false);
    const bool jobsOnly = order["do"].text() == "assign";
    for (std::size_t i = 0; i < sim.world().objects.size(); ++i)
        if (jobsOnly ? sim.typeOf(ObjectId(i)).job.has_value() : !sim.object(ObjectId(i)).fromGlyph)
            offer(ObjectId(i), false);
    return names;
}

/// Any order, from its own description. It stays open until the run accepts it.
class OrderDialog : public QDialog {
public:
    OrderDialog(Workbench& bench, const OrderKind& kind, const Params& params, const Value& given, const Names& names)
        : QDialog(&bench.window()), params_(params) {
        setObjectName("order_dialog");
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(
            tr("Order at %1: %2")
                .arg(clockText(bench.session().info().clock, bench.session().tick()), spokenName(kind.name)));
        const NameSource source = [names](ParamKind wanted) {
            return names.contains(wanted) ? names.at(wanted) : std::vector<std::string>();
        };
        Value record = startingRecord(params_, source);
        for (const Member& member : given.members())
            if (findParam(params_, member.key))
                record.set(member.key, member.value);
        form_ = new ParamForm(source);
        form_->display(params_, record);

        auto* help = new QLabel(qt(kind.help));
        for (QLabel* label : {help, refusal_}) {
            label->setTextFormat(Qt::PlainText);
            label->setWordWrap(true);
        }
        refusal_->setStyleSheet("color: " + theme::bad().name());
        refusal_->hide();
        auto* scroll = new QScrollArea;
        scroll->setWidget(form_);
        scroll->setWidgetResizable(true);
        scroll->setFrameShape(QFrame::NoFrame);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        QPushButton* ok = buttons->button(QDialogButtonBox::Ok);
        ok->setText(tr("Give the order"));
        auto* layout = new QVBoxLayout(this);
        for (QWidget* widget : std::initializer_list<QWidget*>{help, scroll, refusal_, buttons})
            layout->addWidget(widget);
        resize(440, std::min(620, form_->sizeHint().height() + 150));

        Session* session = &bench.session();
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this, session, ok, name = kind.name] {
            commitTyping();
            ok->setEnabled(false);
            Value order = Value::object({{"do", name}});
            for (const Member& member : form_->record().members())
                order.set(member.key, member.value);
            session->give({order});
        });
        connect(session, &Session::gave, this, &QDialog::accept);
        connect(session, &Session::refused, this, [this, ok](const QString& text) {
            ok->setEnabled(true);
            refusal_->setText(text);
            refusal_->show();
        });
    }

private:
    Params params_;
    ParamForm* form_ = nullptr;
    QLabel* refusal_ = new QLabel;
};

class Orders : public QObject {
public:
    explicit Orders(Workbench& bench) : QObject(&bench), bench_(bench), session_(bench.session()) {
        QMenu* all = bench.addSubmenu(Menu::Run, 700, tr("Gi&ve an order"));
        for (const OrderKind& kind : builtinRegistry()->orders)
            all->addAction(titleOf(kind.name) + "…", this, [this, name = kind.name] {
                const std::string& id = session_.selection();
                Value order = Value::object({{"do", name}});
                if (!id.empty() && name != "place")
                    order.set(session_.selectedAgent() ? "agent" : "object", id).set("id", id);
                ask(order);
            });
        all->setEnabled(false);
        connect(&session_, &Session::opened, all, [this, all] {
            all->setEnabled(session_.info().simulated);
            all->menuAction()->setVisible(!session_.info().fromLink);
        });
        connect(&session_, &Session::gave, this, [this](const std::vector<Value>& orders) {
            if (!session_.info().simulated)
                return;
            bench_.notify(orders.size() == 1
                              ? tr("Order given: %1. Ctrl+Z takes it back.").arg(qt(describeOrder(orders.front())))
                              : tr("%1 orders given. Ctrl+Z takes them back.").arg(orders.size()));
        });
        bench.addMapMenu([this](QMenu& menu, const MapHit& hit) { fill(menu, hit); });
        connect(bench.find<PanelMenus>(), &PanelMenus::agentMenu, this,
                [this](QMenu* menu, const std::string& agent) { fill(*menu, {.agent = agent}); });
    }

private:
    void fill(QMenu& menu, const MapHit& hit) {
        if (session_.info().game)
            return;
        if (!session_.info().simulated) {
            menu.addAction(tr("A recording takes no orders"))->setEnabled(false);
            return;
        }
        menu.addSeparator();
        if (!hit.agent.empty())
            addForAgent(menu, hit.agent);
        else if (!hit.object.empty())
            addForObject(menu, hit.object);
        menu.addSeparator();
        if (hit.onMap)
            addForTile(hit.id().empty() ? menu : *menu.addMenu(tr("This tile")), hit);
    }

    QAction* direct(QMenu& menu, const QString& text, const Value& order) {
        return menu.addAction(menuText(text), this, [this, order] { session_.give({order}); });
    }

    void viaForm(QMenu& menu, const QString& text, const Value& order, const std::set<std::string>& hidden = {}) {
        menu.addAction(menuText(text), this, [this, order, hidden] { ask(order, hidden); });
    }

    void addForAgent(QMenu& menu, const std::string& id) {
        const auto order = [&id](const char* kind) { return Value::object({{"do", kind}, {"agent", id}}); };
        viaForm(menu, tr("Assign %1…").arg(qt(id)), order("assign"));
        direct(menu, tr("Stop its jobs"), order("stop"));
        viaForm(menu, tr("Queue a state…"), order("queue"));
        viaForm(menu, tr("Start a state now…"), order("start"));
        viaForm(menu, tr("Set needs, work or schedule…"), order("set"),
                {"object", "stock", "radius", "capacity", "store", "owner", "locked"});
        direct(menu, tr("Remove %1").arg(qt(id)), Value::object({{"do", "remove"}, {"id", id}}));
    }

    void addForObject(QMenu& menu, const std::string& id) {
        const std::vector<ObjectView>& objects = session_.frame().scene.objects;
        const auto object = std::ranges::find(objects, id, &ObjectView::id);
        if (object == objects.end())
            return;
        if (!session_.info().looks.types.at(object->type).job.empty()) {
            Value assign = Value::object({{"do", "assign"}, {"to", id}});
            if (const AgentDetail* worker = session_.selectedAgent()) {
                direct(menu, tr("Assign %1 here").arg(qt(worker->agent.id)), assign.set("agent", worker->agent.id));
                direct(menu, tr("Add as a further job for %1").arg(qt(worker->agent.id)), assign.set("add", true));
            } else {
                viaForm(menu, tr("Assign an agent…"), assign);
            }
        }
        Value set = Value::object({{"do", "set"}, {"object", id}});
        if (object->radius)
            set.set("radius", *object->radius);
        if (object->capacity)
            set.set("capacity", *object->capacity);
        viaForm(menu, tr("Set stock, radius or capacity…"), set,
                {"agent", "needs", "health", "schedule", "skills", "work", "store", "owner", "locked"});
        viaForm(menu, tr("Set its rules, owner or lock…"), set,
                {"agent", "needs", "health", "schedule", "skills", "work", "stock", "radius", "capacity"});
        direct(menu, tr("Remove %1").arg(qt(id)), Value::object({{"do", "remove"}, {"id", id}}));
    }

    void addForTile(QMenu& menu, const MapHit& hit) {
        const std::string& selected = session_.selection();
        if (!selected.empty() && selected != hit.id())
            direct(menu, tr("Move %1 here").arg(qt(selected)),
                   Value::object({{"do", "move"}, {"id", selected}, {"to", hit.tile}}));
        QMenu* paint = menu.addMenu(tr("Make this tile"));
        const QStringList terrains{tr("Floor"), tr("Rough"), tr("Door"), tr("Wall"), tr("Water")};
        for (std::size_t i = 0; i < terrainGlyphs.size(); ++i)
            direct(*paint, terrains[static_cast<qsizetype>(i)],
                   Value::object({{"do", "paint"}, {"at", hit.tile}, {"tile", terrainGlyphs.substr(i, 1)}}))
                ->setIcon(art::terrainIcon(terrainGlyphs[i]));
        viaForm(*paint, tr("Something else, or an area…"),
                Value::object({{"do", "paint"}, {"at", hit.tile}, {"to", hit.tile}}));
        QMenu* objects = menu.addMenu(tr("Place an object"));
        QMenu* agents = menu.addMenu(tr("Place an agent"));
        const Looks& looks = session_.info().looks;
        for (const auto& [type, look] : looks.types)
            (look.agent ? agents : objects)
                ->addAction(art::icon(art::iconOfType(looks, type)), menuText(titleOf(type)), this,
                            [this, name = type, agent = look.agent, tile = hit.tile] { place(name, agent, tile); });
        for (const bool on : {false, true})
            direct(menu, on ? tr("Give this room air") : tr("Vent this room"),
                   Value::object({{"do", "air"}, {"at", hit.tile}, {"on", on}}));
    }

    void place(const std::string& type, bool agent, Pos tile) {
        session_.ask(
            this, {},
            [type](RunSource& source, Progress&) {
                const Simulation* run = source.simulation();
                int number = 1;
                while (run && run->sim().find(type + std::to_string(number)))
                    ++number;
                return type + std::to_string(number);
            },
            [this, type, agent, tile](const std::string& id) {
                const Value spec = Value::object({{"id", id}, {"type", type}, {"at", tile}});
                session_.give({Value::object({{"do", "place"}, {agent ? "agent" : "object", spec}})});
            });
    }

    void ask(const Value& order, const std::set<std::string>& hidden = {}) {
        bench_.setMode(Mode::Simulate);
        session_.setRunning(false);
        session_.ask(
            this, "names",
            [order](RunSource& source, Progress&) {
                return source.simulation() ? namesIn(source.simulation()->sim(), order) : Names();
            },
            [this, order, hidden](const Names& names) {
                const OrderKind& kind = *builtinRegistry()->findOrder(order["do"].text());
                Params params = without(kind.params, hidden);
                // Skills and kinds of work are offered only where the rules have some.
                std::erase_if(params, [&](const Param& param) {
                    return names.contains(param.key) && names.at(param.key).empty();
                });
                (new OrderDialog(bench_, kind, params, order, names))->open();
            });
    }

    Workbench& bench_;
    Session& session_;
};

} // namespace

void addOrders(Workbench& bench) {
    new Orders(bench);
}

} // namespace reeve::editor
