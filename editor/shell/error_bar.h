#pragma once

#include "core/base/diagnostics.h"

#include <QFrame>

class QLabel;
class QPlainTextEdit;

namespace reeve::editor {

/// Lists what is wrong with a file, above the map and out of the way of the keys.
class ErrorBar : public QFrame {
public:
    explicit ErrorBar(QWidget* parent = nullptr);

    void showErrors(const QString& title, const Diagnostics& errors);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* title_;
    QPlainTextEdit* list_;
};

} // namespace reeve::editor
