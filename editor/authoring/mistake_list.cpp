#include "core/base/text.h"
#include "editor/authoring/pages.h"
#include "editor/document/place_words.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QRegularExpression>
#include <QToolButton>

namespace reeve::editor {
namespace {

struct Remedy {
    QString text;
    std::function<void(Content&)> apply;
};

std::vector<Remedy> remediesFor(const Mistake& mistake, const Document& document) {
    const JsonPath path = mistake.path;
    std::vector<Remedy> remedies;
    if (startsWith(path, {"map", "rows"}) || (document.tiles().width() == 0 && path.size() < 2)) {
        std::string known;
        for (const std::string& glyph : document.names(ParamKind::Glyph))
            known += glyph;
        return {{"Put floor in the gaps", [known](Content& content) { content.mendRows(known); }}};
    }
    if (path.empty() || path == JsonPath{"reeve"})
        return document.root()["reeve"] == Value(1) ? remedies
                                                    : std::vector<Remedy>{{"Call it version 1", [](Content& content) {
                                                                               setAt(content.root, {"reeve"}, 1);
                                                                           }}};

    const QString wrong = qt(mistake.diagnostic.subject);
    const QString right = qt(mistake.diagnostic.suggestion);
    const QString written = qt(valueAt(document.root(), path).text());
    if (!right.isEmpty() && !wrong.isEmpty() && (mistake.inKey || written.contains(wrong))) {
        // The name may be one word of a guard.
        const QRegularExpression word("(?<!\\w)" + QRegularExpression::escape(wrong) + "(?!\\w)");
        const std::string mended = (mistake.inKey ? right : QString(written).replace(word, right)).toStdString();
        remedies.push_back({"Use “" + right + "”", [path, mended, inKey = mistake.inKey](Content& content) {
                                inKey ? void(renameAt(content.root, path, mended)) : setAt(content.root, path, mended);
                            }});
    }
    // An object, agent or order cannot do without the keys that make it one.
    const std::set<std::string> vital{"id", "type", "at", "do", "agent", "to"};
    const bool placed = path.size() > 3 && path[0].key == "orders" && path[2].key == "object";
    const bool whole = path.size() >= 2 && path[1].isIndex() &&
                       (path.size() == 2 || (!mistake.inKey && vital.contains(path[placed ? 3 : 2].key)));
    const JsonPath gone = whole ? JsonPath{path[0], path[1]} : path;
    const std::string what = whole                   ? placeInWords(document.root(), path)
                             : gone.back().isIndex() ? "the item"
                                                     : "“" + gone.back().key + "”";
    remedies.push_back({"Remove " + qt(what), [gone](Content& content) { removeAt(content.root, gone); }});
    return remedies;
}

class MistakeList : public QWidget {
public:
    explicit MistakeList(const Desk& desk) : desk_(desk) {
        setObjectName("mistakes");
        auto* top = new QHBoxLayout;
        top->addWidget(title_, 1);
        title_->setWordWrap(false);
        for (std::size_t at = 0; at < buttons_.size(); ++at) {
            buttons_[at] = textButton({}, {}, [this, at] { mend(at); });
            top->addWidget(buttons_[at]);
        }
        list_->setFrameShape(QFrame::NoFrame);
        list_->viewport()->setAutoFillBackground(false);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(12, 4, 4, 4);
        layout->setSpacing(2);
        layout->addLayout(top);
        layout->addWidget(list_);
        connect(&desk.checker, &Checker::checked, this, &MistakeList::refresh);
        connect(list_, &QListWidget::currentRowChanged, this, &MistakeList::offerRemedies);
        for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
            connect(list_, signal, this, [this] {
                if (const Mistake* mistake = current())
                    desk_.reveal(JsonPath(mistake->path));
            });
        hide();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme::faded(theme::bad(), 0.1));
        painter.fillRect(0, 0, 4, height(), theme::bad());
    }

private:
    const Mistake* current() const {
        const std::vector<Mistake>& all = desk_.checker.mistakes();
        const int at = list_->currentRow();
        return desk_.checker.current() && at >= 0 && at < std::ssize(all) ? &all[at] : nullptr;
    }

    void refresh() {
        const std::vector<Mistake>& all = desk_.checker.mistakes();
        const int at = std::clamp(list_->currentRow(), 0, std::max(0, static_cast<int>(all.size()) - 1));
        list_->clear();
        for (const auto& [diagnostic, path, inKey] : all) {
            const QString place =
                !path.empty() || diagnostic.line <= 1
                    ? qt(capitalised(placeInWords(desk_.document.root(), path)))
                    : QFileInfo(qt(diagnostic.file)).fileName() + ", line " + QString::number(diagnostic.line);
            list_->addItem(place + ": " + (path.empty() ? qt(diagnostic.message) : messageInForms(diagnostic)));
            list_->item(list_->count() - 1)->setToolTip(plainTip(qt(diagnostic.text())));
        }
        title_->setText(qt(counted(std::ssize(all), "mistake")) + " to mend before it can run");
        list_->setFixedHeight(std::min(list_->count(), 4) * std::max(0, list_->sizeHintForRow(0)) + 2);
        list_->setCurrentRow(at);
        setVisible(!all.empty());
    }

    void offerRemedies() {
        const std::vector<Remedy> remedies =
            current() ? remediesFor(*current(), desk_.document) : std::vector<Remedy>();
        for (std::size_t at = 0; at < buttons_.size(); ++at) {
            buttons_[at]->setVisible(at < remedies.size());
            if (at < remedies.size())
                buttons_[at]->setText(menuText(fontMetrics().elidedText(remedies[at].text, Qt::ElideRight, 190)));
        }
    }

    void mend(std::size_t at) {
        const std::vector<Remedy> remedies =
            current() ? remediesFor(*current(), desk_.document) : std::vector<Remedy>();
        if (at >= remedies.size())
            return;
        Content content = desk_.document.content();
        remedies[at].apply(content);
        desk_.document.commit(remedies[at].text, content);
    }

    const Desk& desk_;
    QLabel* title_ = heading();
    QListWidget* list_ = new QListWidget;
    std::array<QToolButton*, 2> buttons_{};
};

} // namespace

QWidget* makeMistakeList(const Desk& desk) {
    return new MistakeList(desk);
}

} // namespace reeve::editor
