#include "core/recording/catalog.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve::recording {
namespace {

std::vector<std::string> textsOf(const Value& list) {
    std::vector<std::string> texts;
    for (const Value& item : list.items())
        texts.push_back(item.text());
    return texts;
}

Graph readGraph(const std::string& name, const Value& written) {
    Graph graph{name, written["start"].text()};
    for (const Member& member : written["nodes"].members()) {
        const Value& node = member.value;
        if (std::ssize(graph.nodes) == limits::nodes)
            break;
        graph.nodes.push_back({member.key, node["do"].text(), node["nested"].flag(), node["pause"].flag(),
                               node["note"].text(), std::nullopt, node["label"].text()});
        if (const Value::Array& at = node["at"].items(); at.size() == 2)
            graph.nodes.back().at = {std::clamp(at[0].number(), -1e6, 1e6), std::clamp(at[1].number(), -1e6, 1e6)};
    }
    for (const Value& edge : written["edges"].items()) {
        const std::string& on = edge["on"].text();
        for (const std::string& end : {edge["from"].text(), edge["to"].text()})
            if (!end.empty() && !graph.node(end) && std::ssize(graph.nodes) < limits::nodes)
                graph.nodes.push_back({end});
        graph.edges.push_back({edge["from"].text(), edge["to"].text(),
                               on == "fail"    ? GraphEdge::On::Fail
                               : on == "yield" ? GraphEdge::On::Yield
                                               : GraphEdge::On::Success,
                               edge["label"].text(), edge["if"].text(),
                               edge["to"].text().empty() && edge["fails"].flag(on == "fail")});
    }
    return graph;
}

void readMap(const Value& map, Header& header, std::vector<std::string>& mistakes) {
    header.rows = textsOf(map["rows"]);
    const Pos size = map["size"].pos().value_or(Pos());
    std::size_t width = static_cast<std::size_t>(std::max<int>(0, size.x));
    for (const std::string& row : header.rows)
        width = std::max(width, row.size());
    const std::size_t height = std::max(header.rows.size(), static_cast<std::size_t>(std::max<int>(0, size.y)));
    if (std::max(width, height) > limits::mapSide || (map.has("size") && !map["size"].pos())) {
        mistakes.push_back(
            fmt::format("the map must be at most {0} by {0} whole tiles, and is left out", limits::mapSide));
        header.rows.clear();
    } else if (width * height > 0) {
        header.width = static_cast<int>(width);
        header.height = static_cast<int>(height);
    }
    if (const Value::Array& origin = map["origin"].items(); origin.size() == 2)
        header.grid = {origin[0].number(), origin[1].number()};
    else if (map.has("origin"))
        mistakes.emplace_back(R"(the map's "origin" must be [x, y], and is left out)");
    if (map["tile_size"].number() > 0)
        header.grid.tileSize = map["tile_size"].number();
    else if (map.has("tile_size"))
        mistakes.emplace_back(R"(the map's "tile_size" must be a number above 0, and is left out)");
}

void readNames(const Value& line, Header& header) {
    RunInfo& info = header.info;
    for (const Member& type : line["types"].members()) {
        const Pos size = type.value["size"].pos().value_or(Pos(1, 1));
        info.looks.types[type.key] = {type.value.has("icon") ? type.value["icon"].text() : type.key, false,
                                      std::clamp<int>(size.x, 1, limits::mapSide),
                                      std::clamp<int>(size.y, 1, limits::mapSide)};
        if (type.value["resource"].flag())
            header.resources.insert(type.key);
    }
    for (const Member& good : line["goods"].members())
        info.looks.goods[good.key] = good.value.has("icon") ? good.value["icon"].text() : good.key;
    for (const Member& need : line["needs"].members()) {
        NeedLine& added = info.needs.emplace_back(NeedLine{need.key});
        for (const Value& threshold : need.value["thresholds"].items())
            added.thresholds.push_back({threshold["level"].number(), threshold["priority"].text()});
    }
    for (const Member& reason : line["reasons"].members()) {
        if (const std::string& label = reason.value["label"].text(); !label.empty())
            info.reasons[reason.key] = label;
        if (const std::string& text = (reason.value.isString() ? reason.value : reason.value["text"]).text();
            !text.empty())
            header.phrases[reason.key] = text;
    }
    for (const Member& schedule : line["schedules"].members()) {
        info.schedules.push_back(schedule.key);
        std::vector<ScheduleSpan>& spans = header.schedules[schedule.key];
        for (const Value& block : schedule.value.items()) {
            const Tick from = parseTimeOfDay(block["from"].text()).value_or(0);
            const Tick to = parseTimeOfDay(block["to"].text()).value_or(0);
            spans.push_back({from, to > from ? to : ticksPerDay, textsOf(block["allow"])});
            if (to <= from && to > 0)
                spans.push_back({0, to, textsOf(block["allow"])});
        }
        std::ranges::sort(spans, {}, &ScheduleSpan::from);
    }
    info.priorities = textsOf(line["priorities"]);
    info.categories = textsOf(line["categories"]);
}

} // namespace

