#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "ui/gallery/largeview.h"
#include "ui/map/mapview.h"
#include "ui/widgets/picturerow.h"

#include <QAbstractItemModelTester>
#include <QAccessible>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>

namespace kindred::test {

/// The means of labeling, in the real window: keys, filters, folding, imports, concepts and the
/// map.
class LabelingTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;
    static constexpr auto kShift = Qt::ShiftModifier;

    static Labels onDisk(Desk& desk)
    {
        return labelsOf(Project::open(desk.workspace().project().path())
                            ->labels(desk.workspace().session().taskId())
                            .value());
    }

    void open(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
    }

    Scratch m_folder;
    QString m_pool = m_folder.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 20);

private Q_SLOTS:
    void keysLabelMoveOnAndUndo()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        open(desk);
        const QStringList all = desk.shown();
        for (const Qt::Key key : {Qt::Key_P, Qt::Key_X, Qt::Key_U, Qt::Key_Right}) {
            Desk::press(key);
        }
        QCOMPARE(desk.current(), all[4]);
        for (int i = 0; i < 11; ++i) {
            Desk::press(Qt::Key_Right, kShift);
        }
        Desk::press(Qt::Key_P);
        QCOMPARE(desk.current(), all[16]);
        QCOMPARE(onDisk(desk).size(), 14);
        Desk::press(Qt::Key_X, kShift);
        QCOMPARE(onDisk(desk).keys(Label::Negative).size(), 4);
        const Labels mixed = onDisk(desk);

        Desk::press(Qt::Key_End);
        QCOMPARE(desk.current(), all.last());
        Desk::press(Qt::Key_A, kCtrl);
        Desk::press(Qt::Key_X);
        QCOMPARE(onDisk(desk).keys(Label::Negative).size(), 60);
        Desk::press(Qt::Key_Z, kCtrl);
        QCOMPARE(onDisk(desk), mixed);
        for (int i = 0; i < 4; ++i) {
            Desk::press(Qt::Key_Z, kCtrl);
        }
        QVERIFY(onDisk(desk).isEmpty());
        QCOMPARE(desk.current(), all[0]);
        for (int i = 0; i < 4; ++i) {
            Desk::press(Qt::Key_Z, kCtrl | kShift);
        }
        QCOMPARE(onDisk(desk), mixed);
    }

    void aLetterChoosesInAListThatTabReached()
    {
        Desk desk;
        open(desk);
        auto& method = dynamic_cast<QComboBox&>(desk.reveal("method"));
        desk.reveal("prior").setFocus();
        Desk::press(Qt::Key_Backtab, kShift);
        QVERIFY(method.hasFocus());
        Desk::press(Qt::Key_V);
        QCOMPARE(method.currentText(), "VPU");
        Desk::press(Qt::Key_X);
        QVERIFY(onDisk(desk).isEmpty());

        desk.gallery().setFocus();
        method.setFocus(Qt::MouseFocusReason);
        Desk::press(Qt::Key_X);
        QCOMPARE(onDisk(desk).keys(Label::Negative).size(), 1);
    }

    void aLabelThatCannotBeWrittenDoesNotShow()
    {
        Desk desk;
        open(desk);
        QFile::remove(desk.workspace().project().path());
        Desk::press(Qt::Key_P);
        QVERIFY(!desk.text("banner").isEmpty());
        QCOMPARE(desk.gallery().images().factsAt(0).label, Label::None);
        QCOMPARE(desk.current(), desk.shown().first());
    }

    void theLargeViewZoomsAndLabels()
    {
        Desk desk;
        open(desk);
        auto& large = desk.find<LargeView>("largeView");
        Desk::press(Qt::Key_A, kCtrl);
        Desk::press(Qt::Key_Space);
        QVERIFY(large.hasFocus());
        Desk::press(Qt::Key_Plus);
        QCOMPARE(large.zoom(), 1.5);
        Desk::press(Qt::Key_Right);
        Desk::press(Qt::Key_P);
        QCOMPARE(pathsOf(onDisk(desk).keys()), QStringList{desk.shown()[1]});
        VERIFY_HAS(large.accessibleDescription(), "3 of 60");
        Desk::press(Qt::Key_Space);
        QVERIFY(large.isHidden() && desk.gallery().hasFocus());
    }

    void theWheelMovesEveryPicture()
    {
        Desk desk;
        desk.drop(m_folder.copySample("tall", {"Bag", "Sneaker", "Trouser"}, 40));
        QVERIFY(desk.waitUntilIdle());
        QWidget& viewport = *desk.gallery().viewport();
        const QRect area(viewport.mapTo(&desk.window(), QPoint()), viewport.size());
        const auto onScreen = [&] {
            return viewport.screen()->grabWindow(desk.window().winId()).copy(area).toImage();
        };
        for (const int turn : {-120, 120}) {
            QTest::wheelEvent(desk.window().windowHandle(), area.center(), {0, turn});
            QVERIFY(desk.waitUntilIdle());
            QCOMPARE(desk.gallery().verticalScrollBar()->value() > 0, turn < 0);
            QTest::qWait(300);
            const QImage shown = onScreen();
            viewport.repaint();
            QVERIFY(!shown.isNull());
            QCOMPARE(shown, onScreen());
        }
    }

    void filtersCountWhatTheyShow()
    {
        QFile old(m_pool + "/Bag/7.png");
        QVERIFY(old.open(QIODevice::Append) &&
                old.setFileTime(QDate(2019, 5, 15).startOfDay(), QFile::FileModificationTime));
        Desk desk;
        open(desk);
        Desk::press(Qt::Key_F, kCtrl);
        QTest::keyClicks(QApplication::focusWidget(), "1?.PNG");
        Desk::press(Qt::Key_Return);
        QCOMPARE(desk.text("shownCount"), "30 of 60");
        desk.clickFolder("Bag", 0);
        QCOMPARE(desk.text("shownCount"), "10 of 60, from “Bag”");
        desk.gallery().setFocus();
        Desk::press(Qt::Key_A, kCtrl);
        Desk::press(Qt::Key_P);
        QCOMPARE(pathsOf(onDisk(desk).keys()).filter("/Bag/1").size(), 10);
        QCOMPARE(onDisk(desk).size(), 10);
        desk.click("clearFilter");
        QVERIFY(desk.waitUntilIdle());

        desk.choose("labelFilter", "Unlabeled");
        const QString second = desk.shown()[1];
        Desk::press(Qt::Key_X);
        QCOMPARE(desk.text("shownCount"), "49 of 60");
        QCOMPARE(desk.current(), second);
        desk.click("clearFilter");
        QVERIFY(desk.waitUntilIdle());

        desk.type("scoreFilter", "> 0,5");
        QCOMPARE(desk.shown().size(), desk.workspace().session().runs().aboveThreshold());
        desk.type("scoreFilter", "high");
        VERIFY_HAS(desk.text("shownCount"), "Give a score as");
        desk.type("scoreFilter", "");
        desk.type("dateFilter", "2018 to 2019-05");
        QTRY_COMPARE(desk.shown(), QStringList{old.fileName()});
        Desk::press(Qt::Key_F, kCtrl);
        Desk::press(Qt::Key_Escape);

        QStringList sorted = desk.shown();
        Desk::press(Qt::Key_S);
        QVERIFY(desk.shown() != sorted && std::ranges::is_permutation(desk.shown(), sorted));
        QCOMPARE(desk.gallery().images().origin(), Origin::Random);
    }

    void moreLikeThisFromAnImageOrAFile()
    {
        Desk desk;
        open(desk);
        desk.clickImage(m_pool + "/Trouser/3.png");
        Desk::press(Qt::Key_L);
        QCOMPARE(desk.shown().first(), m_pool + "/Trouser/3.png");
        QCOMPARE(desk.shown().first(15).filter("/Trouser/").size(), 15);
        desk.drop(m_folder.copySample("away", {"Sneaker"}, 22) + "/Sneaker/21.png");
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.shown().first(15).filter("/Sneaker/").size(), 15);
        Desk::press(Qt::Key_P);
        QCOMPARE(desk.workspace().session().book().marks()[ItemId::of(desk.shown().first())].origin,
                 Origin::Similar);
    }

    void aKeyLabelsOnlyTheTopOfAStack()
    {
        const QString pool = m_folder.copySample("bursts", {"Bag", "Sneaker", "Trouser"}, 20);
        QImage frame(pool + "/Bag/0.png");
        for (int i = 0; i < 3; ++i) {
            frame.setPixelColor(14, 14 + i, frame.pixelColor(14, 14 + i).darker(105));
            QVERIFY(frame.save(pool + QString("/Bag/0_%1.png").arg(i)));
        }
        {
            Desk desk;
            desk.drop(pool);
            QVERIFY(desk.waitUntilIdle());
            Desk::press(Qt::Key_1, kCtrl);
            QCOMPARE(desk.text("shownCount"), "63 images in 60 cells");
            const QString top = desk.current();
            Desk::press(Qt::Key_O);
            QCOMPARE(desk.shown().first(4).filter("/Bag/0").size(), 4);
            Desk::press(Qt::Key_O);
            QCOMPARE(desk.shown().size(), 60);
            Desk::press(Qt::Key_P);
            QCOMPARE(pathsOf(onDisk(desk).keys()), QStringList{top});
            QCOMPARE(desk.shown().size(), 61);

            const QString rest = desk.shown().filter("/Bag/0").last();
            desk.clickImage(rest);
            Desk::press(Qt::Key_O);
            Desk::press(Qt::Key_Right, kShift);
            Desk::press(Qt::Key_Right, kShift);
            Desk::press(Qt::Key_P);
            QCOMPARE(pathsOf(onDisk(desk).keys()).filter("/Bag/0").size(), 4);
            QVERIFY(desk.waitUntilIdle());
            Desk::press(Qt::Key_3, kCtrl);
            VERIFY_HAS(desk.text("caution"), "one burst");
            Desk::press(Qt::Key_2, kCtrl);
            QCOMPARE(desk.shown().size(), 1);
            desk.find("fold").setFocus();
            Desk::press(Qt::Key_Space);
            QCOMPARE(desk.shown().size(), 4);
        }
        const Desk later;
        QVERIFY(!later.find<QCheckBox>("fold").isChecked());
        later.find<QCheckBox>("fold").setChecked(true);
    }

    void labelsComeFromListsAndFoldersAndGoToConcepts()
    {
        Desk desk;
        open(desk);
        desk.drop(m_folder.write("list.csv", "path;label\r\nBag/0.png;1\r\nSneaker/0.png;0\r\n"));
        QVERIFY(desk.waitUntilIdle());
        const Labels first{{ItemId::of(m_pool + "/Bag/0.png"), Label::Positive},
                           {ItemId::of(m_pool + "/Sneaker/0.png"), Label::Negative}};
        QCOMPARE(onDisk(desk), first);

        const auto catalog = desk.workspace().project().explorer().catalog();
        Desk::answerDialog([] { Desk::press(Qt::Key_N, kCtrl); },
                           [](QDialog& dialog) {
                               QTest::keyClicks(dialog.findChild<QLineEdit*>(), "<b>shoes");
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
        QVERIFY(onDisk(desk).isEmpty() &&
                desk.workspace().project().explorer().catalog() == catalog);
        // Copies outside the pool label their originals.
        const QString classes = m_folder.copySample("classes", {"Bag", "Sneaker"}, 3);
        Desk::answerDialog([] { Desk::press(Qt::Key_I, kCtrl | kShift); },
                           [&](QDialog& dialog) {
                               if (auto* name = dialog.findChild<QLineEdit*>("fileNameEdit")) {
                                   name->setText(classes);
                                   // The next dialog must not open inside this timer's call.
                                   QTimer::singleShot(
                                       0, name, [name] { QTest::keyClick(name, Qt::Key_Return); });
                                   return;
                               }
                               QTest::keyClick(dialog.findChild<QListWidget*>(), Qt::Key_Down);
                               QTest::keyClick(dialog.findChild<QListWidget*>(), Qt::Key_Space);
                               QTest::keyClick(dialog.findChild<QCheckBox*>(), Qt::Key_Space);
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(pathsOf(onDisk(desk).keys(Label::Positive)).filter(m_pool + "/Sneaker/").size(),
                 3);
        QCOMPARE(pathsOf(onDisk(desk).keys(Label::Negative)).filter(m_pool + "/Bag/").size(), 3);
        Desk::chooseFile(Qt::Key_E, kCtrl | kShift, m_folder.path("shoes"));
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(m_folder.read("shoes.csv"), "Sneaker/2.png,1,import");

        Desk::press(Qt::Key_F6);
        QCOMPARE(onDisk(desk), first);
        Desk::press(Qt::Key_Z, kCtrl);
        QVERIFY(onDisk(desk).isEmpty());
        desk.choose("concepts", "<b>shoes");
        QCOMPARE(onDisk(desk).size(), 6);
    }

    void theMapAndTheGallerySelectForEachOther()
    {
        Desk desk;
        open(desk);
        Desk::press(Qt::Key_M);
        QVERIFY(desk.waitUntilIdle());
        auto& map = desk.find<MapView>("map");
        const Catalog& catalog = *desk.workspace().project().explorer().catalog();
        desk.clickImage(m_pool + "/Bag/2.png");
        QCOMPARE(map.selected(), {catalog.rowOf.value(ItemId::of(m_pool + "/Bag/2.png"))});
        desk.choose("colorBy", "Folder");
        VERIFY_HAS(desk.text("legend"), "Trouser");

        QPolygon trousers;
        for (const QString& path : pathsOf(catalog.items).filter("/Trouser/")) {
            trousers << map.pointOf(catalog.rowOf.value(ItemId::of(path))).toPoint();
        }
        QTest::mouseMove(desk.window().windowHandle(), map.mapTo(&desk.window(), trousers.first()));
        VERIFY_HAS(desk.find<PictureRow>("hoverPicture").entries().value(0).item.path(),
                   "/Trouser/");
        const QRect around = trousers.boundingRect().adjusted(-4, -4, 4, 4);
        QTest::mousePress(&map, Qt::LeftButton, {}, around.topLeft());
        for (const QPoint corner : {around.topRight(), around.bottomRight(), around.bottomLeft()}) {
            QTest::mouseMove(&map, corner);
        }
        QTest::mouseRelease(&map, Qt::LeftButton, {}, around.bottomLeft());
        QCOMPARE(desk.shown().filter("/Trouser/").size(), 20);
        QCOMPARE(desk.gallery().selectedItems().size(), 20);
        QCOMPARE(map.selected().size(), 20);
        Desk::press(Qt::Key_P);
        QCOMPARE(std::ranges::count(desk.workspace().session().book().marks(),
                                    Mark{Label::Positive, Origin::Map}),
                 20);
    }

    void everyControlHasANameAndEveryKeyIsListed()
    {
        Desk desk;
        open(desk);
        Desk::press(Qt::Key_7, kCtrl);
        QStringList nameless;
        for (QWidget* widget : desk.window().findChildren<QWidget*>()) {
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr &&
                widget->window() == &desk.window() &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                nameless << widget->metaObject()->className() + (' ' + widget->objectName());
            }
        }
        QCOMPARE(nameless.join(", "), "");

        Desk::press(Qt::Key_Question);
        QString listed;
        for (const QLabel* column : desk.find("keyList").findChildren<QLabel*>()) {
            listed += column->text();
        }
        for (const char* key :
             {">P<", ">X<", ">U<", ">Space<", ">Ctrl+A<", ">Ctrl+Shift+Z<", ">L<", ">M<"}) {
            QVERIFY2(listed.contains(key), key);
        }
    }
};

KINDRED_SUITE(LabelingTest)

} // namespace kindred::test

#include "labelingtest.moc"
