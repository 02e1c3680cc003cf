// Writes a recording that Reeve opens. Copy this file into your game; it needs C++17 and nothing else.
// The events and their keys are described in Reeve's docs/recording-format.md.
//
//     reeve::Recorder recorder("game.trace.jsonl");
//     recorder.header(60);
//     recorder.setTick(frame);                          // once a frame
//     recorder.enter("ada", "work/find_tree");
//     recorder.end("ada", "work", "fail").set("reason", "no_axe");
//
// Each call returns its line, which takes more keys and is written at the end of the statement. Use a recorder from one
// thread at a time. It throws nothing, and does nothing if its file cannot be written.
//
// To let Reeve pause, order and replay the running game, see `Link` below and Reeve's docs/recorders.md.
//
// SPDX-License-Identifier: MIT
#ifndef REEVE_RECORDER_H_RECORDER
#define REEVE_RECORDER_H_RECORDER

#include <charconv>
#include <cmath>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace reeve {

class Recorder {
public:
    /// The text of one JSON value: a string, a number or a bool, or what `object`, `list` and `pair` make.
    class Json {
    public:
        Json(const char* text) : Json(std::string_view(text ? text : "")) {}
        /// A letter. `signed char` and `unsigned char`, which are `int8_t` and `uint8_t`, are numbers.
        template <class Letter, std::enable_if_t<std::is_same_v<Letter, char>, char> = 0>
        Json(Letter letter) : Json(std::string_view(&letter, 1)) {}
        Json(const std::string& text) : Json(std::string_view(text)) {}
        Json(std::string_view text) { writeJson(text_, text); }
        template <class Number,
                  std::enable_if_t<std::is_arithmetic_v<Number> && !std::is_same_v<Number, char>, int> = 0>
        Json(Number number) {
            writeJson(text_, number);
        }

        static Json pair(double x, double y) { return list({x, y}); }
        static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {}) {
            Json made('{', '}');
            for (const auto& [key, value] : members)
                made.set(key, value);
            return made;
        }
        static Json list(std::initializer_list<Json> items = {}) {
            Json made('[', ']');
            for (const Json& item : items)
                made.add(item);
            return made;
        }

        /// For an object.
        Json& set(std::string_view key, const Json& value) {
            if (&value == this)
                return set(key, Json(value));
            const char close = reopen();
            writeJson(text_, key);
            text_ += ':';
            text_ += value.text_;
            text_ += close;
            return *this;
        }
        /// For a list.
        Json& add(const Json& item) {
            if (&item == this)
                return add(Json(item));
            const char close = reopen();
            text_ += item.text_;
            text_ += close;
            return *this;
        }
        const std::string& text() const { return text_; }

    private:
        explicit Json(char open, char close) : text_{open, close} {}
        /// Takes off the closing bracket, and returns it.
        char reopen() {
            const char close = text_.back();
            text_.pop_back();
            if (text_.size() > 1)
                text_ += ',';
            return close;
        }

