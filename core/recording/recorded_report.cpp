#include "core/recording/recorded_report.h"

#include "core/recording/views.h"

#include <fmt/format.h>

namespace reeve::recording {
namespace {

/// Each takes a seek.
constexpr std::size_t problemsExplained = 40;

std::string nameOr(const Catalog& catalog, Name reason, const char* fallback) {
    return reason ? catalog.names[reason] : fallback;
}

void addLostTime(const Snapshot& shot, Report& report) {
    for (std::size_t i = 0; i < shot.moment.agents.size(); ++i) {
        const AgentRecord& agent = shot.moment.agents[i];
        const auto add = [&](const AgentRecord::Lost& lost) {
            if (lost.ticks == 0 || (lost.standing != Standing::Idle && lost.standing != Standing::Stuck))
                return;
            const std::string reason = nameOr(shot.catalog, lost.reason, "unknown");
            (lost.standing == Standing::Idle ? report.idle : report.stuck)[reason] += lost.ticks;
            report.byAgent[shot[shot.catalog.agents.names()[i]]][reason] += lost.ticks;
            if (lost.building)
                report.byBuilding[shot[lost.building]][reason] += lost.ticks;
        };
        std::ranges::for_each(agent.lost, add);
        const Spell& spell = agent.spell;
        add({spell.standing, spell.reason, agent.buildingBehind(spell.reason), shot.now - spell.reasonSince});
    }
}

/// Those of one kind, reason and state belong together. The earliest comes first, in and among the groups.
std::vector<std::vector<Trouble>> groupedTroubles(const Snapshot& shot, const Digest& digest) {
    std::vector<Trouble> all = digest.troubles();
    std::erase_if(all, [&](const Trouble& trouble) { return trouble.tick > shot.now; });
    for (std::size_t i = 0; i < shot.moment.agents.size(); ++i)
        findTroubles(shot.catalog.agents.names()[i], shot.moment.agents[i], shot.now, shot.catalog,
                     [&](const Trouble& trouble) { all.push_back(trouble); });
    std::ranges::sort(all, {}, [](const Trouble& each) {
        return std::tuple(each.tick, each.agent, each.kind, each.reason, each.state);
    });

    std::set<std::tuple<Name, Trouble::Kind, Name>> seen;
    std::map<std::tuple<Trouble::Kind, Name, Name>, std::size_t> places;
    std::vector<std::vector<Trouble>> groups;
    for (const Trouble& trouble : all) {
        if (!seen.emplace(trouble.agent, trouble.kind, trouble.reason).second)
            continue;
        const auto [place, isNew] = places.try_emplace({trouble.kind, trouble.reason, trouble.state}, groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(trouble);
    }
    return groups;
}

Problem problemOf(const Snapshot& shot, const std::vector<Trouble>& group, const Report& report) {
    using enum Trouble::Kind;
    const Trouble& first = group.front();
    Problem problem{.kind = first.kind == Accident ? "accident"
                            : first.kind == Death  ? "death"
                                                   : nameOr(shot.catalog, first.reason, "unknown"),
                    .state = shot[first.state],
                    .tick = first.tick,
                    .seenAt = first.tick};
    std::set<std::string> objects;
    for (const Trouble& trouble : group) {
        problem.agents.push_back(shot[trouble.agent]);
        problem.tick = std::min(*problem.tick, trouble.began);
        if (trouble.target)
            objects.insert(shot[trouble.target]);
        if (trouble.kind == Death)
            problem.lost += shot.now - trouble.tick;
        else if (const auto lost = report.byAgent.find(shot[trouble.agent]);
                 trouble.kind != Accident && lost != report.byAgent.end() && lost->second.contains(problem.kind))
            problem.lost += lost->second.at(problem.kind);
    }
    problem.objects.assign(objects.begin(), objects.end());
    return problem;
}

/// What follows the agents' names. `agent` is as it was then, if that was looked up.
std::string predicateOf(const Catalog& catalog, const Trouble& trouble, const AgentRecord* agent) {
    using enum Trouble::Kind;
    const std::string state = spoken(catalog.names[trouble.state]);
    std::string words = catalog.names[trouble.reason] == "dead" ? "" : phraseOf(catalog, trouble.reason);
    if (const FailureNote* failure = agent ? agent->endingOf(trouble.state) : nullptr;
        failure && failure->reason == trouble.reason && !failure->text.empty())
        words = failure->text;
    if (agent && agent->spell.reason == trouble.reason && !agent->words.empty())
        words = agent->words;
    const std::string what = trouble.kind == Accident ? "had an accident"
                             : trouble.kind == Death  ? "died"
                             : trouble.kind == Stuck  ? "got stuck" + (state.empty() ? "" : " in " + state)
                             : state.empty()          ? "stood idle"
                                                      : "could not " + state;
    return words.empty() ? what : what + ": " + words;
}

} // namespace

Report reportOf(Recording& recording, const Moment& moment, Tick now) {
    const Catalog& catalog = recording.catalog();
    const Snapshot shot{catalog, moment, now};
    Report report{.ticks = now, .total = moment.agentTicks(now)};
    addLostTime(shot, report);
    recording.digest().addOutput(moment, now, catalog, report);

    Playhead then = recording.checkpoints().front();
    for (const std::vector<Trouble>& group : groupedTroubles(shot, recording.digest())) {
        const Trouble& first = group.front();
        Problem& problem = report.problems.emplace_back(problemOf(shot, group, report));
        const AgentRecord* agent = nullptr;
        if (report.problems.size() <= problemsExplained) {
            recording.seek(then, first.tick);
            agent = then.moment.agent(first.agent, catalog);
        }
        problem.text = asSentence(listedBriefly(problem.agents) + ' ' + predicateOf(catalog, first, agent));
        if (agent && first.kind != Trouble::Kind::Accident) {
            const bool ofStatus = agent->spell.reason == first.reason;
            const WhyQuestion question{.agent = shot[first.agent], .state = ofStatus ? "" : problem.state};
            problem.causes = answerOf({catalog, then.moment, first.tick}, question).value().causes;
        }
    }
    std::ranges::sort(report.problems, {},
                      [](const Problem& each) { return std::tuple(-each.lost, each.tick, each.text); });
    return report;
}

} // namespace reeve::recording
