#include "core/base/to_front.h"
#include "core/fixes/fixes.h"
#include "core/fixes/ranking.h"
#include "core/fixes/trial.h"
#include "core/fixes/undo.h"
#include "core/fixes/ways.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

constexpr std::size_t mostRescuesTried = 8;

std::vector<Remedy> rescuesFor(const Simulation& run, AgentId agent, const PostMortem& death, AgentId killer) {
    const SimView& sim = run.sim();
    std::vector<Remedy> remedies = undoing(run, death.trail.causes);
    const auto take = [&](std::vector<Remedy> more) { std::ranges::move(more, std::back_inserter(remedies)); };
    if (killer && killer.index < sim.agentCount())
        remedies.push_back({"threat",
                            say::getRidOf(thing(sim, killer)),
                            {Value::object({{"do", "remove"}, {"id", sim.nameOf(killer)}})}});
    take(liftingDangers(sim, agent, {sim.body(agent).at}));
    if (const Entry* entry = death.state ? entryOf(sim.mind(agent), death.state) : nullptr) {
        Obstacle obstacle = obstacleOf(sim, agent, *entry);
        obstacle.state = entry->state;
        if (const std::vector<Failure> ahead = forecast(sim, agent, entry->state, entry->target);
            !obstacle.failure && !ahead.empty())
            obstacle = failingWith(obstacle, ahead.back());
        if (obstacle)
            take(remediesFor(sim, obstacle));
    }
    moveToFront(remedies, std::not_fn(&Remedy::isGift));
    remedies.resize(std::min(remedies.size(), mostRescuesTried));
    return remedies;
}

} // namespace

void addRescues(const Replays& replays, AgentId agent, const PostMortem& death, Answer& answer, Progress* progress) {
    answer.hasFixes = true;
    const SimView& after = replays.run().sim();
    const Tick died = after.mind(agent).since;
    // An order can be undone only once it has been given.
    Tick from = death.troubleBegan;
    for (const Cause& cause : death.trail.causes)
        from = std::max(from, cause.order ? cause.tick : 0);
    const std::unique_ptr<Simulation> before = replays.copyAt(from);
    const Tick end = std::min(died + trialLength(after), limits::ticks);
    Ranking ranking;
    int attempts = 0;
    std::optional<Trial> control;
    const bool isAlive = from < died && agent.index < before->sim().agentCount();
    for (const Remedy& remedy :
         isAlive ? rescuesFor(*before, agent, death, deathOf(after, agent).killer) : std::vector<Remedy>()) {
        Fix fix = fixOf({remedy}, from);
        Trial trial(*before, agent, death.state, true);
        if (!ranking.wants(fix) ||
            !std::ranges::all_of(fix.orders, [&](const Value& order) { return trial.give(order); }))
            continue;
        ++attempts;
        trial.runTo(end, progress);
        fix.resumesAt = trial.resumedAt().value_or(from);
        fix.state = trial.resumedAt() ? after.rules.states[trial.state()].name : "";
        fix.worksFor = end - fix.resumesAt;
        if (trial.sim().body(agent).alive())
            trial.runOn(end, progress);
        if (!trial.sim().body(agent).alive())
            continue;
        if (!control)
            control.emplace(*before, agent, death.state, true).runOn(end, progress);
        fix.change = say::goBack(from, fix.change);
        fix.proof = say::staysAlive(thing(after, agent), end, end - died);
        if (!progress || !progress->cancelled())
            ranking.add(std::move(fix), agent, trial.tally(), control->tally(), end);
    }
    answer.fixes = ranking.best();
    if (answer.fixes.empty())
        answer.noFix = progress && progress->cancelled() ? say::searchCancelled()
                       : attempts == 0                   ? say::noSmallChange()
                                       : say::nothingSaved(say::tried({attempts, "change"}), from, thing(after, agent));
}

} // namespace reeve::explain
