#pragma once

#include "core/base/ids.h"

/// The bits of `World::news`, each a kind of change. A blocked queue entry is retried when a bit that its failed search
/// depends on is set. Types may share a bit, which only costs a needless retry.
namespace reeve::news {

/// A tile became walkable or safe.
inline constexpr std::uint64_t opened = 1;
/// The most opened tiles that are listed. A full list means that any tile may have opened.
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
