#pragma once

#include "core/base/value.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reeve::test {

/// A scenario with one mistake of a sort that designers make. It may not load, and may still meet its expectations.
struct PlantedMistake {
    /// One of `mistakeKinds`.
    std::string kind;
    /// A short sentence that says what was changed.
    std::string what;
    /// The root of the faulty scenario. Its values have no offsets.
    Value scenario;
    /// JSON Pointers to the definitions that were made wrong: `/rules/states/dig`, `/schedules/night`, `/map`. Objects
    /// and agents go by id, `/objects/bed_1`, and orders by the id of their subject, `/orders/ada`. An order with no
    /// subject, such as `air`, is `/orders`.
    std::vector<std::string> wrong;
};

std::vector<std::string> mistakeKinds();

/// A mistake of that kind at a place chosen by `seed`. Nothing if the scenario has no place for one, or does not load
/// by itself. Successive seeds give different mistakes until all have been given; from 0, those in the scenario's own
/// rules tend to come first.
std::optional<PlantedMistake> plantMistake(const Value& healthy, const std::string& kind, std::uint64_t seed);

} // namespace reeve::test
