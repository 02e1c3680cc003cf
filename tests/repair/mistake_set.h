#pragma once

#include "tests/repair/planted_mistakes.h"

namespace reeve::test {

bool meetsItsExpectations(const Value& scenario);

/// For each kind, up to `each` mistakes that load and make an expectation fail. The colonies take turns, from a place
/// that `seed` chooses.
std::vector<PlantedMistake> failingMistakes(const std::vector<Value>& colonies, const std::vector<std::string>& kinds,
                                            std::size_t each, std::uint64_t seed);

} // namespace reeve::test
