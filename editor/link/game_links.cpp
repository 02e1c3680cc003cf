#include "editor/link/game_links.h"

#include "core/link/linked_source.h"
#include "editor/canvas/map_view.h"
#include "editor/link/game_port.h"
#include "editor/link/recording_folder.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QFileInfo>
#include <QInputDialog>
#include <QLabel>
#include <QMainWindow>
#include <QMessageBox>
#include <QProcess>
#include <QSettings>
#include <QStatusBar>

namespace reeve::editor {

GameLinks::GameLinks(Workbench& bench)
    : QObject(&bench), bench_(bench), folder_(std::make_shared<RecordingFolder>()),
      gamePort_(new GamePort([folder = folder_](const std::string& game) { return folder->newFile(qt(game)); })),
      state_(new QLabel) {
    gamePort_->moveToThread(&thread_);
    connect(&thread_, &QThread::finished, gamePort_, &QObject::deleteLater);
    thread_.start();
    state_->setObjectName("link_state");
    state_->setTextFormat(Qt::PlainText);
    state_->setContentsMargins(12, 0, 8, 0);
    bench.window().statusBar()->addPermanentWidget(state_);
    addCommands();
    bench.addCloseGuard([this] { return mayLetGo(); });

    connect(gamePort_, &GamePort::linked, this, &GameLinks::openGame);
    connect(gamePort_, &GamePort::unlinked, this, [this](const QString& why) {
        if (why.isEmpty())
            bench_.notify(tr("The link has closed. Its recording is kept."));
        else
            bench_.showErrors(tr("The link was closed. The game plays on."), {{.message = why.toStdString()}});
    });
    connect(gamePort_, &GamePort::turnedAway, this, [this](const QString& why) {
        // A game may try again every second.
        if (std::exchange(lastRefusal_, why) != why)
            bench_.showErrors(tr("A connection was dropped."), {{.message = why.toStdString()}});
    });
    connect(
        gamePort_, &GamePort::warned, this, [this](const QString& text) { bench_.showErrors(text, {}); },
        Qt::QueuedConnection);
    connect(gamePort_, &GamePort::programEnded, this, [this](const QString& trouble, const QString& lastWords) {
        awaited_.clear();
        Diagnostics lines{{.message = trouble.toStdString()}};
        for (const QString& line : lastWords.split('\n', Qt::SkipEmptyParts))
            lines.push_back({.message = "It said: " + line.toStdString()});
        if (!trouble.isEmpty())
            bench_.showErrors(tr("The game has ended."), lines);
        showState();
    });
    Session* session = &bench.session();
    connect(session, &Session::opened, this, [this](Session::Moment moment) {
        if (moment == Session::Moment::Start)
            opened();
    });
    for (const auto signal : {&Session::runChanged, &Session::runningChanged, &Session::frameChanged})
        connect(session, signal, this, &GameLinks::showState);
    // Neither silence nor a long step sends a signal.
    connect(&stateTimer_, &QTimer::timeout, this, &GameLinks::showState);
    showState();
}

GameLinks::~GameLinks() {
    thread_.quit();
    thread_.wait();
}

void GameLinks::addCommands() {
    bench_.addAction({"start_game", tr("Start a game…"), Menu::File, 600}, [this] { askForCommand(); });
    listen_ = bench_.addAction({"listen", tr("Listen for a game"), Menu::File, 610},
                               [this] { listens_ ? unlink() : listen(chosenPort_); });
    listen_->setCheckable(true);
    unlink_ = bench_.addAction({"unlink", tr("Unlink the game"), Menu::File, 620}, [this] { unlink(); });
    rewind_ = bench_.addAction(
        {"rewind_game", tr("Take the game back to the cursor"), Menu::Run, 320, {}, {}, Modes::Simulate},
        [this] { rewind(); });
}

void GameLinks::askForCommand() {
    auto* dialog = new QInputDialog(&bench_.window());
    dialog->setObjectName("start_game_dialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Start a game"));
    dialog->setLabelText(tr("The command that starts your game. Put double quotes around a path that has spaces."));
    dialog->setTextValue(QSettings().value("game_command").toString());
    dialog->setOkButtonText(tr("Start"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        QSettings().setValue("game_command", text);
        if (const QStringList command = QProcess::splitCommand(text); !command.isEmpty())
            start(command);
    });
    dialog->open();
}

