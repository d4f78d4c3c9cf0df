#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "platform/locations.h"

#include <QAction>
#include <QDesktopServices>
#include <QProcess>

namespace kindred::test {

class LogTest : public QObject {
    Q_OBJECT

public Q_SLOTS:
    void noteOpened(const QUrl& url) { m_opened = url; }

private Q_SLOTS:
    void verboseAddsLinesToStderrAlone()
    {
        const Shell shell;
        shell.writeMixed("pool", 0, 20);
        const QString line = "find pool --positives pool/1.png --project p.kindred --json";

        const auto verbose = shell.runTiny(line + " --verbose");
        QCOMPARE(verbose.json["scored"], 20);
        for (const char* category : {"features", "pipeline", "project"}) {
            VERIFY_HAS(verbose.err, QString("kindred.%1: ").arg(category));
        }
        QVERIFY(!shell.runTiny(line).err.contains("kindred.pipeline"));
    }

    void helpOpensTheFileThatTheWindowWrites()
    {
        const Shell shell;
        const ScopedVariable state("XDG_STATE_HOME", shell.path("state"));
        QProcess window;
        window.start(installedProgram("kindred"),
                     {shell.write("notes.kindred", QByteArray(2000, 'x'))});
        QTRY_VERIFY_WITH_TIMEOUT(shell.read("state/kindred/kindred.log").contains("notes.kindred"),
                                 30'000);
        window.kill();
        window.waitForFinished();

        const Desk desk;
        QDesktopServices::setUrlHandler("file", this, "noteOpened");
        desk.find<QAction>("openLog").trigger();
        QDesktopServices::unsetUrlHandler("file");
        QCOMPARE(m_opened.toLocalFile(), shell.path("state/kindred/kindred.log"));
    }

private:
    QUrl m_opened;
};

KINDRED_SUITE(LogTest)

} // namespace kindred::test

#include "logtest.moc"
