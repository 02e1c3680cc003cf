#pragma once

#include "core/repair/repair.h"

#include <QObject>
#include <QThreadPool>

namespace reeve::editor {

class RepairPreview;
class Workbench;

/// The search for a repair of the document, on other threads. There is one at a time, and an edit or an order ends it.
class Repairs : public QObject {
    Q_OBJECT

public:
    /// What is to be mended: a problem, the problems of an agent, or with neither the expectations that fail.
    struct Topic {
        std::optional<Problem> problem;
        std::string agent;

        bool operator==(const Topic&) const = default;
    };
    enum class Stage { Searching, Finished, Cancelled, Failed };

    explicit Repairs(Workbench& bench);
    ~Repairs() override;

    void search(const Topic& topic);
    /// Keeps the repairs that have been proven.
    void cancel();
    void close();
    /// Pins the run as the baseline, and edits the document in one step of undo.
    void apply(const Repair& repair);
    /// Shows what a repair would change, or with null stops doing so.
    void point(const Repair* repair);

    /// Nothing if there is no search to show.
    const std::optional<Topic>& topic() const { return topic_; }
    Stage stage() const { return stage_; }
    const RepairReport& report() const { return report_; }

signals:
    /// The topic, the stage or the repairs have changed.
    void changed();
    /// Only the count of runs has.
    void progressed();

private:
    void receive(const RepairReport& report, Stage stage);
    bool mayOverrideInclude(const Repair& repair) const;

    Workbench& bench_;
    RepairPreview* preview_;
    QThreadPool pool_;
    std::shared_ptr<Progress> progress_;
    std::optional<Topic> topic_;
    Stage stage_ = Stage::Finished;
    RepairReport report_;
    /// The scenario that is searched, with its map's rows.
    Value root_;
};

} // namespace reeve::editor
