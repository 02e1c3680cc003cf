#pragma once

#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <QColor>
#include <QIcon>
#include <QPixmap>
#include <QStringList>

#include <string_view>

namespace reeve::editor::art {

/// A picture of resources/icons/, or the user's own by its whole path, cached. An unknown name gets a plaque with its
/// initials.
QPixmap pixmap(std::string_view name, int pixels);
QIcon icon(std::string_view name);
/// Those that a type or good may name.
QStringList names();

/// A one-colour glyph of resources/icons/ui/, which follows the palette.
QIcon glyph(const QString& name);

std::string_view iconOfType(const Looks& looks, std::string_view type);
/// An agent whose type has no picture is still drawn as a person.
std::string_view iconOfAgent(const Looks& looks, std::string_view type);
std::string_view iconOfGood(const Looks& looks, std::string_view good);
/// Empty for `Badge::None`.
std::string_view iconOfBadge(Badge badge);

/// For the glyphs `.,+#~`, with the look that a map's `ground` names.
QColor terrainColour(char glyph, std::string_view ground = {});
QIcon terrainIcon(char glyph);

} // namespace reeve::editor::art
