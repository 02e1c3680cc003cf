#pragma once

#include "app/cli/command.h"
#include "core/study/run_file.h"

#include <functional>

namespace reeve::cli {

/// Reads the whole number that an option gives.
[[nodiscard]] Result<int> numberOf(const Arguments& arguments, const std::string& name, int fallback, int least,
                                   int most);
/// Reads a WHEN: a tick, a time, or a day and a time. `option` names it in the error.
[[nodiscard]] Result<Tick> readWhen(const Clock& clock, const std::string& option, const std::string& text);

/// Opens a scenario or a recording, with progress on a terminal.
[[nodiscard]] Result<RunFile> openShowingProgress(const std::string& path, const std::string& team = {});
/// The same, and warns of a recording's lines that play no part in an answer.
[[nodiscard]] Result<RunFile> openToPlay(const std::string& path, const std::string& team = {});
/// The WHEN that `option` gives. Without it, a recording's end, or a day of a scenario.
[[nodiscard]] Result<Tick> readEnd(const RunFile& file, const Arguments& arguments, const std::string& option);

/// Does work that plays runs, with its percentage or `line` on a terminal. Ctrl+C or SIGTERM cancels it, and makes this
/// return false.
[[nodiscard]] bool showingProgress(FunctionRef<void(Progress&)> work, std::function<std::string()> line = {});
/// The same for work that plays one run to a tick. If cancelled, it says how far the run got.
[[nodiscard]] bool playShowingProgress(const Run& run, Tick until, FunctionRef<void(Progress&)> work);

inline const Option runFileOption{"file", "FILE", "A scenario, example:NAME, or a recording", true};
inline const Option teamOption{"--team", "NAME", "Only the agents of this team of a recording"};

} // namespace reeve::cli
