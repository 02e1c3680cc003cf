#include "core/edit/scenario_walker.h"

#include "core/base/text.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"

#include <utility>

namespace reeve {
namespace {

using K = ParamKind;

} // namespace

ParamKind familyOf(ParamKind kind) {
    switch (kind) {
    case K::ObjectType:
    case K::AgentType:
    case K::Types:
        return K::Type;
    case K::Goods:
        return K::Good;
    case K::Gauge:
        return K::Need;
    case K::Doing:
        return K::State;
    case K::Agent:
    case K::Object:
        return K::Entity;
    case K::NewSlot:
    case K::SlotValue:
        return K::Slot;
    default:
        return kind;
    }
}

void ScenarioWalker::walk(const Value& root, bool placedToo) {
    for (const Member& member : root.members())
        if (placedToo || (member.key != "objects" && member.key != "agents"))
            walkMember(member, findParam(format::scenario(), member.key), 0);
}

void ScenarioWalker::walkMember(const Member& member, const Param* param, std::size_t optional) {
    if (!param)
        return;
    path_.emplace_back(member.key);
    const Param::Repair outer = std::exchange(repair_, std::max(repair_, param->repair));
    if (!param->isRequired)
        optional = path_.size();
    if (param->shape == Param::Shape::Table) {
        for (const Member& entry : member.value.members()) {
            path_.emplace_back(entry.key);
            if (param->fields == &format::state())
                state_ = entry.key;
            onLeaf_(
                {param->kind == K::NodeRecord ? K::Node : param->key, path_, entry.key, true, state_, path_.size()});
            walkValue(entry.value, *param, path_.size());
            if (param->fields == &format::state())
                state_.clear();
            path_.pop_back();
        }
    } else if (param->shape == Param::Shape::List && Value(itemsOf(member.value, param->kind)) == member.value) {
        const bool mayGo = !param->isRequired || member.value.items().size() > 1 || param->fields;
        walkItems(member.value, [&](const Value& item) { walkValue(item, *param, mayGo ? path_.size() : optional); });
    } else {
        walkValue(member.value, *param, optional);
    }
    repair_ = outer;
    path_.pop_back();
}

void ScenarioWalker::walkItems(const Value& list, FunctionRef<void(const Value&)> walkItem) {
    for (std::size_t at = 0; at < list.items().size(); ++at) {
        path_.emplace_back(at);
        walkItem(list.items()[at]);
        path_.pop_back();
    }
}

void ScenarioWalker::walkValue(const Value& value, const Param& param, std::size_t optional) {
    if (param.kind == K::Records && value.isArray())
        walkItems(value, [&](const Value& item) { walkRecord(item, param, path_.size()); });
    else if (param.fields && value.isObject())
        walkRecord(value, param, optional);
    else
        onLeaf_({param.kind == K::Edge ? K::Node : param.kind, path_, value, false, state_, optional});
}

void ScenarioWalker::walkRecord(const Value& record, const Param& param, std::size_t optional) {
    const Params* more = nullptr;
    const std::string does = foldedName(record["do"].text());
    if (param.kind == K::NodeRecord) {
        const ActionKind* action = rules_.registry->findAction(does);
        more = action ? &action->params : &format::nestedState();
    } else if (const OrderKind* order = rules_.registry->findOrder(does); order && param.kind == K::OrderRecord) {
        more = &order->params;
    }
    if (onRecord_)
        onRecord_({path_, record, *param.fields, more, repair_});
    for (const Member& member : record.members()) {
        const Param* own = findParam(*param.fields, member.key);
        walkMember(member, own || !more ? own : findParam(*more, member.key), optional);
    }
}

} // namespace reeve
