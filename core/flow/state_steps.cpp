#include "core/flow/state_steps.h"

#include "core/behavior/action.h"
#include "core/obstacles/state_graph.h"
#include "core/scenario/fields.h"
#include "core/scenario/registry.h"

#include <ranges>

namespace reeve::flow {
namespace {

using explain::isAction;

/// What a variable may hold: an object of a type, with the goods that it was found for.
struct Found {
    TypeId type;
    GoodSet goods;
    bool onlyOffered = false;
    std::string soughtAs;
    bool isMissing = false;
    bool isJobs = false;
};
using Finds = std::vector<Found>;

/// A state as one caller runs it.
struct Call {
    StateId state;
    /// The type that `job` means in it.
    TypeId job;
    Finds target;
    ActivitySet activities = 0;
    bool isTop = false;
    bool yields = false;
    /// Whether one run of the outermost state can run it again, and whether without a pause point between.
    bool repeats = false;
    bool repeatsUnpaused = false;
};

bool makesOrDelivers(const Node& node) {
    return isAction(node, "work") || isAction(node, "put");
}

Tick usualTicksOf(const Rules& rules, StateId state) {
    std::set<NodeId> seen;
    double ticks = 0;
    for (const Edge* edge = explain::unguarded(rules.states[state].start);
         edge && edge->to && seen.insert(edge->to).second; edge = explain::unguarded(rules[edge->to].onSuccess)) {
        const Node& node = rules[edge->to];
        if (node.nested) {
            ticks += usualTicksOf(rules, node.nested);
        } else if (findParam(node.kind->params, "ticks")) {
            const Duration time = Fields(node.written, node.kind->params, rules).duration("ticks");
            ticks += (time.least + time.most) / 2.0;
        }
    }
    return static_cast<Tick>(std::min<double>(ticks, limits::ticks));
}

class StepReader {
public:
    explicit StepReader(const Rules& rules) : rules_(rules) {}

    StateSteps read(StateId state, TypeId target) {
        read({.state = state, .job = target, .target = whole(target), .isTop = true});
        steps_.usualTicks = usualTicksOf(rules_, state);
        return std::move(steps_);
    }

private:
    Finds whole(TypeId type) const { return type ? Finds{{type, rules_[allGoods]}} : Finds(); }

    GoodSet goodsOf(const Fields& fields, std::string_view key, TypeId job) const {
        const Value::Array names = itemsOf(fields[key]);
        const std::string first = names.empty() ? "$job" : foldedName(names[0].text());
        if (first == "$missing")
            return job ? rules_.types[job].inputs() : GoodSet();
        if (first == "$job")
            return rules_[job && rules_.types[job].job ? rules_.types[job].job->goods : allGoods];
        return fields.goodSet(key);
    }

    std::vector<TypeId> typesOf(const Value& names, TypeId job) const {
        std::vector<TypeId> types;
        for (const Value& name : itemsOf(names)) {
            if (foldedName(name.text()) == "$job")
                return rules_[job && rules_.types[job].job ? rules_.types[job].job->from : offeringTypes].types;
            std::ranges::copy(rules_.typesNamed(name.text()), std::back_inserter(types));
        }
        return types;
    }

    Finds foundBy(const Node& find, TypeId job) const {
        const Fields fields(find.written, find.kind->params, rules_);
        const bool holds = fields.has("holding") || fields["for_job"].flag();
        const Value names = fields.has("type") ? fields["type"] : Value("$job");
        const std::vector<TypeId> types =
            typesOf(names, fields.has("type") || fields["for_job"].flag() ? job : TypeId());
        const bool onlyOffered = holds && foldedName(itemsOf(names)[0].text()) == "$job" &&
                                 (!job || !rules_.types[job].job || rules_.types[job].job->from == offeringTypes ||
                                  (!fields.has("type") && !fields["for_job"].flag()));
        Finds finds;
        for (const TypeId type : types)
            if (!rules_.types[type].isAgent)
                finds.push_back({type, holds ? goodsOf(fields, "holding", job) : rules_[allGoods], onlyOffered,
                                 itemsOf(names)[0].text(), fields["holding"] == Value("$missing"),
                                 holds && (!fields.has("holding") || fields["holding"] == Value("$job"))});
        return finds;
    }

