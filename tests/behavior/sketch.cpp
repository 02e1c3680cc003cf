#include "tests/behavior/sketch.h"

#include <fmt/format.h>

namespace reeve::test {
namespace {

std::string thing(const std::string& id, const std::string& type, const std::string& keys) {
    return fmt::format("{{'id': '{}', 'type': '{}', 'at': '@{}', {}}},", id, type, id[0], keys);
}

} // namespace

Sketch& Sketch::object(const std::string& id, const std::string& type, const std::string& keys) {
    objects_ += thing(id, type, keys);
    return *this;
}

Sketch& Sketch::villager(const std::string& id, const std::string& keys) {
    agents_ += thing(id, "villager", keys);
    return *this;
}

Sketch& Sketch::colonist(const std::string& id, const std::string& keys) {
    agents_ += thing(id, "colonist", keys);
    return *this;
}

Sketch& Sketch::with(const std::string& keys) {
    more_ += keys + ',';
    return *this;
}

Sketch& Sketch::order(Tick tick, const std::string& keys) {
    orders_ += fmt::format("{{'tick': {}, {}}},", tick, keys);
    return *this;
}

Sketch& Sketch::assign(const std::string& agent, const std::string& building, Tick tick) {
    return order(tick, fmt::format("'do': 'assign', 'agent': '{}', 'to': '{}'", agent, building));
}

Sketch& Sketch::queue(Tick tick, const std::string& agent, const std::string& state, const std::string& priority,
                      const std::string& category) {
    return order(tick, fmt::format("'do': 'queue', 'agent': '{}', 'state': '{}', 'priority': '{}', 'category': '{}'",
                                   agent, state, priority, category));
}

Sketch& Sketch::paint(Tick tick, Pos at, char glyph) {
    return order(tick, fmt::format("'do': 'paint', 'at': [{}, {}], 'tile': '{}'", at.x, at.y, glyph));
}

Sketch& Sketch::remove(Tick tick, const std::string& id) {
    return order(tick, fmt::format("'do': 'remove', 'id': '{}'", id));
}

Value Sketch::scenario() const {
    return scene(picture_,
                 fmt::format("{} 'objects': [{}], 'agents': [{}], 'orders': [{}]", more_, objects_, agents_, orders_));
}

std::string tileOf(const TestRun& run, const std::string& id) {
    const Pos at = run.sim().world().areaOf(run.sim().find(id)).min;
    return fmt::format("{},{}", at.x, at.y);
}

std::string ranksOf(const TestRun& run, const std::string& id) {
    const Rules& rules = run.sim().rules;
    std::vector<std::string> words;
    for (const Entry& entry : run.sim().mind(run.agent(id)).queue)
        words.push_back(fmt::format("{}:{}/{}", rules.states[entry.state].name, nameOf(entry.rank.priority),
                                    rules.categories[entry.rank.category].name));
    return fmt::to_string(fmt::join(words, " "));
}

std::string timesOf(const TestRun& run, EventKind kind, const std::string& id) {
    return fmt::to_string(fmt::join(run.ticksOf(kind, id), " "));
}

Tick sinceOf(const TestRun& run, const std::string& id) {
    return run.sim().mind(run.agent(id)).since;
}

int heldBy(const TestRun& run, const std::string& type, const std::string& good) {
    const SimView& sim = run.sim();
    int count = 0;
    for (std::size_t i = 0; i < sim.world().objects.size(); ++i)
        if (sim.typeOf(ObjectId(i)).name == type)
            count += sim.object(ObjectId(i)).stock.count(sim.rules.goods.find(good));
    return count;
}

const Account& accountOf(const TestRun& run, const std::string& good) {
    return run.sim().world().ledger[run.sim().rules.goods.find(good).index];
}

} // namespace reeve::test
