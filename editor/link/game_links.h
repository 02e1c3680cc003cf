#pragma once

#include <QObject>
#include <QThread>
#include <QTimer>

#include <memory>

class QAction;
class QLabel;

namespace reeve {
class GameLink;
}

namespace reeve::editor {

class GamePort;
class RecordingFolder;
class Workbench;

/// The commands that start a game or wait for one, and the putting on screen of one that links.
class GameLinks : public QObject {
    Q_OBJECT

public:
    static constexpr quint16 usualPort = 7383;

    explicit GameLinks(Workbench& bench);
    ~GameLinks() override;

    /// Until `stop`, or until something else is opened. With 0, on any free port.
    void listen(quint16 port);
    /// The program and its arguments. Only the user's own command may get here, never a file's content.
    void start(const QStringList& command);
    /// Stops listening, and lets the game play on by itself.
    void stop();
    /// 0 if it is not listening.
    quint16 port() const { return port_; }

    /// Where the next recording goes. Later ones go beside it.
    void setRecordingFile(const QString& path);
    void setBeginsPaused(bool paused) { beginsPaused_ = paused; }

private:
    void addCommands();
    void askForCommand();
    void openGame(const std::shared_ptr<GameLink>& link);
    void opened();
    void rewind();
    bool mayLetGo() const;
    void unlink();
    QString standing() const;
    void showState();
    /// Runs `work` on the port's thread, and waits for it. It returns what went wrong, which is then shown.
    bool onPort(const QString& title, const std::function<QString()>& work);

    Workbench& bench_;
    std::shared_ptr<RecordingFolder> folder_;
    QThread thread_;
    GamePort* gamePort_;
    std::weak_ptr<GameLink> link_;
    quint16 chosenPort_ = usualPort;
    quint16 port_ = 0;
    /// Whether the user asked for the port, rather than a started program needing one.
    bool listens_ = false;
    /// The name of a started program that has not linked yet.
    QString awaited_;
    bool beginsPaused_ = false;
    QString lastRefusal_;
    QLabel* state_;
    QTimer stateTimer_;
    QAction* listen_ = nullptr;
    QAction* unlink_ = nullptr;
    QAction* rewind_ = nullptr;
};

} // namespace reeve::editor
