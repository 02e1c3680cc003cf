#include "editor/tools/reach.h"

#include "core/base/text.h"
#include "core/edit/things.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/document/document.h"
#include "editor/widgets/words.h"

namespace reeve::editor {
namespace {

/// Walks are only followed this far from the building, which keeps a preview quick on any map.
constexpr int farthestWalk = 96;

/// The tiles that can be walked to from the edge of a building, within a window round it.
class Walk {
public:
    Walk(const Document& document, const MapThing& building, int radius)
        : map_(document.tiles().bounds()),
          window_(building.area.grown(std::min(radius + 32, farthestWalk)).clipped(document.tiles().bounds())),
          cells_(static_cast<std::size_t>(std::max(0, window_.width())) * std::max(0, window_.height())) {
        window_.forEach([&](Pos tile) {
            const std::optional<Terrain> terrain = terrainOfGlyph(document.tiles().at(tile));
            cell(tile) = terrain && !blocksWalking(*terrain) ? Open : Blocked;
        });
        const auto block = [&](const MapThing& thing) {
            if (thing.blocks())
                thing.area.clipped(window_).forEach([&](Pos tile) { cell(tile) = Blocked; });
        };
        document.things().forEachIn(window_, [&](const MapThing& other) {
            if (other.id() != building.id())
                block(other);
        });
        block(building);
        spreadFrom(building.area);
    }

    /// The area is no longer in the way.
    void clear(Rect area) {
        area.clipped(window_).forEach([&](Pos tile) { cell(tile) = Open; });
        if (reaches(area)) {
            area.clipped(window_).forEach([&](Pos tile) { cell(tile) = Reached; });
            spreadFrom(area);
        }
    }

    bool isReached(Pos tile) { return window_.contains(tile) && cell(tile) == Reached; }

    Rect window() const { return window_; }
    /// Whether a longer way round might exist.
    bool leavesWindow() const { return leavesWindow_; }

    bool reaches(Rect object) {
        bool reached = false;
        forEachBeside(object, [&](Pos tile) { reached = reached || isReached(tile); });
        return reached;
    }

private:
    enum Cell : char { Blocked, Open, Reached };

    Cell& cell(Pos tile) { return cells_[(tile.y - window_.min.y) * window_.width() + tile.x - window_.min.x]; }

    template <class Visit>
    static void forEachBeside(Rect area, const Visit& visit) {
        for (int x = area.min.x; x <= area.max.x; ++x)
            for (const int y : {area.min.y - 1, area.max.y + 1})
                visit(Pos(x, y));
        for (int y = area.min.y; y <= area.max.y; ++y)
            for (const int x : {area.min.x - 1, area.max.x + 1})
                visit(Pos(x, y));
    }

    /// No diagonal passes a blocked tile, so straight steps reach all that eight directions do.
    void spreadFrom(Rect start) {
        std::vector<Rect> open{start};
        while (!open.empty()) {
            const Rect from = open.back();
            open.pop_back();
            forEachBeside(from, [&](Pos tile) {
                if (!window_.contains(tile)) {
                    leavesWindow_ = leavesWindow_ || map_.contains(tile);
                } else if (cell(tile) == Open) {
                    cell(tile) = Reached;
                    open.push_back(Rect::at(tile));
                }
            });
        }
    }

    Rect map_;
    Rect window_;
    std::vector<Cell> cells_;
    bool leavesWindow_ = false;
};

/// Whether there are agents, and the walk has ended without meeting one.
bool shutsOutEveryone(const Document& document, Walk& walk) {
    bool met = walk.leavesWindow() || document.root()["agents"].items().empty();
    document.things().forEachIn(
        walk.window(), [&](const MapThing& thing) { met = met || (thing.isAgent && walk.isReached(thing.area.min)); });
    return !met;
}

} // namespace

Reach reachOf(const Document& document, const MapThing& building) {
    const Rules& rules = document.rules();
    const TypeSet& wanted = rules[building.type->job->from];
    const int radius = std::min(building.radius(), farthestWalk - 1);
    Walk walk(document, building, radius);
    const bool shutOut = shutsOutEveryone(document, walk);
    std::vector<Rect> sources;
    const auto consider = [&](Rect area, TypeId type) {
        if (std::ranges::count(wanted.types, type) == 0 || !withinRadius(building.area, area, radius))
            return;
        sources.push_back(area);
        if (rules.types[type].whenEmpty != TypeDef::WhenEmpty::Stay)
            walk.clear(area);
    };
    building.area.grown(radius).clipped(walk.window()).forEach([&](Pos tile) {
        if (const char glyph = document.tiles().at(tile); !terrainOfGlyph(glyph))
            consider(Rect::at(tile), rules.typeOfGlyph(glyph));
    });
    document.things().forEachIn(walk.window(), [&](const MapThing& other) {
        if (other.type && other.id() != building.id())
            consider(other.area, rules.types.idOf(*other.type));
    });

    Reach reach;
    for (const Rect area : sources)
        (walk.reaches(area) ? reach.reached : reach.cutOff).push_back(area);
    reach.workable = !reach.reached.empty() && !shutOut;
    const std::string noun = wanted.names.size() == 1 ? spoken(wanted.names[0]) : "source";
    reach.caption =
        qt(reach.reached.empty() ? "no " + plural(noun) : counted(std::ssize(reach.reached), noun)) + " in reach";
    if (!reach.cutOff.empty())
        reach.caption +=
            QString(walk.leavesWindow() ? ", %1 cut off or a long way round" : ", %1 cut off").arg(reach.cutOff.size());
    if (radius < building.radius())
        reach.caption += QString(" within the first %1 tiles").arg(radius);
    if (shutOut)
        reach.caption = "no agent can walk here";
    return reach;
}

} // namespace reeve::editor
