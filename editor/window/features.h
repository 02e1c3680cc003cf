#pragma once

namespace reeve::editor {

class Workbench;

void addFeatures(Workbench& bench);

} // namespace reeve::editor
