#include "core/files/csv.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;

class CsvTest : public QObject {
    Q_OBJECT

private slots:
    void formulasAreDisarmedAndNumbersAreNot() {
        QCOMPARE(csvLine({"=1+1", "-2.5", "@a", "a,b", "", "-x"}), "'=1+1,-2.5,'@a,\"a,b\",,'-x\n");
    }

    void anyTextReadsBack() {
        const CsvRow row{"", "=A1", "'=A1", "'", "\"", "\"\"a\"", "one\r\ntwo", "-3", "木"};
        QVERIFY(parseCsv(csvLine(row) + csvLine(row)) == std::vector<CsvRow>({row, row}));
    }

    void aLineThatWasCutShortIsDropped() {
        QVERIFY(parseCsv("a,b\r\n1,2\r\n3,4") == std::vector<CsvRow>({{"a", "b"}, {"1", "2"}}));
    }
};

REEVE_TEST(CsvTest)
#include "csv_test.moc"
