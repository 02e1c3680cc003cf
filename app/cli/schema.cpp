#include "app/reference/schema.h"

#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/load/load.h"

#include <iostream>

namespace reeve::cli {

Command schemaCommand() {
    return {"schema", "Print the JSON Schema of a scenario", {}, [](const Arguments&) -> Result<Exit> {
                std::cout << toIndentedJson(scenarioSchema(*builtinRules().registry));
                return Exit::Done;
            }};
}

} // namespace reeve::cli
