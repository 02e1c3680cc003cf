#include "core/actions/kinds.h"
#include "core/behavior/danger.h"
#include "core/behavior/stores.h"
#include "core/behavior/traffic.h"

namespace reeve {
namespace {

/// Squeezing past somebody takes this many times as long as a step.
constexpr Tick squeezeSteps = 3;

bool canFollow(const Context& context, std::span<const Pos> turns) {
    return context.sim().navigator(context.agent()).canFollow(context.body().at, turns, context.passage());
}

/// Here or ahead. Even one who minds danger may follow a route that another state planned through it.
bool meetsDanger(const Context& context, const Walk& walk) {
    Navigator& navigator = context.sim().navigator();
    const Pos here = context.body().at;
    return context.mind().endangered ||
           (navigator.hasDanger() &&
            (navigator.isDangerous(here) || !navigator.canFollow(here, walk.rest(), Passage::Safe)));
}

bool hasArrived(const Context& context, const Walk& walk) {
    const Pos here = context.body().at;
    if (walk.range == 0)
        return context.sim().placeOf(walk.goal.ref).contains(here);
    const Rect goal = context.world().areaOf(walk.goal.ref);
    return withinRadius(goal, Rect::at(here), walk.range) && context.world().inSight(here, goal.min);
}

std::optional<Outcome> requireGoal(Context& context, const Slot& goal) {
    if (context.lost(goal))
        return context.fail(reason::targetLost, goal.ref);
    return goal.wanted && !context.plainlyStocked(goal) ? context.require(context.stockSearch(goal)) : std::nullopt;
}

std::optional<Outcome> plan(Context& context, Walk& walk) {
    const SimView& sim = context.sim();
    std::optional<Route> route =
        sim.navigator(context.agent()).route(context.body().at, sim.placeOf(walk.goal.ref), context.passage());
    if (!route)
        return context.fail(Search{.only = walk.goal.ref, .passage = context.passage()});
    walk.route = std::move(*route);
    walk.next = 0;
    walk.planned = true;
    walk.goalAt = context.world().areaOf(walk.goal.ref).min;
    walk.closings = context.world().closings;
    return std::nullopt;
}

class PlanRoute : public Action {
public:
    explicit PlanRoute(Args& args)
        : to_(args.slot("to")), range_(args["range"].integer()), inRange_(args["in_range"].flag()) {}

    Outcome run(Context& context) const override {
        Walk& walk = context.edit().editMind(context.agent()).walk;
        walk.goal = context.slot(to_);
        walk.goal.claimed = walk.planned = false;
        walk.range = static_cast<std::int16_t>(inRange_ ? context.type().range : range_);
        if (const auto failed = requireGoal(context, walk.goal))
            return *failed;
        return hasArrived(context, walk) ? context.succeed() : plan(context, walk).value_or(context.succeed());
    }

private:
    SlotId to_;
    int range_;
    bool inRange_;
};

class FollowRoute : public Action {
public:
    explicit FollowRoute(Args& args) : patience_(args.ticks("give_up_after", never)) {}

