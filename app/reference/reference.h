#pragma once

#include <string>

namespace reeve {

struct Rules;

/// The Markdown reference of every record, action, guard term, order and reason that these rules can use.
std::string referenceText(const Rules& rules);

} // namespace reeve
