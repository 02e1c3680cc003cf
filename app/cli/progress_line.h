#pragma once

#include <functional>
#include <string>
#include <thread>

namespace reeve::cli {

/// For as long as it lives, keeps a line on the terminal up to date from another thread. Short work shows none.
class ProgressLine {
public:
    explicit ProgressLine(std::function<std::string()> text);

private:
    std::jthread writer_;
};

} // namespace reeve::cli
