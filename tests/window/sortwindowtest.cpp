#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "results/sortresults.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QTreeWidget>

namespace kindred::test {

/// Sort in the real window.
class SortWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static void nameClass(const QString& typed)
    {
        Desk::answerDialog([] { Desk::press(Qt::Key_K); },
                           [&](QDialog& dialog) {
                               Desk::typeInto(dialog, "className", typed);
                               QTest::keyClick(dialog.findChild<QWidget*>("className"),
                                               Qt::Key_Return);
                           });
    }

    static QStringList column(const Desk& desk, const char* table, int index)
    {
        QStringList cells;
        for (QTreeWidgetItemIterator row(&desk.find<QTreeWidget>(table)); *row != nullptr; ++row) {
            cells << (*row)->text(index);
        }
        return cells;
    }

    static void clickRow(const Desk& desk, const char* table, int row)
    {
        auto& tree = desk.find<QTreeWidget>(table);
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                          tree.visualItemRect(tree.topLevelItem(row)).center());
    }

    static QStringList classesOf(Desk& desk, const QString& path)
    {
        return desk.workspace().session().book().classes().picksOf(ItemId::of(path));
    }

    /// Four images each of Bag, Sneaker and Trouser, named with K and then with their numbers.
    void pickThreeClasses(Desk& desk) const
    {
        for (const auto& [name, key] :
             {std::pair{"Bag", Qt::Key_1}, {"Sneaker", Qt::Key_2}, {"Trouser", Qt::Key_3}}) {
            for (int i = 0; i < 4; ++i) {
                desk.clickImage(QString("%1/%2/%3.png").arg(m_pool, name).arg(i));
                i == 0 ? nameClass(name) : Desk::press(key);
            }
        }
        QVERIFY(desk.waitUntilIdle());
    }

    void openSorted(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_F9);
        pickThreeClasses(desk);
    }

    Shell m_shell;
    QString m_pool = m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser", "Coat"}, 14);

