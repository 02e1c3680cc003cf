#include "editor/session/session.h"

#include "core/source/run_source.h"
#include "editor/session/on_screen.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QThreadPool>
#include <QTimer>
#include <QWidget>

#include <list>
#include <mutex>

namespace reeve::editor {
namespace {

constexpr Tick farthest = never / 2;
/// How long the worker runs before it hands over a frame. The rest of a 60 Hz beat is for the frame and the panels.
constexpr int sliceMilliseconds = 10;
/// A replaced move may finish if it is this quick, so that dragging the cursor shows frames on the way.
constexpr int graceMilliseconds = 150;
/// While running, a panel's requests get about one part in so many of the worker's time.
constexpr int panelShare = 25;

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

    bool visible() const { return panel && isOnScreen(*panel); }
};

struct Delivery {
    std::shared_ptr<const Frame> frame;
    std::vector<std::string> inspected;
    std::shared_ptr<const RunInfo> info;
};

} // namespace

struct Session::Parts {
    Session& session;

    // The worker's.
    std::unique_ptr<RunSource> source;
    Tick stride = 1;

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

    RequestPtr begin(const Key& key, bool occupies) {
        if (!key.tag.isEmpty())
            replace(key);
        auto request = std::make_shared<Request>();
        request->receiver = key.receiver;
        request->tag = key.tag;
        request->occupies = occupies;
        request->age.start();
        requests.push_back(request);
        if (!chores.isActive())
            chores.start();
        return request;
    }

    void replace(const Key& key) {
        for (const RequestPtr& request : requests) {
            if (request->receiver != key.receiver || request->tag != key.tag)
                continue;
            request->replaced = true;
            if (!request->occupies)
                request->progress.cancel();
        }
    }

    /// Runs `work` on a pool, and what it returns on the GUI thread.
    void run(QThreadPool& pool, const RequestPtr& request, std::function<Reply()> work) {
        pool.start([this, request, work = std::move(work)] {
            QElapsedTimer timer;
            timer.start();
            Reply reply = [] {};
            try {
                if (!request->replaced)
                    reply = work();
            } catch (const std::exception& error) {
                reply = [this, cause = QString::fromUtf8(error.what())] {
                    advancing = framing = false;
                    session.setRunning(false);
                    emit session.refused(tr("The run could not go on: %1").arg(cause));
                };
            }
            QMetaObject::invokeMethod(
                &session, [this, request, reply, cost = timer.elapsed()] { finish(request, reply, cost); },
                Qt::QueuedConnection);
        });
    }

    void finish(const RequestPtr& request, const Reply& reply, qint64 cost) {
        requests.remove(request);
        for (Watch& watch : watches)
            if (watch.panel == request->receiver)
                watch.cost = std::max(watch.cost, cost);
        reply();
    }

    bool opening() const {
        return std::ranges::any_of(requests, [this](const RequestPtr& request) {
            return request->receiver == &session && request->tag == "open";
        });
    }

    static bool wantedStill(const Request& request) { return request.receiver && !request.replaced; }

    /// On the worker.
    Delivery capture(bool withInfo) {
        FrameRequest request;
        {
            const std::lock_guard lock(wantedMutex);
            request = wanted;
        }
        request.hurried = running;
        return {std::make_shared<Frame>(source->frame(request)), request.inspect,
                withInfo ? std::make_shared<RunInfo>(source->info()) : nullptr};
    }

    void take(const Delivery& delivery) {
        const bool otherSubject = delivery.info || delivery.inspected != inspected;
        for (Watch& watch : watches) {
            watch.due |= otherSubject || delivery.frame->tick != frame->tick;
            watch.urgent |= otherSubject && !(running && info->growing && delivery.inspected == inspected);
        }
        frame = delivery.frame;
        inspected = delivery.inspected;
        if (delivery.info)
            info = delivery.info;
    }

    void announce(const Delivery& delivery) {
        if (delivery.info)
            emit session.runChanged();
        emit session.frameChanged();
        refreshPanels();
    }

    void deliver(const Delivery& delivery) {
        take(delivery);
        announce(delivery);
    }

