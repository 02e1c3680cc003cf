#include "core/source/live_source.h"

namespace reeve {

Result<std::unique_ptr<RunSource>> openLiveSource(const std::string&, const std::string& path) {
    return errorIn(path, "the window cannot run a scenario yet");
}

} // namespace reeve
