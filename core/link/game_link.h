#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/recording/line.h"
#include "core/source/run_info.h"

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <mutex>

namespace reeve {

/// Reeve's end of docs/link-protocol.md, for any kind of connection. The lines that arrive go to a file, a whole tick
/// at a time, and replies go to whoever waits for them. A replay's lines go to a file of their own. Any thread may
/// call it.
class GameLink {
public:
    /// What carries the bytes. None of these may wait, or call the link.
    struct Wire {
        std::function<void(std::string)> send;
        /// Called once, with the cause. That is empty if nothing went wrong.
        std::function<void(std::string)> hangUp;
        /// Where a new recording of the game with this name is to go. With no path, another game is linked.
        std::function<std::filesystem::path(const std::string&)> newFile;
        /// For the user: something is wrong, and the link goes on.
        std::function<void(std::string)> warn;
        /// Set for a program's standard output, where it may also print other things.
        std::function<void(std::string_view)> print;
    };

    struct State {
        /// Whether a game has sent its header.
        bool begun = false;
        bool closed = false;
        GameAbilities abilities;
        recording::Units units;
        /// Counts the matches that the game has begun of its own accord.
        int match = 0;
        std::filesystem::path recording;
        /// Rises with each write to the recording.
        std::int64_t writes = 0;
        /// The recording's last whole tick.
        Tick recordedTo = -1;
        /// Whether the game was restarted, and so is not where the recording ends. Its lines then go to `replay`.
        bool replaying = false;
        std::filesystem::path replay;
        /// For how many seconds nothing has come since a request.
        int silentFor = 0;
    };

    explicit GameLink(Wire wire) : wire_(std::move(wire)) {}
    GameLink(const GameLink&) = delete;
    GameLink& operator=(const GameLink&) = delete;
    ~GameLink();

    void receive(std::string_view bytes);
    /// To be called every second.
    void beat();
    /// Keeps all that has arrived, and ends every wait.
    void close(std::string why = {});
    void warn(std::string text);
    State state() const;

    /// Returns the request's id.
    int send(std::string_view request, Value keys = Value::object());
    /// Nothing if it has not come within that time. If it never will, the reply has an `error`.
    std::optional<Value> replyTo(int id, std::chrono::milliseconds wait);
    /// Sends a request and waits for its reply, which may have an `error`. Fails if it is cancelled, or the link
    /// closes.
    [[nodiscard]] Result<Value> ask(std::string_view request, const Value& keys, Progress& progress);
    /// Asks the game to pause, and waits a moment for it. A game may be stopped in a debugger, and the window should
    /// not stop with it.
    void pause() { replyTo(send("pause"), std::chrono::seconds(2)); }

    /// Has the game begin again. Its lines go to a replay until one of the next two is called.
    [[nodiscard]] Result<void> restart(Progress& progress);
    /// The replay has got to the end of the recording: it is deleted, and the recording goes on.
    void resumeRecording();
    /// The replay becomes the recording. The old one stays on disk.
    void adoptReplay();

private:
    // All of these need the mutex.
    void takeLine(std::string_view text);
    bool takeReply(std::string_view text);
    void takeHeader(std::string_view text);
    void refuseStranger(std::string_view text);
    void openFile(const std::filesystem::path& path, std::ios::openmode mode);
    void dropReplay();
    void write(std::size_t bytes);
    void hangUp(std::string why);

    mutable std::mutex mutex_;
    std::condition_variable replied_;
    Wire wire_;
    State state_;
    int beats_ = 0;

    /// The start of a line whose end has not come yet.
    std::string partLine_;
    bool skipsLine_ = false;
    recording::LineParser parser_;
    recording::Names names_;
    recording::Line line_;

    std::ofstream file_;
    /// Lines that are not in the file yet. The first `wholeBytes_` are those of ticks up to `wholeTick_`.
    std::string unwritten_;
    std::size_t wholeBytes_ = 0;
    Tick wholeTick_ = -1;
    Tick lastLineTick_ = -1;
    bool heardSinceBeat_ = false;
    bool heardSinceRequest_ = true;

    int lastId_ = 0;
    /// Requests up to this one were made of an earlier match.
    int lastStaleId_ = 0;
    std::map<int, Value> replies_;
    /// The ids of the restarts whose header has not come yet.
    std::vector<int> restarts_;
};

} // namespace reeve
