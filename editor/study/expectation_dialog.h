#pragma once

#include "core/base/value.h"

#include <QString>

#include <functional>

class QWidget;

namespace reeve::editor {

class Document;

/// What the loader would say of an `expect` record, a line a mistake.
QString mistakesInExpectation(const Value& record, const Document& document);

/// Opens a dialog on one `expect` record. `accepted` gets a record that the loader finds no mistake in.
void editExpectation(QWidget* parent, const Document& document, const Value& record,
                     std::function<void(const Value&)> accepted);

} // namespace reeve::editor
