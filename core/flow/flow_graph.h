#pragma once

#include "core/base/time.h"

#include <map>
#include <set>
#include <string>
#include <vector>

// The flow of goods as a diagram, by name. It is the same whether it was worked out from the rules or measured.

namespace reeve {

/// Units by good.
using GoodUnits = std::map<std::string, double>;

/// A place where goods stop, or never arrive.
struct DeadEnd {
    enum class Kind : std::uint8_t {
        NoWorker,
        /// No rule brings the good, though there may be some to start with.
        NoSupply,
        /// A rule would, and there was some to fetch, but in the measured span none came.
        NoneCame,
        /// The good comes only of what it makes itself, and there is none to start with.
        Ring,
        NotOffered,
        NoTaker
    };

    Kind kind = Kind::NoWorker;
    /// A good or a tag.
    std::string good;
};

/// All the objects of one type, or a need that uses goods.
struct FlowNode {
    enum class Kind : std::uint8_t { Resource, Workshop, Store, Need };
    /// One input: a good or a tag, with the goods that will do.
    struct Want {
        std::string name;
        std::set<std::string> goods;
        bool isInARing = false;
    };

    Kind kind = Kind::Store;
    std::string name;
    /// How many objects there are, or how many agents have the need.
    int count = 0;
    /// The ids of the first few.
    std::vector<std::string> ids;
    /// The agents that have its job.
    int workers = 0;
    bool lacksWorker = false;
    /// Whether it has a capacity, and so stops what feeds it once it is full.
    bool fillsUp = false;
    /// "2 wheat → 1 flour in 8 min".
    std::string recipe;
    std::vector<Want> wants;
    std::set<std::string> offers;
    /// What is taken from a resource counts as made.
    GoodUnits made;
    GoodUnits used;
    /// What agents retained and gave back to it.
    GoodUnits returned;
    /// By the rules, what it starts with. Measured, what it has at the end.
    GoodUnits holds;
    std::vector<DeadEnd> deadEnds;
};

struct FlowLink {
    std::size_t from = 0;
    std::size_t to = 0;
    std::string good;
    double units = 0;
};

struct FlowGraph {
    Clock clock;
    /// The length of time that all units are for.
    Tick ticks = 0;
    bool isMeasured = false;
    std::vector<FlowNode> nodes;
    std::vector<FlowLink> links;
    /// The goods that a goal or an expectation asks for. They may pile up without that being a dead end.
    std::set<std::string> products;

    /// Units a day, or a minute on a clock with no days.
    double rate(double units) const;
    /// "a day".
    std::string_view period() const;
    /// Null if there is none.
    const FlowNode* find(std::string_view name, bool isNeed = false) const;
    /// The index of the node, which is added if it is new.
    std::size_t add(FlowNode::Kind kind, const std::string& name);
    FlowLink& link(std::size_t from, std::size_t to, const std::string& good);
    /// Fills each node's `deadEnds`. One that only follows from another is left out.
    void markDeadEnds();
    /// Those on the way to making a good, each with the name of its node.
    std::vector<std::pair<std::string, DeadEnd>> deadEndsBefore(const std::string& good) const;
};

/// 0 for a good that is not listed.
double unitsOf(const GoodUnits& units, const std::string& good);

} // namespace reeve
