#include "core/replay/debugger.h"

#include "core/replay/detector.h"

#include <span>

namespace reeve {

namespace {

constexpr std::size_t stopsRemembered = 200;

/// Without what its kind does not read, which a form may have left in it.
Breakpoint essenceOf(Breakpoint breakpoint, const BreakpointKind& kind) {
    for (const auto& [field, name] :
         {std::pair(BreakpointKind::Agent, &breakpoint.agent), std::pair(BreakpointKind::Object, &breakpoint.object),
          std::pair(BreakpointKind::State, &breakpoint.state), std::pair(BreakpointKind::Node, &breakpoint.node),
          std::pair(BreakpointKind::Reason, &breakpoint.reason), std::pair(BreakpointKind::Good, &breakpoint.good)})
        if (!kind.has(field))
            name->clear();
    return breakpoint;
}

bool everExists(const std::string& id, std::string_view key, const Simulation& run) {
    const Scenario& scenario = run.scenario();
    const auto named = [&](const auto& spec) { return spec.id == id; };
    if (key == "agent" ? std::ranges::any_of(scenario.agents, named)
                       : std::ranges::any_of(scenario.objects, named) || parseGlyphObjectName(scenario.rules, id))
        return true;
    for (std::size_t order = 0; order < run.orderCount(); ++order)
        if (run.order(order).written[key]["id"].text() == id)
            return true;
    const Ref found = run.sim().find(id);
    return key == "agent" ? bool(found.agent()) : bool(found.object());
}

/// What keeps a detector from being made.
std::string unknownIn(const Breakpoint& breakpoint, const BreakpointKind& kind, const Rules& rules) {
    const auto lacks = [](std::string_view what, const std::string& name) {
        return "The rules have no " + std::string(what) + " " + inQuotes(name) + ".";
    };
    const StateId state = rules.states.find(breakpoint.state);
    if (!breakpoint.state.empty() && !state)
        return lacks("state", breakpoint.state);
    if (!breakpoint.node.empty() && (!state || !rules.findNode(state, breakpoint.node)))
        return lacks("node", breakpoint.state + "/" + breakpoint.node);
    if (kind.has(BreakpointKind::Edge) && breakpoint.node.empty())
        return "An edge needs the node that it leaves.";
    if (!breakpoint.reason.empty() && !rules.reasons.find(breakpoint.reason))
        return lacks("reason", breakpoint.reason);
    if (kind.has(BreakpointKind::Need) && breakpoint.need != "health" && !rules.needs.find(breakpoint.need))
        return lacks("need", breakpoint.need);
    if (!breakpoint.good.empty() && !rules.goods.find(breakpoint.good))
        return lacks("good", breakpoint.good);
    return {};
}

Stop stopAt(const SimView& sim, const Breakpoint& breakpoint, const Hit& hit) {
    Breakpoint exact = breakpoint;
    const std::string subject = hit.subject ? sim.nameOf(hit.subject) : "";
    if (hit.subject.agent())
        exact.agent = subject;
    if (hit.state)
        exact.state = sim.rules.states[hit.state].name;
    if (hit.reason)
        exact.reason = sim.rules.reasons[hit.reason].name;
    return {sim.now(), breakpoint, describe(exact), subject};
}

} // namespace

struct Debugger::Watch {
    Watch(Breakpoint breakpoint, const BreakpointKind& kind) : breakpoint(std::move(breakpoint)), kind(&kind) {
        forget();
    }

    void forget() {
        counted = 0;
        countedTo = 0;
        armedAt = breakpoint.fromHit > 1 ? never : 0;
    }

    /// Returns whether hits at this tick stop the run.
    bool count(Tick tick, std::size_t hits) {
        if (armedAt == never && tick == countedTo + 1) {
            countedTo = tick;
            counted += static_cast<std::int64_t>(hits);
            if (counted >= breakpoint.fromHit)
                armedAt = tick;
        }
        return hits > 0 && tick >= armedAt;
    }

    Breakpoint breakpoint;
    const BreakpointKind* kind;
    std::int64_t counted = 0;
    Tick countedTo = 0;
    /// The tick of the first hit that stops the run, once that is known.
    Tick armedAt = 0;
};

/// Fresh detectors for some watches, going through consecutive ticks.
class Debugger::Scan : public Listener {
public:
    /// Hits up to the tick `after` are not heeded.
    Scan(std::span<Watch> watches, const Rules& rules, Tick after) : after_(after), from_(after) {
        for (Watch& watch : watches) {
            std::unique_ptr<Detector> detector = watch.kind->detect(watch.breakpoint, rules);
            const EventKinds wanted = detector->wanted();
            wanted_ |= wanted;
            from_ = std::min(from_, std::max(0, after - detector->warmUp()));
            probes_.push_back({&watch, std::move(detector), wanted});
        }
    }

    EventKinds wanted() const override { return wanted_; }
    void on(const Event& event, const SimView& sim) override {
        for (const Probe& probe : probes_)
            if ((probe.wanted & eventKinds(event.kind)) != 0)
                probe.detector->on(event, sim);
    }

    /// Goes through the past up to `to`, and calls `goOn` after each tick.
    void replay(History& history, Tick to, FunctionRef<bool()> goOn, Progress& progress) {
        const auto begin = [&](const SimView& sim) {
            now_ = sim.now();
            for (const Probe& probe : probes_) {
                probe.detector->begin(sim);
                probe.detector->hits.clear();
            }
        };
        if (from_ == history.now())
            return begin(history.simulation().sim());
        history.replay(
            from_, to, *this, begin,
            [&](const SimView& sim) {
                afterTick(sim);
                return goOn();
            },
            progress);
    }

