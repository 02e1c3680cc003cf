#include "editor/document/document.h"

#include "core/edit/things.h"
#include "core/files/platform.h"
#include "core/scenario/registry.h"
#include "core/scenario/validate.h"

namespace reeve::editor {
namespace {

using K = ParamKind;

std::vector<std::string> idsOf(K kind, const Document& document) {
    std::vector<std::string> ids;
    for (const MapThing& thing : document.things().all())
        if (kind == K::Entity || thing.isAgent == (kind == K::Agent))
            ids.push_back(thing.id());
    for (const Value& order : document.root()["orders"].items())
        for (const K placed : {K::Agent, K::Object})
            if (const Value& id = order[placed == K::Agent ? "agent" : "object"]["id"];
                id.isString() && (kind == K::Entity || kind == placed))
                ids.push_back(id.text());
    return ids;
}

} // namespace

class Document::Step : public QUndoCommand {
public:
    Step(Document& document, const QString& text, Content after, Gesture gesture)
        : QUndoCommand(QString(text).replace('\n', ' ')), document_(document), before_(document.content_),
          after_(std::move(after)), gesture_(gesture) {}

    int id() const override { return gesture_ == Gesture::None ? -1 : static_cast<int>(gesture_); }

    void undo() override {
        document_.gesture_ = Gesture::None;
        document_.show(before_);
    }

    void redo() override {
        if (!document_.continues(gesture_))
            document_.gesture_ = Gesture::None;
        document_.show(after_);
    }

    bool mergeWith(const QUndoCommand* next) override {
        after_ = static_cast<const Step*>(next)->after_;
        setText(next->text());
        setObsolete(after_.sameAs(before_));
        return true;
    }

    const Content& before() const { return before_; }

private:
    Document& document_;
    Content before_;
    Content after_;
    Gesture gesture_;
};

Document::Document(QObject* parent) : QObject(parent) {}

Document::~Document() {
    stack_.blockSignals(true);
}

void Document::reset(Content content, const QString& path, bool saved) {
    content_ = std::move(content);
    path_ = path;
    gesture_ = Gesture::None;
    scenario_ = EditedScenario(root(), utf8Path(path_.toStdString()));
    ++revision_;
    stack_.clear();
    if (!saved)
        stack_.resetClean();
    emit opened();
    emit changed();
}

void Document::markSaved(const QString& path) {
    if (path_ != path) {
        path_ = path;
        rereadIncludes();
    }
    stack_.setClean();
}

Clock Document::clock() const {
    return {.start = parseTimeOfDay(root()["clock"]["start"].text()).value_or(Clock().start),
            .perMinute = rules().settings.perMinute};
}

bool Document::edit(const QString& step, FunctionRef<void(Value&)> change, Gesture gesture) {
    if (!isOpen())
        return false;
    Content edited = content_;
    change(edited.root);
    edited.adoptRows();
    return commit(step, std::move(edited), gesture);
}

bool Document::rename(const QString& step, Names named, std::string to, FunctionRef<void(Value&)> change) {
    Content edited = content_;
    change(edited.root);
    edited.relabellings.push_back({.named = std::move(named), .to = std::move(to)});
    return commit(step, std::move(edited));
}

bool Document::commit(const QString& step, Content content, Gesture gesture) {
    if (!isOpen() || content.sameAs(content_) || (gesture != Gesture::None && !continues(gesture)))
        return false;
    stack_.push(new Step(*this, step, std::move(content), gesture));
    return true;
}

Document::Gesture Document::beginGesture() {
    return gesture_ = static_cast<Gesture>(++gestures_);
}

void Document::abandon(Gesture gesture) {
    const auto* last = static_cast<const Step*>(stack_.command(stack_.index() - 1));
    if (continues(gesture) && last && last->id() == static_cast<int>(gesture))
        commit(last->text(), last->before(), gesture);
    if (continues(gesture))
        gesture_ = Gesture::None;
}

void Document::show(Content content) {
    content_ = std::move(content);
    scenario_.setRoot(root());
    ++revision_;
    emit changed();
}

void Document::rereadIncludes() {
    scenario_ = EditedScenario(root(), utf8Path(path_.toStdString()));
    show(content_);
}

const MapThings& Document::things() const {
    if (std::exchange(things_.revision, revision_) != revision_) {
        const Value lists = Value::array({root()["objects"], root()["agents"]});
        if (lists != things_.lists || scenario_.rulesOnly() != things_.rules)
            things_.things = std::make_shared<const MapThings>(root(), rules());
        things_.lists = lists;
        things_.rules = scenario_.rulesOnly();
    }
    return *things_.things;
}

std::vector<std::string> Document::names(ParamKind kind, const std::string& state) const {
    if (kind == K::Agent || kind == K::Object || kind == K::Entity)
        return idsOf(kind, *this);
    std::vector<std::string> found;
    if (kind == K::Guard) {
        found = {"and", "or", "not", "min", "max", "it"};
        for (const TermKind& term : rules().registry->terms)
            found.push_back(term.name);
        for (const K named : {K::Need, K::Slot, K::Good, K::Type, K::Category, K::Skill, K::Zone})
            std::ranges::copy(names(named, state), std::back_inserter(found));
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
    } else {
        Sources unused;
        found = namesFor(kind, {rules(), unused, rules().states.find(state)});
    }
    return found;
}

} // namespace reeve::editor
