#pragma once

#include "core/breakpoints/breakpoint.h"
#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QGridLayout;
class QLabel;
class QSpinBox;

namespace reeve::editor {

class Session;

/// Edits a breakpoint of any kind. It shows the fields that the kind reads, each with the names that the run has.
class BreakpointForm : public QDialog {
public:
    BreakpointForm(Session& session, Breakpoint breakpoint, QWidget* parent);

    const Breakpoint& breakpoint() const { return breakpoint_; }

private:
    void addRow(const QString& label, QWidget* field);
    QComboBox* addChoice(const QString& label, const char* name);
    void display();
    void displayPlace(const BreakpointKind& kind);
    void read();

    RunInfo info_;
    Breakpoint breakpoint_;
    std::vector<std::string> agents_;
    std::vector<std::string> objects_;
    /// Where the selected agent is, for a kind that needs a node and has none.
    StackLevel here_;
    /// Also while it is being built.
    bool displaying_ = true;
    /// Whether the state and node were filled in only because an edge needs them. They go again with that kind.
    bool placeIsOurs_ = false;

    QGridLayout* form_;
    QComboBox* kind_;
    QComboBox* agent_;
    QComboBox* object_;
    QComboBox* state_;
    QComboBox* node_;
    QComboBox* edge_;
    QComboBox* reason_;
    QComboBox* need_;
    QComboBox* good_;
    QComboBox* direction_;
    QDoubleSpinBox* level_;
    QSpinBox* minutes_;
    QSpinBox* fromHit_;
    QLabel* sentence_;
};

/// For anyone. Nothing for a way into the state, which leaves no node.
std::optional<Breakpoint> breakpointOnEdge(const Graph& graph, int edge);
/// Its index in the graph.
std::optional<int> edgeOf(const Breakpoint& breakpoint, const Graph& graph);
/// As `describe`, but an edge is told by where it leads.
QString breakpointText(const Breakpoint& breakpoint, const RunInfo& info);

} // namespace reeve::editor
