#pragma once

#include <functional>

namespace reeve::editor {

/// What the Edit menu does to the selection of whichever editor is in front. An empty one cannot be done now.
struct Commands {
    using Command = std::function<void()>;

    /// Without it, cutting is `copy` and then `remove`.
    Command cut;
    Command copy;
    Command paste;
    Command duplicate;
    Command remove;
    Command rename;
    Command selectAll;
};

} // namespace reeve::editor