        std::string text_;
    };

    /// One event, written when it is destroyed.
    class Line {
    public:
        Line(Recorder& recorder, std::string_view event, std::initializer_list<std::pair<std::string_view, Json>> keys)
            : Line(&recorder, event) {
            for (const auto& [key, value] : keys)
                set(key, value);
        }
        Line(const Line&) = delete;
        Line& operator=(const Line&) = delete;
        ~Line() {
            if (recorder_)
                finish();
        }

        Line& set(std::string_view key, const Json& value) {
            if (recorder_)
                append(key, value);
            return *this;
        }

    private:
        friend class Recorder;

        /// Takes keys and values in turn, and turns them into text only if someone will read it.
        template <class... Keys>
        Line(Recorder* recorder, std::string_view event, const Keys&... keys)
            : recorder_(recorder->active() ? recorder : nullptr) {
            if (recorder_) {
                begin(event);
                append(keys...);
            }
        }

        void begin(std::string_view event) {
            isHeader_ = event == "header";
            text_.swap(recorder_->spare_);
            text_ = "{\"tick\":";
            writeJson(text_, recorder_->tick_);
            append("event", event);
        }
        void append() {}
        template <class Value, class... Keys>
        void append(std::string_view key, const Value& value, const Keys&... keys) {
            text_ += ',';
            writeJson(text_, key);
            text_ += ':';
            writeJson(text_, value);
            append(keys...);
        }
        void finish() {
            text_ += "}\n";
            recorder_->sendLines(text_, isHeader_);
            text_.swap(recorder_->spare_);
        }

        Recorder* recorder_;
        std::string text_;
        bool isHeader_ = false;
    };

    /// Writes no file: for a game that only links.
    Recorder() = default;
    explicit Recorder(const std::string& path) : file_(path, std::ios::binary), hasFile_(file_.is_open()) {}
    /// Takes a `std::filesystem::path`. On Windows, `std::filesystem::u8path` makes one from UTF-8.
    template <class Path, class = decltype(std::declval<Path&>().make_preferred().native())>
    explicit Recorder(const Path& path) : file_(path, std::ios::binary), hasFile_(file_.is_open()) {}
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() { markTime(); }

    /// False if the file could not be opened, or a write has failed.
    bool good() const { return file_.good(); }
    /// False while there is neither a file nor a link. Test it before you gather something costly for a line.
    bool active() const { return hasFile_ || listener_; }

    /// Stamps the events that follow. It hands those before to the system, so a crash loses one tick at most.
    void setTick(long long tick) {
        markQuietTime();
        if (hasFile_)
            file_.flush();
        tick_ = tick;
    }

    /// Any event, also one of your own.
    Line event(std::string_view name) { return {this, name}; }
    /// Optional, and first if it is there.
    Line header(double ticksPerSecond) {
        tickRate_ = ticksPerSecond;
        return {this, "header", "version", 1, "tick_rate", ticksPerSecond};
    }

    // An id is a string or a whole number.

    /// `path` is the state, then its node, then nodes within that: "work/go_to_tree".
    Line enter(const Json& agent, std::string_view path) { return {this, "enter", "agent", agent, "path", path}; }
    /// `result` is "success", "fail", "yield" or "interrupt". Set "reason" and "text" to say why.
    Line end(const Json& agent, std::string_view state, std::string_view result) {
        return {this, "end", "agent", agent, "state", state, "result", result};
    }
    /// The present node has failed, and the state may go on.
    Line fail(const Json& agent, std::string_view reason) { return {this, "fail", "agent", agent, "reason", reason}; }
    Line idle(const Json& agent, std::string_view reason) { return {this, "idle", "agent", agent, "reason", reason}; }
    Line move(const Json& agent, double x, double y) {
        return {this, "move", "agent", agent, "at", PointToWrite{x, y}};
    }
    Line need(const Json& agent, std::string_view name, double level) {
        return {this, "need", "agent", agent, "need", name, "level", level};
    }
    /// `entries` is a list of objects, each with a "state", the first choice first.
    Line queue(const Json& agent, const Json& entries) { return {this, "queue", "agent", agent, "entries", entries}; }
    /// `refused` is an object that counts the candidates by the reason for which each was refused.
    Line search(const Json& agent, const Json& refused) { return {this, "search", "agent", agent, "refused", refused}; }
    Line object(const Json& id, std::string_view type, double x, double y) {
        return {this, "object", "object", id, "type", type, "at", PointToWrite{x, y}};
    }
    /// `count` is what the object holds now. Set "agent" to say who changed it.
    Line stock(const Json& id, std::string_view good, double count) {
        return {this, "stock", "object", id, "good", good, "count", count};
    }

private:
    friend class Link;

    /// What a link looks like from here, so that only the source file that links needs the system's headers.
    struct LineListener {
        virtual ~LineListener() = default;
        virtual void take(std::string_view line, bool isHeader) = 0;
    };
    struct PointToWrite {
        double x;
        double y;
    };

    static void writeJson(std::string& out, const Json& value) { out += value.text(); }
    static void writeJson(std::string& out, PointToWrite point) {
        out += '[';
        writeJson(out, point.x);
        out += ',';
        writeJson(out, point.y);
        out += ']';
    }
    static void writeJson(std::string& out, std::string_view text) {
        out += '"';
        for (const char byte : text) {
            if (byte == '"' || byte == '\\')
                out += {'\\', byte};
            else if (static_cast<unsigned char>(byte) < 32)
                out += {'\\', 'u', '0', '0', byte < 16 ? '0' : '1', "0123456789abcdef"[byte & 15]};
            else
                out += byte;
        }
        out += '"';
    }
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    static void writeJson(std::string& out, Number number) {
        if constexpr (std::is_same_v<Number, bool>) {
            out += number ? "true" : "false";
        } else if (!std::isfinite(static_cast<double>(number))) {
            out += "null";
        } else {
            // Unlike printf, this writes a decimal point in every locale.
            char digits[48];
            const char* last = std::to_chars(digits, digits + sizeof digits, number).ptr;
            out.append(digits, static_cast<std::size_t>(last - digits));
        }
    }

    void sendLines(std::string_view lines, bool isHeader) {
        written_ = tick_;
        if (held_) {
            *held_ += lines;
            return;
        }
        if (hasFile_)
            file_ << lines;
        if (listener_)
            listener_->take(lines, isHeader);
    }
    void markTime() {
        if (written_ < tick_)
            event("tick");
    }
    /// So that a quiet game still moves on in a window that follows it.
    void markQuietTime() {
        if (tick_ - written_ >= 30)
            markTime();
    }

    std::ofstream file_;
    bool hasFile_ = false;
    LineListener* listener_ = nullptr;
    /// While it is set, lines wait here.
    std::string* held_ = nullptr;
    /// The last line's memory, for the next to use.
    std::string spare_;
    double tickRate_ = 60;
    long long tick_ = 0;
    long long written_ = 0;
};

} // namespace reeve

#endif

