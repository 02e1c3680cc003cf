#include "editor/canvas/graph_view.h"
#include "tests/support/suite.h"

#include <QTest>
#include <QXmlStreamReader>

using namespace reeve;
using namespace reeve::editor;

namespace {

Graph chain(const std::vector<std::string>& names) {
    Graph graph{"a <chain> & more", names.front()};
    for (std::size_t i = 0; i < names.size(); ++i) {
        graph.nodes.push_back({names[i], "wait"});
        graph.edges.push_back({names[i], i + 1 < names.size() ? names[i + 1] : ""});
    }
    return graph;
}

bool anyOverlap(const GraphView& view) {
    for (const GraphNode& a : view.graph().nodes)
        for (const GraphNode& b : view.graph().nodes)
            if (&a != &b && view.nodeRect(a.name).intersects(view.nodeRect(b.name)))
                return true;
    return false;
}

} // namespace

class GraphViewTest : public QObject {
    Q_OBJECT

private slots:
    void savedPositionsAreKeptAndNewNodesGoElsewhere() {
        Graph graph = chain({"a", "b", "c"});
        graph.nodes[0].at = GraphPoint{10, 20};
        graph.nodes[1].at = GraphPoint{300, 20};
        GraphView view;
        view.resize(500, 400);
        view.setGraph(graph);
        QCOMPARE(view.nodeRect("b").center(), QPointF(300, 20));
        QVERIFY(!anyOverlap(view));
        QCOMPARE(view.nodeAt(view.toPixel({10, 20})), "a");
        QCOMPARE(view.edgeAt(view.toPixel({155, 20})), 0);
    }

    void branchesAreLaidOutFromTheTopWhateverTheirNames() {
        const std::vector<std::string> names{"} digraph {", "a -> b", "<b>", "木"};
        GraphView view;
        Graph graph = chain(names);
        graph.nodes.push_back({"branch", "wait"});
        graph.edges.push_back({names[0], "branch"});
        view.setGraph(graph);
        for (std::size_t i = 1; i < names.size(); ++i)
            QVERIFY(view.nodeRect(names[i]).top() > view.nodeRect(names[i - 1]).bottom());
    }

    void aLongChainIsFoldedToFitAPanel() {
        GraphView view;
        view.setGraph(chain({"1", "2", "3", "4", "5", "6"}));
        QVERIFY(!anyOverlap(view));
        QCOMPARE(view.nodeRect("3").top(), view.nodeRect("1").top());
        QCOMPARE(view.nodeRect("4").left(), view.nodeRect("3").left());
    }

    void branchesStandUnderTheirParentsWhateverTheirOrder() {
        Graph graph = chain({"top"});
        for (const char* name : {"left", "right", "under_right", "under_left"})
            graph.nodes.push_back({name, "wait"});
        graph.edges = {{"top", "left"},          {"top", "right"},      {"left", "under_left"},
                       {"right", "under_right"}, {"under_left", "top"}, {"right", "right"}};
        GraphView view;
        view.setGraph(graph);
        const auto at = [&](const char* name) { return view.nodeRect(name).center(); };
        QVERIFY(!anyOverlap(view));
        QVERIFY(at("top").y() < at("left").y() && at("left").y() < at("under_left").y());
        QCOMPARE(at("left").x() < at("right").x(), at("under_left").x() < at("under_right").x());
    }

    void noNodesOverlapInATangle() {
        for (std::size_t count = 3; count < 200; count += count / 2) {
            Graph graph;
            for (std::size_t i = 0; i < count; ++i) {
                graph.nodes.push_back({std::to_string(i), "wait"});
                for (const std::size_t to : {i * 7 % count, i * i % count})
                    graph.edges.push_back({std::to_string(i), std::to_string(to)});
            }
            GraphView view;
            view.setGraph(graph);
            QVERIFY(!anyOverlap(view));
        }
    }

    void theSvgIsWellFormedAndKeepsTextAsText() {
        Graph graph = chain({"a", "b"});
        graph.nodes[0].label = "<i>&</i>";
        GraphView view;
        view.setGraph(graph, true);
        QXmlStreamReader reader(view.toSvg());
        QStringList texts;
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::Characters)
                texts << reader.text().toString();
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        QVERIFY(texts.contains("<i>&</i>"));
        QVERIFY(texts.contains("Idle"));
    }
};

REEVE_TEST(GraphViewTest)
#include "graph_view_test.moc"
