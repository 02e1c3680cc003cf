#include "editor/window/features.h"

#define REEVE_FEATURE(add)                                                                                             \
    void add(Workbench&);                                                                                              \
    add(bench)

namespace reeve::editor {

// A feature can `find` what those above it have made. Context menus list their entries in this order.
void addFeatures(Workbench& bench) {
    // The window itself
    REEVE_FEATURE(addMenus);
    REEVE_FEATURE(addCommandSearch);
    REEVE_FEATURE(addKeyList);
    REEVE_FEATURE(addRunControls);

    // Watching
    REEVE_FEATURE(addLiveMap);
    REEVE_FEATURE(addOverlays);
    REEVE_FEATURE(addGuide);
    REEVE_FEATURE(addTrials);
    REEVE_FEATURE(addWhyPanel);
    REEVE_FEATURE(addAgentList);
    REEVE_FEATURE(addQueuePanel);
    REEVE_FEATURE(addGraphPanel);
    REEVE_FEATURE(addPlotPanel);
    REEVE_FEATURE(addLogPanel);

    // Authoring
    REEVE_FEATURE(addAuthoring);

    // Stepping
    REEVE_FEATURE(addStepCommands);
    REEVE_FEATURE(addTimeline);
    REEVE_FEATURE(addBreakpoints);
    REEVE_FEATURE(addBreakpointMenus);
    REEVE_FEATURE(addOrders);
    REEVE_FEATURE(addGameOrders);
    REEVE_FEATURE(addWhatIf);
    REEVE_FEATURE(addBugReports);

    // Explaining
    REEVE_FEATURE(addRepairs);
    REEVE_FEATURE(addProblemsPanel);
    REEVE_FEATURE(addTimedOrders);
    REEVE_FEATURE(addSpellList);
    REEVE_FEATURE(addReportPanel);

    // Planning
    REEVE_FEATURE(addGoalsPanel);
    REEVE_FEATURE(addSiteFinder);

    // Balancing
    REEVE_FEATURE(addBalanceSheet);
    REEVE_FEATURE(addRunViews);

    // Imports and studies
    REEVE_FEATURE(addImport);
    REEVE_FEATURE(addOwnTiles);
    REEVE_FEATURE(addExpectations);
    REEVE_FEATURE(addSweeps);

    // Recordings and linked games
    REEVE_FEATURE(addRecordings);
    REEVE_FEATURE(addGameLinks);
    REEVE_FEATURE(addTeamFilter);
}

} // namespace reeve::editor
