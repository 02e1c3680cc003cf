#pragma once

#include <cstddef>

namespace reeve::limits {

inline constexpr std::size_t fileBytes = std::size_t{128} << 20;
inline constexpr int jsonDepth = 64;
inline constexpr int stateDepth = 32;
inline constexpr int mapSide = 4096;
inline constexpr int agents = 200'000;
/// The largest radius, which spans the largest map from corner to corner.
inline constexpr int radius = 6000;
/// The most units of one good in one place.
inline constexpr int stock = 1'000'000'000;
inline constexpr int ticks = 1'000'000'000;
inline constexpr int goods = 256;
inline constexpr int needs = 32;
inline constexpr int skills = 64;
inline constexpr int kindsOfWork = 64;
/// The last priority that an agent can give a kind of work.
inline constexpr int workPriority = 9;
/// The most by which skill can multiply speed or yield. The least speed is its inverse.
inline constexpr int skillFactor = 100;
inline constexpr int categories = 32;
inline constexpr int activities = 32;
inline constexpr int variables = 200;
/// The most nodes in one state.
inline constexpr int nodes = 1000;
inline constexpr int health = 3000;
/// The most health lost in an hour.
inline constexpr int harm = 50'000;
/// The longest range of sight, attacks and danger. Their cost grows with its cube.
inline constexpr int sight = 64;
inline constexpr int types = 4096;
inline constexpr int triggers = 64;
/// The most states, and the most schedules.
inline constexpr int definitions = 60'000;

} // namespace reeve::limits
