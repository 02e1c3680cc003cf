#pragma once

#include "editor/tools/commands.h"
#include "editor/tools/map_editor.h"

namespace reeve::editor {

std::unique_ptr<EditTool> makeBrush(MapEditor& editor);
std::unique_ptr<EditTool> makeEraser(MapEditor& editor);
std::unique_ptr<EditTool> makeLine(MapEditor& editor);
std::unique_ptr<EditTool> makeOutline(MapEditor& editor);
std::unique_ptr<EditTool> makeBlock(MapEditor& editor);
std::unique_ptr<EditTool> makeFill(MapEditor& editor);
std::unique_ptr<EditTool> makePicker(MapEditor& editor);
/// For `MapEditor::askTile`.
std::unique_ptr<EditTool> makeTileAsker(MapEditor& editor);
std::unique_ptr<EditTool> makeSelect(MapEditor& editor);
std::unique_ptr<EditTool> makePaste(MapEditor& editor);

Commands selectionCommands(MapEditor& editor);
/// Or says why they cannot go there.
void moveThings(MapEditor& editor, const Selection& selection, Pos by);

std::string pictureOf(const TypeDef& type);

// Previews. Their painter works in tiles.

/// The swatch, see-through, on each tile of an area.
void drawGhost(QPainter& painter, const MapView& view, const Document& document, const Swatch& swatch, Rect area);
void drawFrame(QPainter& painter, Rect area, const QColor& colour);
/// A thing's radius and route, and which sources of its job a worker could walk to.
void drawReach(QPainter& painter, const MapView& view, const Document& document, const MapThing& thing,
               bool captioned = true);
/// The selected things, their reach, and their jobs.
void drawSelection(QPainter& painter, const MapView& view, const MapEditor& editor, bool withReach);

} // namespace reeve::editor
