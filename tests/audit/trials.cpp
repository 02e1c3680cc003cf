// Runs the scenario again without what an answer blames, and with what it offers.

#include "core/base/json.h"
#include "core/edit/json_edit.h"
#include "core/explain/why.h"
#include "core/scenario/reader.h"
#include "core/wording/colony.h"
#include "core/wording/fixes.h"
#include "core/wording/rule_causes.h"
#include "tests/audit/auditor.h"

#include <fmt/format.h>

namespace reeve::test {
namespace {

/// All that agents do, by name, so that runs with other rules can be compared.
class Doings : public Listener {
public:
    std::string log;

    EventKinds wanted() const override {
        return statusEvents | eventKinds(EventKind::Enter, EventKind::Failed, EventKind::Stock, EventKind::Gauge);
    }
    void on(const Event& event, const RunView& view) override {
        if (event.kind != EventKind::Change)
            log += fmt::format("{} {} {} {} {} {}\n", event.tick, static_cast<int>(event.kind), event.agent.index,
                               view.rules.reasons.nameOf(event.reason), event.node ? view.rules[event.node].name : "",
                               event.need ? view.need(event.agent, event.need)->rate : 0);
    }
};

std::string doingsOf(const ScenarioPtr& scenario, Tick last) {
    Doings doings;
    Simulation run(scenario, {&doings});
    // What an entry waits for can change while its agent is busy with another.
    for (Tick tick = 0; tick <= last; tick += std::clamp(last - tick, 1, 50)) {
        run.runTo(tick);
        for (AgentId agent(0); agent.index < run.sim().agentCount(); ++agent.index)
            for (const QueueEntry& entry : run.sim().queue(agent))
                doings.log += nameOf(entry.verdict, run.sim().rules);
    }
    return doings.log;
}

/// For an agent's priorities, each kind of work put first or given up. For a kind, its rising or being everybody's
/// first.
std::vector<Value> withOtherPriorities(const Value& file, const JsonPath& path) {
    std::vector<Value> others;
    if (path.back().key == "work") {
        for (const Member& kind : file["rules"]["work"].members())
            for (const int priority : {0, 1})
                setAt(others.emplace_back(file), path / kind.key, priority);
        return others;
    }
    setAt(others.emplace_back(file), path / "rises_after", 5);
    others.push_back(file);
    for (std::size_t index = 0; index < file["agents"].items().size(); ++index)
        setAt(others.back(), JsonPath() / "agents" / index / "work" / path.back().key, 1);
    return others;
}

/// What it would be to do without the rule at a path. Any one of them must make a difference.
std::vector<Value> withoutRule(const Value& file, JsonPath path) {
    const auto with = [&](const JsonPath& at, Value value) {
        Value changed = file;
        setAt(changed, at, std::move(value));
        return changed;
    };
    const std::string key = path.back().key;
    const Value& old = valueAt(file, path);
    const std::map<std::string, Value> plain{
        {"users", old.isNull() ? 1 : 99},
        {"radius", 200},
        {"offers", "$anything"},
        {"ticks", old == Value(1) ? 2 : 1},
        {"claim", true},
        {"category", "any"},
        {"priority", old.text() == "highest" ? "lowest" : "highest"},
        {"rate", 0},
        {"during", Value::object()},
        {"job", Value::object({{"state", "roam"}})},
        {"crew", 99},
        {"until", 1000000},
        {"bodies_block", false},
        {"squeeze_past", true},
        {"store", json("{'$anything': {'accept': true, 'up_to': 1000000, 'keep': 0, 'priority': 0}}")}};
    if (key == "if" && path.size() < 7)
        return {with(path, "always")};
    if (key == "work" || (path[1].key == "work" && path.size() == 3))
        return withOtherPriorities(file, path);
    if (plain.contains(key))
        return {with(path, plain.at(key)), with(path, Value())};
    if (key == "inputs" || key == "cost")
        return {with(path / old.members().front().key, 1), with(path, Value::object())};
    if (key == "from") {
        std::vector<Value> others;
        for (const Member& type : file["rules"]["types"].members())
            others.push_back(with(path, type.key));
        return others;
    }
    if (path[1].key == "needs")
        return {with(path / "rate", 0)};
    if (path.size() == 5 && path[3].key == "triggers")
        return {with(path, Value()), with(path / "priority", "highest")};
    if (path[1].key == "types")
        return {with(path, Value())};
    if (old.has("if"))
        return {with(path / "if", "not (" + old["if"].text() + ')'),
                with(path, Value::object({{"if", old["if"]}, {"end", "fail"}}))};
    if (path.size() > 5)
        return {with(path, Value::object({{"end", "success"}})), with(path, Value::object({{"end", "fail"}}))};
    const Value idle = Value::object({{"do", "wait"}, {"ticks", 3}, {"pause", "after"}});
    std::vector<Value> nodes{idle};
    for (const Member& need : file["rules"]["needs"].members())
        nodes.push_back(Value::object({{"do", "change_need"}, {"need", need.key}, {"by", 100}}));
    std::vector<Value> others;
    others.reserve(nodes.size());
    for (const Value& node : nodes)
        others.push_back(with(
            path,
            path.size() == 5 ? node : Value::object({{"start", "only"}, {"nodes", Value::object({{"only", node}})}})));
    return others;
}

/// The scenario as it is. A rule about a need may be one of several things that each keep it from being met, so for
/// such a rule there is also one in which, that rule aside, the need's state always gets its turn.
std::vector<Value> withoutOtherHoldUps(const Value& file, const JsonPath& blamed) {
    Value freed = file;
    const auto set = [&](const JsonPath& path, Value value) {
        if (path != blamed)
            setAt(freed, path, std::move(value));
    };
    const JsonPath rules = JsonPath() / "rules";
    const Value& needs = file["rules"]["needs"];
    bool isOfNeed = false;
    for (const Member& need : needs.members()) {
        if (blamed[1].key == "needs" ? blamed[2].key != need.key : need.value["queues"].text() != blamed[2].key)
            continue;
        isOfNeed = true;
        for (std::size_t index = 0; index < need.value["thresholds"].items().size(); ++index) {
            if (blamed.size() > 4 && blamed[3].key == "thresholds" && blamed[4] != JsonStep(index))
                continue;
            set(rules / "needs" / need.key / "thresholds" / index / "priority", "highest");
            set(rules / "needs" / need.key / "thresholds" / index / "category", "any");
        }
    }
    std::vector<Value> bases{file};
    // Nobody fetches or works for an order that is met, so inputs and workers may well be lacking too.
    if (blamed.back().key == "until") {
        const JsonPath type(blamed.begin(), blamed.begin() + 3);
        Value recipe = valueAt(file, {blamed.begin(), blamed.end() - 1});
        recipe.erase("inputs");
        Value& alone = bases.emplace_back(file);
        setAt(alone, type / "job" / "state", "roam");
        if (blamed[3].key == "recipes")
            setAt(alone, type / "recipes", Value::object());
        setAt(alone, {blamed.begin(), blamed.end() - 1}, recipe.set("worked", false));
    }
    for (const char* pause : {"always", "after"}) {
        for (const Member& state : file["rules"]["states"].members())
            for (const Member& node : state.value["nodes"].members())
                if (state.key != blamed[2].key)
                    set(rules / "states" / state.key / "nodes" / node.key / "pause", pause);
        if (isOfNeed)
            bases.push_back(freed);
    }
    return bases;
}

/// An agent's status, reason and state at each tick at which they change.
std::string fateOf(const ScenarioPtr& scenario, const Question& question, Tick last, Answer& answer) {
    Simulation run(scenario);
    std::string fate;
    for (std::string before; true; run.step()) {
        const AgentId agent = run.sim().find(question.agent).agent();
        std::string now =
            agent ? fmt::format("{} {}", nameOf(run.sim().mind(agent).status), run.sim().mind(agent).reason.index) : "";
        for (const QueueEntry& entry : agent ? run.sim().queue(agent) : std::vector<QueueEntry>())
            now += fmt::format(" {}:{}", entry.state.index, nameOf(entry.verdict, run.sim().rules));
        if (std::exchange(before, now) != now)
            fate += fmt::format("{} {}\n", run.now(), now);
        if (run.now() == last)
            break;
    }
    answer = why(run, {.agent = question.agent, .state = question.state, .fixes = false}).value_or(Answer());
    return fate + answer.text(answer.headline);
}

/// Finds the first fact of a kind, at any depth.
Fact factOfKind(const Fact& fact, const Pattern& kind) {
    if (!fact || fact.is(kind))
        return fact;
    for (const Detail& detail : *fact.details) {
        const Fact* one = std::get_if<Fact>(&detail.value);
        const Facts* list = std::get_if<Facts>(&detail.value);
        for (const Fact& inner : one ? Facts{*one} : list ? *list : Facts())
            if (Fact found = factOfKind(inner, kind))
                return found;
    }
    return {};
}

Tick spanOf(const Fact& fact, std::size_t index) {
    return static_cast<Tick>(std::get<TimeSpan>(fact.details->at(index).value).ticks);
}

/// Runs on to `to`, and counts the ticks in which the agent is held up.
Tick ticksHeldUp(Simulation& run, AgentId agent, Tick to) {
    Tick ticks = 0;
    for (; run.now() < to; run.step())
        ticks += run.sim().losesTime(agent) || run.sim().body(agent).dead ? 1 : 0;
    return ticks;
}

/// Whether the orders of a fix have made so what its words say of locks, owners, stores and priorities.
bool isCarriedOut(const Fact& change, const SimView& sim) {
    using Test = std::function<bool(const std::vector<Detail>&)>;
    const auto named = [&](const Detail& detail) { return sim.find(std::get<Thing>(detail.value).id); };
    const auto object = [&](const Detail& detail) { return sim.object(named(detail).object()); };
    const auto rule = [&](const Detail& store, const Detail& good) {
        return sim.storeRule(named(store).object(), sim.rules.goods.find(std::get<RuleName>(good.value).name));
    };
    const std::vector<std::pair<const Pattern*, Test>> tests{
        {&say::unlock, [&](const auto& of) { return !object(of[0]).locked; }},
        {&say::lock, [&](const auto& of) { return object(of[0]).locked; }},
        {&say::giveTo, [&](const auto& of) { return object(of[0]).owner == named(of[1]).agent(); }},
        {&say::shareOut, [&](const auto& of) { return !object(of[0]).owner; }},
        {&say::letTake, [&](const auto& of) { return rule(of[0], of[1]).upTo == limits::stock; }},
        {&say::dropReserve, [&](const auto& of) { return rule(of[0], of[1]).keep == 0; }},
        {&say::setStorePriority,
         [&](const auto& of) { return rule(of[1], of[0]).priority == std::get<double>(of[2].value); }},
        {&say::letDo, [&](const auto& of) {
             const WorkId kind = sim.rules.works.find(std::get<RuleName>(of[1].value).name);
             return sim.mind(named(of[0]).agent()).priorities[kind.index] == std::get<double>(of[2].value);
         }}};
    return std::ranges::all_of(tests, [&](const auto& each) {
        const Fact said = factOfKind(change, *each.first);
        return !said || each.second({said.details->begin(), said.details->end()});
    });
}

} // namespace

void Auditor::tryWithoutOrders(const Answer& answer, const Question& question) {
    // For each, whether it is said to have held up someone else.
    std::map<int, bool> blamed;
    for (const Cause& cause : answer.causes)
        if (cause.order)
            blamed[*cause.order] = cause.depth > 0 || cause.link;
    Answer again;
    const std::string fate = blamed.empty() ? "" : fateOf(scenario_, question, answer.tick, again);
    for (const auto& [order, isIndirect] : blamed) {
        ++trials;
        auto without = std::make_shared<Scenario>(*scenario_);
        without->orders[order].tick = limits::ticks;
        if (fateOf(without, question, answer.tick, again) != fate ||
            (isIndirect && doingsOf(without, answer.tick + scenario_->clock.dayLength()) !=
                               doingsOf(scenario_, answer.tick + scenario_->clock.dayLength())))
            continue;
        // It may be one of several things that would each have been enough. Then the answer without it blames those.
        const auto stands = [&](const Cause& cause) {
            const auto known = std::ranges::find(answer.causes, cause.what, &Cause::what);
            return cause.order || (cause.kind != Cause::Kind::Setup &&
                                   (known == answer.causes.end() || answer.causes.size() > again.causes.size()));
        };
        require(std::ranges::any_of(again.causes, stands),
                fmt::format("it is just the same without order {}: {}", order, toText(answer)));
    }
}

void Auditor::tryWithoutRule(const Cause& cause, Tick tick) {
    if (!triedRules_.insert(cause.where).second)
        return;
    ++trials;
    Value file = file_;
    file.set("rules", scenario_->rules.written);
    file.erase("schedules");
    JsonPath path = pathOf(cause.where);
    // This is said of a whole state, though it points at the likeliest step.
    if (cause.what.is(say::nothingRaises))
        path.erase(path.begin() + 3, path.end());
    const std::string text = sentence(cause.whole(), {scenario_->clock, tick});
    if (path.size() < 3 || !findAt(file, {path.begin(), path.end() - 1}))
        return require(false, fmt::format("there is nothing at \"{}\" for: {}", cause.where, text));
    bool anyLoads = false;
    // A rule that keeps something from happening shows only once that could have happened, which may be a shift later.
    for (const Tick last : {tick + 2 * scenario_->rules.settings.longestRetry, tick + scenario_->clock.dayLength()}) {
        for (const Value& base : withoutOtherHoldUps(file, path)) {
            const Result<ScenarioPtr> with = loadScenarioText(toJson(base));
            const std::string doings = with ? doingsOf(*with, last) : "";
            for (const Value& changed : with ? withoutRule(base, path) : std::vector<Value>()) {
                const Result<ScenarioPtr> other = loadScenarioText(toJson(changed));
                anyLoads = anyLoads || other;
                if (other && doingsOf(*other, last) != doings)
                    return;
            }
        }
    }
    require(!anyLoads, fmt::format("the run is just the same without {}: {}", cause.where, text));
}

void Auditor::tryFix(const Answer& answer, const Fix& fix) {
    ++trials;
    Simulation run(scenario_, Simulation::NotStarted());
    std::vector<Order> orders;
    orders.reserve(fix.orders.size());
    for (const Value& order : fix.orders)
        orders.push_back(readOrder(order, *scenario_, 0).value());
    run.setGivenOrders(orders);
    run.runTo(std::min(fix.resumesAt, orders.empty() ? never : orders.back().tick));
    require(isCarriedOut(fix.change, run.sim()), "its orders do something else: " + answer.text(fix.change));
    run.runTo(fix.resumesAt);
    const AgentId agent = run.sim().find(answer.agent).agent();
    const std::string said = answer.text(fix.change) + ". " + answer.text(fix.proof);
    const Entry* running = run.sim().mind(agent).runningEntry();
    require(fix.state.empty() || (running && run.sim().rules.states[running->state].name == fix.state),
            "it does not resume: " + said);
    if (const Fact claim = factOfKind(fix.proof, say::notBlockedAgain))
        require(ticksHeldUp(run, agent, answer.tick + spanOf(claim, 0)) == 0, "it is held up again: " + said);
    if (const Fact claim = factOfKind(fix.proof, say::waitsInAll))
        require(ticksHeldUp(run, agent, answer.tick + spanOf(claim, 1)) == spanOf(claim, 0),
                "it is held up for another time: " + said);
    if (const Fact claim = factOfKind(fix.proof, say::staysAlive)) {
        run.runTo(answer.since + spanOf(claim, 2));
        require(run.sim().body(agent).alive(), "it dies: " + said);
    }
}

void Auditor::tryNoFix(const Answer& answer) {
    if (!answer.noFix.is(say::endsByItself))
        return;
    ++trials;
    Simulation run(scenario_);
    run.runTo(*std::get<When>(answer.noFix.details->front().value).tick);
    require(ticksHeldUp(run, run.sim().find(answer.agent).agent(), answer.tick + spanOf(answer.noFix, 1)) <
                10 * ticksPerMinute,
            "it comes back: " + answer.text(answer.noFix));
}

} // namespace reeve::test
