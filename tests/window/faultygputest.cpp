#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QMenu>
#include <QToolButton>

namespace kindred::test {

/// It runs with support/falsegpu.cpp preloaded.
class FaultyGpuTest : public QObject {
    Q_OBJECT

    static constexpr const char* kComplaint = "The GPU failed Kindred's check";

private Q_SLOTS:
    void aCommandSaysSoAndUsesTheCpu()
    {
        const Shell shell;
        shell.writeMixed("pool", 0, 20);
        shell.write("picks.txt", "0.png\n");
        const QString find = "find pool --positives picks.txt --method similarity --out ";
        const Shell::Outcome automatic = shell.runTiny(find + "auto.csv");
        QCOMPARE(automatic.status, 0);
        QCOMPARE(automatic.err.count(kComplaint), 1);
        QCOMPARE(shell.runTiny(find + "cpu.csv --device cpu").err.count(kComplaint), 0);
        QCOMPARE(shell.read("auto.csv"), shell.read("cpu.csv"));
        const Shell::Outcome insisting = shell.runTiny(find + "cuda.csv --device cuda");
        QCOMPARE(insisting.status, 1);
        VERIFY_HAS(insisting.err, kComplaint);
    }

    void theWindowSaysSoAndUsesTheCpu()
    {
        Desk desk;
        const auto& button = desk.find<QToolButton>("device");
        VERIFY_HAS(desk.text("banner"), kComplaint);
        VERIFY_HAS(button.text(), "CPU");
        QTest::keyClick(button.menu(), Qt::Key_C);
        QCOMPARE(desk.text("banner"), "");
        QTest::keyClick(button.menu(), Qt::Key_G);
        VERIFY_HAS(desk.text("banner"), kComplaint);
        QCOMPARE(desk.workspace().session().settings().encoder.device, Device::Cpu);
        QCOMPARE(Desk().text("banner"), "");
    }
};

KINDRED_SUITE(FaultyGpuTest)

} // namespace kindred::test

#include "faultygputest.moc"
