#include "app/cli/command.h"
#include "core/base/text.h"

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

Exit run(const CLI::App& subcommand, const Command& command) {
    std::map<std::string, std::vector<std::string>> given;
    for (const Option& option : command.options)
        given[lastName(option)] = subcommand.get_option(lastName(option))->results();
    const Result<Exit> result = command.run(Arguments(std::move(given)));
    if (!result) {
        std::cerr << describe(result.error());
        return Exit::BadInput;
    }
    if (!std::cout.flush()) {
        std::cerr << "reeve: the output cannot be written\n";
        return Exit::BadInput;
    }
    return *result;
}

} // namespace

int main(int argc, char** argv) {
    CLI::App app("Runs a colony and says why its workers are idle.", "reeve");
    app.set_version_flag("--version", "reeve " REEVE_VERSION);
    app.require_subcommand(0, 1);
    const std::vector<Command> all = commands();
    std::vector<std::string> names;
    for (const Command& command : all) {
        declare(app, command);
        names.push_back(command.name);
    }
    if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
        std::cerr << "reeve: " << unknownName("command", argv[1], names) << '\n';
        return static_cast<int>(Exit::BadInput);
    }
    try {
        app.parse(argc, argv);
        for (const Command& command : all)
            if (app.got_subcommand(command.name))
                return static_cast<int>(run(*app.get_subcommand(command.name), command));
        std::cerr << app.help();
    } catch (const CLI::ParseError& error) {
        if (app.exit(error) == 0)
            return 0;
    } catch (const std::bad_alloc&) {
        std::cerr << "reeve: there is not enough memory for this input\n";
    }
    return static_cast<int>(Exit::BadInput);
}
