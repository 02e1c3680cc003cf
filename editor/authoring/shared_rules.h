#pragma once

#include "core/base/diagnostics.h"

#include <QStringList>

class QWidget;

// Rule files that several scenarios include.

namespace reeve::editor {

class Document;
class Workbench;

/// How the document names a file: relative to its own, or by the whole path while it has none.
std::string pathFromScenario(const Document& document, const QString& file);

/// The rule files that a new level may start with: those of the open scenario, then those that were used lately. Each
/// choice is a list of whole paths.
QList<QStringList> ruleFileChoices(const Document& document);
/// "farm.rules.json and 1 more".
QString ruleFilesText(const QStringList& files);
/// The value of `include` for them.
Value includeOf(const QStringList& files);
/// Asks for a rule file. Empty if cancelled.
QString askRuleFile(QWidget* parent, const Document& document);

/// Writes the scenario's own rules to a file with their comments, and includes that in their place.
[[nodiscard]] Result<void> moveRulesTo(Document& document, const QString& file);
[[nodiscard]] Result<void> includeRules(Document& document, const QString& file);

void addSharedRules(Workbench& bench, Document& document);

} // namespace reeve::editor
