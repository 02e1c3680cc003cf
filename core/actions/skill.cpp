#include "core/actions/skill.h"

#include "core/scenario/guard.h"

#include <algorithm>

namespace reeve {
namespace {

constexpr std::uint32_t yieldThrow = 3;

const WorkDef* kindOfWork(const Context& context) {
    const ObjectId job = context.rules().works.size() > 0 ? context.job() : ObjectId();
    const WorkId kind = job ? context.sim().typeOf(job).work : WorkId();
    return kind ? &context.rules().works[kind] : nullptr;
}

/// In thousandths.
TermValue factorOf(const Context& context, std::shared_ptr<const Guard> WorkDef::*formula, ObjectId at) {
    const WorkDef* kind = kindOfWork(context);
    if (!kind || !(kind->*formula))
        return termUnit;
    const TermValue value =
        (kind->*formula)->value(Viewpoint(context.sim(), context.agent(), {.job = context.job()}, at));
    return std::clamp(value, termUnit / limits::skillFactor, termUnit * limits::skillFactor);
}

int roundedByChance(const Context& context, std::int64_t units, std::int64_t per) {
    const bool roundsUp = units % per > 0 && context.roll(yieldThrow, static_cast<std::uint32_t>(per)) < units % per;
    return static_cast<int>(std::min<std::int64_t>(units / per + (roundsUp ? 1 : 0), limits::stock));
}

} // namespace

Duration paced(const Context& context, ObjectId at, Duration usual) {
    const TermValue speed = factorOf(context, &WorkDef::speed, at);
    // Rounding up keeps the balance sheet's figures upper bounds.
    const auto scaled = [&](Tick ticks) {
        return static_cast<Tick>(std::min<TermValue>((ticks * termUnit + speed - 1) / speed, limits::ticks));
    };
    return speed == termUnit ? usual : Duration{scaled(usual.least), scaled(usual.most)};
}

int yielded(const Context& context, ObjectId at, int usual) {
    return roundedByChance(context, usual * factorOf(context, &WorkDef::yield, at), termUnit);
}

int usedUpFor(const Context& context, ObjectId at, int gained) {
    const TermValue yield = factorOf(context, &WorkDef::yield, at);
    return yield == termUnit ? gained : roundedByChance(context, gained * termUnit, yield);
}

void practise(Context& context) {
    const WorkDef* kind = kindOfWork(context);
    if (!kind)
        return;
    for (const auto& [skill, gain] : kind->trains) {
        std::int32_t& level = context.edit().editBody(context.agent()).skills[skill.index];
        level = std::max(level, std::min(level + gain, context.rules().skills[skill].most));
    }
}

} // namespace reeve
