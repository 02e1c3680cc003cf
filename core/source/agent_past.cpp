#include "core/source/agent_past.h"

#include "core/behavior/action.h"
#include "core/replay/history.h"
#include "core/scenario/guard.h"
#include "core/source/describe.h"

namespace reeve {
namespace {

constexpr double pastLookBackSeconds = 0.04;
constexpr std::size_t candidatesKept = 500;

bool isSearch(const Node& node) {
    return node.kind && node.kind->name == "find";
}

struct EdgeListener : Listener {
    AgentId agent;
    AgentPast::Seen seen;

    explicit EdgeListener(AgentId watched) : agent(watched) {}
    EventKinds wanted() const override { return eventKinds(EventKind::Start, EventKind::Enter, EventKind::Leave); }

    void on(const Event& event, const SimView& sim) override {
        if (event.agent != agent)
            return;
        if (event.kind != EventKind::Leave) {
            if (const StateId entered = event.kind == EventKind::Start ? event.state : sim.rules[event.node].nested)
                seen.lastInState[entered] = {event.tick};
            return;
        }
        const Node& node = sim.rules[event.node];
        AgentPast::Leaving leaving{event.tick, event.node, event.ending == Ending::Fail, event.amount};
        const std::vector<Edge>& edges = leaving.failed ? node.onFailure : node.onSuccess;
        for (std::size_t i = 0; i < edges.size() && static_cast<int>(i) != leaving.edge && edges[i].guard; ++i)
            leaving.refusals.push_back(edges[i].guard->explain(Viewpoint(sim, agent)));
        seen.lastInState[node.owner] = leaving;
        seen.lastAtNode[event.node] = std::move(leaving);
        if (isSearch(node))
            seen.searchedAt = event.tick;
    }
};

/// Puts the search's own question to every candidate, at the moment at which it was asked.
struct SearchListener : Listener {
    AgentId agent;
    std::optional<SearchView> view;

    explicit SearchListener(AgentId watched) : agent(watched) {}
    EventKinds wanted() const override { return eventKinds(EventKind::Leave); }

    void on(const Event& event, const SimView& sim) override {
        if (event.agent != agent || !isSearch(sim.rules[event.node]))
            return;
        const Node& node = sim.rules[event.node];
        const Viewpoint eyes(sim, agent);
        const auto& failures = sim.mind(agent).failures;
        const bool failed = event.ending == Ending::Fail;
        std::optional<Search> search;
        if (failed && !failures.empty())
            search = failures.back().search;
        else if (const std::vector<Search> asked = node.action->searches(sim, agent, eyes.job()); !asked.empty())
            search = asked.back();
        view = SearchView{event.tick, node.name};
        if (!search)
            return;

        const Ref chosen = failed ? Ref() : eyes.slot(node.argument ? node.argument : slot::target).ref;
        const Rect near = Rect::at(sim.body(agent).at);
        std::vector<std::tuple<int, Ref, ReasonId>> found;
        survey(sim, agent, *search, [&](Ref candidate, ReasonId refusal) {
            found.emplace_back(distanceSquared(sim.world().areaOf(candidate), near), candidate, refusal);
        });
        const auto kept = found.begin() + static_cast<std::ptrdiff_t>(std::min(found.size(), candidatesKept));
        std::partial_sort(found.begin(), kept, found.end());
        found.erase(kept, found.end());
        for (const auto& [distance, candidate, refusal] : found)
            view->candidates.push_back({sim.nameOf(candidate), sim.world().areaOf(candidate),
                                        refusal ? sim.rules.reasons[refusal].name : std::string(),
                                        candidate == chosen});
    }
};

/// The indices of a node's edges for one result, as they are drawn.
std::vector<int> drawnEdges(const Graph& graph, const std::string& node, bool failed) {
    std::vector<int> indices;
    for (std::size_t i = 0; i < graph.edges.size(); ++i)
        if (graph.edges[i].from == node && graph.edges[i].on == (failed ? GraphEdge::On::Fail : GraphEdge::On::Success))
            indices.push_back(static_cast<int>(i));
    return indices;
}

std::optional<int> takenEdge(const Rules& rules, const Graph& graph, const AgentPast::Leaving& leaving,
                             const AgentDetail& detail) {
    if (leaving.node) {
        const std::vector<int> edges = drawnEdges(graph, rules[leaving.node].name, leaving.failed);
        const std::size_t nth = leaving.refusals.size();
        return nth < edges.size() ? std::optional(edges[nth]) : std::nullopt;
    }
    const auto level = std::ranges::find(detail.stack, graph.name, &StackLevel::state);
    for (const int edge : drawnEdges(graph, {}, false))
        if (level != detail.stack.end() && graph.edges[static_cast<std::size_t>(edge)].to == level->node)
            return edge;
    return {};
}

} // namespace

void AgentPast::catchUp(History& history, AgentId agent) {
    const Tick now = history.now();
    if (revision_ != history.revision() || now < tick_)
        *this = {};
    revision_ = history.revision();
    if (now == tick_)
        return;
    Seen fresh;
    const auto addOlder = [&fresh](Seen& older) {
        fresh.lastInState.merge(older.lastInState);
        fresh.lastAtNode.merge(older.lastAtNode);
        fresh.searchedAt = fresh.searchedAt ? fresh.searchedAt : older.searchedAt;
    };
    Tick earliest = now + 1;
    history.lookBack(tick_ + 1, now, pastLookBackSeconds, [&](Tick from, Tick to) {
        EdgeListener listener(agent);
        history.replay(from, to, listener);
        addOlder(listener.seen);
        earliest = from;
        return true;
    });
    if (earliest <= tick_ + 1)
        addOlder(seen_);
    seen_ = std::move(fresh);
    tick_ = now;
    if (!seen_.searchedAt) {
        search_.reset();
    } else if (!search_ || search_->tick != *seen_.searchedAt) {
        SearchListener listener(agent);
        history.replay(*seen_.searchedAt, *seen_.searchedAt, listener);
        search_ = std::move(listener.view);
    }
}

void AgentPast::fill(History& history, AgentId agent, bool hurried, AgentDetail& detail) {
    using Watch = std::chrono::steady_clock;
    if (const auto began = Watch::now(); !hurried || began >= restUntil_) {
        catchUp(history, agent);
        restUntil_ = Watch::now() + (Watch::now() - began) * 15;
    }

    const Rules& rules = history.simulation().sim().rules;
    for (const NodeTally& tally : history.visits(agent)) {
        const Node& node = rules[tally.node];
        detail.nodes.push_back({rules.states[node.owner].name, node.name, tally.visits,
                                std::string(tally.ended ? nameOf(tally.failed ? Ending::Fail : Ending::Success) : ""),
                                tally.ended && tally.failed && tally.reason ? rules.reasons[tally.reason].name : ""});
    }
    for (const auto& [state, last] : seen_.lastInState) {
        const Graph graph = graphOf(rules, state);
        if (const std::optional<int> edge = takenEdge(rules, graph, last, detail))
            detail.edges.push_back({graph.name, *edge, last.tick});
        for (const auto& [node, leaving] : seen_.lastAtNode) {
            if (rules[node].owner != state)
                continue;
            const std::vector<int> edges = drawnEdges(graph, rules[node].name, leaving.failed);
            for (std::size_t i = 0; i < leaving.refusals.size(); ++i)
                detail.edges.push_back({graph.name, edges[i], leaving.tick, leaving.refusals[i]});
        }
    }
    detail.lastSearch = search_;
}

} // namespace reeve
