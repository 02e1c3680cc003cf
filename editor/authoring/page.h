#pragma once

#include "editor/authoring/param_form.h"
#include "editor/document/checker.h"
#include "editor/document/document.h"
#include "editor/tools/commands.h"

class QBoxLayout;
class QLabel;
class QToolButton;

namespace reeve::editor {

class MapEditor;
class Workbench;

/// What every page works with.
struct Desk {
    Workbench& bench;
    Document& document;
    Checker& checker;
    MapEditor& map;
    /// Brings to the front whichever page edits that part of the file.
    std::function<void(const JsonPath&)> reveal;
};

/// One tab of Edit mode: what the middle of the window and the docks on either side hold while it is in front.
class Page : public QObject {
public:
    struct Pane {
        QString title;
        QWidget* widget = nullptr;
    };

    explicit Page(const Desk& desk) : desk_(desk) {}

    /// It is in front, and the document or its mistakes have changed.
    virtual void refresh() = 0;
    virtual Commands commands() = 0;
    /// Selects that part of the file, if it is this page's.
    virtual bool reveal(const JsonPath& path) = 0;
    /// Puts the keyboard on that very field, once the page shows what `reveal` selected.
    virtual void focus(const JsonPath& /*path*/) {}

    /// With no widget, the map's.
    Pane left;
    /// The dock that comes to the front with the page.
    QString leftDock = "library";
    /// With no widget, the map.
    Pane centre;
    Pane right;

protected:
    const Desk& desk() const { return desk_; }
    Document& document() const { return desk_.document; }
    NameSource names() const;
    /// For an edit from a form that is live: the keystrokes of one number are one step of undo.
    Document::Gesture typingGesture();

private:
    const Desk& desk_;
    const QWidget* typingIn_ = nullptr;
    Document::Gesture typing_ = Document::Gesture::None;
};

std::unique_ptr<Page> makeMapPage(const Desk& desk);
std::unique_ptr<Page> makeSchedulePage(const Desk& desk);
std::unique_ptr<Page> makeJobsPage(const Desk& desk);
std::unique_ptr<Page> makeWorkPage(const Desk& desk);
std::unique_ptr<Page> makeOrdersPage(const Desk& desk);
std::unique_ptr<Page> makeStatePage(const Desk& desk);
std::unique_ptr<Page> makeNeedPage(const Desk& desk);
std::unique_ptr<Page> makeTypePage(const Desk& desk);
std::unique_ptr<Page> makeGoodPage(const Desk& desk);
std::unique_ptr<Page> makeGoalsPage(const Desk& desk);
std::unique_ptr<Page> makeFlowPage(const Desk& desk);

// Parts that pages are made of.

/// The widgets one under another. The one at `stretched` takes the spare room, which otherwise stays empty below.
QWidget* column(std::initializer_list<QWidget*> widgets, int stretched = -1, int margin = 8);
QWidget* row(std::initializer_list<QWidget*> widgets);
QWidget* scrolled(QWidget* content);
QLabel* heading(const QString& text = {});
/// Wrapped, plain and in the muted colour.
QLabel* hint(const QString& text = {});
QToolButton* textButton(const QString& glyph, const QString& text, std::function<void()> clicked);

/// The picture of a type or good.
QIcon iconOf(const Rules& rules, ParamKind kind, const std::string& name);

} // namespace reeve::editor
