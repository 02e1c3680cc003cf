#include "editor/link/game_port.h"

#include "core/base/text.h"
#include "core/files/platform.h"
#include "editor/widgets/words.h"

#include <QPointer>
#include <QProcess>
#include <QTcpSocket>
#include <QTemporaryFile>

#include <csignal>

namespace reeve::editor {
namespace {

/// Connections that have not sent a header yet.
constexpr std::size_t mostStrangers = 16;

void echo(std::string_view text) {
    writeToStandardStream(stderr, printable(text));
}

} // namespace

/// A game that outlives the window. Its messages go through a file, since a pipe would break when the window goes.
class GamePort::Program : public QProcess {
public:
    explicit Program(QObject* parent) : QProcess(parent) {
        if (messages_.open())
            setStandardErrorFile(messages_.fileName(), QIODevice::Append);
#ifdef Q_OS_UNIX
        setChildProcessModifier([] { std::signal(SIGPIPE, SIG_IGN); });
#endif
    }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    /// QProcess would kill one that still runs.
    ~Program() override {
        setProcessState(NotRunning);
    }

    /// Copies new messages to our own terminal, and returns the last few lines.
    QString passOnMessages() {
        constexpr qsizetype bytesKept = 2000;
        const QByteArray more = messages_.readAll();
        echo(more.toStdString());
        last_ = (last_ + more).right(bytesKept);
        return QString::fromUtf8(last_).trimmed().section('\n', -5);
    }

private:
    QTemporaryFile messages_;
    QByteArray last_;
};

GamePort::GamePort(NewFile newFile) : newFile_(std::move(newFile)) {
    connect(server_, &QTcpServer::newConnection, this, &GamePort::accept);
    connect(beat_, &QTimer::timeout, this, [this] {
        for (const std::shared_ptr<GameLink>& link : links_)
            link->beat();
    });
    beat_->setInterval(1000);
}

GamePort::~GamePort() {
    closeAll();
}

QString GamePort::listen(quint16 port) {
    server_->close();
    if (server_->listen(QHostAddress::LocalHost, port))
        return {};
    return server_->serverError() == QAbstractSocket::AddressInUseError
               ? tr("Port %1 is in use, perhaps by another window of Reeve.").arg(port)
               : server_->errorString();
}

void GamePort::closeAll() {
    server_->close();
    unlinkAll();
}

void GamePort::unlinkAll() {
    for (const std::shared_ptr<GameLink>& link : links_)
        link->close();
    currentIsOpen_ = false;
    ++lettings_;
}

void GamePort::accept() {
    while (QTcpSocket* socket = server_->nextPendingConnection()) {
        socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        const bool isCrowded = links_.size() > mostStrangers;
        const std::shared_ptr<GameLink> link = carry(*socket, false);
        connect(socket, &QTcpSocket::disconnected, this, [link] { link->close(); });
        if (isCrowded)
            link->close("too many others are connecting");
    }
}

QString GamePort::start(const QStringList& command) {
    if (const QString wrong = server_->isListening() ? QString() : listen(0); !wrong.isEmpty())
        return wrong;
    auto* program = new Program(this);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("REEVE_STDIO", "1");
    environment.insert("REEVE_PORT", QString::number(port()));
    program->setProcessEnvironment(environment);
    program->start(command.front(), command.mid(1));
    if (!program->waitForStarted()) {
        program->deleteLater();
        return tr("“%1” could not be started: %2").arg(command.front(), program->errorString().section(": ", -1));
    }
    const std::shared_ptr<GameLink> link = carry(*program, true);
    connect(beat_, &QTimer::timeout, program, [program] { program->passOnMessages(); });
    connect(program, &QProcess::finished, this,
            [=, this, before = admitted_, lettings = lettings_](int code, QProcess::ExitStatus status) {
                const bool wasLetGo = lettings_ != lettings;
                link->close();
                const QString how = status == QProcess::CrashExit ? tr("crashed or was killed")
                                                                  : tr("ended with the exit status %1").arg(code);
                const QString lastWords = program->passOnMessages();
                program->deleteLater();
                if (wasLetGo)
                    return;
                emit programEnded(admitted_ == before ? tr("It %1 before it linked.").arg(how)
                                  : status == QProcess::CrashExit || code != 0
                                      ? tr("It %1. Its recording is kept.").arg(how)
                                      : QString(),
                                  lastWords);
            });
    return {};
}

std::shared_ptr<GameLink> GamePort::carry(QIODevice& device, bool isProgram) {
    // The link calls these on any thread, and only while it is open, which it never is once this port has gone.
    const auto later = [this](auto work) { QMetaObject::invokeMethod(this, std::move(work), Qt::QueuedConnection); };
    const QPointer<QIODevice> wire(&device);
    const auto self = std::make_shared<std::weak_ptr<GameLink>>();
    const auto send = [=](const std::string& line) {
        later([wire, line] {
            if (wire && wire->isWritable())
                wire->write(line.data(), std::ssize(line));
        });
    };
    const auto hangUp = [=, this](const std::string& why) {
        later([=, this, link = self->lock()] {
            std::erase(links_, link);
            if (auto* program = qobject_cast<QProcess*>(wire))
                program->closeWriteChannel();
            else if (wire)
                wire->deleteLater();
            if (link && link == current_.lock() && std::exchange(currentIsOpen_, false))
                emit unlinked(qt(why));
            else if (!why.empty())
                emit turnedAway(qt(why));
        });
    };
    // A game that finds another linked is turned away before it has a file.
    const auto newFile = [=, this](const std::string& name) {
        return currentIsOpen_ && self->lock() != current_.lock() ? std::filesystem::path() : newFile_(name);
    };
    const auto link = std::make_shared<GameLink>(
        GameLink::Wire{send, hangUp, newFile, [this](const std::string& text) { emit warned(qt(text)); },
                       isProgram ? [](std::string_view text) { echo(std::string(text) + '\n'); }
                                 : std::function<void(std::string_view)>()});
    *self = link;
    links_.push_back(link);
    if (!beat_->isActive())
        beat_->start();
    connect(&device, &QIODevice::readyRead, this, [this, link, wire] {
        const QByteArray bytes = wire->readAll();
        link->receive({bytes.data(), static_cast<std::size_t>(bytes.size())});
        if (link != current_.lock())
            admit(link);
    });
    return link;
}

void GamePort::admit(const std::shared_ptr<GameLink>& link) {
    if (const GameLink::State state = link->state(); !state.begun || state.closed)
        return;
    current_ = link;
    currentIsOpen_ = true;
    ++admitted_;
    emit linked(link);
}

} // namespace reeve::editor
