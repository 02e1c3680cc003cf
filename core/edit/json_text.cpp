#include "core/edit/json_text.h"

#include "core/base/json.h"

#include <algorithm>
#include <unordered_map>

namespace reeve {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;
constexpr int unmatched = -1;

/// Past the comment or string that begins at `at`, or else past that one byte.
std::size_t skipOne(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("/*"))
        return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    if (rest.starts_with("//")) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        return text[end - 1] == '\r' ? end - 1 : end;
    }
    if (text[at] == '"')
        for (++at; at < text.size() && text[at] != '"';)
            at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

/// The first of `bytes` that is outside comments and strings.
std::size_t findBare(std::string_view text, std::string_view bytes) {
    for (std::size_t at = 0; at < text.size(); at = skipOne(text, at))
        if (bytes.find(text[at]) != nowhere)
            return at;
    return nowhere;
}

using Comments = std::vector<std::string_view>;

void collectComments(std::string_view text, Comments& comments) {
    for (std::size_t at = 0; at < text.size(); at = skipOne(text, at))
        if (text[at] == '/')
            comments.push_back(text.substr(at, skipOne(text, at) - at));
}

/// Cuts off and returns the rest of the line, if the line ends within `text`.
std::string_view takeRestOfLine(std::string_view& text) {
    const std::size_t end = findBare(text, "\r\n");
    const std::string_view rest = text.substr(0, end == nowhere ? 0 : end);
    text.remove_prefix(rest.size());
    return rest;
}

bool hasBreak(std::string_view text) {
    return text.find('\n') != nowhere;
}

/// Whether each entry of a new array or object at `path` gets a line of its own.
bool oneToALine(const JsonPath& path) {
    if (path.empty())
        return true;
    const std::string& top = path[0].key;
    if (top == "map")
        return path.size() == 1 || (path.size() == 2 && path[1].key == "rows");
    if (top == "schedules")
        return path.size() <= 2;
    if (top == "rules")
        return path.size() <= 2 ||
               (path[1].key == "states" && (path.size() == 3 || (path.size() == 4 && path[3].key == "nodes")));
    return path.size() == 1 &&
           (top == "objects" || top == "agents" || top == "orders" || top == "goals" || top == "expect");
}

std::size_t entryCount(const Value& container) {
    return container.items().size() + container.members().size();
}

const Value& entryValue(const Value& container, std::size_t index) {
    return container.isArray() ? container.items()[index] : container.members()[index].value;
}

/// For each entry of an edited array or object, which entry it was before.
class Matching {
public:
    Matching(const Value& before, const Value& after)
        : before_(before), after_(after), was_(entryCount(after), unmatched), taken_(entryCount(before)) {
        if (before.isObject()) {
            by([](const Value& all, std::size_t at) { return all.members()[at].begin; });
            by([](const Value& all, std::size_t at) { return std::string_view(all.members()[at].key); });
        } else {
            by([](const Value& all, std::size_t at) { return all.items()[at].begin; });
            by([](const Value& all, std::size_t at) { return std::string_view(all.items()[at]["id"].text()); });
            byPlace();
        }
    }

    int was(std::size_t index) const { return was_[index]; }
    bool survives(std::size_t old) const { return taken_[old]; }

private:
    template <class KeyOf>
    void by(const KeyOf& keyOf) {
        using Key = decltype(keyOf(before_, 0));
        std::unordered_map<Key, int> free;
        for (std::size_t old = 0; old < taken_.size(); ++old)
            if (!taken_[old] && keyOf(before_, old) != Key())
                free.emplace(keyOf(before_, old), old);
        for (std::size_t at = 0; at < was_.size(); ++at) {
            const auto found = was_[at] == unmatched ? free.find(keyOf(after_, at)) : free.end();
            if (found != free.end() && !taken_[found->second])
                pair(at, found->second);
        }
    }

