#pragma once

#include "core/import/conversion.h"

namespace reeve {

/// A scenario with no map yet, named after the map's file.
Value scenarioForMap(const std::filesystem::path& mapFile);

/// Adds the choices that the scenario's last import made. Returns a sentence for each that no longer applies.
std::vector<std::string> recallMapping(const Value& scenario, Mapping& mapping);

/// The map that the scenario was last imported from, or an empty path.
std::filesystem::path recalledMapFile(const Value& scenario, const std::filesystem::path& scenarioFile);

/// Replaces the scenario's terrain, and the objects that an earlier import made. All else stays, though what would
/// stand on a blocked tile steps aside. Returns a sentence for each such change.
std::vector<std::string> importInto(Value& scenario, const ForeignMap& map, const Mapping& mapping,
                                    const Conversion& conversion);

/// Notes the map's file for `recalledMapFile`: relative to the scenario's, if that has one.
void rememberMapFile(Value& scenario, const std::filesystem::path& mapFile, const std::filesystem::path& scenarioFile);

} // namespace reeve
