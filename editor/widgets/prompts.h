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

/// Says what uses a thing before it is deleted, and asks. With no users there is no question. Those in `left` cannot
/// be mended by taking something out, and will be listed as mistakes.
bool confirmRemoval(QWidget* parent, const QString& what, const std::vector<std::string>& users,
                    const std::vector<std::string>& left);

} // namespace reeve::editor
