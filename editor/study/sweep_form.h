#pragma once

#include "core/study/suggestions.h"
#include "core/study/variation.h"

#include <QWidget>

#include <functional>

class QLineEdit;
class QSpinBox;
class QVBoxLayout;

namespace reeve::editor {

/// What to vary, over how many seeds, and for how long.
class SweepForm : public QWidget {
public:
    explicit SweepForm(std::function<void()> changed);

    /// With `anew`, what was typed for another scenario is dropped.
    void suggest(std::vector<SuggestedAxis> suggestions, const std::string& until, bool anew);

    /// The seeds are the last.
    tl::expected<std::vector<SweepAxis>, std::string> axes() const;
    std::string until() const;
    /// The options that make `reeve sweep` do the same.
    QString options() const;

private:
    void addRow();
    QStringList typedAxes() const;

    std::function<void()> changed_;
    std::vector<SuggestedAxis> suggestions_;
    QList<QWidget*> rows_;
    QVBoxLayout* rowLayout_;
    QSpinBox* seeds_;
    QLineEdit* until_;
};

} // namespace reeve::editor
