#include "core/edit/edited_scenario.h"

namespace reeve {
namespace {

ScenarioPtr loadOnly(const Value& root, std::initializer_list<const char*> keys, const std::filesystem::path& path) {
    Value part = Value::object({{"reeve", 1}, {"map", Value::object({{"rows", "."}})}});
    for (const char* key : keys)
        if (root.has(key))
            part.set(key, root[key]);
    Sources sources;
    return loadDraft(part, sources, path).scenario;
}

} // namespace

void EditedScenario::setRoot(Value root) {
    if (root["include"] != root_["include"])
        inherited_ = rulesOnly_ = nullptr;
    if (root["rules"] != root_["rules"] || root["schedules"] != root_["schedules"])
        rulesOnly_ = nullptr;
    root_ = std::move(root);
}

const ScenarioPtr& EditedScenario::rulesOnly() const {
    if (!rulesOnly_)
        rulesOnly_ = loadOnly(root_, {"include", "rules", "schedules"}, path_);
    return rulesOnly_;
}

const Value& EditedScenario::inheritedRules() const {
    if (!inherited_)
        inherited_ = loadOnly(root_, {"include"}, path_);
    return inherited_->rules.written;
}

} // namespace reeve
