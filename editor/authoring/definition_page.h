#pragma once

#include "editor/authoring/definition_list.h"

namespace reeve::editor {

/// A list of definitions, the form of the current one, and what uses it.
class DefinitionPage : public Page {
public:
    /// The choice of `icon` that asks for a file.
    static constexpr const char* ownPicture = "A picture of your own…";

    DefinitionPage(const Desk& desk, const RuleTable& table, const std::function<Value()>& fresh);

    void refresh() override;
    Commands commands() override { return list_->commands(); }
    bool reveal(const JsonPath& path) override { return list_->reveal(path); }
    void focus(const JsonPath& path) override { form_->focusKey(path.size() > 3 ? path[3].key : ""); }

protected:
    virtual Params params() const = 0;
    /// What the form shows of a definition, and the way back: what is written once this key has changed.
    virtual Value recordOf(Value definition) const { return definition; }
    virtual Value completed(Value record, const std::string& /*key*/) const { return record; }

    void set(const std::string& key, const std::optional<Value>& value,
             Document::Gesture gesture = Document::Gesture::None);
    /// For a page that has nothing but the form. `about` says what the table is for.
    void centreOnForm(const QString& about = {});
    QWidget* formPane() const;
    QWidget* users() const;
    Definition current() const { return list_->current(); }

private:
    void choosePicture();
    std::vector<std::string> namesOrTags(ParamKind kind) const;
    void listUsers(const Definition& definition);

    DefinitionList* list_;
    QLabel* title_ = heading();
    QLabel* origin_ = hint();
    ParamForm* form_;
    QListWidget* users_;
    std::vector<JsonPath> places_;
};

} // namespace reeve::editor
