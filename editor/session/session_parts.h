#pragma once

#include "core/source/run_source.h"
#include "editor/session/session.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QThreadPool>
#include <QTimer>
#include <QWidget>

#include <list>
#include <mutex>

namespace reeve::editor {

/// The inside of a session, which session.cpp and playing.cpp share.
struct Session::Parts {
    static constexpr Tick farthest = never / 2;

    struct Request {
        QPointer<QObject> receiver;
        QString tag;
        bool occupies = false;
        bool aside = false;
        QElapsedTimer age;
        Progress progress;
        std::atomic<bool> replaced = false;
    };
    using RequestPtr = std::shared_ptr<Request>;

    struct Watch {
        QPointer<QWidget> panel;
        int milliseconds = 0;
        std::function<void()> refresh;
        bool due = true;
        bool urgent = true;
        QElapsedTimer age;
        qint64 cost = 0;

        bool visible() const;
    };

    struct Delivery {
        std::shared_ptr<const Frame> frame;
        std::vector<std::string> inspected;
        std::shared_ptr<const RunInfo> info;
    };

    Session& session;

    // The worker's.
    std::unique_ptr<RunSource> source;
    Tick stride = 1;
    int infoRevision = 0;

    std::mutex wantedMutex;
    FrameRequest wanted;

    std::shared_ptr<const RunInfo> info = std::make_shared<RunInfo>();
    std::shared_ptr<const Frame> frame = std::make_shared<Frame>();
    std::vector<std::string> inspected;
    bool open = false;
    std::string selection;
    std::string team;
    std::map<QObject*, std::string> pins;
    std::list<RequestPtr> requests;
    std::list<Watch> watches;

    std::atomic<bool> running = false;
    bool advancing = false;
    bool framing = false;
    bool frameStale = false;
    double speed = 1;
    double position = 0;
    std::optional<Tick> heading;
    QElapsedTimer lastBeat;
    QTimer beat;
    QTimer chores;
    QTimer polling;

    QThreadPool worker;
    QThreadPool helpers;

    explicit Parts(Session& owner) : session(owner) {}

    // Requests and their results, in session.cpp.
    RequestPtr begin(const Key& key, bool occupies);
    void replace(const Key& key);
    /// Runs `work` on a pool, and what it returns on the GUI thread.
    void run(QThreadPool& pool, const RequestPtr& request, std::function<Reply()> work);
    void finish(const RequestPtr& request, const Reply& reply, qint64 cost);
    bool opening() const;
    static bool wantedStill(const Request& request) { return request.receiver && !request.replaced; }
    /// On the worker.
    Delivery capture(bool withInfo);
    void take(const Delivery& delivery);
    void announce(const Delivery& delivery);
    void deliver(const Delivery& delivery);
    void refreshPanels();
    void doChores();
    void requestFrame();
    void updateInspected();
    void reopened(const Delivery& delivery);
    void opened(const Delivery& delivery, Moment moment);

    // Running on, and following a recording that grows, in playing.cpp.
    /// On the worker: runs for one slice of time, in strides that adapt to what a tick costs.
    std::optional<Halt> runSlice(Tick goal, Progress& progress);
    void advance();
    void advanced(const Delivery& delivery, const std::optional<Halt>& halt, bool ended);
    void tell(const Halt& halt);
    void onBeat();
    void pauseGame();
    void poll();
};

} // namespace reeve::editor
