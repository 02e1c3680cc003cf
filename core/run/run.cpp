#include "core/run/run.h"

namespace reeve {

void Run::play(Tick to, Listener& listener, Progress& progress) {
    const Tick from = now();
    to = std::clamp(to, from, std::max(from, lastTick()));
    introduce(view(), listener);
    const Listening listening(listeners(), listener);
    runTo(from);
    listener.endTick(view());
    // Short enough to stop a crowd promptly, and long enough to cross a recording's silences.
    const Tick stretch = std::max(20, view().sim() ? 0 : (to - from) / 10'000);
    while (now() < to && !progress.cancelled() && !listener.stops()) {
        runTo(now() + std::min(stretch, to - now()));
        progress.report(static_cast<double>(now() - from) / (to - from));
    }
}

} // namespace reeve
