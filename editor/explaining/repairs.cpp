#include "editor/explaining/repairs.h"

#include "core/edit/json_patch.h"
#include "core/files/platform.h"
#include "editor/authoring/given_orders.h"
#include "editor/document/document.h"
#include "editor/explaining/repair_preview.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QFileInfo>
#include <QMainWindow>
#include <QMessageBox>
#include <QPushButton>

namespace reeve::editor {

Repairs::Repairs(Workbench& bench) : QObject(&bench), bench_(bench), preview_(new RepairPreview(bench)) {
    pool_.setMaxThreadCount(1);
    connect(bench.find<Document>(), &Document::changed, this, &Repairs::close);
    connect(bench.find<GivenOrders>(), &GivenOrders::changed, this, &Repairs::close);
    connect(&bench, &Workbench::modeChanged, this, [this] { point(nullptr); });
}

Repairs::~Repairs() {
    if (progress_)
        progress_->cancel();
    pool_.waitForDone();
}

void Repairs::search(const Topic& topic) {
    close();
    const Document& document = *bench_.find<Document>();
    if (!document.isOpen())
        return;
    Content(document.content()).editWithRows([&](const Value& whole) { root_ = whole; });
    const bool isOfExpectations = !topic.problem && topic.agent.empty();
    RepairRequest request{.root = root_,
                          .path = utf8Path(document.path().toStdString()),
                          .given = bench_.find<GivenOrders>()->all(),
                          .reach = isOfExpectations ? 0
                                                    : std::max(bench_.session().tick(),
                                                               topic.problem ? topic.problem->seenAt.value_or(0) : 0),
                          .problem = topic.problem,
                          .agent = topic.agent};
    topic_ = topic;
    stage_ = Stage::Searching;
    progress_ = std::make_shared<Progress>();
    pool_.start([this, request = std::move(request), progress = progress_]() mutable {
        const auto tell = [&](const RepairReport& report, Stage stage) {
            QMetaObject::invokeMethod(
                this,
                [this, progress, report, stage] {
                    if (!progress->cancelled())
                        receive(report, stage);
                },
                Qt::QueuedConnection);
        };
        request.onNews = [&](const RepairReport& report) { tell(report, Stage::Searching); };
        const Result<RepairReport> report = findRepairs(request, *progress);
        tell(report.value_or(RepairReport()), report ? Stage::Finished : Stage::Failed);
    });
    emit changed();
}

void Repairs::receive(const RepairReport& report, Stage stage) {
    const bool isSame = stage == stage_ && report.goal == report_.goal &&
                        std::ranges::equal(report.repairs, report_.repairs, {}, &Repair::whole, &Repair::whole);
    report_ = report;
    stage_ = stage;
    if (isSame)
        emit progressed();
    else
        emit changed();
}

void Repairs::cancel() {
    if (stage_ != Stage::Searching)
        return;
    progress_->cancel();
    stage_ = Stage::Cancelled;
    emit changed();
}

void Repairs::close() {
    if (!topic_)
        return;
    progress_->cancel();
    point(nullptr);
    topic_.reset();
    report_ = {};
    stage_ = Stage::Finished;
    emit changed();
}

void Repairs::point(const Repair* repair) {
    preview_->show(root_, topic_ ? repair : nullptr);
}

bool Repairs::mayOverrideInclude(const Repair& repair) const {
    QStringList files;
    for (const std::string& file : bench_.find<Document>()->includedFiles())
        files << QFileInfo(qt(file)).fileName();
    QMessageBox box(QMessageBox::Question, tr("This rule is in an included file"),
                    tr("%1\n\nThis rule comes from %2. The repair overrides it in this scenario and leaves the file as "
                       "it is, so other scenarios that include it keep the old rule.")
                        .arg(qt(sentence(repair.change, report_.voice())), files.join(tr(" or "))),
                    QMessageBox::Cancel, &bench_.window());
    box.setTextFormat(Qt::PlainText);
    QPushButton* yes = box.addButton(tr("&Override it here"), QMessageBox::AcceptRole);
    box.setDefaultButton(yes);
    box.exec();
    return box.clickedButton() == yes;
}

void Repairs::apply(const Repair& repair) {
    point(nullptr);
    // The file may be read again while the question is open, which closes the search.
    const std::shared_ptr<Progress> search = progress_;
    if (!topic_ || (repair.overridesInclude && !mayOverrideInclude(repair)) || !topic_ || search != progress_)
        return;
    const QString change = qt(sentence(repair.change, report_.voice()));
    Content content = bench_.find<Document>()->content();
    content.editWithRows([&](Value& root) { applyPatch(root, repair.patch); });
    emit bench_.find<PanelMenus>()->baselineAsked();
    bench_.find<GivenOrders>()->edit(tr("Apply a repair"), content);
    bench_.notify(tr("%1 The old run is the baseline, under What if. Undo takes the repair back.").arg(change));
}

void addRepairs(Workbench& bench) {
    new Repairs(bench);
}

} // namespace reeve::editor
