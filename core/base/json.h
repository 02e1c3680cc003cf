#pragma once

#include "core/base/diagnostics.h"
#include "core/base/value.h"

#include <optional>
#include <string>
#include <string_view>

namespace reeve {

/// Reads UTF-8 JSON with comments and trailing commas. Mistakes go to `sources`. A repeated key is one, but still
/// gives a value, with the first of the two.
std::optional<Value> parseJson(const Sources::Text& text, Sources& sources);

/// For a text that stands alone: byte `i` of it has the offset `i + 1`.
[[nodiscard]] Result<Value> parseJson(std::string text, std::string name = {});

/// JSON on one line, spaced as people write it: `{"at": [1, 2]}`.
std::string toJson(const Value& value);
void appendJson(std::string& out, const Value& value);
void appendJsonString(std::string& out, std::string_view text);

/// Indented JSON, with whatever fits in `width` columns kept on one line.
std::string toIndentedJson(const Value& value, int width = 120);

} // namespace reeve