    /// An item that was built anew stands for the one in its place, unless they are different records.
    void byPlace() {
        std::size_t old = 0;
        for (std::size_t at = 0; at < was_.size(); ++at) {
            const Value& item = after_.items()[at];
            if (was_[at] == unmatched && old < taken_.size() && !taken_[old] &&
                (!item.isObject() || item == before_.items()[old]))
                pair(at, old);
            if (was_[at] != unmatched)
                old = was_[at] + 1;
        }
    }

    void pair(std::size_t at, std::size_t old) {
        was_[at] = static_cast<int>(old);
        taken_[old] = true;
    }

    const Value& before_;
    const Value& after_;
    std::vector<int> was_;
    std::vector<bool> taken_;
};

/// The text round one entry: `space comments ENTRY beforeComma , trail`.
struct EntryText {
    std::string_view space;
    std::string_view comments;
    std::string_view beforeComma;
    std::string_view trail;
    std::string_view whole;
};

/// The text of an array or object: `[ head SLOTS tail ]`.
struct Layout {
    std::string_view head;
    std::vector<EntryText> slots;
    std::string_view tail;
    bool trailingComma = false;
};

class Writer {
public:
    explicit Writer(std::string_view text) : text_(text) {
        const std::size_t lineEnd = text.find('\n');
        if (lineEnd != nowhere && lineEnd > 0 && text[lineEnd - 1] == '\r')
            newline_ = "\r\n";
        out_.reserve(text.size());
    }

    std::string rewritten(const Value& before, const Value& after) && {
        if (const std::string_view first = marginOf(before); !first.empty())
            indent_ = first;
        out_ += text_.substr(0, before.begin - 1);
        rewrite(before, after);
        out_ += text_.substr(before.end - 1);
        return std::move(out_);
    }

    std::string written(const Value& value) && {
        write(value, true);
        return std::move(out_) + '\n';
    }

private:
    std::string_view between(Offset begin, Offset end) const { return text_.substr(begin - 1, end - begin); }

    /// The indent of an object's first key, if that begins a line.
    std::string_view marginOf(const Value& object) const {
        if (object.members().empty())
            return {};
        const std::string_view gap = between(object.begin, object.members()[0].begin);
        const std::size_t last = gap.find_last_not_of(" \t");
        return gap[last] == '\n' ? gap.substr(last + 1) : std::string_view();
    }

    std::string_view currentLine() const { return std::string_view(out_).substr(out_.rfind('\n') + 1); }

    std::string lineBreak() const {
        const std::string_view line = currentLine();
        return newline_ + std::string(line.substr(0, line.find_first_not_of(" \t")));
    }

    /// Spacing and comments. Nothing may follow a line comment on its line.
    void putGap(std::string_view gap) {
        if (inLineComment_ && !beginsWithLineEnd(gap))
            out_ += lineBreak();
        inLineComment_ = false;
        out_ += gap;
        for (std::size_t at = 0; at < gap.size(); at = skipOne(gap, at))
            inLineComment_ = gap.substr(at).starts_with("//") || (inLineComment_ && gap[at] != '\n');
    }

    static bool beginsWithLineEnd(std::string_view gap) {
        const std::size_t first = gap.find_first_not_of(" \t\r");
        return first != nowhere && gap[first] == '\n';
    }

    void write(const Value& value, bool mayBreak) {
        if (entryCount(value) == 0 || !mayBreak || !oneToALine(path_))
            return appendJson(out_, value);
        const std::string outer = lineBreak();
        out_ += value.isArray() ? '[' : '{';
        for (std::size_t at = 0; at < entryCount(value); ++at) {
            out_.append(at == 0 ? "" : ",").append(outer).append(indent_);
            writeEntry(value, at, true);
        }
        out_ += outer + (value.isArray() ? ']' : '}');
    }

    void enter(const Value& container, std::size_t at) {
        path_.push_back(container.isArray() ? JsonStep(at) : JsonStep(container.members()[at].key));
    }

    void writeEntry(const Value& container, std::size_t at, bool mayBreak) {
        if (container.isObject()) {
            appendJsonString(out_, container.members()[at].key);
            out_ += ": ";
        }
        enter(container, at);
        write(entryValue(container, at), mayBreak);
        path_.pop_back();
    }

