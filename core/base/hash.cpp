#include "core/base/hash.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace reeve {

void Hasher::addWord(std::uint64_t word) {
    constexpr std::size_t block = 1 << 16;
    for (; word >= 0x80; word >>= 7)
        pending_.push_back(static_cast<std::uint8_t>(word | 0x80));
    pending_.push_back(static_cast<std::uint8_t>(word));
    if (pending_.size() >= block)
        finish();
}

std::uint64_t Hasher::finish() {
    hash_ = XXH3_64bits_withSeed(pending_.data(), pending_.size(), hash_);
    pending_.clear();
    return hash_;
}

std::string formatHash(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

std::uint64_t chance(std::uint64_t seed, std::uint32_t who, std::uint32_t when, std::uint32_t purpose) {
    std::array<std::uint8_t, 12> bytes{};
    std::size_t at = 0;
    for (const std::uint32_t word : {who, when, purpose})
        for (int shift = 0; shift < 32; shift += 8)
            bytes[at++] = static_cast<std::uint8_t>(word >> shift);
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace reeve
