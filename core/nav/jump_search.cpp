#include "core/nav/jump_search.h"

#include <cstdlib>
#include <utility>

namespace reeve::nav {
namespace {

struct Stop {
    int steps = 0;
    /// Whether the line goes on. If not, the next tile is a wall.
    bool goesOn = false;
};

/// Follows a row until a wall, a tile beside which a wall ends, or about `limit` steps.
template <int Step>
[[gnu::always_inline]] inline Stop followRow(BitGrid::View grid, int x, int y, int limit) {
    constexpr std::uint64_t ahead = ((std::uint64_t{1} << BitGrid::span) - 1) << (Step > 0 ? 1 : 63 - BitGrid::span);
    for (int steps = 0;; x += Step * BitGrid::span) {
        const auto read = [&](int row) { return Step > 0 ? grid.after(x, row) : grid.before(x, row); };
        const auto openings = [](std::uint64_t side) { return side & ~(Step > 0 ? side << 1 : side >> 1); };
        const std::uint64_t line = read(y);
        if (const std::uint64_t stops = (~line | openings(read(y - 1)) | openings(read(y + 1))) & ahead; stops != 0) {
            const int first = Step > 0 ? std::countr_zero(stops) : std::countl_zero(stops);
            const bool open = ((line >> (Step > 0 ? first : 63 - first)) & 1) != 0;
            return {steps + first - static_cast<int>(!open), open};
        }
        steps += BitGrid::span;
        if (steps >= limit)
            return {steps, true};
    }
}

/// The steps along one of the goal's rows to the first tile of the goal, or 0 if there is none ahead.
int stepsToGoal(Rect area, Place::Reach reach, int x, int y, int step) {
    const int grown = y >= area.min.y && y <= area.max.y && reach != Place::Reach::On ? 1 : 0;
    const int first = (step > 0 ? area.min.x - x : x - area.max.x) - grown;
    const int last = (step > 0 ? area.max.x - x : x - area.min.x) + grown;
    return first > 0 ? first : std::max(last, 0);
}

constexpr Rect transposed(Rect area) {
    return {{area.min.y, area.min.x}, {area.max.y, area.max.x}};
}

/// A bucket is about a step wide.
constexpr int bucketBits = 19;

/// A search begins with few slots, which stay in the processor's cache wherever on the map it is.
constexpr int fewSlotBits = 4;
constexpr std::uint32_t nodesForFewSlots = 96;

} // namespace

inline JumpSearch::Index& JumpSearch::slotFor(int x, int y) {
    const int mask = (1 << slotBits_) - 1;
    return slots_[static_cast<std::size_t>((y >> 1 & mask) << slotBits_ | (x >> 1 & mask))];
}

/// A node that lies beyond the ring waits at its far end, and is put back from there.
inline void JumpSearch::push(Index node) {
    const auto bucket =
        static_cast<std::size_t>(std::min(nodes_[node].total >> bucketBits, bucket_ + Cost{bucketCount} - 64)) %
        bucketCount;
    nodes_[node].nextInBucket = buckets_[bucket];
    buckets_[bucket] = node;
    filled_[bucket / 64] |= std::uint64_t{1} << (bucket % 64);
}

/// A node taken too early from its unsorted bucket is found again, and the last bucket is finished.
inline JumpSearch::Index JumpSearch::pop() {
    while (bucket_ <= best_.cost >> bucketBits) {
        const std::size_t bucket = static_cast<std::size_t>(bucket_) % bucketCount;
        if (const Index node = buckets_[bucket]; node != 0) {
            buckets_[bucket] = nodes_[node].nextInBucket;
            if (nodes_[node].total > best_.cost)
                continue;
            if (nodes_[node].total >> bucketBits == bucket_)
                return node;
            push(node);
            continue;
        }
        filled_[bucket / 64] &= ~(std::uint64_t{1} << (bucket % 64));
        const std::uint64_t ahead = filled_[bucket / 64] >> (bucket % 64);
        bucket_ += ahead != 0 ? std::countr_zero(ahead) : 64 - static_cast<int>(bucket % 64);
    }
    return 0;
}

/// Compares two equally short ways to a tile, from there backwards.
bool JumpSearch::comesBefore(Pos at, Index parent, Index other) const {
    const auto lastLeg = [&](Index& node) {
        if (nodes_[node].at == at)
            node = nodes_[node].parent;
        const int dx = at.x - nodes_[node].at.x;
        const int dy = at.y - nodes_[node].at.y;
        const int straight = std::abs(dx) - std::abs(dy);
        return std::pair(Pos(straight >= 0 ? sign(dx) : 0, straight <= 0 ? sign(dy) : 0),
                         std::abs(straight == 0 ? dx : straight));
    };
    while (parent != other) {
        const auto [step, steps] = lastLeg(parent);
        const auto [its, itsSteps] = lastLeg(other);
        if (step != its)
            return rankOfStep(step.x, step.y) < rankOfStep(its.x, its.y);
        const int shared = std::min(steps, itsSteps);
        at = at + Pos(-step.x * shared, -step.y * shared);
    }
    return false;
}

void JumpSearch::arrive(Pos at, Cost cost) {
    if (cost < best_.cost ||
        (cost == best_.cost && (best_.parent == 0 || (at == best_.at ? comesBefore(at, from_, best_.parent)
                                                                     : endsBefore(at, best_.at, goal_)))))
        best_ = {.cost = cost, .at = at, .parent = from_};
}

void JumpSearch::offer(int x, int y, Cost cost) {
    const Pos at(x, y);
    Index& slot = slotFor(x, y);
    for (Index known = slot; known != 0; known = nodes_[known].nextInSlot) {
        if (nodes_[known].at != at)
            continue;
        if (nodes_[known].cost < cost || (nodes_[known].cost == cost && !comesBefore(at, from_, nodes_[known].parent)))
            return;
        nodes_[known].total = infiniteCost;
        break;
    }
    const auto node = static_cast<Index>(nodes_.size());
    nodes_.emplace_back() = {cost, cost + estimate_(x, y), at, from_, slot};
    slot = node;
    push(node);
    if (node == nodesForFewSlots)
        useAllSlots();
}

void JumpSearch::clearSlots() {
    for (const Node& node : nodes_)
        slotFor(node.at.x, node.at.y) = 0;
}

void JumpSearch::useAllSlots() {
    clearSlots();
    slotBits_ = mostSlotBits_;
    slots_.resize(std::size_t{1} << (2 * slotBits_));
    for (Index node = 1; node < nodes_.size(); ++node)
        nodes_[node].nextInSlot = std::exchange(slotFor(nodes_[node].at.x, nodes_[node].at.y), node);
}

/// Deals with a scan that may have crossed the goal or found a corner. Most do neither.
template <bool Vertical, int Step>
void JumpSearch::endLine(int x, int y, Cost cost, int steps, bool goesOn) {
    const auto tile = [&](int ahead) { return Vertical ? Pos(x, y + Step * ahead) : Pos(x + Step * ahead, y); };
    if (Vertical ? goalColumns_.contains(x) : goalRows_.contains(y)) {
        const int toGoal = Vertical ? stepsToGoal(transposed(goal_.area), goal_.reach, y, x, Step)
                                    : stepsToGoal(goal_.area, goal_.reach, x, y, Step);
        if (toGoal > 0 && toGoal <= steps)
            return arrive(tile(toGoal), cost + toGoal * straightCost);
    }
    if (goesOn)
        offer(tile(steps).x, tile(steps).y, cost + steps * straightCost);
}

template <bool Vertical, int Step>
inline void JumpSearch::scanLine(int x, int y, Cost cost) {
    const Stop stop = Vertical ? followRow<Step>(columns_, y, x, scanLimit_) : followRow<Step>(rows_, x, y, scanLimit_);
    if (stop.goesOn || (Vertical ? goalColumns_.contains(x) : goalRows_.contains(y)))
        endLine<Vertical, Step>(x, y, cost, stop.steps, stop.goesOn);
}

template <int Dx, int Dy>
void JumpSearch::scanDiagonal(int x, int y, Cost cost) {
    const BitGrid::View rows = rows_;
    const BitGrid::View columns = columns_;
    if (!rows.test(x + Dx, y) || !rows.test(x, y + Dy))
        return;
    for (int step = 1; rows.test(x + Dx, y + Dy); ++step) {
        x += Dx;
        y += Dy;
        cost += diagonalCost;
        const bool goalRow = goalRows_.contains(y);
        const bool goalColumn = goalColumns_.contains(x);
        if (goalRow && goalColumn && goal_.contains({x, y}))
            return arrive({x, y}, cost);
        // A diagonal that leads away from the goal is put aside, and most are never taken up again.
        if (step % 4 == 0 && cost + estimate_(x, y) > std::min(total_ + total_ / 12, best_.cost)) {
            offer(x, y, cost);
            return;
        }
        const Stop row = followRow<Dx>(rows, x, y, scanLimit_);
        const Stop column = followRow<Dy>(columns, y, x, scanLimit_);
        if (row.goesOn || goalRow)
            endLine<false, Dx>(x, y, cost, row.steps, row.goesOn);
        if (column.goesOn || goalColumn)
            endLine<true, Dy>(x, y, cost, column.steps, column.goesOn);
        if (row.steps == 0 || column.steps == 0)
            return;
    }
}

/// Goes on ahead, and round each wall that has just ended.
template <bool Vertical, int Step>
inline void JumpSearch::expandStraight(const Node& node) {
    const int x = node.at.x;
    const int y = node.at.y;
    const auto turn = [&]<int Side>() {
        constexpr int dx = Vertical ? Side : Step;
        constexpr int dy = Vertical ? Step : Side;
        if (Vertical ? rows_.test(x + Side, y - Step) || !rows_.test(x + Side, y)
                     : rows_.test(x - Step, y + Side) || !rows_.test(x, y + Side))
            return;
        scanLine<!Vertical, Side>(x, y, node.cost);
        scanDiagonal<dx, dy>(x, y, node.cost);
    };
    scanLine<Vertical, Step>(x, y, node.cost);
    turn.template operator()<-1>();
    turn.template operator()<1>();
}

void JumpSearch::expand(const Node& node) {
    const int x = node.at.x;
    const int y = node.at.y;
    const int dx = node.parent == 0 ? 0 : x - nodes_[node.parent].at.x;
    const int dy = node.parent == 0 ? 0 : y - nodes_[node.parent].at.y;
    if (std::abs(dx) > std::abs(dy))
        return dx > 0 ? expandStraight<false, 1>(node) : expandStraight<false, -1>(node);
    if (std::abs(dy) > std::abs(dx))
        return dy > 0 ? expandStraight<true, 1>(node) : expandStraight<true, -1>(node);
    // A start goes every way, and a diagonal that was put aside goes on.
    if (dx >= 0)
        scanLine<false, 1>(x, y, node.cost);
    if (dx <= 0)
        scanLine<false, -1>(x, y, node.cost);
    if (dy >= 0)
        scanLine<true, 1>(x, y, node.cost);
    if (dy <= 0)
        scanLine<true, -1>(x, y, node.cost);
    if (dx >= 0 && dy >= 0)
        scanDiagonal<1, 1>(x, y, node.cost);
    if (dx >= 0 && dy <= 0)
        scanDiagonal<1, -1>(x, y, node.cost);
    if (dx <= 0 && dy >= 0)
        scanDiagonal<-1, 1>(x, y, node.cost);
    if (dx <= 0 && dy <= 0)
        scanDiagonal<-1, -1>(x, y, node.cost);
}

Walk JumpSearch::trace() const {
    SmallVector<Pos, 64> trail{best_.at};
    for (Index node = best_.parent; node != 0; node = nodes_[node].parent) {
        const Pos from = nodes_[node].at;
        const int dx = trail.back().x - from.x;
        const int dy = trail.back().y - from.y;
        const int diagonal = std::min(std::abs(dx), std::abs(dy));
        if (diagonal > 0 && std::abs(dx) != std::abs(dy))
            trail.push_back(from + Pos(sign(dx) * diagonal, sign(dy) * diagonal));
        trail.push_back(from);
    }
    return Walk::backAlong(best_.cost, spanOf(trail));
}

void JumpSearch::begin(const OpenTiles& open, const Query& query) {
    const Place goal = query.goals.front();
    if (slots_.empty()) {
        const auto tiles = static_cast<unsigned>(open.width * open.height - 1);
        mostSlotBits_ = std::clamp(static_cast<int>(std::bit_width(tiles)) / 2 - 1, fewSlotBits, 9);
        slots_.resize(std::size_t{1} << (2 * fewSlotBits));
    }
    clearSlots();
    slotBits_ = fewSlotBits;
    nodes_.resize(1);
    for (std::size_t word = 0; word < filled_.size(); ++word)
        for (; filled_[word] != 0; filled_[word] &= filled_[word] - 1)
            buckets_[word * 64 + static_cast<std::size_t>(std::countr_zero(filled_[word]))] = 0;
    rows_ = open.rows.view();
    columns_ = open.columns.view();
    const Rect band = goal.area.grown(goal.reach == Place::Reach::On ? 0 : 1);
    goalRows_ = {band.min.y, static_cast<unsigned>(band.height())};
    goalColumns_ = {band.min.x, static_cast<unsigned>(band.width())};
    goal_ = goal;
    estimate_ = Estimate(goal);
    best_ = {.cost = std::min(query.limit, infiniteCost - 1)};
    from_ = 0;
}

std::optional<Walk> JumpSearch::find(const OpenTiles& open, const Query& query) {
    begin(open, query);
    bucket_ = infiniteCost;
    for (const Pos start : query.starts)
        bucket_ = std::min(bucket_, estimate_(start.x, start.y) >> bucketBits);
    for (const Pos start : query.starts)
        offer(start.x, start.y, 0);
    while ((from_ = pop()) != 0) {
        const Node node = nodes_[from_];
        total_ = node.total;
        scanLimit_ = static_cast<int>(4 * total_ / straightCost);
        expand(node);
    }
    return best_.parent != 0 ? std::optional(trace()) : std::nullopt;
}

} // namespace reeve::nav
