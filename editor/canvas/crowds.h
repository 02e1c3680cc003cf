#pragma once

#include "core/source/frame.h"

#include <QPointF>

#include <unordered_map>

namespace reeve::editor {

/// Where agents are drawn. They do not block each other, so those that stand on one tile are set side by side.
class Crowds {
public:
    void arrange(const std::vector<AgentView>& agents);
    /// In tiles. A tick with a fraction finds it on its way to the next tile.
    QPointF centreOf(const AgentView& agent, double tick) const;

private:
    std::unordered_map<std::string, double> aside_;
};

} // namespace reeve::editor