bool GameLinks::onPort(const QString& title, const std::function<QString()>& work) {
    QString wrong;
    QMetaObject::invokeMethod(
        gamePort_,
        [&] {
            wrong = work();
            port_ = gamePort_->port();
        },
        Qt::BlockingQueuedConnection);
    if (!wrong.isEmpty())
        bench_.showErrors(title, {{.message = wrong.toStdString()}});
    return wrong.isEmpty();
}

void GameLinks::listen(quint16 port) {
    chosenPort_ = port;
    lastRefusal_.clear();
    listens_ = onPort(tr("Reeve cannot listen for a game."), [&] { return gamePort_->listen(port); });
    showState();
}

void GameLinks::start(const QStringList& command) {
    lastRefusal_.clear();
    const bool started = onPort(tr("The game could not be started."), [&] {
        gamePort_->unlinkAll();
        return gamePort_->start(command);
    });
    awaited_ = started ? QFileInfo(command.front()).fileName() : QString();
    showState();
}

bool GameLinks::mayLetGo() const {
    const RunInfo& info = bench_.session().info();
    return !info.game || !info.gameIsAway ||
           QMessageBox::question(&bench_.window(), tr("The game is on a replay"),
                                 tr("The game is in the middle of a trial, and not where its recording ends. Let it "
                                    "play on from there?"),
                                 QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Yes;
}

void GameLinks::unlink() {
    if (mayLetGo())
        stop();
    showState();
}

void GameLinks::stop() {
    onPort({}, [this] {
        gamePort_->closeAll();
        return QString();
    });
    listens_ = false;
    awaited_.clear();
    showState();
}

void GameLinks::setRecordingFile(const QString& path) {
    folder_->choose(path);
}

void GameLinks::openGame(const std::shared_ptr<GameLink>& link) {
    awaited_.clear();
    if (!bench_.mayClose())
        return stop();
    link_ = link;
    bench_.notify({});
    bench_.session().open([link](Progress& progress) { return openLinkedSource(link, progress); });
}

void GameLinks::opened() {
    Session& session = bench_.session();
    // Otherwise a game that tries again would take the window from what the user has just opened.
    if (!session.info().fromLink && port_ != 0)
        stop();
    if (session.info().drivesGame() && !beginsPaused_)
        session.setRunning(true);
}

void GameLinks::rewind() {
    bench_.session().setRunning(false);
    bench_.session().change(
        this,
        [](RunSource& source, Progress& progress) {
            return source.game() ? source.game()->rewind(progress) : Result<void>();
        },
        [this](const Result<void>& done) {
            if (done)
                bench_.notify(
                    tr("The game is back at the cursor. What it had played since stays in the old recording."));
            else
                bench_.showErrors(tr("The game could not be taken back."), done.error());
        });
}

QString GameLinks::standing() const {
    constexpr int noticeableSeconds = 4;
    const Session& session = bench_.session();
    const std::shared_ptr<GameLink> link = link_.lock();
    if (const int silence = link ? link->state().silentFor : 0; silence >= noticeableSeconds)
        return tr("Game silent for %1 s").arg(silence);
    if (session.info().gameIsAway)
        return tr("Game on a replay");
    if (!session.info().drivesGame() || session.running() || session.busy())
        return tr("Game linked");
    return tr("Game paused at %1").arg(clockText(session.info().clock, session.frame().reached));
}

void GameLinks::showState() {
    const Session& session = bench_.session();
    const std::optional<GameAbilities>& game = session.info().game;
    const bool isAhead = session.tick() < session.frame().reached && !session.running();
    const QString waiting = !awaited_.isEmpty() ? tr("Waiting for %1 to link").arg(awaited_)
                            : listens_          ? tr("Listening for a game on port %1").arg(port_)
                                                : QString();
    const QString text = game ? standing() : waiting;
    if (text != state_->text() && !session.isOpen())
        bench_.map().setEmptyText(text.isEmpty() ? tr("Start a game, or open a scenario, from the File menu.")
                                                 : text + "…");
    if (!game)
        stateTimer_.stop();
    else if (!stateTimer_.isActive())
        stateTimer_.start(250);
    state_->setText(text);
    state_->setVisible(!text.isEmpty());
    listen_->setChecked(listens_);
    unlink_->setEnabled(game || !awaited_.isEmpty());
    rewind_->setEnabled(game && game->replays && isAhead);
}

void addGameLinks(Workbench& bench) {
    new GameLinks(bench);
}

} // namespace reeve::editor
