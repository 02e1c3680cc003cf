#include "core/breakpoints/debugger.h"

#include "core/answers/evidence.h"
#include "core/breakpoints/detector.h"

#include <span>

namespace reeve {

namespace {

constexpr std::size_t stopsRemembered = 200;

/// The breakpoint without the fields that its kind does not read, which a form may have left set.
Breakpoint essenceOf(Breakpoint breakpoint, const BreakpointKind& kind) {
    for (const auto& [field, name] :
         {std::pair(BreakpointKind::Agent, &breakpoint.agent), std::pair(BreakpointKind::Object, &breakpoint.object),
          std::pair(BreakpointKind::State, &breakpoint.state), std::pair(BreakpointKind::Node, &breakpoint.node),
          std::pair(BreakpointKind::Reason, &breakpoint.reason), std::pair(BreakpointKind::Good, &breakpoint.good)})
        if (!kind.has(field))
            name->clear();
    return breakpoint;
}

/// An error for a name in the breakpoint that the rules do not have.
std::string unknownIn(const Breakpoint& breakpoint, const BreakpointKind& kind, const RunView& view) {
    const Rules& rules = view.rules;
    const auto lacks = [&](std::string_view what, const std::string& name) {
        return (view.sim() ? "The rules have no " : "So far the recording names no ") + std::string(what) + " " +
               inQuotes(name) + ".";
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

Stop stopAt(const RunView& view, const Breakpoint& breakpoint, const Hit& hit) {
    Breakpoint exact = breakpoint;
    const std::string subject = view.nameOf(hit.subject);
    if (hit.subject.agent())
        exact.agent = subject;
    if (hit.state)
        exact.state = view.rules.states[hit.state].name;
    if (hit.reason)
        exact.reason = view.rules.reasons[hit.reason].name;
    return {view.now(), breakpoint, describe(exact, view.clock), subject};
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

    /// Returns whether hits at this tick stop the run. `seenAfter` is the tick after which the scan began.
    bool count(Tick seenAfter, Tick tick, std::size_t hits) {
        if (armedAt == never && seenAfter <= countedTo && tick > countedTo) {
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
class Debugger::Scan : public Listeners {
public:
    enum class Until { TheEnd, AStop, Armed };

    /// Hits up to the tick `after` are not heeded.
    Scan(std::span<Watch> watches, const Rules& rules, Tick after, Until until)
        : watches_(watches), after_(after), from_(after), until_(until) {
        for (const Watch& watch : watches) {
            add(*detectors_.emplace_back(watch.kind->detect(watch.breakpoint, rules)));
            from_ = std::min(from_, after - detectors_.back()->warmUp());
        }
    }

    /// Goes through the past up to `to`.
    void replay(History& history, Tick to, Progress& progress) {
        history.watch(std::max(from_, history.first()), to, *this, progress);
    }

    Tick endTick(const RunView& view) override {
        const Tick wakeAt = Listeners::endTick(view);
        now_ = view.now();
        for (std::size_t i = 0; i < watches_.size(); ++i) {
            const std::vector<Hit> hits = std::exchange(detectors_[i]->hits, {});
            if (now_ > after_ && watches_[i].count(after_, now_, hits.size()) && (!stop || stop->tick < now_))
                stop = stopAt(view, watches_[i].breakpoint, hits.front());
        }
        return wakeAt;
    }

    bool stops() const override {
        return until_ == Until::Armed ? watches_.front().armedAt != never : until_ == Until::AStop && stop;
    }
    Tick now() const { return now_; }

    /// The latest so far.
    std::optional<Stop> stop;

private:
    std::span<Watch> watches_;
    std::vector<std::unique_ptr<Detector>> detectors_;
    Tick after_;
    Tick from_;
    Until until_;
    Tick now_ = -1;
};

Debugger::Debugger(History& history) : history_(history), revision_(history.revision()) {}

Debugger::~Debugger() = default;

std::vector<std::string> Debugger::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    const RunView& view = history_.view();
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
        std::string& problem = problems.emplace_back(unknownIn(breakpoint, *kind, view));
        if (problem.empty() && breakpoint.enabled) {
            const auto known = std::ranges::find(old, breakpoint, &Watch::breakpoint);
            watches_.push_back(known == old.end() ? Watch(breakpoint, *kind) : *known);
        }
        if (std::string silent = history_.run().whyNever(kind->detect(breakpoint, view.rules)->wanted());
            !silent.empty())
            problem = std::move(silent);
        // An unknown id gets a warning, but is still watched: an order may yet place it.
        for (const auto& [key, id, exists] :
             {std::tuple("agent", breakpoint.agent, bool(view.find(breakpoint.agent).agent())),
              std::tuple("object", breakpoint.object, bool(view.find(breakpoint.object).object()))})
            if (problem.empty() && !id.empty() && !exists && history_.run().evidence().whyAbsent(id).empty())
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
    to = std::clamp(to, history_.first(), history_.run().lastTick());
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
        Scan({&watch, 1}, history_.view().rules, watch.countedTo, Scan::Until::Armed)
            .replay(history_, history_.now(), progress);
    }
}

std::optional<Stop> Debugger::runForwards(Tick to, Progress& progress) {
    if (!scan_ || scan_->now() != history_.now()) {
        scan_ = std::make_unique<Scan>(watches_, history_.view().rules, history_.now(), Scan::Until::AStop);
        scan_->replay(history_, history_.now(), progress);
        if (progress.cancelled()) {
            scan_.reset();
            return {};
        }
    }
    history_.advance(to, *scan_, progress);
    return std::exchange(scan_->stop, {});
}

std::optional<Stop> Debugger::runBackwards(Tick to, Progress& progress) {
    const Tick from = history_.now();
    const Tick earliest = std::max({history_.first() + 1, to, std::ranges::min(watches_, {}, &Watch::armedAt).armedAt});
    // Each stretch is twice the last, so that a near hit is found at once and a far one in about one pass.
    std::int64_t length = 256;
    for (Tick last = from - 1; last >= earliest; length *= 2) {
        const auto after = static_cast<Tick>(std::max<std::int64_t>(earliest - 1, last - length));
        Scan scan(watches_, history_.view().rules, after, Scan::Until::TheEnd);
        scan.replay(history_, last, progress);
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
