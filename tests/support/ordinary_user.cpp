#include "tests/support/ordinary_user.h"

#include "core/files/shell_word.h"

#include <QDir>

#include <stdexcept>
#include <unistd.h>

namespace reeve::test {
namespace {

constexpr uid_t nobody = 65534;

} // namespace

void handToOrdinaryUser(const QString& folder) {
    for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::AllEntries | QDir::NoDotDot))
        if (getuid() == 0 && chown(qPrintable(file.filePath()), nobody, nobody) != 0)
            throw std::runtime_error("cannot hand over " + file.filePath().toStdString());
}

Outcome runScriptAsOrdinaryUser(const QString& folder, const std::string& script) {
    handToOrdinaryUser(folder);
    const std::string whole = "cd " + shellWord(folder.toStdString()) + " || exit 99\n" + script;
    if (getuid() != 0)
        return runProgram("sh", {"-c", whole});
    const std::string id = std::to_string(nobody);
    return runProgram("setpriv", {"--reuid", id, "--regid", id, "--clear-groups", "sh", "-c", whole});
}

AsOrdinaryUser::AsOrdinaryUser() {
    if (getuid() == 0 && seteuid(nobody) != 0)
        throw std::runtime_error("cannot give up root's rights");
}

AsOrdinaryUser::~AsOrdinaryUser() {
    if (seteuid(getuid()) != 0)
        std::terminate();
}

} // namespace reeve::test
