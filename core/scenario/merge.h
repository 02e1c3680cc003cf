#pragma once

#include "core/base/value.h"

#include <unordered_map>

namespace reeve {

/// Follows `extends` through a table of types or states, which must outlive it.
class Inheritance {
public:
    /// The most ancestors that one can have.
    static constexpr int deepest = 32;

    explicit Inheritance(const Value& table);

    /// Whether it extends itself, or too many others.
    bool isEndless(std::string_view name) const;
    /// Its record, with all that it inherits.
    Value recordOf(std::string_view name) const;

private:
    std::vector<const Value*> lineOf(std::string_view name) const;

    std::unordered_map<std::string, const Value*> records_;
};

} // namespace reeve
