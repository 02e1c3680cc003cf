#include "tests/support/program.h"

#include "tests/support/suite.h"

#include <QProcess>

namespace reeve::test {

Outcome runProgram(const std::string& program, const std::vector<std::string>& arguments) {
    constexpr int patience = 300'000;
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess process;
    process.start(QString::fromStdString(program), words);
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(patience) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Outcome runReeve(const std::vector<std::string>& arguments) {
    return runProgram(programPath("reeve").toStdString(), arguments);
}

} // namespace reeve::test
