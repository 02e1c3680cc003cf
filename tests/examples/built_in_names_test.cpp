#include "core/files/files.h"
#include "core/load/load.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace reeve;

namespace {

/// The built-in types, goods, needs and states that stand in quotes in a line of C++, outside its comment.
QStringList namesIn(const QString& line) {
    static const QRegularExpression comment(R"((^|\s)//.*)");
    static const QRegularExpression quoted("\"([A-Za-z_ ]+)(?=\\\\?\")");
    const Rules& rules = builtinRules();
    QStringList names;
    for (const QRegularExpressionMatch& match : quoted.globalMatch(QString(line).remove(comment))) {
        const std::string word = match.captured(1).toStdString();
        // A capital or a space makes it a word for the user to read.
        if (word == foldedName(word) &&
            (rules.types.find(word) || rules.goods.find(word) || rules.needs.find(word) || rules.states.find(word)))
            names << match.captured(1);
    }
    return names;
}

/// Whether the line is one of the four conveniences, or means something else by the word, such as a picture.
bool mayName(const QString& name, const QString& line) {
    return line.contains("assignIfOfType(") || line.contains("art::iconOfType(") || line.contains("KindText{") ||
           (name == "water" && (line.contains("Terrain::Water") || line.contains("\"wall\""))) ||
           (name == "haul" && (line.contains("haulWeight") || line.contains("weight(")));
}

} // namespace

class BuiltInNamesTest : public QObject {
    Q_OBJECT

private slots:
    void aNameIsSeenInCodeButNotInAComment() {
        QCOMPARE(namesIn("find(\"tree\", \"wood\"); // or \"stone\"").join(' '), "tree wood");
        QCOMPARE(namesIn("parse(\"{\\\"state\\\": \\\"flee\\\"}\")").join(' '), "flee");
    }

    void noProgramCodeHasOne() {
        QStringList found;
        int files = 0;
        for (const char* folder : {"app", "core", "editor", "include"}) {
            for (QDirIterator each(test::sourcePath(folder), {"*.cpp", "*.h"}, QDir::Files,
                                   QDirIterator::Subdirectories);
                 each.hasNext(); ++files) {
                const QString path = each.next();
                for (const QString& line : QString::fromStdString(readText(path.toStdString()).value()).split('\n'))
                    for (const QString& name : namesIn(line))
                        if (!mayName(name, line))
                            found << path + ": " + line.trimmed();
            }
        }
        QVERIFY(files > 100);
        QVERIFY2(found.empty(), qPrintable("the rules may rename or drop what these lines name:\n" + found.join('\n')));
    }
};

REEVE_TEST(BuiltInNamesTest)
#include "built_in_names_test.moc"
