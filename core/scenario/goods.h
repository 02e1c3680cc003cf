#pragma once

#include "core/base/ids.h"
#include "core/base/limits.h"
#include "core/base/small_vector.h"

#include <bitset>

namespace reeve {

using GoodSet = std::bitset<limits::goods>;

struct GoodCount {
    GoodId good;
    std::int32_t count = 0;

    bool operator==(const GoodCount&) const = default;
};

/// Amounts of goods, in the rules' order and without zeros.
class Goods {
public:
    int count(GoodId good) const {
        for (const GoodCount& each : items_)
            if (each.good == good)
                return each.count;
        return 0;
    }
    std::int64_t count(const GoodSet& set) const;
    std::int64_t total() const;
    GoodSet kinds() const;
    void add(GoodId good, int amount);

    bool empty() const { return items_.empty(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    bool operator==(const Goods&) const = default;

private:
    SmallVector<GoodCount, 1> items_;
};

inline GoodSet Goods::kinds() const {
    GoodSet goods;
    for (const GoodCount& each : items_)
        goods.set(each.good.index);
    return goods;
}

inline std::int64_t Goods::total() const {
    std::int64_t sum = 0;
    for (const GoodCount& each : items_)
        sum += each.count;
    return sum;
}

} // namespace reeve
