#include "core/source/bug_report.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/edit/json_text.h"

namespace reeve {

Result<std::string> bugReportText(const std::string& scenario, const RunRecord& run, const BugReport& report) {
    return JsonText::parse(scenario).map([&](const JsonText& text) {
        Value root = text.root();
        if (root.has("include")) {
            root.erase("include");
            root.erase("rules");
            if (!run.rules.members().empty())
                setAt(root, {"rules"}, rootless(run.rules));
        }
        for (const Value& order : run.orders)
            insertAt(root, {"orders"}, rootless(order));
        if (root.has("meta") && !root["meta"].isObject())
            setAt(root, {"meta"}, Value::object({{"was", rootless(root["meta"])}}));
        setAt(root, {"meta", "bug_report"},
              Value::object({{"tick", report.tick},
                             {"selection", report.selection},
                             {"hash", report.hash},
                             {"version", report.version},
                             {"breakpoints", toValue(report.breakpoints)}}));
        return text.textWith(root);
    });
}

std::optional<BugReport> readBugReport(const std::string& scenario) {
    if (scenario.find("\"bug_report\"") == std::string::npos)
        return {};
    const Value root = parseJson(scenario).value_or(Value());
    const Value& report = root["meta"]["bug_report"];
    if (!report.isObject())
        return {};
    return BugReport{std::clamp(report["tick"].integer(), 0, limits::ticks), report["selection"].text(),
                     readBreakpoints(report["breakpoints"]), report["hash"].text(), report["version"].text()};
}

} // namespace reeve
