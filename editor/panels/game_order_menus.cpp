#include "editor/panels/game_order_menus.h"

#include "core/link/game_orders.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QMenu>

namespace reeve::editor {
namespace {

/// The orders of one kind for what is there. An agent may stand on an object, and both can be a target.
std::vector<Value> ordersOfKind(const Session& session, const GameAbilities& game, const GameOrder& kind,
                                const std::string& agent, const MapHit& hit) {
    const std::optional<Pos> tile = hit.onMap ? std::optional(hit.tile) : std::nullopt;
    std::vector<Value> orders;
    const auto add = [&](const std::string& target, const std::string& type) {
        if (std::optional<Value> order = makeGameOrder(game, kind, {agent, target, type, tile}))
            orders.push_back(std::move(*order));
    };
    const auto aimAt = [&](const auto& views, const std::string& id) {
        for (const auto& view : views)
            if (view.id == id && id != agent)
                add(id, view.type);
    };
    if (kind.takesTarget) {
        aimAt(session.frame().scene.agents, hit.agent);
        aimAt(session.frame().scene.objects, hit.object);
    } else if (!kind.takesPoint || agent.empty() || agent != hit.agent) {
        add({}, {});
    }
    return orders;
}

bool isInThePast(const Session& session) {
    // A game that runs free may have begun a tick that the cursor is waiting to see whole.
    return session.info().drivesGame() && session.tick() < session.frame().reached - (session.running() ? 1 : 0);
}

QString plainOrderText(const GameAbilities& game, const Value& order) {
    const QString agent = qt(order["agent"].text());
    const QString words = qt(describeGameOrder(game, order));
    // The game's own words may name the agent already.
    return agent.isEmpty() || words.split(' ').contains(agent) ? words : agent + ": " + words;
}

/// Those for the agent under the pointer, and those that send the selected agent to what is there.
std::vector<Value> gameOrdersAt(const Session& session, const GameAbilities& game, const MapHit& hit) {
    const std::string selected = session.selectedAgent() ? session.selection() : "";
    std::vector<Value> orders;
    for (const GameOrder& kind : game.orders) {
        const bool sends = kind.takesTarget || kind.takesPoint;
        const std::string agent = !kind.takesAgent ? "" : sends || hit.agent.empty() ? selected : hit.agent;
        std::ranges::move(ordersOfKind(session, game, kind, agent, hit), std::back_inserter(orders));
    }
    return orders;
}

void offerGameOrders(Workbench& bench, QMenu& menu, const MapHit& hit) {
    Session* session = &bench.session();
    const std::optional<GameAbilities>& game = session->info().game;
    if (!game)
        return;
    const std::vector<Value> orders = gameOrdersAt(*session, *game, hit);
    const auto remark = [&menu](const QString& text) { menu.addAction(text)->setEnabled(false); };
    menu.addSeparator();
    if (orders.empty())
        return remark(game->orders.empty() ? tr("This game takes no orders")
                                           : tr("To send an agent, drag it, or select it and right-click a place"));
    if (isInThePast(*session) && !game->replays)
        return remark(tr("This game takes orders only at the end of its recording"));
    if (isInThePast(*session))
        remark(tr("An order takes the game back to this tick"));
    for (const Value& order : orders)
        menu.addAction(menuText(plainOrderText(*game, order)), session, [session, order] { session->give({order}); });

    // An order for one agent, or for none, may be the fix for another: the selected one.
    const std::string idle = session->selectedAgent() ? session->selection() : hit.agent;
    if (!game->replays || idle.empty())
        return;
    QMenu* trials = menu.addMenu(menuText(tr("Try as a fix for %1").arg(qt(idle))));
    auto* menus = bench.find<PanelMenus>();
    for (const Value& order : orders)
        trials->addAction(menuText(plainOrderText(*game, order)), menus,
                          [menus, idle, order] { emit menus->trialAsked(idle, order); });
}

} // namespace

bool takesDraggedAgents(const RunInfo& info) {
    return info.game && std::ranges::any_of(info.game->orders, [](const GameOrder& kind) {
               return kind.takesAgent && (kind.takesTarget || kind.takesPoint);
           });
}

std::optional<Value> gameOrderOnDrop(const Session& session, const std::string& agent, const MapHit& hit) {
    const GameAbilities game = session.info().game.value_or(GameAbilities());
    const auto rank = [](const GameOrder& kind) {
        return !kind.takesAgent ? 0 : kind.takesTarget ? 3 - (kind.targets.empty() ? 1 : 0) : kind.takesPoint ? 1 : 0;
    };
    for (int wanted = 3; wanted > 0; --wanted)
        for (const GameOrder& kind : game.orders)
            if (const std::vector<Value> orders = ordersOfKind(session, game, kind, agent, hit);
                !orders.empty() && rank(kind) == wanted)
                return orders.front();
    return {};
}

QString gameOrderText(const Session& session, const Value& order) {
    const GameAbilities game = session.info().game.value_or(GameAbilities());
    return plainOrderText(game, order) +
           (isInThePast(session) && game.replays ? tr(" (takes the game back to this tick)") : QString());
}

void addGameOrders(Workbench& bench) {
    bench.addMapMenu([&bench](QMenu& menu, const MapHit& hit) { offerGameOrders(bench, menu, hit); });
    QObject::connect(
        bench.find<PanelMenus>(), &PanelMenus::agentMenu, &bench,
        [&bench](QMenu* menu, const std::string& agent) { offerGameOrders(bench, *menu, {.agent = agent}); });
    QMenu* inBar = bench.addSubmenu(Menu::Run, 701, tr("Gi&ve an order"));
    inBar->menuAction()->setVisible(false);
    QObject::connect(&bench.session(), &Session::runChanged, inBar,
                     [&bench, inBar] { inBar->menuAction()->setVisible(bench.session().info().game.has_value()); });
    QObject::connect(inBar, &QMenu::aboutToShow, inBar, [&bench, inBar] {
        inBar->clear();
        qDeleteAll(inBar->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        offerGameOrders(bench, *inBar, {});
    });
    QObject::connect(&bench.session(), &Session::gave, &bench, [&bench](const std::vector<Value>& orders) {
        if (const std::optional<GameAbilities>& game = bench.session().info().game)
            bench.notify(tr("The game took the order. %1.").arg(plainOrderText(*game, orders.front())));
    });
}

} // namespace reeve::editor
