#pragma once

#include "core/base/geometry.h"
#include "core/base/ids.h"

namespace reeve {

/// An object, an agent, a tile, or nothing.
class Ref {
public:
    constexpr Ref() = default;
    constexpr Ref(ObjectId id) : bits_(id ? objectTag | id.index : 0) {}
    constexpr Ref(AgentId id) : bits_(id ? agentTag | id.index : 0) {}
    constexpr explicit Ref(Pos at) : bits_(tileTag | static_cast<std::uint32_t>(at.y << 15 | at.x)) {}

    constexpr explicit operator bool() const { return bits_ != 0; }
    constexpr auto operator<=>(const Ref&) const = default;

    constexpr ObjectId object() const { return (bits_ & tileTag) == objectTag ? ObjectId(payload()) : ObjectId(); }
    constexpr AgentId agent() const { return (bits_ & tileTag) == agentTag ? AgentId(payload()) : AgentId(); }
    constexpr bool isTile() const { return (bits_ & tileTag) == tileTag; }
    constexpr Pos tile() const { return {static_cast<int>(payload() & 0x7FFF), static_cast<int>(payload() >> 15)}; }
    constexpr std::uint32_t bits() const { return bits_; }

private:
    static constexpr std::uint32_t objectTag = 1U << 30;
    static constexpr std::uint32_t agentTag = 2U << 30;
    static constexpr std::uint32_t tileTag = 3U << 30;

    constexpr std::uint32_t payload() const { return bits_ & ~tileTag; }

    std::uint32_t bits_ = 0;
};

} // namespace reeve
