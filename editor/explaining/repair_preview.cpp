#include "editor/explaining/repair_preview.h"

#include "core/base/json.h"
#include "core/edit/definitions.h"
#include "core/edit/json_patch.h"
#include "core/files/platform.h"
#include "editor/authoring/schedule_grid.h"
#include "editor/authoring/state_drawing.h"
#include "editor/canvas/graph_view.h"
#include "editor/canvas/map_view.h"
#include "editor/document/document.h"
#include "editor/explaining/cards.h"
#include "editor/explaining/order_preview.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>

namespace reeve::editor {
namespace {

/// The state as it would be, with what differs lit up.
QWidget* changedGraph(const std::string& name, const EditedScenario& before, const EditedScenario& after) {
    const Value old = Definition(before, tables::states, name).effective();
    const Value state = Definition(after, tables::states, name).effective();
    const Graph was = drawingOf(name, old, before.rules()).first;
    const Graph graph = drawingOf(name, state, after.rules()).first;
    GraphMarks marks;
    for (const Member& node : state["nodes"].members()) {
        const Value& earlier = old["nodes"][node.key];
        if (node.value != earlier)
            marks.selectedNodes.insert(node.key);
        for (const Member& key : node.value.members())
            if (!earlier.isNull() && key.value != earlier[key.key] && key.key != "success" && key.key != "fail")
                marks.nodes[node.key].line =
                    qt(key.key + ": " + (key.value.isString() ? key.value.text() : toJson(key.value)));
    }
    if (graph.start != was.start)
        marks.selectedNodes.insert(graph.start);
    const auto isNew = [&](const GraphEdge& edge) { return std::ranges::count(was.edges, edge) == 0; };
    if (const auto edge = std::ranges::find_if(graph.edges, isNew); edge != graph.edges.end())
        marks.selectedEdge = static_cast<int>(edge - graph.edges.begin());
    auto* view = new GraphView;
    view->setGraph(graph);
    view->setMarks(std::move(marks));
    return view;
}

/// Two schedules, one above the other.
QWidget* changedDay(const Value& before, const Value& after) {
    auto* grid = new ScheduleGrid;
    grid->setDay({.rows = {{"Now", before, -1}, {"Repaired", after, -1}}, .current = 1});
    grid->setMinimumWidth(0);
    grid->setFixedHeight(grid->cellRect(1, 0).bottom() + 8);
    return grid;
}

/// The name of an agent's schedule, which may be its type's.
std::string scheduleOf(const Value& agent, const EditedScenario& scenario) {
    const Value type = Definition(scenario, tables::types, agent["type"].text()).effective();
    return (agent.has("schedule") ? agent : type)["schedule"].text();
}

} // namespace

RepairPreview::RepairPreview(Workbench& bench) : QObject(&bench), bench_(bench) {
    bench.addOverlay(Modes::Simulate, MapDepth::Top, [this](QPainter& painter, const MapView& map) {
        const auto isRinged = [&](const auto& thing) {
            return ringed_.contains(thing.id) || ringedTypes_.contains(thing.type);
        };
        if (ringed_.empty() && ringedTypes_.empty() && orders_.empty())
            return;
        for (const ObjectView& object : map.scene().objects)
            if (isRinged(object))
                paintOutline(painter, object.area);
        for (const AgentView& agent : map.scene().agents)
            if (agent.at && isRinged(agent))
                paintOutline(painter, Rect::at(*agent.at));
        paintOrders(painter, map, orders_);
    });
}

void RepairPreview::show(const Value& root, const Repair* repair) {
    delete sheet_;
    orders_.clear();
    ringed_.clear();
    ringedTypes_.clear();
    bench_.map().update();
    if (!repair)
        return;
    const Document& document = *bench_.find<Document>();
    const EditedScenario& before = document.scenario();
    Value repaired = root;
    applyPatch(repaired, repair->patch);
    const EditedScenario after(repaired, utf8Path(document.path().toStdString()));
    markOnMap(root, after, *repair);
    const auto blocksOf = [](const EditedScenario& scenario, const std::string& name) {
        return name.empty() ? Value() : Definition(scenario, tables::schedules, name).effective();
    };
    for (const std::string& where : repair->where) {
        JsonPath path = pathOf(where);
        if (path[0].key == "rules")
            path.erase(path.begin());
        if (sheet_ || path.size() < 2)
            continue;
        const std::string& name = path[1].key;
        if (path[0].key == "states") {
            openSheet(tr("%1, with the repair").arg(qt(name)), changedGraph(name, before, after));
        } else if (path[0].key == "schedules") {
            openSheet(tr("The schedule %1").arg(qt(name)), changedDay(blocksOf(before, name), blocksOf(after, name)));
        } else if (path[0].key == "agents" && path.back().key == "schedule") {
            const JsonPath agent{path[0], path[1]};
            openSheet(tr("The day of %1").arg(qt(valueAt(root, agent)["id"].text())),
                      changedDay(blocksOf(before, scheduleOf(valueAt(root, agent), before)),
                                 blocksOf(after, scheduleOf(valueAt(repaired, agent), after))));
        }
    }
}

void RepairPreview::markOnMap(const Value& before, const EditedScenario& after, const Repair& repair) {
    const Value& root = after.root();
    const auto onlyIn = [](const Value& list, const Value& other) {
        Value::Array items = itemsOf(list);
        std::erase_if(items, [&](const Value& item) { return std::ranges::count(other.items(), item) > 0; });
        return items;
    };
    orders_ = onlyIn(root["orders"], before["orders"]);
    for (const Value& dropped : orders_.empty() ? onlyIn(before["orders"], root["orders"]) : Value::Array())
        for (const Member& member : dropped.members())
            ringed_.insert((member.value.isObject() ? member.value["id"] : member.value).text());
    for (const Value& agent : onlyIn(root["agents"], before["agents"]))
        ringed_.insert(agent["id"].text());
    for (const Value& object : onlyIn(root["objects"], before["objects"])) {
        const auto old =
            std::ranges::find(before["objects"].items(), object["id"], [](const Value& each) { return each["id"]; });
        Value order = Value::object({{"do", "set"}, {"object", object["id"]}});
        if (old == before["objects"].items().end())
            order = Value::object({{"do", "place"}, {"object", object}});
        else if ((*old)["at"] != object["at"])
            order = Value::object({{"do", "move"}, {"id", object["id"]}, {"to", object["at"]}});
        else if (object.has("radius") && (*old)["radius"] != object["radius"])
            order.set("radius", object["radius"]);
        ringed_.insert(object["id"].text());
        if (order.members().size() > 2 || order["do"].text() == "place")
            orders_.push_back(order);
    }
    const Value::Array rows = itemsOf(root["map"]["rows"]);
    for (const Pos at : before["map"] == root["map"] ? std::vector<Pos>() : repair.tiles)
        orders_.push_back(Value::object({{"do", "paint"}, {"at", at}, {"tile", rows[at.y].text().substr(at.x, 1)}}));
    const Rules& rules = after.rules();
    for (const std::string& where : repair.where) {
        const JsonPath path = pathOf(where);
        if (path.size() < 3)
            continue;
        for (const TypeDef& type : rules.types)
            if (path[1].key == "types"
                    ? std::ranges::count(rules.typesNamed(path[2].key), rules.types.idOf(type)) > 0
                    : path[1].key == "needs" && std::ranges::count(type.needs, rules.needs.find(path[2].key)) > 0)
                ringedTypes_.insert(type.name);
    }
}

void RepairPreview::openSheet(const QString& title, QWidget* content) {
    constexpr int margin = 12;
    MapView& map = bench_.map();
    auto* sheet = new QFrame(&map);
    sheet_ = sheet;
    sheet->setObjectName("repair_preview");
    sheet->setFrameShape(QFrame::StyledPanel);
    sheet->setBackgroundRole(QPalette::Base);
    sheet->setAutoFillBackground(true);
    sheet->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* column = new QVBoxLayout(sheet);
    QLabel* heading = paragraph(title, "repair_preview_title");
    QFont font = heading->font();
    font.setWeight(QFont::DemiBold);
    heading->setFont(font);
    column->addWidget(heading);
    column->addWidget(content, 1);
    QRect area = map.rect().adjusted(margin, margin, -margin, -margin);
    if (content->minimumHeight() == content->maximumHeight())
        area.setTop(area.bottom() - sheet->sizeHint().height());
    sheet->setGeometry(area);
    sheet->show();
}

} // namespace reeve::editor
