#include "core/nav/block_search.h"

#include "core/base/prefetch.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace reeve::nav {
namespace {

/// To follow a table to so many costs more than to work out the whole block.
constexpr int manyEnds = 9;

constexpr Length openLength(Rect a, Rect b) {
    const int dx = gap(a, b).x;
    const int dy = gap(a, b).y;
    return std::max(dx, dy) * straightLength + std::min(dx, dy) * (diagonalLength - straightLength);
}

/// A table, as a shift by a different count in each lane is no vector instruction.
constexpr auto bitOf = [] {
    std::array<int, blockSide> bits{};
    for (int i = 0; i < blockSide; ++i)
        bits[i] = 1 << i;
    return bits;
}();

} // namespace

BlockSearch::Mark& BlockSearch::mark(int block) {
    if (!std::exchange(marks_[block].isListed, true))
        marked_.push_back(block);
    return marks_[block];
}

void BlockSearch::begin(const Map& map, const Query& query) {
    const BlockTables& blocks = map.blocks;
    map_ = &map;
    blocks_ = &blocks;
    query_ = &query;
    marks_.resize(static_cast<std::size_t>(blocks.count()));
    for (const int block : marked_)
        marks_[block] = {};
    marked_.clear();
    queue_.clear();
    // Rounded up, as the limit is only there to save work.
    limit_ = static_cast<Length>(
        std::min<Cost>(longestLength, std::min(query.limit, Cost{1} << 40) * straightLength / straightCost + 2));
    end_ = query.ends.size();
    for (const Pos end : query.ends)
        if (Mark& its = mark(blocks.blockAt(end)); its.ends < manyEnds)
            ++its.ends;
}

int BlockSearch::neighbour(int block, int side) const {
    const int across = blocks_->across();
    const int next = block + std::array{-across, -1, 1, across}[side];
    const bool isOff = side == 1   ? block % across == 0
                       : side == 2 ? next % across == 0
                                   : next < 0 || next >= blocks_->count();
    return isOff ? nowhere : next;
}

void BlockSearch::estimateRest(Visited& block) const {
    static constexpr auto offsets = [] {
        std::array<std::array<std::int16_t, portCount>, 2> all{};
        for (int port = 0; port < portCount; ++port) {
            all[0][port] = tileOfPort(port).x;
            all[1][port] = tileOfPort(port).y;
        }
        return all;
    }();
    const Rect area = Rect::sized(block.corner, blockSide, blockSide);
    // A goal that is far off at its nearest cannot be the nearest to any port.
    Length bound = noLength;
    SmallVector<Length, 32> nearest;
    for (const Place& goal : query_->goals)
        bound = std::min(bound, nearest.emplace_back(openLength(area, goal.area)) + (blockPitch + 1) * diagonalLength);
    Ports rest;
    rest.fill(bound);
    for (std::size_t index = 0; const Place& goal : query_->goals) {
        if (nearest[index++] >= bound)
            continue;
        const auto narrow = [](int value) { return static_cast<std::int16_t>(value); };
        const Rect to{{goal.area.min.x - area.min.x, goal.area.min.y - area.min.y},
                      {goal.area.max.x - area.min.x, goal.area.max.y - area.min.y}};
        const Length spared = goal.reach == Place::Reach::On ? 0 : straightLength;
        for (int port = 0; port < portCount; ++port) {
            const std::int16_t x = offsets[0][port];
            const std::int16_t y = offsets[1][port];
            const std::int16_t dx = greater(greater(narrow(to.min.x - x), narrow(x - to.max.x)), narrow(0));
            const std::int16_t dy = greater(greater(narrow(to.min.y - y), narrow(y - to.max.y)), narrow(0));
            rest[port] = lesser(rest[port], greater(dx, dy) * straightLength +
                                                lesser(dx, dy) * (diagonalLength - straightLength) - spared);
        }
    }
    block.rest = rest;
}

BlockSearch::Visited& BlockSearch::visit(int block, bool holdsStart) {
    if (marks_[block].visited != nowhere)
        return visited_[marks_[block].visited];
    mark(block).visited = static_cast<int>(visited_.size());
    Visited& visited = visited_.emplace_back(blocks_->cornerOf(block));
    const auto tiles = [&] { return BlockTiles(map_->open, map_->rough, visited.corner); };
    if (!holdsStart && marks_[block].ends < manyEnds) {
        visited.table = blocks_->find(block);
        if (!visited.table && map_->asksForTables)
            visited.table = map_->blocks.ask(block, tiles(), map_->others);
    }
    if (!visited.table)
        visited.workedOut = std::make_unique<WorkedOut>(tiles());
    estimateRest(visited);
    return visited;
}

