#include "core/recording/expectation_file.h"

#include "core/base/json.h"
#include "core/files/files.h"
#include "core/scenario/validate.h"

namespace reeve {

std::filesystem::path expectationFileFor(const std::filesystem::path& recording) {
    std::filesystem::path path = recording;
    path.replace_extension();
    if (path.extension() == ".trace")
        path.replace_extension();
    return path += ".expect.json";
}

Result<std::vector<Expectation>> readExpectations(std::string text, std::string name, recording::Recording& recording) {
    recording::Catalog& catalog = recording.catalog();
    Rules& rules = catalog.header.rules;
    Sources sources;
    const Value root = parseJson(sources.add(std::move(name), std::move(text)), sources).value_or(Value::array());
    static const Params file{Param("expect", ParamKind::Anything, {}).required(),
                             Param("reasons", ParamKind::Text, {}).list()};
    const KnownIds ids{
        [&](ParamKind, const std::string& id) { return catalog.firstSeen(catalog.names.find(id)).has_value(); },
        [&](ParamKind) { return catalog.ids(); }};
    const Scope scope{rules, sources, {}, &ids};
    if (!root.isArray())
        checkRecord(root, file, scope, "an expectation file");
    // Once a bug is mended its reason is in no line, and an expectation must still be able to name it.
    for (const Value& reason : itemsOf(root["reasons"]))
        recording::exactly(rules.reasons, reason.text());
    const Value& list = root.isArray() ? root : root["expect"];
    if (!list.isArray() && !list.isNull())
        sources.error(list, R"("expect" must be a list)");

    std::vector<Expectation> expectations;
    for (const Value& record : list.items())
        if (checkRecord(record, format::expectation(), scope, "an expectation"))
            if (auto expectation =
                    readExpectation(record, catalog.header.info.clock, rules, scope, recording.lastTick()))
                expectations.push_back(std::move(*expectation));
    if (sources.errorCount() > 0)
        return tl::unexpected(sources.diagnostics());
    return expectations;
}

Result<std::vector<Expectation>> readExpectationFile(const std::filesystem::path& path,
                                                     recording::Recording& recording) {
    return readText(path).and_then(
        [&](std::string text) { return readExpectations(std::move(text), pathText(path), recording); });
}

} // namespace reeve
