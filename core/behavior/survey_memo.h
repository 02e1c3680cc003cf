#pragma once

#include "core/behavior/search.h"

#include <vector>

namespace reeve {

/// Caches searches that found nothing, so that a crowd waiting for a bed scans the beds only once. A result is kept
/// until something that it read changes.
class SurveyMemo {
public:
    /// What the search reads of the agent and its job, with version numbers for what it reads of the world.
    struct Key {
        TypeSetId types;
        /// A bit for each filter that applies.
        std::uint32_t filters = 0;
        ObjectId job;
        Rect centre;
        int radius = 0;
        std::array<std::uint32_t, 2> regions{};
        std::uint64_t version = 0;
        GoodSet goods;

        bool operator==(const Key&) const = default;
    };

    void mapChanged() { ++mapVersion_; }
    /// Call this when the place, stock, capacity or claims of an object of this type change.
    void objectChanged(TypeId type) { ++typeVersions_[type.index % typeVersions_.size()]; }

    std::uint64_t versionOf(const TypeSet& set) const {
        std::uint64_t sum = mapVersion_;
        for (const TypeId type : set.types)
            sum += typeVersions_[type.index % typeVersions_.size()];
        return sum;
    }

    const Survey* find(const Key& key) const {
        return !known_.empty() && known_[placeOf(key)].first == key ? &known_[placeOf(key)].second : nullptr;
    }

    void keep(const Key& key, const Survey& survey) {
        known_.resize(places);
        known_[placeOf(key)] = {key, survey};
    }

    /// The object that last passed a search among these types. It is likely to pass the next one too.
    ObjectId& lastPassed(TypeSetId types) { return lastPassed_[types.index % lastPassed_.size()]; }

private:
    static constexpr std::size_t places = 61;

    static std::size_t placeOf(const Key& key) {
        return (key.types.index + key.job.index * 7 + key.regions[0] * 13) % places;
    }

    std::uint64_t mapVersion_ = 0;
    std::array<std::uint64_t, 64> typeVersions_{};
    std::array<ObjectId, places> lastPassed_{};
    std::vector<std::pair<Key, Survey>> known_;
};

} // namespace reeve
