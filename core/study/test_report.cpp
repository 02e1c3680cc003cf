#include "core/study/test_report.h"

#include "core/base/text.h"
#include "core/explain/why.h"
#include "core/files/platform.h"
#include "core/files/shell_word.h"
#include "core/problems/loops.h"
#include "core/recording/expectation_file.h"
#include "core/study/run_file.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <chrono>
#include <set>
#include <span>
#include <sstream>

namespace reeve {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t mostAgentsExplained = 3;

void explainFailures(const RunFile& source, TestedFile& file, Progress& progress) {
    std::multimap<Tick, TestedFile::Case*> byTick;
    for (TestedFile::Case& each : file.cases)
        if (!each.result.held)
            byTick.emplace(each.result.tick, &each);
    const std::unique_ptr<Run> run = byTick.empty() ? nullptr : source.start();
    if (run && source.scenario)
        file.repairCommand = "reeve repair " + shellWord(file.path);
    LoopFinder loops;
    for (const auto& [tick, failed] : byTick) {
        if (progress.cancelled())
            return;
        run->play(tick, loops, progress);
        const RunView& view = run->view();
        const std::vector<std::string>& agents = failed->result.agents;
        for (const std::string& agent : std::span(agents).first(std::min(agents.size(), mostAgentsExplained)))
            if (Result<Answer> answer = why(view, run->evidence(), {.agent = agent},
                                            loops.current(view.find(agent).agent(), view), &progress)) {
                answer->hasFixes = source.scenario != nullptr;
                failed->whys.push_back(toText(*answer));
            }
        failed->command = fmt::format("reeve-editor {} --at {}{}", shellWord(file.path), tick,
                                      agents.empty() ? "" : " --select " + shellWord(agents.front()));
    }
}

Result<std::vector<Expectation>> expectationsOf(const RunFile& source, const std::string& expectationFile) {
    if (source.scenario && !expectationFile.empty())
        return errorIn(source.path, "a scenario holds its own expectations; only a recording takes them from a file");
    if (source.scenario)
        return source.scenario->expectations;
    const fs::path path =
        expectationFile.empty() ? expectationFileFor(utf8Path(source.path)) : utf8Path(expectationFile);
    if (std::error_code unknown; expectationFile.empty() && !fs::exists(path, unknown))
        return {};
    return readExpectationFile(path, *source.recording);
}

std::string indented(std::string_view text, std::string_view margin) {
    std::string lines;
    for (text = trimmed(text); !text.empty();) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (!line.empty())
            lines += fmt::format("{}{}\n", margin, line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

std::string headline(const TestedFile::Case& failed) {
    if (failed.time.empty())
        return failed.result.text;
    return fmt::format("At tick {} ({}): {}", failed.result.tick, failed.time, failed.result.text);
}

std::string details(const TestedFile::Case& failed) {
    std::string text = headline(failed) + '\n';
    for (const std::string& answer : failed.whys)
        text += indented(answer, "| ");
    return failed.command.empty() ? text : fmt::format("{}See it: {}\n", text, failed.command);
}

} // namespace

std::size_t TestedFile::failures() const {
    return std::ranges::count_if(cases, [](const Case& each) { return !each.result.held; });
}

Result<std::vector<std::string>> findTestFiles(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        std::error_code error;
        if (!fs::is_directory(utf8Path(path), error)) {
            files.push_back(path);
            continue;
        }
        const auto before = std::ssize(files);
        for (fs::recursive_directory_iterator entry(utf8Path(path), error), end; !error && entry != end;
             entry.increment(error))
            if (const fs::path& file = entry->path();
                pathText(file.filename()).ends_with(".reeve.json") ||
                (file.extension() == ".jsonl" && fs::exists(expectationFileFor(file), error)))
                files.push_back(pathText(entry->path()));
        if (error)
            return errorIn(path, "cannot be searched: " + error.message());
        if (std::ssize(files) == before)
            return errorIn(path, "this folder holds no .reeve.json file, and no recording with expectations");
        std::sort(files.begin() + before, files.end());
    }
    return files;
}

TestedFile testFile(const std::string& path, const TestOptions& options, Progress& progress) {
    const auto began = std::chrono::steady_clock::now();
    TestedFile file{path};
    const Result<RunFile> source = openRunFile(path, options.team, progress, options.loading);
    const Result<std::vector<Expectation>> expectations =
        source.and_then([&](const RunFile& opened) { return expectationsOf(opened, options.expectationFile); });
    if (!expectations) {
        file.mistakes = expectations.error();
    } else if (expectations->empty()) {
        file.cases.push_back(
            {{.name = "has an expectation",
              .text = fmt::format(
                  R"(It has no expectation, so it proves nothing. Add one{}, such as "expect": [{{"never": "dead"}}].)",
                  source->scenario ? "" : " to " + pathText(expectationFileFor(utf8Path(path))))}});
    } else {
        const Clock& clock = source->clock();
        for (const ExpectationResult& result : checkExpectations(*source->start(), *expectations, progress))
            file.cases.push_back({result, (clock.hasDays() ? "day " : "") + clock.format(result.tick)});
        explainFailures(*source, file, progress);
    }
    // What was found in part of a run could be false of the whole.
    if (progress.cancelled())
        file = {.path = path, .stopped = true};
    file.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    return file;
}

std::string toText(const TestedFile& file) {
    std::string text = file.path + '\n';
    if (!file.mistakes.empty())
        text += "  FAIL  it does not load\n";
    if (file.stopped)
        text += "  stopped before its end\n";
    for (const TestedFile::Case& each : file.cases) {
        text += fmt::format("  {}  {}\n", each.result.held ? "ok  " : "FAIL", each.result.name);
        if (!each.result.held)
            text += indented(details(each), "        ");
    }
    if (!file.repairCommand.empty())
        text += fmt::format("  To look for the mistake: {}\n", file.repairCommand);
    return text;
}

Value toValue(const TestedFile& file) {
    Value cases = Value::array();
    for (const TestedFile::Case& each : file.cases) {
        const ExpectationResult& result = each.result;
        Value entry = Value::object({{"name", result.name}, {"held", result.held}, {"tick", result.tick}});
        if (!result.held) {
            entry.set("text", result.text).set("agents", Value::Array(result.agents.begin(), result.agents.end()));
            entry.set("why", Value::Array(each.whys.begin(), each.whys.end())).set("command", each.command);
        }
        cases.push(std::move(entry));
    }
    Value mistakes = Value::array();
    for (const Diagnostic& mistake : file.mistakes)
        mistakes.push(mistake.text());
    Value described = Value::object(
        {{"file", file.path}, {"mistakes", mistakes}, {"stopped", file.stopped}, {"expectations", cases}});
    setIfAny(described, "repair", file.repairCommand);
    return described;
}

std::string toJUnit(const std::vector<TestedFile>& files) {
    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    std::map<std::string, std::size_t> totals;
    // CI services know a test by its file and name, and show only one of those that share both.
    std::set<std::pair<std::string, std::string>> taken;
    for (const TestedFile& file : files) {
        const std::string path = printable(file.path);
        pugi::xml_node suite = suites.append_child("testsuite");
        suite.append_attribute("name") = path.c_str();
        const std::size_t errors = file.mistakes.empty() && !file.stopped ? 0 : 1;
        for (const auto& [name, count] :
             {std::pair{"tests", file.cases.size() + errors}, {"failures", file.failures()}, {"errors", errors}}) {
            suite.append_attribute(name) = count;
            totals[name] += count;
        }
        suite.append_attribute("time") = fmt::format("{:.3f}", file.seconds).c_str();
        const auto addCase = [&](const std::string& name, const char* outcome, const std::string& message,
                                 const std::string& body) {
            pugi::xml_node test = suite.append_child("testcase");
            test.append_attribute("classname") = path.c_str();
            std::string unique = printable(name);
            for (int number = 2; !taken.emplace(path, unique).second; ++number)
                unique = fmt::format("{} ({})", printable(name), number);
            test.append_attribute("name") = unique.c_str();
            if (outcome == nullptr)
                return;
            pugi::xml_node fault = test.append_child(outcome);
            fault.append_attribute("message") = printable(message).c_str();
            fault.text() = printable(body).c_str();
        };
        if (file.stopped)
            addCase("finishes", "error", "The tests were stopped before this file's end.", {});
        else if (errors > 0)
            addCase("loads", "error", file.mistakes.front().text(), describe(file.mistakes));
        for (const TestedFile::Case& each : file.cases)
            addCase(each.result.name, each.result.held ? nullptr : "failure", headline(each), details(each));
    }
    for (const auto& [name, count] : totals)
        suites.append_attribute(name.c_str()) = count;
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

} // namespace reeve
