#include "editor/document/content.h"

#include "core/base/limits.h"
#include "core/edit/json_text.h"
#include "core/load/load.h"
#include "core/scenario/format.h"

namespace reeve::editor {
namespace {

const JsonPath rowsPath{"map", "rows"};
constexpr int firstForeign = 128;

/// One byte a tile. A character outside ASCII is a mistake, but is kept: its byte is its place in `foreign`.
std::vector<std::string> glyphRows(const Value& rows, std::vector<std::string>& foreign) {
    std::vector<std::string> glyphs;
    for (const Value& item : itemsOf(rows)) {
        const std::string& text = item.text();
        std::string& row = glyphs.emplace_back();
        for (std::size_t at = 0; at < text.size();) {
            if (static_cast<unsigned char>(text[at]) < firstForeign) {
                row += text[at++];
                continue;
            }
            const std::size_t begin = at++;
            while (at < text.size() && (text[at] & 0xC0) == 0x80)
                ++at;
            const std::string character = text.substr(begin, at - begin);
            const auto index = std::ranges::find(foreign, character) - foreign.begin();
            if (index == std::ssize(foreign) && index < firstForeign)
                foreign.push_back(character);
            row += index < firstForeign ? static_cast<char>(firstForeign + index) : '?';
        }
    }
    return glyphs;
}

std::string rowText(std::string glyphs, const std::vector<std::string>& foreign) {
    if (foreign.empty())
        return glyphs;
    std::string text;
    for (const char glyph : glyphs) {
        const int index = static_cast<unsigned char>(glyph) - firstForeign;
        text += index < 0 ? std::string(1, glyph) : index < std::ssize(foreign) ? foreign[index] : "?";
    }
    return text;
}

} // namespace

/// The file as it was opened. Every save is this text with the changes since, so undoing them all gives it back.
struct Content::Origin {
    JsonText file;
    TileGrid tiles;
    std::vector<std::string> foreign;
};

Result<Content> Content::read(std::string bytes, const std::string& name, Diagnostics& mended) {
    Result<JsonText> file = JsonText::parse(std::move(bytes), name, &mended);
    if (!file)
        return tl::unexpected(file.error());
    Origin origin{std::move(*file), {}, {}};
    const Value root = origin.file.root();
    const std::vector<std::string> rows = glyphRows(valueAt(root, rowsPath), origin.foreign);
    const auto tooLong = [](const auto& list) { return std::ssize(list) > limits::mapSide; };
    const bool otherFormat = !root.has("map") && !root.has("agents") && !root.has("objects");
    if (otherFormat || root["reeve"].number() > format::version || tooLong(rows) || std::ranges::any_of(rows, tooLong))
        return tl::unexpected(loadDraft(origin.file.textWith(root), name).mistakes);

    Content content;
    content.tiles = origin.tiles = TileGrid(rows);
    content.root = root;
    if (findAt(root, rowsPath))
        setAt(content.root, rowsPath, {});
    content.origin_ = std::make_shared<const Origin>(std::move(origin));
    return content;
}

Content Content::of(const Value& scenario) {
    Diagnostics none;
    return read(scenarioText(scenario), {}, none).value_or(Content());
}

Value Content::scenario() const {
    Value whole = root;
    const Value* written = findAt(origin_->file.root(), rowsPath);
    if (tiles.sameAs(origin_->tiles)) {
        if (written)
            setAt(whole, rowsPath, *written);
        return whole;
    }
    Value::Array rows;
    for (int y = 0; y < tiles.height(); ++y)
        rows.emplace_back(rowText(tiles.row(y), origin_->foreign));
    setAt(whole, rowsPath, rows);
    return whole;
}

std::string Content::text() const {
    return origin_->file.textWith(scenario());
}

std::string Content::bytes() const {
    return origin_->file.bytesWith(scenario());
}

bool Content::sameAs(const Content& other) const {
    return origin_ == other.origin_ && tiles.sameAs(other.tiles) && root == other.root;
}

void Content::editWithRows(FunctionRef<void(Value&)> change) {
    root = scenario();
    const Value before = valueAt(root, rowsPath);
    change(root);
    if (valueAt(root, rowsPath) != before)
        adoptRows();
    else if (findAt(root, rowsPath))
        setAt(root, rowsPath, {});
}

void Content::relabel(Relabelling change, const Rules& rules) {
    change.apply(root, rules);
    relabellings.push_back(std::move(change));
}

void Content::adoptRows() {
    if (const Value& rows = valueAt(root, rowsPath); !rows.isNull()) {
        std::vector<std::string> foreign = origin_->foreign;
        tiles = TileGrid(glyphRows(rows, foreign));
        setAt(root, rowsPath, {});
    }
}

void Content::mendRows(std::string_view known) {
    std::vector<std::string> rows{"."};
    rows.resize(std::max(1, tiles.height()));
    for (int y = 0; y < tiles.height() && tiles.width() > 0; ++y) {
        rows[y] = tiles.row(y);
        std::ranges::replace_if(
            rows[y], [&](char glyph) { return known.find(glyph) == known.npos; }, TileGrid::floor);
    }
    tiles = TileGrid(rows);
}

} // namespace reeve::editor
