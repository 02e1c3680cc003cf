#include "core/base/text.h"
#include "core/files/file_kind.h"
#include "core/recording/recording_source.h"
#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/words.h"

#include <QAction>
#include <QDir>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QMainWindow>
#include <QStatusBar>
#include <QToolButton>

namespace reeve::editor {
namespace {

/// Actions that take a scenario or its rules.
constexpr std::array unavailable{"mode_edit", "overlay_rooms", "overlay_reach"};

FileFollower::Contents contentsOf(RunSource& source, Progress& /*progress*/) {
    return source.file() ? source.file()->contents() : FileFollower::Contents();
}

/// Opens recordings, says in the status bar what was read, and keeps the cursor at the end while a game writes.
class RecordingFile : public QObject {
public:
    explicit RecordingFile(Workbench& bench) : QObject(&bench), bench_(bench), session_(bench.session()) {
        bench.addOpener(tr("Recordings (*.jsonl *.ndjson)"), [this](const QString& path) { return open(path); });
        follow_ = bench.addAction({"follow_recording",
                                   tr("Stay at the end of the recording"),
                                   Menu::Run,
                                   310,
                                   QKeySequence("Ctrl+End"),
                                   {},
                                   Modes::Simulate},
                                  [this] { catchUp({}); });
        follow_->setCheckable(true);
        follow_->setIconText(tr("Stay at the end"));
        addStatus();
        setActive(false);

        connect(&session_, &Session::opened, this, &RecordingFile::opened);
        connect(&session_, &Session::runChanged, this, &RecordingFile::grew);
        connect(&session_, &Session::frameChanged, this, [this] {
            if (!session_.pending(this) && session_.tick() != followedTo_ && session_.tick() < session_.frame().reached)
                follow_->setChecked(false);
        });
        connect(&bench, &Workbench::fileChanged, this,
                [this] { setActive(!path_.isEmpty() && bench_.file() == path_); });
    }

private:
    void addStatus() {
        auto* row = new QHBoxLayout(status_);
        row->setContentsMargins({});
        followButton_->setDefaultAction(follow_);
        remarks_->setObjectName("recording_remarks");
        remarks_->setIcon(art::glyph("warning"));
        remarks_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        remarks_->setAutoRaise(true);
        span_->setObjectName("recording_span");
        connect(remarks_, &QToolButton::clicked, this,
                [this] { bench_.showErrors(tr("The rest of the recording was read."), contents_.remarks); });
        row->addWidget(remarks_);
        row->addWidget(span_);
        row->addWidget(followButton_);
        bench_.window().statusBar()->addPermanentWidget(status_);
    }

    bool open(const QString& path) {
        const std::filesystem::path file = QFileInfo(path).filesystemFilePath();
        if (isExample(path) || !isRecording(file))
            return false;
        // A game is usually opened for what went wrong last.
        session_.open([file](Progress& progress) {
            return readRecording(file, progress, Following::Yes)
                .map([&](std::shared_ptr<recording::Recording> recording) {
                    std::unique_ptr<RunSource> source =
                        makeRecordingSource(std::move(recording), progress, Following::Yes);
                    source->seek(never, progress);
                    return source;
                });
        });
        return true;
    }

    void opened(Session::Moment moment) {
        if (session_.info().simulated) {
            path_.clear();
            setActive(false);
        } else if (moment == Session::Moment::Start) {
            contents_ = {};
            mapless_ = true;
            // The file first: with the scenario still open, a change of mode would run it.
            takeFile();
            bench_.setMode(Mode::Simulate);
            follow_->setChecked(!session_.info().drivesGame());
            followedTo_ = session_.tick();
        } else if (active_) {
            if (session_.info().fromLink)
                takeFile();
            else
                bench_.notify(tr("The recording was cut short or replaced, and has been read again."));
            contents_.refusal.clear();
            mapless_ = true;
            followedTo_ = session_.tick();
        }
    }

    /// Each link makes a new file, so a game's breakpoints go by its name.
    void takeFile() {
        const RunInfo& info = session_.info();
        path_ = qt(info.path);
        bench_.setFile(path_, info.fromLink ? "game:" + qt(info.name) : QString());
    }

    void setActive(bool active) {
        status_->setVisible(active);
        follow_->setEnabled(active);
        if (!active)
            follow_->setChecked(false);
        if (std::exchange(active_, active) != active)
            for (const char* id : unavailable)
                bench_.action(id)->setEnabled(!active);
    }

    void grew() {
        if (!active_)
            return;
        // Running is what keeps the cursor with a game that can pause.
        const bool follows = session_.info().growing && !session_.info().drivesGame();
        follow_->setEnabled(follows);
        followButton_->setVisible(follows);
        span_->setToolTip(session_.info().game
                              ? tr("All that the game sends is kept in %1").arg(QDir::toNativeSeparators(path_))
                              : tr("A recording cannot be edited or run, so orders and fixes are unavailable."));
        if (std::exchange(mapless_, session_.info().lacks.contains("map")) && !mapless_)
            bench_.map().fit();
        session_.ask(span_, "contents", contentsOf,
                     [this](FileFollower::Contents contents) { show(std::move(contents)); });
        if (!session_.running() && !session_.pending(this))
            catchUp(followedTo_);
    }

    /// With `from`, only if the cursor is still there, and no further than the next breakpoint.
    void catchUp(std::optional<Tick> from) {
        if (!follow_->isChecked())
            return;
        using Outcome = std::pair<bool, std::optional<Halt>>;
        session_.move(
            this, "follow",
            [from](RunSource& source, Progress& progress) -> Outcome {
                if (from && from != source.tick() && source.tick() < contentsOf(source, progress).last)
                    return {false, {}};
                if (!from)
                    source.seek(never, progress);
                std::optional<Halt> halt = source.runTo(never, progress);
                return {!halt, std::move(halt)};
            },
            [this](const Outcome& outcome) {
                const auto& [goesOn, halt] = outcome;
                followedTo_ = session_.tick();
                if (!goesOn)
                    follow_->setChecked(false);
                if (halt && !halt->subject.empty())
                    session_.select(halt->subject);
                if (halt)
                    emit session_.halted(qt(halt->text));
            });
    }

    void show(FileFollower::Contents contents) {
        if (!contents.refusal.empty() && contents_.refusal.empty())
            bench_.showErrors(tr("The recording has changed, and cannot be read as it is now."), contents.refusal);
        contents_ = std::move(contents);
        const Clock& clock = session_.info().clock;
        span_->setText(
            contents_.empty ? tr("Recording: waiting for its first event")
            : clock.kind == Clock::Kind::Ticks
                ? tr("Recording, ticks %1 to %2").arg(contents_.first).arg(contents_.last)
                : tr("Recording, %1 to %2").arg(clockText(clock, contents_.first), clockText(clock, contents_.last)));
        remarks_->setText(contents_.badLines > 0 ? qt(counted(contents_.badLines, "doubtful line"))
                                                 : tr("Ends in half a line"));
        remarks_->setVisible(!contents_.remarks.empty());
    }

    Workbench& bench_;
    Session& session_;
    QAction* follow_ = nullptr;
    QWidget* status_ = new QWidget;
    QLabel* span_ = new QLabel;
    QToolButton* remarks_ = new QToolButton;
    QToolButton* followButton_ = new QToolButton;

    QString path_;
    bool active_ = false;
    bool mapless_ = true;
    Tick followedTo_ = 0;
    FileFollower::Contents contents_;
};

} // namespace

void addRecordings(Workbench& bench) {
    new RecordingFile(bench);
}

} // namespace reeve::editor
