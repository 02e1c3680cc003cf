#include "core/behavior/viewpoint.h"

#include "core/base/hash.h"
#include "core/scenario/fields.h"

namespace reeve {

Ref Viewpoint::resolve(const Subject& subject) const {
    if (!subject.slot)
        return run_.find(subject.id);
    return sim_ || subject.slot == slot::self ? slot(subject.slot).ref : Ref();
}

double Viewpoint::units(Ref holder, GoodsChoice goods) const {
    double sum = 0;
    for (const auto& [good, count] : run_.goods(holder))
        if (!goods || goods.listed == allGoods ||
            (sim_ ? sim_->includes(goods, job(), good)
                  : goods.listed && good.index < limits::goods && rules()[goods.listed][good.index]))
            sum += count;
    return sum;
}

std::uint32_t Viewpoint::roll(std::uint32_t purpose, std::uint32_t count) const {
    // Each candidate has its own luck.
    return static_cast<std::uint32_t>(chance(sim_->scenario.seed + it_.bits(), agent_.index, now(), purpose) % count);
}

std::shared_ptr<const std::vector<Slot>> Viewpoint::variables() const {
    return std::make_shared<const std::vector<Slot>>(mind().variables.begin() + mind().stack.back().firstSlot,
                                                     mind().variables.end());
}

} // namespace reeve
