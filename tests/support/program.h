#pragma once

#include <string>
#include <vector>

namespace reeve::test {

struct Outcome {
    /// -1 if it crashed, hung or could not start.
    int status = -1;
    std::string out;
    std::string err;
};

Outcome runProgram(const std::string& program, const std::vector<std::string>& arguments);

/// The `reeve` that was built beside the tests.
Outcome runReeve(const std::vector<std::string>& arguments);

} // namespace reeve::test