void BlockSearch::enqueue(int block, Length total) {
    total = std::max(total, 0);
    if (total >= mark(block).queued)
        return;
    marks_[block].queued = total;
    queue_.push_back(std::uint64_t{static_cast<std::uint32_t>(total)} << 32 | static_cast<std::uint32_t>(block));
    std::ranges::push_heap(queue_, std::greater());
}

/// Takes these lengths, none longer than before, and tells the neighbours of those that are shorter.
void BlockSearch::improve(int block, Visited& visited, const Ports& lengths) {
    Ports totals;
    for (int port = 0; port < portCount; ++port)
        totals[port] = lengths[port] + visited.rest[port] + (lengths[port] < visited.lengths[port] ? 0 : noLength);
    visited.lengths = lengths;
    for (int side = 0; side < 4; ++side) {
        Length total = noLength;
        for (int i = 0; i < blockSide; ++i)
            total = lesser(total, totals[side * blockSide + i]);
        if (const int next = total <= limit_ ? neighbour(block, side) : nowhere; next != nowhere) {
            enqueue(next, total);
            marks_[next].news |= 1U << (3 - side);
        }
    }
}

template <class LengthTo>
void BlockSearch::reachEnds(int block, const Visited& visited, const LengthTo& lengthTo) {
    for (std::size_t end = 0; marks_[block].ends > 0 && end < query_->ends.size(); ++end) {
        if (blocks_->blockAt(query_->ends[end]) != block)
            continue;
        if (const Length length = lengthTo(visited.within(query_->ends[end]));
            length < limit_ || (length == limit_ && end < end_)) {
            limit_ = length;
            end_ = end;
        }
    }
}

void BlockSearch::workOut(int block, Visited& visited) {
    Field& field = visited.workedOut->field;
    field.spread();
    Ports lengths;
    for (int port = 0; port < portCount; ++port)
        lengths[port] = field[tileOfPort(port)][0];
    reachEnds(block, visited, [&](Pos end) { return field[end][0]; });
    improve(block, visited, lengths);
}

/// Takes the shorter lengths that neighbours have, and returns the ports from which it is worth going on.
std::uint64_t BlockSearch::hearNews(int block, Visited& visited) {
    std::uint64_t entered = 0;
    for (unsigned news = std::exchange(marks_[block].news, 0); news != 0; news &= news - 1) {
        const int side = std::countr_zero(news);
        const auto ofSide = [](const Ports& ports, int which) {
            std::array<Length, blockSide> part;
            std::copy_n(&ports[which * blockSide], blockSide, part.begin());
            return part;
        };
        const auto offered = ofSide(visited_[marks_[neighbour(block, side)].visited].lengths, 3 - side);
        const auto rest = ofSide(visited.rest, side);
        auto own = ofSide(visited.lengths, side);
        std::array<Length, blockSide + 2> beside;
        beside.front() = beside.back() = noLength;
        std::ranges::copy(offered, &beside[1]);
        const int rough = (visited.table ? blocks_->roughPorts(block) : visited.tiles().roughPorts)[side];
        int worthIt = 0;
        for (int i = 0; i < blockSide; ++i) {
            // A port that is reached from the one beside it leads nowhere sooner than that one does.
            const Length along = lesser(beside[i], beside[i + 2]) + ((rough & bitOf[i]) != 0 ? 2 : 1) * straightLength;
            const bool isShorter = offered[i] < lesser(own[i], lesser(along, limit_ + 1 - rest[i]));
            worthIt |= isShorter ? bitOf[i] : 0;
            own[i] = lesser(own[i], offered[i]);
        }
        std::ranges::copy(own, &visited.lengths[side * blockSide]);
        entered |= std::uint64_t{static_cast<unsigned>(worthIt)} << (side * blockSide);
    }
    return entered;
}

