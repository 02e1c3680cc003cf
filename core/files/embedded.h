#pragma once

#include <string_view>
#include <vector>

namespace reeve {

/// A file of resources/ that is compiled into the library, such as `examples/demo.reeve.json`.
struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

const std::vector<EmbeddedFile>& embeddedFiles();

} // namespace reeve
