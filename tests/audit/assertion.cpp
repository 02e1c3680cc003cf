#include "tests/audit/assertion.h"

#include "core/wording/obstacles.h"

namespace reeve::test {

Assertion Assertion::about(const Fact& inner) const {
    Assertion copy = *this;
    copy.fact = inner;
    copy.isLeaf = false;
    return copy;
}

Ref Assertion::ref(std::size_t index) const {
    if (const Fact* inner = std::get_if<Fact>(&fact.details->at(index).value))
        return inner->is(say::thing) ? about(*inner).ref(0) : inner->is(say::task) ? about(*inner).ref(1) : Ref();
    return run.find(get<Thing>(index), tick);
}

StateId Assertion::stateAt(std::size_t index) const {
    const Fact* task = std::get_if<Fact>(&fact.details->at(index).value);
    return !task ? rules().states.find(name(index)) : task->is(say::task) ? about(*task).stateAt(0) : StateId();
}

std::vector<NodeId> Assertion::nodes(std::size_t index, StateId owner) const {
    std::vector<NodeId> found;
    for (NodeId id(0); id.index < rules().nodes.size(); ++id.index)
        if (rules()[id].name == name(index) && (!owner || rules()[id].owner == owner))
            found.push_back(id);
    return found;
}

GoodSet Assertion::goods(std::size_t index) const {
    const Fact* inner = std::get_if<Fact>(&fact.details->at(index).value);
    if (!inner)
        return GoodSet().set(rules().goods.find(name(index)).index);
    if (inner->is(say::name))
        return rules().goodsNamed(about(*inner).name(0));
    GoodSet set;
    if (inner->is(say::anyOf))
        for (const RuleName& each : about(*inner).get<RuleNames>(0))
            set.set(rules().goods.find(each.name).index);
    return set;
}

const Entry* Assertion::entry(AgentId id, StateId wanted, Ref at) const {
    for (const Entry& each : mind(id).queue)
        if (each.state == wanted && (!at || each.target == at))
            return &each;
    return nullptr;
}

bool Assertion::anyAgent(FunctionRef<bool(AgentId)> holds) const {
    for (AgentId id(0); id.index < world().bodies.size(); ++id.index)
        if ((!agent || id == agent) && holds(id))
            return true;
    return false;
}

bool Assertion::throughout(Tick first, FunctionRef<bool(const State&)> holds) const {
    const State* last = nullptr;
    for (Tick each = first; each <= tick; ++each)
        if (std::exchange(last, &run.at(each)) != &run.at(each) && !holds(*last))
            return false;
    return true;
}

bool Assertion::isStock(std::size_t index, const Goods& stock) const {
    const Fact& said = get<Fact>(index);
    if (!said || said.is(say::nothing))
        return !said || stock.empty();
    Goods listed;
    for (const Fact& part : said.is(say::amount) ? Facts{said} : about(said).get<Facts>(0))
        listed.add(rules().goods.find(about(part).name(1)), static_cast<int>(about(part).number(0)));
    return listed == stock;
}

} // namespace reeve::test
