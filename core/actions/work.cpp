#include "core/actions/kinds.h"
#include "core/actions/skill.h"
#include "core/behavior/recipes.h"

#include <map>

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
        const SimView& sim = context.sim();
        if (!object || sim.typeOf(object).recipes.empty() || !sim.typeOf(object).firstRecipe()->worked)
            return context.fail(reason::noRecipe, place.ref);
        // A round that has begun is finished, even if there has come to be enough meanwhile.
        const std::vector<Recipe>& recipes = sim.typeOf(object).recipes;
        const Recipe* recipe = context.beginning() ? readyRecipe(sim, object) : &recipes[context.record()[3]];
        if (!recipe || !hasInputs(sim, object, *recipe) || lacksRoomToWork(sim, object, *recipe)) {
            const Search search{.only = object,
                                .needsRoomToWork = true,
                                .needsInputs = true,
                                .walks = false,
                                .needsOrder = sim.typeOf(object).hasStandingOrder()};
            if (const auto failed = context.require(search))
                return *failed;
            // Its inputs went meanwhile, but another recipe has its own.
            recipe = readyRecipe(sim, object);
        }
        if (const auto index = static_cast<std::int32_t>(recipe - recipes.data());
            context.beginning() || index != context.record()[3]) {
            context.startTimer(paced(context, object, recipe->ticks));
            context.promiseProgress();
            context.record()[2] = type;
            context.record()[3] = index;
        }
        if (context.timerRuns())
            return context.waitForTimer();
        // The formulas belong to the job as it is before the round makes the building into another.
        std::map<int, int> made;
        for (const GoodCount& output : recipe->outputs)
            made[output.count] = yielded(context, object, output.count);
        practise(context);
        finishRecipe(context.edit(), object, *recipe, [&](int usual) { return made[usual]; });
        context.progress();
        return context.succeed();
    }

private:
    SlotId at_;
};

} // namespace

ActionKind workAction() {
    return {"work",
            "Works one round of the first of an object's recipes that is wanted and has its inputs. Inputs are used "
            "and outputs made at the end, so an interrupted "
            "round loses only time.",
            {Param("at", ParamKind::Slot, "The object, which the agent must be at.").orElse("job")},
            makeAction<Work>};
}

} // namespace reeve
