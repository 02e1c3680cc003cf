#include "core/replay/activity.h"
#include "core/replay/detector.h"

namespace reeve {

namespace {

class StockDetector : public Detector {
public:
    StockDetector(const Breakpoint& breakpoint, const Rules& rules)
        : Detector(breakpoint, rules), good_(rules.goods.find(breakpoint.good)) {}

    EventKinds wanted() const override { return eventKinds(EventKind::Stock, EventKind::Change); }

    void begin(const SimView& sim) override {
        if (breakpoint.object.empty()) {
            for (std::size_t object = 0; object < sim.world().objects.size(); ++object)
                count(sim, ObjectId(object));
        } else {
            object_ = sim.find(breakpoint.object).object();
            if (object_)
                count(sim, object_);
        }
        afterTick(sim);
    }

    void on(const Event& event, const SimView& sim) override {
        const ObjectId id = event.subject.object();
        if (!id)
            return;
        if (!breakpoint.object.empty() && event.kind == EventKind::Change && id != object_ &&
            sim.nameOf(id) == breakpoint.object)
            object_ = id;
        if (breakpoint.object.empty() || id == object_)
            count(sim, id);
    }

    // Only whole ticks count, since those are all that the window can show.
    void afterTick(const SimView&) override {
        const auto total = static_cast<double>(total_);
        if (crossing_.moveTo(breakpoint.rising ? total >= breakpoint.level : total <= breakpoint.level))
            hits.push_back({object_, {}, {}});
    }

private:
    void count(const SimView& sim, ObjectId id) {
        const Object& object = sim.object(id);
        const bool counts = !object.removed && (id == object_ || !sim.typeOf(id).isResource());
        if (!counts && !held_.contains(id.index))
            return;
        std::int64_t held = 0;
        if (counts)
            held = good_ ? object.stock.count(good_) : object.stock.total();
        total_ += held - std::exchange(held_[id.index], held);
    }

    GoodId good_;
    ObjectId object_;
    std::unordered_map<std::uint32_t, std::int64_t> held_;
    std::int64_t total_ = 0;
    Crossing crossing_;
};

std::string describeStock(const Breakpoint& at) {
    return (at.good.empty() ? "the stock" : spoken(at.good)) + " in " + (at.object.empty() ? "all stores" : at.object) +
           " " + crossingOf(at);
}

} // namespace

void addStockBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"stock", "A stock reaches a level",
                     BreakpointKind::Object | BreakpointKind::Good | BreakpointKind::Level, describeStock,
                     makeDetector<StockDetector>});
}

} // namespace reeve
