#include "core/actions/kinds.h"

namespace reeve {

std::vector<ActionKind> builtinActions() {
    std::vector<ActionKind> all;
#define REEVE_ACTION(name)                                                                                             \
    extern ActionKind name();                                                                                          \
    all.push_back(name())
    REEVE_ACTION(findAction);
    REEVE_ACTION(findTileAction);
    REEVE_ACTION(planRouteAction);
    REEVE_ACTION(followRouteAction);
    REEVE_ACTION(waitAction);
    REEVE_ACTION(takeAction);
    REEVE_ACTION(putAction);
    REEVE_ACTION(workAction);
    REEVE_ACTION(changeNeedAction);
    REEVE_ACTION(restAction);
    REEVE_ACTION(attackAction);
    REEVE_ACTION(queueStateAction);
#undef REEVE_ACTION
    return all;
}

std::vector<ReasonDef> builtinReasons() {
    using enum ReasonDef::Weight;
    return {{"none_exist", "there is none", "none on the map"},
            {"out_of_radius", "none is within the radius", "none in the radius"},
            {"out_of_sight", "none is in sight", "none in sight"},
            {"depleted", "the goods are used up", "all used up"},
            {"kept_back", "the rules of the stores keep the goods where they are"},
            {"order_met", "there is enough of all that it makes"},
            {"destination_full", "the destination is full", "building is full"},
            {"not_accepted", "the destination does not take these goods"},
            {"missing_inputs", "the recipe lacks inputs", "inputs missing"},
            {"ruled_out", "the guard rules out every choice"},
            {"owned", "it belongs to another"},
            {"unreachable", "there is no way there", "no way there"},
            {"locked", "the way there is locked"},
            {"unsafe", "the only way there is dangerous", "no safe way"},
            {"occupied", "others are using it", "all in use"},
            {"task_taken", "others have taken the task"},
            {"reserved", "others have reserved the goods", "all reserved"},
            {"target_lost", "its target has gone or changed"},
            {"out_of_range", "it did not get to its target"},
            {"hands_full", "it cannot carry any more"},
            {"nothing_needed", "the building has all that it needs"},
            {"no_route", "the building has no patrol route"},
            {"no_recipe", "there is nothing to make there"},
            {"gave_up", "the state gave up"},
            {"scared", "it is scared", {}, Delay},
            {"off_schedule", "its schedule does not allow it now", "off shift", TimeOff},
            {"stopped", "its job was stopped", {}, Free},
            {"building_removed", "its building was removed"},
            {"no_orders", "it has no job", {}, Free},
            {"jammed", "others are in the way"},
            {"gridlock", "those in its way are waiting for it"},
            {"looping", "it is going round in circles", "going in circles"},
            {"dead", "it is dead"}};
}

} // namespace reeve
