#include "core/wording/fact.h"

namespace reeve {

Detail::Detail(const Detail& other) = default;
Detail::~Detail() = default;

bool Detail::operator==(const Detail& other) const {
    return value == other.value;
}

bool Fact::operator==(const Fact& other) const {
    return kind == other.kind && (!kind || *details == *other.details);
}

Fact makeFact(const Pattern& kind, std::initializer_list<Detail> details) {
    return {&kind, std::make_shared<const std::vector<Detail>>(details)};
}

} // namespace reeve
