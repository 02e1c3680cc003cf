#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <list>
#include <vector>

namespace reeve {

/// Sorts by a key, and keeps the order of equals. With libstdc++ 12, Clang finds `stable_sort` deprecated.
template <class Item, class Key, class Less = std::less<>>
void stableSort(std::vector<Item>& items, Key key, Less less = {}) {
    std::list<Item> sorted(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
    sorted.sort([&](const Item& a, const Item& b) { return less(std::invoke(key, a), std::invoke(key, b)); });
    std::ranges::move(sorted, items.begin());
}

} // namespace reeve
