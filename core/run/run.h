#pragma once

#include "core/base/progress.h"
#include "core/run/listener.h"

#include <functional>

namespace reeve {

class Evidence;
class Run;

/// Makes a run that has not played its first tick yet. It may be called on any thread, whatever becomes of the run
/// that it came from.
using RunFactory = std::function<std::unique_ptr<Run>()>;

/// A run's whole state at one tick. Only the kind of run that saved it can read it.
class Snapshot {
public:
    virtual ~Snapshot() = default;
    /// About how much memory it holds that `other`, if given, does not share.
    virtual std::size_t bytesBeyond(const Snapshot* other) const = 0;
};

/// Something that goes forwards a tick at a time and sends events: a simulation, or the playing of a recording.
class Run {
public:
    virtual ~Run() = default;

    virtual const RunView& view() const = 0;
    virtual const Evidence& evidence() const = 0;
    virtual Listeners& listeners() = 0;
    Tick now() const { return view().now(); }
    /// The tick beyond which it cannot go.
    virtual Tick lastTick() const = 0;
    /// Why none of these events will ever come, if that is so: "The recording has no need event so far."
    virtual std::string whyNever(EventKinds /*kinds*/) const { return {}; }
    /// Stops sooner if a listener says so. The first call also plays the tick at which the run stands.
    virtual void runTo(Tick tick) = 0;

    virtual std::shared_ptr<const Snapshot> save() const = 0;
    /// Sends no event.
    virtual void restore(const Snapshot& snapshot) = 0;
    /// At the same tick, without listeners, for use on the same thread.
    virtual std::unique_ptr<Run> copy() const = 0;
    /// Lets the evidence replay the past from a snapshot of this run rather than from the start, and stop doing so
    /// once `progress` is cancelled.
    virtual void lookBackFrom(const std::shared_ptr<const Snapshot>& /*earlier*/, const Progress& /*progress*/) {}
    /// For the same run from its start. With a team, the other teams' agents are absent from it.
    virtual RunFactory factory(TeamId team) const = 0;

    /// `runTo` with a listener that has heard nothing of this run, in stretches between which it reports its progress
    /// and can be cancelled.
    void play(Tick to, Listener& listener, Progress& progress);
};

} // namespace reeve
