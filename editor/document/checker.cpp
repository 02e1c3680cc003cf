#include "editor/document/checker.h"

#include "core/base/json.h"
#include "core/files/platform.h"
#include "core/load/load.h"
#include "editor/document/document.h"
#include "editor/document/place_words.h"

namespace reeve::editor {
namespace {

constexpr int pauseMilliseconds = 120;

std::vector<Mistake> locate(const Diagnostics& diagnostics, const std::string& text, const std::string& name) {
    std::vector<Mistake> mistakes;
    if (diagnostics.empty())
        return mistakes;
    const Value root = parseJson(text).value_or(Value());
    std::vector<std::size_t> lines{0};
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
        lines.push_back(at + 1);
    for (const Diagnostic& diagnostic : diagnostics) {
        Mistake& mistake = mistakes.emplace_back(Mistake{diagnostic, {}});
        if (diagnostic.file != name || diagnostic.line < 1 || diagnostic.line > std::ssize(lines))
            continue;
        std::size_t at = lines[diagnostic.line - 1];
        for (int column = 1; column < diagnostic.column && at < text.size(); ++column)
            for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;)
                ++at;
        mistake.path = pathAtOffset(root, static_cast<Offset>(at + 1));
        mistake.inKey = valueAt(root, mistake.path).begin > at + 1 && !mistake.path.empty();
    }
    return mistakes;
}

} // namespace

CheckedContent checkContent(const Content& content, const QString& path) {
    const std::string name = path.isEmpty() ? "scenario" : path.toStdString();
    const std::string text = content.text();
    const Draft draft = loadDraft(text, utf8Path(name));
    return {draft.mistakes.empty() ? draft.scenario : nullptr, locate(draft.mistakes, text, name)};
}

Checker::Checker(Document& document, QObject* parent) : QObject(parent), document_(document) {
    pool_.setMaxThreadCount(1);
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &Checker::start);
    connect(&document, &Document::changed, &pause_, qOverload<>(&QTimer::start));
    connect(&document, &Document::opened, this, [this] {
        mistakes_.clear();
        scenario_.reset();
        emit checked();
    });
}

Checker::~Checker() {
    pool_.clear();
    pool_.waitForDone();
}

void Checker::setActive(bool active) {
    active_ = active;
    start();
}

bool Checker::current() const {
    return !document_.isOpen() || revision_ == document_.revision();
}

void Checker::start() {
    if (!active_ || current())
        return;
    pool_.clear();
    pool_.start([this, path = document_.path(), content = document_.content(), revision = document_.revision()] {
        QMetaObject::invokeMethod(this, [this, revision, found = checkContent(content, path)] {
            if (revision != document_.revision())
                return;
            revision_ = revision;
            mistakes_ = found.mistakes;
            scenario_ = found.scenario;
            emit checked();
        });
    });
}

std::map<std::string, QString> Checker::mistakesAt(const JsonPath& path) const {
    std::map<std::string, QString> messages;
    for (const Mistake& mistake : mistakes_) {
        if (!startsWith(mistake.path, path))
            continue;
        QString& message = messages[mistake.path.size() > path.size() ? mistake.path[path.size()].key : ""];
        message += (message.isEmpty() ? "" : "\n") + messageInForms(mistake.diagnostic);
    }
    return messages;
}

} // namespace reeve::editor
