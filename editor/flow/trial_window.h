#pragma once

#include <string>

// A window that answers a question by running the document again with changes. Each answer can be applied, and the
// question is then asked anew.

namespace reeve::editor {

class Workbench;

void showLimits(Workbench& bench, const std::string& good);
void showHowMany(Workbench& bench, const std::string& type);

} // namespace reeve::editor
