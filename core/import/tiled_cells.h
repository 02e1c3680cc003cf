#pragma once

#include "core/base/value.h"

#include <tl/expected.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reeve::tiled {

/// The global tile ids of a layer or chunk, flip bits included. Anything but exactly `count` of them is an error, and
/// no more than that is ever unpacked.
tl::expected<std::vector<std::uint32_t>, std::string> decodeCells(const Value& data, std::string_view encoding,
                                                                  std::string_view compression, std::size_t count);

/// What `decodeCells` reads back as "base64" and "zstd".
std::string encodeCells(const std::vector<std::uint32_t>& cells);

} // namespace reeve::tiled
