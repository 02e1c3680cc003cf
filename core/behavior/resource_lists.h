#pragma once

#include "core/nav/navigator.h"
#include "core/world/index.h"

#include <unordered_map>
#include <vector>

namespace reeve {

/// Remembers for each camp where the resources in its radius are, the nearest first. A list lasts until one of its type
/// comes or goes, or the camp moves or changes its radius.
class ResourceLists {
public:
    struct Resource {
        /// No walk from the camp is shorter.
        Cost least = 0;
        Pos at;
    };

    /// For a type that blocks. Those that are empty are left out at the front, but not further on.
    std::span<const Resource> around(ObjectId camp, Place from, int radius, const TypeDef& definition, TypeId type,
                                     const Index& index, Rect bounds);

private:
    struct List {
        TypeId type;
        Place from;
        int radius = 0;
        Index::Versions versions;
        std::uint32_t firstStocked = 0;
        std::vector<Resource> resources;
    };

    std::unordered_map<std::uint32_t, List> lists_;
};

} // namespace reeve
