#include "core/recording/hits.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve::recording {
namespace {

/// Watches the lines after one tick for one breakpoint.
class Probe {
public:
    Probe(const Breakpoint& breakpoint, Catalog& catalog, const Moment& moment, Tick after, std::vector<Match>& matches)
        : wanted_(breakpoint), catalog_(catalog), names_(catalog.names), moment_(moment), after_(after),
          matches_(matches) {}

    void before(const Line& line) {
        if (line.tick != tick_)
            endTick();
        tick_ = line.tick;
        const std::string& kind = wanted_.kind;
        if (kind == "stock" && line.object && !wasPast_)
            wasPast_ = isPast(stock());
        if (!line.agent || !matches(wanted_.agent, line.agent))
            return;
        static const AgentRecord newcomer;
        const AgentRecord* known = moment_.agent(line.agent, catalog_);
        const AgentRecord& agent = known ? *known : newcomer;
        if (kind == "idle" || kind == "stuck" || kind == "death") {
            spells_.try_emplace(line.agent, agent.spell);
        } else if (kind == "need" || kind == "waiting") {
            if (line.kind == LineKind::Remove || (kind == "need" ? isWantedNeed(line) : line.kind == LineKind::Queue))
                lapse(line.agent, agent, line.tick);
            if (const Gauge* gauge = kind == "need" && isWantedNeed(line) ? agent.gauge(line.need) : nullptr)
                if (!isPast(gauge->at(line.tick)) && isPast(line.amount))
                    add(line.tick, line.agent);
        } else if (kind == "failure") {
            watchFailure(line, agent);
        } else {
            watchGraph(line, agent);
        }
    }

    void finish(Tick to) {
        endTick();
        if (wanted_.kind != "need" && wanted_.kind != "waiting")
            return;
        for (std::size_t i = 0; i < moment_.agents.size(); ++i)
            if (const Name name = catalog_.agents.names()[i]; matches(wanted_.agent, name))
                lapse(name, moment_.agents[i], to);
    }

private:
    bool matches(const std::string& wanted, Name name) const { return wanted.empty() || names_[name] == wanted; }
    bool isWantedNeed(const Line& line) const {
        return line.kind == LineKind::Need && names_[line.need] == wanted_.need;
    }
    bool isWantedNode(NodeId node) const {
        return matches(wanted_.state, catalog_[node].state) && matches(wanted_.node, catalog_[node].name);
    }
    bool isPast(double level) const {
        constexpr double rounding = 1e-9;
        return wanted_.rising ? level >= wanted_.level - rounding : level <= wanted_.level + rounding;
    }

    void add(Tick tick, Name agent, Name state = {}, Name reason = {}) {
        if (tick <= after_)
            return;
        Breakpoint exact = wanted_;
        exact.agent = names_[agent];
        exact.state = state ? names_[state] : exact.state;
        exact.reason = reason ? names_[reason] : exact.reason;
        matches_.push_back({tick, {describe(exact), agent ? exact.agent : exact.object}});
    }

    double stock() const {
        const Name good = names_.find(wanted_.good);
        if (!good && !wanted_.good.empty())
            return 0;
        if (wanted_.object.empty())
            return countOf(moment_.stored, good);
        const ObjectRecord* object = moment_.object(names_.find(wanted_.object), catalog_);
        return object ? countOf(object->stock, good) : 0;
    }

    /// Only whole ticks count for a status or a stock, since those are all that the window can show.
    void endTick() {
        if (wasPast_ == false && isPast(stock()))
            add(tick_, {});
        wasPast_.reset();
        const Standing standing = wanted_.kind == "idle"    ? Standing::Idle
                                  : wanted_.kind == "stuck" ? Standing::Stuck
                                                            : Standing::Dead;
        for (const auto& [name, before] : std::exchange(spells_, {})) {
            const AgentRecord* agent = moment_.agent(name, catalog_);
            if (agent && agent->spell.standing == standing && matches(wanted_.reason, agent->spell.reason) &&
                (before.standing != standing || before.reason != agent->spell.reason))
                add(tick_, name, {}, standing == Standing::Dead ? Name() : agent->spell.reason);
        }
    }

    /// What came due by itself, with no line, up to `now`.
    void lapse(Name name, const AgentRecord& agent, Tick now) {
        Tick& looked = looked_.try_emplace(name, after_).first->second;
        const Tick from = std::exchange(looked, now);
        if (wanted_.kind == "waiting") {
            for (const Queued& entry : agent.queue ? *agent.queue : std::vector<Queued>())
                if (const std::int64_t due = std::int64_t{entry.waitingSince} + wanted_.ticks;
                    due > from && due <= now && matches(wanted_.state, entry.state))
                    add(static_cast<Tick>(due), name, entry.state);
            return;
        }
        const Gauge* gauge = agent.gauge(names_.find(wanted_.need));
        if (!gauge)
            return;
        Tick early = std::max(from, gauge->since);
        if (isPast(gauge->at(early)) || !isPast(gauge->at(now)))
            return;
        while (now - early > 1) {
            const Tick middle = early + (now - early) / 2;
            (isPast(gauge->at(middle)) ? now : early) = middle;
        }
        add(now, name);
    }

