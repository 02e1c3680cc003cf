#include "editor/explaining/trials.h"

#include "core/wording/trials.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"

#include <QCoreApplication>
#include <QPointer>

namespace reeve::editor {

Trials::Trials(Workbench& bench) : QObject(&bench), bench_(bench) {
    Session* session = &bench.session();
    connect(session, &Session::opened, this, [this](Session::Moment moment) {
        if (moment == Session::Moment::Start || !found_ || std::exchange(outlivedItsRecording_, true) ||
            (!found_->unfinished && !found_->doing))
            return close();
        // Why they stopped is the reason for the new recording, so that stays. Their proofs were of the old one.
        earlier_.clear();
        found_->trials.clear();
        emit changed();
    });
    connect(session, &Session::gave, this, [this, session] {
        close();
        if (const std::optional<Tick> tick = std::exchange(resumesAt_, {}))
            session->seek(*tick);
    });
    connect(session, &Session::refused, this, [this] { resumesAt_.reset(); });
    auto* menus = bench.find<PanelMenus>();
    connect(menus, &PanelMenus::trialAsked, this, [this, menus](const std::string& agent, const Value& order) {
        emit menus->whyAsked(agent, {});
        start(agent, {order});
    });
}

void Trials::start(const std::string& agent, const std::vector<Value>& orders) {
    Session& session = bench_.session();
    session.setRunning(false);
    const int serial = ++serial_;
    outlivedItsRecording_ = false;
    const bool adds = !orders.empty() && found_ && found_->agent == agent && found_->tick == session.tick();
    earlier_ = adds ? found_->trials : std::vector<GameTrials::Trial>();
    std::erase_if(earlier_, [&](const GameTrials::Trial& each) { return std::ranges::count(orders, each.order) > 0; });
    receive(serial,
            {.agent = agent, .tick = session.tick(), .clock = session.info().clock, .doing = say::playingControl()});
    const auto news = [self = QPointer(this), serial](const GameTrials& found) {
        QMetaObject::invokeMethod(qApp, [self, serial, found] {
            if (self)
                self->receive(serial, found);
        });
    };
    session.askAside(
        this, "trials",
        [agent, orders, news](RunSource& source) {
            return source.game() ? source.game()->tryOrders(agent, orders, news) : Deferred<GameTrials>();
        },
        [this, serial](const GameTrials& found) { receive(serial, found); });
}

void Trials::receive(int serial, const GameTrials& found) {
    if (serial != serial_)
        return;
    found_ = found;
    found_->trials.insert(found_->trials.end(), earlier_.begin(), earlier_.end());
    emit changed();
}

void Trials::cancel() {
    stop();
    bench_.session().askAside(
        this, "trials", [](RunSource& source) { return source.game() ? source.game()->bringBack() : Deferred<bool>(); },
        [](bool) {});
}

void Trials::stop() {
    bench_.session().cancel(this, "trials");
    ++serial_;
    if (!found_)
        return;
    found_->doing = {};
    found_->unfinished |= !found_->conclusion;
    found_->conclusion = found_->conclusion ? found_->conclusion : say::trialsCancelled();
    emit changed();
}

void Trials::close() {
    if (!std::exchange(found_, {}))
        return;
    stop();
    emit changed();
}

void Trials::apply(const GameTrials::Trial& trial) {
    if (!found_)
        return;
    stop();
    resumesAt_ = trial.resumesAt;
    bench_.session().seek(found_->tick);
    bench_.session().give({trial.order});
}

void addTrials(Workbench& bench) {
    new Trials(bench);
}

} // namespace reeve::editor
