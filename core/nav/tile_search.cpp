#include "core/nav/tile_search.h"

#include <algorithm>
#include <functional>

namespace reeve::nav {
namespace {

// A direction is the number of a tile in `BitGrid::around`. A start has that of the centre.
constexpr unsigned centre = 4;
constexpr std::array<int, 9> stepX = {-1, 0, 1, -1, 0, 1, -1, 0, 1};
constexpr std::array<int, 9> stepY = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
constexpr std::array<Cost, 9> stepCost = {diagonalCost, straightCost, diagonalCost, straightCost, 0,
                                          straightCost, diagonalCost, straightCost, diagonalCost};

constexpr int directionBits = 4;
constexpr std::uint64_t directionMask = (1U << directionBits) - 1;
/// Room for a walk over every tile of the largest map.
constexpr std::uint64_t searchUnit = std::uint64_t{1} << (45 + directionBits);
constexpr std::uint64_t unreached = ~std::uint64_t{0};

constexpr std::uint32_t pageCells = 256;
constexpr std::uint32_t noPage = ~std::uint32_t{0};
constexpr std::size_t cellsKept = std::size_t{4} << 20;

constexpr bool canStep(unsigned around, int x, int y, int toX, int toY) {
    const auto open = [&](int column, int row) { return ((around >> (row * 3 + column + 4)) & 1) != 0; };
    return toX - x <= 1 && x - toX <= 1 && toY - y <= 1 && y - toY <= 1 && open(toX, toY) && open(x, toY) &&
           open(toX, y);
}

/// The steps worth trying, by the last step and the open tiles around. A tile that the one before could step to is
/// nearer that way on any ground.
const std::array<std::array<std::uint16_t, 512>, 9>& worthTrying() {
    static const auto table = [] {
        std::array<std::array<std::uint16_t, 512>, 9> steps{};
        for (unsigned last = 0; last < 9; ++last)
            for (unsigned around = 0; around < 512; ++around)
                for (unsigned next = 0; next < 9; ++next)
                    if (next != centre && canStep(around, 0, 0, stepX[next], stepY[next]) &&
                        (last == centre || !canStep(around, -stepX[last], -stepY[last], stepX[next], stepY[next])))
                        steps[last][around] |= static_cast<std::uint16_t>(1U << next);
        return steps;
    }();
    return table;
}

} // namespace

void TileSearch::begin(const OpenTiles& open) {
    if (firstCellOf_.empty()) {
        pagesAcross_ = static_cast<std::uint32_t>(open.width + 15) / 16;
        firstCellOf_.assign(pagesAcross_ * static_cast<std::size_t>((open.height + 15) / 16), noPage);
    }
    for (const std::uint32_t page : usedPages_)
        firstCellOf_[page] = noPage;
    usedPages_.clear();
    if (base_ == 0 || cells_.size() > cellsKept) {
        cells_ = std::vector<Cell>();
        base_ = unreached - searchUnit + 1;
    }
    base_ -= searchUnit;
}

std::uint32_t TileSearch::addPage(std::uint32_t page) {
    const auto first = static_cast<std::uint32_t>(usedPages_.size()) * pageCells;
    usedPages_.push_back(page);
    if (cells_.size() == first)
        cells_.resize(first + pageCells, unreached);
    return firstCellOf_[page] = first;
}

inline std::uint32_t TileSearch::cellAt(int x, int y) {
    const std::uint32_t page = static_cast<std::uint32_t>(y >> 4) * pagesAcross_ + static_cast<std::uint32_t>(x >> 4);
    std::uint32_t first = firstCellOf_[page];
    if (first == noPage) [[unlikely]]
        first = addPage(page);
    return first + static_cast<std::uint32_t>((y & 15) << 4 | (x & 15));
}

TileSearch::Entry TileSearch::startAt(Pos at) {
    const std::uint32_t cell = cellAt(at.x, at.y);
    cells_[cell] = base_ | centre;
    return {cells_[cell], at, cell};
}

inline Cost TileSearch::costOf(Cell value) const {
    return static_cast<Cost>((value - base_) >> directionBits);
}

template <class Reached>
inline void TileSearch::expand(const OpenTiles& open, const BitGrid& rough, const Entry& entry,
                               const Reached& reached) {
    const unsigned roughAround = rough.allocated() ? rough.around(entry.at.x, entry.at.y) : 0;
    unsigned steps = worthTrying()[entry.value & directionMask][open.rows.around(entry.at.x, entry.at.y)];
    for (; steps != 0; steps &= steps - 1) {
        const auto step = static_cast<unsigned>(std::countr_zero(steps));
        const int x = entry.at.x + stepX[step];
        const int y = entry.at.y + stepY[step];
        const Cell value = (entry.value & ~directionMask) +
                           (static_cast<Cell>(stepCost[step]) << (directionBits + ((roughAround >> step) & 1)));
        const std::uint32_t cell = cellAt(x, y);
        if ((value | directionMask) < cells_[cell]) {
            cells_[cell] = value | step;
            reached(Entry{value | step, {x, y}, cell});
        }
    }
}

Walk TileSearch::trace(Entry end) {
    Walk walk{costOf(end.value), {}};
    Pos at = end.at;
    for (Cell last = directionMask; last != centre;) {
        const Cell step = cells_[cellAt(at.x, at.y)] & directionMask;
        if (step != last)
            walk.trail.push_back(at);
        at = at + Pos(-stepX[step], -stepY[step]);
        last = step;
    }
    return walk;
}

Walk TileSearch::find(const OpenTiles& open, const BitGrid& rough, std::span<const Pos> starts, Place goal) {
    constexpr int widthBits = 13;
    static_assert((3 * diagonalCost >> widthBits) + 1 < Cost{bucketCount}, "a step must not go round the ring");
    begin(open);
    const Estimate estimate(goal);
    const auto bucketOf = [&](const Entry& entry) {
        return (costOf(entry.value) + estimate(entry.at.x, entry.at.y)) >> widthBits;
    };
    // Starts may lie further apart than the ring is long, so each joins when its turn comes.
    SmallVector<std::pair<Cost, Pos>, 16> later;
    for (const Pos start : starts)
        later.emplace_back(bucketOf(startAt(start)), start);
    std::sort(later.begin(), later.end(), std::greater<>());

    Entry best;
    Cost bestCost = endless;
    Cost current = later.back().first;
    Cost last = current;
    const auto reached = [&](const Entry& entry) {
        const Cost rest = estimate(entry.at.x, entry.at.y);
        const Cost total = costOf(entry.value) + rest;
        if (total >= bestCost)
            return;
        if (rest == 0 && goal.contains(entry.at)) {
            best = entry;
            bestCost = total;
            return;
        }
        last = std::max(last, total >> widthBits);
        buckets_[static_cast<std::size_t>(total >> widthBits) % bucketCount].push_back(entry);
    };
    // A bucket is not sorted: a tile taken too early is taken again, and the last bucket is finished.
    for (; current <= bestCost >> widthBits; ++current) {
        for (; !later.empty() && later.back().first == current; later.pop_back())
            reached(startAt(later.back().second));
        for (std::vector<Entry>& bucket = buckets_[static_cast<std::size_t>(current) % bucketCount]; !bucket.empty();) {
            const Entry entry = bucket.back();
            bucket.pop_back();
            if (cells_[entry.cell] == entry.value &&
                (bestCost == endless || costOf(entry.value) + estimate(entry.at.x, entry.at.y) < bestCost))
                expand(open, rough, entry, reached);
        }
    }
    for (; current <= last; ++current)
        buckets_[static_cast<std::size_t>(current) % bucketCount].clear();
    return trace(best);
}

void TileSearch::flood(const OpenTiles& open, const BitGrid& rough, std::span<const Pos> starts,
                       FunctionRef<bool(Pos, Cost)> visit) {
    // A bucket is narrower than any step, so it is complete when its turn comes.
    constexpr int widthBits = 18;
    constexpr std::size_t ring = 8;
    static_assert(Cost{1} << widthBits <= straightCost && (2 * diagonalCost >> widthBits) + 1 < Cost{ring});
    begin(open);
    std::size_t waiting = 0;
    const auto reached = [&](const Entry& entry) {
        buckets_[static_cast<std::size_t>(costOf(entry.value) >> widthBits) % ring].push_back(entry);
        ++waiting;
    };
    for (const Pos start : starts)
        reached(startAt(start));
    bool wanted = true;
    for (std::size_t current = 0; waiting > 0; ++current) {
        std::vector<Entry>& bucket = buckets_[current % ring];
        waiting -= bucket.size();
        std::erase_if(bucket, [&](const Entry& entry) { return !wanted || cells_[entry.cell] != entry.value; });
        std::sort(bucket.begin(), bucket.end(), [](const Entry& a, const Entry& b) {
            return (a.value ^ b.value) > directionMask ? a.value < b.value : a.at < b.at;
        });
        for (const Entry& entry : bucket) {
            wanted = visit(entry.at, costOf(entry.value));
            if (!wanted)
                break;
            expand(open, rough, entry, reached);
        }
        bucket.clear();
    }
}

} // namespace reeve::nav
