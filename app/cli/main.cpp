#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/files/output.h"
#include "core/files/platform.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

using namespace reeve;
using namespace reeve::cli;

std::string lastName(const Option& option) {
    return option.names.substr(option.names.rfind(',') + 1);
}

void declare(CLI::App& app, const Command& command) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) {
        if (option.value.empty()) {
            subcommand->add_flag(option.names)->description(option.help);
            continue;
        }
        CLI::Option* added = subcommand->add_option(option.names)->description(option.help);
        added->type_name(option.value)->required(option.required);
        if (option.repeats && option.names.starts_with('-'))
            added->take_all();
        else if (option.repeats)
            added->expected(1, -1)->allow_extra_args();
    }
}

Result<void> checkOutputs(const Command& command, const Arguments& arguments) {
    std::vector<std::filesystem::path> inputs;
    for (const Option& option : command.options)
        if (option.value == "FILE")
            std::ranges::copy(utf8Paths(arguments.all(lastName(option))), std::back_inserter(inputs));
    for (const Option& option : command.options)
        if (option.writes && arguments.has(lastName(option)))
            if (Result<void> allowed = checkOutput(arguments.path(lastName(option)), *option.writes, inputs); !allowed)
                return allowed;
    return {};
}

Exit run(const CLI::App& subcommand, const Command& command) {
    std::map<std::string, std::vector<std::string>> given;
    for (const Option& option : command.options)
        given[lastName(option)] = subcommand.get_option(lastName(option))->results();
    const Arguments arguments(std::move(given));
    const Result<Exit> result = checkOutputs(command, arguments).and_then([&] { return command.run(arguments); });
    if (!result)
        std::cerr << describe(result.error());
    return result.value_or(Exit::BadInput);
}

Exit parseAndRun(const std::vector<std::string>& words) {
    CLI::App app("Runs a colony and says why its workers are idle.", "reeve");
    app.set_version_flag("--version", "reeve " REEVE_VERSION);
    // Otherwise, on Windows, a place such as /rules/needs would be taken for an option.
    app.allow_windows_style_options(false);
    app.require_subcommand(0, 1);
    const std::vector<Command> all = commands();
    std::vector<std::string> names;
    for (const Command& command : all) {
        declare(app, command);
        names.push_back(command.name);
    }
    if (!words.empty() && !words[0].starts_with('-') && std::ranges::count(names, words[0]) == 0) {
        std::cerr << "reeve: " << unknownName("command", words[0], names) << '\n';
        return Exit::BadInput;
    }
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
        for (const Command& command : all)
            if (app.got_subcommand(command.name))
                return run(*app.get_subcommand(command.name), command);
        std::cerr << app.help();
    } catch (const CLI::ParseError& error) {
        if (app.exit(error) == 0)
            return Exit::Done;
    } catch (const std::bad_alloc&) {
        std::cerr << "reeve: there is not enough memory for this input\n";
    }
    return Exit::BadInput;
}

} // namespace

int main(int argc, char** argv) {
    guardAgainstFailedWrites();
    TerminalStream out(std::cout, stdout);
    TerminalStream errors(std::cerr, stderr);
    const Exit status = parseAndRun(programArguments(argc, argv));
    const int failure = out.flush();
    // A reader such as `head` may have had enough. The files are written by now.
    endIfReaderLeft(failure);
    if (failure != 0)
        std::cerr << "reeve: the output cannot be written: " << std::generic_category().message(failure) << '\n';
    return static_cast<int>(failure != 0 ? Exit::BadInput : status);
}
