#include "core/flow/flow_graph.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

namespace reeve {
namespace {

/// The goods that a node has had in any way.
std::set<std::string> goodsAt(const FlowGraph& graph, std::size_t index) {
    const FlowNode& node = graph.nodes[index];
    std::set<std::string> goods;
    for (const GoodUnits* table : {&node.made, &node.returned, &node.holds})
        for (const auto& [good, units] : *table)
            if (units > 0)
                goods.insert(good);
    for (const FlowLink& link : graph.links)
        if (link.to == index && link.units > 0)
            goods.insert(link.good);
    return goods;
}

/// Why nothing brings the goods, unless it is for lack of them further up.
std::optional<DeadEnd::Kind> lackOf(const FlowGraph& graph, std::size_t index, const FlowNode::Want& want) {
    const FlowNode& node = graph.nodes[index];
    bool isLinked = false;
    bool isToBeHad = false;
    for (const FlowLink& link : graph.links) {
        if (link.to != index || !want.goods.contains(link.good))
            continue;
        if (link.units > 0)
            return std::nullopt;
        isLinked = true;
        isToBeHad = isToBeHad || goodsAt(graph, link.from).contains(link.good);
    }
    const auto has = [&](const GoodUnits& table) {
        return std::ranges::any_of(want.goods, [&](const std::string& good) { return unitsOf(table, good) > 0; });
    };
    if (want.isInARing && !has(node.used) && !has(node.holds))
        return DeadEnd::Kind::Ring;
    // A building site that started with its goods needs no more, and a need may just not have come up yet.
    if (!isLinked && !has(node.made) && !(has(node.holds) && node.made.empty()))
        return DeadEnd::Kind::NoSupply;
    if (isToBeHad && graph.isMeasured && node.kind != FlowNode::Kind::Need && !node.lacksWorker && node.count > 0 &&
        !has(node.used) && !has(node.holds))
        return DeadEnd::Kind::NoneCame;
    return std::nullopt;
}

} // namespace

double unitsOf(const GoodUnits& units, const std::string& good) {
    const auto found = units.find(good);
    return found == units.end() ? 0 : found->second;
}

double FlowGraph::rate(double units) const {
    return units * (clock.hasDays() ? clock.dayLength() : clock.minute()) / std::max(ticks, 1);
}

std::string_view FlowGraph::period() const {
    return clock.hasDays() ? "a day" : clock.kind == Clock::Kind::Seconds ? "a minute" : "in 600 ticks";
}

const FlowNode* FlowGraph::find(std::string_view name, bool isNeed) const {
    const auto found = std::ranges::find_if(nodes, [&](const FlowNode& node) {
        return node.name == name && (node.kind == FlowNode::Kind::Need) == isNeed;
    });
    return found == nodes.end() ? nullptr : &*found;
}

std::size_t FlowGraph::add(FlowNode::Kind kind, const std::string& name) {
    const FlowNode* known = find(name, kind == FlowNode::Kind::Need);
    const FlowNode* node = known ? known : &nodes.emplace_back(FlowNode{kind, name});
    return static_cast<std::size_t>(node - nodes.data());
}

FlowLink& FlowGraph::link(std::size_t from, std::size_t to, const std::string& good) {
    const auto found = std::ranges::find_if(
        links, [&](const FlowLink& each) { return each.from == from && each.to == to && each.good == good; });
    return found == links.end() ? links.emplace_back(FlowLink{from, to, good}) : *found;
}

void FlowGraph::markDeadEnds() {
    std::set<std::string> lacked;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        FlowNode& node = nodes[index];
        node.deadEnds.clear();
        if (node.lacksWorker)
            node.deadEnds.push_back({DeadEnd::Kind::NoWorker});
        for (const FlowNode::Want& want : node.wants) {
            if (const std::optional<DeadEnd::Kind> lack = lackOf(*this, index, want)) {
                node.deadEnds.push_back({*lack, want.name});
                lacked.insert(want.goods.begin(), want.goods.end());
            }
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        FlowNode& node = nodes[index];
        std::set<std::string> goods = goodsAt(*this, index);
        for (const auto& [good, units] : node.made)
            goods.insert(good);
        for (const std::string& good : node.kind == FlowNode::Kind::Need ? std::set<std::string>() : goods) {
            const auto carries = [&](std::size_t FlowLink::*end) {
                return std::ranges::any_of(
                    links, [&](const FlowLink& link) { return link.*end == index && link.good == good; });
            };
            if (node.used.contains(good) || carries(&FlowLink::from))
                continue;
            const bool isInVain =
                !products.contains(good) && (node.made.contains(good) || (node.fillsUp && carries(&FlowLink::to)));
            if (lacked.contains(good) && !node.offers.contains(good) && node.kind != FlowNode::Kind::Resource)
                node.deadEnds.push_back({DeadEnd::Kind::NotOffered, good});
            else if (lacked.contains(good) || isInVain)
                node.deadEnds.push_back({DeadEnd::Kind::NoTaker, good});
        }
    }
}

std::vector<std::pair<std::string, DeadEnd>> FlowGraph::deadEndsBefore(const std::string& good) const {
    std::set<std::string> goods{good};
    const auto isNeeded = [&](const std::string& each) { return goods.contains(each); };
    const auto makesAny = [&](const FlowNode& node) {
        return std::ranges::any_of(std::views::keys(node.made), isNeeded);
    };
    for (std::size_t known = 0; std::exchange(known, goods.size()) < goods.size();)
        for (const FlowNode& node : nodes)
            for (const FlowNode::Want& want : makesAny(node) ? node.wants : std::vector<FlowNode::Want>())
                goods.insert(want.goods.begin(), want.goods.end());
    std::vector<std::pair<std::string, DeadEnd>> found;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const bool fetchesAny =
            nodes[index].kind == FlowNode::Kind::Store &&
            std::ranges::any_of(links, [&](const FlowLink& link) { return link.to == index && isNeeded(link.good); });
        for (const DeadEnd& each : nodes[index].deadEnds) {
            const bool isOfOutput = each.kind == DeadEnd::Kind::NotOffered || each.kind == DeadEnd::Kind::NoTaker;
            if (isOfOutput ? each.good != good && isNeeded(each.good) : makesAny(nodes[index]) || fetchesAny)
                found.emplace_back(nodes[index].name, each);
        }
    }
    return found;
}

} // namespace reeve