Header readHeader(const Value& line, std::vector<std::string>& mistakes) {
    Header header;
    RunInfo& info = header.info;
    const auto wrong = [&](std::string_view key, std::string_view wanted) {
        if (!line[key].isNull())
            mistakes.push_back(fmt::format("\"{}\" must be {}, and is left out", key, wanted));
    };
    info.name = line["name"].text();
    if (const double rate = line["tick_rate"].number(); rate >= 0.001 && rate <= 1e6)
        info.tickRate = rate;
    else
        wrong("tick_rate", "a number from 0.001 to a million");
    if (const std::optional<Tick> start = parseTimeOfDay(line["clock"]["start"].text()))
        info.clock.start = *start;
    else
        wrong("clock", R"(like {"start": "08:00"})");
    header.explicitStatus = foldedName(line["status"].text()) == "explicit";
    if (!header.explicitStatus && foldedName(line["status"].text()) != "inferred")
        wrong("status", "explicit or inferred");
    for (const char* table : {"map", "graphs", "types", "goods", "needs", "reasons", "schedules"})
        if (!line[table].isObject())
            wrong(table, "a JSON object");
    readMap(line["map"], header, mistakes);
    for (const Member& graph : line["graphs"].members())
        info.graphs[graph.key] = readGraph(graph.key, graph.value);
    readNames(line, header);
    return header;
}

std::size_t Roster::add(Name name) {
    if (name.index >= places_.size())
        places_.resize(name.index + 1, -1);
    if (places_[name.index] < 0) {
        places_[name.index] = static_cast<std::int32_t>(names_.size());
        names_.push_back(name);
    }
    return static_cast<std::size_t>(places_[name.index]);
}

std::optional<std::size_t> Roster::find(Name name) const {
    if (name.index >= places_.size() || places_[name.index] < 0)
        return std::nullopt;
    return places_[name.index];
}

NodeId Catalog::addNode(const std::string& state, std::string_view name) {
    const std::pair key(names.add(state), names.add(name));
    const auto [found, added] = nodeIds_.try_emplace(key, NodeId(nodes_.size()));
    if (added) {
        nodes_.push_back({key.first, key.second});
        Graph& graph = header.info.graphs[state];
        graph.name = state;
        if (graph.nodes.empty() && graph.start.empty())
            graph.start = name;
        if (std::ssize(graph.nodes) < limits::nodes && !graph.node(name))
            graph.nodes.push_back({std::string(name)});
    }
    return found->second;
}

const std::vector<NodeId>& Catalog::nodesOf(Name path) {
    const auto [found, added] = paths_.try_emplace(path.index);
    std::vector<NodeId>& ids = found->second;
    if (!added)
        return ids;
    std::vector<std::string_view> parts;
    for (std::string_view rest = names[path]; !rest.empty() && std::ssize(parts) <= limits::stateDepth;) {
        const std::size_t slash = std::min(rest.find('/'), rest.size());
        if (const std::string_view part = trimmed(rest.substr(0, slash)); !part.empty())
            parts.push_back(part);
        rest.remove_prefix(std::min(slash + 1, rest.size()));
    }
    if (parts.empty())
        parts.emplace_back(names[path]);
    // A state that names no node is its own only node.
    if (parts.size() == 1)
        parts.push_back(parts.front());
    std::string state(parts.front());
    for (std::size_t level = 1; level < parts.size(); ++level) {
        ids.push_back(addNode(state, parts[level]));
        if (level + 1 == parts.size())
            break;
        std::vector<GraphNode>& drawn = header.info.graphs[state].nodes;
        state.append("/").append(parts[level]);
        if (const auto node = std::ranges::find(drawn, parts[level], &GraphNode::name); node != drawn.end()) {
            if (!std::exchange(node->nested, true) && !header.info.graphs.contains(node->does))
                node->does = state;
            state = node->does.empty() ? state : node->does;
        }
    }
    return ids;
}

int Catalog::edgeBetween(NodeId from, NodeId to, bool failed) {
    Node& node = nodes_[from.index];
    for (const Edge& edge : node.edges)
        if (edge.to == to && edge.failed == failed)
            return edge.drawn;
    Graph& graph = header.info.graphs[names[node.state]];
    if (std::ssize(node.edges) >= limits::nodes)
        return -1;
    const GraphEdge wanted{.from = names[node.name],
                           .to = to ? names[(*this)[to].name] : std::string(),
                           .on = failed ? GraphEdge::On::Fail : GraphEdge::On::Success,
                           .endsInFailure = !to && failed};
    int drawn = -1;
    for (int i = 0; i < std::ssize(graph.edges); ++i) {
        const GraphEdge& edge = graph.edges[static_cast<std::size_t>(i)];
        // A game that does not say how a node ended may have taken any edge that leads there.
        if (edge.from == wanted.from && edge.to == wanted.to && drawn < 0 && (edge.on == wanted.on || (to && !failed)))
            drawn = i;
    }
    if (drawn < 0 && graph.node(wanted.from) && (!to || graph.node(wanted.to))) {
        drawn = static_cast<int>(graph.edges.size());
        graph.edges.push_back(wanted);
    }
    node.edges.push_back({to, failed, drawn});
    return drawn;
}

int Catalog::nthEdge(NodeId from, bool failed, int nth) const {
    const std::vector<GraphEdge>& edges = graphOf(from).edges;
    const std::string& name = names[(*this)[from].name];
    for (std::size_t i = 0; i < edges.size(); ++i)
        if (edges[i].on == (failed ? GraphEdge::On::Fail : GraphEdge::On::Success) && edges[i].from == name &&
            nth-- == 0)
            return static_cast<int>(i);
    return -1;
}

} // namespace reeve::recording
