#include "core/actions/kinds.h"
#include "core/behavior/edits.h"

namespace reeve {
namespace {

class Put : public Action {
public:
    explicit Put(Args& args)
        : into_(args.slot("into")), ticks_(args.duration("ticks")), most_(args["count"].integer(limits::stock)),
          isTool_(args["tool"].flag()) {}

    Outcome run(Context& context) const override {
        const Slot destination = context.slot(into_);
        if (const auto failed = context.requireAt(destination))
            return *failed;
        const Body& body = context.body();
        const GoodCount load = isTool_ ? GoodCount{body.tool, body.tool ? 1 : 0}
                                       : GoodCount{body.load.good, std::min(body.load.count, most_)};
        if (load.count == 0)
            return context.succeed();
        const ObjectId object = destination.ref.object();
        const Search room{.only = object, .needsRoom = true, .walks = false, .toPut = load.good};
        const auto fits = static_cast<int>(
            object ? std::min<std::int64_t>(context.world()[object].room(), context.sim().stillTakes(object, load.good))
                   : 0);
        if (object && fits == 0)
            return context.fail(room);
        if (context.beginning())
            context.startTimer(ticks_);
        if (context.timerRuns())
            return context.waitForTimer();

        context.progress();
        if (!object) {
            (isTool_ ? dropTool : dropLoad)(context.edit(), context.agent());
            return context.succeed();
        }
        const int amount = std::min(load.count, fits);
        const Tick age = context.now() - (isTool_ ? body.toolMadeAt : body.loadMadeAt);
        if (isTool_)
            setTool(context.edit(), context.agent(), {});
        else
            addLoad(context.edit(), context.agent(), load.good, -amount);
        addStock(context.edit(), object, load.good, amount, StockCause::Carried, age);
        if (context.job() == object && context.mind().runningEntry()->isJob)
            context.edit().announceGoods(EventKind::Delivery, object, load.good, amount);
        return amount == load.count ? context.succeed() : context.fail(room);
    }

private:
    SlotId into_;
    Duration ticks_;
    int most_;
    bool isTool_;
};

} // namespace

ActionKind putAction() {
    return {"put",
            "Unloads into an object. If not all fits it fails, and the agent keeps the rest. Into `self` or a tile, it "
            "drops the load on the ground.",
            {Param("into", ParamKind::Slot, "The object, which the agent must be at.").orElse("target"),
             Param("ticks", ParamKind::Duration, "How long it takes.").orElse(1),
             Param("count", ParamKind::Integer, "At most this many go into an object.").range(1, 1e6),
             Param("tool", ParamKind::Flag, "It puts down its tool, and keeps its load.").neverRepaired()},
            makeAction<Put>};
}

} // namespace reeve