    void afterTick(const SimView& sim) {
        now_ = sim.now();
        for (const Probe& probe : probes_) {
            std::vector<Hit>& hits = probe.detector->hits;
            probe.detector->afterTick(sim);
            if (now_ > after_ && probe.watch->count(now_, hits.size()) && (!stop || stop->tick < now_))
                stop = stopAt(sim, probe.watch->breakpoint, hits.front());
            hits.clear();
        }
    }

    Tick now() const { return now_; }

    /// The latest so far.
    std::optional<Stop> stop;

private:
    struct Probe {
        Watch* watch;
        std::unique_ptr<Detector> detector;
        EventKinds wanted;
    };

    std::vector<Probe> probes_;
    EventKinds wanted_ = 0;
    Tick after_;
    Tick from_;
    Tick now_ = 0;
};

Debugger::Debugger(History& history) : history_(history), revision_(history.revision()) {}

Debugger::~Debugger() = default;

std::vector<std::string> Debugger::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    const Simulation& run = history_.simulation();
    scan_.reset();
    breakpoints_ = breakpoints;
    const std::vector<Watch> old = std::exchange(watches_, {});
    std::vector<std::string> problems;
    for (const Breakpoint& given : breakpoints) {
        const BreakpointKind* kind = findBreakpointKind(given.kind);
        if (!kind) {
            problems.push_back("There is no kind of breakpoint " + inQuotes(given.kind) + ".");
            continue;
        }
        const Breakpoint breakpoint = essenceOf(given, *kind);
        std::string& problem = problems.emplace_back(unknownIn(breakpoint, *kind, run.scenario().rules));
        if (problem.empty() && breakpoint.enabled) {
            const auto known = std::ranges::find(old, breakpoint, &Watch::breakpoint);
            watches_.push_back(known == old.end() ? Watch(breakpoint, *kind) : *known);
        }
        // These are watched all the same: an order may yet place them.
        for (const auto& [key, id] : {std::pair("agent", breakpoint.agent), std::pair("object", breakpoint.object)})
            if (problem.empty() && !id.empty() && !everExists(id, key, run))
                problem = "This run has no " + std::string(key) + " " + inQuotes(id) + ".";
    }
    std::erase_if(stops_, [&](const Stop& stop) {
        return std::ranges::find(watches_, stop.breakpoint, &Watch::breakpoint) == watches_.end();
    });
    return problems;
}

void Debugger::catchUp() {
    if (std::exchange(revision_, history_.revision()) == history_.revision())
        return;
    scan_.reset();
    stops_.clear();
    for (Watch& watch : watches_)
        watch.forget();
}

const std::vector<Stop>& Debugger::stops() {
    catchUp();
    return stops_;
}

std::optional<Stop> Debugger::runTo(Tick to, Progress& progress) {
    catchUp();
    to = std::max(0, to);
    if (watches_.empty() || to == history_.now()) {
        history_.seek(to, progress);
        return {};
    }
    countHits(progress);
    std::optional<Stop> stop = to > history_.now() ? runForwards(to, progress) : runBackwards(to, progress);
    if (stop && std::ranges::find(stops_, stop->tick, &Stop::tick) == stops_.end()) {
        if (stops_.size() == stopsRemembered)
            stops_.erase(stops_.begin());
        stops_.push_back(*stop);
    }
    return stop;
}

void Debugger::countHits(Progress& progress) {
    for (Watch& watch : watches_) {
        if (watch.armedAt != never || watch.countedTo >= history_.now())
            continue;
        Scan scan({&watch, 1}, history_.simulation().scenario().rules, watch.countedTo);
        scan.replay(
            history_, history_.now(), [&] { return watch.armedAt == never; }, progress);
    }
}

std::optional<Stop> Debugger::runForwards(Tick to, Progress& progress) {
    if (!scan_ || scan_->now() != history_.now()) {
        scan_ = std::make_unique<Scan>(watches_, history_.simulation().scenario().rules, history_.now());
        scan_->replay(
            history_, history_.now(), [] { return true; }, progress);
        if (progress.cancelled()) {
            scan_.reset();
            return {};
        }
    }
    Scan& scan = *scan_;
    history_.advance(
        to, scan,
        [&](const SimView& sim) {
            scan.afterTick(sim);
            return !scan.stop;
        },
        progress);
    return std::exchange(scan.stop, {});
}

std::optional<Stop> Debugger::runBackwards(Tick to, Progress& progress) {
    const Tick from = history_.now();
    const Tick earliest = std::max({1, to, std::ranges::min(watches_, {}, &Watch::armedAt).armedAt});
    // Each stretch is twice the last, so that a near hit is found at once and a far one in about one pass.
    std::int64_t length = 256;
    for (Tick last = from - 1; last >= earliest; length *= 2) {
        const auto after = static_cast<Tick>(std::max<std::int64_t>(earliest - 1, last - length));
        Scan scan(watches_, history_.simulation().scenario().rules, after);
        scan.replay(
            history_, last,
            [&] {
                progress.report(static_cast<double>(from - last + std::max(0, scan.now() - after)) / (from - to));
                return true;
            },
            progress);
        if (progress.cancelled())
            return {};
        if (scan.stop) {
            history_.seek(scan.stop->tick);
            return scan.stop;
        }
        last = after;
    }
    history_.seek(to);
    return {};
}

} // namespace reeve
