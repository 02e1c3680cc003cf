#pragma once

#include <QColor>
#include <QWidget>

#include <functional>

class QLabel;

// The rows from which the Why panel and the lists of repairs are built.

namespace reeve::editor {

/// Plain text that wraps. `name` is its object name.
QLabel* paragraph(const QString& text, const QString& name, const QColor& colour = {});
/// The same for HTML with links, which `anchor` makes.
QLabel* link(const QString& html, const QString& name, const std::function<void()>& clicked = {});
QString anchor(const QString& text, const QString& target = "#");

/// Takes every row out. They are deleted later, as a row's own click may be what got us here.
void clearRows(QLayout& rows);

/// A fix or a repair with its Apply button. It tells when the pointer or the keyboard is on it.
class FixCard : public QWidget {
public:
    /// The first of `lines` says what it changes. With no `apply` it has no button.
    FixCard(const std::vector<QLabel*>& lines, const QString& buttonName, const QString& tip,
            std::function<void(bool)> pointed, const std::function<void()>& apply);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<void(bool)> pointed_;
    bool lit_ = false;
};

} // namespace reeve::editor
