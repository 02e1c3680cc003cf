#include "core/actions/kinds.h"

namespace reeve {
namespace {

class Wait : public Action {
public:
    explicit Wait(Args& args) : at_(args.slot("at")), ticks_(args.duration("ticks")) {}

    Outcome run(Context& context) const override {
        if (at_)
            if (const auto failed = context.requireAt(context.slot(at_)))
                return *failed;
        if (context.beginning())
            context.startTimer(ticks_);
        return context.timerRuns() ? context.waitForTimer() : context.succeed();
    }

private:
    SlotId at_;
    Duration ticks_;
};

} // namespace

ActionKind waitAction() {
    return {"wait",
            "Lets time pass.",
            {Param("at", ParamKind::Slot, "Fails unless the agent stays at this."),
             Param("ticks", ParamKind::Duration, "How long.").required()},
            makeAction<Wait>};
}

} // namespace reeve
