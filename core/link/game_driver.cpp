#include "core/link/game_driver.h"

#include "core/base/text.h"
#include "core/files/platform.h"
#include "core/recording/line_reader.h"
#include "core/wording/trials.h"

#include <thread>

namespace reeve {
namespace {

/// Reads the lines of a recording that a replay must repeat.
class ReplayedLines {
public:
    ReplayedLines(std::unique_ptr<std::istream> file, const recording::Units& units, Tick to) : units_(units), to_(to) {
        reader_.attach(std::move(file));
    }

    /// Empty after the last.
    std::string_view next() {
        using enum recording::LineKind;
        while (const std::optional<recording::LineReader::Piece> piece = reader_.lineAt(offset_)) {
            offset_ = piece->end;
            const std::string_view text = trimmed(piece->text);
            const bool isGood = parser_.parse(text, names_, units_, line_).empty();
            if (isGood && line_.kind != Header)
                tick_ = std::max(tick_, line_.tick);
            if (tick_ > to_)
                break;
            // These depend on when the game was paused, or on nothing in the game.
            if (isGood && line_.kind != Header && line_.kind != Tick && line_.kind != Note)
                return text;
        }
        tick_ = never;
        return {};
    }

    Tick tick() const { return tick_; }

private:
    recording::LineReader reader_;
    recording::LineParser parser_;
    recording::Names names_;
    recording::Line line_;
    recording::Units units_;
    std::uint64_t offset_ = 0;
    Tick to_;
    Tick tick_ = 0;
};

Result<Fact> firstDifference(const GameLink::State& state, Tick to, const Progress& progress) {
    constexpr std::size_t longestQuote = 240;
    const auto quote = [](std::string_view line) {
        return line.empty() ? "nothing more"
                            : printable(line.substr(0, longestQuote)) + (line.size() > longestQuote ? "…" : "");
    };
    Result<std::unique_ptr<std::istream>> recording = openToRead(state.recording);
    Result<std::unique_ptr<std::istream>> replay = openToRead(state.replay);
    if (!recording || !replay)
        return errorIn({}, "The replay cannot be compared with the recording. " +
                               (recording ? replay : recording).error().front().text());
    ReplayedLines recorded(std::move(*recording), state.units, std::max(0, to));
    ReplayedLines replayed(std::move(*replay), state.units, std::max(0, to));
    while (!progress.cancelled()) {
        const std::string_view was = recorded.next();
        const std::string_view is = replayed.next();
        if (was != is)
            return say::replayDiffers(std::min(recorded.tick(), replayed.tick()), quote(was), quote(is));
        if (was.empty())
            return Fact();
    }
    return errorIn({}, "That was cancelled.");
}

} // namespace

GameDriver::Turn GameDriver::takeTurn() {
    Turn turn = turnIfFree();
    // A trial that has just got its turn may not have said so yet.
    for (; !turn; turn = turnIfFree()) {
        if (const std::lock_guard lock(trialMutex_); trial_)
            trial_->cancel();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return turn;
}

void GameDriver::lendTo(Progress& progress, const std::function<void()>& trial) {
    const Turn turn = takeTurn();
    const auto setTrial = [this](Progress* running) {
        const std::lock_guard lock(trialMutex_);
        trial_ = running;
    };
    setTrial(&progress);
    const std::shared_ptr<void> unset(nullptr, [&](void*) { setTrial(nullptr); });
    trial();
}

Result<Value> GameDriver::runUntil(Tick tick, Progress& progress) {
    Result<Value> reply = link_->ask("run", Value::object({{"until", tick}, {"speed", 0}}), progress);
    if (!reply)
        link_->pause();
    return reply;
}

Result<std::optional<std::string>> GameDriver::give(const Value& order, Progress& progress) {
    const GameLink::State state = link_->state();
    const Result<Value> reply = link_->ask("order", Value::object({{"order", order}}), progress);
    // Also one that is refused or cancelled: the game may still write a line about it.
    if (!state.replaying)
        given_.push_back({state.match, reply ? (*reply)["tick"].integer() : state.recordedTo, order});
    return reply.map([](const Value& answer) {
        return answer["error"].isNull() ? std::nullopt : std::optional(answer["error"].text());
    });
}

Result<GameDriver::Replay> GameDriver::replay(Tick to, Progress& progress) {
    std::erase_if(given_, [match = link_->state().match](const Given& each) { return each.match != match; });
    Result<void> done = link_->restart(progress);
    for (const Given& each : given_)
        if (done && each.tick <= to)
            done = runUntil(each.tick, progress)
                       .and_then([&](const Value&) { return give(each.order, progress); })
                       .map([](const auto&) {});
    return done.and_then([&] { return runUntil(to, progress); }).and_then([&](const Value& reply) {
        return firstDifference(link_->state(), to, progress).map([&](const Fact& difference) {
            return Replay{reply["tick"].integer(), difference};
        });
    });
}

Result<Fact> GameDriver::standAt(Tick to, Progress& progress) {
    const GameLink::State state = link_->state();
    if (!state.replaying && to >= state.recordedTo)
        return Fact();
    to = std::min(to, state.recordedTo);
    return replay(to, progress).map([&](const Replay& replay) {
        if (replay.tick == state.recordedTo && to == state.recordedTo && !replay.difference)
            link_->resumeRecording();
        else
            adopt(to);
        return replay.difference;
    });
}

Result<GameDriver::Branch> GameDriver::branch(Tick at, const Value& order, Progress& progress) {
    const Result<Replay> there = replay(at, progress);
    if (!there)
        return tl::unexpected(there.error());
    if (there->difference) {
        adopt(at);
        return Branch{{}, there->difference};
    }
    return give(order, progress).and_then([&](const std::optional<std::string>& refusal) -> Result<Branch> {
        if (refusal)
            return standAt(never, progress).map([&](const Fact& differs) { return Branch{refusal, differs}; });
        adopt(at);
        given_.push_back({link_->state().match, there->tick, order});
        return Branch();
    });
}

void GameDriver::adopt(Tick at) {
    link_->adoptReplay();
    std::erase_if(given_, [at](const Given& each) { return each.tick > at; });
}

} // namespace reeve
