#pragma once

#include "core/base/json.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "editor/authoring/pages.h"
#include "editor/authoring/scenario_file.h"
#include "editor/canvas/map_view.h"
#include "editor/shell/workbench.h"
#include "editor/tools/map_editor.h"
#include "editor/window/main_window.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QTemporaryDir>
#include <QTest>

#include <stdexcept>

namespace reeve::test {

/// JSON written with single quotes.
inline std::string jsonText(QString text) {
    return text.replace('\'', '"').toStdString();
}

/// Someone at the window, with a mouse and a keyboard.
struct Author {
    QTemporaryDir folder;
    editor::MainWindow window;
    editor::Workbench& bench = window.bench();
    editor::Document& document = *bench.find<editor::Document>();
    editor::ScenarioFile& file = *bench.find<editor::ScenarioFile>();
    editor::Checker& checker = *bench.find<editor::Checker>();
    editor::MapEditor& map = *bench.find<editor::MapEditor>();
    QString path = folder.filePath("colony.reeve.json");

    Author() {
        window.show();
        activate();
    }

    void activate() {
        window.activateWindow();
        static_cast<void>(QTest::qWaitForWindowActive(&window));
    }

    void write(const std::string& bytes) const { QVERIFY(writeAtomically(path.toStdString(), bytes)); }
    std::string onDisk() const { return readBytes(path.toStdString()).value(); }

    void edit(const std::string& bytes) {
        write(bytes);
        bench.setMode(editor::Mode::Edit);
        bench.open(path);
        page("Map");
    }

    void page(const QString& title) {
        bench.find<editor::Pages>()->open(title);
        QApplication::processEvents();
    }

    /// The loader's messages, once it has seen the last change.
    QString mistakes() const {
        QString all = QTest::qWaitFor([this] { return checker.current(); }, 20000) ? "" : "never checked";
        for (const editor::Mistake& mistake : checker.mistakes())
            all += QString::fromStdString(mistake.diagnostic.message) + '\n';
        return all;
    }

    QString json(const JsonPath& at) const { return QString::fromStdString(toJson(valueAt(document.root(), at))); }

    /// A visible widget by its name, or a button by its text.
    template <class T = QWidget>
    T* find(const QString& name, QWidget* within = nullptr) {
        QApplication::processEvents();
        for (QWidget* widget : (within ? within : &window)->findChildren<QWidget*>()) {
            const auto* button = qobject_cast<QAbstractButton*>(widget);
            if (widget->isVisible() && (widget->objectName() == name || (button && button->text().remove('&') == name)))
                return dynamic_cast<T*>(widget);
        }
        throw std::runtime_error("nothing on screen is called " + name.toStdString());
    }

    void click(const QString& name, QWidget* within = nullptr) {
        QTest::mouseClick(find(name, within), Qt::LeftButton);
    }
    void press(const QString& keys) {
        QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &window, QKeySequence(keys));
    }

    static void type(QWidget* field, const QString& text) {
        auto* line = qobject_cast<QLineEdit*>(field) ? static_cast<QLineEdit*>(field) : field->findChild<QLineEdit*>();
        QWidget* target = line->focusProxy() ? line->focusProxy() : line;
        target->setFocus();
        line->selectAll();
        QTest::keyClicks(target, text);
        QTest::keyClick(target, Qt::Key_Return);
    }

    /// In a form: types into the editor of a key, or chooses from its list.
    void fill(const QString& form, const QString& key, const QString& text) {
        QWidget* field = find(key, find(form));
        auto* box = field->findChild<QComboBox*>();
        if (!box || box->isEditable())
            return type(field, text);
        box->setFocus();
        for (int tries = 0; tries < box->count() && box->currentText() != text; ++tries)
            QTest::keyClick(box, box->findText(text) > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
    }

    void choose(const QString& list, const QString& item) {
        auto* view = find<QListWidget>(list);
        QListWidgetItem* found = view->findItems(item, Qt::MatchExactly).at(0);
        view->scrollToItem(found);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualItemRect(found).center());
    }

    /// Presses the Add of a form's field, and types a name into each chooser that opens.
    void add(QWidget* field, const QStringList& names) {
        click("add", field);
        for (const QString& name : names)
            type(QApplication::activePopupWidget(), name);
        activate();
    }

    /// Does something that opens a dialog, and deals with that.
    void answering(const std::function<void()>& action, const std::function<void(QDialog&)>& answer) {
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
                answer(*dialog);
        });
        poll.start(1);
        action();
        activate();
    }

    void naming(const std::function<void()>& action, const QString& name) {
        answering(action, [&](QDialog& dialog) { type(&dialog, name); });
    }

    static void moveTo(QWidget* widget, QPoint at) {
        QMouseEvent event(QEvent::MouseMove, at, widget->mapToGlobal(at), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(widget, &event);
    }

    static void drag(QWidget* widget, QPoint from, QPoint to, Qt::KeyboardModifiers held = {}) {
        widget->setFocus();
        QTest::mousePress(widget, Qt::LeftButton, held, from);
        moveTo(widget, (from + to) / 2);
        moveTo(widget, to);
        QTest::mouseRelease(widget, Qt::LeftButton, held, to);
    }

    QPoint pixel(Pos tile) const { return bench.map().toPixel(editor::MapView::centreOf(tile)).toPoint(); }
    void drag(Pos from, Pos to, Qt::KeyboardModifiers held = {}) const {
        drag(&bench.map(), pixel(from), pixel(to), held);
    }
    void click(Pos tile, Qt::KeyboardModifiers held = {}) const { drag(tile, tile, held); }

    void place(const QString& swatch, Pos tile) {
        click("swatch " + swatch);
        click(tile);
    }
};

} // namespace reeve::test
