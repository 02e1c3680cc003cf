#include "editor/window/main_window.h"

#include "editor/canvas/art.h"
#include "editor/canvas/map_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/window/features.h"

#include <QApplication>
#include <QCloseEvent>
#include <QElapsedTimer>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QThread>
#include <QTimer>

namespace reeve::editor {
namespace {

QString droppedFile(const QDropEvent& event) {
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.isEmpty() ? QString() : urls.front().toLocalFile();
}

} // namespace

MainWindow::MainWindow() {
    QCoreApplication::setOrganizationName("Reeve");
    QCoreApplication::setApplicationName("reeve-editor");
    const QSettings settings;
    theme::apply(settings.value("dark", theme::isDark()).toBool());
    setWindowTitle("Reeve[*]");
    setWindowIcon(art::icon("reeve"));
    setAcceptDrops(true);

    const bool onScreen = QGuiApplication::platformName() != "offscreen";
    if (!onScreen || !restoreGeometry(settings.value("geometry").toByteArray()))
        resize(onScreen ? screen()->availableSize().boundedTo({1920, 1200}) - QSize(2, 28) : QSize(1366, 768));

    bench_ = std::make_unique<Workbench>(*this);
    addFeatures(*bench_);
    bench_->restoreLayout();
    bench_->map().setFocus();
}

MainWindow::~MainWindow() = default;

bool MainWindow::settle(int milliseconds) {
    QElapsedTimer timer;
    timer.start();
    const bool shown = isVisible();
    // An answer may cause a repaint, and that a request, so quiet must last for a few rounds.
    for (int quiet = 0; quiet < 3 && shown == isVisible() && !timer.hasExpired(milliseconds);) {
        QCoreApplication::processEvents();
        quiet = bench_->session().settled() ? quiet + 1 : 0;
        if (quiet == 0)
            QThread::usleep(500);
    }
    return bench_->session().settled();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(bench_->mayClose());
    if (!event->isAccepted())
        return;
    bench_->saveLayout();
    QSettings().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    // Opening may ask a question, which must not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event)] { bench_->open(path); });
}

} // namespace reeve::editor
