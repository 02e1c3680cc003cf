#pragma once

#include "core/flow/balance.h"
#include "core/flow/trials.h"

// Flows, balances and trials as words and as JSON, for the command line and the window alike.

namespace reeve {

/// "0.4", "7.5", "120": no more digits than a designer cares for. "no limit" for infinity.
std::string roughly(double number);
/// "45 min", "6.5 h", for a time that is summed over agents.
std::string roughTime(double ticks, const Clock& clock);

/// "nobody works here", "nothing brings it wheat".
std::string describe(const DeadEnd& deadEnd);
/// "8 colonists can use, for hunger", "the kitchen can make".
std::string describe(const BalanceLine& line);
/// "8 beds".
std::string describe(const HoursBalance& hours);
/// "4 colonists on the schedule day".
std::string describe(const CrewBalance& crew);
/// What the figures of a balance sheet are, and are not.
std::string caveatOf(const Balance& balance);

/// "+38% bread", "nothing".
std::string gainOf(const Limit& limit, const Limits& limits);
std::string headlineOf(const Limits& limits);
std::string headlineOf(const HowMany& found);
/// "they hold", or what failed.
std::string verdictOf(const CountTrial& trial);

// As `reeve flow` prints them.
Value toValue(const Flow& flow);
Value toValue(const Balance& balance, const Flow& flow);
Value toValue(const Limits& limits);
Value toValue(const HowMany& found);
std::string toText(const Flow& flow);
std::string toText(const Balance& balance, const Flow& flow);
std::string toText(const Limits& limits);
std::string toText(const HowMany& found);

} // namespace reeve
