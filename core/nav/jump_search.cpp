#include "core/nav/jump_search.h"

#include <cstdlib>

namespace reeve::nav {
namespace {

struct Stop {
    int steps = 0;
    /// Otherwise the line ends in a wall just beyond.
    bool goesOn = false;
};

/// Follows a row until a wall, a tile beside which a wall ends, or about `limit` steps.
template <int Step>
inline Stop followRow(const BitGrid& grid, int x, int y, int limit) {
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

/// The steps along a row to the first tile of the goal, or 0 if there is none ahead.
int stepsToGoal(Rect area, Place::Reach reach, int x, int y, int step) {
    const int grown = y >= area.min.y && y <= area.max.y && reach != Place::Reach::On ? 1 : 0;
    if (reach == Place::Reach::On && (y < area.min.y || y > area.max.y))
        return 0;
    const int near = (step > 0 ? area.min.x - x : x - area.max.x) - grown;
    const int far = (step > 0 ? area.max.x - x : x - area.min.x) + grown;
    return near > 0 ? near : std::max(far, 0);
}

constexpr Rect transposed(Rect area) {
    return {{area.min.y, area.min.x}, {area.max.y, area.max.x}};
}

constexpr std::uint32_t firstTableSize = 256;

} // namespace

inline JumpSearch::Slot& JumpSearch::slotFor(Pos at) {
    auto index = static_cast<std::uint32_t>((std::bit_cast<std::uint32_t>(at) * 0x9e37'79b9'7f4a'7c15ULL) >> 36);
    for (;; ++index) {
        Slot& slot = table_[index & mask_];
        if (slot.search != search_ || slot.node.at == at)
            return slot;
    }
}

/// A short search keeps to the front of the table, which stays in the processor's cache.
void JumpSearch::growTable() {
    std::vector<Node> nodes;
    nodes.reserve(nodeCount_);
    for (std::uint32_t i = 0; i <= mask_; ++i)
        if (table_[i].search == search_)
            nodes.push_back(table_[i].node);
    ++search_;
    mask_ = mask_ * 4 + 3;
    if (table_.size() <= mask_)
        table_.resize(mask_ + std::size_t{1});
    for (const Node& node : nodes)
        slotFor(node.at) = {node, search_};
}

inline void JumpSearch::push(Entry entry) {
    if (entry.total == total_) {
        ready_.push_back(entry);
        return;
    }
    std::size_t hole = heap_.size();
    heap_.push_back(entry);
    for (; hole > 0 && heap_[(hole - 1) / 2].total >= entry.total; hole = (hole - 1) / 2)
        heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = entry;
}

/// The heap is our own, since the order in which the standard one gives up ties differs between libraries.
inline JumpSearch::Entry JumpSearch::pop() {
    if (!ready_.empty()) {
        const Entry entry = ready_.back();
        ready_.pop_back();
        return entry;
    }
    const Entry first = heap_.front();
    const Entry last = heap_.back();
    const std::size_t size = heap_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; hole = child, child = 2 * child + 1) {
        child += static_cast<std::size_t>(heap_[child + 1].total < heap_[child].total);
        if (heap_[child].total >= last.total)
            break;
        heap_[hole] = heap_[child];
    }
    heap_[hole] = last;
    heap_.pop_back();
    return first;
}

void JumpSearch::offer(int x, int y, Cost cost) {
    const Pos at(x, y);
    Slot& slot = slotFor(at);
    const bool known = slot.search == search_;
    if (known && slot.node.cost <= cost)
        return;
    const Cost total = cost + estimate_(x, y);
    if (total >= best_.cost)
        return;
    slot = {{cost, at, from_}, search_};
    push({total, at, static_cast<std::uint32_t>(cost)});
    if (!known && ++nodeCount_ > mask_ / 4)
        growTable();
}

template <bool Vertical, int Step>
inline void JumpSearch::scanLine(int x, int y, Cost cost) {
    const int along = Vertical ? y : x;
    const int across = Vertical ? x : y;
    // A short walk on a vast plain should not look to the horizon.
    const int limit = static_cast<int>(total_ >> 17);
    const Stop stop = followRow<Step>(Vertical ? open_->columns : open_->rows, along, across, limit);
    const auto tile = [&](int steps) { return Vertical ? Pos(x, y + Step * steps) : Pos(x + Step * steps, y); };
    const Rect area = Vertical ? transposed(goal_.area) : goal_.area;
    if (static_cast<unsigned>(across - area.min.y + 1) <= static_cast<unsigned>(area.height() + 1)) {
        if (const int steps = stepsToGoal(area, goal_.reach, along, across, Step); steps > 0 && steps <= stop.steps) {
            if (cost + steps * straightCost < best_.cost)
                best_ = {cost + steps * straightCost, tile(steps), from_};
            return;
        }
    }
    if (stop.goesOn)
        offer(tile(stop.steps).x, tile(stop.steps).y, cost + stop.steps * straightCost);
}

template <int Dx, int Dy>
void JumpSearch::scanDiagonal(int x, int y, Cost cost) {
    // A diagonal that leads away from the goal is put aside, and most are never taken up again.
    const Cost patience = total_ + total_ / 16;
    while (open_->canStep(x, y, Dx, Dy)) {
        x += Dx;
        y += Dy;
        cost += diagonalCost;
        const Cost rest = estimate_(x, y);
        if (cost + rest >= best_.cost)
            return;
        if (rest == 0 && goal_.contains({x, y})) {
            best_ = {cost, {x, y}, from_};
            return;
        }
        if (cost + rest > patience) {
            offer(x, y, cost);
            return;
        }
        scanLine<false, Dx>(x, y, cost);
        scanLine<true, Dy>(x, y, cost);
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
        if (Vertical ? open_->rows.test(x + Side, y - Step) : open_->rows.test(x - Step, y + Side))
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
    const int dx = x - node.parent.x;
    const int dy = y - node.parent.y;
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

Walk JumpSearch::trace() {
    Walk walk{best_.cost, {best_.at}};
    for (Node node = best_; node.parent != node.at; node = slotFor(node.parent).node) {
        const int dx = node.at.x - node.parent.x;
        const int dy = node.at.y - node.parent.y;
        const int diagonal = std::min(std::abs(dx), std::abs(dy));
        if (diagonal > 0 && std::abs(dx) != std::abs(dy))
            walk.trail.push_back(node.parent + Pos(sign(dx) * diagonal, sign(dy) * diagonal));
        walk.trail.push_back(node.parent);
    }
    return walk;
}

Walk JumpSearch::find(const OpenTiles& open, std::span<const Pos> starts, Place goal) {
    if (table_.empty() || search_ > std::numeric_limits<std::uint32_t>::max() / 2) {
        table_.assign(firstTableSize, {});
        search_ = 0;
    }
    ++search_;
    mask_ = firstTableSize - 1;
    nodeCount_ = 0;
    heap_.clear();
    ready_.clear();
    open_ = &open;
    goal_ = goal;
    estimate_ = Estimate(goal);
    best_.cost = endless;
    total_ = -1;
    for (const Pos start : starts) {
        from_ = start;
        offer(start.x, start.y, 0);
    }
    while (!ready_.empty() || !heap_.empty()) {
        const Entry entry = pop();
        if (entry.total >= best_.cost)
            break;
        const Node node = slotFor(entry.at).node;
        if (static_cast<std::uint32_t>(node.cost) != entry.stamp)
            continue;
        from_ = node.at;
        total_ = entry.total;
        expand(node);
    }
    return trace();
}

} // namespace reeve::nav
