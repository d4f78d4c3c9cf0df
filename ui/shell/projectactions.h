#pragma once

#include "ui/widgets/banner.h"
#include "workflows/workspace.h"

namespace kindred {

/// The commands that open, extend, save and export a project, with their file dialogs.
class ProjectActions : public QObject {
    Q_OBJECT

public:
    ProjectActions(Workspace& workspace, Banner& banner, QWidget* window);

    /// A project file or a folder.
    void open(const QString& path);
    void openSample(Task task);
    /// Opens a project among `paths`, or adds their folders. Returns the image files among them.
    QStringList takeDropped(const QStringList& paths);

    void chooseFolderToOpen();
    void chooseProjectToOpen();
    void chooseFolderToAdd();
    void chooseTruthFile();
    void saveAs();
    void exportScores();
    QStringList chooseImages();

Q_SIGNALS:
    /// Something is done that does not show otherwise.
    void announced(const QString& text);

private:
    QString startFolder() const;
    QString chooseTarget(const QString& title, const QString& filter, const QString& name);

    Workspace* m_workspace;
    Banner* m_banner;
    QWidget* m_window;
};

} // namespace kindred
