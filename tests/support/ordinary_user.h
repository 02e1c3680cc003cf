#pragma once

#include "tests/support/program.h"

#include <QString>

// Root may write anywhere, so under root the tests of what cannot be written act as the user "nobody".

namespace reeve::test {

/// Gives a folder, and the files in it, to the ordinary user.
void handToOrdinaryUser(const QString& folder);

/// Runs a shell script in a folder as the ordinary user.
Outcome runScriptAsOrdinaryUser(const QString& folder, const std::string& script);

/// While it lives, this process has only the ordinary user's rights.
class AsOrdinaryUser {
public:
    AsOrdinaryUser();
    AsOrdinaryUser(const AsOrdinaryUser&) = delete;
    AsOrdinaryUser& operator=(const AsOrdinaryUser&) = delete;
    ~AsOrdinaryUser();
};

} // namespace reeve::test
