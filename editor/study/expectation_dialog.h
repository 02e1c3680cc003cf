#pragma once

#include "core/base/value.h"

#include <functional>

class QWidget;

namespace reeve::editor {

class ExpectationStore;

/// Opens a dialog on one `expect` record. `accepted` gets a record that the loader finds no mistake in.
void editExpectation(QWidget* parent, const ExpectationStore& store, const Value& record,
                     std::function<void(const Value&)> accepted);

} // namespace reeve::editor
