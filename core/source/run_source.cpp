#include "core/source/run_source.h"

#include "core/base/limits.h"
#include "core/breakpoints/debugger.h"
#include "core/causes/recent_past.h"
#include "core/explain/why.h"
#include "core/flow/flow.h"
#include "core/problems/reporter.h"
#include "core/problems/summary.h"
#include "core/source/agent_past.h"
#include "core/source/describe_moment.h"
#include "core/wording/trials.h"

namespace reeve {
namespace {

/// How far beyond what has been played a step looks for its goal.
constexpr Tick farthestStep = 7 * ticksPerDay;
constexpr std::size_t pastsKept = 16;
constexpr int panMargin = 32;

} // namespace

RunSource::RunSource(std::unique_ptr<History> history)
    : history_(std::move(history)), debugger_(std::make_unique<Debugger>(*history_)), budget_(history_->budget()) {}

RunSource::~RunSource() = default;

Tick RunSource::tick() const {
    return history_->now();
}

TeamId RunSource::team() const {
    return history_->view().rules.teams.find(team_);
}

void RunSource::seek(Tick to, Progress& progress) {
    if (game() && to > history_->run().lastTick() && to <= limits::ticks)
        game()->playTo(to, progress);
    history_->seek(to, progress);
}

std::optional<Halt> RunSource::runTo(Tick to, Progress& progress) {
    const std::optional<Stop> stop = debugger_->runTo(to, progress);
    return stop ? std::optional(Halt{"Breakpoint: " + stop->text, stop->subject}) : std::nullopt;
}

std::vector<std::string> RunSource::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    return debugger_->setBreakpoints(breakpoints);
}

void RunSource::rulesChanged() {
    setBreakpoints(std::vector(debugger_->breakpoints()));
    pasts_.clear();
    nearby_.moment.reset();
}

bool RunSource::hasBreakpoints() const {
    return std::ranges::any_of(debugger_->breakpoints(), &Breakpoint::enabled);
}

bool RunSource::stepTo(const Breakpoint& goal, bool forwards, Progress& progress) {
    const Tick from = tick();
    const Tick reached = history_->reached();
    Debugger search(*history_);
    const bool playsOn = forwards && info().drivesGame();
    if (!search.setBreakpoints({goal}).front().empty() && !playsOn)
        return false;
    if (search.runTo(forwards ? std::max(reached, from + farthestStep) : 0, progress))
        return true;
    const Tick farthest = from + std::min(history_->view().rules.settings.problemAfter, farthestStep);
    while (playsOn && tick() < farthest && game() && game()->playTo(tick() + 1, progress))
        if (search.runTo(never, progress))
            return true;
    // What a game has played cannot be taken back, so the cursor stays with it.
    if (playsOn)
        return false;
    history_->seek(from);
    history_->forgetAfter(reached);
    return false;
}

/// Finding them takes a look at every agent, so it is not done again for a pan within one moment.
const std::vector<AgentId>& RunSource::agentsNear(const Viewport& view) {
    const Rect area = clipped(view, history_->view().mapSize()).area;
    const std::pair moment(tick(), history_->revision());
    if (nearby_.moment != moment || !nearby_.area.contains(area.min) || !nearby_.area.contains(area.max))
        nearby_ = {moment, area.grown(panMargin), history_->view().agentsIn(area.grown(panMargin))};
    return nearby_.agents;
}

Frame RunSource::frame(const FrameRequest& request) {
    const RunView& view = history_->view();
    Frame frame{tick(), history_->reached(), sceneOf(view, request.view, agentsNear(request.view), history_->loops())};
    if (pasts_.size() > request.inspect.size() + pastsKept)
        pasts_.clear();
    for (const std::string& id : request.inspect) {
        const Ref ref = view.find(id);
        if (ref.object()) {
            frame.objects.push_back(viewOf(view, ref.object()));
        } else if (ref.agent() && !frame.agent(id)) {
            AgentDetail& detail = frame.agents.emplace_back(detailOf(view, info(), ref.agent(), history_->loops()));
            detail.askedAs = id;
            std::unique_ptr<AgentPast>& past = pasts_[ref.agent()];
            if (!past)
                past = std::make_unique<AgentPast>();
            past->fill(*history_, info(), ref.agent(), request.hurried, detail);
        }
    }
    return frame;
}

std::vector<AgentView> RunSource::agents() {
    const RunView& view = history_->view();
    const TeamId wanted = team();
    std::vector<AgentView> all;
    all.reserve(view.agentCount());
    for (AgentId id(0); id.index < view.agentCount(); ++id.index)
        if (const AgentState agent = view.agentState(id); agent.present && (!wanted || agent.team == wanted))
            all.push_back(viewOf(view, id, &history_->loops()));
    return all;
}

std::vector<AgentNeeds> RunSource::needs() {
    const RunView& view = history_->view();
    const TeamId wanted = team();
    std::vector<AgentNeeds> all;
    for (AgentId id(0); id.index < view.agentCount(); ++id.index) {
        if (const AgentState agent = view.agentState(id); !agent.alive() || (wanted && agent.team != wanted))
            continue;
        AgentNeeds row{viewOf(view, id, &history_->loops())};
        for (const NeedId need : view.needsOf(id))
            row.levels.push_back({view.rules.nameOf(need), view.need(id, need)->at(view.now())});
        if (row.agent.health < 1 || row.levels.size() > (view.need(id, healthGauge) ? 1 : 0))
            all.push_back(std::move(row));
    }
    return all;
}

