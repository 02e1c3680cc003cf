#include "core/source/live_source.h"

#include "core/base/text.h"
#include "core/explain/habits.h"
#include "core/explain/report.h"
#include "core/explain/why.h"
#include "core/load/load.h"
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

/// Adds what a badge stands for, which the answer about an agent that looks busy would leave out.
void explainBadge(Answer& answer, const Simulation& run, const std::optional<Habit>& habit, Progress& progress) {
    const SimView& sim = run.sim();
    if (habit) {
        answer.nearly.insert(answer.nearly.begin(),
                             std::exchange(answer.text, answer.agent + ' ' + habitText(sim, *habit)));
        return;
    }
    const AgentId agent = sim.find(answer.agent).agent();
    if (!agent || viewOf(sim, agent).badge != Badge::Neglect)
        return;
    const Entry& entry = *neglectedEntry(sim.mind(agent));
    const std::string& state = sim.rules.states[entry.state].name;
    const Result<Answer> whyNot = why(run, {.agent = answer.agent, .state = state, .fixes = false}, &progress);
    std::erase_if(answer.also, [&](const Blocker& blocker) { return blocker.state == state; });
    answer.also.insert(answer.also.begin(), {"neglect", state,
                                             capitalised(spoken(sim.rules.needs[entry.need].name)) + " is urgent." +
                                                 (whyNot ? ' ' + whyNot->text : "")});
}

Value cycleOf(const Habit& habit, const Rules& rules) {
    Value nodes = Value::array();
    for (const NodeId node : habit.cycle)
        nodes.push(rules[node].name);
    return Value::object({{"state", rules.states[rules[habit.cycle.front()].owner].name}, {"nodes", nodes}});
}

class LiveSource : public RunSource {
public:
    explicit LiveSource(std::shared_ptr<const Scenario> scenario) : history_(std::move(scenario)) {
        // Listening changes no run.
        const_cast<Simulation&>(history_.simulation()).addListener(habits_);
    }

    History& history() { return history_; }

    RunInfo info() override { return infoOf(sim().scenario); }
    Tick tick() const override { return history_.now(); }
    void seek(Tick to, Progress& progress) override { history_.seek(to, progress); }
    std::optional<Halt> runTo(Tick to, Progress& progress) override { return stepper_.runTo(to, progress); }

    Frame frame(const FrameRequest& request) override {
        forgetStaleHabits();
        Frame frame{tick(), history_.reached(), sceneOf(sim(), request.view, agentsNear(request.view))};
        for (const std::string& id : request.inspect) {
            const Ref ref = sim().find(id);
            if (ref.object()) {
                frame.objects.push_back(viewOf(sim(), ref.object()));
            } else if (ref.agent() && !frame.agent(id)) {
                if (pasts_.size() > request.inspect.size() + pastsKept)
                    pasts_.clear();
                pasts_[ref.agent()].fill(history_, ref.agent(), request.hurried,
                                         frame.agents.emplace_back(detailOf(sim(), ref.agent())));
            }
        }
        for (AgentView& view : frame.scene.agents)
            markHabit(view, sim().find(view.id).agent());
        for (AgentDetail& detail : frame.agents)
            markHabit(detail.agent, sim().find(detail.agent.id).agent());
        return frame;
    }

    std::vector<AgentView> agents() override {
        std::vector<AgentView> all;
        all.reserve(sim().agentCount());
        for (std::size_t i = 0; i < sim().agentCount(); ++i)
            if (!sim().body(AgentId(i)).removed)
                markHabit(all.emplace_back(viewOf(sim(), AgentId(i))), AgentId(i));
        return all;
    }

    Values layer(MapLayer kind, const Viewport& wanted, const std::string& subject) override {
        const World& world = sim().world();
        const Viewport view = clipped(wanted, world.width, world.height);
        if (kind == MapLayer::Rooms)
            return roomsOf(world, view);
        if (kind == MapLayer::Reach)
            return reachOf(sim(), view, sim().find(subject));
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
        const AgentId agent = sim().find(asked.agent).agent();
        const Habit* habit = asked.state.empty() ? habitOf(agent) : nullptr;
        return [run = std::make_shared<Simulation>(history_.simulation()),
                question =
                    Question{.agent = asked.agent, .state = asked.state, .object = asked.object, .fixes = asked.fixes},
                habit = habit ? std::optional(*habit) : std::nullopt](Progress& progress) {
            Result<Answer> answer = reeve::why(*run, question, &progress);
            if (!answer)
                return Value();
            if (question.state.empty())
                explainBadge(*answer, *run, habit, progress);
            Value said = toValue(*answer, run->scenario().clock);
            if (habit && !habit->cycle.empty())
                said.set("cycle", cycleOf(*habit, run->sim().rules));
            return said;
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
    static constexpr int panMargin = 32;

    struct Nearby {
        std::optional<std::pair<Tick, int>> moment;
        Rect area;
        std::vector<AgentId> agents;
    };

    const SimView& sim() const { return history_.simulation().sim(); }

    void forgetStaleHabits() {
        if (std::exchange(habitsRevision_, history_.revision()) != history_.revision())
            habits_.forgetAfter(tick());
    }

    const Habit* habitOf(AgentId agent) {
        forgetStaleHabits();
        return agent && sim().mind(agent).status == Status::Busy ? habits_.at(agent, tick()) : nullptr;
    }

    void markHabit(AgentView& view, AgentId agent) {
        if (habitOf(agent))
            view.badge = Badge::Circling;
    }

    /// Finding them takes a look at every agent, so it is not done again for a pan within one moment.
    const std::vector<AgentId>& agentsNear(const Viewport& view) {
        const Rect area = clipped(view, sim().world().width, sim().world().height).area;
        const std::pair moment(tick(), history_.revision());
        if (nearby_.moment != moment || !nearby_.area.contains(area.min) || !nearby_.area.contains(area.max)) {
            const Rect around = area.grown(panMargin);
            nearby_ = {moment, around, agentsIn(sim(), around)};
        }
        return nearby_.agents;
    }

    History history_;
    HabitWatch habits_{sim().rules};
    int habitsRevision_ = 0;
    LiveStepper stepper_{history_};
    std::map<AgentId, AgentPast> pasts_;
    Nearby nearby_;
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