    void watchFailure(const Line& line, const AgentRecord& agent) {
        const bool saysWhy = line.reason || !line.text.empty();
        const bool toldBefore = agent.failure && (!line.reason || agent.failure->reason == line.reason);
        const bool fails = line.kind == LineKind::Fail ||
                           (line.result == Outcome::Fail && (line.kind == LineKind::End ? !toldBefore : saysWhy));
        if (!fails || !matches(wanted_.reason, line.reason))
            return;
        const Name state = line.state ? line.state : agent.running;
        if (std::ranges::any_of(agent.stack,
                                [&](const AgentRecord::Level& level) { return isWantedNode(level.node); }) ||
            (wanted_.node.empty() && matches(wanted_.state, state)))
            add(line.tick, line.agent, wanted_.state.empty() ? state : Name(), line.reason);
    }

    /// `to` is nothing where the state ends.
    void watchEdge(const Line& line, const AgentRecord::Level& left, NodeId to, bool failed) {
        if (left.edgeKnown || !isWantedNode(left.node))
            return;
        const int drawn = catalog_.edgeBetween(left.node, to, failed);
        if (drawn >= 0 &&
            (wanted_.result == "yield"
                 ? catalog_.graphOf(left.node).edges[static_cast<std::size_t>(drawn)].on == GraphEdge::On::Yield
                 : drawn == catalog_.nthEdge(left.node, wanted_.result == "fail", wanted_.edge)))
            add(line.tick, line.agent);
    }

    void watchGraph(const Line& line, const AgentRecord& agent) {
        const std::string& kind = wanted_.kind;
        const bool failed = line.result == Outcome::Fail;
        if (line.kind == LineKind::Start && kind == "start" && matches(wanted_.state, line.state)) {
            add(line.tick, line.agent, line.state);
        } else if (line.kind == LineKind::Enter) {
            const std::vector<NodeId>& nodes = catalog_.nodesOf(line.path);
            const Name state = catalog_[nodes.front()].state;
            const std::size_t first = levelEntered(agent, nodes);
            if (kind == "start" && state != agent.running && matches(wanted_.state, state))
                add(line.tick, line.agent, state);
            if (kind == "node" && std::any_of(nodes.begin() + static_cast<std::ptrdiff_t>(first), nodes.end(),
                                              [&](NodeId node) { return isWantedNode(node); }))
                add(line.tick, line.agent);
            if (kind == "edge" && state == agent.running && first < agent.stack.size())
                watchEdge(line, agent.stack[first], nodes[first], agent.stack[first].result == Outcome::Fail);
        } else if (kind == "edge" && line.kind == LineKind::Leave && line.edge == wanted_.edge) {
            const std::size_t depth = line.path ? catalog_.nodesOf(line.path).size() : agent.stack.size();
            if (depth > 0 && depth <= agent.stack.size() && isWantedNode(agent.stack[depth - 1].node) &&
                wanted_.result == (failed ? "fail" : "success"))
                add(line.tick, line.agent);
        } else if (kind == "edge" && line.kind == LineKind::End && (failed || line.result == Outcome::Success)) {
            for (const AgentRecord::Level& level : agent.stack)
                watchEdge(line, level, {}, failed);
        }
    }

    const Breakpoint& wanted_;
    Catalog& catalog_;
    const Names& names_;
    const Moment& moment_;
    Tick after_;
    std::vector<Match>& matches_;
    Tick tick_ = -1;
    /// As they were before this tick.
    std::map<Name, Spell> spells_;
    std::optional<bool> wasPast_;
    std::map<Name, Tick> looked_;
};

/// `playhead` is at the end of the tick `after`, and moves on to `to`.
std::vector<Match> matchesOf(const Breakpoint& breakpoint, Recording& recording, Playhead& playhead, Tick after,
                             Tick to) {
    std::vector<Match> matches;
    Probe probe(breakpoint, recording.catalog(), playhead.moment, after, matches);
    recording.read(playhead.bookmark, to, [&](const Line& line, const std::string& mistake) {
        if (!mistake.empty())
            return;
        probe.before(line);
        playhead.moment.apply(line, recording.catalog());
    });
    probe.finish(to);
    return matches;
}

/// Where the stretch that follows `after` ends.
Tick stretchEnd(const Recording& recording, Tick after) {
    const std::size_t next = recording.checkpointFor(after) + 1;
    return next < recording.checkpoints().size() ? recording.checkpoints()[next].bookmark.tick : recording.lastTick();
}

} // namespace

