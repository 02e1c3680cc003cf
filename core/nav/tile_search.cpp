#include "core/nav/tile_search.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace reeve::nav {
namespace {

// A direction is the number of a tile in `aroundWith`. A start has that of the centre.
constexpr unsigned centre = 4;
constexpr std::array<int, 9> stepX = {-1, 0, 1, -1, 0, 1, -1, 0, 1};
constexpr std::array<int, 9> stepY = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
constexpr std::array<Cost, 9> stepCost = {diagonalCost, straightCost, diagonalCost, straightCost, 0,
                                          straightCost, diagonalCost, straightCost, diagonalCost};

constexpr auto rankOf = [] {
    std::array<unsigned, 9> ranks{};
    for (unsigned direction = 0; direction < 9; ++direction)
        ranks[direction] = rankOfStep(stepX[direction], stepY[direction]);
    return ranks;
}();

constexpr int directionBits = 4;
constexpr std::uint64_t directionMask = (1U << directionBits) - 1;
/// Room for a walk over every tile of the largest map.
constexpr std::uint64_t searchUnit = std::uint64_t{1} << (45 + directionBits);
constexpr std::uint64_t unseen = ~std::uint64_t{0};

constexpr std::uint32_t pageCells = 256;
constexpr std::uint32_t noPage = ~std::uint32_t{0};
constexpr std::size_t cellsKept = std::size_t{4} << 20;

constexpr unsigned bit(unsigned direction) {
    return 1U << direction;
}

/// The cost of one step within the nine tiles, or `infiniteCost` if it is not possible.
constexpr Cost stepWithin(unsigned open, unsigned floor, unsigned from, unsigned to) {
    const int dx = stepX[to] - stepX[from];
    const int dy = stepY[to] - stepY[from];
    const unsigned needed = bit(to) | bit(from / 3 * 3 + to % 3) | bit(to / 3 * 3 + from % 3);
    if (dx * dx > 1 || dy * dy > 1 || (open & needed) != needed)
        return infiniteCost;
    return stepCost[static_cast<unsigned>(dy * 3 + dx + 4)] * ((floor & bit(to)) != 0 ? 1 : 2);
}

/// Whether the tile before reaches `next` better by way of some other floor tile. Of equal ways, one that ends with a
/// straight step is better, so one of them is always kept.
constexpr bool bypassed(unsigned floor, unsigned before, unsigned next) {
    const auto crossed = [](unsigned to) { return bit(to) | bit(3 + to % 3) | bit(to / 3 * 3 + 1); };
    const unsigned open = floor | crossed(before) | crossed(next) | bit(centre);
    const Cost direct = stepWithin(open, floor, before, centre) + stepWithin(open, floor, centre, next);
    for (unsigned other = 0; other < 9; ++other) {
        const Cost first = (floor & bit(other)) != 0 ? stepWithin(open, floor, before, other) : infiniteCost;
        const Cost second = stepWithin(open, floor, other, next);
        if (other == centre || first == infiniteCost || second == infiniteCost)
            continue;
        const bool straighter = next % 2 == 0 && other % 2 == 1;
        if (first + second < direct || (first + second == direct && straighter))
            return true;
    }
    return false;
}

/// The steps worth trying, by the rank of the last step and the tiles around. A step must be in both tables.
struct StepTables {
    StepTables() {
        for (unsigned last = 0; last < 9; ++last) {
            for (unsigned tiles = 0; tiles < 512; ++tiles) {
                for (unsigned next = 0; next < 9; ++next) {
                    const bool start = last == centre;
                    // A neighbour that the previous tile could step to directly is cheaper that way, on any ground.
                    if (next != centre && stepWithin(tiles, tiles, centre, next) != infiniteCost &&
                        (start || stepWithin(tiles, tiles, 8 - last, next) == infiniteCost))
                        byOpen[rankOf[last]][tiles] |= bit(next);
                    if (start || !bypassed(tiles, 8 - last, next))
                        byFloor[rankOf[last]][tiles] |= bit(next);
                }
            }
        }
    }

