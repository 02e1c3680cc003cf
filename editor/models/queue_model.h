#pragma once

#include "core/source/frame.h"
#include "editor/models/row_model.h"

namespace reeve::editor {

class Session;

class QueueModel : public RowModel<QueueRow> {
public:
    enum Column { State, Priority, Category, Queued, Verdict };

    QueueModel(const Session& session, QObject* parent);

    QVariant data(const QModelIndex& index, int role) const override;

private:
    QString textOf(const QueueRow& entry, int column) const;

    const Session& session_;
};

} // namespace reeve::editor
