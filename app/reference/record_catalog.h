#pragma once

#include "core/scenario/param.h"

namespace reeve {

struct Registry;

/// A kind of record that a scenario can hold.
struct CatalogedRecord {
    /// The keys that first lead to it, such as `rules.types.job`. Empty for the scenario itself.
    std::string path;
    const Params* params = nullptr;
    /// The key that holds it there. Null for the scenario itself.
    const Param* holder = nullptr;
    /// It is laid over an earlier record key by key, so it may leave out even what is required.
    bool isMerged = false;
};

/// Every record that the format's descriptions lead to, each once, in the order of the file.
class RecordCatalog {
public:
    explicit RecordCatalog(const Registry& registry);

    const std::vector<CatalogedRecord>& records() const { return records_; }
    /// The path of the record that a key holds.
    const std::string& pathOf(const Param& holder) const;

private:
    void collect(const Params& params, const std::string& path);

    std::vector<CatalogedRecord> records_;
};

} // namespace reeve
