#include "core/actions/kinds.h"
#include "core/behavior/edits.h"
#include "core/behavior/recipes.h"

namespace reeve {
namespace {

class Take : public Action {
public:
    explicit Take(Args& args)
        : from_(args.slot("from")), goods_(args.goods("goods")), ticks_(args.duration("ticks")),
          most_(args["count"].integer(limits::stock)), oneByOne_(args["one_by_one"].flag()),
          atSourcePace_(oneByOne_ && !args.has("ticks")) {}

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
        search.toCarry = true;

        std::int32_t& taken = context.record()[2];
        GoodCount portion = portionOf(context, search, object);
        if (portion.count == 0)
            return taken > 0 ? context.succeed() : refuse(context, search);
        if (!context.beginning()) {
            const int amount = oneByOne_ ? 1 : std::min(portion.count, most_);
            SimEditor& sim = context.edit();
            usedReserved(sim, context.agent(), object, portion.good, amount);
            addStock(sim, object, portion.good, -amount, StockCause::Carried);
            addLoad(sim, context.agent(), portion.good, amount);
            vanishIfEmpty(sim, object);
            context.progress();
            taken += amount;
            if (!oneByOne_ || amount == portion.count || taken == most_)
                return context.succeed();
        }
        const Tick pace = context.sim().typeOf(object).ticksPerUnit;
        context.startTimer(atSourcePace_ ? Duration{pace, pace} : ticks_);
        return context.waitForTimer();
    }

private:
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
};

} // namespace

GoodCount portionOf(const Viewpoint& view, const Search& search, ObjectId from) {
    const SimView& sim = view.sim();
    const Object& object = sim.object(from);
    const int carried = view.body().load.count;
    for (const GoodCount& held : object.stock) {
        if (!wantsGood(sim, view.agent(), search, object.type, held.good))
            continue;
        int count = std::min(sim.available(from, held.good, view.agent()), view.type().load - carried);
        if (search.holding.source == GoodsChoice::Source::Missing)
            count = std::min(count, shortfall(sim, search.job, held.good) - carried);
        if (count > 0)
            return {held.good, count};
    }
    return {};
}

ActionKind takeAction() {
    using K = ParamKind;
    return {
        "take",
        "Takes goods from an object, until the load is full or they run out. With `$missing` it takes only what "
        "the recipe lacks.",
        {Param("from", K::Slot, "The object, which the agent must be at.").orElse("target"),
         Param("goods", K::Goods, "By default those that it was found for, or anything.").list(),
         Param("ticks", K::Duration, "For all at once; or for each unit, in place of the source's pace.").orElse(10),
         Param("one_by_one", K::Flag, "A unit at a time, at the source's `ticks_per_unit`.").eases(),
         Param("count", K::Integer, "At most this many.").range(1, 1e6)},
        makeAction<Take>};
}

} // namespace reeve
