#pragma once

#include "core/repair/edits.h"

namespace reeve::repair {

/// A name that could stand somewhere in place of another, and how well it fits there.
struct Alternative {
    std::string name;
    double fit = 1;
};

/// Knows which names the scenario has, and where each would make sense.
class NameFinder {
public:
    explicit NameFinder(const Edits& edits);

    /// For the key at `path`, which holds names of this kind. The fits add up to about 1. `usual` has what the same key
    /// holds in records like this one.
    std::vector<Alternative> alternatives(const Param& param, ParamKind kind, const JsonPath& path,
                                          const std::string& current, const std::vector<Value>& usual = {}) const;
    /// Above 1 for a name of something that the scenario has none of, and below 1 for the only use of something that
    /// the author defined.
    double doubtOf(ParamKind kind, const std::string& name) const;
    /// Whether the colony has or makes this good, and nothing asks for it.
    bool isUseless(const std::string& good) const;
    /// Of two types or tags. An object is not mistaken for an agent, nor an enemy for a friend.
    bool areAlike(const std::string& one, const std::string& other) const;

private:
    struct Known {
        std::string name;
        std::vector<std::string> definitions;
        double fit = 1;
        /// Whether it is there for nothing, which is what a mistaken name leaves behind.
        bool isUnused = false;
    };

    bool isDangling(ParamKind kind, const std::string& name) const;
    const std::vector<Known>& knownOf(ParamKind kind) const;
    std::vector<Known> candidatesFor(const Param& param, ParamKind kind, const JsonPath& path) const;

    const Edits& edits_;
    /// What recipes make, and no recipe, action or expectation asks for.
    GoodSet leftOver_;
    /// The same, with what is in stock at the start or is set by an order.
    GoodSet useless_;
    /// By the name of a type or tag: whether it is an agent, and a danger.
    std::map<std::string, std::pair<bool, bool>> sorts_;
    mutable std::map<ParamKind, std::vector<Known>> known_;
};

/// Other texts for a guard: a comparison turned, `and` for `or`, a test dropped, another number or name.
void addGuardEdits(Edits& edits, const NameFinder& names, const JsonPath& path, const Guard& guard, double weight);

} // namespace reeve::repair
