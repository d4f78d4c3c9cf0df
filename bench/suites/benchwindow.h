#pragma once

#include "platform/locations.h"
#include "ui/shell/mainwindow.h"

namespace kindred {

/// The real window, shown at 1366 x 768.
struct BenchWindow {
    BenchWindow() : methods(pluginFolders()), workspace(methods), window(workspace)
    {
        QObject::connect(&workspace, &Workspace::problem, &window,
                         [this](const QString& text) { problem = text; });
        window.resize(1366, 768);
        window.show();
        window.activateWindow();
    }

    MethodRegistry methods;
    Workspace workspace;
    MainWindow window;
    /// The last thing that went wrong.
    QString problem;
};

} // namespace kindred
