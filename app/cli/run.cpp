#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "app/cli/run_json.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/explain/sim_run.h"
#include "core/files/output.h"
#include "core/load/load.h"
#include "core/planning/brain.h"
#include "core/recording/trace_writer.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

class RejectionPrinter : public Listener {
public:
    explicit RejectionPrinter(std::string file) : file_(std::move(file)) {}

    EventKinds wanted() const override { return eventKinds(EventKind::Rejected); }
    void on(const Event& event, const RunView& /*view*/) override {
        std::cerr << fmt::format("{}: order {} was skipped at tick {}: {}\n", file_, event.amount, event.tick,
                                 event.text);
    }

private:
    std::string file_;
};

template <class Visit>
void forEachAgent(const SimView& sim, const Visit& visit) {
    for (std::size_t i = 0; i < sim.agentCount(); ++i)
        if (!sim.body(AgentId(i)).removed)
            visit(agentJson(sim, AgentId(i)));
}

/// Item by item, as a large map's objects would not all fit in memory as JSON values.
void printJson(const Simulation& simulation) {
    const SimView& sim = simulation.sim();
    std::cout << fmt::format(R"({{"tick": {}, "time": "{}", "hash": "{}",)", simulation.now(),
                             sim.scenario.clock.format(simulation.now()), formatHash(simulation.hash()));
    const char* separator = "";
    const auto print = [&](const Value& item) { std::cout << std::exchange(separator, ",") << "\n  " << toJson(item); };
    std::cout << "\n \"agents\": [";
    forEachAgent(sim, print);
    std::cout << "],\n \"objects\": [";
    separator = "";
    for (std::size_t i = 0; i < sim.world().objects.size(); ++i)
        if (!sim.object(ObjectId(i)).removed)
            print(objectJson(sim, ObjectId(i)));
    std::cout << ']';
    if (const BrainState* brain = simulation.brain())
        std::cout << ",\n \"goals\": " << toJson(planJson(sim, *brain));
    std::cout << "}\n";
}

std::string amounts(const Value& table) {
    std::vector<std::string> parts;
    for (const Member& each : table.members())
        parts.push_back(fmt::format("{:.0f} {}", each.value.number(), spoken(each.key)));
    return listed(parts);
}

void printText(const Simulation& simulation) {
    const SimView& sim = simulation.sim();
    std::cout << fmt::format("Day {}, tick {}, hash {}\n\n", sim.scenario.clock.format(simulation.now()),
                             simulation.now(), formatHash(simulation.hash()));
    forEachAgent(sim, [&](const Value& agent) {
        std::string line = fmt::format("{:<14} {:<6} {:<14}", agent["id"].text(), agent["status"].text(),
                                       spoken(agent["state"].text()));
        if (agent.has("reason") && agent["status"].text() != "dead")
            line += fmt::format(" ({})", spoken(agent["reason"].text()));
        if (!agent["carrying"].members().empty())
            line += " carrying " + amounts(agent["carrying"]);
        std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    });
    const char* gap = "\n";
    for (std::size_t i = 0; i < sim.world().objects.size(); ++i)
        if (const Object& object = sim.object(ObjectId(i)); !object.fromGlyph && !object.stock.empty())
            std::cout << std::exchange(gap, "")
                      << fmt::format("{:<14} holds {}\n", sim.nameOf(ObjectId(i)),
                                     amounts(objectJson(sim, ObjectId(i))["stock"]));
    if (const BrainState* brain = simulation.brain())
        std::cout << '\n' << planText(sim, *brain);
}

Result<Exit> run(const Arguments& arguments) {
    const Result<ScenarioPtr> scenario = loadScenarioFile(arguments.path("file"));
    const Result<Tick> until = scenario.and_then(
        [&](const ScenarioPtr& loaded) { return readWhen(loaded->clock, "--ticks", arguments.text("--ticks")); });
    if (!until)
        return tl::unexpected(until.error());

    RejectionPrinter rejections(arguments.text("file"));
    Listeners listeners;
    listeners.add(rejections);
    OutputFile traceFile(arguments.path("--trace"));
    TraceWriter trace(traceFile.stream());
    if (arguments.has("--trace"))
        listeners.add(trace);

    SimRun played(*scenario);
    const bool finished =
        playShowingProgress(played, *until, [&](Progress& progress) { played.play(*until, listeners, progress); });
    trace.finish();
    if (arguments.has("--trace"))
        if (const Result<void> written = traceFile.commit(); !written)
            return tl::unexpected(written.error());
    if (arguments.has("--json"))
        printJson(played.simulation());
    else
        printText(played.simulation());
    return finished ? Exit::Done : Exit::Interrupted;
}

} // namespace

Command runCommand() {
    return {"run",
            "Run a scenario, and print the final state with its hash",
            {{"file", "FILE", "A scenario, or example:NAME", true},
             {"--ticks", "WHEN", "Run to this tick, time, or day and time", true},
             outputOption("--trace", "Write a recording of the run to this file", FileKind::Recording),
             {"--json", "", "Print one JSON object"}},
            run};
}

} // namespace reeve::cli
