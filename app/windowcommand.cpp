#include "commands.h"
#include "console.h"

#include "base/locations.h"
#include "ui/shell/mainwindow.h"

#include <QApplication>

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
