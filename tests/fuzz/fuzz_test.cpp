#include "tests/fuzz/targets.h"
#include "tests/support/suite.h"

#include <QTest>

#include <array>
#include <random>

using namespace reeve;

namespace {

/// One small change. The distributions of the standard library differ between its makers, so none is used.
void mutate(std::string& text, const std::string& donor, std::mt19937& random) {
    static constexpr std::array extremes{"0",     "-1",         "1",          "0.5",   "255",  "4096",
                                         "32768", "2147483647", "4294967296", "1e308", "null", "[]"};
    const auto below = [&](std::size_t count) { return count == 0 ? 0 : random() % count; };
    const std::size_t at = below(text.size());
    const std::size_t digits = text.find_first_of("0123456789", at);
    const std::size_t kind = below(8);
    const std::size_t length = 1 + below(24);
    if (kind < 3 && digits != std::string::npos)
        text.replace(digits, text.find_first_not_of("0123456789", digits) - digits,
                     extremes.at(below(extremes.size())));
    else if (kind == 3)
        text.erase(at, length);
    else if (kind == 4)
        text.insert(at, donor, below(donor.size()), length);
    else if (kind == 5)
        text.replace(at, 1, 1, static_cast<char>(below(256)));
    else if (kind == 6)
        text.replace(at, 1, donor, below(donor.size()), 1);
    else
        text.resize(at);
}

} // namespace

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void mutantsAreAcceptedOrRefusedCleanly_data() {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const fuzz::Target& target : fuzz::targets())
            QTest::newRow(target.name.c_str()) << index++;
    }

    void mutantsAreAcceptedOrRefusedCleanly() {
        QFETCH(int, index);
        const fuzz::Target target = fuzz::targets().at(index);
        for (const std::string& seed : target.seeds)
            QVERIFY2(target.run(seed), seed.c_str());
        constexpr int mutants = 200;
        std::mt19937 random(index);
        int accepted = 0;
        for (int round = 0; round < mutants; ++round) {
            std::string input = target.seeds[round % target.seeds.size()];
            for (int changes = 0; changes <= round % 2; ++changes)
                mutate(input, target.seeds[random() % target.seeds.size()], random);
            try {
                accepted += target.run(input) ? 1 : 0;
            } catch (const std::exception& broken) {
                QFAIL((broken.what() + ("\n" + input)).c_str());
            }
        }
        // Otherwise the mutants would exercise only one side of the parser.
        QVERIFY(accepted > 0 && accepted < mutants);
    }
};

REEVE_TEST(FuzzTest)
#include "fuzz_test.moc"
