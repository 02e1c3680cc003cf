#pragma once

#include "core/base/diagnostics.h"
#include "core/files/file_kind.h"
#include "core/files/platform.h"

#include <cstdio>
#include <ostream>

// The one way in which both programs write a file.

namespace reeve {

/// Writes to a draft beside the file, and `commit` puts the draft in its place. Until then, and after any failure, the
/// old file is as it was. A link keeps pointing at its file, and a stream is written to directly.
class OutputFile : private std::streambuf {
public:
    /// Nothing is touched before the first write.
    explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {}
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile() override;

    std::ostream& stream() { return stream_; }
    /// Makes the draft now, to learn early of a read-only file or a missing folder.
    [[nodiscard]] Result<void> open();
    /// Gives the cause of the first failure, if there was one. What is written afterwards is appended to the file.
    [[nodiscard]] Result<void> commit();

private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override;
    int overflow(int byte) override;
    int sync() override;

    void openDraft();
    /// Keeps `errno` as the cause, unless `succeeded`. Later calls would overwrite it.
    void note(bool succeeded);
    Result<void> outcome() const;

    std::filesystem::path path_;
    std::filesystem::path target_;
    std::filesystem::path draft_;
    std::FILE* file_ = nullptr;
    std::string failure_;
    std::ostream stream_{this};
};

/// Replaces the file whole or not at all. It is for saving a file that was opened; a new output needs `checkOutput`.
[[nodiscard]] Result<void> writeAtomically(const std::filesystem::path& path, std::string_view bytes);

/// Refuses a path that is one of `inputs`, that holds the user's work of another kind, or that cannot be written.
[[nodiscard]] Result<void> checkOutput(const std::filesystem::path& path, FileKind kind,
                                       const std::vector<std::filesystem::path>& inputs = {});

/// `checkOutput`, then `writeAtomically`.
[[nodiscard]] Result<void> writeOutput(const std::filesystem::path& path, std::string_view bytes, FileKind kind,
                                       const std::vector<std::filesystem::path>& inputs = {});

} // namespace reeve
