#pragma once

#include "core/base/small_vector.h"
#include "core/base/tables.h"
#include "core/recording/catalog.h"

namespace reeve::recording {

enum class Standing : std::uint8_t { Unknown, Busy, Idle, Stuck, Dead };
std::string_view nameOf(Standing standing);

/// A level that moves evenly from a date. While it moves it stays between 0 and `most`.
struct Gauge {
    Name need;
    Tick since = 0;
    double level = 0;
    double rate = 0;
    double most = 0;

    double at(Tick tick) const;
};

struct SearchNote {
    Tick tick = 0;
    NodeId node;
    Name type;
    Name chosen;
    std::vector<Count> refused;
    std::vector<Refused> candidates;
};

struct FailureNote {
    Tick tick = 0;
    Name state;
    Name path;
    Name reason;
    Name target;
    std::string text;
    /// The search made in the node that failed.
    std::shared_ptr<const SearchNote> search;
    /// How many tries in a row have ended in this way, and when the first did.
    int tries = 0;
    Tick firstTry = 0;
};

/// A status, from when it began. The reason may change within it.
struct Spell {
    Standing standing = Standing::Unknown;
    Name reason;
    Tick since = 0;
    Tick reasonSince = 0;
};

struct AgentRecord {
    struct Level {
        NodeId node;
        Name target;
        Outcome result = Outcome::Unknown;
        bool edgeKnown = false;
    };
    struct Visits {
        NodeId node;
        int count = 0;
        Name reason;
        Outcome result = Outcome::Unknown;
    };
    struct Taken {
        Name state;
        int edge = 0;
        Tick tick = 0;
    };
    /// Time spent idle or stuck for one reason, without the present spell.
    struct Lost {
        Standing standing = Standing::Idle;
        Name reason;
        Name building;
        Tick ticks = 0;
    };

    bool present = false;
    Name type;
    Name schedule;
    std::optional<Pos> at;
    std::optional<Pos> next;
    Tick stepBegan = 0;
    Tick stepEnds = 0;
    std::vector<Pos> route;
    std::vector<Count> carrying;
    std::vector<Gauge> gauges;

    Spell spell;
    /// The one before, which goes on if this one ends in the tick in which it began.
    Spell earlier;
    std::optional<Tick> until;
    /// The game's own words for the status.
    std::string words;
    std::vector<Lost> lost;

    /// The state that runs, and the one that ended last.
    Name running;
    Name ended;
    Outcome ending = Outcome::Unknown;
    Tick endedAt = 0;
    /// The state that an `idle` or `queue` line has named as the one that matters.
    std::optional<Name> named;
    Name path;
    Name target;
    Tick enteredAt = 0;
    SmallVector<Level, 3> stack;
    std::vector<Visits> visits;
    std::vector<Taken> taken;
    std::shared_ptr<const std::vector<Queued>> queue;
    std::shared_ptr<const SearchNote> search;
    /// The last of the state that runs, and those with which each state last ended.
    std::shared_ptr<const FailureNote> failure;
    std::vector<std::shared_ptr<const FailureNote>> endings;

    /// The state that runs, or whose failure is the reason.
    Name state() const;
    /// The target of the queued work that has failed for this reason.
    Name buildingBehind(Name reason) const;
    bool alive() const { return present && spell.standing != Standing::Dead; }
    const Gauge* gauge(Name need) const;
    const FailureNote* endingOf(Name state) const;
};

struct ObjectRecord {
    /// The last `stock` line that changed one good.
    struct Change {
        Name good;
        Name by;
        Tick tick = 0;
        bool fell = false;
    };

    bool present = false;
    bool placed = false;
    Name type;
    Rect area;
    int radius = -1;
    int capacity = -1;
    Tick since = 0;
    std::vector<Count> stock;
    /// The latest comes last.
    std::vector<Change> changes;
};

/// Of one good, or with no name of all.
double countOf(const std::vector<Count>& counts, Name name);

/// What the lines so far have said, as one value whose copies share what they have in common.
class Moment {
public:
    static constexpr std::uint8_t dangerBit = 0x80;

    /// By the catalog's rosters.
    ChunkedTable<AgentRecord, 0> agents;
    ChunkedTable<ObjectRecord, 4> objects;
    /// A `Terrain`, and `dangerBit`. Row by row.
    ChunkedTable<std::uint8_t, 12> tiles;
    /// What all objects but resources hold.
    std::vector<Count> stored;
    /// The sum of the `output` lines.
    std::vector<Count> made;

    void layOut(const Header& header);
    void apply(const Line& line, Catalog& catalog);

    /// Null unless it is there now.
    const AgentRecord* agent(Name name, const Catalog& catalog) const;
    const ObjectRecord* object(Name name, const Catalog& catalog) const;
    /// The ticks that all agents together have lived.
    std::int64_t agentTicks(Tick now) const { return lived_ + alive_ * (now - livedTo_); }
    /// About how much memory this holds that `other` does not share.
    std::size_t bytesBeyond(const Moment& other) const;

private:
    void applyToObject(const Line& line, Catalog& catalog);
    void paint(const Line& line, const Header& header);

    std::int64_t alive_ = 0;
    std::int64_t lived_ = 0;
    Tick livedTo_ = 0;
};

/// The first level of the stack that a line enters.
std::size_t levelEntered(const AgentRecord& agent, const std::vector<NodeId>& nodes);

} // namespace reeve::recording
