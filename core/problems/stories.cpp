#include "core/problems/stories.h"

#include "core/base/reasons.h"
#include "core/wording/common.h"

#include <numeric>

namespace reeve {
namespace {

using Item = ProblemList::Item;
using Listed = ProblemList::Listed;

constexpr int mostSentences = 3;

constexpr FactKind<When, Fact> anotherTime{"At {when}, {what}"};
constexpr FactKind<Fact, Things> titleOfAgents{"{title} {few agents}"};
constexpr FactKind<Fact> titleAndMore{"{title}, and the like"};
constexpr FactKind<> andSoOn{"Others fared likewise."};
constexpr FactKind<> deathOf{"death of"};

/// Whether one order, directly, is all that lies behind it.
bool followsFromOrders(const Item& item) {
    const std::vector<Cause>& causes = item.problem.causes;
    return item.through.empty() &&
           std::ranges::any_of(causes, [](const Cause& cause) { return cause.order.has_value(); }) &&
           std::ranges::all_of(causes,
                               [](const Cause& cause) { return cause.order || cause.kind == Cause::Kind::TookLast; });
}

/// The rule or order at the end of its causes, if they lead through no other agent's trouble.
std::string rootOf(const Item& item) {
    const std::vector<Cause>& causes = item.problem.causes;
    return causes.empty() || !item.through.empty() ? "" : causes.back().where;
}

class Storyteller {
public:
    Storyteller(std::vector<Item> items, const RunView& view) : view_(view) {
        for (Item& item : items)
            add(std::move(item));
    }

    std::vector<Problem> stories() {
        // In a ring of problems the last to be linked, which is the earliest, is left as the root.
        std::vector<std::size_t> order(nodes_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, std::greater(),
                          [&](std::size_t index) { return std::pair(nodes_[index].item.problem.tick, index); });
        for (const std::size_t index : order)
            nodes_[index].parent = parentOf(index);
        for (Node& node : nodes_)
            node.isDropped = node.item.listed == Listed::IfItHasNoRoot && node.parent;
        for (Node& node : nodes_)
            while (node.parent && nodes_[*node.parent].isDropped)
                node.parent = nodes_[*node.parent].parent;
        for (std::size_t index = 0; index < nodes_.size(); ++index)
            for (std::optional<std::size_t> at = index; at && !nodes_[index].isDropped; at = nodes_[*at].parent) {
                nodes_[*at].item.problem.lostInAll += nodes_[index].item.problem.lost;
                nodes_[*at].hasEffects =
                    nodes_[*at].hasEffects || (*at != index && nodes_[index].item.listed == Listed::Always);
            }
        std::multimap<std::optional<std::size_t>, std::size_t> effects;
        std::ranges::sort(order, {}, [&](std::size_t index) {
            const Problem& each = nodes_[index].item.problem;
            return std::tuple(-each.lostInAll, each.tick, each.agents.front(), each.kind, each.state, index);
        });
        for (const std::size_t index : order)
            if (const Node& node = nodes_[index];
                !node.isDropped && (node.hasEffects || node.item.listed != Listed::IfItHasEffects))
                effects.emplace(node.parent, index);
        list(effects, std::nullopt, std::nullopt);
        return std::move(listed_);
    }

private:
    struct Node {
        Item item;
        std::optional<std::size_t> parent;
        bool isDropped = false;
        bool hasEffects = false;
        int sentences = 1;
    };
    /// One agent's part in one of the nodes.
    struct Part {
        std::size_t node = 0;
        StateId state;
        Tick from = 0;
        Tick to = 0;
    };

    void add(Item item) {
        Problem& problem = item.problem;
        Things agents;
        for (const ProblemList::Share& share : item.shares) {
            problem.agents.push_back(agents.emplace_back(thing(view_, share.agent)).id);
            problem.tick = std::min(problem.tick.value_or(never), share.from);
        }
        for (const ObjectId object : item.objects)
            problem.objects.push_back(view_.nameOf(object));
        problem.what = say::agentsDo(agents, problem.what);
        problem.title = problem.kind == "death" ? titleOfAgents(deathOf(), agents) : problem.title;
        // Those who took a seat after the wait began did not cause it.
        if (problem.kind == "occupied" && item.through.empty() && !problem.causes.empty() &&
            problem.causes.back().kind == Cause::Kind::Rule)
            std::erase_if(problem.causes, [&](const Cause& cause) {
                return cause.kind == Cause::Kind::Claimed && cause.tick > problem.tick && !cause.link;
            });

        std::vector<std::size_t>& alike = byCulprits_[{problem.kind, culpritsOf(problem.causes)}];
        const auto same = std::ranges::find_if(alike, [&](std::size_t index) {
            const Item& other = nodes_[index].item;
            return other.problem.what == problem.what ||
                   (problem.kind != "death" && ((followsFromOrders(other) && followsFromOrders(item)) ||
                                                (!rootOf(item).empty() && rootOf(item) == rootOf(other))));
        });
        const auto twin = same == alike.end() ? nodes_.end() : nodes_.begin() + static_cast<std::ptrdiff_t>(*same);
        for (const ProblemList::Share& share : item.shares)
            parts_.emplace(share.agent, Part{static_cast<std::size_t>(twin - nodes_.begin()),
                                             view_.rules.states.find(problem.state), share.from, share.to});
        if (twin != nodes_.end() && item.listed == Listed::Always && twin->item.listed == Listed::IfItHasEffects)
            twin->item.listed = Listed::Always;
        if (twin != nodes_.end())
            return merge(twin->item.problem, problem, twin->sentences);
        if (!told_.insert(sentence(problem.what, {view_.clock, view_.now()})).second)
            problem.what = anotherTime(problem.seenAt, problem.what);
        alike.push_back(nodes_.size());
        nodes_.push_back({std::move(item)});
    }

