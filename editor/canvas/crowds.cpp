#include "editor/canvas/crowds.h"

#include <algorithm>

namespace reeve::editor {
namespace {

/// With more than this many in a scene, each is too small for it to matter.
constexpr std::size_t mostArranged = 1000;
/// In tiles: between two neighbours, and between the ends of a row.
constexpr double widestGap = 0.6;
constexpr double widestRow = 1.2;

} // namespace

void Crowds::arrange(const std::vector<AgentView>& agents) {
    aside_.clear();
    if (agents.size() > mostArranged)
        return;
    std::vector<std::tuple<int, int, std::string_view>> standing;
    for (const AgentView& agent : agents)
        if (const std::optional<Pos> at = agent.seat ? agent.seat->min : agent.at; at && !agent.next)
            standing.emplace_back(at->x, at->y, agent.id);
    std::ranges::sort(standing);
    const auto tileOf = [](const auto& each) { return Pos(std::get<0>(each), std::get<1>(each)); };
    for (auto first = standing.begin(); first != standing.end();) {
        const auto end =
            std::find_if(first, standing.end(), [&](const auto& each) { return tileOf(each) != tileOf(*first); });
        const auto gaps = static_cast<double>(end - first - 1);
        for (auto each = first; gaps > 0 && each != end; ++each)
            aside_.emplace(std::get<2>(*each),
                           (static_cast<double>(each - first) - gaps / 2) * std::min(widestGap, widestRow / gaps));
        first = end;
    }
}

QPointF Crowds::centreOf(const AgentView& agent, double tick) const {
    if (!agent.at)
        return {};
    QPointF centre(agent.at->x + 0.5, agent.at->y + 0.5);
    if (const std::optional<Rect>& seat = agent.seat)
        centre = QPointF(seat->min.x + seat->width() / 2.0, seat->min.y + seat->height() / 2.0);
    if (agent.next && agent.stepEnds > agent.stepBegan) {
        const double part = std::clamp((tick - agent.stepBegan) / (agent.stepEnds - agent.stepBegan), 0.0, 1.0);
        centre += QPointF(agent.next->x - agent.at->x, agent.next->y - agent.at->y) * part;
    }
    if (const auto found = aside_.find(agent.id); found != aside_.end())
        return centre + QPointF(found->second, 0);
    if (agent.seat)
        return centre;
    // Each keeps a little to its own side, so that two who walk together can be told apart.
    return centre + QPointF(static_cast<double>(std::hash<std::string>()(agent.id) % 7) * 0.06 - 0.18, 0);
}

} // namespace reeve::editor
