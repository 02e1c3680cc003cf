#include "editor/shell/words.h"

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
    return QObject::tr("Day %1 %2").arg(clock.day(tick)).arg(qt(formatTimeOfDay(clock.timeOfDay(tick))));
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

QString amountsText(const std::vector<Amount>& amounts) {
    QStringList parts;
    for (const Amount& amount : amounts)
        parts << QString::number(amount.value, 'g', 10) + ' ' + spokenName(amount.name);
    return parts.join(", ");
}

} // namespace reeve::editor
