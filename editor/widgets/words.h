#pragma once

#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <QString>

#include <string_view>

namespace reeve::editor {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// `lumber_camp` is "lumber camp", and as a title "Lumber camp".
QString spokenName(std::string_view name);
QString titleOf(std::string_view name);
/// A tooltip that shows the text as it is, whatever it contains.
QString plainTip(const QString& text);
/// For a menu, a tab or a button, where `&` marks a key.
QString menuText(QString text);

/// "Day 1 11:41", "15:49" or "tick 900".
QString clockText(const Clock& clock, Tick tick);
/// A team that is only a number reads "team 2".
QString teamText(std::string_view team);
/// A reason or verdict in a few words.
QString reasonText(const RunInfo& info, std::string_view reason);
/// "Busy", "Time off", "Idle".
QString statusText(const AgentView& agent);
/// "Busy: gather", "Idle in gather: all used up".
QString activityText(const RunInfo& info, const AgentView& agent);
/// A few lines, for a tooltip.
QString summaryOf(const RunInfo& info, const AgentView& agent);
QString summaryOf(const ObjectView& object);
/// "nourishment, free time".
QString allowedText(const ScheduleSpan& span);
/// "4 wood, 2 food".
QString amountsText(const std::vector<Amount>& amounts);

} // namespace reeve::editor
