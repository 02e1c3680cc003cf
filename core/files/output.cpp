#include "core/files/output.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#include "core/files/platform.h"

namespace reeve {
namespace fs = std::filesystem;

OutputFile::~OutputFile() {
    if (file_ != nullptr)
        std::fclose(file_);
    if (std::error_code unknown; !draft_.empty())
        fs::remove(draft_, unknown);
}

void OutputFile::note(bool succeeded) {
    if (!succeeded && failure_.empty())
        failure_ = std::generic_category().message(errno);
}

Result<void> OutputFile::outcome() const {
    return failure_.empty() ? Result<void>() : errorIn(pathText(path_), "cannot be written: " + failure_);
}

void OutputFile::openDraft() {
    target_ = behindLinks(path_);
    std::error_code unknown;
    const fs::file_status old = fs::status(target_, unknown);
    if (fs::is_directory(old)) {
        failure_ = "it is a folder";
        return;
    }
    // Renaming would replace a read-only file too. The administrator may write anything, so the bits also count.
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(old) && ((old.permissions() & writable) == fs::perms::none || !mayWrite(target_))) {
        failure_ = "it is read-only";
        return;
    }
    const fs::path draft = target_.parent_path() / utf8Path(fmt::format(".reeve-{:08x}.tmp", std::random_device()()));
    file_ = createFile(draft);
    if (file_ == nullptr && (errno == ENOENT || errno == EACCES))
        failure_ = errno == ENOENT ? "its folder does not exist" : "its folder is read-only";
    note(file_ != nullptr);
    if (file_ == nullptr)
        return;
    draft_ = draft;
    if (fs::exists(old))
        fs::permissions(draft_, old.permissions() | fs::perms::owner_write, unknown);
}

Result<void> OutputFile::open() {
    if (file_ != nullptr || !failure_.empty())
        return outcome();
    if (path_.empty()) {
        failure_ = "its name is empty";
    } else if (target_.empty() && !isStream(path_)) {
        openDraft();
    } else {
        file_ = openToAppend(path_);
        note(file_ != nullptr);
    }
    return outcome();
}

std::streamsize OutputFile::xsputn(const char* bytes, std::streamsize count) {
    if (open())
        note(std::fwrite(bytes, 1, count, file_) == static_cast<std::size_t>(count));
    return failure_.empty() ? count : 0;
}

int OutputFile::overflow(int byte) {
    const char one = traits_type::to_char_type(byte);
    return xsputn(&one, 1) == 1 ? byte : traits_type::eof();
}

int OutputFile::sync() {
    note(file_ == nullptr || std::fflush(file_) == 0);
    return failure_.empty() ? 0 : -1;
}

Result<void> OutputFile::commit() {
    if (!open() || sync() != 0 || draft_.empty())
        return outcome();
    // Otherwise a power cut could leave the new name on an empty file.
    note(flushToDisk(file_));
    note(std::fclose(std::exchange(file_, nullptr)) == 0);
    if (!failure_.empty())
        return outcome();
    const auto replaced = replaceFile(draft_, target_);
    if (replaced)
        draft_.clear();
    else if (replaced.error().keepDraft)
        failure_ = replaced.error().cause + "; the whole new text is in " + pathText(std::exchange(draft_, {}));
    else
        failure_ = replaced.error().cause;
    return outcome();
}

Result<void> writeAtomically(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.stream() << bytes;
    return file.commit();
}

Result<void> checkOutput(const fs::path& path, FileKind kind, const std::vector<fs::path>& inputs) {
    if (isStream(path))
        return {};
    for (const fs::path& input : inputs)
        if (std::error_code unknown; fs::equivalent(path, input, unknown))
            return errorIn(pathText(path), "this file is an input, so it is not replaced; write to another");
    if (const FileKind held = kindOfFile(path); held != FileKind::Other && held != kind) {
        constexpr std::array names{"", "a scenario", "a rule file or other JSON", "a recording", "a map"};
        return errorIn(pathText(path), fmt::format("this is {}, so it is not replaced; write to another file",
                                                   names.at(static_cast<std::size_t>(held))));
    }
    return OutputFile(path).open();
}

Result<void> writeOutput(const fs::path& path, std::string_view bytes, FileKind kind,
                         const std::vector<fs::path>& inputs) {
    return checkOutput(path, kind, inputs).and_then([&] { return writeAtomically(path, bytes); });
}

} // namespace reeve
