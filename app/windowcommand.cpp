#include "commands.h"
#include "console.h"

#include "base/log.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "ui/shell/mainwindow.h"

#include <QApplication>
#include <QFileInfo>
#include <QTranslator>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> windowCommand(const QString& path, int& argc, char** argv)
{
    // Without this check Qt would abort, with a message about plugins.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        return failure("There is no display to open the window on. The commands that kindred "
                       "--help lists need none.");
    }
    const QApplication application(argc, argv);
    QApplication::setDesktopFileName(u"kindred"_s);
    if (makeFolder(QFileInfo(logFile()).path())) {
        logToFile(logFile());
    }
    qCInfo(logSession) << "Kindred" << QApplication::applicationVersion() << "starts on"
                       << QSysInfo::prettyProductName() << "with Qt" << qVersion();
    QTranslator translator;
    if (translator.load(QLocale(), u"kindred"_s, u"_"_s, installedPath(u"translations"_s))) {
        QApplication::installTranslator(&translator);
    }
    const MethodRegistry methods(pluginFolders());
    Workspace workspace(methods);
    MainWindow window(workspace);
    window.show();
    if (!path.isEmpty()) {
        window.open(path);
    }
    Console console;
    const std::stop_callback onInterrupt(console.job().stop, [&window] {
        QMetaObject::invokeMethod(
            qApp,
            [&window] {
                window.closeWithoutAsking();
                QApplication::exit();
            },
            Qt::QueuedConnection);
    });
    QApplication::exec();
    return {};
}

} // namespace kindred
