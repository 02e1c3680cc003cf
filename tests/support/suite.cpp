#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QDir>
#include <QTest>

#include <map>

namespace reeve::test {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> all;
    return all;
}

} // namespace

bool addSuite(const char* file, SuiteFactory factory) {
    return suites().emplace(QFileInfo(file).fileName().remove("_test.cpp"), std::move(factory)).second;
}

int runSuites(const QStringList& arguments) {
    if (arguments.size() < 2) {
        int failures = 0;
        for (const auto& [name, factory] : suites())
            failures += QTest::qExec(factory().get(), arguments);
        return failures == 0 ? 0 : 1;
    }
    const auto suite = suites().find(arguments[1]);
    if (suite == suites().end()) {
        qCritical("There is no suite named %s", qPrintable(arguments[1]));
        return 2;
    }
    return QTest::qExec(suite->second().get(), arguments.mid(1));
}

QString sourcePath(const QString& relative) {
    return QDir(REEVE_SOURCE_DIR).filePath(relative);
}

QString sharedPath(const QString& relative) {
    return sourcePath("../shared/" + relative);
}

QString programPath(const QString& name) {
    return QDir(QCoreApplication::applicationDirPath()).filePath(name);
}

} // namespace reeve::test