    Outcome run(Context& context) const override {
        const World& world = context.world();
        Body& body = context.edit().editBody(context.agent());
        Walk& walk = context.edit().editMind(context.agent()).walk;
        if (body.next != body.at && context.now() < body.stepEnds)
            return context.wakeAt(body.stepEnds);
        // A route planned from where the agent no longer stands is of no use.
        if (context.beginning() && walk.next != 0)
            walk.planned = false;
        if (walk.planned && std::exchange(walk.closings, world.closings) != world.closings)
            walk.planned = canFollow(context, walk.rest());
        if (body.next != body.at)
            finishStep(context, body, walk);

        if (const auto failed = requireGoal(context, walk.goal))
            return *failed;
        if (hasArrived(context, walk))
            return context.succeed();
        if (context.now() - context.mind().enteredAt >= patience_)
            return context.fail(reason::outOfRange, walk.goal.ref);
        if (!walk.planned || walk.next == walk.route.size() || walk.goalAt != world.areaOf(walk.goal.ref).min)
            if (const auto failed = plan(context, walk))
                return *failed;
        // It is as near as it can get, and still has no clear line.
        if (walk.route.empty())
            return context.fail(reason::outOfSight, walk.goal.ref);
        const Outcome outcome = beginStep(context, body, walk);
        if (context.edit().coasting.allowsWalks())
            coastIfPlain(context, walk);
        return outcome;
    }

private:
    static void finishStep(Context& context, Body& body, Walk& walk) {
        SimEditor& sim = context.edit();
        Mind& mind = sim.editMind(context.agent());
        if (walk.planned || canFollow(context, {&body.next, 1})) {
            const bool threatens = context.type().danger.has_value();
            if (threatens)
                markDanger(sim, context.agent());
            body.at = body.next;
            sim.editIndex().agentGrid.list(context.agent(), body.type, body.at);
            if (threatens)
                markDanger(sim, context.agent());
            walk.next += body.at == walk.route[walk.next] ? 1 : 0;
            mind.progressAt = context.now();
            if (mind.endangered || sim.navigator().isDangerous(body.at))
                mind.reviewAt = context.now();
        }
        body.next = body.at;
        if (sim.wants(EventKind::Arrive))
            sim.announce({.kind = EventKind::Arrive, .agent = context.agent(), .subject = Ref(body.at)});
    }

    static Outcome beginStep(Context& context, Body& body, const Walk& walk) {
        const Pos step = directionTo(body.at, walk.route[walk.next]);
        const Turn turn =
            context.rules().settings.bodiesBlock ? takeTurn(context.edit(), context.agent(), body.at + step) : Turn::Go;
        context.act();
        if (turn == Turn::Wait) {
            // A wait in a queue is no fault of the state's.
            context.edit().editMind(context.agent()).progressAt = context.now();
            return context.wakeAt(context.now() + 1);
        }
        body.next = body.at + step;
        const Tick ticks = context.type().ticksToStep(step, context.sim().navigator().isRough(body.next));
        body.stepBegan = context.now();
        body.stepEnds = context.now() + ticks * (turn == Turn::Squeeze ? squeezeSteps : 1);
        if (context.edit().wants(EventKind::Step))
            context.edit().announce({.kind = EventKind::Step, .agent = context.agent(), .subject = Ref(body.next)});
        return context.wakeAt(body.stepEnds);
    }

    /// The rest of the walk is one event, unless its steps matter to others or depend on them.
    void coastIfPlain(Context& context, const Walk& walk) const {
        const SimView& sim = context.sim();
        const TypeDef& type = context.type();
        const ObjectId job = walk.goal.wanted ? context.job() : ObjectId();
        const bool forRecipe = job && walk.goal.wanted.source == GoodsChoice::Source::Missing;
        const bool involvesOthers = sim.rules.settings.bodiesBlock || type.danger || walk.goal.ref.agent();
        const bool mayEndAnywhere = walk.range > 0 || (forRecipe && sim.typeOf(job).hasStandingOrder());
        const bool isStuckBetweenSteps = 2 * std::ranges::max(type.stepTicks) >= sim.rules.settings.stuckAfter;
        if (involvesOthers || mayEndAnywhere || isStuckBetweenSteps || meetsDanger(context, walk))
            return;
        context.edit().coasting.walk(context.agent(), patience_ == never ? never : context.mind().enteredAt + patience_,
                                     forRecipe || hasStoreRules(sim) ? job : ObjectId());
    }

    Tick patience_;
};

} // namespace

ActionKind planRouteAction() {
    using K = ParamKind;
    return {"plan_route",
            "Plans a shortest route to an object, an agent or a tile. It fails if there is none that is safe.",
            {Param("to", K::Slot, "Where to.").orElse("target"),
             Param("range", K::Integer, "The walk ends this near, with the goal in sight.").range(1, limits::sight),
             Param("in_range", K::Flag, "The same, with the `range` of the agent's type.")},
            makeAction<PlanRoute>};
}

ActionKind followRouteAction() {
    return {"follow_route",
            "Walks the planned route, and plans anew when it is blocked or its goal walks on. It fails when no route "
            "is left, or the goal is gone or emptied.",
            {Param("give_up_after", ParamKind::Integer, "Fails after this long.").range(1, 1e8).inTicks()},
            makeAction<FollowRoute>};
}

} // namespace reeve
