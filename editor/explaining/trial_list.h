#pragma once

#include "editor/explaining/trials.h"

#include <QPointer>
#include <QWidget>

namespace reeve::editor {

class Session;

/// The trials for one agent in a linked game, as they come in. Until there are some, it offers to start them.
class TrialList : public QWidget {
    Q_OBJECT

public:
    /// `preview` shows orders on the map, or with none stops doing so.
    TrialList(Workbench& bench, std::string agent, bool needsFix, std::function<void(std::vector<Value>)> preview);
    ~TrialList() override;

private:
    void draw();
    void addOffer();
    void addTrial(const GameTrials& found, const GameTrials::Trial& trial);

    /// It may go first when the window closes.
    QPointer<Trials> trials_;
    Session& session_;
    std::string agent_;
    bool needsFix_;
    std::function<void(std::vector<Value>)> preview_;
    bool replays_ = false;
};

} // namespace reeve::editor