    void refreshPanels() {
        std::erase_if(watches, [](const Watch& watch) { return !watch.panel; });
        for (Watch& watch : watches) {
            if (!open || !watch.due)
                continue;
            if (!chores.isActive())
                chores.start();
            const bool tooSoon = watch.age.isValid() &&
                                 watch.age.elapsed() < std::max<qint64>(watch.milliseconds, watch.cost * panelShare);
            if (!watch.visible() || (running && !watch.urgent && (tooSoon || session.pending(watch.panel))))
                continue;
            watch.due = watch.urgent = false;
            watch.cost = 0;
            watch.age.start();
            watch.refresh();
        }
    }

    void doChores() {
        for (const RequestPtr& request : requests)
            if (!request->receiver || (request->replaced && request->age.elapsed() > graceMilliseconds))
                request->progress.cancel();
        if (requests.empty())
            chores.stop();
        refreshPanels();
    }

    void requestFrame() {
        frameStale = framing;
        if (framing || (!open && requests.empty()))
            return;
        framing = true;
        run(worker, begin({&session, {}}, false), [this]() -> Reply {
            return [this, delivery = source ? capture(false) : Delivery{}] {
                framing = false;
                if (frameStale)
                    requestFrame();
                if (delivery.frame)
                    deliver(delivery);
            };
        });
    }

    void updateInspected() {
        std::vector<std::string> ids;
        if (!selection.empty())
            ids.push_back(selection);
        for (const auto& [owner, id] : pins)
            ids.push_back(id);
        {
            const std::lock_guard lock(wantedMutex);
            wanted.inspect = std::move(ids);
        }
        requestFrame();
    }

    /// On the worker: runs for one slice of time, in strides that adapt to what a tick costs.
    std::optional<Halt> runSlice(Tick goal, Progress& progress) {
        QElapsedTimer timer;
        timer.start();
        while (source->tick() < goal && timer.elapsed() < sliceMilliseconds) {
            const Tick from = source->tick();
            const qint64 began = timer.nsecsElapsed();
            const Tick to = from + std::min(stride, goal - from);
            if (auto halt = source->runTo(to, progress))
                return halt;
            if (source->tick() < to)
                break;
            const bool quick = timer.nsecsElapsed() - began < 2'000'000;
            stride = quick ? std::min(std::max(stride, (to - from) * 2), ticksPerHour) : std::max(1, stride / 2);
        }
        return {};
    }

    void advance() {
        const Tick goal = speed > 0 ? static_cast<Tick>(std::min<double>(position, farthest)) : farthest;
        if (!running || advancing || goal <= frame->tick || opening())
            return;
        advancing = true;
        const RequestPtr request = begin({&session, {}}, false);
        run(worker, request, [this, request, goal]() -> Reply {
            const Tick from = source->tick();
            const std::optional<Halt> halt = runSlice(goal, request->progress);
            const bool ended = from < goal && source->tick() == from;
            return [this, halt, ended, delivery = capture(false)] { advanced(delivery, halt, ended); };
        });
    }

    void advanced(const Delivery& delivery, const std::optional<Halt>& halt, bool ended) {
        advancing = false;
        take(delivery);
        if (halt || (ended && !info->growing))
            session.setRunning(false);
        // The worker goes on while this frame is drawn.
        if (!ended)
            advance();
        announce(delivery);
        if (halt) {
            if (!halt->subject.empty())
                session.select(halt->subject);
            emit session.halted(QString::fromStdString(halt->text));
        } else if (ended && !info->growing) {
            emit session.halted(tr("The end of the recording."));
        }
    }

    void onBeat() {
        if (!open && !opening())
            return session.setRunning(false);
        const double perSecond = info->clock.tickRate * speed;
        position += static_cast<double>(lastBeat.restart()) / 1000 * perSecond;
        // A run that cannot keep up does not owe the difference.
        position = std::clamp<double>(position, frame->tick, frame->tick + 2 + perSecond / 4);
        advance();
    }

    void poll() {
        if (std::ranges::any_of(requests, [](const RequestPtr& request) { return request->tag == "poll"; }))
            return;
        const RequestPtr request = begin({&session, "poll"}, false);
        run(worker, request, [this, request]() -> Reply {
            FileFollower* file = source->file();
            const auto change = file ? file->poll(request->progress) : FileFollower::Change::None;
            if (change == FileFollower::Change::None)
                return [] {};
            return [this, change, delivery = capture(true)] {
                take(delivery);
                if (change == FileFollower::Change::Replaced)
                    emit session.opened(Moment::Keep);
                announce(delivery);
            };
        });
    }

