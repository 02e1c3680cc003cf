#include "core/source/sim_source.h"

#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/platform.h"
#include "core/load/load.h"
#include "core/scenario/reader.h"
#include "core/sim/order_text.h"
#include "core/source/describe_moment.h"
#include "core/source/describe_rules.h"
#include "core/source/sim_history.h"

namespace reeve {
namespace {

using Values = Layer<std::uint16_t>;

/// Numbers the rooms as far as they are in view.
Values roomsOf(const World& world, const Viewport& view) {
    constexpr std::uint16_t unnumbered = airless - 1;
    Values rooms = Values::sampled(view, [&](Pos tile) { return boundsRoom(world[tile].terrain) ? 0 : unnumbered; });
    std::vector<Pos> open;
    std::uint16_t count = 0;
    const auto claim = [&](Pos tile) {
        if (rooms.at(tile) != unnumbered)
            return;
        rooms.cells[rooms.indexOf(tile)] = world[tile].airless ? count | airless : count;
        open.push_back(tile);
    };
    for (int y = view.area.min.y; y <= view.area.max.y; y += view.step)
        for (int x = view.area.min.x; x <= view.area.max.x; x += view.step) {
            if (rooms.at({x, y}) != unnumbered)
                continue;
            count = count % (unnumbered - 1) + 1;
            for (claim({x, y}); !open.empty();) {
                const Pos tile = open.back();
                open.pop_back();
                for (const Pos side : {Pos(view.step, 0), Pos(-view.step, 0), Pos(0, view.step), Pos(0, -view.step)})
                    claim(tile + side);
            }
        }
    return rooms;
}

Values reachOf(const SimView& sim, const Viewport& view, Ref subject) {
    if (!sim.world().exists(subject))
        return {};
    const Place place = subject.agent() ? Place::tile(sim.body(subject.agent()).at) : sim.placeOf(subject);
    return Values::sampled(view, [&](Pos tile) {
        if (!sim.navigator().connected(tile, place, Passage::Any))
            return 0;
        return sim.navigator().connected(tile, place, Passage::Safe) ? 1 : 2;
    });
}

/// One for each pixel that has any, and kind. Unlike a recording's, a scenario's orders are known before they are
/// given.
std::vector<TimelineMark> orderMarks(const Simulation& run, const TimelineQuery& query) {
    std::map<std::pair<Tick, bool>, std::pair<std::size_t, int>> firstAndCount;
    for (std::size_t index = 0; index < run.orderCount(); ++index)
        if (const Tick tick = run.order(index).tick; tick >= query.from && tick <= query.to)
            ++firstAndCount
                  .try_emplace({tick / std::max(1, query.grain), index >= run.scenario().orders.size()}, index, 0)
                  .first->second.second;
    std::vector<TimelineMark> marks;
    for (const auto& [place, found] : firstAndCount) {
        const auto [first, count] = found;
        marks.push_back(
            {run.order(first).tick, place.second ? TimelineMark::Kind::GivenOrder : TimelineMark::Kind::Order,
             describeOrder(run.order(first).written) + (count > 1 ? " and " + counted(count - 1, "more order") : "")});
    }
    return marks;
}

class SimSource final : public RunSource, OrderTaker {
public:
    SimSource(std::unique_ptr<SimHistory> made, std::string setup)
        : SimSource(*made, std::move(made), std::move(setup)) {}

    const RunInfo& info() override { return info_; }
    OrderTaker* orders() override { return this; }
    const Simulation* simulation() const override { return &history_.simulation(); }

    Values layer(MapLayer kind, const Viewport& wanted, const std::string& subject) override {
        const SimView& sim = simulation()->sim();
        const Viewport view = clipped(wanted, sim.mapSize());
        return kind == MapLayer::Rooms   ? roomsOf(sim.world(), view)
               : kind == MapLayer::Reach ? reachOf(sim, view, sim.find(subject))
                                         : RunSource::layer(kind, wanted, subject);
    }

