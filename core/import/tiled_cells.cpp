#include "core/import/tiled_cells.h"

#include "core/base/text.h"
#include "core/import/tiled_document.h"

#include <boost/beast/core/detail/base64.hpp>
#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cmath>
#include <limits>

namespace reeve::tiled {
namespace {

using Cells = std::vector<std::uint32_t>;
using Bytes = std::vector<unsigned char>;
template <class T>
using Decoded = tl::expected<T, std::string>;

constexpr const char* tooLong = "its data holds more tiles than its width and height allow";

Decoded<Cells> fromCsv(std::string_view text) {
    Cells cells;
    for (text = trimmed(text); !text.empty();) {
        const std::string_view field = text.substr(0, text.find_first_of(",\r\n"));
        const std::string_view digits = trimmed(field);
        const auto cell = toNumber<std::uint32_t>(digits);
        if (!cell)
            return tl::unexpected(
                fmt::format("its cell {} is {}, which is not a tile's number", cells.size() + 1, inQuotes(digits)));
        cells.push_back(*cell);
        text = trimmed(text.substr(field.size()));
        if (text.starts_with(','))
            text = trimmed(text.substr(1));
    }
    return cells;
}

Decoded<Cells> fromList(const Value::Array& items) {
    Cells cells;
    cells.reserve(items.size());
    for (const Value& item : items) {
        const double gid = item.isString() ? parseNumber(item.text()).value_or(-1) : item.number(-1);
        if (gid < 0 || gid > std::numeric_limits<std::uint32_t>::max() || gid != std::floor(gid))
            return tl::unexpected(fmt::format("its cell {} is not a tile's number", cells.size() + 1));
        cells.push_back(static_cast<std::uint32_t>(gid));
    }
    return cells;
}

Decoded<Bytes> fromBase64(std::string text) {
    std::erase_if(text,
                  [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; });
    Bytes bytes(text.size());
    const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size());
    if (text.find_first_not_of('=', read) != std::string::npos)
        return tl::unexpected<std::string>("its data is not base64");
    bytes.resize(written);
    return bytes;
}

Decoded<Bytes> inflated(const Bytes& packed, std::string_view compression, std::size_t most) {
    constexpr int zlibOrGzip = MAX_WBITS + 32;
    Bytes bytes(most + 1);
    z_stream stream{};
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = bytes.data();
    stream.avail_out = static_cast<uInt>(bytes.size());
    const bool ended = inflateInit2(&stream, zlibOrGzip) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    bytes.resize(stream.total_out);
    inflateEnd(&stream);
    if (bytes.size() > most)
        return tl::unexpected(tooLong);
    if (!ended)
        return tl::unexpected(fmt::format("its {} data is damaged or cut short", compression));
    return bytes;
}

Decoded<Bytes> unpacked(Bytes packed, std::string_view compression, std::size_t most) {
    if (compression.empty())
        return packed;
    if (compression == "zlib" || compression == "gzip")
        return inflated(packed, compression, most);
    if (compression != "zstd")
        return tl::unexpected(unknownName("compression", compression, {"zlib", "gzip", "zstd"}));
    Bytes bytes(most);
    const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall)
        return tl::unexpected(tooLong);
    if (ZSTD_isError(size) != 0)
        return tl::unexpected<std::string>("its zstd data is damaged or cut short");
    bytes.resize(size);
    return bytes;
}

Decoded<Cells> fromLittleEndian(const Bytes& bytes) {
    if (bytes.size() % 4 != 0)
        return tl::unexpected<std::string>("its data ends in the middle of a tile");
    Cells cells(bytes.size() / 4);
    for (std::size_t at = 0; at < bytes.size(); ++at)
        cells[at / 4] |= std::uint32_t{bytes[at]} << (at % 4 * 8);
    return cells;
}

Decoded<Cells> decoded(const Value& data, std::string_view encoding, std::string_view compression, std::size_t count) {
    if (data.isArray())
        return fromList(data.items());
    if (!data.isString())
        return tl::unexpected<std::string>("it has no data");
    if (encoding.empty() || encoding == "csv")
        return fromCsv(data.text());
    if (encoding != "base64")
        return tl::unexpected(unknownName("encoding", encoding, {"csv", "base64"}));
    return fromBase64(data.text())
        .and_then([&](Bytes packed) { return unpacked(std::move(packed), compression, count * 4); })
        .and_then(fromLittleEndian);
}

} // namespace

Decoded<Cells> decodeCells(const Value& data, std::string_view encoding, std::string_view compression,
                           std::size_t count) {
    Decoded<Cells> cells = decoded(data, encoding, compression, count);
    if (cells && cells->size() != count)
        return tl::unexpected(fmt::format("its data holds {}, and its width and height need {}",
                                          counted(std::ssize(*cells), "tile"), count));
    return cells;
}

std::string encodeCells(const Cells& cells) {
    namespace base64 = boost::beast::detail::base64;
    Bytes bytes;
    bytes.reserve(4 * cells.size());
    for (const std::uint32_t cell : cells)
        for (const unsigned shift : {0U, 8U, 16U, 24U})
            bytes.push_back(static_cast<unsigned char>(cell >> shift));
    Bytes packed(ZSTD_compressBound(bytes.size()));
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT));
    std::string text(base64::encoded_size(packed.size()), '\0');
    text.resize(base64::encode(text.data(), packed.data(), packed.size()));
    return text;
}

} // namespace reeve::tiled