    SlotId slotSetBy(const Node& node) const {
        const Param* into = node.kind ? findParam(node.kind->params, "into") : nullptr;
        return into && into->kind == ParamKind::NewSlot
                   ? findSlot(rules_, node.owner, Fields(node.written, node.kind->params, rules_)["into"].text())
                   : SlotId();
    }

    /// What a variable may hold on the way into a node, found by going back along the edges.
    Finds resolve(const Call& call, NodeId into, SlotId slot) const {
        const StateDef& state = rules_.states[call.state];
        Finds finds;
        std::set<std::pair<NodeId, SlotId>> seen;
        std::vector<std::pair<NodeId, SlotId>> open{{into, slot}};
        const auto add = [&](const Finds& more) { finds.insert(finds.end(), more.begin(), more.end()); };
        const auto before = [](const std::vector<Assignment>& assignments, SlotId held) {
            for (const Assignment& each : assignments | std::views::reverse)
                held = each.slot == held ? each.copy : held;
            return held;
        };
        while (!open.empty()) {
            const auto [node, held] = open.back();
            open.pop_back();
            if (!held || !seen.emplace(node, held).second)
                continue;
            if (held == slot::job) {
                add(whole(call.job));
                continue;
            }
            for (const Edge& edge : state.start)
                if (const SlotId first = before(state.initial, before(edge.assignments, held)); edge.to == node)
                    add(first == slot::job ? whole(call.job) : first == slot::target ? call.target : Finds());
            for (const NodeId id : state.nodes) {
                const Node& from = rules_[id];
                if (from.onYield == node)
                    open.emplace_back(id, held);
                for (const std::vector<Edge>* edges : {&from.onSuccess, &from.onFailure}) {
                    for (const Edge& edge : *edges) {
                        const SlotId earlier = edge.to == node ? before(edge.assignments, held) : SlotId();
                        const bool setsIt = earlier && edges == &from.onSuccess && slotSetBy(from) == earlier;
                        if (!setsIt)
                            open.emplace_back(id, earlier);
                        else if (from.isFind())
                            add(foundBy(from, call.job));
                    }
                }
            }
        }
        return finds;
    }

    /// Whether a round or a delivery can follow the node with no pause point between.
    bool goesOnUnpaused(const Call& call, NodeId from) const {
        std::set<NodeId> seen;
        for (std::vector<NodeId> open{from}; !open.empty();) {
            const Node& node = rules_[open.back()];
            open.pop_back();
            if (node.pause != Node::Pause::Never)
                continue;
            if (call.repeatsUnpaused && explain::canEnd(rules_, node, true))
                return true;
            for (const std::vector<Edge>* edges : {&node.onSuccess, &node.onFailure}) {
                for (const Edge& edge : *edges) {
                    if (!edge.to || !seen.insert(edge.to).second)
                        continue;
                    const Node& next = rules_[edge.to];
                    if (next.nested ? explain::anyNodeWithin(rules_, next.nested,
                                                             [](const Node& inner) { return makesOrDelivers(inner); })
                                    : makesOrDelivers(next))
                        return true;
                    open.push_back(edge.to);
                }
            }
        }
        return false;
    }

    std::vector<Source> sourcesOf(const Finds& finds, const std::optional<GoodSet>& only) const {
        std::vector<Source> sources;
        for (const Found& found : finds)
            sources.push_back({found.type, only.value_or(found.goods) &
                                               (found.onlyOffered ? rules_.types[found.type].offers : ~GoodSet())});
        return sources;
    }

    void readChange(const Call& call, NodeId id, const Fields& fields, const Finds& at) {
        const Node& node = rules_[id];
        const bool adds = fields.has("by");
        StateSteps::NeedChange change{fields.need("need"), fields.level(adds ? "by" : "to"), adds,
                                      fields.duration("ticks").least};
        if (fields.has("uses")) {
            change.goodName = itemsOf(fields["uses"])[0].text();
            change.goods = goodsOf(fields, "uses", call.job);
            for (const Found& found : at)
                change.from.push_back({found.type, change.goods});
            change.isFromHand = node.argument == slot::self;
            change.storeName = at.empty() ? "" : at.front().soughtAs;
        }
        change.retains = fields["retain"].flag();
        change.repeats = call.repeats || explain::nodesAfter(rules_, node.onSuccess).contains(id);
        change.isLast = call.isTop && node.onSuccess.empty();
        steps_.changes.push_back(std::move(change));
        for (const TypeId type : typesOf(fields["return_to"], call.job))
            steps_.returnsTo.insert(type);
    }

