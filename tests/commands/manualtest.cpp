#include "support/shell.h"
#include "support/suite.h"

#include "platform/files.h"

#include <QDirListing>
#include <QRegularExpression>

namespace kindred::test {

/// The manual's commands and links.
class ManualTest : public QObject {
    Q_OBJECT

    static QStringList pages()
    {
        QStringList found{"README.md"};
        for (const auto& page :
             QDirListing(sourcePath("docs"), {"*.md"}, QDirListing::IteratorFlag::Recursive)) {
            found << QDir(sourcePath({})).relativeFilePath(page.filePath());
        }
        found.sort();
        return found;
    }

    static QString textOf(const QString& path) { return readFile(path, 1 << 20).value_or(""); }

    static QStringList anchorsOf(const QString& path)
    {
        QStringList anchors;
        const QString text = textOf(path);
        for (const auto& heading :
             QRegularExpression("^#+ (.*)$", QRegularExpression::MultilineOption)
                 .globalMatch(text)) {
            anchors << heading.captured(1)
                           .toLower()
                           .remove(QRegularExpression("[^\\w -]"))
                           .replace(' ', '-');
        }
        return anchors;
    }

private Q_SLOTS:
    /// Blocks marked `sh` run in order, in a folder with the files that the manual names. Those
    /// marked `bash` set up or install, and are left out.
    void commandsRun_data()
    {
        QTest::addColumn<QString>("script");
        for (const QString& page : pages()) {
            // InstallTest runs that page.
            if (const QStringList blocks = blocksOf(page, "sh");
                !blocks.isEmpty() && page != "docs/plugins.md") {
                QTest::newRow(qPrintable(page))
                    << blocks.join("").replace("packaging/run ", "kindred ");
            }
        }
    }

    void commandsRun()
    {
        QFETCH(const QString, script);
        if (QTest::currentDataTag() != QByteArrayView("README.md")) {
            LONG_FORM_ONLY();
        }
        const Shell shell;
        shell.copySample("tiles", {"Bag", "Sneaker", "Trouser"}, 10);
        shell.write("picks.txt", "Bag/0.png\nBag/1.png\nBag/2.png\n");
        shell.write("classes.csv", "Bag/0.png,bag\nBag/1.png,bag\nTrouser/0.png,trousers\n");
        shell.writeMixed("trusted", 0, 60);
        shell.writeMixed("tonight", 60, 60);
        const Shell::Outcome outcome = shell.start("bash", {"-exc", script});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
    }

    void linksLeadSomewhere()
    {
        int links = 0;
        for (const QString& page : pages()) {
            const QString text = textOf(sourcePath(page));
            for (const auto& link :
                 QRegularExpression(R"(\]\(([^):# ]*)#?([^): ]*)\))").globalMatch(text)) {
                const QString target =
                    link.captured(1).isEmpty()
                        ? sourcePath(page)
                        : QFileInfo(sourcePath(page)).dir().filePath(link.captured(1));
                QVERIFY2(QFile::exists(target) && (link.captured(2).isEmpty() ||
                                                   anchorsOf(target).contains(link.captured(2))),
                         qPrintable(page + ' ' + link.captured()));
                ++links;
            }
        }
        QCOMPARE_GT(links, 30);
    }

    void everyMethodHasAPage()
    {
        const QStringList lines = Shell().run("methods").out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE_GE(lines.size(), 5);
        for (const QString& line : lines) {
            QVERIFY2(pages().contains("docs/methods/" + line.section(' ', 0, 0) + ".md"),
                     qPrintable(line));
        }
    }
};

KINDRED_SUITE(ManualTest)

} // namespace kindred::test

#include "manualtest.moc"
