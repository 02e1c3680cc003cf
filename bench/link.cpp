#include "bench/bench.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QThread>
#include <fmt/format.h>

#include <limits>
#include <netinet/in.h>
#include <optional>
#include <sys/socket.h>
#include <unistd.h>

namespace reeve::bench {
namespace {

/// It meets no goal.
constexpr double failed = std::numeric_limits<double>::quiet_NaN();

QString source(const char* relative) {
    return QString(REEVE_SOURCE_DIR "/") + relative;
}

/// A TCP socket, and an address on this machine for it.
struct Loopback {
    explicit Loopback(int port) {
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        address.sin_port = htons(port);
    }
    Loopback(const Loopback&) = delete;
    Loopback& operator=(const Loopback&) = delete;
    ~Loopback() { close(handle); }

    sockaddr* general() { return reinterpret_cast<sockaddr*>(&address); }
    bool answers() { return connect(handle, general(), sizeof address) == 0; }
    /// Holds a free port without listening on it. -1 if there is none.
    int reserve() {
        socklen_t size = sizeof address;
        const bool bound = bind(handle, general(), size) == 0 && getsockname(handle, general(), &size) == 0;
        return bound ? ntohs(address.sin_port) : -1;
    }

    int handle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address{};
};

/// What a command printed, or nothing if it failed.
std::optional<QString> run(Table& table, const QStringList& command, int port = -1) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("REEVE_PORT", QString::number(port));
    environment.remove("REEVE_STDIO");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(command.front(), command.mid(1));
    const bool finished = process.waitForFinished(120'000);
    QString output = QString::fromUtf8(process.readAll());
    if (finished && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0)
        return output;
    table.note(fmt::format("{} failed: {}", command.join(' ').toStdString(),
                           (finished ? output : process.errorString()).toStdString()));
    return std::nullopt;
}

/// The number that follows `name=`.
double figure(const std::optional<QString>& output, const QString& name) {
    const auto found = QRegularExpression("\\b" + name + "=(-?[0-9][-+0-9.e]*)").match(output.value_or(""));
    return found.hasMatch() ? found.captured(1).toDouble() : failed;
}

std::optional<QString> playAlone(Table& table, const QStringList& game) {
    Loopback nobody(0);
    return run(table, game, nobody.reserve());
}

std::optional<QString> playLinked(Table& table, const QStringList& game) {
    const QTemporaryDir folder;
    const QString record = folder.filePath("game.trace.jsonl");
    const int port = Loopback(0).reserve();
    QProcess window;
    window.setStandardOutputFile(QProcess::nullDevice());
    window.setStandardErrorFile(QProcess::nullDevice());
    window.start(QCoreApplication::applicationDirPath() + "/reeve-editor",
                 {"--listen", "--port", QString::number(port), "--record", record});
    bool listens = false;
    for (int tries = window.waitForStarted() ? 300 : 0; tries > 0 && !listens; --tries) {
        QThread::msleep(100);
        listens = Loopback(port).answers();
    }
    std::optional<QString> output = listens ? run(table, game, port) : std::nullopt;
    window.kill();
    window.waitForFinished();
    // A game that lost its link would look cheap.
    if (QFileInfo(record).size() > 0 && figure(output, "linked") != 0)
        return output;
    table.note(listens ? "the game did not stay linked to the window" : "the window did not listen");
    return std::nullopt;
}

/// Returns the lines that the game wrote in a frame, if it says.
double measureGame(Table& table, const std::string& name, const QStringList& game) {
    const std::optional<QString> linked = playLinked(table, game);
    table.atMost(name + ", 1,000 agents, linked and running free: % of a 60 Hz frame", 100 * figure(linked, "share"),
                 5);
    table.atMost(name + ", 1,000 agents, nobody listening: % of a 60 Hz frame",
                 100 * figure(playAlone(table, game), "share"), 0.1);
    return figure(linked, "lines");
}

void measureTown(Table& table, const std::string& name, const QStringList& build, const QStringList& town) {
    if (QStandardPaths::findExecutable(build.front()).isEmpty())
        return table.note(fmt::format("{} is skipped: there is no {}", name, build.front().toStdString()));
    // If this fails, so do the rows below.
    run(table, build);
    const double lines = measureGame(table, name, town + QStringList{"600", "12"});
    table.note(
        fmt::format("each agent walks 5 tiles a second, and reports each step and node: {} lines a frame", lines));

    const QStringList hurried = town + QStringList{"180", "1"};
    const std::optional<QString> linked = playLinked(table, hurried);
    table.note(fmt::format("with a step in every frame, {} lines: {:.2f}% linked, {:.3f}% with nobody listening",
                           figure(linked, "lines"), 100 * figure(linked, "share"),
                           100 * figure(playAlone(table, hurried), "share")));
}

void measureLink(Table& table) {
    const QTemporaryDir folder;
    const QString cpp = folder.filePath("town");
    measureTown(table, "C++",
                {"c++", "-std=c++17", "-O2", "-I", source(""), source("bench/link_games/town.cpp"), "-o", cpp}, {cpp});
    const QString csharp = folder.filePath("Town.exe");
    measureTown(table, "C#",
                {"mcs", "-optimize", source("bench/link_games/Town.cs"), source("recorders/csharp/ReeveRecorder.cs"),
                 "-out:" + csharp},
                {"mono", csharp});

    const QString godot = qEnvironmentVariable("REEVE_GODOT");
    if (godot.isEmpty())
        return table.note("Godot is skipped: set REEVE_GODOT to its program");
    const QStringList crowd{godot, "--headless", "--path", source("bench/link_games/godot")};
    measureGame(table, "Godot", crowd);
    table.note(fmt::format("its calls are behind `if Reeve.on:`; without that, {:.2f}% with nobody listening",
                           100 * figure(playAlone(table, crowd + QStringList{"--", "--unguarded"}), "share")));
}

} // namespace

REEVE_BENCH("link", measureLink)

} // namespace reeve::bench
