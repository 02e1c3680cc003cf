#pragma once

#include "core/base/function_ref.h"
#include "core/edit/json_edit.h"
#include "core/scenario/param.h"

#include <QString>

#include <functional>
#include <memory>

class QObject;

namespace reeve::editor {

class Workbench;

/// Where the expectations of the run on screen are written: in its scenario, or in a file beside its recording.
class ExpectationStore {
public:
    virtual ~ExpectationStore() = default;

    virtual Value::Array records() const = 0;
    /// `change` gets the root of the file, and the path of the list in it. `step` names it for undo.
    virtual void edit(const QString& step, FunctionRef<void(Value& root, const JsonPath& list)> change) = 0;
    /// Gives `done` what the loader would say of a record, a line a mistake. It may do so later, if `receiver` lives.
    virtual void check(const Value& record, QObject* receiver, std::function<void(const QString&)> done) const = 0;

    /// What a field of a record may name.
    virtual std::vector<std::string> names(ParamKind kind) const = 0;
    virtual std::vector<std::string> kindsOfProblem() const = 0;
    /// How times are written in it, for the form.
    virtual QString timeHelp(bool looksAtSpan) const = 0;
};

std::unique_ptr<ExpectationStore> scenarioExpectations(Workbench& bench);
/// Of whichever recording is open.
std::unique_ptr<ExpectationStore> recordingExpectations(Workbench& bench);

} // namespace reeve::editor
