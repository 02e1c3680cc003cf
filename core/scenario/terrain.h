#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reeve {

enum class Terrain : std::uint8_t { Floor, Rough, Door, Wall, Water };

/// In the order of `Terrain`.
inline constexpr std::string_view terrainGlyphs = ".,+#~";

constexpr std::optional<Terrain> terrainOfGlyph(char glyph) {
    const std::size_t at = terrainGlyphs.find(glyph);
    return at == std::string_view::npos ? std::nullopt : std::optional(static_cast<Terrain>(at));
}

constexpr char glyphOf(Terrain terrain) {
    return terrainGlyphs[static_cast<std::size_t>(terrain)];
}

/// As a sentence calls it.
constexpr const char* terrainName(Terrain terrain) {
    return std::array{"floor", "rough ground", "door", "wall", "water"}.at(static_cast<std::size_t>(terrain));
}

constexpr bool blocksWalking(Terrain terrain) {
    return terrain == Terrain::Wall || terrain == Terrain::Water;
}

/// What bounds a room also blocks sight.
constexpr bool boundsRoom(Terrain terrain) {
    return terrain == Terrain::Wall || terrain == Terrain::Door;
}

} // namespace reeve
