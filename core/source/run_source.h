#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/base/value.h"
#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace reeve {

class Stepper;

/// Work that has taken all it needs from a source, and may run on any thread while the source moves on.
template <class T>
using Deferred = std::function<T(Progress&)>;

/// Why a run stopped before it got where it was going.
struct Halt {
    std::string text;
    /// The agent or object concerned.
    std::string subject;
};

struct LogEntry {
    Tick tick = 0;
    /// As in a trace: `start`, `enter`, `end`, `idle`…
    std::string kind;
    std::string agent;
    std::string object;
    std::optional<Pos> at;
    /// A sentence without its subject: "starts gather".
    std::string text;
    /// A failure, an idle spell, an accident.
    bool trouble = false;
};

struct LogQuery {
    Tick from = 0;
    Tick to = never;
    /// An agent or object. Empty for all.
    std::string subject;
    /// Whether to list every node entered.
    bool nodes = false;
    /// Of the entries that `keep` accepts, the latest so many.
    std::size_t limit = 1000;
    std::function<bool(const LogEntry&)> keep;
};

struct SeriesKey {
    enum class Kind { Need, Health, Stock, IdleCount };

    Kind kind = Kind::Need;
    /// The agent or object. Empty for the whole colony.
    std::string subject;
    /// The need or good.
    std::string name;

    bool operator==(const SeriesKey&) const = default;
};

struct SeriesPoint {
    Tick tick = 0;
    double value = 0;
};

enum class MapLayer {
    /// The low 15 bits tell rooms apart, with 0 for none. `airless` is added where there is no air.
    Rooms,
    /// 1 where it is dangerous.
    Danger,
    /// For the subject: 1 where it can walk to safely, 2 only through danger.
    Reach,
    /// How often agents were seen walking on each tile, up to the cursor.
    Traffic,
    /// The same for standing idle.
    IdleHeat
};
inline constexpr std::uint16_t airless = 0x8000;

/// Ask one of `agent`, `agent` with `state`, or `object`.
struct WhyQuestion {
    std::string agent;
    std::string state;
    std::string object;
    /// Whether to look for fixes and prove them, which takes far longer than the rest.
    bool fixes = true;
};

/// All that the window knows of a run: our simulation, or a recording of someone's game. It has one cursor, and is used
/// from one thread. What a source cannot answer is left empty.
class RunSource {
public:
    virtual ~RunSource() = default;

    virtual RunInfo info() = 0;
    virtual Tick tick() const = 0;

    /// Moves the cursor either way, past any breakpoint. Stops short at the end of a recording, or if cancelled.
    virtual void seek(Tick to, Progress& progress) = 0;
    /// The same, but stops at the first breakpoint on the way.
    virtual std::optional<Halt> runTo(Tick to, Progress& progress) {
        seek(to, progress);
        return {};
    }

    enum class Change { None, Grew, Replaced };
    /// Called a few times a second if `RunInfo::growing`, to read what has been written meanwhile.
    virtual Change poll(Progress&) { return Change::None; }

    virtual Frame frame(const FrameRequest& request) = 0;
    /// Every agent at the cursor, in the order of the file.
    virtual std::vector<AgentView> agents() = 0;
    virtual Layer<std::uint16_t> layer(MapLayer, const Viewport&, const std::string& /*subject*/) { return {}; }

    /// The oldest first.
    virtual std::vector<LogEntry> events(const LogQuery&) { return {}; }
    /// At most about `points` points, however long the span, with the extremes kept.
    virtual std::vector<SeriesPoint> series(const SeriesKey&, Tick /*from*/, Tick /*to*/, int /*points*/) { return {}; }

    /// The answer at the cursor, as `reeve why --json` gives it.
    virtual Deferred<Value> why(const WhyQuestion&) { return {}; }
    /// The run up to the cursor, as `reeve report --json` gives it.
    virtual Deferred<Value> report() { return {}; }

    /// Gives orders, written as in a scenario but without a time, at the cursor. All apply, or none.
    [[nodiscard]] virtual Result<void> give(const std::vector<Value>& /*orders*/) {
        return errorIn({}, "A recording cannot take orders.");
    }

    /// Lanes, breakpoints and moving by node or state.
    virtual Stepper* stepper() { return nullptr; }
};

} // namespace reeve
