#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QHBoxLayout>

namespace reeve::editor {
namespace {

/// Narrows the window to one team. It is also the key to the teams' colours, and is hidden if the run has none.
class TeamFilter : public QWidget {
public:
    explicit TeamFilter(Session& session) : session_(session) {
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->addWidget(box_);
        box_->setObjectName("team");
        box_->setAccessibleName(tr("Team"));
        box_->setToolTip(tr("Narrow the lists, the timeline, reports, expectations and comparisons to one team"));
        box_->setFocusPolicy(Qt::TabFocus);
        box_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box_->setMaximumWidth(fontMetrics().horizontalAdvance('n') * 24);
        box_->hide();
        connect(box_, &QComboBox::activated, this,
                [this] { session_.setTeam(box_->currentData().toString().toStdString()); });
        connect(&session, &Session::runChanged, this, [this] { refresh(); });
    }

private:
    void refresh() {
        if (teams_ != session_.info().teams) {
            teams_ = session_.info().teams;
            box_->clear();
            box_->addItem(tr("All teams"));
            for (const std::string& team : teams_) {
                QPixmap swatch(12, 12);
                swatch.fill(theme::teamColour(box_->count() - 1));
                box_->addItem(swatch, teamText(team), qt(team));
            }
            box_->setVisible(!teams_.empty());
        }
        box_->setCurrentIndex(std::max(0, box_->findData(qt(session_.team()))));
    }

    Session& session_;
    QComboBox* box_ = new QComboBox;
    std::vector<std::string> teams_;
};

} // namespace

void addTeamFilter(Workbench& bench) {
    bench.addToolbarWidget(810, Modes::Simulate, new TeamFilter(bench.session()));
}

} // namespace reeve::editor
