#pragma once

#include "core/flow/flow.h"

namespace reeve {

struct Scenario;

/// One line about a good.
struct BalanceLine {
    enum class Kind : std::uint8_t {
        /// What agents can use for the need `subject`. Infinite if the rules set no limit.
        Need,
        /// What the recipes of the type `subject` can use, or make, in the time that they have.
        Uses,
        Makes,
        /// What that type can make with all there can be of its input `input`.
        Supply,
        /// What can be taken from resources of that type.
        Gathers,
        /// What the stores start with or are given.
        Stock,
        /// The stock at which a standing order of that type stops.
        Order,
        /// What can go bad after the time in `input`, and what other goods can leave of this one when they do.
        Spoils,
        Spoilage
    };

    Kind kind = Kind::Need;
    std::string subject;
    /// How many agents or objects, and for agents their type if they share one.
    int count = 0;
    std::string agentType;
    std::string input;
    /// Units in the whole span.
    double most = 0;

    /// Whether `most` is a stock, which does not grow with the span.
    bool isLevel() const { return kind == Kind::Order; }
};

struct GoodBalance {
    std::string name;
    /// In the whole span, with all the lines taken together.
    double mostMade = 0;
    double mostUsed = 0;
    /// What needs can ask for, and what there can be for them of this good and those that do as well.
    double wanted = 0;
    double toBeHad = 0;
    std::vector<BalanceLine> lines;

    bool mayRunShort() const { return toBeHad < wanted; }
};

/// The time that is wanted of a type of seat or workshop, against the time that it has. Both are agent-ticks.
struct HoursBalance {
    std::string type;
    int count = 0;
    double wanted = 0;
    double available = 0;
    /// For seats that are kept for an hour or more: how many there are, and the most that are wanted at once.
    int seats = 0;
    int atOnce = 0;
    bool isSeat = false;
    /// Whether the type has a row for its seats and one for its recipe. A run measures only the two together.
    bool hasTwoUses = false;

    bool isShort() const { return wanted > available || atOnce > seats; }
};

/// The time of the agents that share a type and a schedule, in agent-ticks.
struct CrewBalance {
    std::string type;
    std::string schedule;
    int count = 0;
    double work = 0;
    /// The time that each need takes, and the part of all that which falls in the hours for work.
    std::map<std::string, double> needs;
    double takenFromWork = 0;
};

/// What a colony can do in the first ticks of a run, from its rules alone. Nobody walks or waits in it, so no run makes
/// or uses more of a good. For the same reason a run spends more hours.
struct Balance {
    std::vector<GoodBalance> goods;
    std::vector<HoursBalance> hours;
    std::vector<CrewBalance> crews;
    /// Each link has the most that its two ends and its carriers allow.
    FlowGraph graph;
    /// Whether objects may come about that are not counted: the brain builds, or a recipe's `becomes` goes in a ring.
    bool mayGrow = false;
};

Balance balanceOf(const Scenario& scenario, Tick span);

// What a run over the same span has to set beside a line. Nothing if it is not a thing to measure.
std::optional<double> measuredFor(const BalanceLine& line, const std::string& good, const Flow& flow);
double measuredFor(const HoursBalance& hours, const Flow& flow);
double measuredFor(const CrewBalance& crew, const Flow& flow);

} // namespace reeve