    /// Each keeps its own sentence unless they say the same, as their agents may have other jobs.
    static void merge(Problem& into, const Problem& other, int& sentences) {
        const auto addNew = [](std::vector<std::string>& names, const std::vector<std::string>& more) {
            for (const std::string& name : more)
                if (std::ranges::count(names, name) == 0)
                    names.push_back(name);
        };
        addNew(into.agents, other.agents);
        addNew(into.objects, other.objects);
        into.tick = std::min(into.tick, other.tick);
        into.lost += other.lost;
        if (into.title != other.title && !into.title.is(titleAndMore))
            into.title = titleAndMore(into.title);
        const auto predicate = [](const Fact& what) {
            return what.is(say::agentsDo) ? std::get<Fact>(what.details->back().value) : Fact();
        };
        if (const Fact same = predicate(into.what); same && same == predicate(other.what)) {
            Things agents = std::get<Things>(into.what.details->front().value);
            for (const Thing& agent : std::get<Things>(other.what.details->front().value))
                if (std::ranges::count(agents, agent) == 0)
                    agents.push_back(agent);
            into.what = say::agentsDo(agents, same);
        } else if (into.what != other.what && ++sentences <= mostSentences + 1) {
            into.what = say::sentences({into.what, sentences > mostSentences ? andSoOn() : other.what});
        }
    }

    bool follows(std::size_t index, std::size_t root) const {
        for (std::optional<std::size_t> at = index; at; at = nodes_[*at].parent)
            if (*at == root)
                return true;
        return false;
    }

    /// A job may have been blocked at one time, and held up by something else when it mattered.
    bool isOtherFailure(const HoldUp& holdUp, const Problem& problem) const {
        const ReasonId reason = view_.rules.reasons.find(problem.kind);
        return holdUp.failure && reason && reason != *holdUp.failure;
    }

    /// The problem that holds up the nearest agent through whom its causes lead.
    std::optional<std::size_t> parentOf(std::size_t index) const {
        const Problem& problem = nodes_[index].item.problem;
        const std::vector<HoldUp>& through = nodes_[index].item.through;
        std::optional<std::tuple<bool, std::size_t, Tick, std::size_t>> best;
        for (std::size_t step = 0; step < through.size(); ++step) {
            for (auto [each, end] = parts_.equal_range(through[step].agent); each != end; ++each) {
                const Part& part = each->second;
                const Item& other = nodes_[part.node].item;
                // All who wait at one place share a problem, whatever their states.
                const bool isJam = through[step].failure && reason::isTraffic(*through[step].failure);
                const bool fits =
                    !isOtherFailure(through[step], other.problem) &&
                    (through[step].state ? isJam || part.state == through[step].state : other.problem.kind == "death");
                if (const std::tuple merit(other.listed == Listed::IfItHasNoRoot, step,
                                           -std::min(part.to, *problem.seenAt), part.node);
                    fits && part.from <= problem.seenAt &&
                    part.from - view_.rules.settings.problemAfter <= problem.tick &&
                    part.to + view_.rules.settings.problemAfter >= problem.tick && !follows(part.node, index) &&
                    (!best || merit < *best))
                    best = merit;
            }
        }
        return best ? std::optional(std::get<3>(*best)) : std::nullopt;
    }

    void list(const std::multimap<std::optional<std::size_t>, std::size_t>& effects, std::optional<std::size_t> node,
              std::optional<std::size_t> listedAt) {
        for (auto [each, end] = effects.equal_range(node); each != end; ++each) {
            Problem& problem = listed_.emplace_back(std::move(nodes_[each->second].item.problem));
            problem.causedBy = listedAt;
            // A wait that was under way before its root began is an effect only from then on.
            if (listedAt)
                problem.tick = std::min(std::max(problem.tick, listed_[*listedAt].tick), problem.seenAt);
            list(effects, each->second, listed_.size() - 1);
        }
    }

    const RunView& view_;
    std::vector<Node> nodes_;
    /// The nodes of each kind that blame the same orders.
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> byCulprits_;
    std::multimap<AgentId, Part> parts_;
    std::set<std::string> told_;
    std::vector<Problem> listed_;
};

} // namespace

std::vector<Problem> storiesOf(std::vector<Item> items, const RunView& view) {
    return Storyteller(std::move(items), view).stories();
}

} // namespace reeve
