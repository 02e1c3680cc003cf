#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QLineEdit;
class QListWidget;

namespace reeve {
struct Rules;
}

namespace reeve::editor {

/// A searchable list of what a node can do: the registry's actions, then the states, each with its own description.
class ActionPalette : public QWidget {
public:
    ActionPalette();

    /// A state cannot contain itself, so `except` is left out.
    void refresh(const Rules& rules, const std::string& except);
    std::string current() const;

    /// By a double click or Enter.
    std::function<void(const std::string&)> chosen;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void filter();

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* help_;
    QList<std::pair<QString, QString>> entries_;
};

/// An action's description, or a state's note.
QString helpFor(const Rules& rules, const std::string& doing);

} // namespace reeve::editor
