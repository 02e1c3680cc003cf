#pragma once

#include "core/base/geometry.h"
#include "core/edit/things.h"

#include <QString>

#include <vector>

namespace reeve::editor {

class Document;

/// The sources of a building's job within its radius.
struct Reach {
    /// At once, or when those in front have been used up.
    std::vector<Rect> reached;
    std::vector<Rect> cutOff;
    /// "14 trees in reach, 2 cut off".
    QString caption;
    bool workable = false;
};

/// The building's job must have sources. It need not be on the map yet.
Reach reachOf(const Document& document, const MapThing& building);

} // namespace reeve::editor
