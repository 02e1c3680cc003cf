#include "editor/models/agent_model.h"

#include "editor/canvas/art.h"
#include "editor/session/session.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <numeric>

namespace reeve::editor {
namespace {

QString shortDuration(const Clock& clock, Tick ticks) {
    if (!clock.hasDays())
        return qt(clock.format(ticks));
    if (ticks < clock.hour())
        return QObject::tr("%1 min").arg(ticks / clock.perMinute);
    if (ticks >= 2 * clock.dayLength())
        return QObject::tr("%1 days").arg(ticks / clock.dayLength());
    return QObject::tr("%1 h %2")
        .arg(ticks / clock.hour())
        .arg(ticks % clock.hour() / clock.perMinute, 2, 10, QChar('0'));
}

/// So that worker2 comes before worker10.
auto naturalKey(std::string_view id) {
    const std::size_t stem = id.find_last_not_of("0123456789") + 1;
    return std::tuple(id.substr(0, stem), id.size(), id);
}

std::weak_ordering compare(const AgentView& a, const AgentView& b, int column) {
    switch (column) {
    case AgentModel::Name:
        return naturalKey(a.id) <=> naturalKey(b.id);
    case AgentModel::State:
        return a.state <=> b.state;
    case AgentModel::For:
        return b.since <=> a.since;
    default:
        // The worst first, but the dead last: after a battle they would bury the idle.
        return std::tuple(a.badge == Badge::Dead, b.badge, std::tie(a.reason, a.state)) <=>
               std::tuple(b.badge == Badge::Dead, a.badge, std::tie(b.reason, b.state));
    }
}

} // namespace

AgentModel::AgentModel(const Session& session, QObject* parent)
    : RowModel({tr("Agent"), tr("Status"), tr("State"), tr("Reason"), tr("For")}, parent), session_(session) {}

std::vector<AgentView> AgentModel::arranged(std::vector<AgentView> agents, const Query& query, const RunInfo& info) {
    if (const QStringList words = query.filter.split(' ', Qt::SkipEmptyParts); !words.isEmpty())
        std::erase_if(agents, [&](const AgentView& agent) {
            const QString all =
                qt(agent.id + ' ' + agent.type + ' ' + agent.team + ' ' + agent.state + ' ' + agent.reason) + ' ' +
                statusText(agent) + ' ' + reasonText(info, agent.reason);
            return !std::ranges::all_of(words,
                                        [&](const QString& word) { return all.contains(word, Qt::CaseInsensitive); });
        });
    if (query.column < 0)
        return agents;
    std::vector<std::size_t> order(agents.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
        const std::weak_ordering result = compare(agents[a], agents[b], query.column);
        return std::is_eq(result) ? a < b : std::is_lt(result) != query.descending;
    });
    std::vector<AgentView> sorted;
    sorted.reserve(agents.size());
    for (const std::size_t at : order)
        sorted.push_back(std::move(agents[at]));
    return sorted;
}

QString AgentModel::textOf(const AgentView& agent, int column) const {
    switch (column) {
    case Name:
        return qt(agent.id);
    case Status:
        return statusText(agent);
    case State:
        return spokenName(agent.state);
    case Reason:
        if (compact_ && agent.badge == Badge::None && agent.status == "idle" && !agent.state.empty())
            return tr("starting %1").arg(spokenName(agent.state));
        if (compact_ && !agent.neglected.empty())
            return tr("needs to %1").arg(spokenName(agent.neglected));
        if (compact_ && agent.reason.empty() && isProblem(agent.badge) && !agent.state.empty())
            return statusText(agent).toLower() + ": " + spokenName(agent.state);
        if (compact_ && agent.reason.empty())
            return agent.state.empty() ? statusText(agent).toLower() : spokenName(agent.state);
        return reasonText(session_.info(), agent.reason);
    default:
        // Beside a state, it would be read as the time in that state.
        return compact_ && agent.status == "busy"
                   ? QString()
                   : shortDuration(session_.info().clock, std::max(0, session_.tick() - agent.since));
    }
}

QVariant AgentModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const AgentView& agent = row(index);
    const int column = index.column();
    const bool showsStatus = column == (compact_ ? Reason : Status);
    if (role == Qt::DisplayRole)
        return textOf(agent, column);
    if (role == Qt::DecorationRole && column == Name)
        return art::icon(art::iconOfAgent(session_.info().looks, agent.type));
    if (role == Qt::DecorationRole && showsStatus)
        return art::icon(agent.badge == Badge::None ? "badge_busy" : art::iconOfBadge(agent.badge));
    if (role == Qt::ForegroundRole && isProblem(agent.badge) && (showsStatus || column == Reason))
        return theme::warning();
    if (role == Qt::ForegroundRole && column == For)
        return theme::muted();
    if (role == Qt::ToolTipRole)
        return plainTip(summaryOf(session_.info(), agent));
    return {};
}

QVariant AgentModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (section == For && role == Qt::DisplayRole && session_.info().clock.kind == Clock::Kind::Ticks)
        return tr("Ticks");
    return RowModel::headerData(compact_ && section == Reason ? int{Status} : section, orientation, role);
}

} // namespace reeve::editor
