#pragma once

#include "core/base/diagnostics.h"
#include "core/edit/json_edit.h"
#include "core/files/files.h"

#include <string>

namespace reeve {

/// A scenario file as its author wrote it. Change a copy of `root()` in any way, and `bytesWith` gives the file
/// with only those changes: all comments, and the spacing, spelling, line ends and encoding of the rest, survive.
///
///     Value root = file.root();
///     insertAt(root, {"orders"}, order);
///     writeAtomically(path, file.bytesWith(root));
class JsonText {
public:
    /// With `repeats`, a key that is given twice is no failure: the second becomes a comment, and is listed there.
    [[nodiscard]] static Result<JsonText> parse(std::string bytes, const std::string& name = {},
                                                Diagnostics* repeats = nullptr);

    const Value& root() const { return root_; }
    /// The edited text as UTF-8 with no BOM, for the loader.
    std::string textWith(const Value& edited) const;
    /// The same in the file's own encoding, for saving.
    std::string bytesWith(const Value& edited) const;

private:
    std::string text_;
    Value root_;
    Encoding encoding_;
};

/// A new file: keys in the fixed order, and one map row, object, agent, order or node to a line.
std::string scenarioText(const Value& scenario);

} // namespace reeve
