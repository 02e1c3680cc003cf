#pragma once

#include "core/base/compact_vector.h"
#include "core/base/function_ref.h"
#include "core/base/ref.h"
#include "core/base/tables.h"
#include "core/scenario/goods.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"

#include <algorithm>

namespace reeve {

class Hasher;

/// Who last changed a value, and when. Causes follow stamps; the hash leaves them out.
struct Stamp {
    enum class By : std::uint8_t {
        Setup,
        /// `index` is the order's.
        Order,
        /// `index` is the agent's.
        Agent,
        /// An unattended recipe; `index` is the object's.
        Recipe,
        /// The brain; `index` is into `BrainState::orders`.
        Planner,
        /// Goods went bad; `index` is the object's.
        Spoilage
    };

    Tick tick = 0;
    std::uint32_t index = 0;
    By by = By::Setup;

    bool operator==(const Stamp&) const = default;
};

struct Tile {
    /// The object on it, even if only a stump is left. Objects of a type that never blocks are not recorded.
    ObjectId object;
    /// 0 if nothing threatens the tile, otherwise 1 more than the worst harm an hour.
    std::uint16_t threat = 0;
    Terrain terrain = Terrain::Floor;
    bool airless : 1 = false;
    /// Whether its terrain or its object stops walking.
    bool blocked : 1 = false;

    bool dangerous() const { return airless || threat > 0; }
};

/// An agent's hold on an object: a seat among its users, some of its stock, or both.
struct Claim {
    AgentId agent;
    /// The agent's variable that holds the claim.
    std::uint16_t variable = 0;
    bool seat = false;
    GoodCount reserved;
    Tick since = 0;
};

inline constexpr std::uint32_t noIndex = ~std::uint32_t{0};

struct Object {
    struct Emptying {
        GoodId good;
        Stamp stamp;
    };

    /// The mean age of its stock of a good that spoils.
    struct Age {
        GoodId good;
        bool grows = true;
        /// The age at the tick `since`.
        Tick age = 0;
        Tick since = 0;

        Tick at(Tick tick) const { return age + (grows ? tick - since : 0); }
    };

    TypeId type;
    bool removed = false;
    /// Whether it comes from a glyph of the map, so that painting its tile replaces it.
    bool fromGlyph = false;
    Rect area;
    /// The most units that it holds. Negative for no limit.
    std::int32_t capacity = -1;
    /// These four belong to `Coasting`, and are as here in a state that it has no part in. From this tick on the stock
    /// lacks an update, of at most `promised` units.
    Tick behindFrom = never;
    std::int32_t promised = 0;
    std::uint32_t watcher = noIndex;
    /// Whether any change of its stock matters to a watcher, and not only that a good runs out.
    bool hasFussyWatcher = false;
    Goods stock;
    CompactVector<Claim> claims;
    /// The last change of its stock.
    Stamp stocked;
    /// The reach of its job or danger. Negative for none.
    std::int32_t radius = -1;
    /// For each good, the last time that it ran out, or fell short of what the recipe needs.
    CompactVector<Emptying> emptied;
    /// The tick at which its unattended recipe finishes.
    Tick readyAt = never;
    /// An index into `World::names`, or none if it is named like `tree@3,4`.
    std::uint32_t name = noIndex;
    /// An index into `World::routes`, or none.
    std::uint32_t route = noIndex;
    /// An index into `World::stores`, or none if it has its type's rules.
    std::uint32_t store = noIndex;
    AgentId owner;
    /// When somebody last left its job, having worked at it.
    Tick workedAt = 0;
    /// Which of its unattended recipes is under way.
    std::uint8_t making = 0;
    bool locked = false;
    /// Whether it was removed by turning into a tile.
    bool finished = false;
    /// Those who are running its job, if that is a kind of work.
    CompactVector<AgentId> crew;
    CompactVector<Age> ages;

    bool hasReservations() const {
        return std::ranges::any_of(claims, [](const Claim& claim) { return claim.reserved.count > 0; });
    }
    /// How much more it can hold.
    std::int64_t room() const {
        return std::max<std::int64_t>(0, (capacity < 0 ? limits::stock : capacity) - stock.total());
    }
};

/// A level that changes at a constant rate from the tick `since`, so that it needs no update each tick.
struct Gauge {
    Level level = 0;
    Level rate = 0;
    Tick since = 0;

    Level at(Tick tick, Level most = fullNeed) const {
        return static_cast<Level>(std::clamp<std::int64_t>(level + std::int64_t{rate} * (tick - since), 0, most));
    }
    /// The first tick at which it is at `goal` or past it, moving as it does. `never` if it stands still.
    Tick reaches(std::int64_t goal) const;
};

struct Body {
    TypeId type;
    bool removed = false;
    bool dead = false;
    Pos at;
    /// The step under way: it ends on `next` at `stepEnds`. `next` is `at` while the agent stands.
    Pos next;
    Tick stepBegan = 0;
    Tick stepEnds = 0;
    /// While it coasts, the tick of its first step or unit that has not been played.
    Tick behindFrom = never;
    GoodCount load;
    std::uint32_t name = noIndex;
    Gauge health;
    /// The last blow or order that changed its health.
    Stamp hurt;
    /// Its needs, in the order of its type's `needs`.
    CompactVector<Gauge> needs;
    /// What it has drunk and not yet returned.
    CompactVector<GoodCount> retained;
    /// One unit that it carries beside its load.
    GoodId tool;
    /// When its load and its tool were new, for goods that spoil.
    Tick loadMadeAt = 0;
    Tick toolMadeAt = 0;
    CompactVector<std::int32_t> skills;

