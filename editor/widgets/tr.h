#pragma once

#include <QObject>

namespace reeve::editor {

/// For text outside any QObject.
inline QString tr(const char* text) {
    return QObject::tr(text);
}

} // namespace reeve::editor
