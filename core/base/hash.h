#pragma once

#include "core/base/ids.h"
#include "core/base/ref.h"

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace reeve {

/// Hashes a state field by field, so that padding and byte order never count.
class Hasher {
public:
    template <class... Fields>
    void add(const Fields&... fields) {
        (addOne(fields), ...);
    }

    std::uint64_t finish();

private:
    template <class Number>
    requires(std::is_integral_v<Number> || std::is_enum_v<Number>) void addOne(Number number) {
        addWord(static_cast<std::uint64_t>(number));
    }
    template <class Tag, class Number>
    void addOne(Id<Tag, Number> id) {
        addWord(id.index);
    }
    // A scenario has fewer than 255 of each, so these count as one byte.
    void addOne(ReasonId id) { addWord(id.index & 0xFFU); }
    void addOne(NeedId id) { addWord(id.index & 0xFFU); }
    void addOne(Pos at) { add(at.x, at.y); }
    void addOne(Ref ref) { addWord(ref.bits()); }
    void addWord(std::uint64_t word);

    std::vector<std::uint8_t> pending_;
    std::uint64_t hash_ = 0;
};

/// Sixteen hexadecimal digits.
std::string formatHash(std::uint64_t hash);

/// Chance is a pure function of the seed and of who asks, when and what for. So asking never changes a run, and a
/// change in one corner of a colony leaves the luck elsewhere as it was.
std::uint64_t chance(std::uint64_t seed, std::uint32_t who, std::uint32_t when, std::uint32_t purpose);

} // namespace reeve
