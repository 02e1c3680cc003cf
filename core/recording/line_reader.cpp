#include "core/recording/line_reader.h"

#include <algorithm>

namespace reeve::recording {
namespace {

constexpr std::uint64_t blockBytes = 1 << 16;

} // namespace

void LineReader::attach(std::unique_ptr<std::istream> stream) {
    size_ = static_cast<std::uint64_t>(std::max<std::streamoff>(0, stream->seekg(0, std::ios::end).tellg()));
    shared_ = std::make_shared<Shared>();
    shared_->stream = std::move(stream);
    encoding_ = {detectEncoding(bytes(0, 4)).form};
    lineBreak_ = encodeText("\n", encoding_);
    size_ -= size_ % lineBreak_.size();
    window_.clear();
}

std::string LineReader::bytes(std::uint64_t from, std::uint64_t count) {
    std::string read(from < size_ ? std::min(count, size_ - from) : 0, '\0');
    if (read.empty())
        return read;
    const std::lock_guard lock(shared_->mutex);
    std::istream& stream = *shared_->stream;
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(from)).read(read.data(), std::ssize(read));
    read.resize(static_cast<std::size_t>(stream.gcount()));
    return read;
}

bool LineReader::readMore() {
    const std::string block = bytes(windowAt_ + window_.size(), blockBytes);
    window_ += block;
    return !block.empty();
}

/// Where the next line break ends.
std::size_t LineReader::findBreak(std::size_t from) const {
    std::size_t at = window_.find(lineBreak_, from);
    // In UTF-16 the same bytes may also be the halves of two other characters.
    while (at != std::string::npos && (at - from) % lineBreak_.size() != 0)
        at = window_.find(lineBreak_, at + 1);
    return at == std::string::npos ? at : at + lineBreak_.size();
}

std::optional<LineReader::Piece> LineReader::lineAt(std::uint64_t offset) {
    if (offset < windowAt_ || offset > windowAt_ + window_.size()) {
        window_.clear();
        windowAt_ = offset;
    }
    Piece piece;
    std::size_t begin = offset - windowAt_;
    std::size_t end = findBreak(begin);
    while (end == std::string::npos) {
        piece.tooLong = piece.tooLong || window_.size() - begin > longestLine;
        const std::size_t dropped = piece.tooLong ? window_.size() : begin;
        window_.erase(0, dropped);
        windowAt_ += dropped;
        begin = 0;
        const std::size_t searched = window_.size();
        piece.whole = readMore();
        end = piece.whole ? findBreak(searched) : searched;
    }
    piece.end = windowAt_ + end;
    if (piece.end == offset)
        return std::nullopt;
    piece.text = std::string_view(window_).substr(begin, end - begin);
    if (encoding_.form != Encoding::Form::Utf8)
        piece.text = decoded_ = decodeTextAs(std::string(piece.text), encoding_);
    // A BOM may begin any line, since files get joined.
    while (piece.text.starts_with("\xEF\xBB\xBF"))
        piece.text.remove_prefix(3);
    return piece;
}

} // namespace reeve::recording