// The link. Define REEVE_LINK before you include this file, in the source files that use `Link`; it brings in the
// system's socket headers. With MinGW, add -lws2_32.
//
//     reeve::Recorder recorder;                         // or with a path, to write a file too
//     reeve::Link live(recorder);
//     live.onOrder("rest", {"agent"}, [&](const reeve::LinkOrder& order) { return game.rest(order.agent); });
//     live.onRestart([&] { game.start(); });
//     live.connect();
//     game.start();                                     // writes the header, and the world at tick 0
//     while (window.isOpen()) {
//         live.playFrame([&] { game.tick(); });         // in place of game.tick()
//         game.draw();
//     }
#if defined(REEVE_LINK) && !defined(REEVE_RECORDER_H_LINK)
#define REEVE_RECORDER_H_LINK

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <locale>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <vector>

#ifdef _WIN32
// <windows.h> may have brought in the older <winsock.h>, which clashes with this one and serves as well.
#ifndef _WINSOCKAPI_
#include <winsock2.h>
#endif
#include <io.h>
#include <windows.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <arpa/inet.h>
#include <cerrno>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace reeve {
namespace link_detail {

/// A two-way stream of bytes. Only `wait` and `drain` block, for at most the time given.
class Connection {
public:
    Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    virtual ~Connection() = default;

    /// Each returns how many bytes it moved, which may be none, or -1 once the other side is gone.
    virtual int send(const char* bytes, int size) = 0;
    virtual int receive(char* bytes, int size) = 0;
    /// Returns early when there is something to receive or, if asked, room to send.
    virtual void wait(int milliseconds, bool toSend) = 0;
    /// Lets what `send` has taken reach the system.
    virtual void drain(int /*milliseconds*/) {}
};

#ifdef _WIN32

inline std::string environment(const char* name) {
    char value[32];
    const DWORD size = GetEnvironmentVariableA(name, value, sizeof value);
    return size < sizeof value ? std::string(value, size) : std::string();
}

/// Windows has no SIGPIPE.
inline void surviveBrokenPipes() {}

class Socket : public Connection {
public:
    Socket() {
        WSADATA data;
        started_ = WSAStartup(MAKEWORD(2, 2), &data) == 0;
        handle_ = ::socket(AF_INET, SOCK_STREAM, 0);
    }
    ~Socket() override {
        if (handle_ != INVALID_SOCKET)
            closesocket(handle_);
        if (started_)
            WSACleanup();
    }

    using AddressSize = int;
    SOCKET handle() const { return handle_; }
    bool prepare() {
        u_long on = 1;
        SetHandleInformation(reinterpret_cast<HANDLE>(handle_), HANDLE_FLAG_INHERIT, 0);
        return ioctlsocket(handle_, static_cast<long>(FIONBIO), &on) == 0;
    }

    int send(const char* bytes, int size) override { return moved(::send(handle_, bytes, size, 0)); }
    int receive(char* bytes, int size) override {
        const int count = ::recv(handle_, bytes, size, 0);
        return count == 0 ? -1 : moved(count);
    }
    void wait(int milliseconds, bool toSend) override {
        fd_set in{1, {handle_}};
        fd_set out = in;
        fd_set failed = in;
        timeval time{milliseconds / 1000, milliseconds % 1000 * 1000};
        ::select(0, &in, toSend ? &out : nullptr, &failed, &time);
    }

private:
    static int moved(int count) { return count >= 0 ? count : WSAGetLastError() == WSAEWOULDBLOCK ? 0 : -1; }

    SOCKET handle_;
    bool started_;
};

/// Windows has no sure way to use a pipe without blocking, so a thread does each direction.
class StandardStreams : public Connection {
public:
    StandardStreams() {
        const HANDLE self = GetCurrentProcess();
        shared_->closed = !DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &shared_->output, 0, 0,
                                           DUPLICATE_SAME_ACCESS);
        // What the game prints goes to its error stream from now on, so that it cannot land inside a line.
        if (_fileno(stdout) >= 0 && _fileno(stderr) >= 0)
            _dup2(_fileno(stderr), _fileno(stdout));
        SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
        start<readAll>();
        start<writeAll>();
    }
    ~StandardStreams() override { Locked(*shared_).close(); }

    int send(const char* bytes, int size) override {
        const Locked locked(*shared_);
        if (shared_->closed || shared_->out.size() >= room)
            return shared_->closed ? -1 : 0;
        shared_->out.append(bytes, static_cast<std::size_t>(size));
        locked.wake();
        return size;
    }
    int receive(char* bytes, int size) override {
        const Locked locked(*shared_);
        const std::size_t count = shared_->in.copy(bytes, static_cast<std::size_t>(size));
        if (count == 0)
            return shared_->closed ? -1 : 0;
        shared_->in.erase(0, count);
        locked.wake();
        return static_cast<int>(count);
    }
    void wait(int milliseconds, bool toSend) override {
        Locked(*shared_).waitFor(milliseconds,
                                 [&] { return !shared_->in.empty() || (toSend && shared_->out.size() < room); });
    }
    void drain(int milliseconds) override {
        Locked(*shared_).waitFor(milliseconds, [&] { return shared_->out.empty(); });
    }

private:
    static constexpr std::size_t room = 1 << 18;
    static constexpr int longTime = 60000;

