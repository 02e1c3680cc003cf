#include "editor/session/session_parts.h"

namespace reeve::editor {
namespace {

/// How long the worker runs before it hands over a frame. The rest of a 60 Hz beat is for the frame and the panels.
constexpr int sliceMilliseconds = 10;

} // namespace

std::optional<Halt> Session::Parts::runSlice(Tick goal, Progress& progress) {
    QElapsedTimer timer;
    timer.start();
    while (source->tick() < goal && timer.elapsed() < sliceMilliseconds) {
        const Tick from = source->tick();
        const qint64 began = timer.nsecsElapsed();
        const Tick to = from + std::min(stride, goal - from);
        if (auto halt = source->runTo(to, progress))
            return halt;
        if (source->tick() < to)
            break;
        const bool quick = timer.nsecsElapsed() - began < 2'000'000;
        stride = quick ? std::min(std::max(stride, (to - from) * 2), ticksPerHour) : std::max(1, stride / 2);
    }
    return {};
}

void Session::Parts::advance() {
    const Tick goal = speed > 0 ? static_cast<Tick>(std::min<double>(position, farthest)) : farthest;
    const bool followsGame = info->drivesGame() && frame->tick + 1 >= frame->reached;
    if (!running || advancing || (goal <= frame->tick && !followsGame) || opening())
        return;
    advancing = true;
    // A game that is away on a replay may take long to come back.
    const RequestPtr request = begin({&session, {}}, info->drivesGame());
    run(worker, request, [this, request, goal, pace = speed]() -> Reply {
        const Tick from = source->tick();
        LiveGame* game = source->game();
        const bool byGame = game && game->setsThePace();
        const std::optional<Halt> halt =
            byGame ? game->playOn(pace, request->progress) : runSlice(goal, request->progress);
        const bool ended = (byGame || from < goal) && source->tick() == from;
        return [this, halt, ended, delivery = capture(false)] { advanced(delivery, halt, ended); };
    });
}

void Session::Parts::advanced(const Delivery& delivery, const std::optional<Halt>& halt, bool ended) {
    advancing = false;
    take(delivery);
    if (halt || (ended && !info->growing))
        session.setRunning(false);
    // The worker goes on while this frame is drawn.
    if (!ended)
        advance();
    announce(delivery);
    if (halt)
        tell(*halt);
    else if (ended && !info->growing && !info->fromLink)
        emit session.halted(tr("The end of the recording."));
}

void Session::Parts::tell(const Halt& halt) {
    if (!halt.subject.empty())
        session.select(halt.subject);
    emit session.halted(QString::fromStdString(halt.text));
}

void Session::Parts::onBeat() {
    if (!open && !opening())
        return session.setRunning(false);
    const double perSecond = info->clock.tickRate * speed;
    position += static_cast<double>(lastBeat.restart()) / 1000 * perSecond;
    // A run that cannot keep up does not owe the difference.
    position = std::clamp<double>(position, frame->tick, frame->tick + 2 + perSecond / 4);
    advance();
}

void Session::Parts::pauseGame() {
    const RequestPtr request = begin({&session, {}}, false);
    run(worker, request, [this, request]() -> Reply {
        const std::optional<Halt> halt = source->game() ? source->game()->pause(request->progress) : std::nullopt;
        return [this, halt, delivery = capture(false)] {
            deliver(delivery);
            if (halt)
                tell(*halt);
        };
    });
}

void Session::Parts::poll() {
    if (std::ranges::any_of(requests, [](const RequestPtr& request) { return request->tag == "poll"; }))
        return;
    const RequestPtr request = begin({&session, "poll"}, false);
    run(worker, request, [this, request]() -> Reply {
        FileFollower* file = source->file();
        const auto change = file ? file->poll(request->progress) : FileFollower::Change::None;
        if (change == FileFollower::Change::None)
            return [] {};
        return [this, change, delivery = capture(true)] {
            take(delivery);
            if (change == FileFollower::Change::Replaced)
                emit session.opened(Moment::Keep);
            announce(delivery);
        };
    });
}

} // namespace reeve::editor
