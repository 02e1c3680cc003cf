#include "tests/support/colony.h"

#include "core/base/json.h"
#include "core/behavior/queue.h"

#include <fmt/format.h>

#include <sstream>

namespace reeve::test {

Value json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    Result<Value> value = parseJson(std::move(text), "json");
    if (!value)
        throw std::runtime_error(describe(value.error()));
    return *value;
}

Value scene(const std::string& picture, std::string keys) {
    Value rows = Value::array();
    std::istringstream words(picture);
    for (std::string row; words >> row; rows.push(row)) {
        for (std::size_t x = 0; x < row.size(); ++x) {
            if (std::islower(row[x]) == 0)
                continue;
            const std::string mark = fmt::format("'@{}'", std::exchange(row[x], '.'));
            for (std::size_t at = keys.find(mark); at != std::string::npos; at = keys.find(mark))
                keys.replace(at, mark.size(), fmt::format("[{}, {}]", x, rows.items().size()));
        }
    }
    return json("{" + keys + "}").set("reeve", 1).set("map", Value::object({{"rows", rows}}));
}

Value woodcutter() {
    return scene("c.a.....T", "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                              "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],"
                              "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}]");
}

ScenarioPtr loaded(const Value& scenario, const LoadOptions& options) {
    Result<ScenarioPtr> result = loadScenarioText(toIndentedJson(scenario), "scenario", options);
    if (!result)
        throw std::runtime_error(describe(result.error()));
    return *result;
}

std::string mistakesOf(const Value& scenario) {
    return describe(loadDraft(toIndentedJson(scenario), "scenario").mistakes);
}

TestRun::TestRun(const Value& scenario, Tick ticks) {
    simulation_ = std::make_unique<Simulation>(loaded(scenario), std::vector<Listener*>{this});
    to(ticks);
}

TestRun& TestRun::to(Tick tick) {
    simulation_->runTo(tick);
    return *this;
}

void TestRun::on(const Event& event, const RunView& /*view*/) {
    events_.push_back(event);
    if (event.kind == EventKind::Rejected)
        rejections.emplace_back(event.text);
}

int TestRun::has(const std::string& id, const std::string& good) const {
    const Ref ref = sim().find(id);
    const GoodId wanted = sim().rules.goods.find(good);
    if (!ref || !wanted)
        throw std::runtime_error("there is no " + (ref ? good : id));
    if (ref.object())
        return sim().object(ref.object()).stock.count(wanted);
    const GoodCount load = sim().body(ref.agent()).load;
    return load.good == wanted ? load.count : 0;
}

double TestRun::level(const std::string& id, const std::string& need) const {
    const NeedId gauge = need == "health" ? healthGauge : sim().rules.needs.find(need);
    return pointsOf(sim().world().levelOf(agent(id), gauge, sim().rules).value());
}

std::string TestRun::status(const std::string& id) const {
    const Mind& mind = sim().mind(agent(id));
    return std::string(nameOf(mind.status)) + (mind.reason ? " " + sim().rules.reasons[mind.reason].name : "");
}

std::string TestRun::verdicts(const std::string& id) const {
    std::vector<std::string> words;
    for (const Entry& entry : sim().mind(agent(id)).queue)
        words.push_back(sim().rules.states[entry.state].name + ':' +
                        nameOf(verdictOf(sim(), agent(id), entry), sim().rules));
    return fmt::to_string(fmt::join(words, " "));
}

std::vector<Event> TestRun::eventsOf(EventKind kind, const std::string& id) const {
    std::vector<Event> found;
    std::ranges::copy_if(events_, std::back_inserter(found), [&](const Event& event) {
        return event.kind == kind && (id.empty() || sim().nameOf(event.agent) == id);
    });
    return found;
}

std::string TestRun::statesStarted(const std::string& id) const {
    std::vector<std::string> words;
    for (const Event& event : eventsOf(EventKind::Start, id))
        words.push_back(sim().rules.states[event.state].name);
    return fmt::to_string(fmt::join(words, " "));
}

std::string TestRun::nodesEntered(const std::string& id, std::size_t count) const {
    std::vector<std::string> words;
    for (const Event& event : eventsOf(EventKind::Enter, id))
        if (event.amount == 1 && words.size() < count)
            words.push_back(sim().rules[event.node].name);
    return fmt::to_string(fmt::join(words, " "));
}

std::string TestRun::endings(const std::string& id) const {
    std::vector<std::string> words;
    for (const Event& event : eventsOf(EventKind::End, id))
        words.push_back(
            fmt::format("{}:{}@{}", sim().rules.states[event.state].name, nameOf(event.ending), event.tick));
    return fmt::to_string(fmt::join(words, " "));
}

std::vector<Tick> TestRun::ticksOf(EventKind kind, const std::string& id) const {
    std::vector<Tick> ticks;
    std::ranges::transform(eventsOf(kind, id), std::back_inserter(ticks), &Event::tick);
    return ticks;
}

} // namespace reeve::test
