#include "core/actions/kinds.h"
#include "core/scenario/guard.h"

namespace reeve {
namespace {

class FindTile : public Action {
public:
    explicit FindTile(Args& args)
        : pick_(args.is("pick", "safe")     ? Pick::Safe
                : args.is("pick", "random") ? Pick::Random
                                            : Pick::Waypoint),
          into_(args.slot("into")), centre_(args.slot("around")), radius_(args["radius"].integer()),
          purpose_(args.purpose()), condition_(args.formula("if")) {
        if (args.has("if") && pick_ != Pick::Random)
            args.error("if", R"("if" needs "pick": "random" beside it)");
        if (pick_ == Pick::Waypoint && !args.has("around"))
            args.needJob();
    }

    Outcome run(Context& context) const override {
        if (pick_ == Pick::Waypoint)
            return nextWaypoint(context);
        if (pick_ == Pick::Random)
            return randomTile(context);
        const Search search{.safeTile = true, .passage = Passage::Any};
        const Ref safe = nearest(context.sim(), context.agent(), search, context.agent());
        return safe ? found(context, {.ref = safe}) : context.fail(search);
    }

    const Guard* condition() const override { return condition_.get(); }

private:
    enum class Pick : std::uint8_t { Safe, Random, Waypoint };

    Outcome found(Context& context, const Slot& tile) const {
        context.setSlot(into_, tile);
        return context.succeed();
    }

    Outcome randomTile(Context& context) const {
        const Slot centre = context.slot(centre_ ? centre_ : slot::self);
        if (context.lost(centre))
            return context.fail(reason::targetLost, centre.ref);
        const Rect around = context.world().areaOf(centre.ref);
        const Pos here = context.body().at;
        std::vector<Pos> tiles;
        around.grown(radius_).clipped(context.world().bounds()).forEach([&](Pos at) {
            if (at != here && withinRadius(around, Rect::at(at), radius_) &&
                context.sim().navigator(context.agent()).connected(here, Place::tile(at), context.passage()))
                tiles.push_back(at);
        });
        if (tiles.empty())
            return context.fail(reason::unreachable);
        if (condition_) {
            const Search search{.passage = context.passage(), .job = context.job(), .variables = context.variables()};
            std::erase_if(tiles, [&](Pos at) {
                return !condition_->holds(Viewpoint(context.sim(), context.agent(), search, Ref(at)));
            });
        }
        if (tiles.empty())
            return context.fail(reason::ruledOut);
        return found(context, {.ref = Ref(tiles[context.roll(purpose_, tiles.size())])});
    }

    /// The variable remembers which waypoint it holds. A state that starts afresh goes on from the nearest.
    Outcome nextWaypoint(Context& context) const {
        const ObjectId post = context.slot(centre_ ? centre_ : slot::job).ref.object();
        if (!post || context.world()[post].route == noIndex)
            return context.fail(reason::noRoute, post);
        const std::vector<Pos>& route = context.world().routes[context.world()[post].route];
        const Rect here = Rect::at(context.body().at);
        const Slot last = context.slot(into_);
        auto next = static_cast<std::size_t>(last.number) + 1;
        if (!last.ref.isTile()) {
            const auto closest =
                std::ranges::min_element(route, {}, [&](Pos at) { return distanceSquared(here, Rect::at(at)); });
            next = closest - route.begin() + (*closest == here.min ? 1 : 0);
        }
        next %= route.size();
        return found(context, {.ref = Ref(route[next]), .number = static_cast<std::int32_t>(next)});
    }

    Pick pick_;
    SlotId into_;
    SlotId centre_;
    int radius_;
    std::uint32_t purpose_;
    std::shared_ptr<const Guard> condition_;
};

} // namespace

ActionKind findTileAction() {
    using K = ParamKind;
    return {
        "find_tile",
        "Puts a tile in a variable: the nearest safe one, a random one in reach, or the next waypoint of a route.",
        {Param("pick", K::Choice, "Which tile.").oneOf({"safe", "random", "waypoint"}).required(),
         Param("into", K::NewSlot, "The variable to put it in.").orElse("target"),
         Param("around", K::Slot,
               "For `random` the centre, by default the agent. For `waypoint` the object with the route, by default "
               "the job's building."),
         Param("radius", K::Integer, "For `random`.").range(1, limits::sight).orElse(5),
         Param("if", K::Guard, "For `random`: a tile, `it`, counts only if this holds.").aboutIt()},
        makeAction<FindTile>};
}

} // namespace reeve
