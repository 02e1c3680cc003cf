#include "core/source/agent_past.h"

#include "core/behavior/sim_view.h"
#include "core/behavior/viewpoint.h"
#include "core/replay/history.h"
#include "core/scenario/guard.h"

#include <ranges>

namespace reeve {
namespace {

constexpr double pastLookBackSeconds = 0.04;
constexpr std::size_t candidatesKept = 500;

struct EdgeListener : Listener {
    AgentId agent;
    AgentPast::Seen seen;

    explicit EdgeListener(AgentId watched) : agent(watched) {}
    EventKinds wanted() const override {
        return eventKinds(EventKind::Start, EventKind::Enter, EventKind::Leave, EventKind::Search, EventKind::End);
    }

    /// At a pause point the next edge is chosen first, and then the state yields without going along it.
    void forgetEdgesNotTaken(Tick now, const Rules& rules) {
        for (auto& [state, last] : seen.lastInState) {
            if (!last.node || last.tick != now || last.ending == Ending::Yield)
                continue;
            const Node& node = rules[last.node];
            const std::vector<Edge>& edges = last.ending == Ending::Fail ? node.onFailure : node.onSuccess;
            if (last.edge >= 0 && last.edge < std::ssize(edges) && edges[last.edge].to)
                last.edge = -1;
        }
    }

    void on(const Event& event, const RunView& view) override {
        if (event.agent != agent)
            return;
        if (event.kind == EventKind::Search) {
            if (const Entry* running = view.sim() ? view.sim()->mind(agent).runningEntry() : nullptr;
                running && event.amount == 1)
                seen.searchedAt[running->state] = event.tick;
        } else if (event.kind == EventKind::End) {
            if (event.ending == Ending::Yield)
                forgetEdgesNotTaken(event.tick, view.rules);
        } else if (event.kind == EventKind::Leave) {
            if (event.ending == Ending::Yield)
                forgetEdgesNotTaken(event.tick, view.rules);
            const Node& node = view.rules[event.node];
            AgentPast::Leaving leaving{event.tick, event.node, event.ending, event.amount};
            // A recording's nodes have no guards to explain.
            const std::vector<Edge>& edges = event.ending == Ending::Fail ? node.onFailure : node.onSuccess;
            for (int i = 0; i < std::min<int>(leaving.edge, std::ssize(edges)); ++i)
                leaving.refusals.push_back(edges[i].guard->explain(Viewpoint(view, agent)));
            seen.lastInState[node.owner] = leaving;
            seen.lastAtNode[event.node] = std::move(leaving);
        } else if (const StateId entered =
                       event.kind == EventKind::Start ? event.state : view.rules[event.node].nested) {
            seen.lastInState[entered] = {event.tick};
        }
    }
};

/// The candidates nearest to the agent, of those that have a place.
std::optional<SearchView> lastSearchOf(const RunView& view, AgentId agent) {
    std::optional<SearchRecord> search = view.lastSearch(agent);
    if (!search)
        return std::nullopt;
    if (std::ranges::count(search->candidates, search->chosen, &SearchRecord::Candidate::ref) == 0)
        search->candidates.push_back({search->chosen});
    const Rect here = view.areaOf(agent).value_or(Rect());
    std::vector<std::tuple<int, Ref, ReasonId>> found;
    for (const auto& [ref, refusal] : search->candidates)
        if (const std::optional<Rect> area = view.areaOf(ref))
            found.emplace_back(distanceSquared(*area, here), ref, refusal);
    std::ranges::sort(found);
    found.resize(std::min(found.size(), candidatesKept));
    SearchView shown{search->tick, search->node ? view.rules[search->node].name : ""};
    for (const auto& [distance, ref, refusal] : found)
        shown.candidates.push_back(
            {view.nameOf(ref), *view.areaOf(ref), view.rules.reasons.nameOf(refusal), ref == search->chosen});
    return shown;
}

struct SearchListener : Listener {
    AgentId agent;
    std::optional<SearchView> search;

