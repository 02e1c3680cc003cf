#include "core/base/text.h"
#include "core/files/output.h"
#include "editor/link/game_links.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/window/main_window.h"

#include <QApplication>
#include <QBuffer>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QImageWriter>

#include <cstdio>

using namespace reeve;
using namespace reeve::editor;

namespace {

constexpr int badInput = 2;

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

void printError(const std::string& line) {
    writeToStandardStream(stderr, printable(line) + '\n');
}

/// Without a screen, Qt warns of things that do not matter to a picture.
void quietHandler(QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtCriticalMsg || type == QtFatalMsg)
        printError(message.toStdString());
}

int complain(const QString& message) {
    printError("reeve-editor: " + message.toStdString());
    return badInput;
}

/// Goes to the moment and the selection that were asked for. Returns what is wrong with them, if anything.
QString goToStart(MainWindow& window, const QString& when, const QString& id) {
    Session& session = window.bench().session();
    const std::optional<Tick> tick = session.info().clock.parse(when.toStdString());
    if (!when.isEmpty() && !tick)
        return QString(R"(--at "%1" is not a tick or a time; write 900, 14:30 or "2 14:30")").arg(when);
    window.bench().goTo(tick, id.toStdString());
    window.settle(std::numeric_limits<int>::max());
    if (!id.isEmpty() && session.selection() == id.toStdString() && !session.selectedAgent() &&
        !session.selectedObject())
        return QString(R"(--select: there is no agent or object "%1" at that moment)").arg(id);
    return {};
}

QString mistakeIn(const QCommandLineParser& parser) {
    const qsizetype words = parser.positionalArguments().size();
    if (parser.isSet("start") && words == 0)
        return "--start needs the game's command: --start -- ./game ARGS";
    if (!parser.isSet("start") && words > (parser.isSet("listen") ? 0 : 1))
        return parser.isSet("listen") ? "--listen opens no file" : "it opens one file at a time";
    if ((parser.isSet("port") || parser.isSet("record")) && !parser.isSet("start") && !parser.isSet("listen"))
        return "--port and --record need --listen or --start";
    if (parser.isSet("port") && parser.value("port").toUShort() == 0)
        return "--port must be a number from 1 to 65535";
    if (!parser.isSet("record"))
        return {};
    const std::filesystem::path out = QFileInfo(parser.value("record")).filesystemFilePath();
    if (isStream(out))
        return "--record needs a file, which is read again to step back";
    const Result<void> allowed = checkOutput(out, FileKind::Recording);
    return allowed ? QString() : QString::fromStdString(allowed.error().front().text());
}

/// With `waits`, returns once the game is on screen and paused, or has `failed`.
void linkGame(MainWindow& window, const QCommandLineParser& parser, bool waits, const bool& failed) {
    auto* games = window.bench().find<GameLinks>();
    games->setRecordingFile(parser.value("record"));
    games->setBeginsPaused(waits);
    if (parser.isSet("listen") || parser.isSet("port"))
        games->listen(parser.isSet("port") ? parser.value("port").toUShort() : GameLinks::usualPort);
    if (parser.isSet("start") && !failed)
        games->start(parser.positionalArguments());
    while (waits && !failed && window.isVisible() && !window.bench().session().isOpen())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    games->setBeginsPaused(false);
}

QByteArray pictureFormat(const QFileInfo& file) {
    return file.suffix().isEmpty() ? "png" : file.suffix().toLower().toUtf8();
}

Result<void> checkScreenshot(const QFileInfo& out, const QFileInfo& input) {
    if (Result<void> allowed = checkOutput(out.filesystemFilePath(), FileKind::Other, {input.filesystemFilePath()});
        !allowed || QImageWriter::supportedImageFormats().contains(pictureFormat(out)))
        return allowed;
    return errorIn(out.filePath().toStdString(), "a screenshot's name must end in .png, .jpg or the like");
}

Result<void> saveScreenshot(QWidget& window, const QFileInfo& out) {
    QBuffer picture;
    if (!window.grab().save(&picture, pictureFormat(out)))
        return errorIn(out.filePath().toStdString(), "the picture cannot be made in this format");
    return writeAtomically(out.filesystemFilePath(), picture.data().toStdString());
}

int statusOf(const Result<void>& outcome) {
    return outcome ? 0 : complain(QString::fromStdString(outcome.error().front().text()));
}

} // namespace

int main(int argc, char** argv) {
    guardAgainstFailedWrites();
    const bool headless = !hasDisplay();
    if (headless)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    if (qgetenv("QT_QPA_PLATFORM") == "offscreen")
        qInstallMessageHandler(quietHandler);
    QApplication application(argc, argv);
    QApplication::setApplicationName("reeve-editor");
    QApplication::setApplicationVersion(REEVE_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Watch a colony, step through its run, and read why an agent is idle.");
    parser.addPositionalArgument("FILE", "A scenario, a recording, or example:NAME. Without it, the demo.", "[FILE]");
    parser.addOptions({{"at", R"(Open at this tick or time: 900, 14:30 or "2 14:30".)", "WHEN"},
                       {"select", "Select this agent or object.", "ID"},
                       {"screenshot", "Save the window as a picture, and exit.", "OUT.png"},
                       {"start", "Start a game and link to it. Its command comes last: --start -- ./game ARGS."},
                       {"listen", "Wait for a game on this machine to link."},
                       {"port", "Listen on this port rather than on 7383.", "PORT"},
                       {"record", "Keep what a linked game sends in this file.", "OUT.trace.jsonl"}});
    parser.addHelpOption();
    parser.addVersionOption();
    if (!parser.parse(QApplication::arguments()))
        return complain(parser.errorText() + " See --help.");
    parser.process(application);
    const QStringList files = parser.positionalArguments();
    const bool screenshot = parser.isSet("screenshot");
    const bool links = parser.isSet("start") || parser.isSet("listen");
    if (const QString wrong = mistakeIn(parser); !wrong.isEmpty())
        return complain(wrong);
    if (headless && !screenshot)
        return complain("there is no display; use --screenshot, or the command line: reeve --help");
    const QFileInfo out(parser.value("screenshot"));
    if (screenshot && statusOf(checkScreenshot(out, QFileInfo(files.value(0)))) != 0)
        return badInput;

    // Features ask no questions of someone who is not there.
    application.setProperty("unattended", screenshot);
    MainWindow window;
    Workbench& bench = window.bench();
    bool failed = false;
    QObject::connect(&bench, &Workbench::errorsShown, [&failed](const Diagnostics& errors) {
        failed = true;
        for (const Diagnostic& error : errors)
            printError(error.text());
    });
    window.show();
    const bool goesSomewhere = screenshot || parser.isSet("at") || parser.isSet("select");
    if (links)
        linkGame(window, parser, goesSomewhere, failed);
    else
        bench.open(files.value(0, "example:demo"));

    if (goesSomewhere) {
        window.settle(std::numeric_limits<int>::max());
        if (screenshot && (failed || !bench.session().isOpen()))
            return failed ? badInput : complain("there is no run to show");
        if (const QString wrong = goToStart(window, parser.value("at"), parser.value("select"));
            !wrong.isEmpty() && bench.session().isOpen()) {
            if (screenshot)
                return complain(wrong);
            bench.showErrors(wrong, {});
        }
    }
    if (!screenshot)
        return window.isVisible() ? QApplication::exec() : 0;
    return statusOf(saveScreenshot(window, out));
}
