#include "core/actions/kinds.h"
#include "core/behavior/recipes.h"

namespace reeve {
namespace {

class Work : public Action {
public:
    explicit Work(Args& args) : at_(args.slot("at")) {}

    Outcome run(Context& context) const override {
        const Slot place = context.slot(at_);
        if (const auto failed = context.requireAt(place))
            return *failed;
        const ObjectId object = place.ref.object();
        const std::int32_t type = context.world().typeOf(object).index;
        // Another worker may have finished a building site meanwhile.
        if (!context.beginning() && context.record()[2] != type)
            return context.fail(reason::targetLost, object);
        if (!object || !context.sim().typeOf(object).recipe || !context.sim().typeOf(object).recipe->worked)
            return context.fail(reason::noRecipe, place.ref);
        if (const auto failed =
                context.require({.only = object, .needsRoomToWork = true, .needsInputs = true, .walks = false}))
            return *failed;
        if (context.beginning()) {
            context.startTimer(context.sim().typeOf(object).recipe->ticks);
            context.record()[2] = type;
        }
        if (context.timerRuns())
            return context.waitForTimer();
        finishRecipe(context.edit(), object);
        context.progress();
        return context.succeed();
    }

private:
    SlotId at_;
};

} // namespace

ActionKind workAction() {
    return {"work",
            "Works one round of an object's recipe. Inputs are used and outputs made at the end, so an interrupted "
            "round loses only time.",
            {Param("at", ParamKind::Slot, "The object, which the agent must be at.").orElse("job")},
            makeAction<Work>};
}

} // namespace reeve
