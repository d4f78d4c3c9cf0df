#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "ui/gallery/comparepane.h"
#include "ui/gallery/largeview.h"
#include "ui/widgets/picturerow.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSettings>
#include <QTreeWidget>

namespace kindred::test {

/// How the pictures are shown and ordered, and the keys that a person may change.
class LookTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    /// The share of the window's pixels that have the green of the test's pictures.
    static double pictureShare(Desk& desk)
    {
        const QImage shot = desk.window().grab().toImage();
        qint64 green = 0;
        for (int y = 0; y < shot.height(); ++y) {
            for (int x = 0; x < shot.width(); ++x) {
                const QRgb pixel = shot.pixel(x, y);
                green += qRed(pixel) == 0 && qBlue(pixel) == 0 && qGreen(pixel) > 10 ? 1 : 0;
            }
        }
        return static_cast<double>(green) / shot.width() / shot.height();
    }

    void open(Desk& desk) const
    {
        desk.drop(m_folder.path("pool"));
        VERIFY_OK(desk.workspace().session().setSettings(
            {.encoder = {tinyEncoder()}, .groupBy = "none"}));
        QVERIFY(desk.waitUntilIdle());
        QTRY_VERIFY(desk.gallery().cellShape() > 1);
    }

    Scratch m_folder;

private Q_SLOTS:
    /// Dark green frames of 16 by 9, whose names rise with their brightness and fall with their
    /// age.
    void initTestCase()
    {
        QImage frame(80, 45, QImage::Format_RGB32);
        for (int i = 0; i < 110; ++i) {
            frame.fill(qRgb(0, 20 + i, 0));
            QFile file(
                m_folder.write(QString("pool/week %1/%2.png").arg(i % 2 == 0 ? 10 : 5).arg(i), ""));
            QVERIFY(frame.save(file.fileName()) && file.open(QIODevice::Append));
            QVERIFY(file.setFileTime(QDate(2024, 12, 1).addDays(-i).startOfDay(),
                                     QFile::FileModificationTime));
        }
    }

    void cleanup() { QSettings().clear(); }

