// What is said of spans, rates and rules.

#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"
#include "core/wording/causes.h"
#include "core/wording/rule_causes.h"
#include "tests/audit/assertion.h"

#include <numeric>

namespace reeve::test {
namespace {

using Stated = Assertion;

/// A verdict may change a few ticks before the event that tells of it.
bool isAbout(Tick said, Tick seen) {
    return std::abs(said - seen) <= 10 + seen / 20;
}

double unitsMoved(const Stated& a, Tick from, Tick to, ObjectId store, const GoodSet& goods, double sign,
                  AgentId agent = {}) {
    double units = 0;
    for (const Event& event : a.run.heard(EventKind::Stock, from + 1, to, agent))
        if (event.subject == store && goods[event.good.index] && event.units * sign > 0)
            units += event.units * sign;
    return units;
}

bool isFlow(const Stated& a, double said, double sign) {
    const double seen = unitsMoved(a, a.when(1), a.when(2), a.object(5), a.goods(4), sign);
    // Orders move goods too, and are not counted.
    return a.goods(4).none() || said == seen ||
           (said < seen && !a.run.heard(EventKind::Order, a.when(1), a.when(2)).empty());
}

const std::vector<Recipe>& recipesAt(const Stated& a, std::size_t index) {
    return a.rules().types[a.world().typeOf(a.ref(index))].recipes;
}

const Node& nodeAt(const Stated& a, std::size_t node, std::size_t state) {
    return a.rules()[a.nodes(node, a.stateAt(state)).at(0)];
}

bool anyWithin(const Rules& rules, StateId state, FunctionRef<bool(const Node&)> test) {
    return std::ranges::any_of(rules.states[state].nodes, [&](NodeId id) {
        return test(rules[id]) || (rules[id].nested && anyWithin(rules, rules[id].nested, test));
    });
}

/// Whether the need ever rose while an agent ran the state, other than by an order.
bool hasRaised(const Stated& a, StateId state, NeedId need) {
    return std::ranges::any_of(a.run.heard(EventKind::Gauge, 1, a.tick), [&](const Witness::Heard& event) {
        if (event.need != need || event.running != state ||
            !a.run.heard(EventKind::Order, event.tick, event.tick).empty() ||
            !a.run.heard(EventKind::Accident, event.tick, event.tick).empty())
            return false;
        const Gauge& after = *a.run.at(event.tick).world.gaugeOf(event.agent, need, a.rules());
        return after.at(event.tick) >
               a.run.at(event.tick - 1).world.gaugeOf(event.agent, need, a.rules())->at(event.tick);
    });
}

bool wentThrough(const Stated& a, const std::string& node) {
    return std::ranges::count_if(a.run.heard(EventKind::Enter, 0, a.tick),
                                 [&](const Event& event) { return a.rules()[event.node].name == node; }) > 1;
}

bool failedAt(Stated& a, std::size_t node) {
    a.agent = {};
    return std::ranges::any_of(a.run.heard(EventKind::Failed, 0, a.tick),
                               [&](const Event& event) { return a.rules()[event.node].name == a.name(node); });
}

bool isTrigger(const Stated& a, FunctionRef<bool(const Trigger&)> test) {
    return std::ranges::any_of(a.rules().types, [&](const TypeDef& type) {
        return std::ranges::any_of(type.triggers, [&](const Trigger& trigger) {
            return trigger.name == a.get<Verbatim>(0).text && trigger.state == a.stateAt(1) &&
                   nameOf(trigger.rank.priority) == a.name(2) && test(trigger);
        });
    });
}

const NeedDef& needAt(const Stated& a, std::size_t index) {
    return a.rules().needs[a.rules().needs.find(a.name(index))];
}

bool isThreshold(const Stated& a, FunctionRef<bool(Rank)> test) {
    return needAt(a, 1).queues == a.stateAt(2) &&
           std::ranges::any_of(needAt(a, 1).thresholds, [&](const NeedDef::Threshold& each) {
               return pointsOf(each.level) == a.number(0) && test(each.rank);
           });
}

} // namespace

Checks supplyChecks() {
    return {
        {&say::spentSoLong,
         [](Stated& a) {
             const Fact& how = a.get<Fact>(5);
             a.agent = a.who(3);
             a.tense = Stated::Tense::Recorded;
             const Verdict::Kind kind = how.is(say::heldUpAs)       ? Verdict::Kind::Failed
                                        : how.is(say::notAllowedTo) ? Verdict::Kind::NotAllowed
                                                                    : Verdict::Kind::Running;
             const Tick seen = a.run.ticksWith(a.agent, a.when(1), a.when(2), [&](const QueueEntry& entry) {
                 return how.is(say::onOtherTask)
                            ? entry.verdict.kind == Verdict::Kind::Running && entry.state == a.about(how).stateAt(0)
                            : entry.verdict.kind == kind;
             });
             // Its other entries may have fared the same.
             return a.span(4) <= a.when(2) - a.when(1) &&
                    (a.span(4) <= seen || isAbout(a.span(4), seen) || how.is(say::onOtherTask));
         }},
        {&say::cameAndWent,
         [](Stated& a) {
             a.from = a.when(1);
             return isFlow(a, a.number(3), 1) && isFlow(a, a.number(6), -1);
         }},
        {&say::underWay,
         [](Stated& a) {
             a.from = a.when(1);
             return a.when(1) <= a.when(2);
         }},
        {&say::workedFor,
         [](Stated& a) {
             const Tick seen = a.run.ticksWith(a.who(0), a.from, a.tick, [](const QueueEntry& entry) {
                 return entry.verdict.kind == Verdict::Kind::Running;
             });
             return a.span(1) <= seen || isAbout(a.span(1), seen);
         }},
        {&say::roundTakes,
         [](Stated& a) {
             return std::ranges::any_of(recipesAt(a, 0), [&](const Recipe& recipe) {
                 const double rate =
                     static_cast<double>(recipe.outputs.count(a.goods(3))) * a.clock().dayLength() / recipe.ticks.least;
                 return a.span(1) == recipe.ticks.least && a.number(2) >= rate - 1e-6 && a.number(2) <= rate * 1.11;
             });
         }},
        {&say::longRound,
         [](Stated& a) {
             return std::ranges::any_of(recipesAt(a, 0),
                                        [&](const Recipe& each) { return each.ticks.least == a.span(1); });
         }},
        {&say::roundUses,
         [](Stated& a) {
             return std::ranges::any_of(recipesAt(a, 0).at(0).inputs, [&](const Recipe::Input& input) {
                 return input.name == a.name(2) && input.count == a.number(1);
             });
         }},
        {&say::needUses,
         [](Stated& a) {
             const NeedId need = a.rules().needs.find(a.name(0));
             std::int64_t agents = 0;
             for (AgentId id(0); id.index < a.world().bodies.size(); ++id.index)
                 agents += a.world()[id].alive() && a.world().gaugeOf(id, need, a.rules()) ? 1 : 0;
             return agents == a.get<Counted>(1).count &&
                    a.number(2) <=
                        -pointsOf(needAt(a, 0).rate * a.clock().hour()) * 0.24 * static_cast<double>(agents) + 1e-6;
         }},
        {&say::tookElsewhere,
         [](Stated& a) {
             const GoodSet all = a.rules()[allGoods];
             return unitsMoved(a, a.when(3), a.tick - 1, a.object(2), all, -1, a.who(1)) == 0 &&
                    unitsMoved(a, a.when(3), a.tick, a.object(4), all, -1, a.who(1)) > 0;
         }},
        {&say::picksNearest,
         [](Stated& a) {
             return nodeAt(a, 0, 1).written["pick"].text() != "random" && !nodeAt(a, 0, 1).written.has("rank");
         }},
        {&say::carriedOff,
         [](Stated& a) {
             return unitsMoved(a, a.when(0), a.when(1), a.object(5), a.goods(4), -1, a.who(2)) == a.number(3);
         }},
        {&say::carriesFromTo,
         [](Stated& a) {
             return unitsMoved(a, 0, a.tick, a.object(2), a.goods(1), -1, a.who(0)) > 0 &&
                    unitsMoved(a, 0, a.tick, a.object(3), a.goods(1), 1, a.who(0)) > 0;
         }},
        {&say::fetchesNothing,
         [](Stated& a) {
             return !anyWithin(a.rules(), a.stateAt(0),
                               [](const Node& node) { return node.written["do"].text() == "take"; });
         }},
        {&say::beyondRadius,
         [](Stated& a) {
             const Rect centre = a.world().areaOf(a.ref(2));
             const auto tiles = static_cast<int>(a.get<Counted>(1).count);
             return tiles > a.number(3) && withinRadius(centre, a.world().areaOf(a.ref(0)), tiles) &&
                    !withinRadius(centre, a.world().areaOf(a.ref(0)), tiles - 1);
         }},
        {&say::seatsEach,
         [](Stated& a) { return a.rules().types[a.rules().types.find(a.name(0))].users == a.get<Counted>(1).count; }},
        {&say::anyNumberOfUsers, [](Stated& a) { return a.rules().types[a.rules().types.find(a.name(0))].users == 0; }},
        {&say::claimsNothing, [](Stated& a) { return !nodeAt(a, 0, 1).written["claim"].flag(true); }},
        {&say::stepTakes,
         [](Stated& a) { return itemsOf(nodeAt(a, 0, 1).written["ticks"]).front().integer() == a.span(2); }},
    };
}

Checks graphChecks() {
    return {
        {&say::guardKeeps,
         [](Stated& a) {
             a.isLeaf = true;
             const Fact& go = a.get<Fact>(2);
             return std::ranges::any_of(
                 a.run.heard(EventKind::Leave, a.when(4), a.when(4)), [&](const Witness::Heard& event) {
                     const Node& node = a.rules()[event.node];
                     const std::vector<Edge>& edges = event.ending == Ending::Success ? node.onSuccess : node.onFailure;
                     const NodeId next = event.amount < std::ssize(edges) ? edges[event.amount].to : NodeId();
                     return &node == &nodeAt(a, 0, 1) &&
                            std::ranges::count(event.readings, a.get<Verbatim>(3).text) > 0 &&
                            (go.is(say::end) ? static_cast<bool>(next)
                                             : !next || a.rules()[next].name != a.about(go).name(0));
                 });
         }},
        {&say::guardGivesUp,
         [](Stated& a) {
             return std::ranges::any_of(a.run.heard(EventKind::Leave, 0, a.tick), [&](const Witness::Heard& event) {
                 return &a.rules()[event.node] == &nodeAt(a, 0, 1) &&
                        (a.get<Verbatim>(2).text.empty() ||
                         std::ranges::count(event.readings, a.get<Verbatim>(2).text) > 0);
             });
         }},
        {&say::stepFails, [](Stated& a) { return failedAt(a, 0); }},
        {&say::comesThereAfter, [](Stated& a) { return failedAt(a, 0); }},
        {&say::failureLeadsOn,
         [](Stated& a) {
             return std::ranges::any_of(nodeAt(a, 0, 2).onFailure, [&](const Edge& edge) {
                 return edge.to && a.rules()[edge.to].name == a.name(1);
             });
         }},
        {&say::retriesAtOnce,
         [](Stated& a) {
             const std::vector<Witness::Heard> entered = a.run.heard(EventKind::Enter, 0, a.tick);
             std::set<std::pair<AgentId, Tick>> tries;
             return std::ranges::any_of(entered, [&](const Event& event) {
                 return &a.rules()[event.node] == &nodeAt(a, 0, 1) && tries.emplace(event.agent, event.tick).second &&
                        tries.contains({event.agent, event.tick - 1});
             });
         }},
        {&say::goesRoundFor,
         [](Stated& a) {
             return std::ranges::all_of(a.get<RuleNames>(1),
                                        [&](const RuleName& node) { return wentThrough(a, node.name); });
         }},
        {&say::noPauseIn,
         [](Stated& a) {
             return std::ranges::none_of(a.get<RuleNames>(1), [&](const RuleName& node) {
                 const NodeId id = a.rules().findNode(a.stateAt(0), node.name);
                 return !id || a.rules()[id].written.has("pause");
             });
         }},
        {&say::noPauseAtAll,
         [](Stated& a) {
             return !anyWithin(a.rules(), a.stateAt(0), [](const Node& node) { return node.written.has("pause"); });
         }},
        {&say::putsOnGround,
         [](Stated& a) { return nodeAt(a, 0, 1).nested || nodeAt(a, 0, 1).written["do"].text() == "put"; }},
        {&say::dropsForJob, [](Stated& a) { return !a.run.heard(EventKind::Load, 0, a.tick, a.who(0)).empty(); }},
    };
}

Checks needChecks() {
    return {
        {&say::triggerCalls,
         [](Stated& a) {
             return isTrigger(a, [&](const Trigger& trigger) { return trigger.when->text == a.get<Verbatim>(3).text; });
         }},
        {&say::triggerHolds,
         [](Stated& a) {
             const SimView& sim = a.run.view(a.tick);
             return isTrigger(a, [&](const Trigger& trigger) {
                 a.agent = {};
                 return a.anyAgent([&](AgentId agent) {
                     return trigger.when->holds(Viewpoint(sim, agent)) &&
                            trigger.when->explain(Viewpoint(sim, agent)) == a.get<Verbatim>(3).text;
                 });
             });
         }},
        {&say::neverFought,
         [](Stated& a) {
             return std::ranges::none_of(a.run.heard(EventKind::Start, a.tick + 1 - a.clock().dayLength(), a.tick),
                                         [&](const Event& event) {
                                             return event.state == a.stateAt(1) &&
                                                    a.rules().types[a.world()[event.agent].type].name == a.name(0);
                                         });
         }},
        {&say::priorityTooLow,
         [](Stated& a) {
             return isThreshold(a, [&](Rank rank) {
                 return nameOf(rank.priority) == a.name(3) && rank.priority <= priorityNamed(a.name(5));
             });
         }},
        {&say::categoryOfThreshold,
         [](Stated& a) {
             return isThreshold(a, [&](Rank rank) { return a.rules().categories[rank.category].name == a.name(3); });
         }},
        {&say::nothingRaises, [](Stated& a) { return !hasRaised(a, a.stateAt(0), a.rules().needs.find(a.name(1))); }},
        {&say::nothingRestores,
         [](Stated& a) {
             return !needAt(a, 0).queues || !hasRaised(a, needAt(a, 0).queues, a.rules().needs.find(a.name(0)));
         }},
        {&say::nothingQueued, [](Stated& a) { return !needAt(a, 0).queues; }},
        {&say::categoryOfTrigger,
         [](Stated& a) {
             return std::ranges::any_of(a.rules().types, [&](const TypeDef& type) {
                 return std::ranges::any_of(type.triggers, [&](const Trigger& each) {
                     return each.state == a.stateAt(1) && a.rules().categories[each.rank.category].name == a.name(2);
                 });
             });
         }},
        {&say::barsItsOwnCure, [](Stated& a) { return needAt(a, 2).low.has_value(); }},
        {&say::endsAndRestarts, [](Stated& a) { return wentThrough(a, a.name(1)); }},
        {&say::raisesTooLittle, [](Stated& a) { return needAt(a, 1).queues == a.stateAt(0); }},
        {&say::needRates,
         [](Stated& a) {
             return rateOf(-a.number(1), a.clock().hour()) == needAt(a, 0).rate &&
                    std::ranges::max(needAt(a, 0).during, {}, &NeedDef::During::rate).rate ==
                        rateOf(a.number(2), a.clock().hour());
         }},
        {&say::needDrains,
         [](Stated& a) {
             return rateOf(-a.number(1), a.clock().hour()) == needAt(a, 0).rate &&
                    std::abs(a.span(2) * a.number(1) / a.clock().hour() - 100) < 1;
         }},
        {&say::fallsTooFast,
         [](Stated& a) {
             return pointsOf(needAt(a, 0).thresholds.back().level) == a.number(2) &&
                    std::abs(a.span(3) * a.number(1) / a.clock().hour() - a.number(2)) < 1;
         }},
    };
}

} // namespace reeve::test
