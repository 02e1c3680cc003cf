#include "app/reference/reference.h"

#include "app/cli/command.h"
#include "core/load/load.h"

#include <iostream>

namespace reeve::cli {

Command referenceCommand() {
    return {"reference",
            "Print every key, action, guard term, order and reason, as Markdown",
            {},
            [](const Arguments&) -> Result<Exit> {
                std::cout << referenceText(builtinRules());
                return Exit::Done;
            }};
}

} // namespace reeve::cli
