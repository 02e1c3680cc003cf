#pragma once

#include <boost/container/small_vector.hpp>

namespace reeve {

template <class T, std::size_t Inline>
using SmallVector = boost::container::small_vector<T, Inline>;

} // namespace reeve
