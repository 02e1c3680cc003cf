#pragma once

#include "core/link/game_link.h"

#include <QObject>
#include <QTcpServer>
#include <QTimer>

class QIODevice;

namespace reeve::editor {

/// Carries links: over TCP on loopback, and over the standard streams of a program that it starts. It lives on a thread
/// of its own, so that a busy window never keeps a game waiting. It links one game at a time.
class GamePort : public QObject {
    Q_OBJECT

public:
    using NewFile = std::function<std::filesystem::path(const std::string& game)>;

    explicit GamePort(NewFile newFile);
    ~GamePort() override;

    /// With 0, on any free port. Returns why it cannot, if it cannot.
    QString listen(quint16 port);
    /// It may link over its streams, or connect to the port, which is opened for it if need be.
    QString start(const QStringList& command);
    /// Lets every game go. A program that was started plays on.
    void unlinkAll();
    /// The same, and stops listening.
    void closeAll();
    quint16 port() const { return server_->serverPort(); }

signals:
    void linked(const std::shared_ptr<reeve::GameLink>& link);
    /// `why` is empty if nothing went wrong.
    void unlinked(const QString& why);
    /// A connection was dropped before it linked.
    void turnedAway(const QString& why);
    void warned(const QString& text);
    /// The program that was started has ended. `trouble` is empty if it had linked, and ended well.
    void programEnded(const QString& trouble, const QString& lastWords);

private:
    class Program;

    void accept();
    std::shared_ptr<GameLink> carry(QIODevice& device, bool isProgram);
    void admit(const std::shared_ptr<GameLink>& link);

    NewFile newFile_;
    QTcpServer* server_ = new QTcpServer(this);
    QTimer* beat_ = new QTimer(this);
    /// Every open link, and the one that the window has.
    std::vector<std::shared_ptr<GameLink>> links_;
    std::weak_ptr<GameLink> current_;
    bool currentIsOpen_ = false;
    /// How many games have linked, and how often all were let go.
    int admitted_ = 0;
    int lettings_ = 0;
};

} // namespace reeve::editor
