#pragma once

#include "core/behavior/search.h"

#include <vector>

namespace reeve {

/// Remembers searches that found nothing, so that a crowd waiting for one bed looks over the beds once between them.
/// A cache: an answer is kept only for as long as nothing that it read has changed.
class SurveyMemo {
public:
    /// All that such a search reads of the agent and its job, and the versions of the rest.
    struct Key {
        TypeSetId types;
        std::uint8_t filters = 0;
        ObjectId job;
        Rect centre;
        int radius = 0;
        std::array<std::uint32_t, 2> regions{};
        std::uint64_t version = 0;
        GoodSet goods;

        bool operator==(const Key&) const = default;
    };

    void mapChanged() { ++mapVersion_; }
    /// The place, stock, capacity or claims of an object of this type.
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

private:
    static constexpr std::size_t places = 61;

    static std::size_t placeOf(const Key& key) {
        return (key.types.index + key.job.index * 7 + key.regions[0] * 13) % places;
    }

    std::uint64_t mapVersion_ = 0;
    std::array<std::uint64_t, 64> typeVersions_{};
    std::vector<std::pair<Key, Survey>> known_;
};

} // namespace reeve
