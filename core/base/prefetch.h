#pragma once

#include <cstddef>

namespace reeve {

/// Asks the processor to load memory that will soon be read.
inline void prefetchBytes([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t count) {
#if defined(__GNUC__)
    constexpr std::size_t cacheLine = 64;
    for (std::size_t offset = 0; offset < count; offset += cacheLine)
        __builtin_prefetch(static_cast<const char*>(first) + offset);
    __builtin_prefetch(static_cast<const char*>(first) + count - 1);
    // Without this g++ finds that the function has no effect, and drops the call.
    asm volatile("");
#endif
}

} // namespace reeve
