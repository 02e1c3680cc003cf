#pragma once

#include "core/import/foreign_map.h"

namespace reeve::tiled {

/// An orthogonal Tiled map in XML or JSON, with the tilesets and templates that it refers to.
[[nodiscard]] Result<ForeignMap> parseMap(std::string text, const std::filesystem::path& path,
                                          const TextReader& readLinked);

} // namespace reeve::tiled
