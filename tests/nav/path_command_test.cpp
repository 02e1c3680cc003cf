#include "core/import/moving_ai.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace reeve;

class PathCommandTest : public QObject {
    Q_OBJECT

    int run(const QStringList& arguments) {
        std::vector<std::string> all = {"path"};
        for (const QString& argument : arguments)
            all.push_back(argument.toStdString());
        const test::Outcome outcome = test::runReeve(all);
        output_ = QString::fromStdString(outcome.out);
        errors_ = QString::fromStdString(outcome.err);
        return outcome.status;
    }

    QString write(const QString& name, const QByteArray& content) {
        QFile file(folder_.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(content) >= 0 ? file.fileName() : QString();
    }

    QTemporaryDir folder_;
    QString output_;
    QString errors_;

private slots:
    void everyPublishedLengthIsMatched() {
        const QFileInfoList maps = QDir(test::sharedPath("data/movingai")).entryInfoList({"*.map"});
        if (maps.isEmpty())
            QSKIP("the Moving AI maps are not beside the project");
        for (const QFileInfo& file : maps) {
            const std::string path = file.filePath().toStdString();
            const auto queries = readMovingAiQueries(path + ".scen", readMovingAiMap(path).value()).value();
            QCOMPARE(run({file.filePath(), "--scen", file.filePath() + ".scen"}), 0);
            const QStringList lines = output_.split('\n', Qt::SkipEmptyParts);
            QCOMPARE(lines.size(), std::ssize(queries));
            for (int i = 0; i < lines.size(); ++i)
                QVERIFY2(std::abs(lines[i].toDouble() - queries[i].optimalLength) <= 0.0051,
                         qPrintable(file.fileName() + ": " + lines[i]));
        }
    }

    void waterIsCrossedOnlyFromWater() {
        const QString map = write("w.map", "type octile\nheight 2\nwidth 3\nmap\nW.W\nWWW\n");
        QCOMPARE(run({map, "--scen", write("w.scen", "0 w 3 2 0 0 2 0 4\n0 w 3 2 1 0 0 0 0\n0 w 3 2 0 0 1 0 0\n")}), 0);
        QCOMPARE(output_, "4.00000000\nnone\nnone\n");
    }

    void cornersAreNotCutAndWallsGiveNone() {
        const QString map = write("a.map", "type octile\nheight 2\nwidth 4\nmap\n..@.\n@.@.\n");
        const QString queries = write("a.scen", "version 1\n0\ta.map\t4\t2\t0\t0\t1\t1\t2\n"
                                                "0\ta.map\t4\t2\t0\t0\t3\t0\t0\n0\ta.map\t4\t2\t3\t1\t3\t1\t0\n");
        QCOMPARE(run({map, "--scen", queries}), 0);
        QCOMPARE(output_, "2.00000000\nnone\n0.00000000\n");
        QCOMPARE(run({map, "--scen", queries, "--json"}), 0);
        QCOMPARE(output_, "{\"lengths\": [2, null, 0]}\n");
        QCOMPARE(run({map, "--scen", folder_.filePath("absent.scen")}), 2);
        QVERIFY(errors_.contains("absent.scen"));
    }
};

REEVE_TEST(PathCommandTest)
#include "path_command_test.moc"
