#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <QObject>
#include <QString>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

class QWidget;

namespace reeve {
class RunSource;
}

namespace reeve::editor {

/// The run on screen: its source on a worker thread, the time cursor, and the selection.
///
/// Work is given as a function that runs on the worker, so it captures values and never a widget. Its result comes back
/// on the GUI thread, unless the receiver is gone or a newer request has the same receiver and tag; the older one is
/// then cancelled.
class Session : public QObject {
    Q_OBJECT

public:
    using Factory = std::function<Result<std::unique_ptr<RunSource>>(Progress&)>;
    /// Where a new source is shown. `Same` is only ever reported: the reload changed nothing that the run depends on,
    /// so the source has stayed, with all that it had run.
    enum class Moment { Start, Keep, Same };

    explicit Session(QObject* parent = nullptr);
    ~Session() override;

    /// Makes a source on the worker. If that fails the old run stays, and `openFailed` is sent.
    void open(Factory make, Moment moment = Moment::Start);
    bool isOpen() const;
    /// Both are empty until a run is open.
    const RunInfo& info() const;
    const Frame& frame() const;
    std::shared_ptr<const Frame> sharedFrame() const;

    Tick tick() const { return frame().tick; }
    /// The tick with the part of the next that has passed on screen, for gliding.
    double smoothTick() const;
    /// Pauses, and goes there past any breakpoint.
    void seek(Tick to);
    /// From where the cursor is heading, so that quick presses add up.
    void step(int ticks);
    bool running() const;
    void setRunning(bool running);
    /// A multiple of normal speed. 0 is flat out.
    double speed() const;
    void setSpeed(double speed);

    /// The id of the selected agent or object.
    const std::string& selection() const;
    void select(const std::string& id);
    const AgentDetail* selectedAgent() const { return frame().agent(selection()); }
    const ObjectView* selectedObject() const { return frame().object(selection()); }
    /// Frames hold `id` in full for as long as `owner` lives. An empty id ends that.
    void inspect(QObject* owner, const std::string& id);
    void setViewport(const Viewport& view);

    /// The team that lists, lanes, reports and comparisons are narrowed to. Empty for all.
    const std::string& team() const;
    /// `runChanged` follows.
    void setTeam(const std::string& name);

    /// Gives orders at the cursor. A refusal goes to `refused`.
    void give(const std::vector<Value>& orders);

    /// Only reads: `work(RunSource&, Progress&)`, then `done(result)`. Does nothing while no run is open.
    template <class Work, class Done>
    void ask(QObject* receiver, const QString& tag, Work work, Done done) {
        post({receiver, tag}, Effect::Reads, wrap(std::move(work), std::move(done)));
    }

    /// The same for work that moves the cursor. It pauses the run, and `done` sees the new frame.
    template <class Work, class Done>
    void move(QObject* receiver, const QString& tag, Work work, Done done) {
        post({receiver, tag}, Effect::Moves, wrap(std::move(work), std::move(done)));
    }

    /// The same for work that changes the run. It is never replaced, and `runChanged` follows.
    template <class Work, class Done>
    void change(QObject* receiver, Work work, Done done) {
        post({receiver, {}}, Effect::Changes, wrap(std::move(work), std::move(done)));
    }

    /// For long work: `prepare(RunSource&)` returns a `Deferred`, which runs on another thread while the run goes on.
    /// An empty one gives a default result.
    template <class Prepare, class Done>
    void askAside(QObject* receiver, const QString& tag, const Prepare& prepare, const Done& done) {
        postAside({receiver, tag}, [prepare, done](RunSource& source) -> Aside {
            return [deferred = prepare(source), done](Progress& progress) -> Reply {
                using T = decltype(deferred(progress));
                auto result = std::make_shared<T>(deferred ? deferred(progress) : T{});
                return [result, done] { done(std::move(*result)); };
            };
        });
    }

    void cancel(QObject* receiver, const QString& tag);
    bool pending(const QObject* receiver) const;

    /// Keeps a panel current: calls `refresh` after the cursor, the run or the selection has changed, but only while
    /// the panel is visible. While running it is called at most every `milliseconds`, less often if the panel's
    /// requests are costly, and never while one is pending.
    void watch(QWidget* panel, int milliseconds, std::function<void()> refresh);

    /// Whether nothing runs, is pending or is due: what is on screen is final.
    bool settled() const;
    /// How far an opening, move or change that keeps the worker busy has got: 0 to 1, or negative if it does not say.
    std::optional<double> busy() const;
    void cancelBusy();

signals:
    /// There is a new source, and its first frame.
    void opened(reeve::editor::Session::Moment moment);
    void openFailed(const reeve::Diagnostics& errors);
    void frameChanged();
    /// The past or future is different (a new source, an order, a file that grew), and perhaps `info`.
    void runChanged();
    void runningChanged();
    void selectionChanged();
    void halted(const QString& text);
    void gave(const std::vector<reeve::Value>& orders, reeve::Tick at);
    void refused(const QString& text);

private:
    enum class Effect { Reads, Moves, Changes };
    struct Key {
        QObject* receiver;
        QString tag;
    };
    using Reply = std::function<void()>;
    using Job = std::function<Reply(RunSource&, Progress&)>;
    using Aside = std::function<Reply(Progress&)>;

    template <class Work, class Done>
    static Job wrap(Work work, Done done) {
        return [work = std::move(work), done = std::move(done)](RunSource& source, Progress& progress) -> Reply {
            using T = decltype(work(source, progress));
            if constexpr (std::is_void_v<T>) {
                work(source, progress);
                return done;
            } else {
                auto result = std::make_shared<T>(work(source, progress));
                return [result, done] { done(std::move(*result)); };
            }
        };
    }

    void post(const Key& key, Effect effect, Job job);
    void postAside(const Key& key, std::function<Aside(RunSource&)> prepare);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve::editor
