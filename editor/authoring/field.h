#pragma once

#include "editor/authoring/param_form.h"

class QToolButton;

namespace reeve::editor {

/// The editor of one value in a `ParamForm`.
class Field : public QWidget {
public:
    ~Field() override;

    /// Null is shown as empty, with `placeholder`.
    virtual void display(const Value& value, const QString& placeholder) = 0;
    /// Whether it needs the form's whole width.
    virtual bool wide() const { return false; }

    /// Null when the user has emptied it.
    std::function<void(const Value&)> entered;
};

/// For the whole parameter, be it a list or a table.
Field* makeField(const Param& param, const NameSource& names);
/// For a kind that fits on one line.
Field* makePlainField(const Param& param, const NameSource& names);

/// A flat button with a glyph.
QToolButton* glyphButton(const QString& glyph, const QString& tip, std::function<void()> clicked);

} // namespace reeve::editor
