#pragma once

#include <QMainWindow>

#include <memory>

namespace reeve::editor {

class Workbench;

/// The window with every feature in it, and no file open.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workbench& bench() const { return *bench_; }

    /// Handles events until all that is on screen is final. Returns false if that takes too long.
    bool settle(int milliseconds = 60'000);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    std::unique_ptr<Workbench> bench_;
};

} // namespace reeve::editor
