#include "core/recording/line_reader.h"
#include "tests/support/suite.h"

#include <QStringEncoder>
#include <QTest>

#include <sstream>

using namespace reeve;

class LineReaderTest : public QObject {
    Q_OBJECT

private slots:
    void linesAreTheSameInEveryEncoding() {
        // In UTF-16 the bytes of the second line hold those of a line break, in both orders.
        const QStringList lines{"{}\n", "\u0A15\u4E00\u0A15\n", QString(100'000, 'x') + "🌲\r\n", "last"};
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            for (const auto bom : {QStringConverter::Flag::WriteBom, QStringConverter::Flag::Default}) {
                const QByteArray bytes = QStringEncoder(encoding, bom).encode(lines.join(""));
                recording::LineReader reader;
                reader.attach(std::make_unique<std::istringstream>(bytes.toStdString()));
                QStringList read;
                for (auto piece = reader.lineAt(0); piece; piece = reader.lineAt(piece->end))
                    read << QString::fromStdString(std::string(piece->text));
                QCOMPARE(read, lines);
            }
        }
    }
};

REEVE_TEST(LineReaderTest)
#include "line_reader_test.moc"
