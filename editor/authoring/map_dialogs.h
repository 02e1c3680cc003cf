#pragma once

namespace reeve::editor {

class MapEditor;
class ScenarioFile;
class Workbench;

/// File > New, and Edit > Resize the map.
void addMapDialogs(Workbench& bench, ScenarioFile& file, MapEditor& map);

} // namespace reeve::editor
