#pragma once

#include "tests/support/colony.h"

// The tests here work their ticks out from these durations. An entry queued at tick 0 starts at tick 1. A search takes
// 1 tick. A walk takes 1 tick to plan and then its steps, 5 straight and 7 diagonal, or 2 ticks in all with no step to
// take. Delivering takes the walk and 1 tick to unload.

namespace reeve::test {

/// Builds a small scenario on a picture, as for `scene`. Each thing stands on the first letter of its id.
class Sketch {
public:
    explicit Sketch(std::string picture) : picture_(std::move(picture)) {}

    Sketch& object(const std::string& id, const std::string& type, const std::string& keys = {});
    Sketch& villager(const std::string& id, const std::string& keys = {});
    Sketch& colonist(const std::string& id, const std::string& keys = {});
    /// More top-level keys.
    Sketch& with(const std::string& keys);

    Sketch& order(Tick tick, const std::string& keys);
    Sketch& assign(const std::string& agent, const std::string& building, Tick tick = 0);
    Sketch& queue(Tick tick, const std::string& agent, const std::string& state, const std::string& priority,
                  const std::string& category = "any");
    Sketch& paint(Tick tick, Pos at, char glyph);
    Sketch& remove(Tick tick, const std::string& id);

    Value scenario() const;
    TestRun run(Tick ticks = 0) const { return TestRun(scenario(), ticks); }

private:
    std::string picture_;
    std::string objects_;
    std::string agents_;
    std::string orders_;
    std::string more_;
};

/// Such as `3,0`.
std::string tileOf(const TestRun& run, const std::string& id);
/// Such as `eat:want_normal/nourishment`, in the order of choice.
std::string ranksOf(const TestRun& run, const std::string& id);
/// The ticks of one kind of event, apart by spaces.
std::string timesOf(const TestRun& run, EventKind kind, const std::string& id = {});
/// When the agent's status began.
Tick sinceOf(const TestRun& run, const std::string& id);
/// The units of a good in all objects of a type.
int heldBy(const TestRun& run, const std::string& type, const std::string& good);
const Account& accountOf(const TestRun& run, const std::string& good);

} // namespace reeve::test
