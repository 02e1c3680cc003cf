#pragma once

#include "core/base/diagnostics.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace reeve::tiled {

/// Reads a map, tileset or template in either of Tiled's formats. XML is given the shape of the JSON format, so that
/// one reader serves both; its numbers stay strings, and CSV stays one string.
std::optional<Value> parseDocument(std::string text, std::string name, Sources& sources);

using Properties = std::vector<std::pair<std::string, std::string>>;

/// Typed access to a document. A wrong value is reported, and gives the fallback.
class Fields {
public:
    explicit Fields(Sources& sources) : sources_(sources) {}

    double number(const Value& owner, std::string_view key, double fallback = 0) const;
    /// With no fallback, the key is required.
    std::int64_t whole(const Value& owner, std::string_view key, std::int64_t least, std::int64_t most,
                       std::optional<std::int64_t> fallback = {}) const;
    bool flag(const Value& owner, std::string_view key) const;
    std::string text(const Value& owner, std::string_view key) const;
    /// A list of objects.
    const Value::Array& list(const Value& owner, std::string_view key) const;
    /// Tiled has called this both `type` and `class`.
    std::string className(const Value& owner) const;
    /// The members of a class property are `name.member`, and a list gives its name once for each item.
    Properties properties(const Value& owner) const;

private:
    Sources& sources_;
};

std::optional<double> parseNumber(std::string_view text);

} // namespace reeve::tiled
