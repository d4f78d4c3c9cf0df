#pragma once

#include "platform/locations.h"
#include "ui/shell/mainwindow.h"

#include <QTemporaryDir>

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

    /// Lets the window go on until it has nothing left to do.
    Result<> settle(const Job& job) const;
    /// Starts a project with these settings on a folder, and does not wait for it.
    Result<> openFolder(const QString& root, const RunSettings& settings);
    /// The same on all of CIFAR-10, and waits.
    Result<> openCifar(Detail detail, const Job& job);

    /// It holds the project and the window's own settings.
    QTemporaryDir scratch;
    MethodRegistry methods;
    Workspace workspace;
    MainWindow window;
    /// The last thing that went wrong.
    QString problem;
};

} // namespace kindred