    Timeline timeline(const TimelineQuery& query) override {
        Timeline timeline = RunSource::timeline(query);
        std::erase_if(timeline.marks, [](const TimelineMark& mark) { return mark.kind == TimelineMark::Kind::Order; });
        const std::vector<TimelineMark> orders = orderMarks(*simulation(), query);
        timeline.marks.insert(timeline.marks.begin(), orders.begin(), orders.end());
        return timeline;
    }

    Deferred<Result<std::vector<ExpectationResult>>> checkExpectations() override {
        return [scenario = latest_, orders = history_.givenOrders()](Progress& progress) {
            SimRun run(scenario, orders);
            return reeve::checkExpectations(run, scenario->expectations, progress);
        };
    }

    bool takeOnIfSameRun(RunSource& reloaded) override {
        const auto* other = dynamic_cast<const SimSource*>(&reloaded);
        if (!other || setup_.empty() || other->setup_ != setup_)
            return false;
        latest_ = other->latest_;
        info_ = other->info_;
        return true;
    }

    Result<void> give(const std::vector<Value>& orders) override {
        std::vector<Order> read;
        for (Value written : orders) {
            written.erase("tick");
            written.erase("time");
            Result<Order> order = readStamped(written, tick());
            if (!order)
                return tl::unexpected(order.error());
            read.push_back(std::move(*order));
        }
        const Tick reached = history_.reached();
        if (const Applied applied = history_.give(read); !applied)
            return errorIn({}, applied.error());
        history_.lookAhead(reached);
        return {};
    }

    std::vector<Value> given() const override {
        std::vector<Value> orders;
        for (const Order& order : history_.givenOrders())
            orders.push_back(order.written);
        return orders;
    }

    Diagnostics replaceGiven(const std::vector<Value>& orders, Progress& progress) override {
        std::vector<Order> read;
        Diagnostics mistakes;
        for (const Value& written : orders) {
            if (Result<Order> order = readStamped(written, 0))
                read.push_back(std::move(*order));
            else
                mistakes.push_back({{}, 0, 0, describeOrder(written) + ": " + order.error().front().message});
        }
        const Tick reached = history_.reached();
        history_.setGivenOrders(std::move(read), progress);
        if (!progress.cancelled())
            history_.lookAhead(reached);
        return mistakes;
    }

private:
    SimSource(SimHistory& history, std::unique_ptr<SimHistory>&& owned, std::string setup)
        : RunSource(std::move(owned)), history_(history), latest_(history.simulation().sharedScenario()),
          setup_(std::move(setup)), info_(infoOf(*latest_)) {}

    Result<Order> readStamped(const Value& written, Tick now) const {
        return readOrder(written, simulation()->scenario(), now).map([&](Order order) {
            order.written = stampedOrder(written, order.tick);
            return order;
        });
    }

    SimHistory& history_;
    /// The scenario as last loaded, whose expectations may be newer than those of the run.
    ScenarioPtr latest_;
    /// All that the run depends on, as JSON. Empty if the scenario did not come from a text.
    std::string setup_;
    RunInfo info_;
};

std::unique_ptr<RunSource> simSourceOf(ScenarioPtr scenario, std::string setup) {
    return std::make_unique<SimSource>(
        std::make_unique<SimHistory>(std::move(scenario), HistoryOptions{.findsLoops = true}), std::move(setup));
}

} // namespace

Result<std::unique_ptr<RunSource>> openSimSource(const std::string& text, const std::string& path) {
    Sources sources;
    std::optional<Value> root = parseJson(sources.add(path, decodeText(text)), sources);
    const Draft draft = root ? loadDraft(*root, sources, utf8Path(path)) : Draft{nullptr, sources.diagnostics()};
    if (!draft.mistakes.empty())
        return tl::unexpected(draft.mistakes);
    for (const char* key : {"expect", "name", "note", "meta"})
        root->erase(key);
    return simSourceOf(draft.scenario, toJson(*root) + toJson(draft.scenario->ownRules));
}

std::unique_ptr<RunSource> makeSimSource(std::shared_ptr<const Scenario> scenario) {
    return simSourceOf(std::move(scenario), {});
}

} // namespace reeve
