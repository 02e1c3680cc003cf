#include "core/flow/goods_meter.h"

#include "core/behavior/sim_view.h"

#include <ranges>

namespace reeve::flow {
namespace {

constexpr std::size_t mostIdsOfANode = 100;

bool isResource(const RunView& view, ObjectId object) {
    return view.rules.types[view.objectState(object).type].isResource();
}

} // namespace

EventKinds GoodsMeter::wanted() const {
    return eventKinds(EventKind::Stock, EventKind::Output, EventKind::Change, EventKind::End, EventKind::Load);
}

void GoodsMeter::on(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    if (event.kind == EventKind::Stock) {
        noteStock(event, view);
    } else if (event.kind == EventKind::Load) {
        if (event.good && view.sim())
            useFromHand(event, view);
    } else if (event.kind == EventKind::End) {
        settle(event.agent, view);
    } else if (event.kind == EventKind::Output) {
        noteOutput(event, view);
    } else if (view.sim()) {
        event.agent ? noteAgent(event.agent, view) : noteObject(object, view);
    }
}

void GoodsMeter::noteOutput(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    hasOutput_ = true;
    goods_[event.good].made += isCounting_ ? event.units : 0;
    if (!object)
        return;
    // Many games count what is gathered when it is dropped off. That is a delivery, and is not made there.
    const bool mayBeDelivery = !view.sim() && event.agent && !isResource(view, object);
    const double made = mayBeDelivery ? putDown(event, view) : event.units;
    if (isCounting_ && made > 0)
        graph_.nodes[nodeOf(object, view)].made[view.rules.goods[event.good].name] += made;
}

void GoodsMeter::noteStock(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    const auto cause = static_cast<StockCause>(event.amount);
    const bool isStore = !isResource(view, object);
    if (isStore)
        stocks_[object][event.good] += event.units;
    if (!event.agent && cause == StockCause::Carried) {
        // An order made someone drop a load, and the event does not say who.
        Event drop = event;
        for (std::size_t index = 0; index < loads_.size(); ++index)
            if (drop.agent = AgentId(index); hasLessThanNoted(drop, view))
                putDown(drop, view);
    } else if (event.agent && (cause == StockCause::Carried || cause == StockCause::Unknown)) {
        if (event.units > 0) {
            putDown(event, view);
            return;
        }
        const bool isDoubtful = cause == StockCause::Unknown && isStore;
        itemFor(loads_, event.agent).push_back({event.good, -event.units, object, isDoubtful, isCounting_});
        if (isDoubtful)
            takers_.push_back(event.agent);
        if (!isStore && isCounting_)
            takenFromResources_[{nodeOf(object, view), event.good}] -= event.units;
    } else if (!isCounting_) {
        return;
    } else if (cause == StockCause::Need) {
        useForNeed(event, view);
    } else if (cause == StockCause::Given) {
        // What a host's action takes from a resource is output, and then leaves the colony.
        goods_[event.good].given += isStore || (event.agent && event.units < 0) ? event.units : 0;
    } else if (isStore && event.units < 0) {
        use(object, event.good, -event.units, view);
        goods_[event.good].spoiled -= cause == StockCause::Spoiled ? event.units : 0;
    }
}

double GoodsMeter::putDown(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    std::vector<Portion>& load = itemFor(loads_, event.agent);
    double left = event.units;
    for (const bool doubtful : {false, true}) {
        for (Portion& portion : load) {
            // A recipe's output is not the input that was just taken from the same object.
            if (portion.good != event.good || portion.isDoubtful != doubtful || (doubtful && portion.source == object))
                continue;
            const double units = std::min(left, portion.units);
            portion.units -= units;
            left -= units;
            if (units == 0 || !isCounting_ || !portion.source)
                continue;
            if (const std::size_t from = nodeOf(portion.source, view), to = nodeOf(object, view); from != to)
                graph_.link(from, to, view.rules.goods[event.good].name).units += units;
        }
    }
    std::erase_if(load, [](const Portion& portion) { return portion.units <= 0; });
    if (isCounting_ && isResource(view, object))
        use(object, event.good, event.units, view);
    return left;
}

bool GoodsMeter::hasLessThanNoted(const Event& event, const RunView& view) const {
    double noted = 0;
    for (const Portion& portion : loads_[event.agent.index])
        noted += portion.good == event.good ? portion.units : 0;
    for (const auto& [good, units] : view.goods(event.agent))
        noted -= good == event.good ? units : 0;
    return noted > 0;
}

void GoodsMeter::useFromHand(const Event& event, const RunView& view) {
    std::vector<Portion>& load = itemFor(loads_, event.agent);
    const auto portion = std::ranges::find(load, event.good, &Portion::good);
    Event use = event;
    if (portion != load.end()) {
        use.subject = portion->source;
        if (--portion->units <= 0)
            load.erase(portion);
    }
    if (isCounting_)
        useForNeed(use, view);
}

void GoodsMeter::useForNeed(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    const std::string& good = view.rules.goods[event.good].name;
    if (object)
        nodeOf(object, view);
    if (event.units > 0 && isResource(view, object))
        return;
    goods_[event.good].used -= event.units;
    if (event.units > 0) {
        goods_[event.good].returned += event.units;
        graph_.nodes[nodeOf(object, view)].returned[good] += event.units;
        return;
    }
    const std::string& written = view.rules[view.stack(event.agent).back()].written["need"].text();
    const NeedId known = view.rules.needs.find(written);
    const std::size_t need = graph_.add(FlowNode::Kind::Need, view.rules.nameOf(known ? known : healthGauge));
    graph_.nodes[need].used[good] -= event.units;
    if (object)
        graph_.link(nodeOf(object, view), need, good).units -= event.units;
}

void GoodsMeter::use(ObjectId object, GoodId good, double units, const RunView& view) {
    goods_[good].used += units;
    graph_.nodes[nodeOf(object, view)].used[view.rules.goods[good].name] += units;
}

void GoodsMeter::noteObject(ObjectId object, const RunView& view) {
    const bool isStore = view.isStore(view.objectState(object));
    if (!isStore && !stocks_.contains(object))
        return;
    std::map<GoodId, double>& known = stocks_[object];
    for (const auto& [good, units] : std::exchange(known, {}))
        goods_[good].given -= isCounting_ ? units : 0;
    for (const auto& [good, units] : isStore ? view.goods(object) : GoodAmounts()) {
        known[good] = units;
        goods_[good].given += isCounting_ ? units : 0;
    }
}

/// An agent may be placed with a load, or removed with one.
void GoodsMeter::noteAgent(AgentId agent, const RunView& view) {
    std::vector<Portion>& load = itemFor(loads_, agent);
    if (!view.agentState(agent).present) {
        for (const Portion& portion : std::exchange(load, {}))
            goods_[portion.good].given -= isCounting_ ? portion.units : 0;
    } else if (load.empty()) {
        for (const auto& [good, units] : view.goods(agent)) {
            load.push_back({good, units});
            goods_[good].given += isCounting_ ? units : 0;
        }
    }
}

Tick GoodsMeter::endTick(const RunView& view) {
    for (const AgentId agent : std::exchange(takers_, {})) {
        GoodAmounts unexplained = view.goods(agent);
        std::vector<Portion>& load = loads_[agent.index];
        for (auto& [good, units] : unexplained) {
            for (const Portion& portion : load)
                units -= portion.good == good && !portion.isDoubtful ? portion.units : 0;
            for (Portion& portion : load | std::views::reverse) {
                if (portion.good == good && portion.isDoubtful && portion.units <= units) {
                    portion.isDoubtful = false;
                    units -= portion.units;
                }
            }
        }
    }
    return never;
}

void GoodsMeter::settle(AgentId agent, const RunView& view) {
    if (view.sim())
        return;
    endTick(view);
    std::vector<Portion>& load = itemFor(loads_, agent);
    for (const Portion& portion : load)
        if (portion.isDoubtful && portion.isInSpan)
            use(portion.source, portion.good, portion.units, view);
    std::erase_if(load, [](const Portion& portion) { return portion.isDoubtful; });
}

std::size_t GoodsMeter::nodeOf(ObjectId object, const RunView& view) {
    const TypeId id = view.objectState(object).type;
    if (const auto known = nodes_.find(id); known != nodes_.end())
        return known->second;
    const TypeDef& type = view.rules.types[id];
    const FlowNode::Kind kind = type.isResource()    ? FlowNode::Kind::Resource
                                : type.firstRecipe() ? FlowNode::Kind::Workshop
                                                     : FlowNode::Kind::Store;
    // A recording need not give its objects types, and those without one stand each by itself.
    if (!view.sim() && id == TypeId(0))
        return graph_.add(kind, view.nameOf(object));
    nodes_[id] = graph_.add(kind, type.name);
    for (const GoodId good : view.rules.goods.ids())
        if (type.offers[good.index])
            graph_.nodes[nodes_[id]].offers.insert(view.rules.goods[good].name);
    return nodes_[id];
}

std::map<GoodId, double> GoodsMeter::colonyStock(const RunView& view) const {
    std::map<GoodId, double> stock;
    const auto add = [&](Ref holder) {
        for (const auto& [good, units] : view.goods(holder))
            stock[good] += units;
    };
    for (std::size_t index = 0; index < view.objectCount(); ++index)
        if (view.isStore(view.objectState(ObjectId(index))))
            add(ObjectId(index));
    for (std::size_t index = 0; index < view.agentCount(); ++index)
        if (view.agentState(AgentId(index)).present)
            add(AgentId(index));
    return stock;
}

void GoodsMeter::begin(const RunView& view) {
    isCounting_ = true;
    for (const auto& [good, units] : colonyStock(view))
        goods_[good].before = units;
}

void GoodsMeter::finish(const RunView& view, Flow& flow) {
    const Rules& rules = view.rules;
    for (std::size_t index = 0; index < loads_.size(); ++index)
        settle(AgentId(index), view);
    for (const auto& [key, units] : takenFromResources_) {
        goods_[key.second].made += hasOutput_ ? 0 : units;
        double& made = graph_.nodes[key.first].made[rules.goods[key.second].name];
        made = std::max(made, units);
    }
    for (const auto& [good, units] : colonyStock(view))
        goods_[good].after = units;
    for (auto& [good, row] : goods_) {
        row.name = rules.goods[good].name;
        row.given = flow.isRecorded ? row.after - row.before - row.made + row.used : row.given;
        if (row.made != 0 || row.used != 0 || row.returned != 0 || row.given != 0 || row.before != 0 || row.after != 0)
            flow.goods.push_back(row);
    }

    std::map<std::string, std::vector<ObjectId>> present;
    for (ObjectId id(0); id.index < view.objectCount(); ++id.index)
        if (const ObjectState object = view.objectState(id); object.present)
            present[!view.sim() && object.type == TypeId(0) ? view.nameOf(id) : rules.types[object.type].name]
                .push_back(id);
    for (FlowNode& node : graph_.nodes) {
        if (node.kind == FlowNode::Kind::Need)
            continue;
        node.ids.clear();
        node.count = static_cast<int>(present[node.name].size());
        for (const ObjectId id : present[node.name]) {
            if (node.ids.size() < mostIdsOfANode)
                node.ids.push_back(view.nameOf(id));
            for (const auto& [good, units] : view.goods(id))
                node.holds[rules.goods[good].name] += units;
        }
        // An order that was given since may have staffed it.
        const auto any = [](const auto& each) { return each.second > 0; };
        const auto index = static_cast<std::size_t>(&node - graph_.nodes.data());
        node.lacksWorker = node.lacksWorker && node.count > 0 && std::ranges::none_of(node.made, any) &&
                           std::ranges::none_of(
                               graph_.links, [&](const FlowLink& link) { return link.to == index && link.units > 0; });
    }
    graph_.ticks = flow.to - flow.from;
    // Only the rules tell what ought to move.
    if (view.sim())
        graph_.markDeadEnds();
    flow.graph = graph_;
}

} // namespace reeve::flow
