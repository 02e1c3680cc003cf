#pragma once

#include "core/import/painted_tiles.h"

namespace reeve {

/// A scenario with no map yet, named after the map's file.
Value scenarioForMap(const std::filesystem::path& mapFile);

/// Adds the choices that the scenario's last import made. Returns a sentence for each that no longer applies.
std::vector<std::string> recallMapping(const Value& scenario, const ForeignMap& map, Mapping& mapping);

/// The map that the scenario was last imported from, or an empty path.
std::filesystem::path recalledMapFile(const Value& scenario, const std::filesystem::path& scenarioFile);

struct ImportChanges {
    /// A sentence for each change to what the scenario had, other than the terrain that came from the map.
    std::vector<std::string> notes;
    /// How far all positions have moved, because the map's top left corner did.
    Pos shift;
    /// Whether tiles are gone that were, or may have been, painted in Reeve.
    bool losesPaint = false;
};

/// Replaces the terrain and the objects that an earlier import made. All else stays, though what would stand on a
/// blocked tile steps aside.
ImportChanges importInto(Value& scenario, const Rules& rules, const ForeignMap& map, const Mapping& mapping,
                         const Conversion& conversion, PaintedTiles painted = PaintedTiles::Keep);

/// For a scenario whose positions were all moved: keeps it lined up with the map that it was imported from, if any.
void shiftImportOrigin(Value& scenario, Pos by);

/// Keeps `include`, pictures and the imported map pointing at the same files, for a scenario that is saved under
/// another name. An empty `from` is one that has no file yet.
void followLinkedFiles(Value& scenario, const std::filesystem::path& from, const std::filesystem::path& to);

/// Notes the map's file for `recalledMapFile`: relative to the scenario's, if that has one.
void rememberMapFile(Value& scenario, const std::filesystem::path& mapFile, const std::filesystem::path& scenarioFile);

} // namespace reeve