    void reopened(const Delivery& delivery) {
        take(delivery);
        emit session.opened(Moment::Same);
        emit session.frameChanged();
        refreshPanels();
    }

    void opened(const Delivery& delivery, Moment moment) {
        for (const RequestPtr& request : requests)
            if (request->aside) {
                request->replaced = true;
                request->progress.cancel();
            }
        open = true;
        team.clear();
        take(delivery);
        position = frame->tick;
        if (info->growing)
            polling.start();
        else
            polling.stop();
        emit session.opened(moment);
        announce(delivery);
    }
};

Session::Session(QObject* parent) : QObject(parent), parts_(std::make_unique<Parts>(*this)) {
    parts_->worker.setMaxThreadCount(1);
    parts_->worker.setExpiryTimeout(-1);
    parts_->helpers.setMaxThreadCount(3);
    parts_->beat.setTimerType(Qt::PreciseTimer);
    parts_->beat.setInterval(16);
    parts_->chores.setInterval(80);
    parts_->polling.setInterval(250);
    connect(&parts_->beat, &QTimer::timeout, this, [this] { parts_->onBeat(); });
    connect(&parts_->chores, &QTimer::timeout, this, [this] { parts_->doChores(); });
    connect(&parts_->polling, &QTimer::timeout, this, [this] { parts_->poll(); });
}

Session::~Session() {
    for (const RequestPtr& request : parts_->requests) {
        request->replaced = true;
        request->progress.cancel();
    }
    parts_->worker.waitForDone();
    parts_->helpers.waitForDone();
}

void Session::open(Factory make, Moment moment) {
    Parts& parts = *parts_;
    if (moment == Moment::Start) {
        setRunning(false);
        select({});
    }
    const RequestPtr request = parts.begin({this, "open"}, true);
    parts.run(parts.worker, request, [this, &parts, request, make = std::move(make), moment]() -> Reply {
        auto made = make(request->progress);
        if (made && moment == Moment::Keep && parts.source && parts.source->takeOnIfSameRun(**made))
            return [&parts, delivery = parts.capture(true)] { parts.reopened(delivery); };
        if (made && moment == Moment::Keep && parts.source) {
            (*made)->inherit(*parts.source);
            (*made)->seek(parts.source->tick(), request->progress);
        }
        if (request->progress.cancelled() || request->replaced)
            return [] {};
        if (!made)
            return [this, errors = made.error()] { emit openFailed(errors); };
        parts.source = std::move(*made);
        parts.stride = 1;
        return [&parts, moment, delivery = parts.capture(true)] { parts.opened(delivery, moment); };
    });
}

bool Session::isOpen() const {
    return parts_->open;
}

const RunInfo& Session::info() const {
    return *parts_->info;
}

const Frame& Session::frame() const {
    return *parts_->frame;
}

std::shared_ptr<const Frame> Session::sharedFrame() const {
    return parts_->frame;
}

double Session::smoothTick() const {
    return parts_->running ? std::clamp<double>(parts_->position, tick(), tick() + 1) : tick();
}

void Session::seek(Tick to) {
    to = std::clamp(to, 0, farthest);
    move(
        this, "seek", [to](RunSource& source, Progress& progress) { source.seek(to, progress); },
        [this] { parts_->heading.reset(); });
    parts_->heading = to;
}

void Session::step(int ticks) {
    const bool seeking = std::ranges::any_of(parts_->requests, [](const auto& other) { return other->tag == "seek"; });
    seek((seeking ? parts_->heading.value_or(tick()) : tick()) + ticks);
}

bool Session::running() const {
    return parts_->running;
}

void Session::setRunning(bool running) {
    running = running && (parts_->open || parts_->opening());
    if (running == parts_->running)
        return;
    parts_->running = running;
    parts_->position = tick();
    parts_->lastBeat.start();
    if (running)
        parts_->beat.start();
    else
        parts_->beat.stop();
    if (!running)
        parts_->requestFrame();
    emit runningChanged();
}

double Session::speed() const {
    return parts_->speed;
}

void Session::setSpeed(double speed) {
    parts_->speed = speed;
    parts_->position = tick();
    emit runningChanged();
}

const std::string& Session::selection() const {
    return parts_->selection;
}

