#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QAction>
#include <QLabel>
#include <QRegularExpression>
#include <QTranslator>

namespace kindred::test {

/// What the window says goes through Qt's translators. It is a suite of its own, since some texts
/// are made only once.
class TranslationTest : public QObject {
    Q_OBJECT

    struct Bracketing : QTranslator {
        bool isEmpty() const override { return false; }
        QString translate(const char* context, const char* text, const char*, int) const override
        {
            const QByteArrayView owner(context);
            return owner.isEmpty() || owner.startsWith("kindred") ? "«" + QString(text) + "»"
                                                                  : QString();
        }
    };

private Q_SLOTS:
    void everyLabelButtonAndCommandIsTranslated()
    {
        Bracketing translator;
        QCoreApplication::installTranslator(&translator);
        const Scratch folder;
        Desk desk;
        desk.drop(folder.copySample("pool", {"Bag", "Trouser"}, 10));
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());

        QStringList texts;
        const QWidget& window = desk.window();
        std::ranges::transform(window.findChildren<QAction*>(), std::back_inserter(texts),
                               &QAction::text);
        std::ranges::transform(window.findChildren<QLabel*>(), std::back_inserter(texts),
                               &QLabel::text);
        std::ranges::transform(window.findChildren<QAbstractButton*>(), std::back_inserter(texts),
                               &QAbstractButton::text);
        QCOMPARE_GT(texts.filter("«").size(), 150);
        // Single words in small letters are the names of options, and Qt has its own buttons.
        const QStringList plain =
            texts.filter(QRegularExpression("^[^«]*[A-Za-z]{3}[^«]*$"))
                .filter(
                    QRegularExpression("^(?![a-z_]+$|&?(Close|Cancel|OK|Undo|Redo)$|.*\\.png$)"));
        QCOMPARE(plain.join('|'), "");

        desk.drop(folder.write("foreign.kindred", QByteArray(2000, 'x')));
        VERIFY_HAS(desk.text("banner"), "«");
    }
};

KINDRED_SUITE(TranslationTest)

} // namespace kindred::test

#include "translationtest.moc"
