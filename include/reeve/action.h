#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {
inline namespace v1 {

/// How one call of a host's action ends. `ActionCall` makes them.
enum class ActionResult : std::uint8_t { Success, Failure, Waiting };

/// All that a host's action can see and do. Goods and needs are named as in the rules; a name that they lack reads as
/// 0 and changes nothing.
class ActionCall {
public:
    /// True in the first call after the node is entered, and false in those that follow a `wait`.
    virtual bool beginning() const = 0;
    virtual int tick() const = 0;
    virtual std::string agent() const = 0;
    /// The id of what the node's `at` names, or empty. The agent is known to stand at it.
    virtual std::string target() const = 0;
    /// The value that the node gives a parameter.
    virtual double number(std::string_view parameter) const = 0;
    virtual std::string text(std::string_view parameter) const = 0;
    /// From 0 to `count` - 1, drawn from the scenario's seed.
    virtual int roll(int count) = 0;
    /// What the action may remember between calls. It starts at 0, and steps back with the run.
    virtual std::int64_t memory() const = 0;
    virtual void remember(std::int64_t value) = 0;

    /// What the target holds, less what other agents have reserved.
    virtual int stock(std::string_view good) const = 0;
    /// Adds to the target as much as it has room for, and returns how much that was.
    virtual int make(std::string_view good, int count) = 0;
    /// Uses up as much of the target's stock as there is, and returns how much that was.
    virtual int use(std::string_view good, int count) = 0;
    /// The agent's level of a need, or of `health`.
    virtual double need(std::string_view name) const = 0;
    virtual void setNeed(std::string_view name, double level) = 0;

    ActionResult succeed() { return ActionResult::Success; }
    /// Keeps the agent busy, and has the action called again after this many ticks.
    virtual ActionResult wait(int ticks) = 0;
    /// With one of the action's own reasons or a built-in one; any other name gives `gave_up`.
    virtual ActionResult fail(std::string_view reason) = 0;
    /// The target holds none of what a `Good` parameter names. `why` then finds who took the last, and proves a fix.
    virtual ActionResult failForLackOf(std::string_view parameter) = 0;
    /// The same, for a target that is full.
    virtual ActionResult failForLackOfRoom() = 0;

protected:
    ~ActionCall() = default;
};

/// An action written in C++, which a node can `do` like a built-in one.
struct HostAction {
    /// A key that each node must give. The loader checks it. Every action also takes `at`, a slot such as `target`.
    struct Parameter {
        enum class Kind : std::uint8_t { Number, Text, Good, Need };
        std::string name;
        Kind kind = Kind::Number;
        std::string help;
    };
    struct Reason {
        std::string name;
        /// A clause for `why`'s sentence, such as "the ice is too thick".
        std::string phrase;
    };

    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    std::vector<Reason> reasons;
    /// It must depend on the call alone and change nothing else: stepping back and proving a fix run it again.
    std::function<ActionResult(ActionCall&)> run;
};

} // namespace v1
} // namespace reeve
