#include "core/link/game_link.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/platform.h"
#include "core/link/game_orders.h"
#include "core/recording/header.h"
#include "core/recording/line_reader.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using namespace std::chrono_literals;
using recording::LineKind;
using recording::LineReader;

constexpr int protocolVersion = 1;
constexpr int secondsForHeader = 10;
constexpr std::size_t longestRequest = 1 << 16;
/// A game whose tick never moves must not fill the memory.
constexpr std::size_t mostUnwritten = 4 << 20;
/// Nobody waits for the replies to older requests than these.
constexpr std::size_t repliesKept = 64;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

Value failedReply(std::string why) {
    return Value::object({{"error", std::move(why)}});
}

} // namespace

GameLink::~GameLink() {
    dropReplay();
}

GameLink::State GameLink::state() const {
    const std::lock_guard lock(mutex_);
    return state_;
}

void GameLink::receive(std::string_view bytes) {
    const std::lock_guard lock(mutex_);
    heardSinceBeat_ = heardSinceRequest_ = true;
    state_.silentFor = 0;
    while (!bytes.empty() && !state_.closed) {
        const std::size_t end = std::min(bytes.find('\n'), bytes.size());
        if (!skipsLine_ && partLine_.size() + end > LineReader::longestLine) {
            skipsLine_ = true;
            partLine_ = {};
            const std::string limit = fmt::format("a line of over {} MB", LineReader::longestLine >> 20);
            if (state_.begun || wire_.print)
                wire_.warn("The game sent " + limit + ", which was refused.");
            else
                hangUp("it began with " + limit);
        }
        if (!skipsLine_)
            partLine_ += bytes.substr(0, end);
        if (end < bytes.size()) {
            takeLine(partLine_);
            partLine_.clear();
            skipsLine_ = false;
        }
        bytes.remove_prefix(std::min(end + 1, bytes.size()));
    }
    // Another protocol may never send a line break.
    if (const std::string_view start = trimmed(partLine_);
        !state_.begun && !wire_.print && !start.empty() && start[0] != '{' && start[0] != byteOrderMark[0])
        refuseStranger(start);
    write(unwritten_.size() > mostUnwritten ? unwritten_.size() : wholeBytes_);
}

void GameLink::takeLine(std::string_view text) {
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    const std::string_view json = trimmed(text);
    if (json.empty())
        return;
    if (wire_.print && !json.starts_with('{'))
        return wire_.print(text);
    if (state_.begun && takeReply(json))
        return;
    const bool isGood = parser_.parse(json, names_, state_.units, line_).empty();
    if (isGood && line_.kind == LineKind::Header)
        return takeHeader(json);
    if (!state_.begun)
        return refuseStranger(text);
    if (!isGood && parseJson(std::string(json.substr(0, 64))).value_or(Value())["unlink"].flag()) {
        write(unwritten_.size());
        return hangUp({});
    }
    // A bad line is kept too: the recording's reader says what is wrong with it.
    if (isGood && line_.tick > lastLineTick_) {
        lastLineTick_ = line_.tick;
        wholeBytes_ = unwritten_.size();
        wholeTick_ = std::max(wholeTick_, line_.tick - 1);
    }
    unwritten_.append(json) += '\n';
    // It shows that time has passed, but a game may write it at either end of its tick.
    if (isGood && line_.kind == LineKind::Tick)
        wholeBytes_ = unwritten_.size();
}

void GameLink::refuseStranger(std::string_view text) {
    if (wire_.print)
        wire_.print(text);
    else
        hangUp(R"(it must begin with a "header" that has the key "link", and began with )" + inQuotes(text));
}

