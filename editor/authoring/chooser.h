#pragma once

#include "editor/authoring/param_form.h"

namespace reeve::editor {

/// Opens a list under `anchor` that typing narrows. With `mayBeNew`, the typed text can be the answer too.
void chooseName(QWidget* anchor, const QString& prompt, const std::vector<std::string>& names, bool mayBeNew,
                std::function<void(const std::string&)> chosen);

/// Makes one item for a list, a table or a record, asking for each name that it needs. If the user backs out, nothing
/// is made. `taken` are the names that are not offered.
void chooseItem(QWidget* anchor, const Param& param, const NameSource& names, const std::set<std::string>& taken,
                const std::function<void(const Value&)>& made);

} // namespace reeve::editor
