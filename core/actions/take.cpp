#include "core/actions/kinds.h"
#include "core/actions/skill.h"
#include "core/behavior/edits.h"
#include "core/behavior/recipes.h"
#include "core/behavior/stores.h"

namespace reeve {
namespace {

class Take : public Action {
public:
    explicit Take(Args& args)
        : from_(args.slot("from")), goods_(args.goods("goods")), ticks_(args.duration("ticks")),
          most_(args["count"].integer(limits::stock)), oneByOne_(args["one_by_one"].flag()),
          atSourcePace_(oneByOne_ && !args.has("ticks")), asTool_(args["as_tool"].flag()) {
        if (asTool_ && (oneByOne_ || args.has("count")))
            args.error("as_tool", R"(a tool is one unit, so "one_by_one" and "count" have no place here)");
    }

    Outcome run(Context& context) const override {
        const Slot source = context.slot(from_);
        if (const auto failed = context.requireAt(source))
            return *failed;
        const ObjectId object = source.ref.object();
        if (!object)
            return context.fail(reason::depleted, source.ref);
        if (context.timerRuns())
            return context.waitForTimer();
        Search search = context.stockSearch(source);
        search.holding = goods_          ? goods_
                         : source.wanted ? source.wanted
                                         : GoodsChoice{GoodsChoice::Source::Listed, allGoods};
        if (asTool_)
            return takeTool(context, search, object);
        search.toCarry = true;

        std::int32_t& taken = context.record()[2];
        GoodCount portion = portionOf(context, search, object);
        if (portion.count == 0)
            return taken > 0 ? context.succeed() : refuse(context, search);
        if (!context.beginning()) {
            const int amount = oneByOne_ ? 1 : std::min(portion.count, most_);
            SimEditor& sim = context.edit();
            const Tick age = ageOf(sim, object, portion.good);
            if (sim.rules.works.size() > 0 && sim.typeOf(object).isResource())
                gatherWithSkill(context, object, {portion.good, amount});
            usedReserved(sim, context.agent(), object, portion.good, amount);
            addStock(sim, object, portion.good, -amount, StockCause::Carried);
            addLoad(sim, context.agent(), portion.good, amount, age);
            vanishIfEmpty(sim, object);
            context.progress();
            taken += amount;
            // Skill may have left the resource with more or less than the portion allowed for.
            const bool isLast =
                sim.rules.works.size() > 0 ? portionOf(context, search, object).count == 0 : amount == portion.count;
            if (!oneByOne_ || isLast || taken == most_)
                return context.succeed();
        }
        const Tick pace = context.sim().typeOf(object).ticksPerUnit;
        const Duration usual = atSourcePace_ ? Duration{pace, pace} : ticks_;
        context.startTimer(oneByOne_ ? paced(context, object, usual) : usual);
        if (oneByOne_ && usual.least == usual.most && context.edit().coasting.allowsLoads())
            coastIfPlain(context, search, portion.good, usual.least);
        return context.waitForTimer();
    }

private:
    /// The rest of the load is one event, if its units do nothing but move from a resource to the agent.
    void coastIfPlain(Context& context, const Search& search, GoodId good, Tick pace) const {
        const SimView& sim = context.sim();
        const Object& object = sim.object(search.only.object());
        const TypeDef& type = sim.rules.types[object.type];
        if (pace < 1 || pace >= sim.rules.settings.stuckAfter || sim.rules.works.size() > 0 || hasStoreRules(sim) ||
            search.holding.source == GoodsChoice::Source::Missing || sim.rules.goods[good].spoilsAfter > 0 ||
            !type.isResource() || type.countsAsStored() || !type.recipes.empty() || object.hasReservations() ||
            object.room() == 0 || context.edit().countedByOrders[good.index])
            return;
        const int wanted = std::min(context.type().load - context.body().load.count, most_ - context.record()[2]);
        context.edit().coasting.load(context.agent(), search.only.object(), good, wanted - 1);
    }

    /// A worker's yield decides how much of the resource its gain uses up. The difference is made or lost there.
    static void gatherWithSkill(Context& context, ObjectId resource, GoodCount gain) {
        SimEditor& sim = context.edit();
        const int saved = gain.count - std::min(usedUpFor(context, resource, gain.count),
                                                sim.available(resource, gain.good, context.agent()));
        addStock(sim, resource, gain.good, saved, StockCause::Recipe);
        book(sim, gain.good, saved, resource);
        practise(context);
    }

    /// It leaves the tool that it had on the ground.
    Outcome takeTool(Context& context, const Search& search, ObjectId from) const {
        if (const auto failed = context.require(search))
            return *failed;
        if (context.beginning()) {
            context.startTimer(ticks_);
            return context.waitForTimer();
        }
        SimEditor& sim = context.edit();
        const GoodId good =
            std::ranges::find_if(sim.object(from).stock, [&](const GoodCount& held) {
                return wantsGood(sim, context.agent(), search, sim.object(from).type, held.good) &&
                       spareOf(sim, search, from, held.good, sim.available(from, held.good, context.agent())) > 0;
            })->good;
        const Tick age = ageOf(sim, from, good);
        dropTool(sim, context.agent());
        usedReserved(sim, context.agent(), from, good, 1);
        addStock(sim, from, good, -1, StockCause::Carried);
        setTool(sim, context.agent(), good, age);
        vanishIfEmpty(sim, from);
        context.progress();
        return context.succeed();
    }

    static Outcome refuse(Context& context, Search search) {
        search.toCarry = false;
        const std::optional<Outcome> lacking = context.require(search);
        return lacking ? *lacking : context.fail(reason::handsFull, search.only);
    }

    SlotId from_;
    GoodsChoice goods_;
    Duration ticks_;
    int most_;
    bool oneByOne_;
    bool atSourcePace_;
    bool asTool_;
};

} // namespace

GoodCount portionOf(const Viewpoint& view, const Search& search, ObjectId from) {
    const SimView& sim = view.sim();
    const Object& object = sim.object(from);
    const int carried = view.body().load.count;
    for (const GoodCount& held : object.stock) {
        if (!wantsGood(sim, view.agent(), search, object.type, held.good))
            continue;
        int count = std::min(spareOf(sim, search, from, held.good, sim.available(from, held.good, view.agent())),
                             view.type().load - carried);
        if (search.holding.source == GoodsChoice::Source::Missing)
            count = std::min(count, shortfall(sim, search.job, held.good, search.holding.recipe) - carried);
        else if (search.holding.source == GoodsChoice::Source::Job && search.job && hasStoreRules(sim))
            count = std::min(count, std::max(1, sim.stillTakes(search.job, held.good) - carried));
        if (count > 0)
            return {held.good, count};
    }
    return {};
}

ActionKind takeAction() {
    using K = ParamKind;
    return {"take",
            "Takes goods from an object, until the load is full or they run out. With `$missing` it takes only what "
            "the recipe lacks.",
            {Param("from", K::Slot, "The object, which the agent must be at.").orElse("target"),
             Param("goods", K::Goods, "By default those that it was found for, or anything.").list(),
             Param("ticks", K::Duration,
                   "The time for the whole load. With `one_by_one`, for each unit, in place of the source's pace.")
                 .orElse(10),
             Param("one_by_one", K::Flag, "A unit at a time, at the source's `ticks_per_unit`.").eases(),
             Param("count", K::Integer, "At most this many.").range(1, 1e6),
             Param("as_tool", K::Flag, "One unit, carried beside the load. An old tool is dropped.").neverRepaired()},
            makeAction<Take>};
}

} // namespace reeve
