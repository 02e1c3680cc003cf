#include "core/scenario/goods.h"

#include <algorithm>

namespace reeve {

std::int64_t Goods::count(const GoodSet& set) const {
    std::int64_t sum = 0;
    for (const GoodCount& each : items_)
        sum += set[each.good.index] ? each.count : 0;
    return sum;
}

void Goods::add(GoodId good, int amount) {
    auto at = items_.begin();
    while (at != items_.end() && at->good < good)
        ++at;
    if (at == items_.end() || at->good != good)
        at = items_.insert(at, {good, 0});
    at->count += amount;
    if (at->count == 0)
        items_.erase(at);
}

} // namespace reeve