    void rewrite(const Value& before, const Value& after) {
        const std::string_view old = between(before.begin, before.end);
        if (before == after) {
            out_ += old;
        } else if (entryCount(before) > 0 && (before.isArray() ? after.isArray() : after.isObject())) {
            rewriteEntries(before, after);
        } else {
            Comments comments;
            collectComments(old, comments);
            putOrphans(comments, " ");
            write(after, true);
        }
    }

    /// Comments whose entry is gone stay where it was.
    void putOrphans(const Comments& comments, std::string_view separator) {
        for (const std::string_view comment : comments) {
            putGap(comment);
            putGap(separator);
        }
    }

    Layout layoutOf(const Value& container) const {
        const auto beginOf = [&](std::size_t at) {
            if (at == entryCount(container))
                return container.end - 1;
            return container.isArray() ? container.items()[at].begin : container.members()[at].begin;
        };
        Layout layout;
        std::string_view gap = between(container.begin + 1, beginOf(0));
        layout.head = takeRestOfLine(gap);
        for (std::size_t at = 0; at < entryCount(container); ++at) {
            EntryText& slot = layout.slots.emplace_back();
            const char* const start = gap.data();
            slot.space = gap.substr(0, gap.find_first_not_of(blanks));
            slot.comments = gap.substr(slot.space.size());
            gap = between(entryValue(container, at).end, beginOf(at + 1));
            const std::size_t comma = findBare(gap, ",");
            layout.trailingComma = comma != nowhere;
            if (layout.trailingComma) {
                slot.beforeComma = gap.substr(0, comma);
                gap.remove_prefix(comma + 1);
            }
            slot.trail = takeRestOfLine(gap);
            slot.whole = {start, std::to_address(gap.begin())};
        }
        layout.tail = gap;
        return layout;
    }

    /// What goes before a new entry, to match its neighbours. Call it just after the opening bracket.
    std::string separatorFor(const Layout& layout) const {
        const std::string_view last = layout.slots.back().space;
        if (hasBreak(last))
            return newline_ + std::string(last.substr(last.rfind('\n') + 1));
        const std::string_view first = layout.slots.front().space;
        if (!oneToALine(path_) || (layout.slots.size() > 1 && !hasBreak(first)))
            return layout.slots.size() > 1 ? std::string(last) : " ";
        if (hasBreak(first))
            return newline_ + std::string(first.substr(first.rfind('\n') + 1));
        // The only entry shares the bracket's line: line up under it, unless that is far to the right.
        constexpr std::size_t farRight = 40;
        std::string margin = lineBreak();
        const std::size_t column = currentLine().size() + first.size();
        if (column > farRight)
            return margin + indent_;
        margin.resize(newline_.size() + column, ' ');
        return margin;
    }

    void rewriteEntry(const Value& before, std::size_t old, const Value& after, std::size_t at) {
        if (before.isObject()) {
            const Member& member = before.members()[old];
            std::string_view key = between(member.begin, member.value.begin);
            if (member.key != after.members()[at].key) {
                appendJsonString(out_, after.members()[at].key);
                key.remove_prefix(skipOne(key, 0));
            }
            out_ += key;
        }
        enter(after, at);
        rewrite(entryValue(before, old), entryValue(after, at));
        path_.pop_back();
    }

