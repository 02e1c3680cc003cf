#include "core/actions/kinds.h"
#include "core/base/text.h"
#include "core/behavior/queue.h"

// The words that expectations mostly use: how an agent is doing, and sums over the colony.

namespace reeve {
namespace {

using K = ParamKind;

TermKind test(std::string name, std::string help, Params params, std::function<Term(Args&)> make) {
    return {std::move(name),
            std::move(help),
            std::move(params),
            true,
            true,
            TermKind::Changes::AnyTime,
            std::move(make),
            true};
}

TermKind sum(std::string name, std::string help, Param param, std::function<Term(Args&)> make, bool isShared = false) {
    return {std::move(name),
            std::move(help),
            {std::move(param)},
            false,
            false,
            TermKind::Changes::AnyTime,
            std::move(make),
            true,
            isShared};
}

template <class Holds>
Term truthOf(Holds holds) {
    return [holds](const Viewpoint& view) { return holds(view) ? termUnit : 0; };
}

Param reasonParam() {
    return {"reason", K::Text, "Only for this reason, or any."};
}

/// The reason among the arguments, or nothing if none is given.
ReasonId reasonIn(Args& args) {
    const ReasonId reason = args.reason(args["reason"].text());
    if (args.has("reason") && !reason && !args.is("reason", "any"))
        args.error("reason", unknownNameError("reason", args["reason"].text(), args.rules().reasons.names()));
    return reason;
}

TermKind statusTest(Status status, std::string help, Params params = {}) {
    const bool hasReason = !params.empty();
    return test(std::string(nameOf(status)), std::move(help), std::move(params), [status, hasReason](Args& args) {
        return truthOf([status, reason = hasReason ? reasonIn(args) : ReasonId()](const Viewpoint& view) {
            const AgentState agent = view.run().agentState(view.agent());
            return agent.status == status && (!reason || agent.reason == reason);
        });
    });
}

/// A test of whether a node is the one, or of the state, that the arguments name.
auto placeIn(Args& args) {
    const StateId state = args.state("state");
    const NodeId node = state && args.has("node") ? args.rules().findNode(state, args["node"].text()) : NodeId();
    if (state && args.has("node") && !node) {
        std::vector<std::string> known;
        for (const NodeId each : args.rules().states[state].nodes)
            known.push_back(args.rules()[each].name);
        args.error("node", unknownNameError("node", args["node"].text(), known));
    }
    return [state, node](const Viewpoint& view, NodeId at) {
        return node ? at == node : !state || (at && view.rules()[at].owner == state);
    };
}

Term doing(Args& args) {
    return truthOf([isPlace = placeIn(args)](const Viewpoint& view) {
        return std::ranges::any_of(view.run().stack(view.agent()), [&](NodeId node) { return isPlace(view, node); });
    });
}

Term failing(Args& args) {
    return truthOf([reason = reasonIn(args), isPlace = placeIn(args)](const Viewpoint& view) {
        bool found = false;
        view.run().forEachFailure(view.agent(), [&](NodeId node, ReasonId why) {
            found = found || ((!reason || why == reason) && isPlace(view, node));
        });
        return found;
    });
}

Term waiting(Args& args) {
    return truthOf([state = args.state("state")](const Viewpoint& view) {
        return std::ranges::any_of(view.run().queue(view.agent()), [&](const QueueEntry& entry) {
            return (!state || entry.state == state) && entry.verdict.waitsItsTurn();
        });
    });
}

Term stored(Args& args) {
    return [goods = args.goods("goods")](const Viewpoint& view) -> TermValue {
        double units = 0;
        const SimView* sim = view.run().sim();
        const GoodSet wanted = sim ? sim->goodsOf(goods, view.job()) : GoodSet();
        for (GoodId good(0); sim && good.index < view.rules().goods.size(); ++good.index)
            units += wanted[good.index] ? static_cast<double>(sim->index().stored(good)) : 0;
        for (const TypeDef& type : view.rules().types)
            if (!sim && type.countsAsStored())
                view.run().forEachOfType(view.rules().types.idOf(type),
                                         [&](Ref each) { units += each.object() ? view.units(each, goods) : 0; });
        return std::llround(std::clamp(units, -1e15, 1e15) * termUnit);
    };
}

Term count(Args& args) {
    return [types = args.types("type")](const Viewpoint& view) {
        const TypeSetId wanted = view.run().sim() ? view.sim().typesOf(types, view.job(), view.agent()) : types.listed;
        TermValue found = 0;
        if (!wanted)
            return found;
        for (const TypeId type : view.rules()[wanted].types) {
            const bool leavesStumps = view.rules().types[type].whenEmpty == TypeDef::WhenEmpty::Stump;
            view.run().forEachOfType(
                type, [&](Ref each) { found += leavesStumps && view.run().goods(each).empty() ? 0 : 1; });
        }
        return found * termUnit;
    };
}

} // namespace

std::vector<TermKind> statusTerms() {
    return {
        statusTest(Status::Busy, "The agent is running a state, and getting somewhere."),
        statusTest(Status::Idle, "The agent is idle, for this reason if one is given.", {reasonParam()}),
        statusTest(Status::Stuck, "The agent is stuck, for this reason if one is given.", {reasonParam()}),
        statusTest(Status::Dead, "The agent is dead."),
        test("doing", "The agent is in this state, at any depth, and at this node of it if one is given.",
             {Param("state", K::State, "The state.").required(), Param("node", K::Text, "One of its nodes.")}, doing),
        test("failing",
             "One of the agent's actions has just failed, or an entry did in its last try; for this reason if one is "
             "given.",
             {reasonParam(), Param("state", K::State, "Only in this state."),
              Param("node", K::Text, "Only at this node of it.")},
             failing),
        test("waiting", "An entry, of this state if one is given, is allowed and not blocked, but another goes first.",
             {Param("state", K::State, "The state.")}, waiting),
        sum("stored", "How many units all objects but resources hold together.",
            Param("goods", K::Goods, "A good or a tag.").orElse("$anything"), stored, true),
        sum("count", "How many of these there are, without the dead and the stumps.",
            Param("type", K::Types, "A type or a tag.").required(), count),
    };
}

} // namespace reeve