std::string whyNeverMet(const Breakpoint& breakpoint, const Recording& recording) {
    using enum LineKind;
    const BreakpointKind* kind = findBreakpointKind(breakpoint.kind);
    if (!kind)
        return "There is no kind of breakpoint " + inQuotes(breakpoint.kind) + ".";
    static const std::map<std::string_view, std::pair<std::string_view, std::vector<LineKind>>> fed{
        {"idle", {"idle or end", {Idle, End}}},
        {"stuck", {"stuck", {Stuck}}},
        {"start", {"start or enter", {Start, Enter}}},
        {"node", {"enter", {Enter}}},
        {"edge", {"enter", {Enter}}},
        {"failure", {"fail or end", {Fail, End, Leave}}},
        {"waiting", {"queue", {Queue}}},
        {"need", {"need", {Need}}},
        {"stock", {"stock", {Stock, Object}}},
        {"death", {"death", {Death}}}};
    const auto events = fed.find(breakpoint.kind);
    if (events == fed.end())
        return "A recording cannot stop at this kind of breakpoint.";
    if (std::ranges::none_of(events->second.second, [&](LineKind each) { return recording.has(each); }))
        return fmt::format("The recording has no {} event so far.", events->second.first);
    using Field = BreakpointKind::Field;
    for (const auto& [field, name] :
         {std::pair(Field::Agent, &breakpoint.agent), std::pair(Field::Object, &breakpoint.object),
          std::pair(Field::State, &breakpoint.state), std::pair(Field::Node, &breakpoint.node),
          std::pair(Field::Reason, &breakpoint.reason), std::pair(Field::Need, &breakpoint.need),
          std::pair(Field::Good, &breakpoint.good)})
        if (kind->has(field) && !name->empty() && !recording.catalog().names.find(*name))
            return "No event of the recording names " + inQuotes(*name) + " so far.";
    return {};
}

Watcher::Watcher(const std::vector<Breakpoint>& breakpoints) {
    using Field = BreakpointKind::Field;
    for (Breakpoint breakpoint : breakpoints) {
        const BreakpointKind* kind = findBreakpointKind(breakpoint.kind);
        if (!kind || !breakpoint.enabled)
            continue;
        // A form may have left values in what this kind does not read.
        for (const auto& [field, name] :
             {std::pair(Field::Agent, &breakpoint.agent), std::pair(Field::State, &breakpoint.state),
              std::pair(Field::Node, &breakpoint.node), std::pair(Field::Reason, &breakpoint.reason)})
            if (!kind->has(field))
                name->clear();
        watches_.push_back({breakpoint, breakpoint.fromHit > 1 ? never : 0});
    }
}

std::vector<Breakpoint> Watcher::breakpoints() const {
    std::vector<Breakpoint> all;
    all.reserve(watches_.size());
    for (const Watch& watch : watches_)
        all.push_back(watch.breakpoint);
    return all;
}

void Watcher::arm(Watch& watch, Recording& recording, Progress& progress) {
    if (watch.armedAt != never || watch.countedTo >= recording.lastTick())
        return;
    Playhead playhead = recording.checkpoints().front();
    recording.seek(playhead, watch.countedTo);
    while (watch.armedAt == never && watch.countedTo < recording.lastTick() && !progress.cancelled()) {
        const Tick to = stretchEnd(recording, watch.countedTo);
        std::vector<Match> matches = matchesOf(watch.breakpoint, recording, playhead, watch.countedTo, to);
        std::ranges::sort(matches, {}, &Match::tick);
        if (const std::int64_t missing = watch.breakpoint.fromHit - watch.counted; missing <= std::ssize(matches))
            watch.armedAt = matches[static_cast<std::size_t>(missing - 1)].tick;
        watch.counted += std::ssize(matches);
        watch.countedTo = to;
    }
}

std::vector<Match> Watcher::between(Recording& recording, Playhead playhead, Tick after, Tick to) const {
    recording.seek(playhead, after);
    std::vector<Match> all;
    for (const Watch& watch : watches_) {
        if (watch.armedAt > to)
            continue;
        Playhead own = playhead;
        for (Match& match : matchesOf(watch.breakpoint, recording, own, after, to))
            if (match.tick >= watch.armedAt)
                all.push_back(std::move(match));
    }
    return all;
}

std::optional<Match> Watcher::next(Recording& recording, const Playhead& cursor, Tick now, Tick to,
                                   Progress& progress) {
    if (watches_.empty())
        return std::nullopt;
    for (Watch& watch : watches_)
        arm(watch, recording, progress);
    const auto report = [&](Tick at) { progress.report(static_cast<double>(at - now) / (to - now)); };
    for (Tick after = now; after < to && !progress.cancelled(); report(after)) {
        const Tick end = std::min(to, stretchEnd(recording, after));
        if (const std::vector<Match> matches = between(recording, cursor, after, end); !matches.empty())
            return std::ranges::min(matches, {}, &Match::tick);
        after = end;
    }
    for (Tick end = now - 1; end >= to && !progress.cancelled(); report(end)) {
        const Playhead& checkpoint = recording.checkpoints()[recording.checkpointFor(end - 1)];
        const Tick after = std::max(to - 1, checkpoint.bookmark.tick);
        if (const std::vector<Match> matches = between(recording, checkpoint, after, end); !matches.empty())
            return std::ranges::max(matches, {}, &Match::tick);
        end = after;
    }
    return std::nullopt;
}

} // namespace reeve::recording
