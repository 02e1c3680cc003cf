#include "core/flow/flow.h"

#include "core/behavior/sim_view.h"
#include "core/flow/balance.h"
#include "core/flow/goods_meter.h"
#include "core/flow/use_meter.h"
#include "core/run/run.h"

namespace reeve {
namespace {

/// What the rules say of the colony, with nothing measured yet. A link that stays unused is then still drawn.
FlowGraph emptyGraph(const RunView& view) {
    FlowGraph graph =
        view.sim() ? balanceOf(view.sim()->scenario, view.clock.dayLength()).graph : FlowGraph{view.clock};
    graph.isMeasured = true;
    for (FlowLink& link : graph.links)
        link.units = 0;
    for (FlowNode& node : graph.nodes)
        for (GoodUnits* table : {&node.made, &node.used, &node.returned, &node.holds})
            for (auto& [good, units] : *table)
                units = 0;
    return graph;
}

} // namespace

Flow measureFlow(Run& run, Tick from, Tick to, Progress& progress) {
    const RunView& view = run.view();
    flow::GoodsMeter goods(emptyGraph(view));
    flow::UseMeter use;
    Listeners both;
    both.add(goods);
    both.add(use);
    // Both follow the run from its start, to know what is carried and held when the span begins.
    run.play(from, both, progress);
    Flow flow{.from = run.now(), .isRecorded = !view.sim()};
    goods.begin(view);
    use.begin(view);
    run.play(to, both, progress);
    flow.to = run.now();
    goods.finish(view, flow);
    use.finish(view, flow);
    return flow;
}

std::vector<ObjectUse> useByType(const Flow& flow) {
    std::vector<ObjectUse> sums;
    std::map<std::string, std::pair<std::size_t, int>> rowAndCount;
    for (const ObjectUse& object : flow.objects) {
        auto& [row, count] = rowAndCount.try_emplace(object.type, sums.size(), 0).first->second;
        ObjectUse& sum = count++ == 0 ? sums.emplace_back(ObjectUse{.type = object.type}) : sums[row];
        sum.busy += (object.busy - sum.busy) / count;
        sum.used += object.used;
        sum.waited += object.waited;
        sum.waitedEmpty += object.waitedEmpty;
        sum.waitedFull += object.waitedFull;
    }
    return sums;
}

} // namespace reeve
