#include "reeve/colony.h"

#include "core/api/host_actions.h"
#include "core/api/hosted_run.h"
#include "core/base/json.h"
#include "core/load/load.h"

#include <fmt/format.h>

namespace reeve {
namespace {

template <class T>
Expected<T> failure(const Diagnostics& mistakes) {
    return Expected<T>::failure(std::string(trimmed(describe(mistakes))));
}

} // namespace

Expected<Colony> Colony::load(const std::filesystem::path& file, const std::vector<HostAction>& actions) {
    const Result<ScenarioPtr> scenario =
        registryWith(actions).and_then([&](const auto& registry) { return loadScenarioFile(file, {registry}); });
    return scenario ? Colony(std::make_unique<Parts>(*scenario)) : failure<Colony>(scenario.error());
}

Expected<Colony> Colony::fromText(std::string json, const std::vector<HostAction>& actions) {
    const Result<ScenarioPtr> scenario = registryWith(actions).and_then(
        [&](const auto& registry) { return loadScenarioText(std::move(json), "scenario", {registry}); });
    return scenario ? Colony(std::make_unique<Parts>(*scenario)) : failure<Colony>(scenario.error());
}

Colony::Colony(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Colony::Colony(const Colony& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}
Colony::Colony(Colony&& other) noexcept = default;
Colony& Colony::operator=(Colony&& other) noexcept = default;
Colony::~Colony() = default;

Colony& Colony::operator=(const Colony& other) {
    if (this != &other)
        parts_ = std::make_unique<Parts>(*other.parts_);
    return *this;
}

int Colony::tick() const {
    return parts_->simulation().now();
}

std::string Colony::time() const {
    return parts_->simulation().scenario().clock.format(tick());
}

std::uint64_t Colony::hash() const {
    return parts_->simulation().hash();
}

void Colony::step(int ticks) {
    parts_->runTo(tick() + std::clamp(ticks, 0, limits::ticks - tick()));
}

void Colony::stepBack(int ticks) {
    parts_->backTo(tick() - std::clamp(ticks, 0, tick()));
}

Expected<> Colony::give(std::string_view orderJson) {
    const Result<Value> written = parseJson(std::string(orderJson), "order");
    return written ? parts_->give(*written) : failure<std::monostate>(written.error());
}

std::vector<std::string> Colony::workerIds() const {
    const SimView& sim = parts_->simulation().sim();
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < sim.agentCount(); ++i)
        if (!sim.body(AgentId(i)).removed)
            ids.push_back(sim.nameOf(AgentId(i)));
    return ids;
}

Expected<int> Colony::stock(std::string_view id, std::string_view good) const {
    const SimView& sim = parts_->simulation().sim();
    const Ref holder = sim.find(std::string(id));
    const GoodSet goods = sim.rules.goodsNamed(good);
    if (!holder)
        return Expected<int>::failure(fmt::format("there is no object or agent {}", inQuotes(id)));
    if (goods.none())
        return Expected<int>::failure(fmt::format("there is no good or tag {}", inQuotes(good)));
    if (holder.object())
        return static_cast<int>(sim.object(holder.object()).stock.count(goods));
    const GoodCount load = sim.body(holder.agent()).load;
    return load.count > 0 && goods[load.good.index] ? load.count : 0;
}

void Colony::listen(std::function<void(const ColonyEvent&)> listener) {
    parts_->listen(std::move(listener));
}

Expected<> Colony::record(const std::filesystem::path& file) {
    return parts_->record(file);
}

Expected<> Colony::stopRecording() {
    return parts_->stopRecording();
}

} // namespace reeve