void Session::select(const std::string& id) {
    if (id == parts_->selection)
        return;
    parts_->selection = id;
    parts_->updateInspected();
    emit selectionChanged();
}

void Session::inspect(QObject* owner, const std::string& id) {
    if (id.empty())
        parts_->pins.erase(owner);
    else if (parts_->pins.insert_or_assign(owner, id).second)
        connect(owner, &QObject::destroyed, this, [this, owner] { parts_->pins.erase(owner); });
    parts_->updateInspected();
}

void Session::setViewport(const Viewport& view) {
    {
        const std::lock_guard lock(parts_->wantedMutex);
        if (std::exchange(parts_->wanted.view, view) == view)
            return;
    }
    parts_->requestFrame();
}

const std::string& Session::team() const {
    return parts_->team;
}

void Session::setTeam(const std::string& name) {
    if (std::exchange(parts_->team, name) != name)
        change(
            this, [name](RunSource& source, Progress&) { source.setTeam(name); }, [] {});
}

void Session::give(const std::vector<Value>& orders) {
    change(
        this,
        [orders](RunSource& source, Progress&) -> std::pair<Result<void>, Tick> {
            if (!source.orders())
                return {errorIn({}, "A recording cannot take orders."), 0};
            return {source.orders()->give(orders), source.tick()};
        },
        [this, orders](const std::pair<Result<void>, Tick>& outcome) {
            if (outcome.first) {
                emit gave(orders, outcome.second);
                return;
            }
            QStringList lines;
            for (const Diagnostic& error : outcome.first.error())
                lines << QString::fromStdString(error.message);
            emit refused(lines.join('\n'));
        });
}

void Session::post(const Key& key, Effect effect, Job job) {
    Parts& parts = *parts_;
    if (effect == Effect::Moves)
        setRunning(false);
    const RequestPtr request = parts.begin(key, effect != Effect::Reads);
    parts.run(parts.worker, request, [&parts, request, effect, job = std::move(job)]() -> Reply {
        if (!parts.source)
            return [] {};
        const Reply done = job(*parts.source, request->progress);
        const bool shown = effect != Effect::Reads && !(request->replaced && request->progress.cancelled());
        return [&parts, request, done, delivery = shown ? parts.capture(effect == Effect::Changes) : Delivery{}] {
            if (delivery.frame) {
                parts.position = delivery.frame->tick;
                parts.deliver(delivery);
            }
            if (Parts::wantedStill(*request))
                done();
        };
    });
}

void Session::postAside(const Key& key, std::function<Aside(RunSource&)> prepare) {
    Parts& parts = *parts_;
    const RequestPtr request = parts.begin(key, false);
    parts.run(parts.worker, request, [&parts, request, prepare = std::move(prepare)]() -> Reply {
        if (!parts.source)
            return [] {};
        return [&parts, request, work = prepare(*parts.source)] {
            request->aside = true;
            parts.requests.push_back(request);
            parts.run(parts.helpers, request, [request, work]() -> Reply {
                return [request, done = work(request->progress)] {
                    if (Parts::wantedStill(*request))
                        done();
                };
            });
        };
    });
}

void Session::cancel(QObject* receiver, const QString& tag) {
    parts_->replace({receiver, tag});
    parts_->requestFrame();
}

bool Session::pending(const QObject* receiver) const {
    return std::ranges::any_of(parts_->requests, [receiver](const RequestPtr& request) {
        return request->receiver == receiver && !request->replaced;
    });
}

void Session::watch(QWidget* panel, int milliseconds, std::function<void()> refresh) {
    parts_->watches.push_back({panel, milliseconds, std::move(refresh)});
    parts_->chores.start();
}

bool Session::settled() const {
    const auto due = [this](const Watch& watch) { return parts_->open && watch.due && watch.visible(); };
    return !parts_->running && parts_->requests.empty() && std::ranges::none_of(parts_->watches, due);
}

std::optional<double> Session::busy() const {
    for (const RequestPtr& request : parts_->requests)
        if (request->occupies && request->age.elapsed() > 2 * graceMilliseconds)
            return request->progress.done();
    return {};
}

void Session::cancelBusy() {
    for (const RequestPtr& request : parts_->requests)
        if (request->occupies)
            request->progress.cancel();
}

} // namespace reeve::editor
