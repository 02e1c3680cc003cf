#include "core/problems/detector.h"
#include "core/problems/loops.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// In the order of `Loop::Kind`.
constexpr std::array<std::pair<const char*, const char*>, 5> loopNames{{{"livelock", "livelock"},
                                                                        {"thrashing", "thrashing"},
                                                                        {"repeating", "done over and over"},
                                                                        {"to_and_fro", "carried to and fro"},
                                                                        {"thrown_away", "thrown away"}}};

class LoopDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return finder_.wanted(); }

    void on(const Event& event, const RunView& view) override { finder_.on(event, view); }

    Tick endTick(const RunView& view) override {
        finder_.noteObjects(view);
        for (const auto& [agent, index] : finder_.takeNew())
            noticed_.push_back({agent, index, open(agent, finder_.of(agent)[index], view)});
        return never;
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [agent, index, problem] : noticed_) {
            const Loop& loop = finder_.of(agent)[index];
            // One who carries goods to and fro in a single state also goes round in it, which says less.
            const auto saysMore = [&](const Loop& other) {
                return other.wasted && other.state == loop.state && other.from < loop.until && loop.from < other.until;
            };
            if (loop.kind == Loop::Kind::Livelock && std::ranges::any_of(finder_.of(agent), saysMore))
                continue;
            const Tick to = std::min(loop.until, view.now());
            std::vector<ObjectId> objects = loop.stops;
            objects.push_back(loop.target.object());
            if (list.items[problem].shares.empty())
                list.items[problem].problem.seenAt = loop.noticed;
            list.charge(
                problem,
                {agent, loop.from, to, loop.wasted.value_or(Spans(loop.from, to)), loop.target.object(), loop.noticed},
                objects);
        }
    }

private:
    struct Noticed {
        AgentId agent;
        /// Indices into its loops, and into `found`.
        std::size_t loop = 0;
        std::size_t problem = 0;
    };

    std::size_t open(AgentId agent, const Loop& loop, const RunView& view) {
        const auto& [kind, label] = loopNames.at(static_cast<std::size_t>(loop.kind));
        Problem problem{.kind = kind,
                        .label = label,
                        .title = loopTitle(view.rules, loop),
                        .what = say::inThePast(loopFact(view, loop)),
                        .state = view.rules.states[loop.state].name};
        for (const NodeId node : loop.cycle)
            problem.nodes.push_back(view.rules[node].name);
        // Two agents can be in one loop though each was noticed at another node of it.
        std::string key = fmt::format("{} {} {} {} {}", kind, problem.state, loop.failure.index, loop.good.index,
                                      fmt::join(std::set(problem.nodes.begin(), problem.nodes.end()), " "));
        for (const ObjectId stop : loop.stops)
            key += fmt::format(" {}", stop.index);
        return found.open(key, problem, found.find(key) ? Blockage() : evidence.behindLoop(agent, loop), view.now());
    }

    LoopFinder finder_;
    std::vector<Noticed> noticed_;
};

} // namespace

ProblemKind loopProblem() {
    ProblemKind kind{{}, makeProblemDetector<LoopDetector>, true};
    for (const auto& [name, label] : loopNames)
        kind.names.emplace_back(name);
    return kind;
}

} // namespace reeve
