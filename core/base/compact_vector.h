#pragma once

#include <boost/container/vector.hpp>

#include <algorithm>
#include <cstdint>

namespace reeve {

/// Two thirds the size of a `std::vector`, for the lists that every agent and object has and that are mostly empty.
template <class T>
using CompactVector =
    boost::container::vector<T, void, boost::container::vector_options_t<boost::container::stored_size<std::uint32_t>>>;

template <class T, class Test>
void eraseIf(CompactVector<T>& items, const Test& test) {
    items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

} // namespace reeve
