#include "support/suite.h"

#include "compute/device.h"

#include <QApplication>
#include <QTemporaryDir>

#include <iostream>

int main(int argc, char** argv)
{
    kindred::shareCores();
    // Settings and untitled projects must not touch the user's own.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setOrganizationName("kindred");
    const QApplication application(argc, argv);

    // Waits are there to end a hang, and must outlast a slow machine or a sanitizer.
    QTest::defaultTryTimeout = std::chrono::minutes(2);
    qputenv("QTEST_FUNCTION_TIMEOUT", "1500000");

    const QStringList arguments = QApplication::arguments().sliced(1);
    const auto suite = kindred::test::suites().find(arguments.value(0));
    if (suite == kindred::test::suites().end()) {
        std::cerr << "Name one of these, then any Qt Test arguments:\n";
        for (const auto& [name, make] : kindred::test::suites()) {
            std::cerr << "  " << name.toStdString() << '\n';
        }
        return 2;
    }
    const auto tests = suite->second();
    return QTest::qExec(tests.get(), arguments);
}
