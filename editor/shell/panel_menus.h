#pragma once

#include "core/source/run_source.h"

#include <QObject>

class QMenu;

namespace reeve::editor {

/// Lets a feature add to the context menus of other panels: `bench.find<PanelMenus>()`, then connect.
class PanelMenus : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

signals:
    /// A row of the agent list.
    void agentMenu(QMenu* menu, const std::string& agent);
    void queueMenu(QMenu* menu, const std::string& agent, const reeve::QueueRow& row);
    /// `node` is empty and `edge` negative where there is none.
    void graphMenu(QMenu* menu, const std::string& agent, const reeve::Graph& graph, const std::string& node, int edge);
    /// Asks the Why panel about an agent, or with a state why it is not doing that.
    void whyAsked(const std::string& agent, const std::string& state);
    /// Asks for an order to be tried in the linked game, as a fix for an agent.
    void trialAsked(const std::string& agent, const reeve::Value& order);
    /// Asks the What if panel to pin the run as it is now, and to say nothing of it.
    void baselineAsked();
    /// The timeline now shows these ticks. When it shows the whole run, `to` is `never`.
    void timelineMoved(reeve::Tick from, reeve::Tick to);
    /// Asks for a plot of one need, or of health, for every agent.
    void needPlotAsked(const std::string& need);
    /// `value` is the level under the pointer.
    void plotMenu(QMenu* menu, const reeve::SeriesKey& key, double value);
};

} // namespace reeve::editor
