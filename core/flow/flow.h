#pragma once

#include "core/base/geometry.h"
#include "core/flow/flow_graph.h"

namespace reeve {

class Progress;
class Run;

/// What became of one good in the colony, which is its stores and its agents' loads. In a simulation,
/// `after` = `before` + `made` + `given` - `used`.
struct GoodFlow {
    std::string name;
    /// Gathered from a resource, or made by a recipe.
    double made = 0;
    /// By recipes and needs, less what agents gave back.
    double used = 0;
    double returned = 0;
    /// By orders, and with objects that appeared or went. Negative if more was taken away.
    double given = 0;
    double before = 0;
    double after = 0;
    /// The part of `used` that went bad.
    double spoiled = 0;
};

struct ObjectUse {
    std::string id;
    std::string type;
    std::optional<Rect> area;
    /// The share of its time, and of its seats, that was in use.
    double busy = 0;
    // The rest is in agent-ticks. A wait for any of several objects is shared among them.
    /// A recipe that runs by itself counts as one agent.
    double used = 0;
    /// Because others held it.
    double waited = 0;
    double waitedEmpty = 0;
    double waitedFull = 0;
};

/// What a span of a run did with its goods and objects.
struct Flow {
    Tick from = 0;
    Tick to = 0;
    std::vector<GoodFlow> goods;
    /// Without the resources that nobody used or waited for.
    std::vector<ObjectUse> objects;
    /// In a simulation, by type of agent and schedule: the agent-ticks spent on needs in the hours for work.
    std::map<std::pair<std::string, std::string>, double> needsInWorkHours;
    FlowGraph graph;
    /// In a recording, a good's `given` is all that its lines leave unexplained.
    bool isRecorded = false;
};

/// Plays a run that has not started, and measures the ticks after `from`. If cancelled, it ends sooner.
Flow measureFlow(Run& run, Tick from, Tick to, Progress& progress);

/// The sums for each type, in the order in which they first appear. `busy` is the mean, and `id` is empty.
std::vector<ObjectUse> useByType(const Flow& flow);

} // namespace reeve
