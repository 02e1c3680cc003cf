#include "core/actions/kinds.h"

namespace reeve {
namespace {

/// Blows and danger change health without waking the action, so resting for health polls this often.
constexpr Tick healthWatch = 10;

class Rest : public Action {
public:
    explicit Rest(Args& args) : at_(args.slot("at")), need_(args.need("need")), until_(args.level("until")) {}

    Outcome run(Context& context) const override {
        if (at_)
            if (const auto failed = context.requireAt(context.slot(at_)))
                return *failed;
        const Level most = need_ == healthGauge ? context.type().health : fullNeed;
        const Level goal = std::min(until_, most);
        const Gauge* gauge = context.world().gaugeOf(context.agent(), need_, context.rules());
        if (!gauge || gauge->at(context.now(), most) >= goal)
            return context.succeed();
        context.act();
        const Tick done = gauge->rate > 0 ? gauge->reaches(goal) : never;
        if (done != never) {
            context.record() = {context.mind().enteredAt, done};
            context.progress(done);
        }
        return context.wakeAt(need_ == healthGauge ? std::min(done, context.now() + healthWatch) : done);
    }

private:
    SlotId at_;
    NeedId need_;
    Level until_;
};

} // namespace

ActionKind restAction() {
    using K = ParamKind;
    return {
        "rest",
        "Waits until a need or health has risen to a level. Give the node an `activity` during which the need rises.",
        {Param("at", K::Slot, "Fails unless the agent stays at this."),
         Param("need", K::Gauge, "An agent without it is done at once.").required(),
         Param("until", K::Number, "The level to reach.").range(0, limits::health).orElse(100)},
        makeAction<Rest>};
}

} // namespace reeve
