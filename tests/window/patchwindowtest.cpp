#include "support/clutter.h"
#include "support/desk.h"
#include "support/suite.h"

#include "ui/gallery/largeview.h"

namespace kindred::test {

/// Heat maps, close-ups and boxes, in the real window.
class PatchWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    void open(Desk& desk) const
    {
        desk.drop(m_folder.path("pool"));
        RunSettings settings = desk.workspace().session().settings();
        settings.encoder.name = tinyEncoder();
        VERIFY_OK(desk.workspace().session().setSettings(settings));
        QVERIFY(desk.waitUntilIdle());
    }

    void pickAndSuggest(Desk& desk) const
    {
        open(desk);
        desk.clickImage(m_marked + "/10.png");
        for (int i = 0; i < 4; ++i) {
            Desk::press(Qt::Key_P);
        }
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_3, kCtrl);
    }

    /// The share of the first cell that has the marks' own color.
    static double markInFirstCell(const Desk& desk)
    {
        const QImage cell =
            desk.gallery()
                .viewport()
                ->grab(desk.gallery().visualRect(desk.gallery().model()->index(0, 0)))
                .toImage()
                .convertToFormat(QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<const QRgb*>(cell.constBits()),
                               cell.sizeInBytes() / 4);
        return static_cast<double>(std::ranges::count(pixels, qRgb(255, 0, 255))) /
               static_cast<double>(pixels.size());
    }

    static LargeView& openLarge(Desk& desk, const QString& path)
    {
        desk.clickImage(path);
        Desk::press(Qt::Key_Space);
        auto& view = *desk.window().findChild<LargeView*>();
        std::ignore = QTest::qWaitFor([&] { return view.sceneRect().height() > 0; });
        return view;
    }

    static QPoint placeIn(const LargeView& view, QPointF share)
    {
        return view.mapFromScene(share.x() * view.sceneRect().width(),
                                 share.y() * view.sceneRect().height());
    }

    static void drag(LargeView& view, Qt::MouseButton button, QPointF from, QPointF to)
    {
        QTest::mousePress(view.viewport(), button, {}, placeIn(view, from));
        QTest::mouseMove(view.viewport(), placeIn(view, to));
        QTest::mouseRelease(view.viewport(), button, {}, placeIn(view, to));
    }

    static Mark markOfImage(Desk& desk, const QString& path)
    {
        return desk.workspace().session().book().marks().value(ItemId::of(path));
    }

    Scratch m_folder;
    QString m_marked = writeClutter(m_folder, "pool/marked", 10, 10, true);
    QString m_plain = writeClutter(m_folder, "pool/plain", 20, 30, false);

private Q_SLOTS:
    void keysLayTheHeatMapOverTheThumbnailsAndZoomThem()
    {
        Desk desk;
        pickAndSuggest(desk);
        VERIFY_HAS(desk.shown().first(), "/marked/");
        QTRY_COMPARE_GT(markInFirstCell(desk), 0.005);
        const double plain = markInFirstCell(desk);
        Desk::press(Qt::Key_Z);
        QTRY_COMPARE_GT(markInFirstCell(desk), 3 * plain);
        Desk::press(Qt::Key_Z);
        Desk::press(Qt::Key_H);
        QTRY_COMPARE_LT(markInFirstCell(desk), plain / 4);
        Desk::press(Qt::Key_H);
        QTRY_COMPARE(markInFirstCell(desk), plain);
    }

    void aDraggedBoxMakesAPickThatIsLearnedFromAndKept()
    {
        const QString path = m_marked + "/12.png";
        QString project;
        Mark drawn;
        {
            Desk desk;
            open(desk);
            LargeView& view = openLarge(desk, path);
            QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, placeIn(view, {0.5, 0.5}));
            QCOMPARE(markOfImage(desk, path).label, Label::None);
            drag(view, Qt::LeftButton, markIn(path) + QPointF(0.07, 0.1),
                 markIn(path) - QPointF(0.07, 0.1));
            drawn = markOfImage(desk, path);
            QCOMPARE(drawn.label, Label::Positive);
            QCOMPARE(drawn.boxes.size(), 1);
            COMPARE_NEAR(drawn.boxes[0].left, markIn(path).x() - 0.07, 0.005);
            COMPARE_NEAR(drawn.boxes[0].bottom, markIn(path).y() + 0.1, 0.005);
            Desk::press(Qt::Key_Delete);
            QCOMPARE(markOfImage(desk, path), (Mark{Label::Positive, drawn.origin}));
            Desk::press(Qt::Key_Z, kCtrl);
            QVERIFY(desk.waitUntilIdle());
            QCOMPARE(desk.workspace().session().runs().shown()->marks.value(ItemId::of(path)),
                     drawn);
            Desk::press(Qt::Key_Escape);
            Desk::press(Qt::Key_3, kCtrl);
            QCOMPARE(desk.shown().first(9).filter("/marked/").size(), 9);
            desk.exportTo("Boxes", m_folder.path("boxes.json"));
            QCOMPARE(QJsonDocument::fromJson(m_folder.read("boxes.json"))["images"][0]["file_name"],
                     "marked/12.png");
            project = desk.workspace().project().path();
        }
        Desk desk;
        desk.drop(project);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(markOfImage(desk, path), drawn);

        Desk other;
        open(other);
        other.drop(m_folder.path("boxes.json"));
        QVERIFY(other.waitUntilIdle());
        COMPARE_NEAR(markOfImage(other, path).boxes.value(0).left, drawn.boxes[0].left, 0.001);
    }

    void notThisPartClaimsNothingAboutTheImage()
    {
        Desk desk;
        open(desk);
        const QString path = m_plain + "/20.png";
        LargeView& view = openLarge(desk, path);
        drag(view, Qt::RightButton, {-0.1, 0.1}, {-0.05, 0.3});
        QCOMPARE(markOfImage(desk, path).label, Label::None);
        drag(view, Qt::RightButton, {-0.1, 0.1}, {0.3, 0.3});
        QCOMPARE(markOfImage(desk, path).label, Label::Vetoed);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, kCtrl, placeIn(view, {0.7, 0.6}));
        const Mark both = markOfImage(desk, path);
        QCOMPARE(both.label, Label::Positive);
        QVERIFY(both.boxes.size() == 2 && both.boxes[1].left == both.boxes[1].right);
        Desk::press(Qt::Key_X);
        QCOMPARE(markOfImage(desk, path).boxes, both.boxes.first(1));
    }
};

KINDRED_SUITE(PatchWindowTest)

} // namespace kindred::test

#include "patchwindowtest.moc"
