#pragma once

#include "core/base/geometry.h"
#include "core/base/ids.h"
#include "core/run/event.h"

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace reeve::recording {

inline constexpr int formatVersion = 1;

using Name = Id<struct NameTag>;

/// Every name that a recording uses, numbered in the order first seen. The empty text is no name.
class Names {
public:
    Names() = default;
    Names(const Names& other);
    Names(Names&&) noexcept = default;
    Names& operator=(Names&&) noexcept = default;

    Name add(std::string_view text);
    Name find(std::string_view text) const;
    const std::string& operator[](Name name) const { return name ? texts_[name.index] : none_; }

private:
    std::deque<std::string> texts_;
    std::unordered_map<std::string_view, Name> numbers_;
    std::string none_;
};

enum class LineKind : std::uint8_t {
    Header,
    Tick,
    Start,
    Enter,
    Leave,
    Fail,
    End,
    Busy,
    Idle,
    Stuck,
    Accident,
    Death,
    Agent,
    Move,
    Carry,
    Need,
    Queue,
    Search,
    Object,
    Stock,
    Remove,
    Tile,
    Order,
    Rejected,
    Note,
    Output,
    Progress,
    Claim,
    Release,
    Unknown
};

struct Count {
    Name name;
    double value = 0;
};

struct Queued {
    Name state;
    Name target;
    Name priority;
    Name category;
    Name verdict;
    Name by;
    std::optional<Tick> since;
    std::optional<Tick> until;
    bool failed = false;
};

struct Refused {
    Name id;
    Name reason;
};

/// One checked line. docs/recording-format.md says which events have which keys.
struct Line {
    LineKind kind = LineKind::Unknown;
    Ending result = Ending::Unknown;
    Tick tick = 0;
    Name event;
    Name agent;
    Name object;
    Name state;
    Name path;
    Name target;
    Name reason;
    Name priority;
    Name category;
    Name type;
    Name need;
    Name good;
    Name team;
    Name was;
    Name by;
    Name command;
    Name group;
    std::optional<Name> schedule;
    std::optional<Name> current;
    std::optional<Pos> at;
    std::optional<Pos> to;
    std::optional<Pos> size;
    std::optional<Tick> since;
    std::optional<Tick> until;
    std::optional<int> edge;
    std::optional<int> order;
    std::optional<int> radius;
    std::optional<int> capacity;
    std::optional<bool> danger;
    std::optional<bool> lost;
    /// Whether it gives a `time` in place of a `tick`.
    bool inSeconds = false;
    char tile = 0;
    /// A `level` or `count`.
    double amount = 0;
    double rate = 0;
    double most = 100;
    std::string text;
    /// `goods`, `stock` or `refused`.
    std::optional<std::vector<Count>> counts;
    std::vector<Queued> entries;
    std::vector<Refused> candidates;
    std::vector<Pos> route;
    /// The keys that this event does not know, as `key: JSON, key: JSON`.
    std::string extras;
    std::vector<Name> unknownKeys;
};

/// Turns a game's coordinates into tiles, and its seconds into ticks.
struct Units {
    double originX = 0;
    double originY = 0;
    double tileSize = 1;
    /// If y points up, the height of the map in tiles; otherwise 0.
    int flipWithin = 0;
    double tickRate = 10;
};

/// The events that the format has, in the order of `LineKind`.
const std::vector<std::string>& eventNames();

class LineParser {
public:
    LineParser();
    ~LineParser();

    /// Returns what is wrong with the line, or nothing. Of a header it reads only the kind, the tick and unknown keys.
    std::string parse(std::string_view text, Names& names, const Units& units, Line& line);

private:
    struct Buffers;
    std::unique_ptr<Buffers> buffers_;
};

} // namespace reeve::recording
