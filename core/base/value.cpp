#include "core/base/value.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace reeve {
namespace {

template <class Content, class Variant>
const Content& contentOrEmpty(const Variant& data) {
    static const Content empty;
    const auto* shared = std::get_if<std::shared_ptr<Content>>(&data);
    return shared ? **shared : empty;
}

template <class Content, class Variant>
Content& unshared(Variant& data) {
    const auto* shared = std::get_if<std::shared_ptr<Content>>(&data);
    if (!shared || shared->use_count() > 1)
        data = std::make_shared<Content>(contentOrEmpty<Content>(data));
    return *std::get<std::shared_ptr<Content>>(data);
}

} // namespace

Value::Value(std::string text) : data_(std::make_shared<const std::string>(std::move(text))) {}
Value::Value(Array items) : data_(std::make_shared<Array>(std::move(items))) {}
Value::Value(Members members) : data_(std::make_shared<Members>(std::move(members))) {}
Value::Value(Pos tile) : Value(Array{Value(tile.x), Value(tile.y)}) {}

Value Value::array(std::initializer_list<Value> items) {
    return Array(items.begin(), items.end());
}

Value Value::object(std::initializer_list<Member> members) {
    return Members(members);
}

bool Value::flag(bool fallback) const {
    return isBool() ? std::get<bool>(data_) : fallback;
}

double Value::number(double fallback) const {
    return isNumber() ? std::get<double>(data_) : fallback;
}

int Value::integer(int fallback) const {
    using Range = std::numeric_limits<int>;
    return static_cast<int>(std::clamp<double>(number(fallback), Range::min(), Range::max()));
}

const std::string& Value::text() const {
    return contentOrEmpty<const std::string>(data_);
}

const Value::Array& Value::items() const {
    return contentOrEmpty<Array>(data_);
}

const Value::Members& Value::members() const {
    return contentOrEmpty<Members>(data_);
}

std::optional<Pos> Value::pos() const {
    const auto fits = [](const Value& item) {
        return item.isNumber() && item.number() == item.integer() && std::abs(item.number()) <= 16'000;
    };
    if (items().size() != 2 || !std::ranges::all_of(items(), fits))
        return std::nullopt;
    return Pos(items()[0].integer(), items()[1].integer());
}

const Value* Value::find(std::string_view key) const {
    for (const Member& member : members())
        if (member.key == key)
            return &member.value;
    return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null;
    const Value* found = find(key);
    return found ? *found : null;
}

Value& Value::set(std::string_view key, Value value) {
    Members& all = editMembers();
    const auto found = std::ranges::find(all, key, &Member::key);
    if (found == all.end())
        all.push_back({std::string(key), std::move(value)});
    else
        found->value = std::move(value);
    return *this;
}

void Value::erase(std::string_view key) {
    if (has(key))
        std::erase_if(editMembers(), [&](const Member& member) { return member.key == key; });
}

void Value::push(Value item) {
    editItems().push_back(std::move(item));
}

Value::Array& Value::editItems() {
    return unshared<Array>(data_);
}

Value::Members& Value::editMembers() {
    return unshared<Members>(data_);
}

bool Value::operator==(const Value& other) const {
    if (data_ == other.data_)
        return true;
    if (data_.index() != other.data_.index() || isBool() || isNumber())
        return false;
    const auto same = [](const Member& a, const Member& b) { return a.key == b.key && a.value == b.value; };
    return text() == other.text() && items() == other.items() && std::ranges::equal(members(), other.members(), same);
}

} // namespace reeve