void BlockSearch::expand(int block, Visited& visited) {
    const std::uint64_t entered = hearNews(block, visited);
    if (entered == 0)
        return;
    if (visited.workedOut) {
        for (int port = 0; port < portCount; ++port)
            visited.workedOut->field.lower(tileOfPort(port), 0, visited.lengths[port]);
        return workOut(block, visited);
    }
    for (std::uint64_t left = entered; left != 0; left &= left - 1)
        prefetchBytes(&visited.table->crossings[std::countr_zero(left)], sizeof(Crossings));
    visited.used |= entered;
    Ports lengths = visited.lengths;
    for (std::uint64_t left = entered; left != 0; left &= left - 1) {
        const int port = std::countr_zero(left);
        const Crossings& crossings = visited.table->crossings[port];
        const Length before = visited.lengths[port];
        for (int to = 0; to < portCount; ++to)
            lengths[to] = lesser(lengths[to], before + crossings.to(to));
        reachEnds(block, visited, [&](Pos end) {
            const bool isTooFar = before + openLength(Rect::at(tileOfPort(port)), Rect::at(end)) > limit_;
            return isTooFar ? noLength : before + visited.table->trees[port].lengthTo(end, visited.table->tiles);
        });
    }
    improve(block, visited, lengths);
}

/// Goes back from the end. All that reach a tile by a shortest walk have a say in the step before it.
Walk BlockSearch::trace() const {
    struct Way {
        const Visited* block;
        /// Null if the block was worked out.
        const WalkTree* tree;

        unsigned stepTo(Pos at) const {
            return tree ? tree->stepTo(block->within(at))
                        : block->workedOut->field.stepsTo(block->within(at), block->workedOut->tiles)[0];
        }
    };
    SmallVector<Way, 32> ways;
    const auto addWays = [&](const Visited& block, Pos at, Length length) {
        if (block.workedOut && block.workedOut->field[at][0] == length)
            ways.push_back({&block, nullptr});
        const int side = at.y == 0 ? 0 : at.x == 0 ? 1 : at.x == blockPitch ? 2 : at.y == blockPitch ? 3 : nowhere;
        for (std::uint64_t left = block.used; left != 0; left &= left - 1) {
            const int port = std::countr_zero(left);
            const WalkTree& tree = block.table->trees[port];
            const Length across = length - block.lengths[port];
            if (across > 0 && (side == nowhere ? openLength(Rect::at(tileOfPort(port)), Rect::at(at)) <= across &&
                                                     tree.lengthTo(at, block.tiles()) == across
                                               : block.table->crossings[port].to(
                                                     side * blockSide + (side % 3 == 0 ? at.x : at.y)) == across))
                ways.push_back({&block, &tree});
        }
    };

    SmallVector<Pos, 64> trail;
    Cost cost = 0;
    Pos at = query_->ends[end_];
    unsigned last = noStep;
    for (Length length = limit_; length > 0;) {
        if (trail.empty() || at.x % blockPitch == 0 || at.y % blockPitch == 0) {
            ways.clear();
            blocks_->forEachBlockAt(at, [&](int block) {
                if (const int index = marks_[block].visited; index != nowhere)
                    addWays(visited_[index], visited_[index].within(at), length);
            });
        }
        unsigned rank = unreached;
        for (const Way& way : ways)
            rank = std::min(rank, way.stepTo(at));
        if (const auto differs = [&](const Way& way) { return way.stepTo(at) != rank; }; ways.size() > 1)
            ways.erase(std::remove_if(ways.begin(), ways.end(), differs), ways.end());
        const int doubled = ways.front().block->tiles().isRough(ways.front().block->within(at)) ? 1 : 0;
        length -= (rank < 4 ? straightLength : diagonalLength) << doubled;
        cost += (rank < 4 ? straightCost : diagonalCost) << doubled;
        if (std::exchange(last, rank) != rank)
            trail.push_back(at);
        at = {at.x - stepOfRank[rank].x, at.y - stepOfRank[rank].y};
    }
    trail.push_back(at);
    return Walk::backAlong(cost, spanOf(trail));
}

Found BlockSearch::find(const Map& map, const Query& query) {
    begin(map, query);
    for (const Pos start : query.starts) {
        Visited& visited = visit(blocks_->blockAt(start), true);
        visited.workedOut->field.lower(visited.within(start), 0, 0);
    }
    for (Visited& visited : visited_)
        workOut(blocks_->blockAt(visited.corner), visited);
    while (!queue_.empty() && static_cast<Length>(queue_.front() >> 32) <= limit_) {
        std::ranges::pop_heap(queue_, std::greater());
        const auto total = static_cast<Length>(queue_.back() >> 32);
        const auto block = static_cast<int>(queue_.back() & 0xffff'ffff);
        queue_.pop_back();
        if (marks_[block].queued == total) {
            marks_[block].queued = noLength;
            expand(block, visit(block, false));
        }
    }
    Found found = end_ < query.ends.size() ? Found{trace()} : Found{.gaveUp = limit_ == longestLength};
    visited_.clear();
    return found;
}

} // namespace reeve::nav
