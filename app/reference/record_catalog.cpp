#include "app/reference/record_catalog.h"

#include "core/scenario/format.h"
#include "core/scenario/registry.h"

#include <algorithm>

namespace reeve {

RecordCatalog::RecordCatalog(const Registry& registry) : records_{{.path = "", .params = &format::scenario()}} {
    collect(format::scenario(), "");
    for (const ActionKind& action : registry.actions)
        collect(action.params, "actions." + action.name);
    for (const OrderKind& order : registry.orders)
        collect(order.params, "orders." + order.name);
}

const std::string& RecordCatalog::pathOf(const Param& holder) const {
    return std::ranges::find(records_, holder.fields, &CatalogedRecord::params)->path;
}

void RecordCatalog::collect(const Params& params, const std::string& path) {
    for (const Param& param : params) {
        if (!param.fields || std::ranges::count(records_, param.fields, &CatalogedRecord::params) > 0)
            continue;
        // Edges stand under several keys, and none of those would name them well.
        const std::string inner = param.kind == ParamKind::Edge ? "edge"
                                  : path.empty()                ? param.name
                                                                : path + '.' + param.name;
        records_.push_back(
            {inner, param.fields, &param, &params == &format::rules() && param.kind == ParamKind::Record});
        collect(*param.fields, inner);
    }
}

} // namespace reeve
