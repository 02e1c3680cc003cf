#include "core/check/check.h"

#include "app/cli/check_recording.h"
#include "core/base/json.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> checkFile(const Arguments& arguments) {
    return openShowingProgress(arguments.text("file")).map([&](const RunFile& file) {
        if (file.recording)
            return checkRecording(file, arguments.has("--json"));
        const std::vector<Problem> problems = check(*file.scenario);
        const Voice voice{file.clock()};
        std::cout << (arguments.has("--json") ? toIndentedJson(Value::object({{"problems", toValue(problems, voice)}}))
                                              : toText(problems, voice));
        return problems.empty() ? Exit::Done : Exit::Failed;
    });
}

} // namespace

Command checkCommand() {
    return {"check",
            "Find what can never work in a scenario, or what a recording gets wrong or leaves out",
            {runFileOption, {"--json", "", "Print one JSON object"}},
            checkFile};
}

} // namespace reeve::cli
