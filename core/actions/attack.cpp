#include "core/actions/kinds.h"
#include "core/behavior/vitals.h"

namespace reeve {
namespace {

class Attack : public Action {
public:
    explicit Attack(Args& args)
        : victim_(args.slot("target")), ticks_(args.duration("ticks")), range_(args["range"].integer()),
          damage_(args.has("damage") ? std::optional(args.level("damage")) : std::nullopt) {}

    Outcome run(Context& context) const override {
        const Slot target = context.slot(victim_);
        const AgentId victim = target.ref.agent();
        if (!victim || context.lost(target))
            return context.fail(reason::targetLost, target.ref);
        if (context.beginning()) {
            const Pos here = context.body().at;
            const Pos there = context.world()[victim].at;
            if (!withinRadius(Rect::at(here), Rect::at(there), range_ > 0 ? range_ : context.type().range))
                return context.fail(reason::outOfRange, victim);
            if (!context.world().inSight(here, there))
                return context.fail(reason::outOfSight, victim);
            context.startTimer(ticks_);
        }
        if (context.timerRuns())
            return context.waitForTimer();

        const Level damage = damage_.value_or(context.type().damage);
        const Level health = *context.world().levelOf(victim, healthGauge, context.rules());
        context.edit().announce(
            {.kind = EventKind::Hit, .agent = context.agent(), .subject = victim, .amount = damage});
        setLevel(context.edit(), victim, healthGauge, std::int64_t{health} - damage);
        context.progress();
        return context.succeed();
    }

private:
    SlotId victim_;
    Duration ticks_;
    int range_;
    std::optional<Level> damage_;
};

} // namespace

ActionKind attackAction() {
    using K = ParamKind;
    return {"attack",
            "Strikes an agent once. It must be in range and in sight when the blow begins.",
            {Param("target", K::Slot, "The victim.").orElse("target"),
             Param("ticks", K::Duration, "How long a blow takes.").orElse(10),
             Param("range", K::Integer, "By default that of the attacker's type.").range(1, limits::sight),
             Param("damage", K::Number, "By default that of the attacker's type.").range(0, limits::health).eases()},
            makeAction<Attack>};
}

} // namespace reeve
