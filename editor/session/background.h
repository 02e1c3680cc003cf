#pragma once

#include "core/base/progress.h"

#include <QObject>
#include <QThreadPool>

#include <memory>

namespace reeve::editor {

/// One piece of work at a time on another thread, for what needs no run. Starting the next cancels the last.
class Background : public QObject {
public:
    Background() { pool_.setMaxThreadCount(1); }
    ~Background() override {
        cancel();
        pool_.waitForDone();
    }

    /// `work(Progress&)` must capture only values. `done(result)` is called on this thread, unless it was cancelled.
    template <class Work, class Done>
    void start(Work work, Done done) {
        cancel();
        progress_ = std::make_shared<Progress>();
        pool_.start([this, work = std::move(work), done = std::move(done), progress = progress_] {
            const auto result = std::make_shared<decltype(work(*progress))>(work(*progress));
            QMetaObject::invokeMethod(
                this,
                [this, progress, result, done] {
                    if (progress->cancelled())
                        return;
                    progress_.reset();
                    done(std::move(*result));
                },
                Qt::QueuedConnection);
        });
    }

    void cancel() {
        if (progress_)
            std::exchange(progress_, nullptr)->cancel();
        pool_.clear();
    }
    /// Null when nothing is under way.
    const Progress* progress() const { return progress_.get(); }

private:
    QThreadPool pool_;
    std::shared_ptr<Progress> progress_;
};

} // namespace reeve::editor
