#include "core/source/live_source.h"

#include "core/explain/habits.h"
#include "core/explain/report.h"
#include "core/explain/why.h"
#include "core/io/load.h"
#include "core/source/agent_past.h"
#include "core/source/describe.h"
#include "core/source/event_log.h"
#include "core/source/live_stepper.h"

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

Values reachOf(const Stage& stage, const Viewport& view, Ref subject) {
    if (!stage.world().exists(subject))
        return {};
    const Place place = subject.agent() ? Place::tile(stage.body(subject.agent()).at) : stage.placeOf(subject);
    return Values::sampled(view, [&](Pos tile) {
        if (!stage.navigator().connected(tile, place, Passage::Any))
            return 0;
        return stage.navigator().connected(tile, place, Passage::Safe) ? 1 : 2;
    });
}

class LiveSource : public RunSource {
public:
    explicit LiveSource(std::shared_ptr<const Scenario> scenario) : history_(std::move(scenario)) {
        // Listening changes no run.
        const_cast<Simulation&>(history_.simulation()).addListener(habits_);
    }

    History& history() { return history_; }

    RunInfo info() override { return infoOf(stage().scenario); }
    Tick tick() const override { return history_.now(); }
    void seek(Tick to, Progress& progress) override { history_.seek(to, progress); }
    std::optional<Halt> runTo(Tick to, Progress& progress) override { return stepper_.runTo(to, progress); }

    Frame frame(const FrameRequest& request) override {
        Frame frame{tick(), history_.reached(), sceneOf(stage(), request.view)};
        for (const std::string& id : request.inspect) {
            const Ref ref = stage().find(id);
            if (ref.object()) {
                frame.objects.push_back(viewOf(stage(), ref.object()));
            } else if (ref.agent() && !frame.agent(id)) {
                if (pasts_.size() > request.inspect.size() + pastsKept)
                    pasts_.clear();
                pasts_[ref.agent()].fill(history_, ref.agent(), request.hurried,
                                         frame.agents.emplace_back(detailOf(stage(), ref.agent())));
            }
        }
        markHabits(frame.scene.agents);
        for (AgentDetail& detail : frame.agents)
            markHabits({&detail.agent, 1});
        return frame;
    }

    std::vector<AgentView> agents() override {
        std::vector<AgentView> all;
        all.reserve(stage().agentCount());
        for (std::size_t i = 0; i < stage().agentCount(); ++i)
            if (!stage().body(AgentId(i)).removed)
                all.push_back(viewOf(stage(), AgentId(i)));
        markHabits(all);
        return all;
    }

    Values layer(MapLayer kind, const Viewport& wanted, const std::string& subject) override {
        const World& world = stage().world();
        const Viewport view = clipped(wanted, world.width, world.height);
        if (kind == MapLayer::Rooms)
            return roomsOf(world, view);
        if (kind == MapLayer::Reach)
            return reachOf(stage(), view, stage().find(subject));
        Values values =
            Values::sampled(view, [&](Pos tile) { return kind == MapLayer::Danger && world[tile].dangerous(); });
        if (kind != MapLayer::Danger)
            history_.heat(kind == MapLayer::Traffic ? History::Heat::Walking : History::Heat::Idle,
                          [&](Pos tile, Tick ticks) {
                              if (!view.area.contains(tile))
                                  return;
                              std::uint16_t& cell = values.cells[values.indexOf(tile)];
                              cell = static_cast<std::uint16_t>(std::min(0xFFFF, cell + ticks));
                          });
        return values;
    }

    std::vector<LogEntry> events(const LogQuery& query) override { return logOf(history_, query); }
    std::vector<SeriesPoint> series(const SeriesKey& key, Tick from, Tick to, int points) override {
        return stepper_.series(key, from, to, points);
    }

    Deferred<Value> why(const WhyQuestion& asked) override {
        const AgentId agent = stage().find(asked.agent).agent();
        const Habit* habit = agent && asked.state.empty() ? habits().at(agent, tick()) : nullptr;
        return [run = std::make_shared<Simulation>(history_.simulation()),
                question =
                    Question{.agent = asked.agent, .state = asked.state, .object = asked.object, .fixes = asked.fixes},
                remark = habit ? asked.agent + ' ' + habitText(stage(), *habit) : ""](Progress& progress) {
            Result<Answer> answer = reeve::why(*run, question, &progress);
            if (answer && !remark.empty())
                answer->nearly.insert(answer->nearly.begin(), remark);
            return answer ? toValue(*answer, run->scenario().clock) : Value();
        };
    }

    Deferred<Value> report() override {
        return [scenario = history_.simulation().sharedScenario(), given = history_.givenOrders(),
                ticks = tick()](Progress& progress) { return toValue(reportOn(scenario, given, ticks, progress)); };
    }

    Result<void> give(const std::vector<Value>& orders) override { return stepper_.give(orders); }
    Stepper* stepper() override { return &stepper_; }

private:
    static constexpr std::size_t pastsKept = 16;

    const Stage& stage() const { return history_.simulation().stage(); }

    const HabitWatch& habits() {
        if (std::exchange(habitsRevision_, history_.revision()) != history_.revision())
            habits_.forgetAfter(tick());
        return habits_;
    }

    void markHabits(std::span<AgentView> views) {
        if (habits().any())
            for (AgentView& view : views)
                if (const AgentId agent = stage().find(view.id).agent();
                    view.status == "busy" && agent && habits_.at(agent, tick()))
                    view.badge = Badge::Circling;
    }

    History history_;
    HabitWatch habits_{stage().rules};
    int habitsRevision_ = 0;
    LiveStepper stepper_{history_};
    std::map<AgentId, AgentPast> pasts_;
};

} // namespace

Result<std::unique_ptr<RunSource>> openLiveSource(const std::string& text, const std::string& path) {
    return loadScenarioText(text, path).map(makeLiveSource);
}

std::unique_ptr<RunSource> makeLiveSource(std::shared_ptr<const Scenario> scenario) {
    return std::make_unique<LiveSource>(std::move(scenario));
}

History* historyOf(RunSource& source) {
    auto* live = dynamic_cast<LiveSource*>(&source);
    return live ? &live->history() : nullptr;
}

} // namespace reeve
