#include "core/study/run_file.h"

#include "core/explain/sim_run.h"
#include "core/files/file_kind.h"
#include "core/files/platform.h"
#include "core/recording/recording_source.h"

namespace reeve {

std::unique_ptr<Run> RunFile::start() const {
    if (scenario)
        return std::make_unique<SimRun>(scenario);
    return std::make_unique<recording::Player>(recording, team);
}

Result<RunFile> openRunFile(const std::string& path, const std::string& team, Progress& progress,
                            const LoadOptions& options) {
    Result<RunFile> file = isRecording(utf8Path(path))
                               ? readRecording(utf8Path(path), progress).map([&](const auto& read) {
                                     return RunFile{path, {}, read};
                                 })
                               : loadScenarioFile(utf8Path(path), options).map([&](const auto& loaded) {
                                     return RunFile{path, loaded};
                                 });
    if (!file || team.empty())
        return file;
    const auto& teams = (file->scenario ? file->scenario->rules : file->recording->catalog().header.rules).teams;
    if (teams.size() == 0)
        return errorIn(path, R"(this has no teams; in a recording, an "agent" line gives an agent its "team")");
    file->team = teams.find(team);
    return file->team ? file : errorIn(path, unknownName("team", team, teams.names()));
}

} // namespace reeve
