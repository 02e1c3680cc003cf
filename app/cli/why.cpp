#include "core/explain/why.h"

#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/problems/loops.h"
#include "core/problems/spells.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

/// Stops a run once an agent is dead, is in a loop, or has lost time for a while.
class FirstHoldUp : public Listener {
public:
    FirstHoldUp(std::string id, const LoopFinder& loops) : id_(std::move(id)), loops_(loops) {}

    EventKinds wanted() const override { return 0; }
    void on(const Event& /*event*/, const RunView& /*view*/) override {}
    bool stops() const override { return found_; }

    Tick endTick(const RunView& view) override {
        // So long that it is no mere wait for a turn.
        constexpr Tick longHoldUp = 10 * ticksPerMinute;
        const AgentId id = view.find(id_).agent();
        const AgentState agent = id ? view.agentState(id) : AgentState();
        due_ = id && view.losesTime(id) ? std::min(due_, std::max(view.now(), 1) + longHoldUp - 1) : never;
        found_ = view.now() >= due_ || agent.status == Status::Dead || loops_.current(id, view);
        return due_;
    }

private:
    std::string id_;
    const LoopFinder& loops_;
    Tick due_ = never;
    bool found_ = false;
};

std::string momentOf(const Clock& clock, Tick tick) {
    if (clock.kind == Clock::Kind::Ticks)
        return fmt::format("tick {}", tick);
    return fmt::format("{}{}, tick {}", clock.hasDays() ? "day " : "", clock.format(tick), tick);
}

/// Moves the question to the longest spell up to `at`, if there is one. Returns false if interrupted.
bool goToLongestSpell(const RunFile& file, Question& question, Tick& at) {
    const std::unique_ptr<Run> run = file.start();
    SpellFinder finder(1, question.agent);
    if (!playShowingProgress(*run, at, [&](Progress& progress) { run->play(at, finder, progress); }))
        return false;
    const Clock& clock = file.clock();
    const std::vector<IdleSpell> spells = finder.longest(run->view());
    if (spells.empty()) {
        std::cerr << fmt::format("There is no idle spell up to {}.\n", momentOf(clock, at));
        return true;
    }
    const IdleSpell& spell = spells.front();
    std::cerr << fmt::format("The longest spell of {} lasts {} from {}. This answer is for {}.\n", spell.agent,
                             clock.duration(spell.to - spell.from), momentOf(clock, spell.from),
                             momentOf(clock, spell.seenAt));
    question.agent = spell.agent;
    at = spell.seenAt;
    return true;
}

Result<Exit> explain(const Arguments& arguments) {
    const bool longest = arguments.has("--longest");
    if (longest && arguments.has("--object"))
        return errorIn({}, "--longest is about an agent, not an object");
    if (!longest && arguments.has("--agent") == arguments.has("--object"))
        return errorIn({}, "why needs either --agent or --object");
    if (arguments.has("--state") && !arguments.has("--agent"))
        return errorIn({}, "--state goes with --agent");
    const Result<RunFile> file = openToPlay(arguments.text("file"), arguments.text("--team"));
    const bool findsHoldUp = file && file->scenario && !arguments.has("--at") && !longest;
    if (findsHoldUp && (arguments.has("--object") || arguments.has("--state")))
        return errorIn({}, "--object and --state need --at, to say which moment of the run to explain");
    Result<Tick> at = file.and_then([&](const RunFile& opened) { return readEnd(opened, arguments, "--at"); });
    if (!at)
        return tl::unexpected(at.error());

    Question question{.agent = arguments.text("--agent"),
                      .state = arguments.text("--state"),
                      .object = arguments.text("--object"),
                      .fixes = !arguments.has("--no-fixes")};
    if (longest && !goToLongestSpell(*file, question, *at))
        return Exit::Interrupted;
    if (question.agent.empty() && longest)
        return Exit::Done;
    LoopFinder loops;
    FirstHoldUp holdUp(question.agent, loops);
    Listeners listeners;
    listeners.add(loops);
    if (findsHoldUp)
        listeners.add(holdUp);
    const std::unique_ptr<Run> run = file->start();
    if (!playShowingProgress(*run, *at, [&](Progress& progress) { run->play(*at, listeners, progress); }))
        return Exit::Interrupted;

    const RunView& view = run->view();
    const Result<Answer> answer =
        why(view, run->evidence(), question, loops.current(view.find(question.agent).agent(), view));
    if (!answer)
        return errorIn(file->path, answer.error().front().message);
    if (findsHoldUp)
        std::cerr << fmt::format("{} is {}. This answer is for {}; --at asks about another moment.\n", answer->agent,
                                 holdUp.stops() ? "held up for the first time" : "not held up in the first 24 h",
                                 momentOf(view.clock, view.now()));
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(*answer)) : toText(*answer));
    return Exit::Done;
}

} // namespace

Command whyCommand() {
    return {"why",
            "Explain why an agent is idle, or an object unused, with causes and proven fixes",
            {runFileOption,
             {"--at", "WHEN",
              "A tick, a time, or a day and a time. By default, the agent's first hold-up, or a recording's end"},
             {"--agent", "ID", "Explain this agent's status"},
             {"--longest", "", "Answer for the agent's longest idle spell up to --at. Without --agent, for anybody's"},
             {"--state", "NAME", "With --agent: why is it not doing this?"},
             {"--object", "ID", "Why does nobody use this?"},
             teamOption,
             {"--no-fixes", "", "Do not look for fixes"},
             {"--json", "", "Print one JSON object"}},
            explain};
}

} // namespace reeve::cli
