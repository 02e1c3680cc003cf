#pragma once

#include <algorithm>

namespace reeve {

/// Moves the items that pass to the front, and keeps their order. With libstdc++ 12, Clang finds `stable_partition`
/// deprecated.
template <class Items, class Test>
void moveToFront(Items& items, const Test& test) {
    auto front = items.begin();
    for (auto each = front; each != items.end(); ++each)
        if (test(*each))
            std::rotate(front++, each, each + 1);
}

} // namespace reeve
