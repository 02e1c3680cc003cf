#include "core/actions/kinds.h"
#include "core/behavior/edits.h"
#include "core/behavior/stores.h"
#include "core/behavior/vitals.h"

namespace reeve {
namespace {

class ChangeNeed : public Action {
public:
    explicit ChangeNeed(Args& args)
        : at_(args.slot("at")), need_(args.need("need")), ticks_(args.duration("ticks")), adds_(args.has("by")),
          level_(args.level(adds_ ? "by" : "to")), uses_(args.goods("uses")), retains_(args["retain"].flag()),
          returnsTo_(args.types("return_to")) {
        if (adds_ && args.has("to"))
            args.error("by", R"(give either "to" or "by")");
        if (uses_ && !at_)
            args.error("uses", R"("uses" needs "at" beside it: the object that holds the goods, or self)");
        if (retains_ && !uses_)
            args.error("retain", R"("retain" needs "uses" beside it)");
    }

    Outcome run(Context& context) const override {
        const Slot place = context.slot(at_);
        if (at_)
            if (const auto failed = context.requireAt(place))
                return *failed;
        const Search stock{.only = place.ref, .holding = uses_, .walks = false, .job = context.job()};
        const GoodId inHand = uses_ && place.ref == Ref(context.agent()) ? carried(context) : GoodId();
        if (uses_ && !place.ref.object() && !inHand)
            return context.fail(reason::depleted, place.ref);
        if (uses_ && !inHand)
            if (const auto failed = context.require(stock))
                return *failed;
        if (context.beginning())
            context.startTimer(ticks_);
        if (context.timerRuns())
            return context.waitForTimer();

        if (uses_)
            useUp(context, inHand ? takeFromHand(context, inHand) : takeFromStock(context, stock), place.ref);
        if (returnsTo_)
            returnRetained(context);
        const Level before = context.world().levelOf(context.agent(), need_, context.rules()).value_or(level_);
        const std::int64_t after = adds_ ? std::int64_t{before} + level_ : level_;
        setLevel(context.edit(), context.agent(), need_, after);
        if (after > before || uses_)
            context.progress();
        return context.succeed();
    }

    bool mayRaise(NeedId need) const override { return need == need_ && level_ > 0; }

private:
    /// The good that it would use of its load, or else of its tool.
    GoodId carried(const Context& context) const {
        for (const GoodId good : {context.body().load.good, context.body().tool})
            if (good && context.sim().includes(uses_, context.job(), good))
                return good;
        return {};
    }

    static GoodId takeFromHand(Context& context, GoodId good) {
        SimEditor& sim = context.edit();
        if (context.body().load.good == good)
            addLoad(sim, context.agent(), good, -1);
        else
            setTool(sim, context.agent(), {});
        sim.announceGoods(EventKind::Load, {}, good, -1, StockCause::Need);
        return good;
    }

    GoodId takeFromStock(Context& context, const Search& stock) const {
        SimEditor& sim = context.edit();
        const ObjectId object = stock.only.object();
        const GoodSet goods = sim.goodsOf(uses_, stock.job);
        const GoodId good =
            std::ranges::find_if(sim.object(object).stock, [&](const GoodCount& held) {
                return goods[held.good.index] &&
                       spareOf(sim, stock, object, held.good, sim.available(object, held.good, context.agent())) > 0;
            })->good;
        usedReserved(sim, context.agent(), object, good, 1);
        addStock(sim, object, good, -1, StockCause::Need);
        vanishIfEmpty(sim, object);
        return good;
    }

    void useUp(Context& context, GoodId good, Ref from) const {
        SimEditor& sim = context.edit();
        if (!retains_)
            return book(sim, good, -1, from);
        CompactVector<GoodCount>& retained = sim.editBody(context.agent()).retained;
        const auto same = std::ranges::find(retained, good, &GoodCount::good);
        if (same == retained.end())
            retained.push_back({good, 1});
        else
            ++same->count;
    }

    /// The goods return without the agent walking anywhere. What does not fit stays retained.
    void returnRetained(Context& context) const {
        SimEditor& sim = context.edit();
        CompactVector<GoodCount>& retained = sim.editBody(context.agent()).retained;
        Search search{
            .types = sim.typesOf(returnsTo_, context.job(), context.agent()), .needsRoom = true, .walks = false};
        while (!retained.empty()) {
            search.toPut = retained.back().good;
            const ObjectId tank = nearest(sim, context.agent(), search, context.agent()).object();
            if (!tank)
                return;
            GoodCount& last = retained.back();
            const auto amount = static_cast<int>(
                std::min<std::int64_t>({last.count, sim.object(tank).room(), sim.stillTakes(tank, last.good)}));
            last.count -= amount;
            const GoodId good = last.good;
            if (last.count == 0)
                retained.pop_back();
            addStock(sim, tank, good, amount, StockCause::Need);
        }
    }

    SlotId at_;
    NeedId need_;
    Duration ticks_;
    bool adds_;
    Level level_;
    GoodsChoice uses_;
    bool retains_;
    TypesChoice returnsTo_;
};

} // namespace

ActionKind changeNeedAction() {
    using K = ParamKind;
    return {"change_need",
            "After some time, sets or changes a need or health, and may use up one unit of a good for it.",
            {Param("at", K::Slot, "Fails unless the agent stays at this."),
             Param("need", K::Gauge, "An agent without it only spends the time.").required(),
             Param("to", K::Number, "The new level.").range(0, limits::health).orElse(100),
             Param("by", K::Number, "Or what to add to it.").range(-limits::health, limits::health),
             Param("ticks", K::Duration, "How long it takes.").orElse(1),
             Param("uses", K::Goods,
                   "One unit of these is taken from `at`, at the end. From `self`, out of its load or its tool.")
                 .list()
                 .kept(),
             Param("retain", K::Flag, "The agent keeps that unit inside it, to return later."),
             Param("return_to", K::Types, "What it has retained goes to the nearest of these with room.").list()},
            makeAction<ChangeNeed>};
}

} // namespace reeve
