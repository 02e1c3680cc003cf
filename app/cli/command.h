#pragma once

#include "core/base/diagnostics.h"
#include "core/files/file_kind.h"
#include "core/files/platform.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace reeve::cli {

enum class Exit { Done = 0, Failed = 1, BadInput = 2, Interrupted = 130 };

struct Option {
    /// `--name`, `-o,--output`, or a bare word for a positional argument. It is read back by the last name.
    std::string names;
    /// What to call its value in the help. Empty for a flag. A `FILE` is an input, which no output may replace.
    std::string value;
    std::string help;
    bool required = false;
    bool repeats = false;
    /// What goes into the file that it names. The file is put through `checkOutput` before the command runs.
    std::optional<FileKind> writes;
};

inline Option outputOption(std::string names, std::string help, FileKind kind = FileKind::Other) {
    return {.names = std::move(names), .value = "OUT", .help = std::move(help), .writes = kind};
}

/// What the user gave, by each option's last name: `arguments.text("--output")`.
class Arguments {
public:
    explicit Arguments(std::map<std::string, std::vector<std::string>> given) : given_(std::move(given)) {}

    bool has(const std::string& name) const { return !all(name).empty(); }
    const std::vector<std::string>& all(const std::string& name) const { return given_.at(name); }
    std::string text(const std::string& name, const std::string& fallback = {}) const {
        return has(name) ? all(name).back() : fallback;
    }
    std::filesystem::path path(const std::string& name) const { return utf8Path(text(name)); }

private:
    std::map<std::string, std::vector<std::string>> given_;
};

/// A subcommand, as plain data: CLI11 is slow to compile, so only main.cpp sees it. Returning diagnostics prints them
/// and exits with `BadInput`.
struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options;
    Result<Exit> (*run)(const Arguments&) = nullptr;
};

std::vector<Command> commands();

} // namespace reeve::cli