    /// It outlives the link if a thread is still blocked.
    struct Shared {
        SRWLOCK lock = SRWLOCK_INIT;
        CONDITION_VARIABLE changed = CONDITION_VARIABLE_INIT;
        HANDLE output = nullptr;
        std::string in;
        std::string out;
        bool closed = false;
    };

    class Locked {
    public:
        explicit Locked(Shared& shared) : shared_(shared) { AcquireSRWLockExclusive(&shared_.lock); }
        Locked(const Locked&) = delete;
        Locked& operator=(const Locked&) = delete;
        ~Locked() { ReleaseSRWLockExclusive(&shared_.lock); }

        void wake() const { WakeAllConditionVariable(&shared_.changed); }
        void close() const {
            shared_.closed = true;
            wake();
        }
        template <class Test>
        void waitFor(int milliseconds, Test isReady) const {
            const ULONGLONG end = GetTickCount64() + static_cast<ULONGLONG>(milliseconds);
            for (ULONGLONG now; !shared_.closed && !isReady() && (now = GetTickCount64()) < end;)
                SleepConditionVariableSRW(&shared_.changed, &shared_.lock, static_cast<DWORD>(end - now), 0);
        }

    private:
        Shared& shared_;
    };

    template <void (*work)(Shared&)>
    static DWORD WINAPI run(void* argument) {
        const std::unique_ptr<std::shared_ptr<Shared>> shared(static_cast<std::shared_ptr<Shared>*>(argument));
        work(**shared);
        Locked(**shared).close();
        return 0;
    }
    template <void (*work)(Shared&)>
    void start() {
        auto* argument = new std::shared_ptr<Shared>(shared_);
        if (const HANDLE thread = CreateThread(nullptr, 0, run<work>, argument, 0, nullptr)) {
            CloseHandle(thread);
        } else {
            delete argument;
            Locked(*shared_).close();
        }
    }
    static void readAll(Shared& shared) {
        char bytes[4096];
        DWORD count = 0;
        while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, nullptr) && count > 0) {
            const Locked locked(shared);
            shared.in.append(bytes, count);
            locked.wake();
            while (!shared.closed && shared.in.size() >= room)
                locked.waitFor(longTime, [&] { return shared.in.size() < room; });
            if (shared.closed)
                return;
        }
    }
    static void writeAll(Shared& shared) {
        std::string bytes;
        DWORD count = 0;
        do {
            const Locked locked(shared);
            shared.out.erase(0, count);
            locked.wake();
            while (!shared.closed && shared.out.empty())
                locked.waitFor(longTime, [&] { return !shared.out.empty(); });
            bytes = shared.closed ? std::string() : shared.out;
        } while (!bytes.empty() &&
                 WriteFile(shared.output, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr));
        CloseHandle(shared.output);
    }

    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