    void rewriteEntries(const Value& before, const Value& after) {
        const Layout layout = layoutOf(before);
        const Matching matching(before, after);
        std::unordered_map<int, Comments> orphansBefore;
        Comments orphans;
        for (std::size_t old = 0; old < layout.slots.size(); ++old) {
            if (!matching.survives(old))
                collectComments(layout.slots[old].whole, orphans);
            else if (!orphans.empty())
                orphansBefore[static_cast<int>(old)] = std::exchange(orphans, {});
        }

        out_ += before.isArray() ? '[' : '{';
        const std::string separator = separatorFor(layout);
        putGap(layout.head);
        const std::size_t count = entryCount(after);
        for (std::size_t at = 0; at < count; ++at) {
            const int old = matching.was(at);
            const EntryText slot = old == unmatched ? EntryText() : layout.slots[old];
            if (at == 0)
                putGap(layout.slots[0].space);
            else
                putGap(old > 0 ? slot.space : separator);
            if (const auto found = orphansBefore.find(old); found != orphansBefore.end())
                putOrphans(found->second, separator);
            putGap(slot.comments);
            if (old == unmatched)
                writeEntry(after, at, hasBreak(separator) || path_.size() <= 1);
            else
                rewriteEntry(before, old, after, at);
            putGap(slot.beforeComma);
            if (at + 1 < count || layout.trailingComma)
                out_ += ',';
            putGap(slot.trail);
        }
        for (const std::string_view comment : orphans) {
            putGap(separator);
            putGap(comment);
        }
        const bool bare = count == 0 && orphans.empty() && !inLineComment_ && layout.tail.find('/') == nowhere;
        putGap(bare ? std::string_view() : layout.tail);
        out_ += before.isArray() ? ']' : '}';
    }

    std::string_view text_;
    std::string newline_ = "\n";
    std::string indent_ = "  ";
    std::string out_;
    JsonPath path_;
    bool inLineComment_ = false;
};

/// The reader leaves a repeated key out, so it shows as more than spacing between two members.
void findRepeats(std::string_view text, const Value& value, std::vector<std::string_view>& repeats) {
    for (const Value& item : value.items())
        findRepeats(text, item, repeats);
    const Value::Members& members = value.members();
    for (std::size_t at = 0; at < members.size(); ++at) {
        findRepeats(text, members[at].value, repeats);
        const Offset begin = members[at].value.end;
        const Offset end = at + 1 < members.size() ? members[at + 1].begin : value.end - 1;
        const std::string_view gap = text.substr(begin - 1, end - begin);
        const std::size_t key = findBare(gap, "\"");
        std::size_t last = key;
        for (std::size_t next = key; next < gap.size(); next = skipOne(gap, next))
            if (gap[next] != '/' && blanks.find(gap[next]) == nowhere)
                last = skipOne(gap, next);
        if (key != nowhere)
            repeats.push_back(gap.substr(key, last - key));
    }
}

std::string withoutRepeats(std::string_view text, const Value& root) {
    std::vector<std::string_view> repeats;
    findRepeats(text, root, repeats);
    std::string out;
    const char* copied = text.data();
    for (const std::string_view repeat : repeats) {
        out.append(copied, std::to_address(repeat.begin())).append("/* ");
        for (const char byte : repeat)
            out.append(byte == '/' && out.back() == '*' ? " " : "").push_back(byte);
        out += " */";
        copied = repeat.data() + repeat.size();
    }
    return out.append(copied, text.data() + text.size());
}

} // namespace

Result<JsonText> JsonText::parse(std::string bytes, const std::string& name, Diagnostics* repeats) {
    JsonText file;
    file.encoding_ = detectEncoding(bytes);
    file.text_ = decodeText(std::move(bytes));
    Sources sources;
    std::optional<Value> root = parseJson(sources.add(name, file.text_), sources);
    if (!root || (sources.errorCount() > 0 && !repeats))
        return tl::unexpected(sources.diagnostics());
    if (sources.errorCount() > 0) {
        *repeats = sources.diagnostics();
        file.text_ = withoutRepeats(file.text_, *root);
        Result<Value> mended = parseJson(file.text_, name);
        if (!mended)
            return tl::unexpected(sources.diagnostics());
        root = std::move(*mended);
    }
    file.root_ = std::move(*root);
    return file;
}

std::string JsonText::textWith(const Value& edited) const {
    return text_.empty() ? scenarioText(edited) : Writer(text_).rewritten(root_, edited);
}

std::string JsonText::bytesWith(const Value& edited) const {
    return encodeText(textWith(edited), encoding_);
}

std::string scenarioText(const Value& scenario) {
    return Writer({}).written(inFixedOrder(scenario));
}

} // namespace reeve