private Q_SLOTS:
    void fromAnEmptyProjectThroughWordsAndPicksToAnExport()
    {
        Desk desk;
        desk.drop(m_pool);
        TaskSession& session = desk.workspace().session();
        VERIFY_OK(session.setSettings({.encoder = {"dinov2-small+" + tinyEncoder("siglip")}}));
        desk.gallery().setFocus();
        Desk::press(Qt::Key_F9);
        Desk::press(Qt::Key_Slash);
        QTest::keyClicks(QApplication::focusWidget(), "a bag");
        Desk::press(Qt::Key_Return);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.gallery().images().view(), View::Similar);
        QCOMPARE(desk.shown().size(), 56);

        pickThreeClasses(desk);
        Desk::press(Qt::Key_A);
        for (int i = 0; i < 8; ++i) {
            const QString name = desk.current().section('/', -2, -2);
            const qsizetype k = session.book().classes().indexOf(name);
            Desk::press(k < 0 ? Qt::Key_N : static_cast<Qt::Key>(Qt::Key_1 + k));
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(session.book().classes().items().size(), 20);

        desk.exportTo("Scores", m_shell.path("sorted.csv"));
        QMap<QString, int> counts;
        int right = 0;
        for (const auto& record : m_shell.records("sorted.csv")) {
            ++counts[record["class"]];
            right += record["class"] == record["path"].section('/', 0, 0).remove("Coat") ? 1 : 0;
        }
        QCOMPARE_GE(right, 50);
        QStringList exported;
        for (const QString name : {"Bag", "Sneaker", "Trouser", ""}) {
            exported << QString::number(counts[name]);
        }
        QTRY_COMPARE(column(desk, "classes", 2), exported);
    }

    void labelsAreCorrectedUndoneAndKept()
    {
        const QString bag = m_pool + "/Bag/0.png";
        QString project;
        {
            Desk desk;
            openSorted(desk);
            desk.clickImage(bag);
            nameClass("rous");
            QCOMPARE(classesOf(desk, bag), QStringList{"Trouser"});
            Desk::press(Qt::Key_Z, kCtrl);
            QCOMPARE(classesOf(desk, bag), QStringList{"Bag"});

            desk.clickImage(m_pool + "/Sneaker/9.png");
            Desk::press(Qt::Key_P);
            QCOMPARE(classesOf(desk, m_pool + "/Sneaker/9.png"), QStringList{"Sneaker"});

            desk.find<QAbstractButton>("overlap").click();
            desk.clickImage(bag);
            Desk::press(Qt::Key_2);
            QVERIFY(desk.waitUntilIdle());
            project = desk.workspace().project().path();
        }
        Desk desk;
        desk.drop(project);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(classesOf(desk, bag), (QStringList{"Bag", "Sneaker"}));
        QVERIFY(desk.workspace().session().runs().shown()->sort.overlap);
    }

    void addingAndRemovingAClassAreStepsToUndo()
    {
        Desk desk;
        openSorted(desk);
        desk.clickImage(m_pool + "/Coat/0.png");
        Desk::press(Qt::Key_N);
        nameClass("Coat");
        QTRY_COMPARE(column(desk, "classes", 1), (QStringList{"4", "4", "4", "1", "0"}));
        Desk::press(Qt::Key_Z, kCtrl);
        QTRY_COMPARE(column(desk, "classes", 1), (QStringList{"4", "4", "4", "1"}));

        Desk::press(Qt::Key_R, Qt::AltModifier);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_I);
        QTRY_COMPARE(column(desk, "classes", 0).size(), 3);
        desk.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&desk.window()));
        Desk::press(Qt::Key_Z, kCtrl);
        Desk::press(Qt::Key_Z, kCtrl);
        QTRY_COMPARE(column(desk, "classes", 1), (QStringList{"4", "4", "4", "0"}));
    }

    void aFolderThatHasLabelsOffersItsProject()
    {
        {
            Desk desk;
            openSorted(desk);
        }
        Desk desk;
        desk.drop(m_pool);
        VERIFY_HAS(desk.text("banner"), "You have labels for this folder");
    }

    void aClusterBecomesAClass()
    {
        Desk desk;
        openSorted(desk);
        // The table may still be that of an earlier retraining.
        QTRY_COMPARE(column(desk, "clusters", 1), QStringList{"14"});
        clickRow(desk, "clusters", 0);
        QCOMPARE_GE(desk.shown().first(5).filter("/Coat/").size(), 4);
        desk.clickImage(desk.shown().first());
        desk.clickImage(desk.shown()[3], Qt::ShiftModifier);
        nameClass("Coat");
        QVERIFY(desk.waitUntilIdle());
        QTRY_COMPARE(column(desk, "classes", 1), (QStringList{"4", "4", "4", "4", "0"}));
        QTRY_COMPARE_GE(column(desk, "classes", 2)[3].toInt(), 10);
    }

    void eachClassHasItsOwnCutAndAudit()
    {
        Desk desk;
        openSorted(desk);
        TaskSession& session = desk.workspace().session();
        QTRY_COMPARE(column(desk, "classes", 0).size(), 4);
        QCOMPARE(desk.gallery().images().countOf(View::Positives), 4);
        clickRow(desk, "classes", 1);
        QCOMPARE(desk.shown().first(8).filter("/Sneaker/").size(), 8);
        const QStringList ranges = column(desk, "classes", 3);
        QTest::keyClick(&desk.find("threshold"), Qt::Key_End);
        QTRY_COMPARE(column(desk, "classes", 2)[1], "4");
        QCOMPARE(column(desk, "classes", 3), ranges);
        QCOMPARE(session.runs().shown()->sort.classes[0].threshold, 0.5);

        clickRow(desk, "classes", 0);
        Desk::press(Qt::Key_7, kCtrl);
        desk.click("draw");
        for (int i = 0; i < 20; ++i) {
            Desk::press(desk.current().contains("/Bag/") ? Qt::Key_P : Qt::Key_X);
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(session.findings()->classAudits.keys(), QStringList{"Bag"});
        QCOMPARE(session.runs().shown()->pickCount, 12);
        QCOMPARE_GT(session.runs().shown()->sort.classes[1].threshold, 0.9);
    }

    void aConceptBecomesAClassAndAListAddsMore()
    {
        Desk desk;
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_pool + "/Bag/0.png");
        Desk::press(Qt::Key_P);
        VERIFY_OK(desk.workspace().session().renameTask("Bags"));
        Desk::press(Qt::Key_F9);
        desk.clickImage(m_pool + "/Bag/5.png");
        nameClass("ba");
        desk.drop(m_shell.write("list.csv", "path,species\nCoat/0.png,Coat\nBag/0.png,Coat\n"));
        QVERIFY(desk.waitUntilIdle());
        QTRY_COMPARE(column(desk, "classes", 1), (QStringList{"2", "1", "0"}));
        VERIFY_HAS(desk.text("banner"), "contradicts 1 label");
    }

    void fastAndBestAreOfferedWithTheirTimes()
    {
        Desk desk;
        desk.drop(m_shell.writeMixed("unseen", 0, 30, 0.77));
        QVERIFY(desk.waitUntilIdle());
        QStringList offers;
        Desk::answerDialog([] { Desk::press(Qt::Key_B, kCtrl); },
                           [&](QDialog& dialog) {
                               std::ignore = desk.waitUntilIdle();
                               offers = {dialog.findChild<QAbstractButton*>("fast")->text(),
                                         dialog.findChild<QAbstractButton*>("best")->text()};
                               QTest::keyClick(&dialog, Qt::Key_Escape);
                           });
        QCOMPARE(offers.first(), "&Fast: ready now");
        VERIFY_HAS(offers.last(), "s for 30 images");
    }
};

KINDRED_SUITE(SortWindowTest)

} // namespace kindred::test

#include "sortwindowtest.moc"
