#include "core/base/json.h"

#include "core/base/limits.h"

#include <fmt/format.h>
#include <rapidjson/reader.h>

#include <charconv>
#include <unordered_set>

namespace reeve {
namespace {

/// RapidJSON copies its own streams while it reads a token, which would hide the position from the builder.
struct Stream {
    using Ch = char;
    std::string_view text;
    std::size_t at = 0;

    // NOLINTBEGIN(readability-identifier-naming): RapidJSON names these.
    char Peek() const { return at < text.size() ? text[at] : '\0'; }
    char Take() { return at < text.size() ? text[at++] : '\0'; }
    std::size_t Tell() const { return at; }
    char* PutBegin() { return nullptr; }
    void Put(char /*unused*/) {}
    std::size_t PutEnd(char* /*unused*/) { return 0; }
    // NOLINTEND(readability-identifier-naming)
};

class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
public:
    Builder(const Stream& stream, Offset base, Sources& sources) : stream_(stream), base_(base), sources_(sources) {}

    // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): RapidJSON's names.
    bool Null() { return scalar({}); }
    bool Bool(bool flag) { return scalar(flag); }
    bool String(const char* text, unsigned length, bool /*copy*/) {
        return isWhole({text, length}) && scalar(std::string(text, length));
    }
    bool RawNumber(const char* digits, unsigned length, bool /*copy*/) {
        double number = 0;
        if (std::from_chars(digits, digits + length, number).ec == std::errc())
            return scalar(number);
        sources_.error(token(), "this number is out of range");
        return false;
    }
    bool Key(const char* text, unsigned length, bool /*copy*/) {
        open_.back().members.push_back({std::string(text, length), {}, token()});
        return isWhole({text, length});
    }
    bool StartObject() { return open(); }
    bool StartArray() { return open(); }
    bool EndObject(unsigned /*count*/) { return close(withoutRepeats(std::move(open_.back().members))); }
    bool EndArray(unsigned /*count*/) { return close(std::move(open_.back().items)); }
    // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

    Value root;

private:
    /// RapidJSON lets the second half of a surrogate pair stand alone, which no UTF-8 text can hold.
    bool isWhole(std::string_view text) {
        for (std::size_t at = text.find('\xED'); at != std::string_view::npos && at + 1 < text.size();
             at = text.find('\xED', at + 1)) {
            if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) {
                sources_.error(token(), "a \\u escape in this text is only half of a character");
                return false;
            }
        }
        return true;
    }

    struct Open {
        Offset begin = 0;
        Value::Array items;
        Value::Members members;
    };

    /// Where the token that was just read begins. The reader only tells where it ends.
    Offset token() {
        const std::string_view text = stream_.text;
        std::size_t at = text.find_first_not_of(" \t\r\n,:", tokenEnd_);
        while (at < stream_.at && text[at] == '/') {
            at = text[at + 1] == '*' ? text.find("*/", at + 2) + 2 : text.find('\n', at);
            at = text.find_first_not_of(" \t\r\n,:", at);
        }
        tokenEnd_ = stream_.at;
        return base_ + static_cast<Offset>(at);
    }

    bool scalar(Value value) {
        value.begin = token();
        return add(std::move(value));
    }

    bool open() {
        open_.push_back({token()});
        if (std::ssize(open_) <= limits::jsonDepth)
            return true;
        sources_.error(open_.back().begin,
                       fmt::format("JSON is nested deeper than the limit of {}", limits::jsonDepth));
        return false;
    }

    bool close(Value value) {
        value.begin = open_.back().begin;
        // After a trailing comma, the reader reports the end before it takes the bracket.
        tokenEnd_ = stream_.at + (stream_.text[stream_.at - 1] == (value.isArray() ? ']' : '}') ? 0 : 1);
        open_.pop_back();
        return add(std::move(value));
    }

    bool add(Value value) {
        value.end = base_ + static_cast<Offset>(tokenEnd_);
        if (open_.empty())
            root = std::move(value);
        else if (open_.back().members.empty())
            open_.back().items.push_back(std::move(value));
        else
            open_.back().members.back().value = std::move(value);
        return true;
    }

    Value::Members withoutRepeats(Value::Members members) {
        constexpr std::size_t worthHashing = 16;
        const bool many = members.size() > worthHashing;
        std::unordered_set<std::string> seen;
        Value::Members kept;
        kept.reserve(members.size());
        for (Member& member : members) {
            if (many ? seen.insert(member.key).second : std::ranges::find(kept, member.key, &Member::key) == kept.end())
                kept.push_back(std::move(member));
            else
                sources_.error(member.begin, fmt::format("the key {} is given twice", toJson(member.key)));
        }
        return kept;
    }

    const Stream& stream_;
    Offset base_;
    Sources& sources_;
    std::size_t tokenEnd_ = 0;
    std::vector<Open> open_;
};

const char* explain(rapidjson::ParseErrorCode code) {
    using namespace rapidjson;
    switch (code) {
    case kParseErrorDocumentEmpty:
        return "the file is empty";
    case kParseErrorDocumentRootNotSingular:
        return "there is more text after the closing bracket";
    case kParseErrorObjectMissName:
        return "expected a key in double quotes";
    case kParseErrorObjectMissColon:
        return "expected ':' after the key";
    case kParseErrorObjectMissCommaOrCurlyBracket:
        return "expected ',' or '}' before this";
    case kParseErrorArrayMissCommaOrSquareBracket:
        return "expected ',' or ']' before this";
    case kParseErrorStringMissQuotationMark:
        return "this text has no closing quote";
    case kParseErrorStringEscapeInvalid:
    case kParseErrorStringUnicodeEscapeInvalidHex:
    case kParseErrorStringUnicodeSurrogateInvalid:
    case kParseErrorStringInvalidEncoding:
        return "this text has a bad escape, a line break or a byte that is not UTF-8";
    case kParseErrorNumberTooBig:
        return "this number is out of range";
    case kParseErrorNumberMissFraction:
    case kParseErrorNumberMissExponent:
        return "this number is cut short";
    case kParseErrorUnspecificSyntaxError:
        return "this comment is not closed, or does not begin with // or /*";
    default:
        return "expected a JSON value: text in double quotes, a number, true, false, null, [ or {";
    }
}

} // namespace

std::optional<Value> parseJson(const Sources::Text& text, Sources& sources) {
    using namespace rapidjson;
    constexpr unsigned flags =
        kParseCommentsFlag | kParseTrailingCommasFlag | kParseNumbersAsStringsFlag | kParseValidateEncodingFlag;
    Stream stream{text.content};
    Builder builder(stream, text.base, sources);
    ParseResult result = Reader().Parse<flags>(stream, builder);
    // The reader takes a NUL for the end.
    if (result && text.content.find_first_not_of('\0', stream.at) != std::string::npos)
        result.Set(kParseErrorDocumentRootNotSingular, stream.at);
    if (result)
        return std::move(builder.root);
    if (result.Code() != kParseErrorTermination) {
        const bool cutShort = result.Offset() >= text.content.size() && result.Code() != kParseErrorDocumentEmpty;
        sources.error(text.base + static_cast<Offset>(std::min(result.Offset(), text.content.size())),
                      cutShort ? "the text ends too soon: a bracket, quote or comment is not closed"
                               : explain(result.Code()));
    }
    return std::nullopt;
}

Result<Value> parseJson(std::string text, std::string name) {
    Sources sources;
    std::optional<Value> value = parseJson(sources.add(std::move(name), std::move(text)), sources);
    if (sources.errorCount() > 0)
        return tl::unexpected(sources.diagnostics());
    return std::move(*value);
}

} // namespace reeve