    bool alive() const { return !removed && !dead; }
};

/// One entry of the journal: a change to something that seldom changes, with its value before. Entries are in order of
/// time.
struct Change {
    enum class What : std::uint8_t {
        /// `subject` is a tile; `before` and `after` are `Terrain`s.
        Terrain,
        /// `subject` is a tile; 1 is airless.
        Air,
        /// Of an object or agent. `after` is its type.
        Placed,
        /// `before` is its type. An object held `after` units of the good `detail`, and perhaps others.
        Removed,
        /// `before` and `after` are the bits of tile `Ref`s.
        Moved,
        /// `before` and `after` are types.
        Transformed,
        /// A resource became a stump (`after` is 0) or grew back (1).
        Blocks,
        Radius,
        Capacity,
        /// An order set the stock of the good `detail`.
        Stock,
        /// `before` and `after` are the indices of schedules, or -1.
        Schedule,
        /// An order set the need `detail`; `before` and `after` are levels.
        Need,
        /// The need `detail` became low.
        Low,
        /// An order set the skill `detail`, or the priority of the kind of work `detail`.
        Skill,
        Work,
        /// `before` and `after` are the indices of agents, or -1.
        Owner,
        /// 1 is locked.
        Lock,
        /// `before` and `after` are as `Object::store`.
        Store,
        Death
    };

    Stamp stamp;
    What what = What::Terrain;
    std::uint16_t detail = 0;
    Ref subject;
    std::int32_t before = 0;
    std::int32_t after = 0;
};

/// How much of a good rules and orders have made and used up. What the run starts with counts as made.
struct Account {
    std::int64_t made = 0;
    std::int64_t used = 0;
};

/// Brings up to date a body or an object whose changes were put off.
class CatchUp {
public:
    virtual void catchUp(AgentId agent) = 0;
    virtual void catchUp(ObjectId id) = 0;

protected:
    ~CatchUp() = default;
};

/// Everything physical, as one copyable value. Change it through `SimEditor`, which keeps caches and stamps in step.
struct World {
    Tick now = 0;
    int width = 0;
    int height = 0;
    /// The map, row by row.
    ChunkedTable<Tile, 10> tiles;
    ChunkedTable<Object, 4> objects;
    /// The agents, in file order, then in the order placed.
    std::vector<Body> bodies;
    ChunkedTable<std::string, 6> names;
    ChunkedTable<std::vector<Pos>, 4> routes;
    ChunkedTable<StoreRules, 4> stores;
    /// The objects that are locked, and each owner with what it owns. Both are sorted.
    std::vector<ObjectId> locks;
    std::vector<std::pair<AgentId, ObjectId>> belongings;
    /// No goods spoil before this tick.
    Tick spoilsAt = never;
    ChunkedTable<Change, 6> journal;
    /// One account for each good.
    std::vector<Account> ledger;
    /// The number of times that a tile was closed. A walker checks its route again when this changes.
    std::uint32_t closings = 0;
    /// The kinds of change since blocked entries were last checked; see news.h.
    std::uint64_t news = 0;
    /// The tiles that have opened since then, up to `news::mostOpenings`.
    std::vector<Pos> openings;
    /// The tick of the last such check that found a change.
    Tick newsHeardAt = 0;
    /// Used only in a simulation's own world, as nothing is behind in a copy. Read bodies and objects by their ids,
    /// which calls it.
    CatchUp* coasting = nullptr;

    Rect bounds() const { return Rect::sized({0, 0}, width, height); }
    std::size_t indexOf(Pos at) const { return static_cast<std::size_t>(at.y) * width + at.x; }
    const Tile& operator[](Pos at) const { return tiles[indexOf(at)]; }
    [[gnu::always_inline]] const Object& operator[](ObjectId id) const {
        const Object& object = objects[id.index];
        if (object.behindFrom <= now) [[unlikely]]
            coasting->catchUp(id);
        return object;
    }
    [[gnu::always_inline]] const Body& operator[](AgentId id) const {
        const Body& body = bodies[id.index];
        if (body.behindFrom <= now) [[unlikely]]
            coasting->catchUp(id);
        return body;
    }

    void noteOpening(Pos at);

    /// False for nothing, for what was removed, and for the dead.
    bool exists(Ref ref) const;
    Rect areaOf(Ref ref) const;
    /// Nothing for a tile.
    TypeId typeOf(Ref ref) const;
    /// Its id, or `(x, y)` for a tile.
    std::string nameOf(Ref ref, const Rules& rules) const;
    /// The level now. Nothing if the agent has no such need. Takes `healthGauge` too.
    std::optional<Level> levelOf(AgentId agent, NeedId need, const Rules& rules) const;
    const Gauge* gaugeOf(AgentId agent, NeedId need, const Rules& rules) const;

    /// Whether no wall or door lies between two tiles. The same in both directions.
    bool inSight(Pos from, Pos to) const;
    /// The tiles joined to this one by edges, up to walls and doors. None from a wall or a door.
    std::vector<Pos> roomAround(Pos at) const;

    /// Whether the tile is a door or part of a corridor: it is in no open square of two by two.
    bool isNarrow(Pos at) const;

    void hash(Hasher& hasher) const;
};

inline bool World::exists(Ref ref) const {
    if (const ObjectId object = ref.object())
        return !(*this)[object].removed;
    return ref.agent() ? (*this)[ref.agent()].alive() : ref.isTile();
}

inline Rect World::areaOf(Ref ref) const {
    if (const ObjectId object = ref.object())
        return (*this)[object].area;
    return Rect::at(ref.agent() ? (*this)[ref.agent()].at : ref.tile());
}

/// The journal's last entry of this kind about a subject that `accept` takes.
const Change* lastChange(const World& world, Change::What what, Ref subject, FunctionRef<bool(const Change&)> accept);
const Change* lastChange(const World& world, Change::What what, Ref subject);

} // namespace reeve
