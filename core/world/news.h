#pragma once

#include "core/base/ids.h"

/// The bits of `World::news`. A blocked entry sleeps until one that its failure depends on is set. Types may share a
/// bit, which only costs a needless look.
namespace reeve::news {

/// A tile became walkable or safe.
inline constexpr std::uint64_t opened = 1;
/// With this many, any part of the map may have opened.
inline constexpr std::size_t mostOpenings = 1024;
/// An order moved or changed something, or an object became another.
inline constexpr std::uint64_t rearranged = 2;
/// Always set, for what changes too often to announce, such as where agents are.
inline constexpr std::uint64_t anything = 4;

/// An object of the type appeared, gained goods, or was released.
constexpr std::uint64_t gained(TypeId type) {
    return std::uint64_t{1} << (3 + type.index % 30);
}

/// An object of the type lost goods, and so has more room.
constexpr std::uint64_t drained(TypeId type) {
    return gained(type) << 30;
}

} // namespace reeve::news