    void readAction(const Call& call, NodeId id, const Finds& at) {
        const Node& node = rules_[id];
        const Fields fields(node.written, node.kind->params, rules_);
        if (findParam(node.kind->params, "ticks"))
            steps_.timed.insert(id);
        if (makesOrDelivers(node)) {
            steps_.keepsHours = steps_.keepsHours && !goesOnUnpaused(call, id);
            steps_.putsTool = steps_.putsTool || node.written["tool"].flag();
            for (const Found& found : at)
                (isAction(node, "put") ? steps_.putsInto : steps_.works).insert(found.type);
        } else if (isAction(node, "take")) {
            const bool oneByOne = fields["one_by_one"].flag();
            const bool isOfShortfall =
                fields.has("goods") ? fields["goods"] == Value("$missing") : std::ranges::all_of(at, &Found::isMissing);
            for (const Source& from :
                 sourcesOf(at, fields.has("goods") ? std::optional(goodsOf(fields, "goods", call.job)) : std::nullopt))
                steps_.takes.push_back({from,
                                        oneByOne && !fields.has("ticks") ? rules_.types[from.type].ticksPerUnit
                                                                         : fields.duration("ticks").least,
                                        oneByOne, isOfShortfall,
                                        !fields.has("goods") && std::ranges::all_of(at, &Found::isJobs),
                                        fields["as_tool"].flag()});
        } else if (isAction(node, "change_need")) {
            readChange(call, id, fields, at);
        } else if (isAction(node, "rest")) {
            steps_.rests.push_back({fields.need("need"), std::min(fields.level("until"), fullNeed),
                                    call.activities | rules_.states[call.state].activity | node.activity,
                                    call.yields || node.pause == Node::Pause::Always});
        } else if (isAction(node, "find") && fields["claim"].flag()) {
            for (const Found& found : foundBy(node, call.job))
                if (rules_.types[found.type].users > 0)
                    steps_.seats.insert(found.type);
        } else if (const StateId queued = node.action->queues()) {
            // It has hours of its own, and may be queued any number of times.
            steps_.keepsHours = false;
            for (const Found& found : at.empty() ? Finds(1) : at)
                read({.state = queued, .job = found.type, .target = whole(found.type), .repeats = true});
        }
    }

    void read(const Call& call) {
        std::set<TypeId> targets;
        for (const Found& found : call.target)
            targets.insert(found.type);
        if (!done_.emplace(call.state, call.job, targets, call.repeats, call.repeatsUnpaused).second) {
            // It is run from two places, so whatever it uses can be used twice.
            if (!call.repeats)
                read(Call{call.state, call.job, call.target, call.activities, false, call.yields, true,
                          call.repeatsUnpaused});
            return;
        }
        const StateDef& state = rules_.states[call.state];
        for (const NodeId id : explain::nodesAfter(rules_, state.start)) {
            const Node& node = rules_[id];
            const ActivitySet activities = call.activities | state.activity | node.activity;
            steps_.activities |= activities;
            steps_.keepsHours = steps_.keepsHours && !node.onYield;
            const Finds at = node.isFind() ? Finds() : resolve(call, id, node.argument);
            if (!node.nested)
                readAction(call, id, at);
            else
                read({node.nested, call.job, at, activities, false, call.yields || node.pause == Node::Pause::Always,
                      call.repeats || explain::nodesAfter(rules_, node.onSuccess).contains(id),
                      goesOnUnpaused(call, id)});
        }
    }

    const Rules& rules_;
    StateSteps steps_;
    std::set<std::tuple<StateId, TypeId, std::set<TypeId>, bool, bool>> done_;
};

} // namespace

StateSteps stepsOf(const Rules& rules, StateId state, TypeId target) {
    return StepReader(rules).read(state, target);
}

} // namespace reeve::flow
