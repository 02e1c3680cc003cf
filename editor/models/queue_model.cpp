#include "editor/models/queue_model.h"

#include "editor/session/session.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

namespace reeve::editor {

QueueModel::QueueModel(const Session& session, QObject* parent)
    : RowModel({tr("State"), tr("Priority"), tr("Category"), tr("Queued"), tr("Verdict")}, parent), session_(session) {}

QString QueueModel::textOf(const QueueRow& entry, int column) const {
    const RunInfo& info = session_.info();
    // For the coming day, the time alone is clear enough.
    const auto when = [&](Tick tick) {
        return qt(info.clock.phrase(tick, tick - session_.tick() < info.clock.dayLength() ? tick : session_.tick()));
    };
    switch (column) {
    case State:
        return entry.target.empty() ? titleOf(entry.state) : tr("%1 at %2").arg(titleOf(entry.state), qt(entry.target));
    case Priority:
        return spokenName(entry.priority);
    case Category:
        return spokenName(entry.category);
    case Queued: {
        const QString by = entry.queuedBy.empty() ? QString() : tr("by %1 ").arg(qt(entry.queuedBy));
        return (entry.queuedAt ? by + tr("at %1").arg(qt(info.clock.phrase(*entry.queuedAt, session_.tick()))) : by)
            .trimmed();
    }
    default:
        const QString reason = reasonText(info, entry.verdict);
        if (entry.failed)
            return entry.until ? tr("failed: %1; retry at %2").arg(reason, when(*entry.until))
                               : tr("failed: %1").arg(reason);
        if (entry.verdict == "off_schedule")
            return entry.until ? tr("not allowed until %1").arg(when(*entry.until)) : tr("not allowed by the schedule");
        return entry.until ? tr("%1 until %2").arg(reason, when(*entry.until)) : reason;
    }
}

QVariant QueueModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const QueueRow& entry = row(index);
    if (role == Qt::DisplayRole)
        return textOf(entry, index.column());
    if (role == Qt::ForegroundRole && index.column() == Verdict)
        return entry.failed ? theme::bad() : entry.verdict == "running" ? theme::good() : theme::muted();
    if (role != Qt::ToolTipRole)
        return {};
    QStringList lines;
    for (int column = 0; column < columnCount(); ++column)
        if (const QString text = textOf(entry, column); !text.isEmpty())
            lines << headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + ": " + text;
    return plainTip(lines.join('\n'));
}

} // namespace reeve::editor