    void picturesCoverMostOfTheWindowWhileReviewing()
    {
        Desk desk;
        open(desk);
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_3, kCtrl);
        for (const QSize size : {QSize(1366, 768), QSize(1920, 1080)}) {
            desk.window().resize(size);
            QTRY_VERIFY(pictureShare(desk) > 0.55);
            QCOMPARE(desk.window().size(), size);
        }
    }

    void theWheelResizesCellsThatKeepThePicturesShape()
    {
        Desk desk;
        open(desk);
        const GalleryView& gallery = desk.gallery();
        const int columns = gallery.columns();
        QTest::wheelEvent(desk.window().windowHandle(),
                          gallery.mapTo(&desk.window(), QPoint(50, 50)), {0, 360}, {}, kCtrl);
        QCOMPARE_LT(gallery.columns(), columns);
        COMPARE_NEAR(static_cast<double>(gallery.gridSize().width()) / gallery.gridSize().height(),
                     16.0 / 9, 0.02);
        const Desk later;
        QCOMPARE(later.gallery().cellSide(), gallery.cellSide());
    }

    void brighteningIsForViewingAlone()
    {
        Desk desk;
        open(desk);
        const auto catalog = desk.workspace().project().explorer().catalog();
        const auto green = [&] {
            const auto* picture = desk.gallery().thumbnails().find(ItemId::of(desk.current()));
            return picture == nullptr ? 0 : qGreen(picture->image.pixel(5, 5));
        };
        QCOMPARE(green(), 21);
        Desk::press(Qt::Key_B);
        QTRY_VERIFY(green() > 90);
        QVERIFY(!desk.workspace().busy() &&
                desk.workspace().project().explorer().catalog() == catalog);
        Desk::press(Qt::Key_B);
        QTRY_COMPARE(green(), 21);
    }

    void theOrderIsChosenAndStaysWithItsProject()
    {
        Desk desk;
        open(desk);
        VERIFY_HAS(desk.shown().first(), "week 5");
        QCOMPARE(desk.find<QTreeWidget>("sources").topLevelItem(0)->child(0)->text(0), "week 5");
        desk.choose("order", "By name");
        VERIFY_HAS(desk.shown()[2], "/2.png");
        desk.choose("order", "By time");
        QTRY_VERIFY(desk.shown().first().endsWith("/109.png"));
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        desk.choose("order", "Lowest score");
        QCOMPARE(desk.shown().first(), desk.workspace().session().runs().ranked().last().path());
        QVERIFY(isSteered(desk.gallery().images().origin()));

        desk.choose("order", "Random");
        desk.window().open(m_folder.path("pool"));
        QCOMPARE(desk.find<QComboBox>("order").currentText(), "Usual order");
        QCOMPARE(desk.gallery().images().origin(), Origin::Browsing);
    }

    void theLargeViewHasAFilmstripAndALinkedComparison()
    {
        Desk desk;
        open(desk);
        const QString first = desk.current();
        Desk::press(Qt::Key_D);
        auto& strip = desk.find<PictureRow>("neighbors");
        QTest::mouseClick(&strip, Qt::LeftButton, {}, QPoint(2 * 96 + 40, 20));
        QCOMPARE(desk.current(), desk.shown()[2]);

        const auto& large = desk.find<LargeView>("largeView");
        const auto& pane = desk.find<ComparePane>("comparePane");
        QCOMPARE(pane.item().path(), first);
        QCOMPARE(pane.size(), large.viewport()->size());
        QTest::wheelEvent(desk.window().windowHandle(),
                          pane.mapTo(&desk.window(), pane.rect().center()), {0, 240});
        QCOMPARE(large.zoom(), 1.5);
        QTRY_COMPARE(pane.place(), large.viewportTransform().mapRect(large.sceneRect()));
        Desk::press(Qt::Key_X);
        QCOMPARE(pathsOf(desk.workspace().session().book().labels().keys()),
                 QStringList{desk.shown()[2]});
    }

    void theDarkLookTakesEffectAtOnce()
    {
        Desk desk;
        const auto lightness = [&] { return qGray(desk.window().grab().toImage().pixel(600, 8)); };
        QCOMPARE_GT(lightness(), 200);
        chooseAppearance(Appearance::Dark, desk.window());
        QCOMPARE_LT(lightness(), 60);
    }

    void aChangedKeyWorksAndIsNamedInTheHints()
    {
        Desk desk;
        open(desk);
        QString refusal;
        Desk::answerDialog([&] { desk.find<QAction>("changeKeys").trigger(); },
                           [&](QDialog& dialog) {
                               auto* commands = dialog.findChild<QTreeWidget*>();
                               commands->setCurrentItem(
                                   commands->findItems("Pick", Qt::MatchExactly).first());
                               QTest::keyClick(dialog.findChild<QKeySequenceEdit*>(), Qt::Key_X);
                               refusal = dialog.findChild<QLabel*>("keyProblem")->text();
                               QTest::keyClick(dialog.findChild<QKeySequenceEdit*>(), Qt::Key_Y);
                               dialog.reject();
                           });
        VERIFY_HAS(refusal, "X is the key of “Not this”");

        Desk later;
        open(later);
        VERIFY_HAS(later.text("advice"), "Press Y on an image");
        Desk::press(Qt::Key_P);
        QVERIFY(later.workspace().session().book().picks().isEmpty());
        Desk::press(Qt::Key_Y);
        QCOMPARE(later.workspace().session().book().picks().size(), 1);
    }

    void f2InTheRunsNamesTheRun()
    {
        Desk desk;
        open(desk);
        Desk::press(Qt::Key_P);
        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        desk.reveal("runs").setFocus();
        Desk::answerDialog([] { Desk::press(Qt::Key_F2); },
                           [](QDialog& dialog) {
                               QTest::keyClicks(dialog.findChild<QLineEdit*>(), "first try");
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
        QCOMPARE(desk.workspace().session().runs().history().first().name, "first try");
        QCOMPARE(desk.find<QComboBox>("concepts").currentText(), "Concept 1");
    }
};

KINDRED_SUITE(LookTest)

} // namespace kindred::test

#include "looktest.moc"
