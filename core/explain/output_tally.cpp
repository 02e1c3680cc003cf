#include "core/explain/output_tally.h"

namespace reeve::explain {
namespace {

/// When a run has more stretches of output than this, they are joined in pairs.
constexpr std::size_t mostStretches = 512;

} // namespace

void OutputTally::count(const Event& event) {
    const int made = event.amount;
    if (made == 0)
        return;
    makeRoomFor(event.tick);
    std::vector<std::int64_t>& amounts = output_[event.good];
    amounts.resize(stretchOf(event.tick) + 1);
    amounts.back() += made;
}

std::size_t OutputTally::stretchOf(Tick tick) const {
    return static_cast<std::size_t>(std::max(tick - 1, 0) / every_);
}

void OutputTally::makeRoomFor(Tick tick) {
    for (; stretchOf(tick) >= mostStretches; every_ *= 2) {
        for (auto& [good, amounts] : output_) {
            for (std::size_t i = 0; i < amounts.size(); ++i)
                amounts[i / 2] += std::exchange(amounts[i], 0);
            amounts.resize((amounts.size() + 1) / 2);
        }
    }
}

void OutputTally::writeTo(Report& report, const SimView& sim) {
    makeRoomFor(sim.now());
    report.outputEvery = every_;
    for (auto [good, amounts] : output_) {
        amounts.resize(stretchOf(sim.now()) + 1);
        report.output[sim.rules.goods[good].name] = std::move(amounts);
    }
}

} // namespace reeve::explain
