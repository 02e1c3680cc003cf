#include "core/import/painted_tiles.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/import/tiled_cells.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <set>

namespace reeve {
namespace {

/// Counts tiles, and names the first few.
class TileTally {
public:
    void add(int x, int y) {
        if (++count_ <= mostNamed)
            places_.push_back(fmt::format("[{}, {}]", x, y));
    }

    bool any() const { return count_ > 0; }

    /// `sentence` has a `{}` for the tiles. Their places follow it.
    void tell(std::vector<std::string>& notes, fmt::format_string<std::string> sentence) const {
        if (count_ > 0)
            notes.push_back(fmt::format("{}: {}.", fmt::format(sentence, counted(count_, "tile")),
                                        listedFirst(places_, mostNamed, count_)));
    }

private:
    static constexpr std::int64_t mostNamed = 4;

    std::int64_t count_ = 0;
    std::vector<std::string> places_;
};

} // namespace

char PlacedRows::at(int x, int y) const {
    const std::int64_t column = std::int64_t{x} - left;
    const std::int64_t row = std::int64_t{y} - top;
    const bool inside = row >= 0 && row < std::ssize(rows) && column >= 0 && column < std::ssize(rows[row]);
    return inside ? rows[row][column] : '\0';
}

Value packTerrain(const PlacedRows& terrain) {
    std::vector<std::uint32_t> cells;
    for (const std::string& row : terrain.rows)
        cells.insert(cells.end(), row.begin(), row.end());
    return Value::object({{"at", Value::array({terrain.left, terrain.top})},
                          {"size", Value::array({terrain.rows.front().size(), terrain.rows.size()})},
                          {"packed", tiled::encodeCells(cells)}});
}

std::optional<PlacedRows> unpackTerrain(const Value& packed) {
    const Pos size = packed["size"].pos().value_or(Pos());
    const Value::Array& at = packed["at"].items();
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limits::mapSide || at.size() != 2)
        return std::nullopt;
    const auto cells = tiled::decodeCells(packed["packed"], "base64", "zstd", std::size_t{1} * size.x * size.y);
    if (!cells)
        return std::nullopt;
    PlacedRows terrain{{}, at[0].integer(), at[1].integer()};
    for (auto row = cells->begin(); row != cells->end(); row += size.x)
        terrain.rows.emplace_back(row, row + size.x);
    return terrain;
}

bool carryOverPaint(const PlacedRows& present, const std::optional<PlacedRows>& lastImport, PlacedRows& imported,
                    const std::vector<DrawnThing>& objects, PaintedTiles painted, std::vector<std::string>& notes) {
    std::set<Pos> built;
    for (const DrawnThing& object : objects)
        object.footprint().forEach([&](Pos tile) { built.insert(tile); });
    TileTally kept;
    TileTally overdrawn;
    TileTally cutOff;
    TileTally replaced;
    for (int y = present.top; y - present.top < std::ssize(present.rows); ++y) {
        for (int x = present.left; x - present.left < std::ssize(present.rows[y - present.top]); ++x) {
            const auto orFloor = [](char glyph) { return glyph != 0 ? glyph : glyphOf(Terrain::Floor); };
            const char own = present.at(x, y);
            const char drawn = imported.at(x, y);
            const char before = lastImport ? orFloor(lastImport->at(x, y)) : '\0';
            const int column = x - imported.left;
            const int row = y - imported.top;
            if (own == orFloor(drawn) || own == before)
                continue;
            // A byte beyond ASCII is part of a mistyped glyph.
            if (!lastImport || painted == PaintedTiles::Discard || (own & 0x80) != 0) {
                replaced.add(column, row);
            } else if (drawn == 0) {
                cutOff.add(column, row);
            } else if (drawn != before || built.contains({column, row})) {
                overdrawn.add(column, row);
            } else {
                imported.rows[row][column] = own;
                kept.add(column, row);
            }
        }
    }
    kept.tell(notes, "Kept {} painted in Reeve");
    overdrawn.tell(notes, "Replaced {} painted in Reeve, where the map has changed too");
    cutOff.tell(notes, "Lost {} painted in Reeve, outside the map");
    if (lastImport)
        replaced.tell(notes, "Replaced {} painted in Reeve");
    else
        replaced.tell(notes, "Replaced {}, which may have been painted in Reeve");
    return overdrawn.any() || cutOff.any() || replaced.any();
}

} // namespace reeve
