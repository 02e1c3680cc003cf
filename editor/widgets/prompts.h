#pragma once

#include <QString>

#include <functional>
#include <optional>
#include <string>
#include <vector>

class QWidget;

namespace reeve::editor {

/// Asks until `mistakeOf` finds nothing wrong. Spaces become underscores if `asWord`.
std::optional<std::string> askName(QWidget* parent, const QString& title, const std::string& proposed, bool asWord,
                                   const std::function<std::string(const std::string&)>& mistakeOf);

/// Asks where to save. The answer ends as `suggested` does, in ".csv" or ".reeve.json". Empty if cancelled.
QString askSavePath(QWidget* parent, const QString& title, const QString& suggested, const QString& filter);

/// A heading and the first few items, to follow a message box's first sentence. Empty if there are none.
QString bulleted(const QString& heading, const std::vector<std::string>& items);

/// Says what uses a thing before it is deleted, and asks. With no users there is no question. Those in `left` cannot
/// be mended by taking something out, and will be listed as mistakes.
bool confirmRemoval(QWidget* parent, const QString& what, const std::vector<std::string>& users,
                    const std::vector<std::string>& left);

} // namespace reeve::editor