bool GameLink::takeReply(std::string_view text) {
    if (text.find(R"("reply")") == std::string_view::npos)
        return false;
    Result<Value> reply = parseJson(std::string(text));
    if (!reply || !reply->has("reply") || reply->has("event"))
        return false;
    const int id = (*reply)["reply"].integer();
    const Value& tick = (*reply)["tick"];
    if (!tick.isNumber() || tick.number() < -1 || tick.number() > limits::ticks)
        reply->set("error", R"(its reply has no "tick")");
    else
        wholeTick_ = tick.integer();
    // Otherwise a recording would end at the last tick in which something happened.
    if (wholeTick_ > lastLineTick_) {
        lastLineTick_ = wholeTick_;
        unwritten_ += fmt::format("{{\"tick\":{},\"event\":\"tick\"}}\n", wholeTick_);
    }
    write(unwritten_.size());
    // A restart that is answered before its header has not happened.
    if (std::erase(restarts_, id) > 0) {
        state_.replaying = !restarts_.empty() || !state_.replay.empty();
        if ((*reply)["error"].isNull())
            reply->set("error", "it wrote no header");
    }
    replies_[id] = std::move(*reply);
    if (replies_.size() > repliesKept)
        replies_.erase(replies_.begin());
    replied_.notify_all();
    return true;
}

void GameLink::takeHeader(std::string_view text) {
    const Value written = parseJson(std::string(text)).value_or(Value());
    const Value& link = written["link"];
    if (!state_.begun && !link.isObject())
        return refuseStranger(text);
    if (link.has("version") && link["version"].number() != protocolVersion)
        return hangUp(fmt::format("it speaks version {} of the link, and this program speaks version {}",
                                  toJson(link["version"]), protocolVersion));
    // The recording's reader tells of the header's other mistakes.
    std::vector<std::string> mistakes;
    const recording::Header header = recording::readHeader(written, mistakes);
    write(unwritten_.size());
    if (state_.closed)
        return;
    dropReplay();
    const std::filesystem::path path = wire_.newFile(header.info.name);
    if (path.empty())
        return hangUp("another game is linked");
    if (restarts_.empty()) {
        mistakes.clear();
        // A later header that leaves `link` out keeps what the first promised.
        if (link.isObject())
            state_.abilities = readAbilities(link, header.units, mistakes);
        if (!mistakes.empty())
            wire_.warn(R"(In the "link" of the game's header, )" + listed(mistakes) + ".");
        state_.replaying = false;
        state_.recording = path;
        state_.units = header.units;
        ++state_.match;
        lastStaleId_ = lastId_;
        replied_.notify_all();
    } else {
        restarts_.erase(restarts_.begin());
        state_.replay = path;
    }
    openFile(path, std::ios::trunc);
    wholeTick_ = lastLineTick_ = -1;
    unwritten_.assign(text) += '\n';
    write(unwritten_.size());
    state_.begun |= !state_.closed;
}

void GameLink::openFile(const std::filesystem::path& path, std::ios::openmode mode) {
    file_ = std::ofstream(path, std::ios::binary | mode);
    if (!file_)
        hangUp(pathText(path) + " cannot be written: " + std::generic_category().message(errno));
}

void GameLink::dropReplay() {
    file_.close();
    if (std::error_code ignored; !state_.replay.empty())
        std::filesystem::remove(std::exchange(state_.replay, {}), ignored);
}

void GameLink::write(std::size_t bytes) {
    if (state_.closed || !file_.is_open())
        return;
    if (state_.replay.empty()) {
        state_.recordedTo = wholeTick_;
        state_.writes += bytes > 0 ? 1 : 0;
    }
    if (bytes == 0)
        return;
    file_.write(unwritten_.data(), static_cast<std::streamsize>(bytes)).flush();
    unwritten_.erase(0, bytes);
    wholeBytes_ = 0;
    if (!file_)
        hangUp(pathText(state_.replay.empty() ? state_.recording : state_.replay) +
               " cannot be written: " + std::generic_category().message(errno));
}