    std::array<std::array<std::uint16_t, 512>, 9> byOpen{};
    std::array<std::array<std::uint16_t, 512>, 9> byFloor{};
};

const StepTables& stepTables() {
    static const StepTables tables;
    return tables;
}

} // namespace

void TileSearch::begin(const OpenTiles& open) {
    if (firstCellOf_.empty()) {
        ends_ = BitGrid(open.width, open.height, false);
        pagesAcross_ = static_cast<std::uint32_t>(open.width + 15) / 16;
        firstCellOf_.assign(pagesAcross_ * static_cast<std::size_t>((open.height + 15) / 16), noPage);
    }
    for (const std::uint32_t page : usedPages_)
        firstCellOf_[page] = noPage;
    usedPages_.clear();
    if (base_ == 0 || cells_.size() > cellsKept) {
        cells_ = std::vector<Cell>();
        base_ = unseen - searchUnit + 1;
    }
    base_ -= searchUnit;
}

std::uint32_t TileSearch::addPage(std::uint32_t page) {
    const auto first = static_cast<std::uint32_t>(usedPages_.size()) * pageCells;
    usedPages_.push_back(page);
    if (cells_.size() == first)
        cells_.resize(first + pageCells, unseen);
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
    cells_[cell] = base_ | noStep;
    return {cells_[cell], at, cell};
}

/// Written in place: copying an entry that was just put together stalls the processor, for a fifth of a search's time.
inline void TileSearch::append(std::size_t bucket, Cell value, Pos at, std::uint32_t cell) {
    buckets_[bucket].emplace_back() = {value, at, cell};
}

inline Cost TileSearch::costOf(Cell value) const {
    return static_cast<Cost>((value - base_) >> directionBits);
}

/// What a search reads at every tile, held by value so that it can stay in registers.
class TileSearch::Stepper {
public:
    Stepper(TileSearch& search, const OpenTiles& open, const BitGrid& rough)
        : search_(search), tables_(stepTables()), open_(open.rows.view()),
          rough_(rough.allocated() ? rough.view() : open_), roughMask_(rough.allocated() ? 511 : 0) {}

    template <class Reached>
    void expand(const Entry& entry, const Reached& reached) const {
        const int fromX = entry.at.x;
        const int fromY = entry.at.y;
        const unsigned both = open_.aroundWith(rough_, fromX, fromY);
        const unsigned open = both & 511;
        const unsigned rough = both >> 16 & roughMask_;
        const Cell last = entry.value & directionMask;
        for (unsigned steps = tables_.byOpen[last][open] & tables_.byFloor[last][open & ~rough]; steps != 0;
             steps &= steps - 1) {
            const auto step = static_cast<unsigned>(std::countr_zero(steps));
            const int x = fromX + stepX[step];
            const int y = fromY + stepY[step];
            const Cell value = entry.value - last + rankOf[step] +
                               (static_cast<Cell>(stepCost[step]) << (directionBits + (rough >> step & 1)));
            const std::uint32_t cell = search_.cellAt(x, y);
            if (value < search_.cells_[cell]) {
                search_.cells_[cell] = value;
                reached(value, x, y, cell);
            }
        }
    }

private:
    TileSearch& search_;
    const StepTables& tables_;
    BitGrid::View open_;
    BitGrid::View rough_;
    unsigned roughMask_;
};

Walk TileSearch::trace(Entry end) {
    SmallVector<Pos, 64> trail;
    Pos at = end.at;
    for (Cell last = directionMask; last != noStep;) {
        const Cell rank = cells_[cellAt(at.x, at.y)] & directionMask;
        if (std::exchange(last, rank) != rank)
            trail.push_back(at);
        at = at + Pos(-stepOfRank[rank].x, -stepOfRank[rank].y);
    }
    return Walk::backAlong(costOf(end.value), spanOf(trail));
}

