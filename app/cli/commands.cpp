#include "app/cli/command.h"

namespace reeve::cli {

std::vector<Command> commands() {
    std::vector<Command> all;
#define REEVE_COMMAND(name)                                                                                            \
    extern Command name();                                                                                             \
    all.push_back(name())

    REEVE_COMMAND(runCommand);
    REEVE_COMMAND(whyCommand);
    REEVE_COMMAND(reportCommand);
    REEVE_COMMAND(idleCommand);
    REEVE_COMMAND(checkCommand);
    REEVE_COMMAND(siteCommand);
    REEVE_COMMAND(pathCommand);
    REEVE_COMMAND(importCommand);
    REEVE_COMMAND(testCommand);
    REEVE_COMMAND(repairCommand);
    REEVE_COMMAND(flowCommand);
    REEVE_COMMAND(sweepCommand);
    REEVE_COMMAND(compareCommand);
    REEVE_COMMAND(schemaCommand);
    REEVE_COMMAND(referenceCommand);
#undef REEVE_COMMAND
    return all;
}

} // namespace reeve::cli
