#include "editor/authoring/chooser.h"

#include "editor/document/place_words.h"
#include "editor/widgets/words.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>

namespace reeve::editor {
namespace {

using K = ParamKind;

class Chooser : public QFrame {
public:
    Chooser(QWidget* anchor, const QString& prompt, const std::vector<std::string>& names, bool mayBeNew,
            std::function<void(const std::string&)> chosen)
        : QFrame(anchor, Qt::Popup), mayBeNew_(mayBeNew), chosen_(std::move(chosen)) {
        setObjectName("chooser");
        setAttribute(Qt::WA_DeleteOnClose);
        setFrameShape(QFrame::StyledPanel);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(4, 4, 4, 4);
        layout->setSpacing(4);
        layout->addWidget(filter_);
        layout->addWidget(list_);
        filter_->setPlaceholderText(names.empty() && !mayBeNew ? tr("There is none left to choose") : prompt);
        filter_->installEventFilter(this);
        list_->setFocusPolicy(Qt::NoFocus);
        for (const std::string& name : names)
            list_->addItem(qt(name));
        list_->setVisible(!names.empty());
        list_->setFixedHeight(std::min(list_->count(), 12) * list_->sizeHintForRow(0) + 4);
        connect(filter_, &QLineEdit::textEdited, this, &Chooser::narrow);
        connect(filter_, &QLineEdit::returnPressed, this, [this] {
            choose(list_->currentItem() ? list_->currentItem()->text()
                   : mayBeNew_          ? filter_->text().trimmed()
                                        : QString());
        });
        connect(list_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) { choose(item->text()); });
        setFixedWidth(230);
        adjustSize();
        const QRect room = anchor->screen()->availableGeometry();
        const QPoint below = anchor->mapToGlobal(anchor->rect().bottomLeft());
        move(std::min(below.x(), room.right() - width()), std::min(below.y(), room.bottom() - height()));
        show();
        filter_->setFocus();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        return (key == Qt::Key_Up || key == Qt::Key_Down) && QApplication::sendEvent(list_, event);
    }

private:
    void narrow(const QString& text) {
        QListWidgetItem* best = nullptr;
        for (int row = list_->count(); row-- > 0;) {
            QListWidgetItem* item = list_->item(row);
            item->setHidden(!item->text().contains(text.trimmed(), Qt::CaseInsensitive));
            const bool isExact = item->text() == text.trimmed();
            if (isExact || (!item->isHidden() && !mayBeNew_ && !(best && best->text() == text.trimmed())))
                best = item;
        }
        list_->setCurrentItem(best);
    }

    void choose(const QString& name) {
        if (name.isEmpty())
            return;
        const std::string answer = name.toStdString();
        close();
        chosen_(answer);
    }

    bool mayBeNew_;
    std::function<void(const std::string&)> chosen_;
    QLineEdit* filter_ = new QLineEdit;
    QListWidget* list_ = new QListWidget;
};

/// The keys of a record to ask for: the names that it requires, or else the first thing without which it does nothing.
std::vector<const Param*> keysToChoose(const Params& fields) {
    std::vector<const Param*> keys;
    for (const Param& key : fields)
        if ((key.isRequired && isChosen(key)) || key.name == "outputs" || key.name == "queue")
            keys.push_back(&key);
    return keys;
}

void chooseKeys(QWidget* anchor, const Params& fields, std::vector<const Param*> keys, const NameSource& names,
                const Value& record, const std::function<void(const Value&)>& made) {
    if (keys.empty())
        return made(record);
    const Param& key = *keys.front();
    keys.erase(keys.begin());
    const bool isTable = key.shape == Param::Shape::Table;
    chooseItem(anchor, Param(key.name, isTable ? key.key : key.kind, {}), names, {},
               [=, &fields, &key](const Value& name) {
                   const Value value = isTable ? Value::object({{name.text(), startingItem(key, names)}}) : name;
                   chooseKeys(anchor, fields, keys, names, withKey(record, fields, key.name, value), made);
               });
}

} // namespace

void chooseName(QWidget* anchor, const QString& prompt, const std::vector<std::string>& names, bool mayBeNew,
                std::function<void(const std::string&)> chosen) {
    new Chooser(anchor, prompt, names, mayBeNew, std::move(chosen));
}

void chooseItem(QWidget* anchor, const Param& param, const NameSource& names, const std::set<std::string>& taken,
                const std::function<void(const Value&)>& made) {
    if (param.fields && param.kind != K::Edge && param.kind != K::Records)
        return chooseKeys(anchor, *param.fields, keysToChoose(*param.fields), names, startingItem(param, names), made);
    const bool isNew = param.kind == K::NewName || param.kind == K::NewSlot || param.kind == K::Text;
    if (!isChosen(param) && !isNew)
        return made(startingItem(param, names));
    // A tag is of use where something already looks for it, so those are offered.
    std::vector<std::string> offered = param.name == "tags" ? names(K::NewName)
                                       : isNew              ? std::vector<std::string>()
                                                            : names(param.kind);
    std::erase_if(offered, [&](const std::string& name) { return taken.contains(name); });
    chooseName(anchor, QString(isNew ? "%1: type a name" : "%1: choose, or type").arg(labelOfKey(param.name)), offered,
               isNew || param.kind == K::Activity || param.kind == K::Entity,
               [made](const std::string& name) { made(name); });
}

} // namespace reeve::editor
