#pragma once

#include <string>
#include <vector>

namespace reeve::fuzz {

/// One parser, with what uses its result.
struct Target {
    std::string name;
    /// Returns whether the input was accepted. Throws if a promise is broken.
    bool (*run)(const std::string& input) = nullptr;
    /// Inputs that are accepted, to start from.
    std::vector<std::string> seeds;
};

std::vector<Target> targets();

} // namespace reeve::fuzz
