#pragma once

#include "core/source/frame.h"
#include "core/source/run_info.h"
#include "editor/models/row_model.h"

namespace reeve::editor {

class Session;

class AgentModel : public RowModel<AgentView> {
public:
    enum Column { Name, Status, State, Reason, For };

    struct Query {
        /// Every word must occur in the name, type, team, status, state or reason.
        QString filter;
        /// Negative for the order of the file.
        int column = -1;
        bool descending = false;
    };

    AgentModel(const Session& session, QObject* parent);

    /// Filters and sorts, on any thread.
    static std::vector<AgentView> arranged(std::vector<AgentView> agents, const Query& query, const RunInfo& info);

    /// Where there is no room for status and state, the reason's column says what a busy agent does.
    void setCompact(bool compact) { compact_ = compact; }
    bool compact() const { return compact_; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const AgentView& agent, int column) const;

    const Session& session_;
    bool compact_ = false;
};

} // namespace reeve::editor
