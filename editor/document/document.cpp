#include "editor/document/document.h"

#include "core/load/load.h"
#include "core/scenario/registry.h"
#include "core/scenario/terrain.h"
#include "core/scenario/validate.h"
#include "editor/document/things.h"

namespace reeve::editor {
namespace {

using K = ParamKind;

Value picked(const Value& root, std::initializer_list<const char*> keys) {
    Value part = Value::object();
    for (const char* key : keys)
        if (root.has(key))
            part.set(key, root[key]);
    return part;
}

ScenarioPtr rulesOnly(Value part, const QString& path) {
    part.set("reeve", 1).set("map", Value::object({{"rows", Value::array({"."})}}));
    Sources sources;
    return loadDraft(part, sources, path.toStdString()).scenario;
}

/// Something worked out from a part of the document, and kept for as long as that part stays the same.
template <class T>
class Cached {
public:
    template <class Make>
    const std::shared_ptr<const T>& get(const Value& input, const Make& make) {
        if (!result_ || input != input_)
            result_ = make();
        input_ = input;
        return result_;
    }

private:
    Value input_;
    std::shared_ptr<const T> result_;
};

std::vector<std::string> idsOf(K kind, const Document& document) {
    std::vector<std::string> ids;
    for (const Thing& thing : document.things().all())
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

struct Document::Derived {
    int revision = -1;
    Cached<Scenario> whole;
    Cached<Scenario> inherited;
    Cached<Things> things;
    ScenarioPtr scenario;
    int thingsRevision = -1;
    const Things* currentThings = nullptr;
};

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

Document::Document(QObject* parent) : QObject(parent), derived_(std::make_unique<Derived>()) {}

Document::~Document() {
    stack_.blockSignals(true);
}

void Document::reset(Content content, const QString& path, bool saved) {
    content_ = std::move(content);
    path_ = path;
    gesture_ = Gesture::None;
    *derived_ = {};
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
    return {parseTimeOfDay(root()["clock"]["start"].text()).value_or(Clock().start)};
}

bool Document::edit(const QString& step, FunctionRef<void(Value&)> change, Gesture gesture) {
    if (!isOpen())
        return false;
    Content edited = content_;
    change(edited.root);
    edited.adoptRows();
    return commit(step, std::move(edited), gesture);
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
    ++revision_;
    emit changed();
}

void Document::rereadIncludes() {
    *derived_ = {};
    show(content_);
}

Document::Derived& Document::derived() const {
    Derived& all = *derived_;
    if (std::exchange(all.revision, revision_) != revision_) {
        const Value part = picked(root(), {"include", "rules", "schedules"});
        const ScenarioPtr& scenario = all.whole.get(part, [&] { return rulesOnly(part, path_); });
        if (scenario != all.scenario)
            all.things = {};
        all.scenario = scenario;
    }
    return all;
}

const Rules& Document::rules() const {
    return derived().scenario->rules;
}

const Value& Document::ownRules() const {
    return derived().scenario->ownRules;
}

const std::vector<std::string>& Document::includedFiles() const {
    return derived().scenario->includedFiles;
}

const Value& Document::inheritedRules() const {
    const Value part = picked(root(), {"include"});
    return derived_->inherited.get(part, [&] { return rulesOnly(part, path_); })->rules.written;
}

const Things& Document::things() const {
    Derived& all = derived();
    if (std::exchange(all.thingsRevision, revision_) != revision_) {
        const auto make = [&] { return std::make_shared<const Things>(root(), rules()); };
        all.currentThings = all.things.get(picked(root(), {"objects", "agents"}), make).get();
    }
    return *all.currentThings;
}

std::vector<std::string> Document::names(ParamKind kind, const std::string& state) const {
    if (kind == K::Agent || kind == K::Object || kind == K::Entity)
        return idsOf(kind, *this);
    std::vector<std::string> found;
    if (kind == K::Glyph) {
        for (const char glyph : terrainGlyphs)
            found.emplace_back(1, glyph);
        for (const TypeDef& type : rules().types)
            if (type.glyph != 0)
                found.emplace_back(1, type.glyph);
    } else if (kind == K::Guard) {
        found = {"and", "or", "not"};
        for (const TermKind& term : rules().registry->terms)
            found.push_back(term.name);
        for (const K named : {K::Need, K::Slot, K::Good, K::Type, K::Category})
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
