#pragma once

#include "reeve/action.h"
#include "reeve/expected.h"

#include <filesystem>
#include <memory>

namespace reeve {
inline namespace v1 {

class Colony;

/// Why an agent is doing what it does, or nothing.
struct Explanation {
    struct Cause {
        int tick = 0;
        std::string text;
    };
    /// It has been tried on a copy of the run. Pass each order to `Colony::give`.
    struct Fix {
        std::string text;
        std::vector<std::string> orders;
    };

    /// `busy`, `idle`, `stuck` or `dead`, and the tick at which that began.
    std::string status;
    int since = 0;
    /// Such as `depleted`. Empty for a busy agent.
    std::string reason;
    /// The state that runs, or whose failure is the reason.
    std::string state;
    std::string text;
    std::vector<Cause> causes;
    std::vector<Fix> fixes;
    /// All of the answer, as `reeve why --json` prints it.
    std::string json;
};

/// How much work `why` does. A sentence is cheap enough for every frame; each fix is a short run.
enum class Depth : std::uint8_t { Sentence, Causes, Fixes };

/// Something that has just happened. What does not apply to its kind is empty.
struct ColonyEvent {
    /// `start`, `enter`, `end`, `idle`, `stuck`, `accident`, `death` or `rejected`, as in a recording. Later releases
    /// may add kinds.
    std::string kind;
    int tick = 0;
    std::string agent;
    std::string state;
    /// The node entered: `gather/go_to_resource`.
    std::string path;
    std::string target;
    /// `success`, `fail`, `yield` or `interrupt`.
    std::string result;
    std::string reason;
    /// Why an order was skipped.
    std::string text;
};

/// An agent of a colony, by its id. It refers to the `Colony` object that made it. If there is no such agent, each
/// call fails and says so.
class Worker {
public:
    /// Where it stands, and the step under way: it ends on (`nextX`, `nextY`), and `progress` runs from 0 to 1.
    struct Position {
        int x = 0;
        int y = 0;
        int nextX = 0;
        int nextY = 0;
        double progress = 0;
    };

    const std::string& id() const { return id_; }
    Expected<Position> position() const;
    /// The level of a need, or of `health`.
    Expected<double> need(std::string_view name) const;
    Expected<Explanation> why(Depth depth = Depth::Fixes) const;

    /// Gives it a building's job in place of any other.
    Expected<> assign(std::string_view building);
    /// The same, but these refuse a building of another type.
    Expected<> assignLumberCamp(std::string_view camp);
    Expected<> assignStoneCamp(std::string_view camp);
    Expected<> assignGoldCamp(std::string_view camp);
    Expected<> assignBarn(std::string_view barn);
    /// Ends its jobs at once.
    Expected<> stop();
    /// Names are as in a scenario: `queueState("eat", "need_urgent", "any")`.
    Expected<> queueState(std::string_view state, std::string_view priority, std::string_view category,
                          std::string_view target = {});

private:
    friend class Colony;
    Worker(Colony& colony, std::string id) : colony_(&colony), id_(std::move(id)) {}
    Expected<> assignIfOfType(std::string_view building, std::string_view type);

    Colony* colony_;
    std::string id_;
};

/// A run of a scenario. One thread at a time may use it, also to read; copies are independent of each other.
class Colony {
public:
    /// Reads a scenario file, or a built-in example such as `example:demo`. The run is at tick 0.
    static Expected<Colony> load(const std::filesystem::path& file, const std::vector<HostAction>& actions = {});
    static Expected<Colony> fromText(std::string json, const std::vector<HostAction>& actions = {});

    /// The copy runs on exactly as the original does. It has no listener and no recording.
    Colony(const Colony& other);
    Colony& operator=(const Colony& other);
    Colony(Colony&& other) noexcept;
    Colony& operator=(Colony&& other) noexcept;
    ~Colony();

    /// A tick is 0.1 s.
    int tick() const;
    /// The day and the time: `1 08:00`.
    std::string time() const;
    /// Equal for equal states, on every machine.
    std::uint64_t hash() const;

    void step(int ticks = 1);
    /// Forgets the last ticks, with the orders given during them. A recording ends first.
    void stepBack(int ticks = 1);

    /// Any order, written as in a scenario. Without `tick` or `time` it applies at once, or fails and changes nothing.
    Expected<> give(std::string_view orderJson);

    Worker worker(std::string id) { return {*this, std::move(id)}; }
    /// In the file's order, the dead included.
    std::vector<std::string> workerIds() const;
    /// How much of a good, or of all goods with that tag, an object holds or an agent carries.
    Expected<int> stock(std::string_view id, std::string_view good) const;

    /// Replaces the listener. It is called in the middle of a step, so it must not use the colony or throw.
    void listen(std::function<void(const ColonyEvent&)> listener);
    /// Writes what happens from now on to a file that the editor and `reeve why` open. It refuses to
    /// replace a scenario, a rule file or a map.
    Expected<> record(const std::filesystem::path& file);
    /// Ends the recording, and says whether all of it was written.
    Expected<> stopRecording();

private:
    friend class Worker;
    struct Parts;
    explicit Colony(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace v1
} // namespace reeve
