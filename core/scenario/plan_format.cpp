#include "core/base/limits.h"
#include "core/scenario/plans.h"

namespace reeve::format {
namespace {

using K = ParamKind;

constexpr int furthestLook = 64;

Param weight(std::string name, std::string help, double fallback) {
    return Param(std::move(name), K::Number, std::move(help)).range(0, 1e4).orElse(fallback);
}

const Params& yield() {
    static const Params params{
        Param("at_least", K::Integer, "A spot that yields less is refused.").orElse(1),
        Param("hours", K::Integer, "The hours of work, of all workers together, that the yield is reckoned for.")
            .range(1, 10'000)
            .orElse(48),
        weight("weight", "Points for each unit.", 1),
        weight("haul", "Points lost for each tile that those units are carried, on average.", 10),
    };
    return params;
}

const Params& nearTo() {
    static const Params params{
        Param("within", K::Integer, "A spot with a longer walk to the nearest one is refused.")
            .range(0, limits::radius),
        weight("weight", "Points lost for each tile of that walk.", 1),
    };
    return params;
}

const Params& farFrom() {
    static const Params params{
        Param("beyond", K::Integer, "A spot this near to one, in a straight line, is refused.")
            .range(0, furthestLook - 1),
        Param("up_to", K::Integer, "Being further away than this is no better.").range(1, furthestLook).orElse(12),
        weight("weight", "Points for each tile to the nearest one.", 1),
    };
    return params;
}

} // namespace

const Params& build() {
    static const Params params{
        Param("cost", K::Integer, "The goods that it takes, by good or tag.").range(1, 1e6).table(K::Goods).eases(),
        Param("ticks", K::Duration, "How long the work takes, once they are there.").orElse(100),
    };
    return params;
}

const Params& site() {
    static const Params params{
        Param("margin", K::Integer, "Tiles that must be free all round it.").range(0, 16).orElse(0),
        Param("reachable", K::Flag, "One of the colony's agents must be able to walk to it.").orElse(true),
        Param("safe", K::Flag, "It and the way to it must be out of danger.").orElse(true),
        Param("keep_routes", K::Flag, "It must not cut a route, or shut in another object.").orElse(true),
        Param("detour", K::Integer, "A route counts as cut if the way round strays further from it than this.")
            .range(1, 16)
            .orElse(5),
        weight("travel", "Points lost for each tile of the walk from the nearest of the colony's agents.", 0.5),
        Param("yield", K::Record, "For a type whose job gathers: scores the resources that no other building reaches.")
            .with(yield()),
        Param("near", K::Record, "Types that it should be near.").with(nearTo()).table(K::Types),
        Param("far", K::Record, "Types that it should be far from.").with(farFrom()).table(K::Types),
    };
    return params;
}

const Params& brain() {
    const auto ticks = [](std::string name, std::string help, int fallback) {
        return Param(std::move(name), K::Integer, std::move(help)).range(1, 1'000'000).inTicks().orElse(fallback);
    };
    static const Params params{
        Param("commands", K::Types, "The colony's agents. Those with enemies are its soldiers.").list(),
        ticks("every", "The time between its rounds of thinking.", 50),
        ticks("least_stay", "How long a worker keeps a useful job before it can be moved.", 600),
        ticks("patience", "How long it waits for danger to pass, or for a load to be delivered.", 300),
        Param("alert", K::Integer, "An enemy this near to an agent or building is a threat.")
            .range(0, limits::radius)
            .orElse(10),
        Param("sortie", K::State, "What a soldier is sent to do, with the threat as its target.").nullable(),
        Param("sites_extend", K::ObjectType, "What the building site of a type with `build` extends."),
    };
    return params;
}

const Params& goal() {
    static const Params params{
        Param("have", K::Integer, "An amount to reach once.").range(1, limits::stock),
        Param("keep", K::Integer, "Or an amount to stay at or above.").range(1, limits::stock),
        Param("good", K::Goods, "A good or a tag, counted over all the colony's stores."),
        Param("type", K::Types, "Or a type of object, or a tag."),
        Param("by", K::When, "When it should be met, such as \"2 08:00\"."),
        Param("priority", K::Integer, "A higher one gets workers and goods first.").range(0, 100).orElse(1),
    };
    return params;
}

} // namespace reeve::format