    explicit SearchListener(AgentId watched) : agent(watched) {}
    EventKinds wanted() const override { return eventKinds(EventKind::Search); }
    void on(const Event& event, const RunView& view) override {
        if (event.agent == agent && event.amount == 1)
            search = lastSearchOf(view, agent);
    }
};

/// The tick of the last one. For an agent that is held up, only the searches of the state that holds it up count.
std::optional<Tick> searchToShow(const AgentPast::Seen& seen, const AgentState& agent) {
    std::optional<Tick> last;
    for (const auto& [state, tick] : seen.searchedAt)
        if (!agent.isIdleOrStuck() || !agent.state || state == agent.state)
            last = std::max(last, std::optional(tick));
    return last;
}

std::optional<int> takenEdge(const Rules& rules, const Graph& graph, const AgentPast::Leaving& leaving,
                             const AgentDetail& detail) {
    if (leaving.node)
        return graph.nthEdge(rules[leaving.node].name, leaving.ending, leaving.edge);
    const auto level = std::ranges::find(detail.stack, graph.name, &StackLevel::state);
    for (int nth = 0; const std::optional<int> edge = graph.nthEdge({}, Ending::Success, nth); ++nth)
        if (level != detail.stack.end() && graph.edges[static_cast<std::size_t>(*edge)].to == level->node)
            return edge;
    return {};
}

/// The last state on the agent's lane up to the cursor.
std::string lastStateOf(const History& history, AgentId agent) {
    for (const TrackPoint& point :
         history.tracks().agents()[agent.index].lane.within(0, history.now()) | std::views::reverse)
        if (const Activity activity = Activity::unpacked(point.value); activity.status == Status::Busy)
            return activity.name(history.view().rules);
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
        fresh.searchedAt.merge(older.searchedAt);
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
    const std::optional<Tick> searchedAt = searchToShow(seen_, history.view().agentState(agent));
    if (!searchedAt) {
        search_.reset();
    } else if (!search_ || search_->tick != *searchedAt) {
        SearchListener listener(agent);
        history.replay(*searchedAt, *searchedAt, listener);
        search_ = std::move(listener.search);
    }
}

void AgentPast::fill(History& history, const RunInfo& info, AgentId agent, bool hurried, AgentDetail& detail) {
    using Watch = std::chrono::steady_clock;
    if (const auto began = Watch::now(); !hurried || began >= restUntil_) {
        catchUp(history, agent);
        restUntil_ = Watch::now() + (Watch::now() - began) * 15;
    }

    const Rules& rules = history.view().rules;
    for (const NodeVisit& visit : history.visits(agent)) {
        const Node& node = rules[visit.node];
        detail.nodes.push_back({rules.states[node.owner].name, node.name, visit.visits,
                                std::string(visit.ended ? nameOf(visit.failed ? Ending::Fail : Ending::Success) : ""),
                                visit.ended && visit.failed && visit.reason ? rules.reasons[visit.reason].name : ""});
    }
    for (const auto& [state, last] : seen_.lastInState) {
        const auto drawn = info.graphs.find(rules.states[state].name);
        if (drawn == info.graphs.end())
            continue;
        const Graph& graph = drawn->second;
        if (const std::optional<int> edge = takenEdge(rules, graph, last, detail))
            detail.edges.push_back({graph.name, *edge, last.tick});
        for (const auto& [node, leaving] : seen_.lastAtNode)
            for (int i = 0; rules[node].owner == state && i < std::ssize(leaving.refusals); ++i)
                detail.edges.push_back({graph.name, *graph.nthEdge(rules[node].name, leaving.ending, i), leaving.tick,
                                        leaving.refusals[i]});
    }
    // A recording remembers an agent's last search, however long ago.
    detail.lastSearch = history.view().sim() ? search_ : lastSearchOf(history.view(), agent);
    if (detail.stack.empty())
        detail.lastState = lastStateOf(history, agent);
}

} // namespace reeve
