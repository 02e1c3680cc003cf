#include "core/behavior/resource_lists.h"

#include <algorithm>

namespace reeve {

std::span<const ResourceLists::Resource> ResourceLists::around(ObjectId camp, Place from, int radius,
                                                               const TypeDef& definition, TypeId type,
                                                               const Index& index, Rect bounds) {
    List& list = lists_[camp.index];
    const Index::Versions versions = index.versionsOf(type);
    if (list.type != type || list.from != from || list.radius != radius || list.versions.places != versions.places) {
        list = {type, from, radius, versions};
        index.forEachCornerNear(type, bounds, false, false, [&](Pos at) {
            if (const Rect area = Rect::sized(at, definition.size.x, definition.size.y);
                withinRadius(from.area, area, radius))
                list.resources.push_back({leastCost(from, {area, Place::Reach::Beside}), at});
        });
        std::ranges::sort(list.resources, {}, [](const Resource& each) { return std::pair(each.least, Ref(each.at)); });
    }
    if (std::exchange(list.versions, versions).restocked != versions.restocked)
        list.firstStocked = 0;
    while (list.firstStocked < list.resources.size() && !index.isStocked(type, list.resources[list.firstStocked].at))
        ++list.firstStocked;
    return std::span(list.resources).subspan(list.firstStocked);
}

} // namespace reeve
