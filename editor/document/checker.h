#pragma once

#include "core/base/diagnostics.h"
#include "core/edit/json_edit.h"

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <map>

namespace reeve {
struct Scenario;
}

namespace reeve::editor {

class Content;
class Document;

struct Mistake {
    Diagnostic diagnostic;
    /// Empty if it is in an included file.
    JsonPath path;
    /// Whether it is the last key of the path that is wrong, rather than its value.
    bool inKey = false;
};

struct CheckedContent {
    /// Null if there are mistakes.
    std::shared_ptr<const Scenario> scenario;
    std::vector<Mistake> mistakes;
};

/// `path` is where it is saved, for its includes.
CheckedContent checkContent(const Content& content, const QString& path);

/// Puts the document through the loader shortly after each change, on another thread.
class Checker : public QObject {
    Q_OBJECT

public:
    explicit Checker(Document& document, QObject* parent = nullptr);
    ~Checker() override;

    /// Nothing is checked while nobody looks.
    void setActive(bool active);

    /// Whether what follows is about the document as it is now.
    bool current() const;
    const std::vector<Mistake>& mistakes() const { return mistakes_; }
    /// The messages about the record at `path`, by the key that they are under; under "" those about all of it.
    std::map<std::string, QString> mistakesAt(const JsonPath& path) const;
    /// As last checked, or null if that found mistakes.
    const std::shared_ptr<const Scenario>& scenario() const { return scenario_; }

signals:
    void checked();

private:
    void start();

    Document& document_;
    QTimer pause_;
    QThreadPool pool_;
    bool active_ = true;
    int revision_ = -1;
    std::vector<Mistake> mistakes_;
    std::shared_ptr<const Scenario> scenario_;
};

} // namespace reeve::editor
