#include "editor/tools/shapes.h"

#include "editor/document/tile_grid.h"

#include <cmath>

namespace reeve::editor {

void traceLine(Pos from, Pos to, VisitTile visit) {
    const int across = to.x - from.x;
    const int down = to.y - from.y;
    const int steps = std::max(std::abs(across), std::abs(down));
    visit(from);
    for (int step = 1; step <= steps; ++step) {
        const auto part = [&](int whole) { return static_cast<int>(std::lround(1.0 * whole * step / steps)); };
        visit({from.x + part(across), from.y + part(down)});
    }
}

void traceRegion(const TileGrid& tiles, Pos start, Rect limit, VisitTile visit) {
    if (!tiles.contains(start))
        return;
    limit = limit.clipped(tiles.bounds());
    const char glyph = tiles.at(start);
    std::vector<bool> seen(static_cast<std::size_t>(tiles.width()) * tiles.height());
    const auto joins = [&](Pos tile) {
        return limit.contains(tile) && !seen[tile.y * tiles.width() + tile.x] && tiles.at(tile) == glyph;
    };
    // A run of a row at a time, which keeps the list of seeds short.
    for (std::vector<Pos> seeds{start}; !seeds.empty();) {
        Pos tile = seeds.back();
        seeds.pop_back();
        if (!joins(tile))
            continue;
        while (joins(tile + Pos(-1, 0)))
            --tile.x;
        for (std::array<bool, 2> inRun{}; joins(tile); ++tile.x) {
            seen[tile.y * tiles.width() + tile.x] = true;
            visit(tile);
            for (const int side : {0, 1}) {
                const Pos beside = tile + Pos(0, side * 2 - 1);
                if (const bool open = joins(beside); !std::exchange(inRun[side], open) && open)
                    seeds.push_back(beside);
            }
        }
    }
}

} // namespace reeve::editor
