#include "core/behavior/shared_triggers.h"

#include "core/behavior/sim_editor.h"
#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"

namespace reeve {

SharedTriggers::SharedTriggers(const Rules& rules) {
    for (const TypeDef& type : rules.types)
        for (const Trigger& trigger : type.triggers)
            if (trigger.isShared)
                all_.emplace_back(rules.types.idOf(type), &trigger);
}

Tick SharedTriggers::nextAfter(Tick now) const {
    Tick next = never;
    for (const auto& [type, trigger] : all_)
        next = std::min(next, trigger->nextAfter(now));
    return next;
}

void SharedTriggers::beginTick(Tick now) {
    due_.clear();
    for (const auto& each : all_)
        if (each.second->isDue(now))
            due_.push_back(each);
}

void SharedTriggers::testDue(SimEditor& sim) {
    std::erase_if(due_, [&](const auto& each) {
        const auto& [type, trigger] = each;
        if (trigger->when->isFalseForAll(Viewpoint(sim)))
            return false;
        for (const AgentId agent : sim.index().agents(type))
            sim.alarms.set(agent, sim.now());
        return true;
    });
}

} // namespace reeve