Layer<std::uint16_t> RunSource::layer(MapLayer kind, const Viewport& wanted, const std::string& /*subject*/) {
    if (kind == MapLayer::Rooms || kind == MapLayer::Reach)
        return {};
    const Viewport shown = clipped(wanted, history_->view().mapSize());
    auto values = Layer<std::uint16_t>::sampled(
        shown, [&](Pos tile) { return kind == MapLayer::Danger && history_->view().tile(tile).dangerous; });
    if (kind == MapLayer::Danger)
        return values;
    // A step takes some five ticks, so that is as close as samples need be.
    constexpr std::int64_t mostSightings = 400'000;
    const auto every = static_cast<Tick>(std::max<std::int64_t>(
        5, (tick() - history_->first()) * static_cast<std::int64_t>(history_->view().agentCount()) / mostSightings));
    std::vector<std::optional<Pos>> before;
    history_->sample(0, tick(), every, [&, only = team()](const RunView& view, Tick ticks) {
        for (const AgentId id : view.agentsIn(shown.area)) {
            const AgentState agent = view.agentState(id);
            // A recording need not tell of steps.
            const bool walks =
                agent.next ||
                (std::exchange(itemFor(before, id), agent.at).value_or(*agent.at) != *agent.at && !view.sim());
            if (std::uint16_t& cell = values.cells[values.indexOf(*agent.at)];
                agent.alive() && (!only || agent.team == only) &&
                (kind == MapLayer::Traffic ? walks : agent.isIdleOrStuck()))
                cell = static_cast<std::uint16_t>(std::min(0xFFFF, cell + ticks));
        }
    });
    return values;
}

std::vector<LogEntry> RunSource::events(const LogQuery& query) {
    return logOf(*history_, query);
}

Timeline RunSource::timeline(const TimelineQuery& query) {
    Timeline timeline = timelineOf(*history_, query, team());
    for (const Stop& stop : debugger_->stops())
        if (stop.tick >= query.from && stop.tick <= query.to)
            timeline.marks.push_back({stop.tick, TimelineMark::Kind::Breakpoint, stop.text});
    return timeline;
}

int RunSource::laneOf(const std::string& agent) const {
    return reeve::laneOf(*history_, agent, team());
}

std::vector<SeriesPoint> RunSource::series(const SeriesKey& key, Tick from, Tick to, int points) {
    return seriesOf(*history_, key, from, to, points, team());
}

Deferred<Result<Answer>> RunSource::why(const Question& question) {
    const AgentId agent = history_->view().find(question.agent).agent();
    const Loop* current = history_->loops().current(agent, history_->view());
    // Only a simulation's answers take long, and only it can be copied for another thread.
    auto answer = [question, loop = current ? std::optional(*current) : std::nullopt](const Run& run,
                                                                                      Progress* progress) {
        return reeve::why(run.view(), run.evidence(), question, loop ? &*loop : nullptr, progress);
    };
    if (!simulation()) {
        Result<Answer> found = answer(history_->run(), nullptr);
        if (const std::optional<GameAbilities>& linked = info().game; linked && found && found->noFix)
            found->noFix = linked->replays ? Fact() : say::gameCannotReplay();
        return [found](Progress&) { return found; };
    }
    return [answer, run = std::shared_ptr(history_->run().copy()),
            earlier = history_->snapshotUpTo(explain::RecentPast::startFor(tick() - 1, info().clock.dayLength()))](
               Progress& progress) {
        run->lookBackFrom(earlier, progress);
        return answer(*run, &progress);
    };
}

Deferred<Report> RunSource::report() {
    return [start = history_->run().factory(team()), to = simulation() ? tick() : history_->reached()](
               Progress& progress) { return reportOn(*start(), to, progress); };
}

Deferred<Flow> RunSource::flow(Tick from, Tick to) {
    return [start = history_->run().factory(team()), from, to](Progress& progress) {
        return measureFlow(*start(), from, to, progress);
    };
}

void RunSource::setBaseline(std::shared_ptr<History> baseline) {
    baseline_ = std::move(baseline);
    history_->setBudget(budget_ - (baseline_ ? budget_ / 4 : 0));
    if (baseline_)
        baseline_->setBudget(budget_ / 4);
}

Result<void> RunSource::pinBaseline(Progress& /*progress*/) {
    setBaseline(std::make_shared<History>(*history_, budget_ / 4));
    return {};
}

std::vector<SeriesPoint> RunSource::baselineSeries(const SeriesKey& key, Tick from, Tick to, int points) {
    if (!baseline_)
        return {};
    to = std::min(to, history_->reached());
    if (baseline_->reached() < to)
        baseline_->seek(to);
    return seriesOf(*baseline_, key, from, to, points, baseline_->view().rules.teams.find(team_));
}

Deferred<Comparison> RunSource::compareWithBaseline() {
    if (!baseline_)
        return {};
    return [before = baseline_->run().factory(baseline_->view().rules.teams.find(team_)),
            after = history_->run().factory(team()),
            to = std::min(simulation() ? tick() : history_->reached(), baseline_->run().lastTick())](
               Progress& progress) { return compareRuns(before, after, to, to, progress); };
}

void RunSource::inherit(RunSource& old) {
    if (!orders() || !old.orders())
        return;
    Progress progress;
    // Whoever gave them asks again after the reload, and hears then of any that the new rules cannot read.
    orders()->replaceGiven(old.orders()->given(), progress);
    setBreakpoints(old.debugger_->breakpoints());
    setBaseline(old.baseline_);
    history_->lookAhead(old.history_->reached());
}

Comparison compareRuns(const RunFactory& a, const RunFactory& b, Tick aTo, Tick bTo, Progress& progress) {
    const std::array runs{a(), b()};
    Comparison comparison = compare({summarise(*runs[0], aTo, progress), summarise(*runs[1], bTo, progress)});
    if (!runs[0]->view().sim() && !runs[1]->view().sim())
        findParting(*a(), *b(), std::min(aTo, bTo), comparison, progress);
    return comparison;
}

} // namespace reeve
