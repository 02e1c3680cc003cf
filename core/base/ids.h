#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace reeve {

/// An index into one kind of table. A default one names nothing.
template <class Tag, class Number = std::uint32_t>
struct Id {
    static constexpr Number none = std::numeric_limits<Number>::max();
    Number index = none;

    constexpr Id() = default;
    constexpr explicit Id(std::size_t at) : index(static_cast<Number>(at)) {}
    constexpr explicit operator bool() const { return index != none; }
    constexpr auto operator<=>(const Id&) const = default;
};

// Agents and objects keep their index for the whole run, also once removed, so an old id never names a newcomer.
using AgentId = Id<struct AgentTag>;
using ObjectId = Id<struct ObjectTag>;
using NodeId = Id<struct NodeTag>;
using TypeId = Id<struct TypeTag, std::uint16_t>;
using GoodId = Id<struct GoodTag, std::uint16_t>;
using StateId = Id<struct StateTag, std::uint16_t>;
using ScheduleId = Id<struct ScheduleTag, std::uint16_t>;
using TypeSetId = Id<struct TypeSetTag, std::uint16_t>;
using GoodSetId = Id<struct GoodSetTag, std::uint16_t>;
using NeedId = Id<struct NeedTag, std::uint16_t>;
using CategoryId = Id<struct CategoryTag, std::uint8_t>;
using SlotId = Id<struct SlotTag, std::uint8_t>;
using ReasonId = Id<struct ReasonTag, std::uint16_t>;
using SkillId = Id<struct SkillTag, std::uint8_t>;
using WorkId = Id<struct WorkTag, std::uint8_t>;
using ZoneId = Id<struct ZoneTag, std::uint16_t>;
using TeamId = Id<struct TeamTag, std::uint16_t>;

} // namespace reeve