void GameLink::beat() {
    const std::lock_guard lock(mutex_);
    if (state_.closed)
        return;
    if (state_.begun)
        wire_.send("\n");
    else if (!wire_.print && ++beats_ > secondsForHeader)
        hangUp(fmt::format("it sent no header within {} seconds", secondsForHeader));
    state_.silentFor += heardSinceRequest_ ? 0 : 1;
    // A game that has gone quiet, perhaps in a debugger, has nothing more to say of its last tick.
    if (!std::exchange(heardSinceBeat_, false))
        write(unwritten_.size());
}

void GameLink::close(std::string why) {
    const std::lock_guard lock(mutex_);
    // A game that crashes may leave half a line, which the recording's reader knows for what it is.
    if (state_.begun && !state_.closed)
        unwritten_ += std::exchange(partLine_, {});
    write(unwritten_.size());
    hangUp(std::move(why));
}

void GameLink::hangUp(std::string why) {
    if (std::exchange(state_.closed, true))
        return;
    file_.close();
    std::exchange(wire_, {}).hangUp(std::move(why));
    replied_.notify_all();
}

void GameLink::warn(std::string text) {
    const std::lock_guard lock(mutex_);
    if (!state_.closed)
        wire_.warn(std::move(text));
}

int GameLink::send(std::string_view request, Value keys) {
    const std::lock_guard lock(mutex_);
    const int id = ++lastId_;
    Value whole = Value::object({{"request", request}, {"id", id}});
    for (Member& member : keys.editMembers())
        whole.set(member.key, std::move(member.value));
    std::string line = toJson(whole) + '\n';
    if (line.size() > longestRequest) {
        replies_[id] = failedReply("The request is longer than the limit of 64 KB.");
    } else if (!state_.closed) {
        if (request == "restart") {
            restarts_.push_back(id);
            state_.replaying = true;
        }
        heardSinceRequest_ = false;
        wire_.send(std::move(line));
    }
    return id;
}

std::optional<Value> GameLink::replyTo(int id, std::chrono::milliseconds wait) {
    std::unique_lock lock(mutex_);
    if (!replied_.wait_for(lock, wait, [&] { return replies_.contains(id) || state_.closed || id <= lastStaleId_; }))
        return {};
    if (id <= lastStaleId_)
        return failedReply("The game has begun another match.");
    const auto reply = replies_.extract(id);
    return reply ? reply.mapped() : failedReply("The link has closed.");
}

Result<Value> GameLink::ask(std::string_view request, const Value& keys, Progress& progress) {
    const Tick until = keys["until"].integer(never);
    int id = send(request, keys);
    bool repeated = false;
    while (!progress.cancelled()) {
        const std::optional<Value> reply = replyTo(id, 20ms);
        if (reply && reply->has("reply"))
            return *reply;
        if (reply)
            return errorIn({}, (*reply)["error"].text());
        std::unique_lock lock(mutex_);
        const Tick played = wholeTick_;
        lock.unlock();
        if (until != never)
            progress.report(std::clamp(played / (until + 1.0), 0.0, 1.0));
        // A game that has heard nothing for a while plays on, and forgets where it was to stop.
        if (played > until && !std::exchange(repeated, true))
            id = send(request, keys);
    }
    return errorIn({}, "That was cancelled.");
}

Result<void> GameLink::restart(Progress& progress) {
    return ask("restart", Value::object(), progress).and_then([](const Value& reply) -> Result<void> {
        if (reply["error"].isNull())
            return {};
        return errorIn({}, "The game could not restart: " + reply["error"].text());
    });
}

void GameLink::resumeRecording() {
    const std::lock_guard lock(mutex_);
    if (state_.closed || state_.replay.empty())
        return;
    dropReplay();
    state_.replaying = false;
    openFile(state_.recording, std::ios::app);
}

void GameLink::adoptReplay() {
    const std::lock_guard lock(mutex_);
    if (state_.replay.empty())
        return;
    state_.recording = std::exchange(state_.replay, {});
    state_.replaying = false;
    state_.recordedTo = wholeTick_;
    ++state_.writes;
}

} // namespace reeve
