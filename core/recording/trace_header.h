#pragma once

#include "core/base/value.h"

namespace reeve {

class Stage;

/// A recording leaves out empty texts.
inline void setIfAny(Value& record, std::string_view key, const std::string& text) {
    if (!text.empty())
        record.set(key, text);
}

/// The first line of a recording that begins now.
Value traceHeader(const Stage& stage);

} // namespace reeve
