#include "editor/widgets/prompts.h"

#include "editor/widgets/words.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace reeve::editor {

QString bulleted(const QString& heading, const std::vector<std::string>& items) {
    constexpr std::size_t mostShown = 10;
    QString text = items.empty() ? QString() : "\n\n" + heading;
    for (std::size_t at = 0; at < std::min(items.size(), mostShown); ++at)
        text += "\n  • " + qt(items[at]);
    if (items.size() > mostShown)
        text += QString("\n  • and %1 more").arg(items.size() - mostShown);
    return text;
}

QString askSavePath(QWidget* parent, const QString& title, const QString& suggested, const QString& filter) {
    const QString extension = '.' + QFileInfo(suggested).suffix();
    const QString ending = suggested.endsWith(".reeve.json") ? ".reeve.json" : extension;
    QFileDialog dialog(parent, title, {}, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(suggested);
    while (dialog.exec() == QDialog::Accepted) {
        QString path = dialog.selectedFiles().value(0);
        if (path.endsWith(extension, Qt::CaseInsensitive) || QFileInfo::exists(path))
            return path;
        // The dialog takes the end of "bug 1.2" for an extension, and adds none.
        path += path.endsWith(ending.chopped(extension.size())) ? extension : ending;
        if (!QFileInfo::exists(path))
            return path;
        // Choosing it by its whole name asks whether to replace it.
        dialog.selectFile(path);
    }
    return {};
}

std::optional<std::string> askName(QWidget* parent, const QString& title, const std::string& proposed, bool asWord,
                                   const std::function<std::string(const std::string&)>& mistakeOf) {
    QDialog dialog(parent);
    dialog.setWindowTitle(title);
    dialog.setMinimumWidth(360);
    auto* line = new QLineEdit(qt(proposed));
    auto* hint = new QLabel;
    hint->setTextFormat(Qt::PlainText);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    for (QWidget* widget : std::initializer_list<QWidget*>{new QLabel("Name"), line, hint, buttons})
        layout->addWidget(widget);
    const auto name = [&] {
        return (asWord ? line->text().simplified().replace(' ', '_') : line->text().trimmed()).toStdString();
    };
    const auto check = [&] {
        const std::string mistake = mistakeOf(name());
        hint->setText(name() == proposed ? QString() : qt(mistake));
        buttons->button(QDialogButtonBox::Ok)->setEnabled(mistake.empty());
    };
    QObject::connect(line, &QLineEdit::textChanged, check);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    check();
    line->selectAll();
    line->setFocus();
    return dialog.exec() == QDialog::Accepted ? std::optional(name()) : std::nullopt;
}

bool confirmRemoval(QWidget* parent, const QString& what, const std::vector<std::string>& users,
                    const std::vector<std::string>& left) {
    if (users.empty() && left.empty())
        return true;
    QMessageBox box(QMessageBox::Question, "Delete",
                    what + " is in use." + bulleted("Deleting it also deletes or changes:", users) +
                        bulleted("These will be listed as mistakes, for you to mend:", left),
                    QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    QPushButton* remove = box.addButton("&Delete", QMessageBox::AcceptRole);
    box.setDefaultButton(remove);
    box.exec();
    return box.clickedButton() == remove;
}

} // namespace reeve::editor
