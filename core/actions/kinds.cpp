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
    return {{"none_exist", "there is none"},
            {"out_of_radius", "none is within the radius"},
            {"out_of_sight", "none is in sight"},
            {"depleted", "the goods are used up"},
            {"destination_full", "the destination is full"},
            {"missing_inputs", "the recipe lacks inputs"},
            {"unreachable", "there is no way there"},
            {"unsafe", "the only way there is dangerous"},
            {"occupied", "others are using it"},
            {"reserved", "others have reserved the goods"},
            {"target_lost", "its target is gone"},
            {"out_of_range", "its target is too far away"},
            {"hands_full", "it cannot carry any more"},
            {"nothing_needed", "the building has all that it needs"},
            {"no_route", "the building has no patrol route"},
            {"no_recipe", "there is nothing to make there"},
            {"gave_up", "the state gave up"},
            {"scared", "it is scared"},
            {"off_schedule", "its schedule does not allow it now"},
            {"stopped", "its job was stopped"},
            {"building_removed", "its building was removed"},
            {"no_orders", "it has no job"},
            {"looping", "it is going round in circles"},
            {"dead", "it is dead"}};
}

} // namespace reeve