Found TileSearch::find(const OpenTiles& open, const BitGrid& rough, const Query& query, std::size_t mostWork) {
    constexpr int widthBits = 16;
    static_assert((3 * diagonalCost >> widthBits) + 1 < Cost{bucketCount}, "a step must not go round the ring");
    begin(open);
    Place all = query.goals.front();
    for (const Place goal : query.goals.subspan(1))
        all = {all.area.joined(goal.area), Place::Reach::OnOrBeside};
    const Estimate estimate(all);
    const auto markEnds = [&](bool isEnd) {
        for (const Pos end : query.ends)
            if (ends_.test(end.x, end.y) != isEnd)
                ends_.flip(end.x, end.y);
    };
    markEnds(true);
    const BitGrid::View ends = ends_.view();
    const auto orderOf = [&](Pos end) { return std::ranges::find(query.ends, end); };
    const Stepper stepper(*this, open, rough);
    const Cell base = base_;
    const auto totalOf = [&](Cell value, int x, int y) {
        return static_cast<Cost>((value - base) >> directionBits) + estimate(x, y);
    };
    // Starts may lie further apart than the ring is long, so each joins when its turn comes.
    SmallVector<std::pair<Cost, Pos>, 16> later;
    for (const Pos start : query.starts)
        later.emplace_back(totalOf(startAt(start).value, start.x, start.y) >> widthBits, start);
    std::sort(later.begin(), later.end(), std::greater<>());

    std::optional<Entry> best;
    Cost limit = query.limit;
    const auto reached = [&](Cell value, int x, int y, std::uint32_t cell) {
        append(static_cast<std::size_t>(totalOf(value, x, y) >> widthBits) % bucketCount, value, {x, y}, cell);
    };
    std::size_t work = 0;
    // A bucket is not sorted: a tile taken too early is taken again, and the last bucket is finished.
    for (Cost current = later.back().first; current <= limit >> widthBits && work <= mostWork; ++current) {
        std::vector<Entry>& bucket = buckets_[static_cast<std::size_t>(current) % bucketCount];
        for (; !later.empty() && later.back().first == current; later.pop_back())
            bucket.push_back(startAt(later.back().second));
        // It grows meanwhile.
        for (std::size_t next = 0; next < bucket.size();) {
            const Entry entry = bucket[next++];
            if (cells_[entry.cell] != entry.value)
                continue;
            if (ends.test(entry.at.x, entry.at.y)) [[unlikely]] {
                if (const Cost cost = costOf(entry.value);
                    cost < limit || (cost == limit && (!best || orderOf(entry.at) < orderOf(best->at)))) {
                    best = entry;
                    limit = cost;
                }
                continue;
            }
            stepper.expand(entry, reached);
            ++work;
        }
        bucket.clear();
    }
    markEnds(false);
    for (std::vector<Entry>& bucket : buckets_)
        bucket.clear();
    const bool gaveUp = work > mostWork;
    return {best && !gaveUp ? std::optional(trace(*best)) : std::nullopt, gaveUp};
}

void TileSearch::flood(const OpenTiles& open, const BitGrid& rough, std::span<const Pos> starts,
                       FunctionRef<bool(Pos, Cost)> visit) {
    // A bucket is narrower than any step, so it is complete when its turn comes.
    constexpr int widthBits = 18;
    constexpr std::size_t ring = 8;
    static_assert(Cost{1} << widthBits <= straightCost && (2 * diagonalCost >> widthBits) + 1 < Cost{ring});
    begin(open);
    std::size_t waiting = starts.size();
    const Stepper stepper(*this, open, rough);
    const auto reached = [&](Cell value, int x, int y, std::uint32_t cell) {
        append(static_cast<std::size_t>(costOf(value) >> widthBits) % ring, value, {x, y}, cell);
        ++waiting;
    };
    for (const Pos start : starts)
        buckets_[0].push_back(startAt(start));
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
            stepper.expand(entry, reached);
        }
        bucket.clear();
    }
}

} // namespace reeve::nav
