#include "editor/widgets/words.h"

#include "core/base/text.h"

#include <QObject>
#include <QStringList>

namespace reeve::editor {

QString spokenName(std::string_view name) {
    return qt(spoken(name));
}

QString titleOf(std::string_view name) {
    return qt(capitalised(spoken(name)));
}

QString plainTip(const QString& text) {
    if (text.isEmpty())
        return {};
    const QString wrapping = text.size() > 90 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + wrapping + "'>" + text.toHtmlEscaped() + "</p>";
}

QString menuText(QString text) {
    return text.replace('&', "&&");
}

QString clockText(const Clock& clock, Tick tick) {
    if (!clock.hasDays())
        return qt(clock.phrase(tick, tick));
    return QObject::tr("Day %1 %2").arg(clock.day(tick)).arg(qt(formatTimeOfDay(clock.timeOfDay(tick))));
}

QString teamText(std::string_view team) {
    return team.find_first_not_of("0123456789") == std::string_view::npos ? QObject::tr("team %1").arg(qt(team))
                                                                          : qt(team);
}

QString reasonText(const RunInfo& info, std::string_view reason) {
    const auto found = info.reasons.find(reason);
    return found != info.reasons.end() ? qt(found->second) : spokenName(reason);
}

QString statusText(const AgentView& agent) {
    switch (agent.badge) {
    case Badge::None:
        return agent.status == "busy" ? QObject::tr("Busy") : titleOf(agent.status);
    case Badge::TimeOff:
        return QObject::tr("Time off");
    case Badge::NoOrders:
        return QObject::tr("Free");
    case Badge::Scared:
        return QObject::tr("Scared");
    case Badge::Idle:
        return QObject::tr("Idle");
    case Badge::Stuck:
        return QObject::tr("Stuck");
    case Badge::Circling:
        return QObject::tr("Circling");
    case Badge::Neglect:
        return QObject::tr("In need");
    case Badge::Dead:
        return QObject::tr("Dead");
    }
    return {};
}

QString activityText(const RunInfo& info, const AgentView& agent) {
    QString text = statusText(agent);
    if (!agent.neglected.empty())
        return QObject::tr("%1: %2 has to wait").arg(text, spokenName(agent.neglected));
    if (agent.reason.empty())
        return agent.state.empty() ? text : text + ": " + spokenName(agent.state);
    if (agent.badge != Badge::Dead)
        text += ": " + reasonText(info, agent.reason);
    return agent.state.empty() ? text : text + " (" + spokenName(agent.state) + ')';
}

QString summaryOf(const RunInfo& info, const AgentView& agent) {
    QString text = qt(agent.id) + (agent.type.empty() ? "" : ", " + spokenName(agent.type)) +
                   (agent.team.empty() ? "" : ", " + teamText(agent.team)) + '\n' + activityText(info, agent);
    return agent.carrying.empty() ? text : text + '\n' + QObject::tr("Carries %1").arg(amountsText(agent.carrying));
}

QString summaryOf(const ObjectView& object) {
    QStringList lines{qt(object.id) +
                      (object.type.empty() || object.type == object.id ? "" : ", " + spokenName(object.type)) +
                      (object.team.empty() ? "" : ", " + teamText(object.team))};
    if (object.spent)
        lines << QObject::tr("Used up");
    else if (!object.stock.empty())
        lines << QObject::tr("Holds %1").arg(amountsText(object.stock));
    if (!object.owner.empty())
        lines << QObject::tr("Belongs to %1").arg(qt(object.owner));
    if (object.locked)
        lines << QObject::tr("Locked");
    if (object.capacity)
        lines << QObject::tr("Capacity %1").arg(*object.capacity);
    if (object.radius)
        lines << QObject::tr("Radius %1").arg(*object.radius);
    return lines.join('\n');
}

QString allowedText(const ScheduleSpan& span) {
    QStringList names;
    for (const std::string& category : span.allow)
        names << spokenName(category);
    return names.isEmpty() ? QObject::tr("nothing") : names.join(", ");
}

QString amountsText(const std::vector<Amount>& amounts) {
    QStringList parts;
    for (const Amount& amount : amounts)
        parts << QString::number(amount.value, 'g', 10) + ' ' + spokenName(amount.name);
    return parts.join(", ");
}

} // namespace reeve::editor
