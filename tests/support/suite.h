#pragma once

#include <QObject>
#include <QString>
#include <QTest>

#include <functional>
#include <memory>

namespace reeve::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

bool addSuite(const char* file, SuiteFactory factory);

/// Runs the suite named by the first argument (its file without `_test.cpp`), or all. The rest goes to Qt Test.
int runSuites(const QStringList& arguments);

/// A path in the project's source.
QString sourcePath(const QString& relative);

/// A path in the public data beside the project. Tests skip when it does not exist.
QString sharedPath(const QString& relative);

/// A program built beside the tests.
QString programPath(const QString& name);

} // namespace reeve::test

// Qt 6.4 prints a `std::string` that differs as "<null>".
template <>
inline char* QTest::toString(const std::string& text) {
    return QTest::toString(text.c_str());
}

#define REEVE_TEST(Class)                                                                                              \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        reeve::test::addSuite(__FILE__, [] { return std::make_unique<Class>(); });
