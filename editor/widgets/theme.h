#pragma once

#include <QColor>
#include <QString>

#include <string_view>

namespace reeve::editor::theme {

bool isDark();
/// Sets the whole application's style and palette. Widgets get a `PaletteChange` event.
void apply(bool dark);

// Each reads well as text or line on the palette's base. Ask when painting, as the palette may change.
QColor accent();
QColor good();
QColor warning();
QColor bad();
QColor muted();
QColor rule();

/// The nth of a set that is easy to tell apart.
QColor series(int index);
/// For the nth of a run's states. None is the amber or red of lost work.
QColor stateColour(int index);
/// The same for the same name, everywhere: a category, a reason, a good.
QColor colourOf(std::string_view name);
/// For the nth team. It is the same in both palettes, as it is drawn on the map.
QColor teamColour(int index);
QColor faded(QColor colour, double opacity);

} // namespace reeve::editor::theme
