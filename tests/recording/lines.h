#pragma once

#include "core/recording/recording_source.h"

#include <fmt/format.h>

#include <fstream>

// Builds small recordings, line by line.

namespace reeve::test {

/// Lines are written with single quotes.
inline std::string lines(const std::vector<std::string>& each) {
    std::string all;
    for (const std::string& line : each)
        all += line + '\n';
    std::ranges::replace(all, '\'', '"');
    return all;
}

/// `keys` are the rest of the line, without braces.
inline std::string at(int tick, const std::string& event, const std::string& keys = {},
                      const std::string& agent = "ada") {
    return fmt::format("{{'tick': {}, 'event': '{}'{}{}}}", tick, event,
                       agent.empty() ? "" : ", 'agent': '" + agent + '\'', keys.empty() ? "" : ", " + keys);
}

inline std::string enter(int tick, const std::string& path, const std::string& agent = "ada") {
    return at(tick, "enter", "'path': '" + path + '\'', agent);
}

/// A game of five ticks a second that lasts twenty minutes. The lines may come in any order of ticks.
inline std::string game(std::vector<std::string> events, const std::string& header = {}) {
    std::multimap<int, std::string> byTick;
    for (std::string& line : events)
        byTick.emplace(std::stoi(line.substr(line.find(':') + 1)), line);
    events = {at(0, "header", "'tick_rate': 5" + (header.empty() ? "" : ", " + header), {})};
    for (const auto& [tick, line] : byTick)
        events.push_back(line);
    events.push_back(at(6000, "tick", {}, {}));
    return lines(events);
}

inline std::unique_ptr<RunSource> opened(const std::string& bytes, const std::string& name = "recording") {
    Progress progress;
    return makeRecordingSource(readRecordingBytes(bytes, name).value(), progress);
}

inline Answer asked(RunSource& source, Tick tick, const Question& question) {
    Progress progress;
    source.seek(tick, progress);
    return source.why(question)(progress).value();
}

inline Answer whyAt(RunSource& source, Tick tick, const std::string& agent = "ada") {
    return asked(source, tick, {.agent = agent});
}

inline std::string headlineAt(RunSource& source, Tick tick, const std::string& agent = "ada") {
    const Answer answer = whyAt(source, tick, agent);
    return answer.text(answer.headline);
}

inline bool holds(const std::string& all, const std::string& part) {
    return all.find(part) != std::string::npos;
}

inline void write(const std::filesystem::path& path, const std::string& bytes,
                  std::ios::openmode mode = std::ios::trunc) {
    std::ofstream(path, std::ios::binary | mode) << bytes;
}

} // namespace reeve::test
