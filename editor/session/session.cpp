#include "editor/session/on_screen.h"
#include "editor/session/session_parts.h"

namespace reeve::editor {
namespace {

/// A replaced move may finish if it is this quick, so that dragging the cursor shows frames on the way.
constexpr int graceMilliseconds = 150;
/// While running, a panel's requests get about one part in so many of the worker's time.
constexpr int panelShare = 25;

} // namespace

bool Session::Parts::Watch::visible() const {
    return panel && isOnScreen(*panel);
}

Session::Parts::RequestPtr Session::Parts::begin(const Key& key, bool occupies) {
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

void Session::Parts::replace(const Key& key) {
    for (const RequestPtr& request : requests) {
        if (request->receiver != key.receiver || request->tag != key.tag)
            continue;
        request->replaced = true;
        if (!request->occupies)
            request->progress.cancel();
    }
}

void Session::Parts::run(QThreadPool& pool, const RequestPtr& request, std::function<Reply()> work) {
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

void Session::Parts::finish(const RequestPtr& request, const Reply& reply, qint64 cost) {
    requests.remove(request);
    for (Watch& watch : watches)
        if (watch.panel == request->receiver)
            watch.cost = std::max(watch.cost, cost);
    reply();
}

bool Session::Parts::opening() const {
    return std::ranges::any_of(requests, [this](const RequestPtr& request) {
        return request->receiver == &session && request->tag == "open";
    });
}

Session::Parts::Delivery Session::Parts::capture(bool withInfo) {
    FrameRequest request;
    {
        const std::lock_guard lock(wantedMutex);
        request = wanted;
    }
    request.hurried = running;
    // A frame may name what a growing recording has only just learnt.
    withInfo |= std::exchange(infoRevision, source->info().revision) != source->info().revision;
    return {std::make_shared<Frame>(source->frame(request)), request.inspect,
            withInfo ? std::make_shared<RunInfo>(source->info()) : nullptr};
}

void Session::Parts::take(const Delivery& delivery) {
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

void Session::Parts::announce(const Delivery& delivery) {
    if (delivery.info)
        emit session.runChanged();
    emit session.frameChanged();
    refreshPanels();
}

void Session::Parts::deliver(const Delivery& delivery) {
    take(delivery);
    announce(delivery);
}

void Session::Parts::refreshPanels() {
    std::erase_if(watches, [](const Watch& watch) { return !watch.panel; });
    for (Watch& watch : watches) {
        if (!open || !watch.due)
            continue;
        if (!chores.isActive())
            chores.start();
        const bool tooSoon =
            watch.age.isValid() && watch.age.elapsed() < std::max<qint64>(watch.milliseconds, watch.cost * panelShare);
        if (!watch.visible() || (running && !watch.urgent && (tooSoon || session.pending(watch.panel))))
            continue;
        watch.due = watch.urgent = false;
        watch.cost = 0;
        watch.age.start();
        watch.refresh();
    }
}

void Session::Parts::doChores() {
    for (const RequestPtr& request : requests)
        if (!request->receiver || (request->replaced && request->age.elapsed() > graceMilliseconds))
            request->progress.cancel();
    if (requests.empty())
        chores.stop();
    refreshPanels();
}

void Session::Parts::requestFrame() {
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

void Session::Parts::updateInspected() {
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

void Session::Parts::reopened(const Delivery& delivery) {
    take(delivery);
    emit session.opened(Moment::Same);
    emit session.frameChanged();
    refreshPanels();
}

void Session::Parts::opened(const Delivery& delivery, Moment moment) {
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
    for (const Parts::RequestPtr& request : parts_->requests) {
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
    const Parts::RequestPtr request = parts.begin({this, "open"}, true);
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
    to = std::clamp(to, 0, Parts::farthest);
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
    if (!running && info().drivesGame())
        parts_->pauseGame();
    else if (!running)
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
        [orders](RunSource& source, Progress& progress) -> std::pair<Result<void>, Tick> {
            if (source.orders())
                return {source.orders()->give(orders), source.tick()};
            Result<void> given;
            for (const Value& order : orders)
                given = given.and_then([&] {
                    return source.game() ? source.game()->give(order, progress)
                                         : errorIn({}, "A recording cannot take orders.");
                });
            return {given, source.tick()};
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
    const Parts::RequestPtr request = parts.begin(key, effect != Effect::Reads);
    parts.run(parts.worker, request, [&parts, request, effect, job = std::move(job)]() -> Reply {
        if (!parts.source)
            return [] {};
        const Reply done = job(*parts.source, request->progress);
        const bool shown = effect != Effect::Reads && !(request->replaced && request->progress.cancelled());
        return
            [&parts, request, done, delivery = shown ? parts.capture(effect == Effect::Changes) : Parts::Delivery{}] {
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
    const Parts::RequestPtr request = parts.begin(key, false);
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
    return std::ranges::any_of(parts_->requests, [receiver](const Parts::RequestPtr& request) {
        return request->receiver == receiver && !request->replaced;
    });
}

void Session::watch(QWidget* panel, int milliseconds, std::function<void()> refresh) {
    parts_->watches.push_back({panel, milliseconds, std::move(refresh)});
    parts_->chores.start();
}

bool Session::settled() const {
    const auto due = [this](const Parts::Watch& watch) { return parts_->open && watch.due && watch.visible(); };
    return !parts_->running && parts_->requests.empty() && std::ranges::none_of(parts_->watches, due);
}

std::optional<double> Session::busy() const {
    for (const Parts::RequestPtr& request : parts_->requests)
        if (request->occupies && request->age.elapsed() > 2 * graceMilliseconds)
            return request->progress.done();
    return {};
}

void Session::cancelBusy() {
    for (const Parts::RequestPtr& request : parts_->requests)
        if (request->occupies)
            request->progress.cancel();
}

} // namespace reeve::editor