#else

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// By default, a write to a pipe whose reader has died ends the program. A game's own handler stays.
inline void surviveBrokenPipes() {
    struct sigaction action {};
    if (::sigaction(SIGPIPE, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
        ::signal(SIGPIPE, SIG_IGN);
}

inline int moved(ssize_t count) {
    return count >= 0 ? static_cast<int>(count) : errno == EAGAIN || errno == EINTR ? 0 : -1;
}

inline void waitFor(int in, int out, int milliseconds) {
    pollfd files[] = {{in, POLLIN, 0}, {out, POLLOUT, 0}};
    ::poll(files, 2, milliseconds);
}

class Socket : public Connection {
public:
    ~Socket() override {
        if (handle_ >= 0)
            ::close(handle_);
    }

    using AddressSize = socklen_t;
    int handle() const { return handle_; }
    bool prepare() {
#ifdef SO_NOSIGPIPE
        const int on = 1;
        ::setsockopt(handle_, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
        return ::fcntl(handle_, F_SETFD, FD_CLOEXEC) == 0 && ::fcntl(handle_, F_SETFL, O_NONBLOCK) == 0;
    }

    int send(const char* bytes, int size) override {
#ifdef MSG_NOSIGNAL
        return moved(::send(handle_, bytes, static_cast<std::size_t>(size), MSG_NOSIGNAL));
#else
        return moved(::send(handle_, bytes, static_cast<std::size_t>(size), 0));
#endif
    }
    int receive(char* bytes, int size) override {
        const ssize_t count = ::recv(handle_, bytes, static_cast<std::size_t>(size), 0);
        return count == 0 ? -1 : moved(count);
    }
    void wait(int milliseconds, bool toSend) override {
        waitFor(handle_, toSend ? handle_ : -1, milliseconds);
    }

private:
    int handle_ = ::socket(AF_INET, SOCK_STREAM, 0);
};

class StandardStreams : public Connection {
public:
    StandardStreams() {
        ::fcntl(out_, F_SETFL, flags_ | O_NONBLOCK);
        // What the game prints goes to its error stream from now on, so that it cannot land inside a line.
        ::dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    ~StandardStreams() override {
        ::fcntl(out_, F_SETFL, flags_);
        ::close(out_);
    }

    int send(const char* bytes, int size) override {
        return moved(::write(out_, bytes, static_cast<std::size_t>(size)));
    }
    int receive(char* bytes, int size) override {
        pollfd in{STDIN_FILENO, POLLIN, 0};
        if (::poll(&in, 1, 0) <= 0)
            return 0;
        const ssize_t count = ::read(STDIN_FILENO, bytes, static_cast<std::size_t>(size));
        return count == 0 ? -1 : moved(count);
    }
    void wait(int milliseconds, bool toSend) override { waitFor(STDIN_FILENO, toSend ? out_ : -1, milliseconds); }

private:
    int out_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    int flags_ = ::fcntl(out_, F_GETFL);
};

#endif

/// Null if nobody listens on that port of this machine.
inline std::unique_ptr<Connection> connectTo(int port) {
    auto made = std::make_unique<Socket>();
    if (port < 1 || port > 65535 || !made->prepare())
        return nullptr;
    const int on = 1;
    ::setsockopt(made->handle(), IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<unsigned short>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* general = reinterpret_cast<sockaddr*>(&address);
    Socket::AddressSize size = sizeof address;
    // A listener on the same machine answers at once, but Windows takes seconds to admit that there is none.
    if (::connect(made->handle(), general, size) != 0)
        made->wait(100, true);
    if (made->send("", 0) < 0 || ::getpeername(made->handle(), general, &size) != 0)
        return nullptr;
    // With no listener, the system may hand out the very port that is called, and connect the socket to itself.
    if (::getsockname(made->handle(), general, &size) != 0 || ntohs(address.sin_port) == port)
        return nullptr;
    return made;
}

/// A value in a request. A string is unescaped; anything else is kept as it was written.
struct Value {
    std::string text;
    bool isString = false;

    std::optional<double> number() const {
        // Unlike strtod, this reads a decimal point in every locale.
        std::istringstream in(text);
        in.imbue(std::locale::classic());
        double value = 0;
        return !isString && in >> value && in.eof() ? std::optional(value) : std::nullopt;
    }
};

using Members = std::map<std::string, Value, std::less<>>;

/// Reads one level of a JSON object or list, so no depth of nesting can exhaust the stack.
class Parser {
public:
    /// Empty if `text` is malformed. The keys of a list are "0", "1" and so on.
    static Members parse(std::string_view text) {
        Parser parser(text);
        const bool isList = parser.take('[');
        if (!isList && !parser.take('{'))
            return {};
        Members members;
        do {
            Value key{std::to_string(members.size()), true};
            if (!isList && !(parser.read(key) && key.isString && parser.take(':')))
                return {};
            if (!parser.read(members[key.text]))
                return {};
        } while (parser.take(','));
        return parser.take(isList ? ']' : '}') ? members : Members();
    }

private:
    explicit Parser(std::string_view text) : rest_(text) {}

    void skipSpace() { rest_.remove_prefix((std::min)(rest_.find_first_not_of(" \t\r"), rest_.size())); }
    bool take(char wanted) {
        skipSpace();
        if (rest_.empty() || rest_.front() != wanted)
            return false;
        rest_.remove_prefix(1);
        return true;
    }
    char next() {
        const char byte = rest_.empty() ? '\0' : rest_.front();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        return byte;
    }

    bool read(Value& value) {
        value = {"", take('"')};
        if (value.isString)
            return readString(value.text);
        const std::string_view from = rest_;
        for (int depth = 0; !rest_.empty();) {
            if (depth == 0 && std::string_view(",]} \t\r").find(rest_.front()) != std::string_view::npos)
                break;
            const char byte = next();
            if (std::string skipped; byte == '"' && !readString(skipped))
                return false;
            depth += byte == '[' || byte == '{' ? 1 : byte == ']' || byte == '}' ? -1 : 0;
        }
        value.text = from.substr(0, from.size() - rest_.size());
        return !value.text.empty();
    }
    bool readString(std::string& out) {
        while (!rest_.empty()) {
            const char byte = next();
            if (byte == '"')
                return true;
            if (byte != '\\')
                out += byte;
            else if (!readEscape(out))
                return false;
        }
        return false;
    }
    bool readEscape(std::string& out) {
        const char letter = next();
        if (const std::size_t at = std::string_view("\"\\/bfnrt").find(letter); at != std::string_view::npos) {
            out += "\"\\/\b\f\n\r\t"[at];
            return true;
        }
        unsigned code = 0;
        if (letter != 'u' || !readHex(code))
            return false;
        // A character beyond U+FFFF comes as two halves.
        if (code >> 11 == 0x1b) {
            unsigned low = 0;
            if (code >= 0xdc00 || next() != '\\' || next() != 'u' || !readHex(low) || low >> 10 != 0x37)
                return false;
            code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        }
        constexpr unsigned firstByte[] = {0, 0xc0, 0xe0, 0xf0};
        int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        out += static_cast<char>(firstByte[more] | code >> (6 * more));
        while (more-- > 0)
            out += static_cast<char>(0x80 | (code >> (6 * more) & 0x3f));
        return true;
    }
    bool readHex(unsigned& code) {
        const char digits[] = {next(), next(), next(), next()};
        return std::from_chars(digits, digits + 4, code, 16).ptr == digits + 4;
    }

    std::string_view rest_;
};

} // namespace link_detail

/// An order from Reeve. Ids are text, even if the game wrote them as numbers.
struct LinkOrder {
    std::string agent;
    std::string target;
    /// The point `at`: the middle of a tile, in the game's units.
    double x = 0;
    double y = 0;
    /// Every key, also those that the game put into an option. A value that is no string is in JSON.
    std::map<std::string, std::string> keys;
};

/// Lets Reeve drive the game. Use it from the recorder's thread, and destroy it before the recorder.
/// Handlers are called only inside `playFrame`, between ticks. Set them before the header, which announces them.
class Link : private Recorder::LineListener {
public:
    using Json = Recorder::Json;
    /// Returns why it refuses, or an empty string once it has given the order.
    using OrderHandler = std::function<std::string(const LinkOrder&)>;

    explicit Link(Recorder& recorder) : recorder_(recorder) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link() override { disconnect(); }

    /// `takes` lists what the window must add, of "agent", "target" and "at". The link writes the `order` line.
    /// Returns the order's description, on which you may set "label" and "targets".
    Json& onOrder(const std::string& name, std::vector<std::string> takes, OrderHandler handler) {
        Json list = Json::list();
        for (const std::string& key : takes)
            list.add(key);
        KnownOrder known{std::move(takes), std::move(handler), Json::object({{"takes", list}})};
        return orders_.insert_or_assign(name, std::move(known)).first->second.description;
    }
    /// The handler begins the same game again, with the same seed, and writes its header and starting lines.
    void onRestart(std::function<void()> handler) { restart_ = std::move(handler); }
    /// The handler changes nothing. It returns a list of orders that might put the agent to work, the likeliest first:
    /// objects with "do", what that order takes, and perhaps a "text". It needs `onRestart`.
    void onOptions(std::function<Json(const std::string& agent)> handler) { options_ = std::move(handler); }

    /// Links over the standard streams if Reeve started the game, and else over TCP. False if nobody listens.
    bool connect() {
        // Once a link has closed them, they cannot serve again.
        static bool streamsUsed = false;
        if (linked() || !startedByReeve() || std::exchange(streamsUsed, true))
            return connectTcp();
        return open(std::make_unique<link_detail::StandardStreams>());
    }
    /// Links to a port of this machine: by default REEVE_PORT, or else 7383. It waits a tenth of a second at most.
    bool connectTcp(int port = 0) {
        if (port == 0) {
            const std::string named = link_detail::environment("REEVE_PORT");
            port = named.empty() ? 7383 : 0;
            std::from_chars(named.data(), named.data() + named.size(), port);
        }
        return linked() || open(link_detail::connectTo(port));
    }
    /// Gives the last lines a quarter of a second at most to leave.
    void disconnect() {
        if (!linked())
            return;
        recorder_.markTime();
        if (linked() && hasHeader_)
            enqueue("{\"unlink\":true}\n");
        const Time end = Clock::now() + std::chrono::milliseconds(250);
        // It reads too, as closing a socket with unread bytes throws away those not yet sent.
        for (flush(), receive(); linked() && unsent_ > 0 && Clock::now() < end; flush(), receive()) {
            in_.clear();
            connection_->wait(millisecondsTo(end), true);
        }
        if (linked())
            connection_->drain(millisecondsTo(end));
        drop();
    }

    bool linked() const { return connection_ != nullptr; }
    /// Whether Reeve holds the game still.
    bool paused() const { return linked() && paused_; }
    /// Tells Reeve that no tick is left to play. A restart undoes it.
    void gameOver() { over_ = true; }

    /// Call it wherever the game would play one tick, and pass what plays that tick and calls `setTick`. It serves
    /// Reeve's requests, and returns how many ticks it played: one with no link, none while paused, more when hurried.
    /// Only a hurried game waits here for Reeve, and for less than the time of one tick.
    template <class PlayTick>
    int playFrame(PlayTick&& playTick) {
        if (!linked()) {
            playTick();
            return 1;
        }
        const double seconds = recorder_.tickRate_ > 20 ? 0.75 / recorder_.tickRate_ : 0.0375;
        const Time end = Clock::now() + std::chrono::microseconds(static_cast<long long>(seconds * 1e6));
        const bool wasAsked = serve();
        int played = 0;
        if (!paused_)
            owed_ += speed_;
        while (linked() && mayPlayMore()) {
            // Hurrying must not bury a window that reads more slowly than the game writes.
            if (!paused_ && (played == 0 || unsent_ < mostWhenHurried)) {
                playTick();
                ++played;
                owed_ = (std::max)(owed_ - 1, 0.0);
                finishTick();
            } else if (wasAsked || played > 0) {
                // With breakpoints Reeve asks for each tick, and its next request is due in a moment.
                connection_->wait(millisecondsTo(end), unsent_ > 0);
            } else {
                break;
            }
            if (!mayPlayMore() || Clock::now() >= end)
                break;
            serve();
        }
        owed_ -= std::floor(owed_);
        if (linked() || played > 0)
            return played;
        playTick();
        return 1;
    }

private:
    using Clock = std::chrono::steady_clock;
    using Time = Clock::time_point;
    using Members = link_detail::Members;
    using Parser = link_detail::Parser;

    static constexpr std::size_t longestRequest = 64 << 10;
    static constexpr std::size_t chunkSize = 64 << 10;
    static constexpr std::size_t mostUnsent = 64 << 20;
    static constexpr std::size_t mostWhenHurried = 1 << 20;

    struct KnownOrder {
        std::vector<std::string> takes;
        OrderHandler handler;
        Json description;
    };

    static bool startedByReeve() { return link_detail::environment("REEVE_STDIO") == "1"; }
    static int millisecondsTo(Time end) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()).count();
        return left > 0 ? static_cast<int>(left) : 0;
    }

    bool open(std::unique_ptr<link_detail::Connection> connection) {
        connection_ = std::move(connection);
        if (!linked())
            return false;
        recorder_.listener_ = this;
        // Over TCP too, as whatever the game prints goes into Reeve's pipe.
        if (startedByReeve())
            link_detail::surviveBrokenPipes();
        heard_ = Clock::now();
        hasHeader_ = writesHeaders_ = skipping_ = false;
        runFree();
        paused_ = true;
        return true;
    }
    void drop() {
        connection_.reset();
        recorder_.listener_ = nullptr;
        out_.clear();
        in_.clear();
        sent_ = unsent_ = 0;
    }
    bool mayPlayMore() const { return speed_ == 0 || owed_ >= 1; }
    void runFree() {
        paused_ = false;
        speed_ = 1;
        owed_ = 0;
        until_.reset();
        runId_.reset();
    }

    // Sending.

    void take(std::string_view line, bool isHeader) override {
        if (isHeader) {
            sendHeader(line.substr(0, line.size() - 2));
            writesHeaders_ = true;
            // The game may now load for longer than Reeve waits for a header.
            flush();
        } else if (hasHeader_ || !writesHeaders_) {
            // What a restart writes before its header is the old world's end, and is left out.
            ensureHeader();
            enqueue(line);
        }
        if (unsent_ > mostUnsent)
            drop();
    }
    /// `unclosed` lacks its last brace.
    void sendHeader(std::string_view unclosed) {
        Json orders = Json::object();
        for (const auto& [name, known] : orders_)
            orders.set(name, known.description);
        const Json offer = Json::object({{"version", 1},
                                         {"pause", true},
                                         {"replay", restart_ != nullptr},
                                         {"options", restart_ && options_},
                                         {"orders", orders}});
        enqueue(std::string(unclosed) + ",\"link\":" + offer.text() + "}\n");
        hasHeader_ = true;
        // Every header begins a recording, and every recording begins paused.
        paused_ = true;
        over_ = false;
        runId_.reset();
    }
    /// A header is optional in a file, but a link begins with one.
    void ensureHeader() {
        if (!hasHeader_)
            sendHeader(R"({"event":"header")");
    }
    void reply(const Json& id, std::initializer_list<std::pair<std::string_view, Json>> more = {}) {
        Json line = Json::object({{"reply", id}, {"tick", recorder_.tick_}});
        for (const auto& [key, value] : more)
            line.set(key, value);
        if (!linked())
            return;
        ensureHeader();
        take(line.text() + '\n', false);
    }
    void refuse(const Json& id, const std::string& why) { reply(id, {{"error", why}}); }

    void enqueue(std::string_view bytes) {
        if (out_.empty() || out_.back().size() >= chunkSize)
            out_.emplace_back();
        out_.back() += bytes;
        unsent_ += bytes.size();
    }
    void flush() {
        while (unsent_ > 0) {
            std::string& chunk = out_.front();
            const auto size = static_cast<int>((std::min)(chunk.size() - sent_, 2 * chunkSize));
            const int count = connection_->send(chunk.data() + sent_, size);
            if (count < 0)
                return drop();
            if (count == 0)
                return;
            sent_ += static_cast<std::size_t>(count);
            unsent_ -= static_cast<std::size_t>(count);
            if (sent_ < chunk.size())
                continue;
            sent_ = 0;
            // The last chunk keeps its memory for the next tick.
            if (unsent_ > 0)
                out_.pop_front();
            else
                chunk.clear();
        }
    }
    void finishTick() {
        // Now rather than with the next tick, so that a reply follows every line of its tick.
        recorder_.markQuietTime();
        pauseIfDue();
        flush();
    }
    void pauseIfDue() {
        const bool arrived = until_ && static_cast<double>(recorder_.tick_) >= *until_;
        if (!runId_ || !(arrived || over_))
            return;
        paused_ = true;
        const Json id = *std::exchange(runId_, std::nullopt);
        if (arrived)
            reply(id);
        else
            refuse(id, "the game is over");
    }

    // Receiving.

    /// One helping, so that a flood cannot hold up the game.
    void receive() {
        char bytes[16384];
        const int count = linked() ? connection_->receive(bytes, sizeof bytes) : 0;
        if (count < 0)
            return drop();
        if (count > 0)
            heard_ = Clock::now();
        in_.append(bytes, static_cast<std::size_t>(count));
    }
    /// Returns whether there was a request.
    bool serve() {
        if (linked())
            ensureHeader();
        receive();
        bool any = false;
        for (std::size_t length = 0; (length = in_.find('\n')) != std::string::npos;) {
            Members request = Parser::parse(std::string_view(in_).substr(0, length));
            in_.erase(0, length + 1);
            if (!std::exchange(skipping_, false) && length <= longestRequest && request.count("id") > 0) {
                answer(request);
                // A handler may take long, during which nothing is read.
                heard_ = Clock::now();
                any = true;
            }
        }
        if (in_.size() > longestRequest) {
            in_.clear();
            skipping_ = true;
        }
        pauseIfDue();
        if (Clock::now() - heard_ > std::chrono::seconds(5))
            runFree();
        flush();
        return any;
    }
    void answer(Members& request) {
        const std::optional<double> number = request["id"].number();
        const bool isWhole = number && std::abs(*number) < 9e15 && *number == std::floor(*number);
        const Json id = isWhole ? Json(static_cast<long long>(*number)) : Json(request["id"].text);
        const std::string& name = request["request"].text;
        if (name == "pause") {
            paused_ = true;
            runId_.reset();
            reply(id);
        } else if (name == "run") {
            const double speed = request["speed"].number().value_or(1);
            speed_ = speed >= 0 ? speed : 1;
            until_ = request["until"].number();
            runId_ = id;
            paused_ = false;
            pauseIfDue();
        } else if (name == "order") {
            const std::string refusal = give(Parser::parse(request["order"].text));
            if (refusal.empty())
                reply(id);
            else
                refuse(id, refusal);
        } else if (name == "restart" && restart_) {
            recorder_.tick_ = recorder_.written_ = 0;
            hasHeader_ = false;
            restart_();
            reply(id);
        } else if (name == "options" && options_) {
            reply(id, {{"orders", options_(request["agent"].text)}});
        } else {
            refuse(id, "the game does not know the request '" + name + "'");
        }
    }
    /// Returns why not.
    std::string give(Members keys) {
        LinkOrder order;
        for (const auto& [key, value] : keys)
            order.keys[key] = value.text;
        const std::string& name = keys["do"].text;
        const auto known = orders_.find(name);
        if (known == orders_.end())
            return "the game does not know the order '" + name + "'";
        order.agent = keys["agent"].text;
        order.target = keys["target"].text;
        Members at = Parser::parse(keys["at"].text);
        const std::optional<double> x = at["0"].number();
        const std::optional<double> y = at["1"].number();
        order.x = x.value_or(0);
        order.y = y.value_or(0);
        for (const std::string& key : known->second.takes)
            if (key == "at" ? !x || !y : order.keys.count(key) == 0)
                return "the order needs '" + key + "'";

        // The handler's lines wait, as the order's own line comes first and only if it was given.
        struct Holder {
            std::string*& held;
            ~Holder() { held = nullptr; }
        };
        std::string lines;
        std::string refusal;
        {
            const Holder holder{recorder_.held_ = &lines};
            refusal = known->second.handler(order);
        }
        if (refusal.empty()) {
            Recorder::Line line = recorder_.event("order");
            if (!order.agent.empty())
                line.set("agent", order.agent);
            line.set("command", name).set("by", "Reeve");
            if (!order.target.empty())
                line.set("target", order.target);
        }
        if (!lines.empty())
            recorder_.sendLines(lines, false);
        return refusal;
    }

    Recorder& recorder_;
    std::map<std::string, KnownOrder> orders_;
    std::function<void()> restart_;
    std::function<Json(const std::string&)> options_;

    std::unique_ptr<link_detail::Connection> connection_;
    /// In chunks, so that a long backlog is never copied.
    std::deque<std::string> out_;
    /// How much of the first chunk has left.
    std::size_t sent_ = 0;
    std::size_t unsent_ = 0;
    std::string in_;
    /// In the middle of a request that is too long.
    bool skipping_ = false;
    bool hasHeader_ = false;
    bool writesHeaders_ = false;
    Time heard_;

    bool paused_ = false;
    bool over_ = false;
    double speed_ = 1;
    /// Ticks that this frame may still play. The fraction carries over.
    double owed_ = 0;
    std::optional<double> until_;
    /// Of the `run` that is not yet answered.
    std::optional<Json> runId_;
};

} // namespace reeve

#endif
