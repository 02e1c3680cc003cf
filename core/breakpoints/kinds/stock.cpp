#include "core/breakpoints/detector.h"

namespace reeve {

namespace {

class StockDetector : public Detector {
public:
    StockDetector(const Breakpoint& breakpoint, const Rules& rules)
        : Detector(breakpoint, rules), good_(rules.goods.find(breakpoint.good)) {}

    EventKinds wanted() const override { return eventKinds(EventKind::Stock, EventKind::Change); }

    void on(const Event& event, const RunView& view) override {
        if (const ObjectId id = event.subject.object(); id && breakpoint.object.empty()) {
            const double units = view.isStore(view.objectState(id)) ? unitsIn(id, view) : 0;
            if (units != 0 || held_.contains(id.index))
                total_ += units - std::exchange(held_[id.index], units);
        }
    }

    // Only whole ticks count, since those are all that the window can show.
    Tick endTick(const RunView& view) override {
        const ObjectId object = breakpoint.object.empty() ? ObjectId() : view.find(breakpoint.object).object();
        const double total = object ? unitsIn(object, view) : total_;
        if (crossing_.moveTo(breakpoint.rising ? total >= breakpoint.level : total <= breakpoint.level))
            hits.push_back({object, {}, {}});
        return never;
    }

private:
    double unitsIn(ObjectId id, const RunView& view) const {
        double sum = 0;
        for (const auto& [good, units] : view.goods(id))
            sum += !good_ || good == good_ ? units : 0;
        return sum;
    }

    GoodId good_;
    std::unordered_map<std::uint32_t, double> held_;
    double total_ = 0;
    Crossing crossing_;
};

std::string describeStock(const Breakpoint& at, const Clock& /*clock*/) {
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
