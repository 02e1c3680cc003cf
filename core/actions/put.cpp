#include "core/actions/kinds.h"
#include "core/behavior/edits.h"

namespace reeve {
namespace {

class Put : public Action {
public:
    explicit Put(Args& args) : into_(args.slot("into")), ticks_(args.duration("ticks")) {}

    Outcome run(Context& context) const override {
        const Slot destination = context.slot(into_);
        if (const auto failed = context.requireAt(destination))
            return *failed;
        const GoodCount load = context.body().load;
        if (load.count == 0)
            return context.succeed();
        const ObjectId object = destination.ref.object();
        const Search room{.only = object, .needsRoom = true, .walks = false};
        if (object && context.world()[object].room() == 0)
            return context.fail(room);
        if (context.beginning())
            context.startTimer(ticks_);
        if (context.timerRuns())
            return context.waitForTimer();

        context.progress();
        if (!object) {
            dropLoad(context.edit(), context.agent());
            return context.succeed();
        }
        const auto amount = static_cast<int>(std::min<std::int64_t>(load.count, context.world()[object].room()));
        addLoad(context.edit(), context.agent(), load.good, -amount);
        addStock(context.edit(), object, load.good, amount, StockCause::Carried);
        if (context.job() == object && context.mind().runningEntry()->isJob)
            context.edit().announceGoods(EventKind::Delivery, object, load.good, amount);
        return amount == load.count ? context.succeed() : context.fail(room);
    }

private:
    SlotId into_;
    Duration ticks_;
};

} // namespace

ActionKind putAction() {
    return {"put",
            "Unloads into an object. If not all fits it fails, and the agent keeps the rest. Into `self` or a tile, it "
            "drops the load on the ground.",
            {Param("into", ParamKind::Slot, "The object, which the agent must be at.").orElse("target"),
             Param("ticks", ParamKind::Duration, "How long it takes.").orElse(1)},
            makeAction<Put>};
}

} // namespace reeve
